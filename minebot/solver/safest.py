"""The plain way to guess: least risk now."""

import numpy as np
from numpy.typing import NDArray

from minebot.board import Mask, count_around
from minebot.solver.guess import Guess


def safest_guess(covered: Mask, chances: NDArray[np.float64]) -> Guess | None:
    """Ties go to the cell with the fewest neighbours, which is the likeliest to open an area."""
    rows, columns = np.nonzero(covered & (chances < 1))
    if not len(rows):
        return None
    risks = chances[rows, columns]
    neighbours = count_around(np.ones(chances.shape, bool))[rows, columns]
    best = np.lexsort((neighbours, (risks * 1e9).round()))[0]
    return Guess("safest", (int(rows[best]), int(columns[best])))
