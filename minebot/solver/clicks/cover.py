"""The fewest clicks as a covering problem, and the features that describe each cell's part in it.

A chord costs a click and its flags, which other chords may share, and saves a click for each cell
that it opens and that no opening would. Loopy belief propagation estimates how likely each chord is
to belong to the best cover, counting cells that are still in doubt by their chances.

Arrays are flat and have a border, as the counter's do. A border cell is KNOWN_SAFE.
"""

import math

import numpy as np
from numpy.typing import NDArray

from minebot.board import Tile
from minebot.solver import KNOWN_SAFE, Floats, Tiles
from minebot.solver.guessing.simd import LANES
from minebot.solver.jit import inner

Cells = NDArray[np.int64]
Cover = NDArray[np.void]

FEATURES = LANES
COVER = np.dtype(
    [
        ("depth", "i8"),  # 1 on a safe cell, counting up from there, and 0 out of reach
        ("links", "i8", 8),  # its neighbours, with cell 0 for each that is out of reach
        ("is_frontier", "i8"),
        ("is_move", "i8"),  # a safe cell, or a digit that can be chorded on
        ("zero", "f8"),  # the chance of a zero
        ("worth", "f8"),  # the clicks that opening it saves
        ("factor", "f8"),  # exp(what a chord beside it gains by it / temperature)
        ("odds", "f8"),  # of a chord on this cell
        ("messages", "f8", 8),  # the factors in its neighbours' odds that come from this cell
        ("regret", "f8"),  # the clicks by which its move departs from the best cover
        ("features", "f4", FEATURES),
        ("inputs", "f4", 2 * FEATURES),  # the network's
    ]
)

_REACH, _SWEEPS = 3, 3
_TIE = 1e-9
_COVERED, _FLAG, _QUESTION = int(Tile.COVERED), int(Tile.FLAG), int(Tile.QUESTION)

# Fitted to play, and in clicks.
_TEMPERATURE = 0.45
_ZERO = 0.36
"""The worth of opening a zero, which shares its opening with others."""
_DOUBTFUL_WORTH, _DOUBTFUL_FLAG = 0.83, 0.93
_DOUBTFUL_CHORD, _RISKY_CHORD = 0.68, 1.43
"""The extra cost of a chord on a cell that is not proved safe, and for each unit of its risk."""


@inner
def describe(tiles: Tiles, chances: Floats, around: Cells, cells: Cells, cover: Cover) -> int:
    """List the cells near the safe ones, nearest first, and fill in `cover`. Gives their number."""
    count = _list_nearby(tiles, chances, around, cells, cover)
    for place in range(count):
        _look_around(tiles, chances, around, cover, cells[place])
    for place in range(count):
        _set_factor(tiles, chances, cover, cells[place])
    for _ in range(_SWEEPS):
        for place in range(count):
            if is_covered(tiles[cells[place]]) and cover[cells[place]]["depth"] <= _REACH:
                _send_messages(cover, cells[place])
    covered = 0
    for cell in range(len(tiles)):
        covered += is_covered(tiles[cell])
    for place in range(count):
        own = cover[cells[place]]
        if own["depth"] <= _REACH:
            _judge(tiles, chances, around, cover, cells[place])
            own["features"][31] = covered / len(tiles)
    return count


@inner
def is_covered(tile: int) -> bool:
    return _COVERED <= tile <= _QUESTION


@inner
def _list_nearby(tiles: Tiles, chances: Floats, around: Cells, cells: Cells, cover: Cover) -> int:
    """Breadth first, from the safe cells to one step past their reach."""
    count = place = 0
    for cell in range(len(tiles)):
        if is_covered(tiles[cell]) and chances[cell] == 0:
            cells[count], cover[cell]["depth"] = cell, 1
            count += 1
    while place < count:
        cell, own = cells[place], cover[cells[place]]
        place += 1
        own["is_frontier"] = False
        for index in range(8):
            near = cell + around[index]
            own["is_frontier"] |= tiles[near] <= 8
            is_new = not cover[near]["depth"] and own["depth"] <= _REACH
            if is_new and _matters(tiles, chances, around, near):
                cells[count], cover[near]["depth"] = near, own["depth"] + 1
                count += 1
            own["links"][index] = near if cover[near]["depth"] else 0
    return count


@inner
def _matters(tiles: Tiles, chances: Floats, around: Cells, cell: int) -> bool:
    """It may yet take a click, or is a digit that has something left to open."""
    if tiles[cell] > 8:
        return is_covered(tiles[cell]) and not (tiles[cell] == _FLAG and chances[cell] == 1)
    is_live = False
    for index in range(8):
        near = cell + around[index]
        is_live |= is_covered(tiles[near]) & (chances[near] < 1)
    return is_live


@inner
def _look_around(tiles: Tiles, chances: Floats, around: Cells, cover: Cover, cell: int) -> None:
    """Mines beside clues tend to exclude each other. The others are taken as independent."""
    own, risk = cover[cell], chances[cell]
    expected, variance, apart, interior_clear = 0.0, 0.0, 1 - risk, 1.0
    doubtful = interior = mines = 0
    for index in range(8):
        chance = chances[cell + around[index]]
        mines += chance == 1
        if 0 < chance < 1:
            doubtful += 1
            if cover[own["links"][index]]["is_frontier"]:
                expected, apart = expected + chance, apart * (1 - chance)
                variance += chance * (1 - chance)
            else:
                interior, interior_clear = interior + 1, interior_clear * (1 - chance)
    clear = max(1 - expected - risk, 0.0)
    clear = interior_clear * (clear if _is_whole(expected + risk) else (5 * clear + apart) / 6)
    is_open = tiles[cell] <= 8
    own["zero"] = 0.0 if is_open or mines else clear
    cost = 1 + (_DOUBTFUL_CHORD + _RISKY_CHORD * risk if risk else 0.0) - 0.1 * (doubtful > 0)
    own["odds"] = (1 - risk) * math.exp(-cost / _TEMPERATURE)

    features, is_fixed = own["features"], _is_whole(expected)
    may_tell = not is_open and risk < 1 and (interior > 0 or not is_fixed)
    features[0], features[1], features[2] = is_open, not is_open and risk == 0, risk == 1
    features[3] = 0 < risk < 1 and own["is_frontier"]
    features[4] = 0 < risk < 1 and not own["is_frontier"]
    features[5], features[6] = 2 * risk * (risk < 1), 4 * risk * (1 - risk)
    features[7], features[8], features[9] = 2 * own["zero"], clear * (doubtful > 0), doubtful > 0
    features[10], features[11] = doubtful / 4, is_open * (doubtful == 2)
    # What its digit may prove.
    features[12], features[13] = may_tell, may_tell * interior_clear
    features[14] = may_tell * (interior * interior_clear if is_fixed else clear * doubtful)
    features[15], features[16] = 2 * variance * (not is_fixed), interior / 3
    features[17] = may_tell and (interior == 1 if is_fixed else doubtful <= 2)
    features[18], features[19] = expected / 2, may_tell and is_fixed and expected > 0


@inner
def _is_whole(mines: float) -> bool:
    """Then the clues probably fix their number."""
    return abs(mines - int(mines + 0.5)) < _TIE


@inner
def _set_factor(tiles: Tiles, chances: Floats, cover: Cover, cell: int) -> None:
    own, risk = cover[cell], chances[cell]
    own["worth"] = 0.0
    if tiles[cell] <= 8:
        return
    likeliest, unflooded = own["zero"], 1.0
    for index in range(8):
        zero = cover[own["links"][index]]["zero"]
        unflooded *= 1 - min(zero, likeliest) / 2
        likeliest = max(zero, likeliest)
        own["messages"][index] = 1.0
    own["worth"] = max(1 - risk - likeliest, 0.0) * unflooded + _ZERO * own["zero"]
    gain = own["worth"] - risk
    if 0 < risk < 1:
        gain = _DOUBTFUL_WORTH * own["worth"] - _DOUBTFUL_FLAG * risk
    own["factor"] = math.exp(gain / _TEMPERATURE)


@inner
def _send_messages(cover: Cover, cell: int) -> None:
    """A cell counts once, however many chords touch it, so each gains only if no other does."""
    own, no_chord = cover[cell], 1.0
    for index in range(8):
        near = cover[own["links"][index]]
        near["odds"] /= own["messages"][index]
        no_chord *= 1 + near["odds"]
    no_chord = 1 / no_chord
    for index in range(8):
        near = cover[own["links"][index]]
        no_other = min(no_chord * (1 + near["odds"]), 1.0)
        own["messages"][index] = own["factor"] / (own["factor"] * (1 - no_other) + no_other)
        near["odds"] *= own["messages"][index]


@inner
def _judge(tiles: Tiles, chances: Floats, around: Cells, cover: Cover, cell: int) -> None:
    """What a move here costs, and what a chord here would gain."""
    own, is_open = cover[cell], tiles[cell] <= 8
    no_chord, gain, hoped, safe, flags = 1.0, -1.0, 0.0, 0, 0
    for index in range(8):
        link = own["links"][index]
        near = cover[link]
        if not is_open:
            no_chord *= own["messages"][index] / (own["messages"][index] + near["odds"])
        if is_covered(tiles[link]) and chances[link] == 1:
            flags += 1
        elif is_covered(tiles[link]):
            safe += chances[link] == 0
            gain += near["worth"] * (chances[link] == 0)
            hoped += near["worth"] * (chances[link] > 0)
    chord = own["odds"] / (1 + own["odds"])
    if is_open:
        own["is_move"] = safe > 0 and _can_chord(tiles, chances, around, cell)
        own["regret"] = -_TEMPERATURE * math.log(chord)
    else:
        own["is_move"] = own["depth"] == 1
        # What it saves once the chords that were counting on it have been given up.
        kept = (1 - no_chord) + no_chord / own["factor"]
        own["regret"] = 1 + _TEMPERATURE * math.log(kept) + (tiles[cell] == _FLAG)
    features = own["features"]
    features[20], features[21], features[22] = own["worth"], no_chord * (not is_open), 2 * chord
    features[23], features[24] = min(own["regret"], 3.0), is_open and own["is_move"]
    features[25], features[26], features[27] = flags / 2, safe / 3, hoped / 3
    features[28] = max(gain - flags, -2.0) / 2
    features[29] = features[8] * max(gain - flags + hoped, 0.0)
    features[30] = math.log(max(own["odds"], 1e-3)) / 4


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
