import json

import pytest

from minebot.bench.flags import Matches
from minebot.rules import Level


@pytest.mark.slow
def test_the_player_beats_greedy_far_more_often_than_not():
    matches = Matches(bomb="always", seed=5)
    matches.play(30)

    assert matches.games == 30
    assert matches.won >= 21


def test_a_seed_fixes_the_result_however_the_games_are_split():
    whole, split = (Matches(Level(7, 7, 10), "careful", seed=3) for _ in range(2))
    whole.play(9)
    split.play(4)
    split.play(5)

    assert (whole.won, whole.drawn) == (split.won, split.drawn)
    assert len(whole.move_seconds) == len(split.move_seconds)


def test_each_layout_is_played_from_both_seats():
    # Whoever starts takes every mine with the bomb.
    matches = Matches(Level(3, 3, 5), bomb="always")
    matches.play(10)

    assert matches.won == 5


def test_a_series_stopped_at_once_can_still_be_reported():
    assert "won 0 of 0" in Matches().summary()
    assert json.loads(json.dumps(Matches().as_json()))["interval"] == [0, 1]
