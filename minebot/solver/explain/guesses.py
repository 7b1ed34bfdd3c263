"""The reason for a move that nothing proves."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, name_cell
from minebot.rules import FirstClick
from minebot.solver.explain.wording import Explanation, listed, percent

_RUNNERS_UP = 2
_SAME_RISK = 1e-9


def explain_opening(move: Cell, first_click: FirstClick, risk: float) -> Explanation:
    promise = {
        "safe": "The first click should be safe, and here it has the best chance to open an area",
        "opening": "The first click should open an area, and one here tends to show the most",
        "any": f"Every cell has a risk of {percent(risk)}, and this one may well open an area",
    }
    return Explanation(f"Start at {name_cell(move)}. {promise[first_click]}.")


def explain_coin_flip(board: Board, move: Cell, probabilities: NDArray[np.float64]) -> Explanation:
    """A risk that no later clue can remove, so that it costs nothing to take it first."""
    text = (
        f"Nothing is proved safe, so guess {name_cell(move)}: a risk of "
        f"{percent(probabilities[move])}. No later clue can settle it, so this guess must be made "
        "anyway, and making it now gains its number."
    )
    return Explanation(
        text + _runners_up(move, _by_risk(board, probabilities), probabilities),
        _around(board, move),
    )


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
    risk, by_risk = float(probabilities[move]), _by_risk(board, probabilities)
    text = f"Nothing is proved safe, so guess {name_cell(move)}: a risk of {percent(risk)}"
    lowest = probabilities[by_risk[0]] + _SAME_RISK if by_risk else risk
    if lowest < risk:
        weighed = [cell for cell in merits if probabilities[cell] <= lowest]
        safest = max(weighed, key=merits.__getitem__, default=by_risk[0])
        text += (
            f". It beats the safer {name_cell(safest)} ({percent(probabilities[safest])}) because "
            f"{_advantage(merits.get(move), merits.get(safest), measure)}."
        )
    elif move in merits:
        text += f", the lowest. Its {measure} is {percent(merits[move])}."
    else:
        text += ", the lowest."
    ranked = [*sorted(merits, key=lambda cell: -merits[cell]), *by_risk]
    return Explanation(text + _runners_up(move, ranked, probabilities), _around(board, move))


def _by_risk(board: Board, probabilities: NDArray[np.float64]) -> list[Cell]:
    """The few safest cells that could be opened, the safest first."""
    risks = np.where(board.covered & (probabilities < 1), probabilities, np.inf).ravel()
    safest = np.argsort(risks, kind="stable")[: _RUNNERS_UP + 1].tolist()
    return [divmod(index, board.width) for index in safest if np.isfinite(risks[index])]


def _runners_up(move: Cell, ranked: list[Cell], probabilities: NDArray[np.float64]) -> str:
    rivals = [cell for cell in dict.fromkeys(ranked) if cell != move][:_RUNNERS_UP]
    if not rivals:
        return ""
    names = [f"{name_cell(cell)} ({percent(probabilities[cell])})" for cell in rivals]
    return f" {'Runner' if len(rivals) == 1 else 'Runners'}-up: {listed(names)}."


def _around(board: Board, move: Cell) -> tuple[Cell, ...]:
    return tuple(cell for cell in board.neighbours(move) if board.tiles[cell] <= 8)


def _advantage(merit: float | None, rival: float | None, measure: str) -> str:
    if merit is None:
        return "what it shows is likelier to help"
    if rival is None or percent(rival) == percent(merit) or rival > merit:
        return f"what it shows is likelier to help: its {measure} is {percent(merit)}"
    return f"its {measure} is {percent(merit)}, against {percent(rival)}"
