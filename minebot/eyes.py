"""The eyes: from pixels to a reading of the board, where it is, and how sure each cell is.

A search takes four steps: locate the board, let skins and the networks propose each cell's tile,
let the rules decide, and remember the result as a skin's templates. The `BoardReader` that it gives
then turns each `Frame` of that place into an `Observation`, cheaply, as often as the loop likes.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_

import numpy as np

from minebot.board import Board, Cell, Mask, Side, Tile, cells_of
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.status import Panel, State, TotalSource
from minebot.errors import MinebotError
from minebot.skins.model import Skin
from minebot.vision.cell_reader import CellReader, trusted_tiles
from minebot.vision.cells import exploded_cell
from minebot.vision.consistency import broken_clues, pressed_cells
from minebot.vision.counter import CounterReader, find_total, is_usual
from minebot.vision.extent import propose
from minebot.vision.finding import Found, SearchOptions, find_boards
from minebot.vision.identify import with_found_counter
from minebot.vision.labelling import Labels, Names, label_cells
from minebot.vision.network import Floats
from minebot.vision.panel import read_panel
from minebot.vision.pause_screens import pause_screen
from minebot.vision.skin_builder import add_templates, has_templates_of_size

__all__ = [
    "BoardReader",
    "NoBoard",
    "Obscured",
    "Observation",
    "SearchOptions",
    "SeveralBoards",
    "doubtful_cells",
    "find_board",
    "read_picture",
]

_OBSCURED = "The board is obscured: close the dialog or move the window that covers it."


class NoBoard(MinebotError):
    """Nothing in the picture looks like a game."""


class SeveralBoards(MinebotError):
    """The person must choose among `boxes` in `frame`, which are in the order of their numbers."""

    def __init__(self, message: str, frame: Frame, boxes: list[Box]) -> None:
        super().__init__(message)
        self.frame, self.boxes = frame, boxes


class Obscured(MinebotError):
    """Something lies over the board, or cuts it off. `reader` reads the rest of it."""

    reader: BoardReader | None = None


@dataclass(frozen=True, eq=False)
class Observation:
    """One look at a board. `confidence` runs from 0 to 1 for each cell."""

    frame: Frame
    skin: Skin
    grid: Grid
    board: Board
    state: State
    confidence: Floats
    total_source: TotalSource
    panel: Panel
    parts: tuple[Box, ...]
    """The board, its counter and the Flags panel: all that a recording may keep."""
    area: Box
    """All that the next capture must hold."""
    remembered: tuple[Cell, ...] = ()
    """The cells whose tiles are known from play, and not from this frame."""
    are_rules_in_doubt: bool = False
    """Whether the flags leave it unclear if this is the classic game or Flags."""

    @property
    def is_over(self) -> bool:
        return self.state in ("won", "lost")

    def shows_same(self, other: Observation | None) -> bool:
        return other is not None and (self.board, self.panel) == (other.board, other.panel)


class BoardReader:
    """Reads one board at one place. `mines` is the total where the person gave it."""

    def __init__(
        self, skin: Skin, grid: Grid, mines: int | None = None, open_sides: tuple[Side, ...] = ()
    ) -> None:
        self.skin, self.grid, self.mines, self.open_sides = skin, grid, mines, open_sides
        self._counter = CounterReader(skin.counters if mines is None else (), grid)
        self._last_board: Board | None = None

    @property
    def parts(self) -> tuple[Box, ...]:
        panel = (indicator.area.on(self.grid) for indicator in self.skin.indicators)
        return (self.grid.box, *self._counter.boxes, *dict.fromkeys(panel))

    @property
    def area(self) -> Box:
        """What to capture for `read`."""
        return reduce(or_, (*self.parts, *self._counter.search_boxes))

    def read(self, frame: Frame) -> Observation:
        return self.observe(frame, *self._cells.read(frame))

    def read_cell(self, frame: Frame, cell: Cell) -> int:
        return self._cells.read_one(frame, cell)

    def read_cells(self, frame: Frame) -> Names:
        """The tiles alone, from a frame that need not hold the counter."""
        return self._cells.read(frame)[0]

    def peek(self, frame: Frame, cells: list[Cell]) -> list[int]:
        """The tiles of a few cells, as far as they are plain at a glance."""
        return self._cells.peek(frame, cells)

    def observe(self, frame: Frame, tiles: Names, confidence: Floats) -> Observation:
        """These tiles, with the total, the state and the panel that go with them."""
        if not self.skin.controls.partial_floods:
            pressed = pressed_cells(Board(tiles, open_sides=self.open_sides), self._last_board)
            tiles[pressed], confidence[pressed] = Tile.UNREADABLE, 0
        board, source = self._with_total(Board(tiles), frame)
        self._last_board = board
        state = self.skin.rulebook.state_of(board, self.skin.controls.win_needs_flags)
        if state == "won" and board.count(Tile.MINE) > 2 and exploded_cell(board, frame, self.grid):
            state = "lost"  # some games uncover every cell on a loss
        panel = read_panel(frame, self.grid, self.skin.indicators)
        shown = board, state, confidence, source, panel
        return Observation(frame, self.skin, self.grid, *shown, self.parts, self.area)

    def held_down(self, seen: Observation) -> Mask:
        """The cells that look like a 0 where none can be, and so were called unreadable."""
        return np.asarray((self.read_cells(seen.frame) == 0) & (seen.board.tiles != 0))

    def filled(self, read: Observation, tiles: Names) -> Observation:
        """A reading with what else is known of its cells, such as those that something hides."""
        remembered = tuple(cells_of(tiles != read.board.tiles))
        if not remembered:
            return read
        board = replace(read.board, tiles=tiles)
        state = self.skin.rulebook.state_of(board, self.skin.controls.win_needs_flags)
        return replace(read, board=board, state=state, remembered=remembered)

    def second_opinion(self, seen: Observation) -> Labels:
        """The board with what the networks and the rules can add."""
        known = trusted_tiles(self.skin, seen.board.tiles, seen.confidence)
        return label_cells(propose(seen.frame, self.grid), self.skin.rules, known, self.open_sides)

    def changed(self, skin: Skin, grid: Grid | None = None) -> BoardReader:
        """A reader for the same game, which still knows its total."""
        reader = BoardReader(skin, grid or self.grid, self.mines, self.open_sides)
        if skin.counters:
            reader._counter.go_on_from(self._counter)
        return reader

    @cached_property
    def _cells(self) -> CellReader:
        return CellReader(self.skin, self.grid)

    def _with_total(self, board: Board, frame: Frame) -> tuple[Board, TotalSource]:
        if self.open_sides:
            return replace(board, open_sides=self.open_sides), "unknown"
        if self.mines is not None:
            return Board(board.tiles, self.mines), "given"
        counted = self._counter.total(frame, board)
        if counted is not None:
            is_sure = self.skin.has_proved_counter or is_usual(counted, board, self.skin.levels)
            return _counted(board, counted, is_sure)
        size = board.width, board.height
        for level in self.skin.totals:
            if level[:2] == size:
                return Board(board.tiles, level.mines), "remembered"
        for level in self.skin.levels:
            if level[:2] == size:
                return Board(board.tiles, assumed_mines=level.mines), "level"
        return board, "unknown"


def read_picture(frame: Frame, search: SearchOptions) -> Observation:
    """The board in a picture that is looked at only once, so that nothing need be remembered."""
    found = _choose(_search(frame, search, lambda grid: True), search.choice)
    if found.is_under_a_dialog:
        raise Obscured(_OBSCURED)
    labels = found.labels
    reader = BoardReader(found.skin, found.grid, search.mines, found.open_sides)
    frame = found.frame.crop((search.region or frame.box) | found.grid.box)
    seen = reader.observe(frame, labels.board.tiles.copy(), labels.confidence.copy())
    return replace(_with_shown_total(seen), are_rules_in_doubt=found.are_rules_in_doubt)


def find_board(
    frame: Frame,
    search: SearchOptions,
    is_eligible: Callable[[Grid], bool] = lambda grid: True,
    preference: Callable[[Grid], float | None] = lambda grid: None,
) -> BoardReader:
    """The one board to follow. Among several, `preference` decides if it can, else the person."""
    boards = _search(frame, search, is_eligible, is_live=True)
    ranks = {rank: each for each in boards if (rank := preference(each.grid)) is not None}
    found = ranks[max(ranks)] if ranks else _choose(boards, search.choice)
    reader = _reader_of(found, search)
    if found.is_whole:
        return reader
    error = Obscured(_cut_off(found.open_sides[0]) if found.open_sides else _OBSCURED)
    error.reader = reader
    raise error


def doubtful_cells(seen: Observation, previous: Observation | None) -> list[Cell]:
    """The digits that break the rules, and the open cells that changed within one game."""
    board = seen.board
    doubtful = broken_clues(board)
    same_game = previous is not None and previous.board.tiles.shape == board.tiles.shape
    if previous is not None and same_game and seen.state != "fresh":
        doubtful |= previous.board.opened & (previous.board.tiles != board.tiles)
    return cells_of(doubtful)


def _search(
    frame: Frame, search: SearchOptions, is_eligible: Callable[[Grid], bool], is_live: bool = False
) -> list[Found]:
    if not (frame.box & (search.region or frame.box)).area:
        raise MinebotError("--region lies outside the picture: correct it, or leave it out.")
    if found := find_boards(frame, search, is_eligible, is_live):
        return found
    if skin := pause_screen(frame.crop(search.region or frame.box), search.skins):
        raise MinebotError(
            f"The board of {skin.name} is obscured: the game is paused, or a dialog is over it."
            " Resume the game, or close the dialog."
        )
    raise NoBoard(
        "No board was found. If the game is paused or obscured, bring its board into view; if"
        " you gave --skin, check that it is this game's; or say where the board is with --region."
    )


def _choose(found: list[Found], choice: int | None) -> Found:
    """Unless the person chooses, a whole board goes first, and a blank grid last."""
    whole = [each for each in found if each.is_whole]
    best = [each for each in whole or found if each.is_confirmed] or whole
    boards = sorted(found if choice or not best else best, key=lambda each: each.grid.box)
    listing = "; ".join(
        f"{n}: {each.skin.name}, {grid.columns}x{grid.rows}, at {grid.box.left},{grid.box.top}"
        for n, each in enumerate(sorted(found, key=lambda each: each.grid.box), 1)
        for grid in [each.grid]
    )
    if choice is None and len(boards) > 1:
        message = f"There are {len(found)} boards ({listing}). Choose one with --board-number N."
        raise SeveralBoards(message, found[0].frame, sorted(each.grid.box for each in found))
    if choice is not None and not 1 <= choice <= len(boards):
        raise MinebotError(f"There is no board {choice}: choose from {listing}.")
    return boards[(choice or 1) - 1]


def _cut_off(side: Side) -> str:
    return (
        f"The board is cut off or obscured at its {side} edge: bring all of it into view,"
        " by moving or enlarging its window or closing what covers it."
    )


def _reader_of(found: Found, search: SearchOptions) -> BoardReader:
    skin, frame, grid = found.skin, found.frame, found.grid
    if not found.fit and not (search.is_in_play and has_templates_of_size(skin, grid.cell_size)):
        skin = add_templates(skin, frame, grid, found.labels.board)
    if not skin.templates:
        raise Obscured(_OBSCURED)
    if search.mines is None and not search.is_in_play and not found.open_sides:
        seen = BoardReader(skin, grid).read(frame)
        if seen.board.mine_count is None and not seen.is_over:
            skin = with_found_counter(skin, frame, grid, seen.board)
    return BoardReader(skin, grid, search.mines, found.open_sides)


def _with_shown_total(seen: Observation) -> Observation:
    """In a picture a counter may be blurred or half hidden, so it needs a second witness."""
    board, skin = seen.board, seen.skin
    if seen.total_source == "counter" and board.mine_count is not None:
        has_ratio = any(counter.shows == "flags/total" for counter in skin.counters)
        is_sure = has_ratio or is_usual(board.mine_count, board, skin.levels)
        board, source = _counted(board, board.mine_count, is_sure)
    elif board.mine_count is None and not (seen.is_over or board.open_sides):
        total = find_total(seen.frame, seen.grid, board, skin.levels)
        board, source = _counted(board, *total[:2]) if total else (board, seen.total_source)
    else:
        return seen
    return replace(seen, board=board, total_source=source)


def _counted(board: Board, mines: int, is_sure: bool) -> tuple[Board, TotalSource]:
    if is_sure:
        return Board(board.tiles, mines), "counter"
    return Board(board.tiles, assumed_mines=mines), "level"
