"""Weighing moves one step ahead: every outcome is counted exactly, then put to the judge."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from minebot.board import Cell, Mask
from minebot.solver.flags.bombs import Targets, net_yields
from minebot.solver.flags.glance import Floats
from minebot.solver.flags.judge import Judge, situations
from minebot.solver.flags.position import Glances, Outcomes, Position
from minebot.solver.flags.standing import Standing

_OFFER_COST = 0.6
_TWINS = 2
"""How many cells that look exactly alike at a glance are weighed."""
_EFFORT = 6_000_000

_FLOOD_DETAIL = 40
_CLOSE_FLOOD_DETAIL = 300
_CLOSE = 0.008

_RICH_BOMB = 5.5
_NEARLY_A_FINISH = 5.0
_LAST_CHANCES = 7
_BOMB_TRIAL, _BOMB_SAMPLES, _BOMB_TARGETS = 8, 40, 4
_BOMB_DOUBT = 0.08


class Option(NamedTuple):
    """A move, and the situations that it leads to with their weights."""

    cell: Cell
    bomb: bool
    win_chance: float
    weights: Floats
    situations: Floats


def promise(among: Mask, chances: Floats, glances: Glances) -> Floats:
    """How good each cell looks at a glance, in mines. Cells outside `among` get -inf."""
    by_miss = glances.by_miss + _OFFER_COST * glances.offered
    merit = chances * (1 + glances.by_hit) - (1 - chances) * by_miss
    return np.where(among, merit, -np.inf)


class Lookahead:
    def __init__(self, position: Position, standing: Standing, judge: Judge) -> None:
        self._position = position
        self._standing = standing
        self._judge = judge

    def shortlist(self, count: int, among: Mask) -> list[Cell]:
        """The likeliest mine, for when only a hit will do, and the cells of most promise."""
        board, chances = self._position.board, self._position.chances
        merit = promise(among, chances, self._position.glances).ravel().round(6)
        order = np.argsort(-merit, kind="stable")[: np.count_nonzero(among)]
        fresh = np.ones(len(order), np.bool_)
        fresh[_TWINS:] = merit[order[_TWINS:]] != merit[order[:-_TWINS]]
        likeliest = order[chances.ravel()[order].round(6).argmax()]
        indices = dict.fromkeys([*order[fresh][:count].tolist(), int(likeliest)])
        return [divmod(index, board.width) for index in indices]

    def best_cell(self, cells: list[Cell]) -> Option:
        """Floods are sampled, so where they could tip a close call they get a closer look."""
        options = self.weigh_cells(cells, _FLOOD_DETAIL)
        options.sort(key=lambda option: -option.win_chance)
        top = options[0].win_chance
        close = [each for each in options[:3] if top - each.win_chance < _CLOSE * _stakes(top)]
        doubted = [each.cell for each in close if each.cell in self._position.flooding]
        if len(close) == 1 or not doubted:
            return options[0]
        settled = [each for each in close if each.cell not in doubted]
        return best_of(settled + self.weigh_cells(doubted, _CLOSE_FLOOD_DETAIL))

    def weigh_cells(self, cells: list[Cell], detail: int) -> list[Option]:
        """On a tangled board, only as many as the effort allows."""
        position, tried = self._position, {}
        deadline = position.effort + _EFFORT
        for cell in cells:
            tried[cell] = position.opening(cell, detail)
            if position.effort > deadline:
                break
        return self.judged(tried, bomb=False)

    def best_bomb(self, to_beat: float) -> Option | None:
        """The best bomb, if it comes anywhere near that chance to win."""
        if not self._bomb_is_worth_a_look():
            return None
        targets = Targets(self._position, self._standing)
        centres = targets.best(_BOMB_TARGETS)
        (trial,) = self.judged({centres[0]: targets.outcomes(centres[0], _BOMB_TRIAL)}, bomb=True)
        if trial.win_chance + _BOMB_DOUBT * _stakes(to_beat) < to_beat:
            return None
        tried = {centre: targets.outcomes(centre, _BOMB_SAMPLES) for centre in centres}
        return best_of(self.judged(tried, bomb=True))

    def after_taking(self, sure_mine: Cell) -> Option:
        outcomes = self._position.uncovering([sure_mine], self._position.draw(1))
        return self.judged({sure_mine: outcomes}, bomb=False)[0]

    def judged(self, tried: dict[Cell, Outcomes], bomb: bool) -> list[Option]:
        joined = Outcomes(*map(np.concatenate, zip(*tried.values(), strict=True)))
        rows = situations(self._standing, joined, bomb)
        values = self._judge(rows) * joined.weights
        options, start = [], 0
        for cell, outcomes in tried.items():
            own = slice(start, start := start + len(outcomes.weights))
            options.append(
                Option(cell, bomb, float(values[own].sum()), outcomes.weights, rows[own])
            )
        return options

    def _bomb_is_worth_a_look(self) -> bool:
        standing, position = self._standing, self._position
        if not standing.may_bomb:
            return False
        net = float(net_yields(position.board, position.chances, standing.rule).max())
        return (
            net >= min(_RICH_BOMB, standing.my_need - _NEARLY_A_FINISH)
            or standing.their_need <= _LAST_CHANCES
            or (standing.rule == "behind" and standing.lead == -1)
        )


def best_of(options: list[Option]) -> Option:
    return max(options, key=lambda option: option.win_chance)


def _stakes(win_chance: float) -> float:
    """How much a mine matters: 1 in an even game, and 0 in a decided one."""
    return 4 * win_chance * (1 - win_chance)
