"""The guess that most often wins the game. `_choose` is the outline of the search.

Forced risks come first, then perfect play if it is within reach, and otherwise a lookahead.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from minebot.board import Board, Cell, Mask, Tile, count_around
from minebot.rules import FirstClick, Level
from minebot.solver import KNOWN_SAFE, Floats, Tiles
from minebot.solver.counting.totals import deduce
from minebot.solver.counting.workspace import COUNTED, SAFE, Work, Workspace, load, thread_workspace
from minebot.solver.guessing.book import book_move
from minebot.solver.guessing.coin_flips import find_coin_flip, is_sealed
from minebot.solver.guessing.endgame import GAVE_UP, WHOLE_BOARD, list_layouts, solve
from minebot.solver.guessing.lookahead import look_ahead
from minebot.solver.guessing.search_state import Budget, Search, SearchArray, thread_search_state
from minebot.solver.jit import inner, kernel
from minebot.solver.odds import Odds

GuessKind = Literal[
    "first", "marked", "own", "safest", "book", "coin-flip", "sealed", "endgame", "lookahead"
]

USUAL = Budget(2000, 2_000_000, candidates=12, stages=1, lookahead_effort=3_000_000)
SMALL = USUAL._replace(layouts=15_000, endgame_effort=60_000_000)
"""For boards so small that most of a game can be played perfectly."""

_SMALL_CELLS, _TINY_CELLS = 64, 30
_AMPLE_CELLS = 40

COIN_FLIP, SEALED, ENDGAME, LOOKAHEAD, NO_CHOICE = range(5)
_KINDS: tuple[GuessKind, ...] = ("coin-flip", "sealed", "endgame", "lookahead")

_COSTLIEST_COUNT = 2_000_000  # a search takes dozens of counts


@dataclass(frozen=True)
class Guess:
    """The cell to open when none is proved safe.

    | Kind | Why this cell |
    |---|---|
    | first | The board is fresh |
    | marked | The board is fresh, and the game marks this cell as the start |
    | own | The person's own strategy chose it |
    | safest | It has the least risk |
    | book | A deep lookahead, done in advance, chose it |
    | coin-flip | Its risk has to be run some time, so waiting gains nothing |
    | sealed | It is perfect play in an area that no outside clue can reach |
    | endgame | It wins the most of the layouts that remain |
    | lookahead | What it may show leaves the best chance to win |
    """

    kind: GuessKind
    cell: Cell
    scores: Mapping[Cell, float] = field(default_factory=dict)
    """For the cells that were weighed: the chance to win, or to clear the sealed area."""


def safest_guess(covered: Mask, chances: Floats) -> Guess | None:
    """Ties go to the cell with the fewest neighbours, which is the likeliest to open an area."""
    rows, columns = np.nonzero(covered & (chances < 1))
    if not len(rows):
        return None
    risks = chances[rows, columns]
    neighbours = count_around(np.ones(chances.shape, bool))[rows, columns]
    best = np.lexsort((neighbours, (risks * 1e9).round()))[0]
    return Guess("safest", (int(rows[best]), int(columns[best])))


def best_guess(board: Board, odds: Odds, booked: bool = True) -> Guess | None:
    """For a position with no safe cell. None where the search has too little to go by."""
    total = odds.total
    if total is None and np.count_nonzero(board.covered & (odds.chances < 1)) >= _AMPLE_CELLS:
        total = round(odds.chances.sum())  # with so much still covered, the total matters little
    if total is None or not _is_searchable(board, odds):
        return None
    return find_guess(_without_marks(board), total, booked and not board.shown_mines.any())


def find_guess(tiles: Tiles, mines: int, booked: bool = True) -> Guess | None:
    if booked and (entry := book_move(tiles, mines)):
        return Guess("book", entry[0], dict([entry]))
    return search_within(_budget(tiles), tiles, mines)


def search_within(budget: Budget, tiles: Tiles, mines: int) -> Guess | None:
    searches = thread_search_state()
    searches["budget"] = budget
    kind, chosen, _ = _choose(thread_workspace(), searches, tiles, mines, False)
    if kind == NO_CHOICE:
        return None
    stride = tiles.shape[1] + 2
    weighed = searches["candidates"][0, 0, : searches["weighed"][0]].tolist()
    scores = {_unpadded(cell, stride): score for cell, *_, score in weighed}
    return Guess(_KINDS[kind], _unpadded(chosen, stride), scores)


def win_chance(board: Board, odds: Odds) -> float | None:
    """With perfect play from here, or None if too many layouts remain."""
    if board.mine_count is None or not _is_searchable(board, odds):
        return None
    return _perfect_play(_without_marks(board), board.mine_count)


def first_guess(height: int, width: int, mines: int | None, rule: FirstClick) -> Guess:
    """A corner is likeliest to open an area. If any cell does, one further in opens more.

    On a tiny board every cell is tried instead, and its score is exact.
    """
    if mines is not None and (scores := _first_scores(Level(width, height, mines), rule)):
        return Guess("first", max(scores, key=scores.__getitem__), scores)
    inset = 0 if rule != "opening" else 3 if width * height > 16 * 16 else 2
    return Guess("first", (min(inset, (height - 1) // 2), min(inset, (width - 1) // 2)))


def promised_reach(level: Level, rule: FirstClick, cell: Cell) -> int:
    """How far from a first click there is no mine: -1 for no promise, as far as the mines fit."""
    rows = min(cell[0] + 2, level.height) - max(cell[0] - 1, 0)
    columns = min(cell[1] + 2, level.width) - max(cell[1] - 1, 0)
    if rule == "opening" and level.mines <= level.width * level.height - rows * columns:
        return 1
    return -1 if rule == "any" else 0


def _first_scores(level: Level, rule: FirstClick) -> dict[Cell, float]:
    width, height, mines = level
    cells = width * height
    if cells > _TINY_CELLS or not 0 < math.comb(cells - 1, mines) <= SMALL.layouts:
        return {}
    scores = {}
    for row, column in np.ndindex((height + 1) // 2, (width + 1) // 2):
        if width == height and row > column:
            continue
        reach = max(promised_reach(level, rule, (row, column)), 0)
        tiles = np.full((height, width), Tile.COVERED, np.int8)
        promised = np.s_[
            max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1
        ]
        tiles[promised] = KNOWN_SAFE
        chance = _perfect_play(tiles, mines)
        if chance is None:
            return {}
        scores[row, column] = chance * (1 - mines / cells if rule == "any" else 1)
    return scores


def _perfect_play(tiles: Tiles, mines: int) -> float | None:
    searches = thread_search_state()
    searches["budget"] = _budget(tiles)
    kind, _, score = _choose(thread_workspace(), searches, tiles, mines, True)
    return score if kind == ENDGAME else None


def _budget(tiles: Tiles) -> Budget:
    return SMALL if tiles.size <= _SMALL_CELLS else USUAL


def _is_searchable(board: Board, odds: Odds) -> bool:
    """The search takes it that every cell without a mine can be opened and read."""
    return odds.exact and not board.count(Tile.UNREADABLE) and not board.count(Tile.WRONG_FLAG)


def _without_marks(board: Board) -> Tiles:
    return np.where(board.covered, np.int8(Tile.COVERED), board.tiles)


def _unpadded(cell: int, stride: int) -> Cell:
    return cell // stride - 1, cell % stride - 1


@kernel
def _choose(
    space: Workspace, searches: SearchArray, tiles: Tiles, mines: int, only_endgame: bool
) -> tuple[int, int, float]:
    """The kind of guess, its cell and its score. `search.candidates` holds the rivals.

    With `only_endgame`, the position may have safe cells, and only the score is of use.
    """
    work, search = space[0], searches[0]
    load(work, tiles, mines)
    search.weighed = search.effort = work.effort = 0
    if deduce(work) != COUNTED or not work.precise or work.effort > _COSTLIEST_COUNT:
        return NO_CHOICE, 0, 0.0
    if not work.unknown:
        return ENDGAME if only_endgame else NO_CHOICE, 0, 1.0
    if not only_endgame:
        if has_safe_cell(work, 0):
            return NO_CHOICE, 0, 0.0
        cell = find_coin_flip(work, search)
        if cell:
            return COIN_FLIP, cell, 0.0
        deduce(work)
        for place in range(work.first_live, work.end_live):
            score = solve_region(work, search, place) if search.effort >= 0 else 0.0
            if score:
                return SEALED, search.candidates[0, search.weighed - 1].cell, score
    score = solve_region(work, search, WHOLE_BOARD)
    if score:
        return ENDGAME, search.candidates[0, max(search.weighed - 1, 0)].cell, score
    if only_endgame:
        return NO_CHOICE, 0, 0.0
    search.weighed = 0
    look_ahead(work, search)
    return LOOKAHEAD, search.candidates[0, 0].cell, search.candidates[0, 0].score


@inner
def solve_region(work: Work, search: Search, region: int) -> float:
    """The chance to clear the WHOLE_BOARD, or the sealed part at a place. 0 if out of reach."""
    log_layouts = work.log_layouts
    if region != WHOLE_BOARD:
        part = work.parts[work.live[region]]
        if not is_sealed(work, part):
            return 0.0
        log_layouts = part.log_scale - part.fewest * work.log_odds
    if log_layouts > math.log(search.budget.layouts + 0.5) or not list_layouts(
        work, search, region
    ):
        return 0.0
    wins = solve(search, search.budget.endgame_effort)
    return 0.0 if wins == GAVE_UP else float(wins / search.layout_count)


@inner
def has_safe_cell(work: Work, trail_start: int) -> bool:
    for position in range(trail_start, work.trail_end):
        if work.trail[position] > 0 and work.state[work.trail[position]] == SAFE:
            return True
    return False
