"""The memory of the search for a guess. Nothing in it carries over from one position to another."""

import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting.memory import MAX_CELLS, record

Mind = Any
"""A record of type `MIND`."""
Minds = NDArray[np.void]
"""An array of one such record, as Python hands it to a kernel."""

MAX_LAYOUTS = 1 << 17
MAX_ENDGAME_CELLS = 62  # a layout is the bits of one integer
MEMO_SIZE = 1 << 19
MAX_CANDIDATES = 64
MAX_DEPTH = 12


class Budget(NamedTuple):
    """How hard to search. Effort is work done, never time, so results are the same everywhere."""

    layouts: int
    """The most for which perfect play is tried."""
    endgame_effort: int
    candidates: int
    stages: int
    """How often close candidates are weighed again, more deeply."""
    lookahead_effort: int


def _floats(names: str) -> np.dtype[np.void]:
    return record(**dict.fromkeys(names.split(), "f4"))


def _layer(inputs: int, outputs: int) -> np.dtype[np.void]:
    return record(weights=("f4", (inputs, outputs)), bias=("f4", outputs))


# What the network is told (see `features`): of each cell that matters, and of the whole position.
CELL = _floats(
    "is_safe risk doubt is_even alone swap flip twins opposites density "
    "inland no_inland frontier foreign kin helpers clues walls links forcing tightness "
    "clear promise is_dead is_fixed expected doubt_around least_around "
    "part_share part_enclosure part_varies part_risk"
)
WHOLE = _floats(
    "density overall_density inland log_inland few_inland hazard steep_hazard "
    "log_mines log_log_layouts few_layouts nooks corners notches edges dents any_corner "
    "one_safe two_safe none_clear none_proves least_risk best_cost next_cost flips"
)
CELL_INPUTS, WHOLE_INPUTS = CELL.itemsize // 4, WHOLE.itemsize // 4
NARROW, WIDE = 32, 64
SUMMARY = WHOLE_INPUTS + 2 * NARROW

NETWORK = record(
    cell_first=_layer(CELL_INPUTS, NARROW),
    cell_second=_layer(NARROW, NARROW),
    first=_layer(SUMMARY, WIDE),
    second=_layer(WIDE, NARROW),
    last=_layer(NARROW, 1),
    direct=_layer(SUMMARY, 1),
    ceiling=("f4", SUMMARY),  # the most of each input that training saw
)
NETWORK_FILE = Path(__file__).with_name("network.npy")

_CANDIDATE = record(cell="i8", cost="f8", risk="f8", merit="f8")
_LAYOUT = record(mines="i8", ones="i8", twos="i8", fours="i8", eights="i8")
_PARTIAL = record(mines="i8", extra="i4", weight="i4")
_MEMO = record(key="i8", search="i4", wins="i4")

MIND = record(
    network=NETWORK,
    budget=record(**dict.fromkeys(Budget._fields, "i8")),
    # The cells that were weighed, for each depth of the lookahead.
    candidates=(_CANDIDATE, (MAX_DEPTH, MAX_CANDIDATES)),
    weighed="i8",
    trail_start="i8",
    # Judging a position.
    whole=WHOLE,
    row_count="i8",
    rows=(CELL, MAX_CELLS),
    row_cells=("i4", MAX_CELLS),
    summary=("f4", SUMMARY),
    excess=("f4", SUMMARY),
    wide=("f4", WIDE),
    narrow=("f4", NARROW),
    sums=("f4", NARROW),
    peaks=("f4", NARROW),
    part_of=("i4", MAX_CELLS),
    # Coin flips.
    side=("i1", MAX_CELLS),
    chain=("i4", MAX_CELLS),
    # The endgame.
    cell_count="i8",
    cells=("i8", MAX_ENDGAME_CELLS),
    bit_of=("i8", MAX_CELLS),
    around=("i8", MAX_ENDGAME_CELLS),
    layout_count="i8",
    effort="i8",
    search="i4",
    memo_mask="i8",
    moves=("i8", (MAX_ENDGAME_CELLS + 1, MAX_ENDGAME_CELLS)),
    mined=("i8", MAX_ENDGAME_CELLS),
    partials=(_PARTIAL, 2 * MAX_LAYOUTS),
    layouts=(_LAYOUT, MAX_LAYOUTS),
    memo=(_MEMO, MEMO_SIZE),
)

_CACHE_LINE = 64
_of_thread = threading.local()


def new_mind(network: NDArray[np.float32]) -> Minds:
    memory = np.zeros(MIND.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE  # the weights load twice as fast when aligned
    minds = memory[start : start + MIND.itemsize].view(MIND)
    minds["network"] = network.view(NETWORK)
    return minds


def mind_of_thread() -> Minds:
    if not hasattr(_of_thread, "minds"):
        _of_thread.minds = new_mind(np.load(NETWORK_FILE))
    minds: Minds = _of_thread.minds
    return minds
