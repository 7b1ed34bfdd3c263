"""The memory of the search for a guess. Nothing in it carries over from one position to another."""

import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting.memory import MAX_CELLS, record
from minebot.solver.guessing.lanes import LANES

Mind = Any
"""A record of type `MIND`."""
Minds = NDArray[np.void]
"""An array of one such record, as Python hands it to a kernel."""

MAX_LAYOUTS = 1 << 17
MAX_ENDGAME_CELLS = 62  # a layout is the bits of one integer
MEMO_SIZE = 1 << 19
MAX_CANDIDATES = 64
MAX_DEPTH = 12
ENDING = 30.0
"""A position is in the ending once the logarithm of its number of layouts is below this."""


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


def _vectors(count: int) -> np.dtype[np.void]:
    return record(numbers=("f4", (count, LANES)))


def _layer(inputs: int) -> np.dtype[np.void]:
    """From so many vectors to one."""
    return record(blocks=(_vectors(LANES), (inputs,)), bias=_vectors(1))


# What the network is told (see `features`): one vector for each cell that matters, and one for the
# whole position.
CELL = _floats(
    "cost risk doubt is_even alone swap flip twins opposites density "
    "inland no_inland frontier foreign kin helpers clues walls links forcing tightness "
    "clear promise is_dead is_fixed expected doubt_around least_around "
    "part_share part_enclosure part_doubt part_risk"
)
_WHOLE = _floats(
    "density overall_density inland log_inland few_inland hazard steep_hazard "
    "log_mines few_mines log_unknown log_inland_mines inland_clear inland_doubt "
    "log_log_layouts few_layouts log_parts nooks corners notches edges dents any_corner any_edge "
    "one_safe two_safe promises none_clear none_proves least_risk best_cost next_cost flips"
)

# The kinds of row, in their order. Each has weights of its own.
SAFE_ROWS, FRONTIER_ROWS, INLAND_ROWS, CLUE_ROWS, KINDS = range(5)
ROUNDS = 3
# The vectors of the head. Each hidden one is made from all those before it.
WHOLE, SUMS, PEAKS, HIDDEN, HEAD_SIZE = 0, 1, 2, 3, 6

NETWORK = record(
    setting=_layer(1),
    first=(_layer(1), KINDS),
    rounds=(_layer(2), (ROUNDS, KINDS)),
    head=(_layer(HEAD_SIZE - 1), HEAD_SIZE - HIDDEN),
    last=_vectors(HEAD_SIZE + 1),
    appeal=_vectors(1),
    centre=_vectors(1),  # the usual numbers of a whole position
    ceiling=_vectors(PEAKS),  # the most that training saw, of those and of the sums
)
SHEET = _vectors(MAX_CELLS)
"""A vector for each row. Row 0 stays zero, and stands for a missing neighbour."""
NETWORK_FILE = Path(__file__).with_name("networks.npy")

_CANDIDATE = record(cell="i8", row="i8", cost="f8", risk="f8", merit="f8")
_LAYOUT = record(mines="i8", ones="i8", twos="i8", fours="i8", eights="i8")
_PARTIAL = record(mines="i8", extra="i4", weight="i4")
_MEMO = record(key="i8", search="i4", wins="i4")

MIND = record(
    # Judging a position. Vectors come first, to be aligned.
    networks=(NETWORK, 2),  # for most of a game, and for its ending
    network=NETWORK,  # the one in use
    whole=_WHOLE,
    rows=(CELL, MAX_CELLS),
    raw=(SHEET, ROUNDS + 1),
    own=(SHEET, ROUNDS + 1),
    near=(SHEET, ROUNDS),
    head=_vectors(HEAD_SIZE),
    excess=_vectors(PEAKS),
    starts=("i8", KINDS + 1),  # each kind's first row, and the end of the last
    row_count="i8",
    row_cells=("i4", MAX_CELLS),
    row_of=("u2", MAX_CELLS),
    links=("u2", (MAX_CELLS, 8)),
    part_of=("i4", MAX_CELLS),
    # The lookahead, with the cells that were weighed at each depth.
    budget=record(**dict.fromkeys(Budget._fields, "i8")),
    candidates=(_CANDIDATE, (MAX_DEPTH, MAX_CANDIDATES)),
    weighed="i8",
    breadth="i8",
    trail_start="i8",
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


def aligned(kind: np.dtype[np.void]) -> NDArray[np.void]:
    """An array of one zeroed record, placed where its vectors load twice as fast."""
    memory = np.zeros(kind.itemsize + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + kind.itemsize].view(kind)


def new_mind(networks: NDArray[np.float32]) -> Minds:
    minds = aligned(MIND)
    minds["networks"] = networks.ravel().view(NETWORK)
    return minds


def mind_of_thread() -> Minds:
    if not hasattr(_of_thread, "minds"):
        _of_thread.minds = new_mind(np.load(NETWORK_FILE))
    minds: Minds = _of_thread.minds
    return minds
