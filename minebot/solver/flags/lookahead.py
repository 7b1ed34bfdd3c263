"""One-ply expectimax: every outcome of a move is counted exactly, then put to the value network."""

from typing import NamedTuple

import numpy as np

from minebot.board import Cell, Mask
from minebot.solver import Floats
from minebot.solver.flags.outcomes import FlagsPosition, Outcomes, QuickEstimates
from minebot.solver.flags.standing import Standing, aim, area_sums, bomb_cells, net_yields
from minebot.solver.flags.value_network import ValueNetwork, situations

_OFFER_COST = 0.6
_TWINS = 2
"""How many cells that have exactly the same quick estimate are weighed."""
_EFFORT = 6_000_000

_FLOOD_DETAIL = 40
_CLOSE_FLOOD_DETAIL = 300
_CLOSE = 0.008

_RICH_BOMB = 5.5
_NEARLY_A_FINISH = 5.0
_LAST_CHANCES = 7
_BOMB_TRIAL, _BOMB_SAMPLES, _BOMB_TARGETS = 8, 40, 4
_BOMB_DOUBT = 0.08
_DRAWS = 256
_FINISH_BONUS = 3.0


class Option(NamedTuple):
    """A move, and the situations that it leads to with their weights."""

    cell: Cell
    bomb: bool
    win_chance: float
    weights: Floats
    situations: Floats


def promise(among: Mask, chances: Floats, estimates: QuickEstimates) -> Floats:
    """Each cell's worth by its quick estimate, in mines. Cells outside `among` get -inf."""
    by_miss = estimates.by_miss + _OFFER_COST * estimates.offered
    score = chances * (1 + estimates.by_hit) - (1 - chances) * by_miss
    return np.where(among, score, -np.inf)


class Lookahead:
    def __init__(self, position: FlagsPosition, standing: Standing, network: ValueNetwork) -> None:
        self._position = position
        self._standing = standing
        self._network = network

    def shortlist(self, count: int, among: Mask) -> list[Cell]:
        """The likeliest mine, for when only a hit will do, and the cells of most promise."""
        board, chances = self._position.board, self._position.chances
        score = promise(among, chances, self._position.estimates).ravel().round(6)
        order = np.argsort(-score, kind="stable")[: np.count_nonzero(among)]
        fresh = np.ones(len(order), np.bool_)
        fresh[_TWINS:] = score[order[_TWINS:]] != score[order[:-_TWINS]]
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
        return self.evaluated(tried, bomb=False)

    def best_bomb(self, to_beat: float) -> Option | None:
        """The best bomb, if it comes anywhere near that chance to win."""
        if not self._bomb_is_worth_a_look():
            return None
        targets = Targets(self._position, self._standing)
        centres = targets.best(_BOMB_TARGETS)
        (trial,) = self.evaluated(
            {centres[0]: targets.outcomes(centres[0], _BOMB_TRIAL)}, bomb=True
        )
        if trial.win_chance + _BOMB_DOUBT * _stakes(to_beat) < to_beat:
            return None
        tried = {centre: targets.outcomes(centre, _BOMB_SAMPLES) for centre in centres}
        return best_of(self.evaluated(tried, bomb=True))

    def after_taking(self, sure_mine: Cell) -> Option:
        outcomes = self._position.uncovering([sure_mine], self._position.draw(1))
        return self.evaluated({sure_mine: outcomes}, bomb=False)[0]

    def evaluated(self, tried: dict[Cell, Outcomes], bomb: bool) -> list[Option]:
        joined = Outcomes(*map(np.concatenate, zip(*tried.values(), strict=True)))
        rows = situations(self._standing, joined, bomb)
        values = self._network(rows) * joined.weights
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


class Targets:
    """Tries bombs on one sample of layouts, so that their luck is alike."""

    def __init__(self, position: FlagsPosition, standing: Standing) -> None:
        self._position = position
        self._standing = standing
        self._layouts = position.draw(_DRAWS)
        mines = position.as_boards(self._layouts) * position.board.covered
        self._hits = area_sums(mines.astype(np.float64), standing.rule)

    def best(self, count: int) -> list[Cell]:
        """The most promising centres, no two of which hit the same cells."""
        board, rule = self._position.board, self._standing.rule
        finishes = (self._hits >= self._standing.my_need).mean(axis=0)
        score = net_yields(board, self._position.chances, rule) + _FINISH_BONUS * finishes
        score[area_sums(board.covered, rule) == 0] = -np.inf
        _, firsts = np.unique(-score.round(9), return_index=True)
        centres = [divmod(int(index), board.width) for index in firsts[:count]]
        return [aim(board, centre, rule) for centre in centres if score[centre] > -np.inf]

    def outcomes(self, centre: Cell, samples: int) -> Outcomes:
        """One case for all the layouts that it wins, and samples of the rest, evenly by hits."""
        hits = self._hits[:, centre[0], centre[1]]
        order = np.argsort(hits, kind="stable")
        undecided = int(np.count_nonzero(hits < self._standing.my_need))
        samples = min(samples, undecided)
        picks = ((np.arange(samples) + 0.5) * undecided / max(samples, 1)).astype(int)
        cells = bomb_cells(self._position.board, centre, self._standing.rule)
        tried = self._position.uncovering(cells, self._layouts[order[[*picks, -1]]])
        shares = [*[undecided / max(samples, 1)] * samples, _DRAWS - undecided]
        return tried._replace(weights=np.array(shares) / _DRAWS)
