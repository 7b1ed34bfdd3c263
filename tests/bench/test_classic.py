import json

import numpy as np
import pytest
from click.testing import CliRunner

from minebot import Board, Classic, analyze
from minebot.bench import series as series_module
from minebot.bench.classic import guesses, play
from minebot.bench.intervals import paired_interval, rate_interval
from minebot.bench.series import Series
from minebot.board import Tile, count_around
from minebot.cli import cli
from minebot.game.dealing import MINED, deal
from minebot.rules import LEVELS, Level
from minebot.solver.counting.workspace import thread_workspace

EXPERT, BEGINNER = LEVELS["expert"], LEVELS["beginner"]


def dealt(level, seed, first=(0, 0), reach=0):
    digits = np.empty((level.height, level.width), np.int8)
    deal(thread_workspace(), digits, level.mines, seed, first, reach)
    return digits


def test_layouts_are_uniform_and_keep_the_promise():
    layouts = np.array([dealt(Level(5, 4, 4), seed, (1, 1), 1) for seed in range(4000)])
    shares = (layouts == MINED).mean(0)
    assert not shares[:3, :3].any()
    assert shares[shares > 0] == pytest.approx(4 / 11, abs=0.03)
    mined = layouts[0] == MINED
    assert (layouts[0] == count_around(mined))[~mined].all()


@pytest.mark.parametrize("strategy", ["best", "safest"])
def test_a_bench_game_is_the_game_that_analyze_plays_from_the_board_alone(strategy):
    for seed in range(25):
        digits, tiles = dealt(EXPERT, seed), np.full((16, 30), Tile.COVERED, np.int8)
        clicks, alive = [], True
        while alive and (analysis := analyze(Board(tiles, 99), Classic(), strategy)).move:
            clicks += [] if analysis.safe else [analysis.move]
            for cell in analysis.safe or [analysis.move]:
                tiles[cell], alive = digits[cell], digits[cell] != MINED
        assert [cell for _, cell, _ in guesses(EXPERT, "safe", strategy, seed)] == clicks
        assert play(EXPERT, "safe", strategy, seed).won == alive


def test_the_brain_cannot_see_the_layout():
    """Different layouts that look the same get the same guess, which is fatal in some of them."""
    seen = {}
    for seed in range(400):
        for tiles, cell, survived in guesses(Level(12, 8, 14), "safe", "best", seed):
            seen.setdefault(tiles.tobytes(), set()).add((cell, survived))
    assert all(len({cell for cell, _ in moves}) == 1 for moves in seen.values())
    assert sum(len(moves) == 2 for moves in seen.values()) > 3


def test_the_ladder_of_strategies_rises():
    ladder = "single-clue", "contradiction", "safest"
    level = Level(12, 12, 28)
    won = [sum(play(level, "safe", name, seed).won for seed in range(400)) for name in ladder]
    assert won[0] < won[1] < won[2]


@pytest.mark.slow
def test_best_beats_safest_beyond_doubt():
    """The board is too large and dense for the book or the endgame to do it without the network."""
    series = Series(Level(16, 16, 64), "safe", ("best", "safest"), 0)
    series.play(2500, lambda _: None, threads=1)
    assert series.as_json()["against"]["lead_interval"][0] > 0.015


@pytest.mark.parametrize("rule", ["safe", "opening", "any"])
@pytest.mark.parametrize(
    "level", ["1x1x0", "2x1x1", "3x3x8", "4x4x9", "1x30x5", "9x9x78", "40x40x1"]
)
def test_odd_levels_are_played_to_the_end(level, rule):
    for strategy in ("best", "single-clue"):
        first = [next(guesses(Level.parse(level), rule, strategy, seed))[2] for seed in range(5)]
        assert all(first) or rule == "any"
        hits = [is_safe for *_, is_safe in guesses(Level.parse(level), rule, strategy, 0)]
        assert play(Level.parse(level), rule, strategy, 0).won == all(hits)


def test_results_depend_on_the_seeds_alone():
    whole, pieces = Series(BEGINNER, "safe", ("best",), 7), 0
    whole.play(300, lambda _: None, threads=3)
    for seed in (7, 157):
        piece = Series(BEGINNER, "safe", ("best",), seed)
        piece.play(150, lambda _: None, threads=1)
        pieces += piece.won()
    assert (whole.games, whole.won()) == (300, pieces)


def test_intervals_match_textbook_values():
    assert rate_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert rate_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert paired_interval(30, 10, 1000) == pytest.approx((0.0075, 0.0324), abs=1e-4)


def test_the_command_compares_two_strategies():
    arguments = "bench --level beginner --games 200 --against single-clue --json"
    result = CliRunner().invoke(cli, arguments.split())
    record = json.loads(result.stdout)
    assert record["games"] == 200
    assert record["interval"][0] < record["won"] / 200 < record["interval"][1]
    assert record["against"]["lead"] == (record["won"] - record["against"]["won"]) / 200
    assert record["against"]["lead_interval"][0] > 0
    assert "on the same boards" in result.stderr


def test_ctrl_c_gives_the_result_so_far(monkeypatch):
    wait = series_module.wait

    def interrupted(*arguments):
        wait(*arguments)
        raise KeyboardInterrupt

    monkeypatch.setattr(series_module, "wait", interrupted)
    result = CliRunner().invoke(
        cli, ["bench", "--level", "9x9x10", "--games", "99999999", "--json"]
    )
    assert result.exit_code == 130
    assert json.loads(result.stdout)["games"] < 99999999
