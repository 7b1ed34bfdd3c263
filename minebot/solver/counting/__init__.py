"""Exact counting of the layouts that fit a position. These names are for use inside kernels.

    work = space[0]                      # Python passes in space = workspace()
    load(work, tiles, mines)             # mines is NO_TOTAL if unknown
    if count(work) == COUNTED:           # or IMPOSSIBLE, or TOO_HARD
        chance_of(work, cell)            # exactly 0 or 1 only when proved
        before, mark = work.log_layouts, checkpoint(work)
        open_cell(work, cell, 2)         # or set_cell(work, cell, MINE), or SAFE
        if count(work) == COUNTED:       # redoes only the parts that changed
            exp(work.log_layouts - before)
        rollback(work, mark)

A cell is an index into the board with a border around it: see `cell_at`. Its neighbours are
`cell + work.around[i]`.
"""

from minebot.solver.counting.memory import (
    BORDER,
    COUNTED,
    IMPOSSIBLE,
    MINE,
    NO_TOTAL,
    OPEN,
    SAFE,
    TOO_HARD,
    UNKNOWN,
    Work,
    Workspace,
    new_workspace,
    workspace,
)
from minebot.solver.counting.position import (
    cell_at,
    checkpoint,
    load,
    open_cell,
    rollback,
    set_cell,
    settle,
)
from minebot.solver.counting.sampling import draw_layout, random_below, random_fraction
from minebot.solver.counting.totals import (
    adopt_proofs,
    chance_of,
    conclude,
    count,
    weigh,
    write_chances,
)

__all__ = [
    "BORDER",
    "COUNTED",
    "IMPOSSIBLE",
    "MINE",
    "NO_TOTAL",
    "OPEN",
    "SAFE",
    "TOO_HARD",
    "UNKNOWN",
    "Work",
    "Workspace",
    "adopt_proofs",
    "cell_at",
    "chance_of",
    "checkpoint",
    "conclude",
    "count",
    "draw_layout",
    "load",
    "new_workspace",
    "open_cell",
    "random_below",
    "random_fraction",
    "rollback",
    "set_cell",
    "settle",
    "weigh",
    "workspace",
    "write_chances",
]
