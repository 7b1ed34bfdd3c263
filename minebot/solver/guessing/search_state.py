"""The state of the search for a guess. Nothing in it carries over from one position to another."""

import threading
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting.workspace import MAX_CELLS, record
from minebot.solver.guessing.simd import LANES

Search = Any
"""A record of type `SEARCH_STATE`."""
SearchArray = NDArray[np.void]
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


# The features (see `features`): one vector for each node, and one for the graph.
_NODE = _floats(
    "cost risk doubt is_even alone swap flip twins opposites density "
    "interior no_interior frontier foreign kin helpers clues walls links forcing tightness "
    "clear promise is_dead is_fixed expected doubt_around least_around "
    "part_share part_enclosure part_doubt part_risk"
)
_GRAPH = _floats(
    "density overall_density interior log_interior few_interior hazard steep_hazard "
    "log_mines few_mines log_unknown log_interior_mines interior_clear interior_doubt "
    "log_log_layouts few_layouts log_parts nooks corners notches edges dents any_corner any_edge "
    "one_safe two_safe promises none_clear none_proves least_risk best_cost next_cost flips"
)

# The kinds of node, in their order. Each has weights of its own.
SAFE_NODES, FRONTIER_NODES, INTERIOR_NODES, CLUE_NODES, KINDS = range(5)
ROUNDS = 3
# The vectors of the head. Each hidden one is made from all those before it.
GRAPH, SUMS, MAXIMA, HIDDEN, HEAD_SIZE = 0, 1, 2, 3, 6

NETWORK = record(
    context=_layer(1),
    first=(_layer(1), KINDS),
    rounds=(_layer(2), (ROUNDS, KINDS)),
    head=(_layer(HEAD_SIZE - 1), HEAD_SIZE - HIDDEN),
    last=_vectors(HEAD_SIZE + 1),
    policy=_vectors(1),
    centre=_vectors(1),  # the mean of the graph's features
    ceiling=_vectors(MAXIMA),  # the most that training saw, of those and of the sums
)
NODE_VECTORS = _vectors(MAX_CELLS)
"""A vector for each node. Node 0 stays zero, and stands for a missing neighbour."""
NETWORK_FILE = Path(__file__).with_name("networks.npy")

_CANDIDATE = record(cell="i8", node="i8", cost="f8", risk="f8", score="f8")
_LAYOUT = record(mines="i8", ones="i8", twos="i8", fours="i8", eights="i8")
_PARTIAL = record(mines="i8", extra="i4", weight="i4")
_MEMO = record(key="i8", generation="i4", wins="i4")

SEARCH_STATE = record(
    # The network. Vectors come first, to be aligned.
    networks=(NETWORK, 2),  # for most of a game, and for its ending
    network=NETWORK,  # the one in use
    graph=_GRAPH,
    nodes=(_NODE, MAX_CELLS),
    linear=(NODE_VECTORS, ROUNDS + 1),
    embeddings=(NODE_VECTORS, ROUNDS + 1),
    messages=(NODE_VECTORS, ROUNDS),
    head=_vectors(HEAD_SIZE),
    excess=_vectors(MAXIMA),
    starts=("i8", KINDS + 1),  # each kind's first node, and the end of the last
    node_count="i8",
    node_cells=("i4", MAX_CELLS),
    node_of=("u2", MAX_CELLS),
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
    generation="i4",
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


def thread_search_state() -> SearchArray:
    if not hasattr(_of_thread, "searches"):
        _of_thread.searches = aligned(SEARCH_STATE)
        _of_thread.searches["networks"] = np.load(NETWORK_FILE).ravel().view(NETWORK)
    searches: SearchArray = _of_thread.searches
    return searches
