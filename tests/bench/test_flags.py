import json

import pytest

from minebot.bench.flags import MatchReport, run_matches
from minebot.rules import FLAGS_LEVEL, Level


@pytest.mark.slow
def test_the_player_beats_greedy_far_more_often_than_not():
    report = run_matches(30, seed=5, bomb="always")

    assert report.games == 30
    assert report.won >= 22


def test_a_seed_fixes_the_result():
    first, second = (run_matches(9, 3, Level(6, 6, 10), "careful") for _ in range(2))

    assert (first.won, first.drawn, len(first.move_seconds)) == (
        second.won,
        second.drawn,
        len(second.move_seconds),
    )
    assert json.loads(json.dumps(first.as_json()))["games"] == 9


def test_each_layout_is_played_from_both_seats():
    # Whoever starts takes every mine with the bomb.
    assert run_matches(10, level=Level(2, 2, 3), bomb="always").won == 5


def test_the_interval_is_wilsons():
    report = MatchReport(FLAGS_LEVEL, "greedy", "off", games=100, won=90)

    assert report.interval == pytest.approx((0.8256, 0.9448), abs=1e-4)
