import numpy as np
import pytest

from minebot import Board, Flags, analyze
from minebot.board import cells_of
from minebot.rules import Level
from minebot.solver.flags import miss_cost
from tests.solver.flags.plain import Plain, random_game


@pytest.mark.parametrize("level", [Level(4, 4, 3), Level(5, 4, 5), Level(7, 2, 4), Level(6, 5, 9)])
def test_the_cost_of_a_miss_matches_enumeration(level):
    rng = np.random.default_rng(level.mines)
    for covered in [16, 14, 12, 10, 8, 6]:
        board = random_game(level, covered, rng).board
        costs, plain = analyze(board, Flags()).miss_cost, Plain(board)

        assert np.array_equal(np.isnan(costs), ~board.covered)
        for cell in cells_of(board.covered):
            assert costs[cell] == pytest.approx(plain.miss_cost(cell), abs=1e-9), (board, cell)


def test_sampled_floods_come_close_to_listed_ones(monkeypatch):
    board = Board.fresh(5, 4, 5)
    listed = analyze(board, Flags()).miss_cost
    monkeypatch.setattr(miss_cost, "_LISTED", 25)
    sampled = analyze(board, Flags()).miss_cost

    assert 0 < np.abs(sampled - listed).max() < 0.1


@pytest.mark.parametrize("side", [16, 60])
def test_a_miss_beside_a_found_mine_is_cheap_since_it_cannot_flood(side):
    rows = ["." * side] * side
    rows[8] = "." * 8 + "B" + "." * (side - 9)
    costs = analyze(Board.from_rows(rows, side * side // 5), Flags()).miss_cost

    assert costs[7, 8] < 0.01
    assert 0.7 < costs[3, 4] < 2


def test_mirror_cells_of_a_fresh_board_cost_the_same():
    costs = analyze(Board.fresh(16, 16, 51), Flags()).miss_cost

    assert np.array_equal(costs, costs.T)
    assert np.array_equal(costs, costs[::-1])
    assert costs[0, 7] > costs[0, 1] > costs[1, 1]
