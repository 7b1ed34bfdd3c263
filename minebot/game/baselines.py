"""The computer's players in Flags: simple yardsticks, and the built-in game's opponents."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from minebot.board import Board, Cell, Tile, cells_of
from minebot.brain import analyze
from minebot.core import flags_rules
from minebot.core.controls import Action
from minebot.game.session import Computer
from minebot.rules import Flags
from minebot.solver import Floats
from minebot.solver.counting import tally
from minebot.solver.counting.workspace import COUNTED
from minebot.solver.flags.standing import Standing, expected_yields
from minebot.solver.odds import find_odds

Baseline = Callable[[Board, Flags, Floats, np.random.Generator], Action]
"""It is given each cell's chance: 0 where it is open, and 1 where a mine was found."""

_GREEDY_BOMB = 3
_CAREFUL_BOMB = 9
_CAREFUL_PANIC = 3
_ZERO_PENALTY = 4.0
_CASUAL_SHARPNESS = 3
_LOOKED_AT = 20
STRENGTHS = ("easy", "medium", "hard")


def casual(board: Board, rules: Flags, chances: Floats, rng: np.random.Generator) -> Action:
    """Leans towards the likelier cells, but overlooks sure mines now and then. Never bombs."""
    weights = (chances**_CASUAL_SHARPNESS + 1e-9) * board.covered
    index = rng.choice(weights.size, p=weights.ravel() / weights.sum())
    return Action("open", divmod(int(index), board.width))


def greedy(board: Board, rules: Flags, chances: Floats, rng: np.random.Generator) -> Action:
    """Takes sure mines, then bombs as soon as it expects three, else takes the likeliest cell."""
    score = np.where(board.covered, chances, -np.inf)
    if score.max() < 1 and flags_rules.may_bomb(board, rules):
        yields = expected_yields(board, chances, rules.bomb)
        if yields.max() >= _GREEDY_BOMB:
            return Action("bomb", _any_best(yields, rng))
    return Action("open", _any_best(score, rng))


def careful(board: Board, rules: Flags, chances: Floats, rng: np.random.Generator) -> Action:
    """Avoids zeros, and saves its bomb for the finish, a rich area or a last stand."""
    score = np.where(board.covered, chances, -np.inf)
    if score.max() == 1:
        return Action("open", _any_best(score, rng))
    if flags_rules.may_bomb(board, rules):
        standing = Standing.of(board, rules, flags_rules.total_mines(board))
        yields = expected_yields(board, chances, rules.bomb)
        enough = min(standing.my_need, _CAREFUL_BOMB)
        if yields.max() >= (1 if standing.their_need <= _CAREFUL_PANIC else enough):
            return Action("bomb", _any_best(yields, rng))
    return Action("open", _any_best(score - _ZERO_PENALTY * _zero_chances(chances), rng))


def lookahead(board: Board, rules: Flags, chances: Floats, rng: np.random.Generator) -> Action:
    """Bombs as `careful` does, but weighs a cell against what each of its digits would give away.

    It is kept out of the value network's training, to show how that fares against a stranger.
    """
    action = careful(board, rules, chances, rng)
    if action.kind == "bomb" or chances[action.cell] == 1:
        return action
    rough = chances - _ZERO_PENALTY * _zero_chances(chances) + 1e-9 * rng.random(chances.shape)
    cells = sorted(cells_of(board.covered), key=lambda cell: -rough[cell])[:_LOOKED_AT]

    def score(cell: Cell) -> float:
        return float(chances[cell] / (1 - chances[cell]) - _given_away(board, cell))

    return Action("open", max(cells, key=score))


def _given_away(board: Board, cell: Cell) -> float:
    """By a miss, on average: the sure mines, and the odds of the best guess after those."""
    tiles, logs, gifts = board.tiles.copy(), [], []
    for digit in range(9):
        tiles[cell] = digit
        counted = tally(tiles, flags_rules.total_mines(board))
        if counted.status == COUNTED:
            left = counted.chances[tiles == Tile.COVERED]
            best = left[left < 1].max(initial=0)
            logs.append(counted.log_layouts)
            gifts.append(np.sum(left == 1) + best / (1 - best) + _ZERO_PENALTY * (digit == 0))
    return float(np.average(gifts, weights=np.exp(logs - np.max(logs)))) if logs else 0.0


def _zero_chances(chances: Floats) -> Floats:
    """As if the cells were independent."""
    clear = np.ones((chances.shape[0] + 2, chances.shape[1] + 2))
    clear[1:-1, 1:-1] = 1 - chances
    across = clear[:, :-2] * clear[:, 1:-1] * clear[:, 2:]
    return np.asarray(across[:-2] * across[1:-1] * across[2:])


def _any_best(score: Floats, rng: np.random.Generator) -> Cell:
    ties = cells_of(score >= score.max() - 1e-9)
    return ties[rng.integers(len(ties))]


def opponent(strength: str, seed: int | None = None) -> Computer:
    if strength == "hard":
        return _best_move
    baseline, rng = {"easy": casual, "medium": greedy}[strength], np.random.default_rng(seed)
    return lambda board, rules: baseline(board, rules, find_odds(board).chances, rng)


def _best_move(board: Board, rules: Flags) -> Action:
    analysis = analyze(board, rules)
    assert analysis.move is not None, "a game that is not over has a move"
    return Action("bomb" if analysis.bomb else "open", analysis.move)
