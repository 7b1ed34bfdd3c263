"""All the memory that counting uses, as one record: a kernel is handed a single pointer.

The frontier (unknown cells beside a clue) falls into independent *parts*. A part is a row of
*boxes*: cells that touch the same clues. Between two boxes lie *states*: what the half-filled clues
still need. A state holds a weight for each number of mines so far, and a *step* joins two states.
"""

import math
import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from minebot.rules import MAX_SIDE

Work = Any
"""A record of type `WORKSPACE`."""
Workspace = NDArray[np.void]
"""An array of one such record. Python hands a kernel this: passing a bare record takes 5 ms."""

UNKNOWN, SAFE, MINE, OPEN, BORDER = range(5)
COUNTED, IMPOSSIBLE, TOO_HARD = range(3)
NO_TOTAL = -1

MAX_CELLS = (MAX_SIDE + 2) ** 2
MAX_BOXES = 3 * MAX_CELLS
MAX_OPEN_CLUES = 21  # three bits each in a state's key
MAX_STATES = 1 << 19
MAX_STEPS = 4_000_000
MAX_WEIGHTS = 14_000_000


def record(**fields: Any) -> np.dtype[np.void]:
    """A C struct. A field is a type, or a type and the shape of an array of it."""
    return np.dtype(list(fields.items()), align=True)


_PART = record(
    first_box="i4",
    end_box="i4",
    first_member="i4",
    end_member="i4",
    fewest="i4",  # mines
    span="i4",  # how many different numbers of mines, from `fewest` up
    weights="i4",  # where the weight of each starts in `forward`
    before="i4",  # the same for all the parts before this one, taken together
    before_span="i4",
    has_chances="?",
    checksum="i8",
    log_scale="f8",
)
_BOX = record(
    first_member="i4",
    cells="i4",
    first_step="i4",
    end_step="i4",
    source_weights="i4",
    first_weight="i4",
    end_weight="i4",
    rescaled="?",
    chance="f8",
    swap_chance="f8",  # that one given cell is a mine and another is not
)
_STATE = record(key="i8", fewest="i4", most="i4", weights="i4")
_STEP = record(source="i4", target="i4", span="i2", mines="i2")

WORKSPACE = record(
    # The position.
    width="i8",
    height="i8",
    stride="i8",
    around=("i8", 8),
    has_total="?",
    mines_left="i8",
    unknown="i8",
    state=("i1", MAX_CELLS),
    digit=("i1", MAX_CELLS),
    need=("i1", MAX_CELLS),  # the digit (0 if there is none) less the known mines around
    free=("i1", MAX_CELLS),  # unknown neighbours
    clue_bit=("i4", MAX_CELLS),  # differs between any two cells of a 5x5 square
    clues=("i4", MAX_CELLS),  # the bits of the open neighbours: 0 away from the frontier
    trail=("i4", 2 * MAX_CELLS),  # each cell as it became known, and its negative as it opened
    trail_end="i8",
    settled="i8",  # how much of the trail the single-clue rules have seen
    counted="i8",  # and how much the parts reflect
    clash="i8",  # a cell near the contradiction, or 0 if the total is to blame
    # The results.
    log_layouts="f8",
    chance=("f8", MAX_CELLS),  # on the frontier
    inland="i8",  # unknown cells away from the frontier
    inland_chance="f8",
    precise="?",  # false if the chances (never the proofs) suffered from the range of a float
    surplus="f8",  # how many more mines `odds` would favour than there are
    effort="i8",  # grows with the work done: a clock that gives the same result everywhere
    # Each mine is weighted by the odds of the density, which keeps the likely counts in range.
    odds="f8",
    log_odds="f8",
    ways=("f8", (9, 9)),
    log_factorial=("f8", MAX_CELLS),
    random="u8",
    # The part being built.
    visit="i8",
    visited=("i8", MAX_CELLS),
    slot=("i1", MAX_CELLS),
    left=("i1", MAX_CELLS),  # a clue's cells that are in no box yet
    open_clues=("i4", MAX_OPEN_CLUES),
    open_count="i8",
    used_slots="i8",
    box_shifts=("i8", 8),
    box_lefts=("i8", 8),
    layer="i8",  # which row of `states` is current
    layer_size="i8",
    # Stacks, which `rollback` cuts.
    first_live="i8",
    end_live="i8",
    part_count="i8",
    box_count="i8",
    member_count="i8",
    step_count="i8",
    weight_count="i8",
    weight_limit="i8",
    joint="i8",  # where the weights of the whole frontier start, above the stack
    joint_span="i8",
    joint_fewest="i8",
    live=("i4", MAX_BOXES),
    members=("i4", MAX_BOXES),
    parts=(_PART, MAX_BOXES),
    boxes=(_BOX, MAX_BOXES),
    states=(_STATE, 2 * MAX_STATES),
    table=("i4", 2 * MAX_STATES),
    steps=(_STEP, MAX_STEPS),
    forward=("f8", MAX_WEIGHTS),
    backward=("f8", MAX_WEIGHTS),
)

_of_thread = threading.local()


def new_workspace() -> Workspace:
    """It is large, but the system supplies only the pages that get used: usually about 1 MB."""
    space = np.zeros(1, WORKSPACE)
    space["log_factorial"] = np.fromiter(map(math.lgamma, range(1, MAX_CELLS + 1)), float)
    space["weight_limit"] = MAX_WEIGHTS
    return space


def workspace() -> Workspace:
    """This thread's workspace. Whatever it holds lasts only until somebody else loads it."""
    if not hasattr(_of_thread, "space"):
        _of_thread.space = new_workspace()
    space: Workspace = _of_thread.space
    return space
