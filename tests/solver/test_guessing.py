import json
from pathlib import Path

import numpy as np
import pytest

from minebot import Board, Classic, analyze
from minebot.board import Tile, cells_of
from minebot.solver import guessing
from minebot.solver.guessing.book import BOOK_FILE
from tests.support.positions import random_position, wins_by_move

OPTIMAL_PLAY = Path(__file__).parents[1] / "data" / "positions" / "optimal-play.jsonl"
FIGURES = [json.loads(line) for line in OPTIMAL_PLAY.read_text().splitlines()]


def expert_with(clues):
    tiles = np.full((16, 30), Tile.COVERED)
    for cell, digit in clues.items():
        tiles[cell] = digit
    return Board(tiles, 99)


def in_a_corner(*rows):
    return Board.from_rows([row.ljust(20, ".") for row in [*rows, *[""] * 7]], 40)


@pytest.mark.parametrize("figures", FIGURES, ids="{0[w]}x{0[h]}x{0[mines]}".format)
def test_perfect_play_reproduces_the_published_figures(figures):
    analysis = analyze(Board.fresh(figures["w"], figures["h"], figures["mines"]))
    layouts = figures["layouts_first_click_safe"]
    assert analysis.win_chance * layouts == pytest.approx(figures["wins_best"])
    for start, wins in figures["wins_by_start_xy"].items():
        x, y = map(int, start.split(","))
        scores = analysis.guess.scores
        assert scores[(y, x) if (y, x) in scores else (x, y)] * layouts == pytest.approx(wins)


def test_every_kind_of_endgame_move_is_as_good_as_plain_expectimax():
    kinds = []
    for seed in range(400):
        board, _ = random_position(seed, 3 + seed % 4, 2 + seed % 2, 3 + seed % 3 // 2, 0.45)
        if board.covered.sum() > 10 or board.covered.all():
            continue
        analysis = analyze(board)
        if analysis.move is not None:
            wins, layouts = wins_by_move(board)
            assert wins[analysis.move] == max(wins.values()), board
            assert analysis.win_chance == pytest.approx(max(wins.values()) / layouts), board
            kinds.append(analysis.guess and analysis.guess.kind)
    assert {"coin-flip", "sealed", "endgame", None} <= set(kinds)


def test_a_coin_flip_is_taken_before_safer_guesses():
    board = in_a_corner("..*", "36*", "***")
    assert analyze(board).guess.kind == "coin-flip"
    assert analyze(board).risk == pytest.approx(0.5)
    assert analyze(board, strategy="safest").risk < 0.2


def test_a_pair_that_a_later_clue_may_split_is_left_alone():
    board = in_a_corner("...", "35.", "***")
    assert analyze(board).risk < 0.3


@pytest.mark.parametrize(
    ("size", "rule", "cell"),
    [
        ((30, 16, 99), "safe", (0, 0)),
        ((30, 16, 99), "any", (0, 0)),
        ((30, 16, 99), "opening", (3, 3)),
        ((9, 9, 10), "opening", (2, 2)),
        ((40, 1, None), "opening", (0, 2)),
    ],
)
def test_the_first_click_suits_the_rule(size, rule, cell):
    assert analyze(Board.fresh(*size), Classic(rule)).move == cell


def test_flags_do_not_sway_the_guess():
    board = expert_with({(0, 0): 1, (5, 5): 3})
    flagged = Board(np.where(np.eye(16, 30, 2, bool), Tile.FLAG, board.tiles), 99)
    assert analyze(flagged).guess == analyze(board).guess


def test_a_guess_does_not_depend_on_what_was_searched_before():
    boards = [random_position(seed, 9, 7, 14, 0.06)[0] for seed in range(40)]
    guesses = [analyze(board).guess for board in boards]
    assert [analyze(board).guess for board in boards[::-1]] == guesses[::-1]
    assert sum(guess is not None and guess.kind == "lookahead" for guess in guesses) > 10


def test_an_unreadable_cell_is_never_the_move():
    assert analyze(Board.from_text("4x1x1\n.1.!")).move in [(0, 0), (0, 2)]


@pytest.mark.parametrize("mines", [8000, None])
def test_lookahead_keeps_its_sense_on_a_huge_board(mines):
    tiles = np.full((200, 200), Tile.COVERED)
    tiles[0, 0] = tiles[0, 2] = 1
    analysis = analyze(Board(tiles, mines))
    assert analysis.guess.kind == "lookahead"
    assert analysis.risk < 0.12
    assert analysis.win_chance is None


def test_the_book_is_found_in_every_mirror_image():
    board = expert_with({(0, 0): 1, (0, 29): 2})
    move = np.zeros((16, 30), bool)
    move[analyze(board).move] = True
    for axes in (0, 1, (0, 1)):
        mirrored = analyze(Board(np.flip(board.tiles, axes), 99))
        assert mirrored.guess.kind == "book"
        assert [mirrored.move] == cells_of(np.flip(move, axes))


def test_every_book_move_is_a_sane_guess():
    for line in BOOK_FILE.read_text().splitlines():
        level, *clues = line.split(" > ")[0].split()
        width, height, mines = map(int, level.split("x"))
        tiles = np.full((height, width), Tile.COVERED)
        for clue in clues:
            row, column, digit = map(int, clue.replace("=", ",").split(","))
            tiles[row, column] = digit
        analysis = analyze(Board(tiles, mines))
        assert analysis.guess.kind == "book"
        assert 0 < analysis.risk < np.nanmin(analysis.probabilities) + 0.25


def test_an_endgame_past_its_budget_falls_back_to_lookahead():
    tiles = Board.from_text("1...\n....\n....\n....").tiles.copy()
    assert guessing.search_within(guessing.SMALL, tiles, 5).kind == "endgame"
    assert (
        guessing.search_within(guessing.SMALL._replace(endgame_effort=100), tiles, 5).kind
        == "lookahead"
    )
