"""How to clear the cells that are proved safe: plainly, or in the fewest clicks.

The fewest clicks are a covering problem. A chord costs a click and its flags, which other chords
may share, and saves a click for each cell that it opens and that no opening would. Loopy belief
propagation estimates how likely each chord is to belong to the best cover, counting cells that are
still in doubt by their chances. The move is the one that departs least from that cover, with a
bonus for what it may reveal.

Arrays are flat and have a border, as the counter's do. A border cell is KNOWN_SAFE.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Tile
from minebot.solver import KNOWN_SAFE, Floats, Tiles
from minebot.solver.jit import inner, kernel

Click = tuple[Literal["open", "mark", "chord", "bomb"], Cell]
Cells = NDArray[np.int64]


class Weights(NamedTuple):
    """In clicks, unless they say otherwise. `python -m training.clicks` tunes them."""

    temperature: float = 0.512
    zero: float = 0.424
    """The worth of opening a zero, which shares its opening with others."""
    zero_overlap: float = 0.340
    """How much each further zero nearby adds to the chance that a cell opens by itself."""
    doubtful_worth: float = 1.028
    doubtful_flag: float = 1.004
    # The extra cost of a chord that cannot be played yet.
    waiting: float = 0.067
    covered: float = 0.057
    doubtful: float = 0.886
    risk: float = 1.376
    # A chord's score, beside its regret.
    chord_gain: float = -0.207
    chord_flags: float = -0.168
    chord_cells: float = 0.091
    chord_clues: float = 0.219
    chord_promise: float = 0.050
    chord_zeros: float = -0.043
    # A single click's score.
    click: float = -1.298
    click_needed: float = 1.146
    click_worth: float = -0.139
    click_chord: float = 0.466
    click_ready: float = 0.006
    click_clue: float = 0.146
    click_promise: float = 0.201
    click_zero: float = 0.672


WEIGHTS = Weights()

_REACH = 3
"""How many steps from a safe cell the cover is worked out."""
_SWEEPS = 5
_TIE = 1e-9
_COVERED, _FLAG, _QUESTION = int(Tile.COVERED), int(Tile.FLAG), int(Tile.QUESTION)

COVER = np.dtype(
    [
        ("depth", "i8"),  # 1 on a safe cell, counting up from there, and 0 out of reach
        ("is_frontier", "i8"),
        ("zero", "f8"),  # the chance of a zero
        ("promise", "f8"),  # roughly, that its digit proves something; 0 if it cannot
        ("worth", "f8"),  # the clicks that opening it saves
        ("factor", "f8"),  # exp(what a chord beside it gains by it / temperature)
        ("odds", "f8"),  # of a chord on this cell
        ("messages", "f8", 8),  # the factors in its neighbours' odds that come from this cell
    ]
)
Cover = NDArray[np.void]


def plan_clicks(board: Board, chances: Floats, efficient: bool) -> list[Click]:
    """For a board with a safe cell: what can be done without looking in between."""
    tiles = np.pad(board.tiles, 1, constant_values=KNOWN_SAFE).ravel()
    padded, stride = np.pad(chances, 1).ravel(), board.width + 2
    around, cells = neighbour_steps(board.width), np.empty(len(tiles), np.int64)
    if efficient:
        cover = np.zeros(len(tiles), COVER)
        cells[0], count = _best_click(tiles, padded, around, cells, cover, WEIGHTS), 1
    else:
        count = _plain_clicks(tiles, padded, around, cells)
    clicks: list[Click] = []
    for index in cells[:count].tolist():
        cell = index // stride - 1, index % stride - 1
        if board.tiles[cell] > 8:
            clicks += opening(board, cell)
            continue
        mines = [near for near in board.neighbours(cell) if chances[near] == 1]
        clicks += [("mark", mine) for mine in mines if board.tiles[mine] != Tile.FLAG]
        clicks.append(("chord", cell))
    return clicks


def opening(board: Board, cell: Cell) -> list[Click]:
    """A flag has to come off first."""
    return [("mark", cell), ("open", cell)] if board.tiles[cell] == Tile.FLAG else [("open", cell)]


def neighbour_steps(width: int) -> Cells:
    return np.delete(np.add.outer([-width - 2, 0, width + 2], [-1, 0, 1]).astype(np.int64), 4)


@kernel
def _plain_clicks(tiles: Tiles, chances: Floats, around: Cells, cells: Cells) -> int:
    return plain_clicks(tiles, chances, around, cells)


@kernel
def _best_click(
    tiles: Tiles, chances: Floats, around: Cells, cells: Cells, cover: Cover, weights: Weights
) -> int:
    return best_click(tiles, chances, around, cells, cover, weights)


@inner
def plain_clicks(tiles: Tiles, chances: Floats, around: Cells, cells: Cells) -> int:
    """List safe cells, but none beside a possible zero, which may clear it. Gives their number."""
    count, first_zero, in_doubt, stray_flag = 0, len(cells), False, False
    for cell in range(len(tiles)):
        if not _is_covered(tiles[cell]):
            continue
        in_doubt |= 0 < chances[cell] < 1
        stray_flag |= tiles[cell] == _FLAG and chances[cell] < 1
        if chances[cell] > 0:
            continue
        is_zero, waits = _may_be_safe_zero(tiles, chances, around, cell), False
        for index in range(4 if is_zero else 8):  # a possible zero waits only for an earlier one
            near = cell + around[index]
            if _may_be_safe_zero(tiles, chances, around, near):
                waits |= not is_zero or _is_listed(cells, first_zero, near)
        if not waits and is_zero:
            first_zero -= 1
            cells[first_zero] = cell
        elif not waits:
            cells[count] = cell
            count += 1
    # A zero may clear a cell before its click, and a click on a digit chords in some games. That is
    # harmless only while every flag is right and the game goes on.
    zeros = len(cells) - first_zero
    for place in range(zeros if in_doubt and not stray_flag else min(zeros, 1)):
        cells[count] = cells[len(cells) - 1 - place]
        count += 1
    return count


@inner
def _is_listed(cells: Cells, start: int, cell: int) -> bool:
    """In a list that descends from `start`."""
    while start < len(cells) and cells[start] > cell:
        start += 1
    return bool(start < len(cells) and cells[start] == cell)


@inner
def _may_be_safe_zero(tiles: Tiles, chances: Floats, around: Cells, cell: int) -> bool:
    possible = _is_covered(tiles[cell]) and chances[cell] == 0
    for index in range(8 if possible else 0):
        possible &= chances[cell + around[index]] < 1
    return bool(possible)


@inner
def _is_covered(tile: int) -> bool:
    return _COVERED <= tile <= _QUESTION


@inner
def best_click(
    tiles: Tiles, chances: Floats, around: Cells, cells: Cells, cover: Cover, weights: Weights
) -> int:
    """A safe cell to open or a digit to chord on, or 0. `cover` comes and goes with no depths."""
    count = _list_nearby(tiles, chances, around, cells, cover)
    for place in range(count):
        _describe_cell(tiles, chances, around, cover, cells[place], weights)
    for place in range(count):
        _set_factor(tiles, chances, around, cover, cells[place], weights)
    for _ in range(_SWEEPS):
        for place in range(count):
            if _is_covered(tiles[cells[place]]) and cover[cells[place]]["depth"] <= _REACH:
                _send_messages(around, cover, cells[place])
    best, best_score = 0, -math.inf
    for place in range(count):
        cell, score = cells[place], -math.inf
        if cover[cell]["depth"] == 1:
            score = _click_score(tiles, chances, around, cover, cell, weights)
        elif cover[cell]["depth"] == 2 and _can_chord(tiles, chances, around, cell):
            score = _chord_score(tiles, chances, around, cover, cell, weights)
        if score > best_score + _TIE:
            best, best_score = cell, score
    for place in range(count):
        cover[cells[place]]["depth"] = 0
    return best


@inner
def _list_nearby(tiles: Tiles, chances: Floats, around: Cells, cells: Cells, cover: Cover) -> int:
    """Breadth first, from the safe cells to one step past their reach."""
    count = place = 0
    for cell in range(len(tiles)):
        if _is_covered(tiles[cell]) and chances[cell] == 0:
            cells[count], cover[cell]["depth"] = cell, 1
            count += 1
    while place < count:
        cell = cells[place]
        place += 1
        cover[cell]["is_frontier"] = False
        for index in range(8):
            near = cell + around[index]
            cover[cell]["is_frontier"] |= tiles[near] <= 8
            if (
                tiles[near] <= _QUESTION
                and not cover[near]["depth"]
                and cover[cell]["depth"] <= _REACH
            ):
                cells[count], cover[near]["depth"] = near, cover[cell]["depth"] + 1
                count += 1
    return count


@inner
def _describe_cell(
    tiles: Tiles, chances: Floats, around: Cells, cover: Cover, cell: int, weights: Weights
) -> None:
    """Mines beside clues tend to exclude each other. The others are taken as independent."""
    own, risk = cover[cell], chances[cell]
    beside_clues, clear, doubtful = 0.0, 1.0, 0
    for index in range(8):
        near = cell + around[index]
        chance = chances[near]
        doubtful += 0 < chance < 1
        if chance == 1 or (cover[near]["depth"] and cover[near]["is_frontier"]):
            beside_clues += chance
        else:
            clear *= 1 - chance
    is_open = tiles[cell] <= 8
    own["zero"] = 0.0 if is_open else max(1 - beside_clues - risk, 0.0) * clear
    own["promise"] = clear if doubtful else 0.0
    cost = 1 + (weights.waiting if doubtful else 0.0)
    if not is_open:
        cost += weights.doubtful + weights.risk * risk if risk else weights.covered
    own["odds"] = (1 - risk) * math.exp(-cost / weights.temperature)


@inner
def _set_factor(
    tiles: Tiles, chances: Floats, around: Cells, cover: Cover, cell: int, weights: Weights
) -> None:
    own, risk = cover[cell], chances[cell]
    if tiles[cell] <= 8:
        return
    likeliest, unflooded = own["zero"], 1.0
    for index in range(8):
        near = cover[cell + around[index]]
        zero = near["zero"] if near["depth"] else 0.0
        unflooded *= 1 - weights.zero_overlap * min(zero, likeliest)
        likeliest = max(zero, likeliest)
        own["messages"][index] = 1.0
    own["worth"] = max(1 - risk - likeliest, 0.0) * unflooded + weights.zero * own["zero"]
    gain = own["worth"] - risk * (tiles[cell] != _FLAG)
    if 0 < risk < 1:
        gain = weights.doubtful_worth * own["worth"] - weights.doubtful_flag * risk
    own["factor"] = math.exp(gain / weights.temperature)


@inner
def _send_messages(around: Cells, cover: Cover, cell: int) -> None:
    """A cell counts once, however many chords touch it, so each gains only if no other does."""
    own, no_chord = cover[cell], 1.0
    for index in range(8):
        near = cover[cell + around[index]]
        if near["depth"]:
            near["odds"] /= own["messages"][index]
            no_chord /= 1 + near["odds"]
    for index in range(8):
        near = cover[cell + around[index]]
        if near["depth"]:
            no_other = min(no_chord * (1 + near["odds"]), 1.0)
            own["messages"][index] = own["factor"] / (own["factor"] * (1 - no_other) + no_other)
            near["odds"] *= own["messages"][index]


@inner
def _can_chord(tiles: Tiles, chances: Floats, around: Cells, cell: int) -> bool:
    """Only among proved cells, and away from marks that games treat differently or that lie."""
    possible = 0 < tiles[cell] <= 8
    for index in range(8):
        tile, chance = tiles[cell + around[index]], chances[cell + around[index]]
        is_inert = tile <= 8 or tile == KNOWN_SAFE
        is_mine = chance == 1 and _COVERED <= tile <= _FLAG
        possible &= is_inert or is_mine or (chance == 0 and tile == _COVERED)
    return bool(possible)


@inner
def _chord_score(
    tiles: Tiles, chances: Floats, around: Cells, cover: Cover, cell: int, weights: Weights
) -> float:
    odds = cover[cell]["odds"]
    score = -weights.temperature * math.log(1 + 1 / odds)  # the regret
    score += weights.chord_gain * weights.temperature * math.log(1 + odds)
    for index in range(8):
        near = cell + around[index]
        if tiles[near] == _COVERED and chances[near] == 1:
            score += weights.chord_flags
        elif tiles[near] == _COVERED:
            promise = cover[near]["promise"]
            score += weights.chord_cells + weights.chord_zeros * cover[near]["zero"]
            score += weights.chord_clues * (promise > 0) + weights.chord_promise * promise
    return float(score)


@inner
def _click_score(
    tiles: Tiles, chances: Floats, around: Cells, cover: Cover, cell: int, weights: Weights
) -> float:
    own, no_chord = cover[cell], 1.0
    for index in range(8):
        near = cover[cell + around[index]]
        if near["depth"]:
            no_chord /= 1 + near["odds"] / own["messages"][index]
    # What it saves once the chords that were counting on it have been given up.
    kept = (1 - no_chord) + no_chord / own["factor"]
    score = weights.click - weights.click_needed * weights.temperature * math.log(kept)
    score += weights.click_worth * own["worth"] + weights.click_zero * own["zero"]
    score += weights.click_clue * (own["promise"] > 0) + weights.click_promise * own["promise"]
    bonus = weights.click_chord if own["promise"] else weights.click_ready
    score += bonus * own["odds"] / (1 + own["odds"])
    return float(score - (tiles[cell] == _FLAG))
