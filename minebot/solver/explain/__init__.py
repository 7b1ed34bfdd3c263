"""Why a cell is safe, a mine or the best guess, in words and as the clues to look at.

The counting engine decides what is true. This package only finds the simplest argument for it.
"""

from minebot.solver.explain.cells import explain
from minebot.solver.explain.guesses import explain_coin_flip, explain_guess, explain_opening
from minebot.solver.explain.wording import Explanation, Kind, percent

__all__ = [
    "Explanation",
    "Kind",
    "explain",
    "explain_coin_flip",
    "explain_guess",
    "explain_opening",
    "percent",
]
