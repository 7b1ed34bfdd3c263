import numpy as np
import pytest

from minebot import Board, Flags, analyze
from minebot.core import flags_rules
from minebot.rules import Level, opponent_of
from tests.solver.flags.plain import Plain, random_game


@pytest.mark.parametrize("bomb", ["off", "behind", "always"])
@pytest.mark.parametrize("level", [Level(4, 3, 5), Level(8, 2, 6), Level(9, 2, 3), Level(7, 6, 13)])
def test_small_endgames_match_plain_expectimax(level, bomb):
    rng = np.random.default_rng(level.mines)
    for _ in range(12):
        game = random_game(level, 7, rng, bomb)
        bombs = tuple((rng.random(2) < 0.6 * (bomb != "off")).tolist())
        board, me = game.board, game.turn
        analysis, plain = analyze(board, Flags(me, *bombs, bomb)), Plain(board, bomb)
        scores = flags_rules.score(board, me), flags_rules.score(board, opponent_of(me))
        state = plain.layouts, plain.covered, scores, bombs
        cells = plain.area(analysis.move) if analysis.bomb else {analysis.move}

        assert analysis.win_chance == pytest.approx(plain.value(*state)), board
        assert plain.move_value(*state, cells, analysis.bomb) == plain.value(*state), board


def test_the_deciding_mine_in_one_of_two_cells_is_an_even_game():
    analysis = analyze(Board.from_text("5x1x3\nR2B.."), Flags(bomb="off"))
    assert analysis.win_chance == 0.5
    assert "perfect play" in analysis.reason


def test_a_larger_position_has_no_win_chance():
    assert analyze(Board.fresh(16, 16, 51), Flags()).win_chance is None
