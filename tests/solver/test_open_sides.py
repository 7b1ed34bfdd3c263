"""A part of a board, whose sides are open, proves only what the whole board proves."""

import numpy as np
import pytest

from benchmarks.random_skins import position
from minebot.board import SIDES, Board
from minebot.brain import analyze
from minebot.core.rulebook import RULEBOOKS
from minebot.errors import ImpossibleBoard
from minebot.rules import LEVELS, Flags


@pytest.mark.parametrize("seed", range(40))
def test_a_part_proves_nothing_false_and_explains_each_cell(seed):
    whole, draw = position(LEVELS["intermediate"], seed, 0.5), np.random.default_rng(seed)
    left, top, right, bottom = cuts = draw.integers(0, 5, 4) * (draw.random(4) < 0.6)
    sides = tuple(side for side, cut in zip(SIDES, cuts, strict=True) if cut)
    part = Board(whole.tiles[top : 16 - bottom, left : 16 - right], open_sides=sides)
    analysis, truth = analyze(part), analyze(whole)
    for proved, true in (analysis.safe, truth.safe), (analysis.mines, truth.mines):
        assert {(row + top, column + left) for row, column in proved} <= set(true)
    for cell in map(tuple, np.argwhere(part.covered).tolist()):
        why = analysis.explain(cell)
        drawn = [*why.labels, *(at for step in why.steps for at in step.shared + step.mines)]
        assert all(0 <= row < part.height and 0 <= column < part.width for row, column in drawn)
    assert part.covered[analyze(part, Flags()).move]


def test_a_digit_on_an_open_side_may_count_mines_beyond_it():
    whole = Board.from_rows(["3.", ".."], 3)
    cut = Board(whole.tiles, 3, open_sides=("left",))
    assert (len(analyze(whole).mines), analyze(cut).mines, cut.mine_count) == (3, [], None)


def test_a_part_is_never_won():
    part = Board(Board.from_rows(["011", "01F", "011"]).tiles, open_sides=("bottom",))
    assert RULEBOOKS["classic"].state_of(part) == "playing"


def test_a_clash_is_named_by_the_parts_own_rows_and_columns():
    part = Board(Board.from_rows(["000", "030", "000"]).tiles, open_sides=("left", "top"))
    with pytest.raises(ImpossibleBoard, match="the 3 at row 2, column 2"):
        analyze(part)
