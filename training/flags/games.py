"""The practice games from which the value network learns."""

from typing import NamedTuple

import numpy as np

from minebot.core.controls import Action
from minebot.game import baselines
from minebot.game.field import deal
from minebot.game.flags import FlagsGame
from minebot.rules import FLAGS_LEVEL, Level
from minebot.solver.flags import FlagsPlayer
from minebot.solver.flags.lookahead import Targets
from minebot.solver.flags.standing import bomb_cells
from minebot.solver.flags.value_network import (
    MY_BOMB,
    MY_NEED,
    MY_TURN,
    THEIR_BOMB,
    THEIR_NEED,
    situations,
)
from minebot.solver.odds import find_odds

BREADTH = 8
OPPONENTS = {"greedy": 0.55, "careful": 0.3, "itself": 0.15}
BOMB_RULES = {"always": 0.5, "behind": 0.38, "off": 0.12}
ODD_LEVELS = 0.12
EXPLORING_GAMES = 0.15
"""In these the trainer bombs at a random moment, to see what life without a bomb is worth."""


class Move(NamedTuple):
    """Situations are as red, the trainer, sees them."""

    possible: np.ndarray
    weights: np.ndarray
    reached: np.ndarray
    exploring: bool


class Record(NamedTuple):
    setting: str
    """Empty for a game that says nothing of strength."""
    moves: list[Move]
    result: float


def play_for_record(seed, network) -> Record:
    rng = np.random.default_rng(seed)
    opponent, rule = _pick(OPPONENTS, rng), _pick(BOMB_RULES, rng)
    level = _odd_level(rng) if rng.random() < ODD_LEVELS else FLAGS_LEVEL
    explore_from = rng.integers(60) if rng.random() < EXPLORING_GAMES else np.inf
    game = FlagsGame(deal(level, rng), rule, "blue" if seed % 2 else "red")
    moves = []
    while not game.over:
        board, rules = game.board, game.rules
        chances = find_odds(board).chances
        player = FlagsPlayer(board, rules, chances, network, BREADTH)
        has_sure_mine = chances[board.covered].max() == 1
        exploring = (
            len(moves) >= explore_from and rules.me == "red" and game.may_bomb and not has_sure_mine
        )
        if exploring and (position := player.position()):
            action = Action("bomb", Targets(position, player.standing).best(1)[0])
        elif rules.me == "red" or opponent == "itself":
            choice = player.choose()
            action = Action("bomb" if choice.bomb else "open", choice.cell)
        else:
            action = getattr(baselines, opponent)(board, rules, chances, rng)
        if (action.kind == "bomb" or chances[action.cell] < 1) and (position := player.position()):
            moves.append(_study(position, player.standing, action, game, exploring))
        game.play(action)
    ordinary = level == FLAGS_LEVEL and explore_from == np.inf
    result = {"red": 1.0, None: 0.5, "blue": 0.0}[game.winner]
    return Record(f"{opponent} {rule}" if ordinary else "", moves, result)


def _study(position, standing, action, game, exploring) -> Move:
    """The outcomes are sampled afresh: those that led to the choice would flatter it."""
    bomb = action.kind == "bomb"
    if bomb:
        possible = Targets(position, standing).outcomes(action.cell, 32)
        cells = bomb_cells(position.board, action.cell, standing.rule)
    else:
        position.draw(1)
        possible, cells = position.opening(action.cell, 80), [action.cell]
    reached = position.uncovering(cells, position.as_layouts(game.field.mines))
    rows = np.concatenate([situations(standing, each, bomb) for each in (possible, reached)])
    if game.turn == "blue":
        mine, theirs = [MY_NEED, MY_BOMB], [THEIR_NEED, THEIR_BOMB]
        rows[:, mine + theirs] = rows[:, theirs + mine]
        rows[:, MY_TURN] = 1 - rows[:, MY_TURN]
    rows = rows.astype(np.float32)
    return Move(rows[:-1], possible.weights, rows[-1], exploring)


def _odd_level(rng) -> Level:
    width, height = rng.integers(6, 19, 2).tolist()
    return Level(width, height, round(width * height * rng.uniform(0.12, 0.36)))


def _pick(shares, rng) -> str:
    return str(rng.choice(list(shares), p=list(shares.values())))
