"""The page's three questions about a position: its odds, the advice, and one cell's reason.

They are asked apart, so that the odds never wait for a search.
"""

from __future__ import annotations

from dataclasses import asdict, replace
from functools import lru_cache

import numpy as np

from minebot.board import Cell, cells_of
from minebot.brain import Analysis, analyze
from minebot.display.advice import Advice, AdviceOptions, advice_on, odds_only
from minebot.errors import ImpossibleBoard
from minebot.solver import Floats
from minebot.solver.explain.guesses import compare_guesses, dead_cells, digit_chances
from minebot.solver.odds import find_odds
from minebot.web.marks import Data, costs_data, move_data, odds_data, reason_data
from minebot.web.positions import Position

_GUESSES_COMPARED = 6


@lru_cache(maxsize=16)
def analysis_of(position: Position) -> Analysis:
    return analyze(position.board, position.rules)


def odds(position: Position, real: Position) -> Data:
    """`real` is the position without its suppositions, whose own proofs are no news."""
    try:
        now = analysis_of(position)
    except ImpossibleBoard as error:
        return _clash(error, position, real)
    advice = odds_only(now)
    warnings = tuple(line.replace("give --mines N", "set it") for line in advice.warnings)
    data = odds_data(replace(advice, warnings=warnings))
    if position != real:
        data["follows"] = _what_follows(real, now)
    return data


def advice(position: Position) -> Data:
    analysis = analysis_of(position)
    told = advice_on(analysis, AdviceOptions())
    data = {"headline": told.headline} | move_data(told) | reason_data(told)
    if told.move is None:
        return data
    if (costs := analysis.miss_cost) is not None:
        rows = _flags_moves(analysis, told.move, costs)
        return data | costs_data(position.board, costs) | {"guesses": rows}
    if analysis.guess is None or analysis.guess.kind == "first":
        return data
    counted = find_odds(position.board)
    candidates = compare_guesses(position.board, analysis.guess, counted, _GUESSES_COMPARED)
    if len(told.why.candidates) > 1:  # the table takes the place of a sentence for each
        data["reason"] = told.paragraphs[:2]
    is_exact = analysis.guess.kind == "endgame" and position.board.mine_count is not None
    sealed = analysis.guess.kind == "sealed"
    return data | {
        "guesses": [asdict(candidate) for candidate in candidates],
        "winTitle": "Clears area" if sealed else "Win" if is_exact else "Win, about",
        "dead": dead_cells(position.board, counted),
    }


def reason(position: Position, cell: Cell) -> Data:
    """Why a cell is what it is, and the chance of each thing that it may turn out to be."""
    analysis = analysis_of(position)
    board = analysis.board
    told = Advice(board, "", analysis.explain(cell))
    data = reason_data(told)
    if len(told.why.candidates) > 1:
        data["reason"] = told.paragraphs[:2]
    if not board.covered[cell]:
        return data
    risk = float(analysis.probabilities[cell])
    digits = digit_chances(board, cell, find_odds(board))
    if digits is None:
        return data | {"outcomes": dict.fromkeys("012345678") | {"*": risk}}
    if (costs := analysis.miss_cost) is not None and risk < 1 and cell != analysis.move:
        cost = f"A miss here gives away {costs[cell]:.2f} sure mines on average."
        data["reason"] = [*told.paragraphs, cost]
    return data | {
        "outcomes": {str(digit): digits.get(digit, 0) for digit in range(9)} | {"*": risk}
    }


def _clash(error: ImpossibleBoard, position: Position, real: Position) -> Data:
    """Clues that fit without the suppositions are not to blame."""
    try:
        analysis_of(real)
    except ImpossibleBoard:
        return {"impossible": str(error), "clash": error.clues}
    supposed = cells_of(position.board.tiles != real.board.tiles)
    clues = [cell for cell in error.clues if cell not in supposed]
    against = "the framed clues" if clues else "the board"
    message = f"What you have supposed does not fit {against}. Take it back."
    return {"impossible": message, "clash": supposed, "clues": clues}


def _what_follows(real: Position, now: Analysis) -> Data:
    try:
        before = analysis_of(real)
    except ImpossibleBoard:  # a supposition replaced a clue that clashed
        return {"safe": now.safe, "mines": now.mines}
    return {
        "safe": sorted(set(now.safe) - set(before.safe)),
        "mines": sorted(set(now.mines) - set(before.mines)),
    }


def _flags_moves(analysis: Analysis, move: Cell, costs: Floats) -> list[Data]:
    """The move, the likeliest cell, and those that gain the most beyond what a miss gives away."""
    chances, cells = analysis.probabilities, cells_of(analysis.board.covered)
    net = chances - (1 - chances) * np.nan_to_num(costs)
    likeliest = max(cells, key=lambda cell: (chances[cell].round(9), net[cell]))
    ranked = [move] * (not analysis.bomb) + [likeliest, *sorted(cells, key=lambda at: -net[at])]
    return [
        {
            "cell": cell,
            "chance": chances[cell],
            "cost": None if chances[cell] == 1 else float(np.nan_to_num(costs[cell])),
            "net": net[cell],
        }
        for cell in list(dict.fromkeys(ranked))[:_GUESSES_COMPARED]
    ]
