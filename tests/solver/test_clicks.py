import json

import numpy as np
import pytest
from click.testing import CliRunner

from minebot import Board, Classic, Flags, analyze
from minebot.bench.classic import play
from minebot.bench.efficiency import count_clicks
from minebot.board import Tile, with_floods
from minebot.cli import cli
from minebot.recording.review import three_bv
from minebot.rules import LEVELS

STYLES = ["plain", "efficient"]
AFTER_A_MARK = {Tile.COVERED: Tile.FLAG, Tile.FLAG: Tile.QUESTION, Tile.QUESTION: Tile.COVERED}


def carry_out(analysis, digits):
    """The tiles after the actions, each of which has to be one that cannot lose or be ignored."""
    board, tiles = analysis.board, analysis.board.tiles.copy()
    assert analysis.actions
    for kind, cell in analysis.actions:
        struck = np.zeros(tiles.shape, bool)
        if kind == "mark":
            tiles[cell] = AFTER_A_MARK[tiles[cell]]
        elif kind == "open":
            assert tiles[cell] != Tile.FLAG
            assert cell in (analysis.safe or [analysis.move])
            struck[cell] = True
        else:
            flags = {near for near in board.neighbours(cell) if tiles[near] == Tile.FLAG}
            rest = {near for near in board.neighbours(cell) if tiles[near] > 8} - flags
            assert (kind, len(flags)) == ("chord", tiles[cell])
            assert flags <= set(analysis.mines)
            assert set() < rest <= set(analysis.safe)
            assert all(tiles[near] == Tile.COVERED for near in rest)
            struck[tuple(zip(*rest, strict=True))] = True
        tiles = np.where(with_floods(struck, digits == 0), digits, tiles)
    assert (tiles <= 8).sum() > board.opened.sum()
    return tiles


@pytest.mark.parametrize("style", STYLES)
def test_actions_make_the_guesses_and_the_clicks_that_bench_counts(style):
    level, won = LEVELS["intermediate"], 0
    for seed in range(12):
        game, clicks, guesses = play(level, "safe", "best", seed), 0, []
        board = Board.fresh(*level)
        while (analysis := analyze(board, style=style)).actions:
            guesses += [] if analysis.safe else [analysis.move]
            if game.digits[analysis.move] < 0:
                break
            board = Board(carry_out(analysis, game.digits), level.mines)
            clicks += len(analysis.actions)
        assert guesses == game.guesses
        if game.won:
            expected = three_bv(game.digits < 0), clicks
            assert count_clicks(game.digits, guesses, style == "efficient") == expected
            won += 1
    assert won > 5


@pytest.mark.parametrize("style", STYLES)
def test_no_mark_or_unreadable_cell_makes_an_action_unsafe(style):
    chords = 0
    for seed in range(300):
        rng = np.random.default_rng(seed)
        digits = play(LEVELS["beginner"], "safe", "safest", seed).digits
        shown = with_floods((rng.random(digits.shape) < 0.15) & (digits >= 0), digits == 0)
        marks = [Tile.COVERED, Tile.FLAG, Tile.QUESTION, Tile.UNREADABLE]
        tiles = np.where(shown, digits, rng.choice(marks, digits.shape, p=[0.7, 0.2, 0.06, 0.04]))
        analysis = analyze(Board(tiles, 10 if seed % 2 else None), style=style)
        if analysis.safe:
            carry_out(analysis, digits)
            chords += analysis.actions[-1][0] == "chord"
    assert chords > 20 if style == "efficient" else not chords


def test_a_board_with_no_move_has_no_actions_and_flags_has_one():
    assert analyze(Board.from_text("2x1x1\n1."), Classic(), style="efficient").actions == []
    duel = analyze(Board.from_text("3x1x1\n1.."), Flags(bomb="off"), style="efficient")
    assert duel.actions == [("open", (0, 1))]


def test_an_unknown_style_is_refused():
    with pytest.raises(ValueError, match="plain or efficient"):
        analyze(Board.fresh(3, 3, 1), style="fast")


def test_bench_wins_the_same_games_in_far_fewer_clicks():
    plain, efficient = (
        json.loads(CliRunner().invoke(cli, f"bench --games 150 --json --style {style}").stdout)
        for style in STYLES
    )
    assert plain["won"] == efficient["won"]
    assert 0.8 < plain["efficiency"] < 0.9
    assert efficient["efficiency"] > 1.1
