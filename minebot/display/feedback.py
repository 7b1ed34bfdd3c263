"""A move that was made: rated against what could be known, and told to the person who made it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from minebot.board import Board, Cell, cells_of, name_cell
from minebot.brain import Analysis, analyze
from minebot.core.text import counted
from minebot.display.advice import Advice, AdviceOptions, advice_on, answer_only
from minebot.errors import BoardError
from minebot.rules import Classic
from minebot.solver.explain import Explanation, ProofStep, percent

Mark = Literal["opening", "safe", "guess", "needless guess", "worse guess"]

_NOTICEABLY_RISKIER = 0.005


@dataclass(frozen=True)
class RatedMove:
    """The riskiest cell that was opened from a position."""

    cell: Cell
    risk: float
    mark: Mark
    note: str = ""

    @property
    def is_mistake(self) -> bool:
        return self.mark in ("needless guess", "worse guess")


def _risk(analysis: Analysis, cell: Cell) -> float:
    return float(np.nan_to_num(analysis.probabilities[cell]))


def rate_move(analysis: Analysis, cell: Cell, by_person: bool) -> RatedMove:
    risk, rules = _risk(analysis, cell), analysis.rules
    if not analysis.board.opened.any():
        can_lose = isinstance(rules, Classic) and rules.first_click == "any"
        return RatedMove(cell, risk * can_lose, "opening")
    if risk == 0:
        return RatedMove(cell, 0, "safe")
    taken = f"Guessed {name_cell(cell)} at a risk of {percent(risk)}"
    if risk == 1:
        taken = f"Opened {name_cell(cell)}, a proved mine"
    if analysis.safe:
        safe = counted(len(analysis.safe), "cell was", "cells were")
        return RatedMove(cell, risk, "needless guess", f"{taken}, while {safe} proved safe.")
    best = analysis.move if by_person else None
    if best and risk > _risk(analysis, best) + _NOTICEABLY_RISKIER:
        better = f"{name_cell(best)}, at {percent(_risk(analysis, best))}"
        return RatedMove(cell, risk, "worse guess", f"{taken}; the best guess was {better}.")
    return RatedMove(cell, risk, "guess", f"{taken}, with nothing proved safe.")


def infer_move(
    analysis: Analysis, after: Board, fatal: Cell | None
) -> tuple[RatedMove | None, Analysis]:
    """Several clicks may lie between two boards. The player gets the benefit of the doubt.

    Gives the riskiest of them, and the position that it was made in.
    """
    if after.tiles.shape != analysis.board.tiles.shape:
        return None, analysis
    left = analysis.board.covered & after.opened
    play = None
    while proved := [cell for cell in analysis.safe if left[cell]]:
        play = play or RatedMove(proved[0], 0, "safe")
        tiles, index = analysis.board.tiles.copy(), tuple(np.transpose(proved))
        tiles[index], left[index] = after.tiles[index], False
        try:
            analysis = analyze(replace(after, tiles=tiles), analysis.rules, analysis.strategy)
        except BoardError:
            return play, analysis
    if fatal:
        return rate_move(analysis, fatal, by_person=True), analysis
    guessed = cells_of(left & (after.tiles == 0)) or cells_of(left)
    if not guessed:
        return play, analysis
    safest = min(guessed, key=lambda cell: _risk(analysis, cell))
    return rate_move(analysis, safest, by_person=True), analysis


def feedback(before: Analysis, move: RatedMove | None, now: Board, is_lost: bool) -> Advice:
    """Whether a guess was needed, and what was safe. `move` is None if the cell is not known."""
    if before.safe:
        verdict = "That was avoidable." if is_lost else "You were lucky."
    elif move and move.mark == "worse guess":
        verdict = "A guess was needed, but there was a safer one."
    else:
        verdict = "That was bad luck."
    safe = counted(len(before.safe), "cell was", "cells were") if before.safe else "Nothing was"
    summary = f"{verdict} {move.note if move and move.note else f'{safe} proved safe.'}"
    headline = "The game is lost" if is_lost else "A mistake"
    told = Advice(now, headline, Explanation(summary), asked=move.cell if move else None)
    if before.safe:
        answer = answer_only(advice_on(before, AdviceOptions(), told.asked))
        steps = ProofStep(answer.why.summary), *answer.why.steps
        why = replace(answer.why, summary=summary, steps=steps)
        return replace(
            told, why=why, move=answer.move, safe=frozenset(before.safe), mines=answer.mines
        )
    if move and move.mark == "worse guess":
        return replace(told, move=before.move)
    forced = [step for step in before.explain(move.cell).steps if step.shared] if move else []
    return replace(told, why=Explanation(summary, steps=tuple(forced)))
