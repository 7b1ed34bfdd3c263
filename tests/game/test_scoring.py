import ms_toollib
import numpy as np
import pytest

from minebot.board import count_around
from minebot.game.field import deal
from minebot.game.scoring import three_bv, zini
from minebot.rules import LEVELS
from tests.recording.runs import layout


def test_3bv_counts_each_area_and_each_lone_digit():
    assert three_bv(layout("..*..*.*", "..*....*")) == 8
    assert three_bv(layout("....", "....", "...*")) == 1


def test_zini_chords_only_where_that_saves_clicks():
    assert zini(layout("...", ".*.", "...")) == 5  # a click, a flag and three chords
    assert zini(layout(".*.")) == 2
    assert zini(layout("....", "....", "...*")) == 1


def test_zini_leaves_out_what_is_open_or_not_wanted():
    mines = layout(".*.*.")
    assert zini(mines, start=layout("*....")) == 2
    assert zini(mines, goal=layout("*....")) == 1


@pytest.mark.parametrize("level", LEVELS.values(), ids=str)
def test_zini_is_never_above_that_of_ms_toollib_nor_far_below(level):
    for seed in range(8):
        mines = deal(level, np.random.default_rng(seed))
        theirs = np.where(mines, -1, count_around(mines)).tolist()
        assert three_bv(mines) == ms_toollib.cal_bbbv(theirs)
        assert 0.85 * ms_toollib.cal_zini(theirs) - 1 <= zini(mines) <= ms_toollib.cal_zini(theirs)
