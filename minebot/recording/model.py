"""A played game as values, whether it comes from a recording or from a player's replay file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from minebot.board import Board, Cell, Mask, Tile, cells_of
from minebot.core.controls import Action
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.rulebook import RULEBOOKS
from minebot.core.status import Panel, State, TotalSource
from minebot.errors import MinebotError
from minebot.game.classic import ClassicGame
from minebot.game.field import ClickLog, level_of
from minebot.game.flags import FlagsGame
from minebot.playing.events import Outcome, Result
from minebot.rules import Classic, Flags, Rules

FORMAT = "minebot-recording"
VERSION = 1
LOG_FILE = "log.jsonl"
FRAMES_FILE = "frames.bin"
ROUTINE_REASON = "The cells that are proved safe were opened."
"""Autoplay records no proof, and a review works one out."""


class RecordingError(MinebotError):
    """A recording or a replay file cannot be used."""


@dataclass(frozen=True)
class Scene:
    """Where a board lay and how it was read, for as long as neither changed."""

    skin: str
    skin_file: str
    grid: Grid
    parts: tuple[Box, ...]
    block: int
    """The side of the squares in which changes to the picture are stored."""


@dataclass(frozen=True)
class Decision:
    move: Cell | None
    risk: float
    reason: str
    safe: tuple[Cell, ...]
    bomb: bool = False


@dataclass(frozen=True, eq=False)
class Moment:
    """One position, and what was decided and done in it."""

    seconds: float
    board: Board
    state: State
    actions: tuple[Action, ...] = ()
    decision: Decision | None = None
    rules: Rules = field(default_factory=Classic)
    strategy: str = "best"
    total_source: TotalSource = "given"
    panel: Panel = field(default_factory=Panel)
    scene: Scene | None = None
    frame_span: tuple[int, int] = (0, 0)
    """The offset and the length of its picture in the frames file."""
    last_move: Cell | None = None
    """Where the click before was, if clicks are known."""
    remembered: tuple[Cell, ...] = ()
    """The cells that were known from play, and not read from the picture."""

    @property
    def cells_opened(self) -> list[Cell]:
        """The cells that the actions aim to open, by a click or by a chord."""
        board, cells = self.board, list[Cell]()
        flags = set(cells_of(board.showing(Tile.FLAG)))
        for kind, cell in self.actions:
            if kind == "mark":
                flags ^= {cell}
            elif kind == "open":
                cells.append(cell)
            elif kind == "chord":
                cells += [c for c in board.neighbours(cell) if board.covered[c] and c not in flags]
        return list(dict.fromkeys(cells))


@dataclass(frozen=True, eq=False)
class Game:
    number: int
    moments: Sequence[Moment]
    result: Result | None
    """None where the run ended before the game did."""
    by_person: bool
    layout: Mask | None = None
    """The mines, where the source states them."""
    is_practice: bool = False

    @property
    def was_watched(self) -> bool:
        """Whether only a person's boards were seen, so that their moves must be inferred."""
        return self.by_person and self.moments[-1].scene is not None


def game_of_clicks(number: int, log: ClickLog) -> Game:
    """Play the clicks again. Those that change nothing are counted, but make no moment."""
    rules, moments = log.rules, list[Moment]()
    if isinstance(rules, Flags):
        game: ClassicGame | FlagsGame = FlagsGame(log.mines, rules.bomb, rules.me)
    else:
        game = ClassicGame(level_of(log.mines), rules.first_click, layout=log.mines)

    def now(seconds: float, *actions: Action) -> Moment:
        last_move = moments[-1].actions[0].cell if moments else None
        moment = Moment(
            seconds, game.board, "playing", actions, None, game.rules, last_move=last_move
        )
        if isinstance(game, ClassicGame):
            return replace(moment, state=game.state)
        panel = Panel(game.turn, game.has_bomb["red"], game.has_bomb["blue"])
        return replace(moment, state=RULEBOOKS["flags"].state_of(game.board), panel=panel)

    clicks, seconds = 0, 0.0
    for seconds, action in log.clicks:
        moment, clicks = now(seconds, action), clicks + 1
        game.play(action)
        if game.board != moment.board:
            moments.append(moment)
        if game.over:
            break
    last = now(seconds)
    outcome: Outcome = last.state if last.state == "won" or last.state == "lost" else "stopped"
    if isinstance(game, FlagsGame) and game.over:
        outcome = "won" if game.winner == (log.player or "red") else "lost"
        outcome = outcome if game.winner else "drawn"
    result = Result(outcome, seconds, clicks, guesses=0, player=log.player)
    return Game(number, [*moments, last], result, True, log.mines, log.is_practice)


class Source(Protocol):
    """A recording or a replay file."""

    @property
    def title(self) -> str: ...

    @property
    def is_whole(self) -> bool:
        """False for a run that was killed, or is still going on."""

    @property
    def game_numbers(self) -> Sequence[int]: ...

    def game(self, number: int) -> Game: ...

    def frames(self, game: Game) -> Iterator[tuple[Frame, Grid]]:
        """The picture of each moment, and where its board lies."""
