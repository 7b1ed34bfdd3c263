"""The computer as an opponent in Flags. Like a person, it sees only the board."""

from __future__ import annotations

import numpy as np

from minebot.board import Board
from minebot.brain import analyze
from minebot.core.controls import Action
from minebot.game.baselines import casual, greedy
from minebot.game.flags_sitting import Computer
from minebot.rules import Flags
from minebot.solver.odds import find_odds

STRENGTHS = ("easy", "medium", "hard")


def opponent(strength: str, seed: int | None = None) -> Computer:
    if strength == "hard":
        return _best_move
    baseline, rng = {"easy": casual, "medium": greedy}[strength], np.random.default_rng(seed)
    return lambda board, rules: baseline(board, rules, find_odds(board).chances, rng)


def _best_move(board: Board, rules: Flags) -> Action:
    analysis = analyze(board, rules)
    assert analysis.move is not None, "a game that is not over has a move"
    return Action("bomb" if analysis.bomb else "open", analysis.move)
