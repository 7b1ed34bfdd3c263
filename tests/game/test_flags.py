import numpy as np
import pytest

from minebot import Board
from minebot.core import flags_rules
from minebot.game.flags import FlagsGame

FIELD = ["*.*......", "*........", ".........", "........*", ".........", "*...*..**", "*......*."]


def game_of(rows=FIELD, bomb="behind"):
    return FlagsGame(np.array([[symbol == "*" for symbol in row] for row in rows]), bomb)


def test_a_hit_keeps_the_turn_and_a_miss_passes_it():
    game = game_of()
    game.open((0, 0))
    assert (game.turn, game.scores["red"]) == ("red", 1)

    game.open((0, 1))
    game.open((0, 1))
    assert game.turn == "blue"
    assert game.board.rows[0] == "R3......."


@pytest.mark.parametrize(
    ("rule", "allowed"), [("behind", [False, True]), ("always", [True, True]), ("off", [False] * 2)]
)
def test_when_a_bomb_is_allowed(rule, allowed):
    game = game_of(bomb=rule)
    at_a_level_score = game.may_bomb
    game.open((0, 0))
    game.open((0, 1))

    assert [at_a_level_score, game.may_bomb] == allowed


def test_a_bomb_takes_the_mines_floods_and_passes_the_turn_once():
    game = game_of(bomb="always")
    game.drop_bomb((0, 2))
    assert (game.turn, game.scores["red"]) == ("blue", 3)
    assert game.board.rows[0] == "R3R100000"

    game.open((6, 1))
    game.drop_bomb((5, 7))
    assert (game.turn, game.scores["red"]) == ("red", 3)


@pytest.mark.parametrize(
    ("rule", "area"), [("always", np.s_[0:3, 6:9]), ("behind", np.s_[0:5, 4:9])]
)
def test_an_edge_clips_or_shifts_the_bomb(rule, area):
    assert flags_rules.bomb_area(Board.fresh(9, 7), (0, 8), rule) == area
    assert flags_rules.bomb_area(Board.fresh(3, 2), (1, 1), rule) == np.s_[0:2, 0:3]


def test_a_majority_wins_at_once():
    game = game_of(["***."])
    for column in range(3):
        game.open((0, column))

    assert (game.winner, flags_rules.winner(game.board), game.scores["red"]) == ("red", "red", 2)


def test_an_even_total_may_be_drawn():
    game = game_of(["*.*."])
    for column in range(3):
        game.open((0, column))

    assert (game.over, flags_rules.is_over(game.board), game.winner) == (True, True, None)


def test_an_unknown_total_is_the_standard_one():
    assert flags_rules.total_mines(Board.fresh(16, 16)) == 51
