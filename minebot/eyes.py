"""The eyes: from pixels to a reading of the board, where it is, and how sure each cell is.

A search takes four steps: locate grids, let skins or the networks propose each cell's tile, let the
rules decide, and remember the result as a skin's templates. The `BoardReader` that it gives then
turns each `Frame` of that place into an `Observation`, cheaply, as often as the loop likes.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, cells_of
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.status import Panel, State, TotalSource
from minebot.errors import MinebotError
from minebot.rules import RulesName
from minebot.skins.model import Skin
from minebot.vision.cell_reader import CellReader, trusted_tiles
from minebot.vision.cells import exploded_cell
from minebot.vision.classifier import Kind
from minebot.vision.consistency import broken_clues, pressed_cells
from minebot.vision.counter import CounterReader, find_total
from minebot.vision.identify import identify, with_found_counter
from minebot.vision.labelling import Labels, Names, label_cells
from minebot.vision.lattice import find_grids
from minebot.vision.locating import locate_boards, propose, share_in
from minebot.vision.network import Floats
from minebot.vision.occlusion import (
    Occlusion,
    occlusion_of_fit,
    occlusion_of_proposal,
    pause_screen,
)
from minebot.vision.panel import read_panel
from minebot.vision.skin_builder import add_looks, has_looks_of_size
from minebot.vision.skin_fitting import fit_in_place, fit_known_boards


class NoBoard(MinebotError):
    """Nothing in the picture looks like a game."""


class Obscured(MinebotError):
    """Something lies over the board. `reader` reads the rest of it, if no side is cut off."""

    reader: BoardReader | None = None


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
    is_in_play: bool = False
    """If so, a board in other colours is dimmed, and the clicks tell best what new tiles are."""
    is_pointed_at: bool = False
    """Whether a person will vouch for the grid, so that it need not look much like a game."""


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
    """All that the next look needs to see."""
    remembered: tuple[Cell, ...] = ()
    """The cells whose tiles are known from play, and not from this frame."""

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

    def read_cells(self, frame: Frame) -> Names:
        """The tiles alone, from a frame that need not hold the counter."""
        return self._cells.read(frame)[0]

    def observe(self, frame: Frame, tiles: Names, confidence: Floats) -> Observation:
        """These tiles, with the total, the state and the panel that go with them."""
        if not self.skin.controls.partial_floods:
            pressed = pressed_cells(Board(tiles), self._last_board)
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
        board = Board(tiles, *read.board.totals)
        state = self.skin.rulebook.state_of(board, self.skin.controls.win_needs_flags)
        return replace(read, board=board, state=state, remembered=remembered)

    def second_opinion(self, seen: Observation) -> Labels:
        """The board with what the networks and the rules can add."""
        known = trusted_tiles(self.skin, seen.board.tiles, seen.confidence)
        return label_cells(propose(seen.frame, self.grid), self.skin.rules, known)

    def changed(self, skin: Skin, grid: Grid | None = None) -> BoardReader:
        """A reader for the same game, which still knows its total."""
        reader = BoardReader(skin, grid or self.grid, self.mines)
        if skin.counters:
            reader._counter.go_on_from(self._counter)
        return reader

    @cached_property
    def _cells(self) -> CellReader:
        return CellReader(self.skin, self.grid)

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


class _Found(NamedTuple):
    """A board in a picture. It has `labels` where the skin's own looks do not read it."""

    skin: Skin
    grid: Grid
    occlusion: Occlusion | None
    labels: Labels | None = None


def read_picture(frame: Frame, search: SearchOptions) -> Observation:
    """The board in a picture that is looked at only once, so that nothing need be remembered."""
    frame = _searched_part(frame, search)
    skin, grid, _, labels = _choose(_search(frame, search, lambda grid: True), search.choice)
    reader = BoardReader(skin, grid, search.mines)
    if labels is None:
        seen = reader.read(frame)
        if seen.board.count(Tile.UNREADABLE):
            labels = reader.second_opinion(seen)
    if labels:
        seen = reader.observe(frame, labels.board.tiles.copy(), labels.confidence)
    if seen.board.mine_count is None and not seen.is_over:
        seen = _with_shown_total(seen)
    return seen


def _with_shown_total(seen: Observation) -> Observation:
    """With the total that the game shows near the board: certain, or else only assumed."""
    total = find_total(seen.frame, seen.grid, seen.board)
    if total is None:
        return seen
    if total.is_certain:
        return replace(seen, board=Board(seen.board.tiles, total.mines), total_source="counter")
    return replace(
        seen, board=Board(seen.board.tiles, assumed_mines=total.mines), total_source="level"
    )


def find_board(
    frame: Frame,
    search: SearchOptions,
    is_eligible: Callable[[Grid], bool] = lambda grid: True,
    preference: Callable[[Grid], float | None] = lambda grid: None,
) -> BoardReader:
    """The one board to follow. Among several, `preference` decides if it can, else the person."""
    frame = _searched_part(frame, search)
    found = _search(frame, search, is_eligible)
    ranks = {rank: each for each in found if (rank := preference(each.grid)) is not None}
    found = [ranks[max(ranks)]] if ranks else found
    try:
        return _reader_of(_choose(found, None if ranks else search.choice), frame, search)
    except Obscured as error:
        if found[0].occlusion == Occlusion():
            error.reader = _reader_of(found[0], frame, search)
        raise


def _reader_of(found: _Found, frame: Frame, search: SearchOptions) -> BoardReader:
    skin, grid, _, labels = found
    if labels and not (search.is_in_play and has_looks_of_size(skin, grid.cell_size)):
        skin = add_looks(skin, frame, grid, labels.board)
    if search.mines is None and not search.is_in_play:
        seen = BoardReader(skin, grid).read(frame)
        if seen.board.mine_count is None and not seen.is_over:
            skin = with_found_counter(skin, frame, grid, seen.board)
    return BoardReader(skin, grid, search.mines)


def doubtful_cells(seen: Observation, previous: Observation | None) -> list[Cell]:
    """The digits that break the rules, and the open cells that changed within one game."""
    board = seen.board
    doubtful = broken_clues(board)
    same_game = previous is not None and previous.board.tiles.shape == board.tiles.shape
    if previous is not None and same_game and seen.state != "fresh":
        doubtful |= previous.board.opened & (previous.board.tiles != board.tiles)
    return cells_of(doubtful)


def _searched_part(frame: Frame, search: SearchOptions) -> Frame:
    part = frame.crop(search.region or frame.box)
    if not part.box.area:
        raise MinebotError("--region lies outside the picture: correct it, or leave it out.")
    return part


def _search(
    frame: Frame, search: SearchOptions, is_eligible: Callable[[Grid], bool]
) -> list[_Found]:
    """Every board, by the skins' templates, and where those fall short by the networks."""
    grids = find_grids(frame)
    fits = [fit for fit in fit_known_boards(frame, grids, search.skins) if is_eligible(fit.grid)]
    found = [_Found(fit.skin, fit.grid, occlusion_of_fit(frame, fit)) for fit in fits]
    if all(each.occlusion for each in found) or (search.choice and len(found) < 2):
        for proposal in locate_boards(frame, grids, search.is_pointed_at):
            grid = proposal.grid
            rivals = [each for each in found if share_in(each.grid.box, grid.box) > 0.2]
            if any(_prevails(each, frame, grid) for each in rivals) or not is_eligible(grid):
                continue
            labels = label_cells(proposal, search.rules)
            is_hidden = proposal.likelihood > 0.8 and proposal.kinds[..., Kind.HIDDEN].mean() > 0.1
            if labels.board.showing(Tile.UNREADABLE).mean() > 0.4 and not (is_hidden or rivals):
                continue  # the rules allow no reading, so it is no game
            skin = identify(frame, proposal, labels, search.skins, not search.is_in_play)
            if skin and skin.rules != labels.rules:
                labels = label_cells(proposal, skin.rules)
            skin = skin or (Skin.blank(rules=labels.rules) if search.may_guess else None)
            if skin and (search.may_guess or skin.looks):
                occlusion = occlusion_of_proposal(frame, proposal, labels.board, skin)
                found = [each for each in found if not any(each is rival for rival in rivals)]
                found.append(_Found(skin, grid, occlusion, labels))
    if not found and (skin := pause_screen(frame, search.skins)):
        raise MinebotError(
            f"The board of {skin.name} is obscured: the game is paused, or a dialog is over it."
            " Resume the game, or close the dialog."
        )
    return found


def _prevails(found: _Found, frame: Frame, grid: Grid) -> bool:
    """A skin knows best where its board is cut off, unless it found only a part of this grid."""
    if not found.occlusion:
        return True
    if not (found.occlusion.side and share_in(grid.box, found.grid.box) > 0.75):
        return False
    if found.labels or np.prod(grid.shape) < np.prod(found.grid.shape):
        return True
    fit = fit_in_place(frame, grid, found.skin)  # some games clip their own last column
    occlusion = occlusion_of_fit(frame, fit)
    if grid.shape == found.grid.shape:  # another game's skin may have fitted only off the lines
        return bool(occlusion and occlusion.side)
    return bool(fit.readable.mean() < 0.99 or occlusion)


def _choose(found: list[_Found], choice: int | None) -> _Found:
    if not found:
        raise NoBoard(
            "No board was found. If the game is paused or obscured, bring its board into view; if"
            " you gave --skin, check that it is this game's; or say where the board is with"
            " --region."
        )
    whole = sorted((each for each in found if not each.occlusion), key=lambda each: each.grid.box)
    if not whole:
        raise Obscured(str(found[0].occlusion))
    listing = "; ".join(
        f"{n}: {skin.name}, {grid.columns}x{grid.rows}, at {grid.box.left},{grid.box.top}"
        for n, (skin, grid, *_) in enumerate(whole, 1)
    )
    if choice is None and len(whole) > 1:
        raise MinebotError(
            f"There are {len(whole)} boards ({listing}). Choose one with --board-number N."
        )
    if choice is not None and not 1 <= choice <= len(whole):
        raise MinebotError(f"There is no board {choice}: choose from {listing}.")
    return whole[(choice or 1) - 1]
