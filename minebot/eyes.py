"""The eyes: from pixels to a reading of the board, where it is, and how sure each cell is.

`find_board` is the only search for a board. The `BoardReader` that it returns then turns each
`Frame` of that place into an `Observation`, cheaply, as often as the loop likes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Tile, cells_of
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.status import Panel, State, TotalSource
from minebot.errors import MinebotError
from minebot.rules import RulesName
from minebot.skins.model import Skin
from minebot.skins.store import learnt_among
from minebot.vision.cell_reader import CellReader
from minebot.vision.consistency import broken_clues, pressed_cells
from minebot.vision.counter import CounterReader
from minebot.vision.lattice import find_grids
from minebot.vision.occlusion import trouble_with
from minebot.vision.panel import read_panel
from minebot.vision.pause_screens import skin_with_sign_in
from minebot.vision.repeats import find_repeats
from minebot.vision.skin_fitting import Fit, fit_skins

_SECOND_CHANCES = 2


class NoBoard(MinebotError):
    """No skin recognises anything in the picture."""


@dataclass(frozen=True)
class SearchOptions:
    """What to look for. `mines` and `rules` are the person's word, and `wait` is in seconds."""

    skins: Sequence[Skin]
    mines: int | None = None
    region: Box | None = None
    choice: int | None = None
    """Which of several boards, counting from 1 at the left."""
    wait: float = 30
    may_guess: bool = True
    """False if a skin was asked for by name, so that no other game is wanted."""
    rules: RulesName | None = None


@dataclass(frozen=True, eq=False)
class Observation:
    """One look at a board. `confidence` runs from 0 to 1 for each cell."""

    frame: Frame
    skin: Skin
    grid: Grid
    board: Board
    state: State
    confidence: NDArray[np.float32]
    total_source: TotalSource
    panel: Panel
    parts: tuple[Box, ...]
    """The board, its counter and the Flags panel: all that a recording may keep."""
    area: Box
    """All that the next look needs to see."""

    @property
    def is_over(self) -> bool:
        return self.state in ("won", "lost")

    def shows_same(self, other: Observation | None) -> bool:
        return other is not None and (self.board, self.panel) == (other.board, other.panel)


class BoardReader:
    """Reads one board at one place. `mines` is the total where the person gave it."""

    def __init__(self, skin: Skin, grid: Grid, mines: int | None = None) -> None:
        self.skin = skin
        self.grid = grid
        self.mines = mines
        self._cells = CellReader(skin, grid)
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
        tiles, confidence = self._cells.read(frame)
        pressed = pressed_cells(Board(tiles), self._last_board)
        tiles[pressed], confidence[pressed] = Tile.UNREADABLE, 0
        board, source = self._with_total(Board(tiles), frame)
        self._last_board = board
        state = self.skin.rulebook.state_of(board, self.skin.controls.win_needs_flags)
        panel = read_panel(frame, self.grid, self.skin.indicators)
        shown = board, state, confidence, source, panel
        return Observation(frame, self.skin, self.grid, *shown, self.parts, self.area)

    def learn(self, seen: Observation) -> BoardReader | None:
        """A reader that also knows those unreadable cells whose meaning is now sure, if any is."""
        from minebot.vision.spot import learn_digits

        skin = learn_digits(self.skin, seen.frame, self.grid, seen.board, seen.confidence)
        return BoardReader(skin, self.grid, self.mines) if skin else None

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


def read_picture(frame: Frame, search: SearchOptions) -> Observation:
    reader = find_board(frame, search)
    frame = frame.crop(search.region or frame.box)
    seen = reader.read(frame)
    better = reader.skin.missing and seen.board.count(Tile.UNREADABLE) and reader.learn(seen)
    return better.read(frame) if better else seen


def find_board(
    frame: Frame,
    search: SearchOptions,
    is_eligible: Callable[[Grid], bool] = lambda grid: True,
    preference: Callable[[Grid], float | None] | None = None,
) -> BoardReader:
    """The one board to work on, or an error that says why there is none.

    Among several, the greatest `preference` decides where there is one, and else the person.
    """
    frame = frame.crop(search.region or frame.box)
    if not frame.box.area:
        raise MinebotError("--region lies outside the picture: correct it, or leave it out.")
    fits = [fit for fit in _known_boards(frame, list(search.skins)) if is_eligible(fit.grid)]
    faults = [trouble_with(frame, fit) for fit in fits]
    if all(faults) and (learnt := learnt_among(search.skins)):
        from minebot.vision.spot import at_another_size

        if (fit := at_another_size(frame, learnt)) and is_eligible(fit.grid):
            fits, faults = [fit], [None]
    if not fits and (skin := skin_with_sign_in(frame, search.skins)):
        raise MinebotError(
            f"The board of {skin.name} is obscured: the game is paused, or a dialog is over it."
            " Resume the game, or close the dialog."
        )
    if all(faults) and search.may_guess and all(fit.skin.is_unnamed for fit in fits):
        from minebot.vision.spot import on_the_spot

        if (fit := on_the_spot(frame, search.rules or "classic")) and is_eligible(fit.grid):
            fits, faults = [fit], [trouble_with(frame, fit)]
    whole = [fit for fit, fault in zip(fits, faults, strict=True) if not fault]
    if fits and not whole:
        raise MinebotError(faults[0])
    ranks = {
        rank: fit for fit in whole if preference and (rank := preference(fit.grid)) is not None
    }
    fit = ranks[max(ranks)] if ranks else _chosen(whole, search.choice)
    return BoardReader(fit.skin, fit.grid, search.mines)


def _known_boards(frame: Frame, candidates: list[Skin]) -> list[Fit]:
    fits: list[Fit] = []
    grids = find_grids(frame)
    for grid in grids:
        if not any(_is_explained(grid, fit) for fit in fits):
            fits += fit_skins(frame, grid, candidates)
    # Where lines are faint or smeared, only every second one may have been found, and askew.
    for grid in grids[:_SECOND_CHANCES]:
        if not _has_a_clear_one(fits) and grid.cell_size > 22:
            halved = Grid.even(grid.box, 2 * grid.columns, 2 * grid.rows)
            fits += fit_skins(frame, halved, candidates, leaps=4)
    # The shipped games all have lines, but a learnt one may have none.
    learnt = learnt_among(candidates)
    for grid in find_repeats(frame) if learnt and not _has_a_clear_one(fits) else ():
        if not any(_is_explained(grid, fit) for fit in fits):
            fits += fit_skins(frame, grid, learnt, leaps=6)
    return _best_at_each_place(fits)


def _chosen(whole: list[Fit], choice: int | None) -> Fit:
    if not whole:
        raise NoBoard(
            "No board was found. If the game is paused or obscured, bring its board into view; if "
            "you gave --skin, check that it is this game's; if the game is new to minebot, teach "
            "it with `minebot calibrate NAME --auto`."
        )
    whole.sort(key=lambda view: view.grid.box[:2])
    listing = "; ".join(f"{n}: {_describe(view)}" for n, view in enumerate(whole, 1))
    if choice is None and len(whole) > 1:
        raise MinebotError(
            f"There are {len(whole)} boards ({listing}). Choose one with --board-number N."
        )
    if choice is not None and not 1 <= choice <= len(whole):
        raise MinebotError(f"There is no board {choice}: choose from {listing}.")
    return whole[(choice or 1) - 1]


def doubtful_cells(reading: Observation, previous: Observation | None) -> list[Cell]:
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
    as_coarse = grid.cell_size > 0.9 * fit.grid.cell_size or len(np.unique(fit.matches.tiles)) > 2
    return _overlap(grid, fit.grid) > 0.7 and as_coarse and bool(fit.readable.mean() > 0.97)


def _overlap(grid: Grid, other: Grid) -> float:
    return (grid.box & other.box).area / grid.box.area


def _describe(view: Fit) -> str:
    grid = view.grid
    return f"{view.skin.name}, {grid.columns}x{grid.rows}, at {grid.box.left},{grid.box.top}"
