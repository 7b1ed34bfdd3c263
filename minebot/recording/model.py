"""A played game as values, whether it comes from a recording or from a player's replay file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from minebot.board import Board, Cell, Mask
from minebot.core.controls import Action
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.status import Panel, State, TotalSource
from minebot.errors import MinebotError
from minebot.playing.events import Result
from minebot.rules import Classic, Rules

FORMAT = "minebot-recording"
VERSION = 1
LOG_FILE = "log.jsonl"
FRAMES_FILE = "frames.bin"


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


@dataclass(frozen=True, eq=False)
class Game:
    number: int
    moments: Sequence[Moment]
    result: Result | None
    """None where the run ended before the game did."""
    by_person: bool
    layout: Mask | None = None
    """The mines, where the source states them."""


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
