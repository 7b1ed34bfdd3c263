"""An analysis as the JSON object that `advise --json` prints."""

from __future__ import annotations

from math import isnan

import numpy as np
from numpy.typing import NDArray

from minebot.brain import Analysis
from minebot.display.advice import Advice, AdviceOptions
from minebot.rules import Flags


def report(advice: Advice, analysis: Analysis | None, options: AdviceOptions) -> dict[str, object]:
    """Every key is there for a finished game too, with nothing in it."""
    board = advice.board
    if analysis is None:
        odds, reason = np.full(board.tiles.shape, np.nan), f"{advice.headline}."
    else:
        is_about_the_move = not (advice.asked or options.hint)
        odds = analysis.probabilities
        reason = advice.reason if is_about_the_move else analysis.reason
    record: dict[str, object] = {
        "rows": board.rows,
        "probabilities": _table(odds),
        "safe": analysis.safe if analysis else [],
        "mines": analysis.mines if analysis else [],
        "move": analysis.move if analysis else None,
        "exact": analysis.exact if analysis else True,
        "reason": reason,
        "warnings": advice.warnings,
    }
    if analysis and isinstance(analysis.rules, Flags):
        costs = analysis.miss_cost
        record |= {"miss_cost": None if costs is None else _table(costs), "bomb": analysis.bomb}
    if advice.asked:
        record["explanation"] = {"text": advice.reason, "clues": sorted(advice.clues)}
    elif options.hint and analysis:
        record["hint"] = {"text": advice.reason, "clues": sorted(advice.clues)}
    return record


def _table(values: NDArray[np.float64]) -> list[list[float | None]]:
    return [[None if isnan(value) else value for value in row] for row in values.tolist()]
