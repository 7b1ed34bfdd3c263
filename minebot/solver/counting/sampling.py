"""Drawing layouts, each as likely as any other, by walking back through a finished count."""

import numpy as np
from numpy.typing import NDArray

from minebot.solver.counting.memory import MINE, UNKNOWN, Work
from minebot.solver.counting.position import cell_at
from minebot.solver.jit import inner


@inner
def random_fraction(work: Work) -> float:
    """SplitMix64, in [0, 1). Seed it by setting `work.random`."""
    work.random += np.uint64(0x9E3779B97F4A7C15)
    bits = work.random
    bits = (bits ^ bits >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return float((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


@inner
def random_below(work: Work, limit: int) -> int:
    return int(random_fraction(work) * limit)


@inner
def draw_layout(work: Work, mined: NDArray[np.int8]) -> None:
    """Set `mined[cell]` to 0 or 1 for every cell. Needs a total, and a fresh `weigh` or `count`."""
    extra = _draw_term(work, work.backward, work.joint, work.joint, 1, work.joint_span)
    inland, inland_mines = work.inland, work.mines_left - work.joint_fewest - extra
    for row in range(work.height):
        for cell in range(cell_at(work, row, 0), cell_at(work, row, work.width)):
            mined[cell] = work.state[cell] == MINE
            if work.state[cell] == UNKNOWN and not work.clues[cell]:
                mined[cell] = random_below(work, inland) < inland_mines
                inland_mines -= mined[cell]
                inland -= 1
    for place in range(work.end_live - 1, work.first_live - 1, -1):
        part = work.parts[work.live[place]]
        own = max(0, extra - part.before_span + 1)
        choices = min(part.span - 1, extra) - own + 1
        rest = part.before + extra - own
        own += _draw_term(work, work.forward, part.weights + own, rest, -1, choices)
        extra -= own
        _draw_part(work, part, part.weights + own, mined)


@inner
def _draw_term(work: Work, others: Work, start: int, other: int, stride: int, terms: int) -> int:
    """An i below `terms`, in proportion to forward[start + i] * others[other + stride * i]."""
    total, chosen = 0.0, 0
    for term in range(terms):
        weight = work.forward[start + term] * others[other + stride * term]
        total += weight
        if weight > 0 and (weight == total or random_fraction(work) * total < weight):
            chosen = term
    return chosen


@inner
def _draw_part(work: Work, part: Work, weight_index: int, mined: NDArray[np.int8]) -> None:
    for box_index in range(part.end_box - 1, part.first_box - 1, -1):
        box = work.boxes[box_index]
        total, mines, source = 0.0, 0, 0
        for index in range(box.first_step, box.end_step):
            step = work.steps[index]
            offset = weight_index - step.target
            if 0 <= offset < step.span:
                weight = work.forward[step.source + offset] * work.ways[box.cells, step.mines]
                total += weight
                if weight > 0 and (weight == total or random_fraction(work) * total < weight):
                    mines, source = step.mines, step.source + offset
        weight_index = source
        for member in range(box.cells):
            cell = work.members[box.first_member + member]
            mined[cell] = mines > 0 and random_below(work, box.cells - member) < mines
            mines -= mined[cell]
