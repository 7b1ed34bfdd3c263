"""The eyes: from pixels to a reading of the board, where it is, and how sure each cell is.

`find_boards` searches a whole screen once: it finds grids without knowing any game, tries each
skin on them, and checks that the board is all there. The `View` that it returns then re-reads that
one board cheaply, as often as the loop likes.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import or_

import numpy as np

from minebot.board import Board, Cell, Tile, cells_of
from minebot.errors import MinebotError
from minebot.geometry import Box, Frame, Grid
from minebot.reading import Reading, TotalSource
from minebot.vision.fitting import Fit, fit_skins
from minebot.vision.lattice import find_grids
from minebot.vision.panel import read_panel
from minebot.vision.repeats import find_repeats
from minebot.vision.sense import broken_clues, pressed_cells, state_of
from minebot.vision.signs import skin_with_sign_in
from minebot.vision.skin import Skin
from minebot.vision.skins import learnt_among
from minebot.vision.totals import CounterWatcher
from minebot.vision.watching import CellWatcher
from minebot.vision.wholeness import trouble_with

_SECOND_CHANCES = 2


class NoBoard(MinebotError):
    """No skin recognises anything in the picture."""


class View:
    """One board at one place. `mines` is the total where the person gave it.

    `trouble` is a sentence if the board was found cut off or obscured: then it must not be played.
    """

    def __init__(self, skin: Skin, grid: Grid, mines: int | None = None) -> None:
        self.skin = skin
        self.grid = grid
        self.mines = mines
        self.trouble: str | None = None
        self._cells = CellWatcher(skin, grid)
        self._counter = CounterWatcher(skin.counters if mines is None else (), grid)
        self._last_board: Board | None = None

    @property
    def parts(self) -> tuple[Box, ...]:
        """The board, its counter and the Flags panel: all that a recording may keep."""
        panel = (indicator.area.on(self.grid) for indicator in self.skin.indicators)
        return (self.grid.box, *self._counter.boxes, *dict.fromkeys(panel))

    @property
    def area(self) -> Box:
        """What to capture for `read`."""
        return reduce(or_, (*self.parts, *self._counter.search_boxes))

    def read(self, frame: Frame) -> Reading:
        tiles, confidence = self._cells.read(frame)
        pressed = pressed_cells(Board(tiles), self._last_board)
        tiles[pressed], confidence[pressed] = Tile.UNREADABLE, 0
        board, source = self._with_total(Board(tiles), frame)
        self._last_board = board
        state = state_of(board, self.skin)
        panel = read_panel(frame, self.grid, self.skin.indicators)
        return Reading(board, self.grid, self.skin.name, state, confidence, source, panel)

    def _with_total(self, board: Board, frame: Frame) -> tuple[Board, TotalSource]:
        if self.mines is not None:
            return Board(board.tiles, self.mines), "given"
        counted = self._counter.total(frame, board)
        if counted is not None:
            return Board(board.tiles, counted), "counter"
        size = board.width, board.height
        for level in self.skin.totals:
            if level[:2] == size:
                return Board(board.tiles, level.mines), "remembered"
        for level in self.skin.levels:
            if level[:2] == size:
                return Board(board.tiles, assumed_mines=level.mines), "level"
        return board, "unknown"


def find_boards(frame: Frame, skins: Iterable[Skin], mines: int | None = None) -> list[View]:
    """Every board that a skin recognises: whole ones first, and the larger before the smaller."""
    candidates = list(skins)
    fits: list[Fit] = []
    grids = find_grids(frame)
    for grid in grids:
        if not any(_is_explained(grid, fit) for fit in fits):
            fits += fit_skins(frame, grid, candidates)
    # Where lines are faint or smeared, only every second one may have been found, and askew.
    for grid in grids[:_SECOND_CHANCES]:
        if not _has_a_clear_one(fits) and grid.pitch > 22:
            halved = Grid.even(grid.box, 2 * grid.columns, 2 * grid.rows)
            fits += fit_skins(frame, halved, candidates, leaps=4)
    # The shipped games all have lines, but a learnt one may have none.
    learnt = learnt_among(candidates)
    for grid in find_repeats(frame) if learnt and not _has_a_clear_one(fits) else ():
        if not any(_is_explained(grid, fit) for fit in fits):
            fits += fit_skins(frame, grid, learnt, leaps=6)
    views: list[View] = []
    for fit in _best_at_each_place(fits):
        view = View(fit.skin, fit.grid, mines)
        view.trouble = trouble_with(frame, fit)
        views.append(view)
    return sorted(views, key=lambda view: view.trouble is not None)


def the_board(
    frame: Frame, skins: Iterable[Skin], mines: int | None = None, choice: int | None = None
) -> View:
    """The one board to work on. `choice` picks among several, counting from 1 left to right."""
    candidates = list(skins)
    views = find_boards(frame, candidates, mines)
    if not views:
        refuse_if_hidden(frame, candidates)
    return choose_board(views, choice)


def refuse_if_hidden(frame: Frame, skins: Iterable[Skin]) -> None:
    """Where no board was found, say so if a known game is there with its board out of sight."""
    if skin := skin_with_sign_in(frame, skins):
        raise MinebotError(
            f"The board of {skin.name} is obscured: the game is paused, or a dialog is over it."
            " Resume the game, or close the dialog."
        )


def choose_board(views: list[View], choice: int | None = None) -> View:
    """As `the_board`, among boards that were already found."""
    if not views:
        raise NoBoard(
            "No board was found. If the game is paused or obscured, bring its board into view; if "
            "you gave --skin, check that it is this game's; if the game is new to minebot, teach "
            "it with `minebot calibrate NAME --auto`."
        )
    whole = [view for view in views if view.trouble is None]
    if not whole:
        raise MinebotError(views[0].trouble)
    whole.sort(key=lambda view: view.grid.box[:2])
    listing = "; ".join(f"{n}: {_describe(view)}" for n, view in enumerate(whole, 1))
    if choice is None and len(whole) > 1:
        raise MinebotError(
            f"There are {len(whole)} boards ({listing}). Choose one with --board-number N."
        )
    if choice is not None and not 1 <= choice <= len(whole):
        raise MinebotError(f"There is no board {choice}: choose from {listing}.")
    return whole[(choice or 1) - 1]


def doubtful_cells(reading: Reading, previous: Reading | None) -> list[Cell]:
    """The digits that break the rules, and the open cells that changed within one game."""
    board = reading.board
    doubtful = broken_clues(board)
    same_game = previous is not None and previous.board.tiles.shape == board.tiles.shape
    if previous is not None and same_game and reading.state != "fresh":
        doubtful |= previous.board.opened & (previous.board.tiles != board.tiles)
    return cells_of(doubtful)


def _best_at_each_place(fits: list[Fit]) -> list[Fit]:
    best: list[Fit] = []
    for fit in sorted(fits, key=lambda fit: -fit.merit):
        if all(_overlap(fit.grid, other.grid) < 0.2 for other in best):
            best.append(fit)
    return [fit for fit in best if not fit.is_tiny]


def _has_a_clear_one(fits: list[Fit]) -> bool:
    return any(fit.readable.mean() > 0.9 and not fit.is_tiny for fit in fits)


def _is_explained(grid: Grid, fit: Fit) -> bool:
    """A finer grid still gets its turn: four chequers together may pass for one plain cell."""
    as_coarse = grid.pitch > 0.9 * fit.grid.pitch or len(np.unique(fit.matches.tiles)) > 2
    return _overlap(grid, fit.grid) > 0.7 and as_coarse and bool(fit.readable.mean() > 0.97)


def _overlap(grid: Grid, other: Grid) -> float:
    return (grid.box & other.box).area / grid.box.area


def _describe(view: View) -> str:
    grid = view.grid
    return f"{view.skin.name}, {grid.columns}x{grid.rows}, at {grid.box.left},{grid.box.top}"
