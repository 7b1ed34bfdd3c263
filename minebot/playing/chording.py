"""Play for the fewest clicks, and finding out which of a skin's ways to chord this game takes."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from minebot.board import Board, Cell, Tile, cells_of
from minebot.brain import Analysis, analyze
from minebot.core.controls import Action, ChordMethod
from minebot.playing.flagging import Flagger
from minebot.rules import Classic

_TRIES = 2
PLAYS_PLAINLY = "minebot has no way to flag and chord in this game, so it plays plainly."


class Chorder:
    """A chord goes out only once its flags are on the screen, so a failed one harms nothing."""

    def __init__(
        self, methods: Sequence[ChordMethod], flagger: Flagger, say: Callable[[str], None]
    ) -> None:
        self._methods, self._flagger, self._say = methods, flagger, say
        self._has_worked = self._has_given_up = False
        self._failures = 0
        self._decided: Analysis | None = None
        self._on_trial: list[Action] = []

    @property
    def method(self) -> ChordMethod | None:
        """None once every way has failed, or where a flag would cost more than one click."""
        if self._flagger.method in (None, "mode-switch"):
            return None
        return next(iter(self._methods[self._failures // _TRIES :]), None)

    def plan(self, analysis: Analysis, avoid: Collection[Cell]) -> list[Action]:
        """The flags for the best chord, or that chord, or one click. Empty where play is plain."""
        if not (isinstance(analysis.rules, Classic) and analysis.safe):
            return []
        if self.method is None:
            if not self._has_given_up:
                self._say(PLAYS_PLAINLY)
            self._has_given_up = True
            return []
        move, board = self._move(analysis), analysis.board
        around = list(board.neighbours(move.cell)) if move.kind == "chord" else [move.cell]
        if any(cell in avoid for cell in around):
            return []
        mines = [cell for cell in around if analysis.probabilities[cell] == 1]
        return [Action("mark", cell) for cell in mines if board.tiles[cell] != Tile.FLAG] or [move]

    def as_clicks(self, action: Action, board: Board) -> list[Action]:
        """For an action that has gone out: the single clicks that would do the same."""
        if action.kind != "chord":
            return [action]
        around = board.neighbours(action.cell)
        clicks = [Action("open", cell) for cell in around if board.tiles[cell] == Tile.COVERED]
        self._on_trial = [] if self._has_worked else clicks
        return clicks

    def review(self, lost: list[Action]) -> list[Action]:
        """The lost clicks, less those of a chord that this game may simply not know."""
        trial, self._on_trial = self._on_trial, []
        self._has_worked |= any(click not in lost for click in trial)
        if self._has_worked or not trial:
            return lost
        self._failures += 1
        return [action for action in lost if action not in trial]

    def _move(self, analysis: Analysis) -> Action:
        """A chord stays the move for as long as nothing changes but that its flags appear."""
        board, decided = analysis.board, self._decided
        if not (decided and _is_under_way(decided, analysis)):
            decided = self._decided = analyze(board, analysis.rules, style="efficient")
        return Action(*decided.actions[-1])


def _is_under_way(decided: Analysis, now: Analysis) -> bool:
    if (now.safe, now.mines) != (decided.safe, decided.mines):
        return False
    before, tiles = decided.board.tiles, now.board.tiles
    return before.shape == tiles.shape and all(
        tiles[cell] == Tile.FLAG and ("mark", cell) in decided.actions
        for cell in cells_of(tiles != before)
    )
