"""Naming each group a digit or closed, so that some layout of mines fits every picture.

The game's rules are hard constraints and the hunches are the score. A name is sure when every
naming that gives the group another one scores clearly worse.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from ortools.sat.python import cp_model

from minebot.vision.groups import Numbers, Sorting
from minebot.vision.hunches import CLOSED, Tie, name_scores, ties

_UNIT = 10  # the solver takes whole numbers
_SURE_MARGIN = 3.5
_COMMON = 8


def name_groups(sorting: Sorting, effort: float, digits_by_logic: bool) -> list[int | None]:
    """Each group's digit or `CLOSED`, and None where that is not sure.

    `effort` caps the search, in the solver's deterministic seconds.
    """
    puzzle = _Puzzle(sorting, name_scores(sorting, digits_by_logic), effort)
    best = puzzle.best_names()
    if best is None:
        return [None] * len(sorting.groups)
    sure = puzzle.sure_groups(best)
    sure -= _forced_together(sorting, best)
    return [name if number in sure else None for number, name in enumerate(best)]


def _forced_together(sorting: Sorting, names: list[int]) -> set[int]:
    """Common groups with one name that are plainly different digits: some group must be impure."""
    shapes = {
        number: shape
        for number, group in enumerate(sorting.groups)
        if group.size >= _COMMON and group.known is None and 0 < names[number] < CLOSED
        for shape in [max(group.glyph.resembles, key=group.glyph.resembles.__getitem__)]
        if shape.isdigit() and group.glyph.resembles[shape] > 0.88
    }
    return {
        one
        for one in shapes
        for other in shapes
        if names[one] == names[other] and shapes[one] != shapes[other]
    }


class _Puzzle:
    def __init__(self, sorting: Sorting, scores: list[dict[int, float]], effort: float) -> None:
        self._effort = effort
        self._model: Any = cp_model.CpModel()
        self._solver: Any = cp_model.CpSolver()
        self._solver.parameters.num_workers = 1
        self._solver.parameters.linearization_level = 0
        self._solver.parameters.cp_model_probing_level = 0
        self._solver.parameters.symmetry_level = 0
        self._solver.parameters.max_presolve_iterations = 1
        self._solver.parameters.catch_sigint_signal = False
        self._never = self._model.new_constant(0)
        self._losses: list[Any] = []
        self._named = [self._choice(each) for each in scores]
        for labels in sorting.maps:
            self._obey_rules(labels)
        for tie in ties(sorting):
            self._respect(tie)
        self._loss = cp_model.LinearExpr.sum(self._losses)

    def best_names(self) -> list[int] | None:
        self._model.minimize(self._loss)
        if self._solve(self._model) not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            return None
        self._model.add(self._loss <= self._solver.value(self._loss) + int(_SURE_MARGIN * _UNIT))
        return self._names_found()

    def sure_groups(self, best: list[int]) -> set[int]:
        """Look for nearly as good namings that differ, until there are provably no more."""
        sure = set(range(len(best)))
        while sure:
            rival = self._model.clone()
            rival.add_bool_or([~self._named[number][best[number]] for number in sorted(sure)])
            status = self._solve(rival)
            if status == cp_model.INFEASIBLE:
                break
            if status not in (cp_model.OPTIMAL, cp_model.FEASIBLE):
                return set()
            names = self._names_found()
            sure = {number for number in sure if names[number] == best[number]}
        return sure

    def _solve(self, model: Any) -> Any:
        self._solver.parameters.max_deterministic_time = max(self._effort, 0)
        status = self._solver.solve(model)
        self._effort -= self._solver.deterministic_time + 0.005
        return status

    def _names_found(self) -> list[int]:
        value = self._solver.boolean_value
        return [next(name for name in names if value(names[name])) for names in self._named]

    def _choice(self, scores: dict[int, float]) -> dict[int, Any]:
        names = {name: self._model.new_bool_var("") for name in scores}
        self._model.add_exactly_one(names.values())
        top = max(scores.values())
        self._losses += [round(_UNIT * (top - scores[name])) * names[name] for name in names]
        return names

    def _is(self, number: int, name: int) -> Any:
        return self._named[number].get(name, self._never)

    def _obey_rules(self, labels: Numbers) -> None:
        """Only closed cells hold mines, and each open cell counts those around it."""
        numbered = [(cell, int(number)) for cell, number in np.ndenumerate(labels)]
        mines = np.empty(labels.shape, object)
        for cell, number in numbered:
            if CLOSED in self._named[number]:
                mines[cell] = self._model.new_bool_var("")
                self._model.add_implication(mines[cell], self._is(number, CLOSED))
        digits = [
            cp_model.LinearExpr.sum([name * names[name] for name in names if name != CLOSED])
            for names in self._named
        ]
        for (row, column), number in numbered:
            block = np.s_[max(row - 1, 0) : row + 2, max(column - 1, 0) : column + 2]
            # An open cell's own group holds no mines.
            others = mines[block][labels[block] != number]
            around = cp_model.LinearExpr.sum([mine for mine in others if mine is not None])
            if others.size or max(self._named[number].keys() - {CLOSED}, default=0):
                self._model.add(around == digits[number]).only_enforce_if(~self._is(number, CLOSED))

    def _respect(self, tie: Tie) -> None:
        broken = self._model.new_bool_var("")
        self._losses.append(round(_UNIT * tie.weight) * broken)
        one, other = tie.one, tie.other
        if tie.kind == "same":
            clauses = [(~self._is(one, name), self._is(other, name)) for name in self._named[one]]
        elif tie.kind == "different":
            clauses = [(~self._is(one, digit), ~self._is(other, digit)) for digit in range(1, 9)]
        elif tie.kind == "same side":
            first, second = self._is(one, CLOSED), self._is(other, CLOSED)
            clauses = [(first, ~second), (~first, second)]
        else:
            clauses = [(~self._is(one, 0), ~self._is(other, CLOSED))]
        for clause in clauses:
            self._model.add_bool_or([*clause, broken])
