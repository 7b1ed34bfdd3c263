"""The reason for a move that nothing proves."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, name_cell
from minebot.rules import FirstClick
from minebot.solver.explain.clues import Clues
from minebot.solver.explain.wording import Explanation, listed, percent

_RUNNERS_UP = 2
_SAME_RISK = 1e-9


def explain_opening(move: Cell, first_click: FirstClick, risk: float) -> Explanation:
    promise = {
        "safe": "The first click is never a mine, and here it has the best chance to open an area",
        "opening": "The first click always opens an area, and one here tends to show the most",
        "any": f"Every cell has a risk of {percent(risk)}, and this one may well open an area",
    }
    return Explanation(f"Start at {name_cell(move)}. {promise[first_click]}.")


def explain_guess(
    board: Board,
    move: Cell,
    probabilities: NDArray[np.float64],
    merits: Mapping[Cell, float] | None = None,
    measure: str = "chance to win",
) -> Explanation:
    """A guess's risk, its runners-up, and why it beats any safer cell.

    `merits` holds the search's score, from 0 to 1, for each cell that it weighed. `measure` names
    that score, completing "its ... is 61%".
    """
    merits = merits or {}
    risks = np.where(board.covered & (probabilities < 1), probabilities, np.inf)
    risk = float(probabilities[move])
    by_risk = [
        (int(index) // board.width, int(index) % board.width)
        for index in np.argsort(risks, axis=None, kind="stable")[: _RUNNERS_UP + 1]
        if np.isfinite(risks.flat[index])
    ]
    sentences = [f"Nothing is proved safe, so guess {name_cell(move)}: a risk of {percent(risk)}"]
    if by_risk and risks[by_risk[0]] < risk - _SAME_RISK:
        lowest = risks[by_risk[0]] + _SAME_RISK
        weighed = [cell for cell in merits if risks[cell] <= lowest]
        safest = max(weighed, key=merits.__getitem__, default=by_risk[0])
        sentences.append(
            f"It beats the safer {name_cell(safest)} ({percent(risks[safest])}) because "
            + _advantage(merits.get(move), merits.get(safest), measure)
        )
    else:
        sentences[0] += ", the lowest"
        if move in merits:
            sentences.append(f"Its {measure} is {percent(merits[move])}")
    ranked = dict.fromkeys([*sorted(merits, key=lambda cell: -merits[cell]), *by_risk])
    rivals = [cell for cell in ranked if cell != move][:_RUNNERS_UP]
    if rivals:
        names = [f"{name_cell(cell)} ({percent(probabilities[cell])})" for cell in rivals]
        sentences.append(f"{'Runner' if len(rivals) == 1 else 'Runners'}-up: {listed(names)}")
    clues = tuple(clue.place for clue in Clues(board).touching(move))
    return Explanation(". ".join(sentences) + ".", clues, "guess")


def _advantage(merit: float | None, rival: float | None, measure: str) -> str:
    if merit is None:
        return "what it shows is likelier to help"
    if rival is None or percent(rival) == percent(merit) or rival > merit:
        return f"what it shows is likelier to help: its {measure} is {percent(merit)}"
    return f"its {measure} is {percent(merit)}, against {percent(rival)}"
