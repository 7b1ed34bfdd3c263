from dataclasses import replace

import numpy as np
import pytest

from minebot import Board, Flags, analyze
from minebot.board import Tile, cells_of, count_around
from minebot.core import flags_rules
from minebot.core.controls import Action
from minebot.game.baselines import careful, casual, greedy, lookahead
from minebot.game.field import deal
from minebot.game.flags import FlagsGame
from minebot.rules import FLAGS_LEVEL, Level
from minebot.solver.odds import find_odds


def match(red, blue, *edits, total=51):
    """A 16x16 board with the found mines packed into its last rows, and (row, text) on top."""
    text = ("R" * red + "B" * blue).rjust(256, ".")
    rows = [text[start : start + 16] for start in range(0, 256, 16)]
    for row, start in edits:
        rows[row] = start + rows[row][len(start) :]
    return Board.from_rows(rows, total)


def test_a_sure_mine_is_taken_and_its_proof_given():
    analysis = analyze(match(0, 0, (0, "3")), Flags())

    assert analysis.move in [(0, 1), (1, 0), (1, 1)]
    assert not analysis.bomb
    assert "keeps the turn" in analysis.reason
    assert analysis.explain(analysis.move).clues == ((0, 0),)


def test_with_nothing_to_go_on_it_plays_where_nothing_can_flood():
    board = match(0, 0, (8, "........B"))
    analysis = analyze(board, Flags(bomb="off"))

    assert analysis.move in board.neighbours((8, 8))


def test_the_bomb_is_kept_early_and_dropped_to_finish():
    early = analyze(match(2, 4), Flags(bomb="always"))
    late = analyze(match(23, 22, (4, "....5")), Flags(bomb="always"))

    assert not early.bomb
    assert "Keep the bomb" in early.reason
    assert late.bomb
    assert "Drop the bomb" in late.reason
    rows, columns = flags_rules.bomb_area(late.board, late.move, "always")
    assert rows.start <= 3 < 5 < rows.stop
    assert columns.start <= 3 < 5 < columns.stop


@pytest.mark.parametrize(
    "rules", [Flags(), Flags(bomb="off"), Flags(my_bomb=False, bomb="always")], ids=str
)
def test_a_forbidden_bomb_is_never_dropped(rules):
    assert not analyze(match(23, 22, (4, "....5")), rules).bomb


def test_it_bombs_before_a_sure_mine_would_lock_the_bomb():
    analysis = analyze(match(21, 22, (0, "3"), (3, "...5")), Flags())

    assert analysis.mines
    assert analysis.bomb


def test_colours_are_symmetric():
    red = analyze(match(9, 14, (4, "....3")), Flags("red"))
    blue = analyze(match(14, 9, (4, "....3")), Flags("blue"))

    assert (red.move, red.bomb) == (blue.move, blue.bomb)


def test_a_finished_game_has_no_move():
    analysis = analyze(match(3, 26), Flags())

    assert analysis.move is None
    assert "blue has won" in analysis.reason


def test_safest_takes_the_likeliest_mine():
    analysis = analyze(match(0, 0, (0, "2")), Flags(), "safest")

    assert analysis.risk == pytest.approx(2 / 3)


def test_an_unknown_total_is_taken_as_the_standard_one_but_proves_nothing():
    analysis = analyze(match(25, 25, (0, "1"), total=None), Flags(bomb="off"))

    assert analysis.probabilities[5, 5] < 1e-6
    assert not analysis.safe
    assert analysis.win_chance is None
    assert analysis.move in [(0, 1), (1, 0), (1, 1)]


def test_a_total_that_was_assumed_too_low_still_gives_a_move():
    board = match(25, 25, (0, "2"), total=None)

    assert board.covered[analyze(board, Flags(bomb="off")).move]


@pytest.mark.parametrize("seed", range(10))
def test_every_move_is_legal_on_odd_and_partly_unreadable_boards(seed):
    rng = np.random.default_rng(seed)
    width, height = rng.integers(1, 13, 2).tolist()
    level = Level(width, height, max(1, int(width * height * rng.uniform(0.05, 0.7))))
    game = FlagsGame(deal(level, rng), ("behind", "always", "off")[seed % 3])
    while not game.over:
        seen = game.board
        if seed % 2:
            tiles = np.where(rng.random(seen.tiles.shape) < 0.04, Tile.UNREADABLE, seen.tiles)
            seen = Board(tiles, None if seed % 4 == 1 else level.mines)
        analysis, before = analyze(seen, game.rules), game.board
        assert analysis.reason
        if analysis.move is None:
            assert seed % 2, "only a doubtful board may seem to be over"
            game.open(cells_of(before.covered)[0])
        elif not analysis.bomb or game.may_bomb:
            assert analysis.bomb or seen.covered[analysis.move]
            game.play(Action("bomb" if analysis.bomb else "open", analysis.move))
            assert game.board != before
        else:
            assert seed % 2, "only a misread score may allow a forbidden bomb"


@pytest.mark.parametrize("share_open", [0.0, 0.02, 0.3])
def test_a_large_or_tangled_board_gets_a_move(share_open):
    rng = np.random.default_rng(1)
    mines = deal(Level(70, 50, 1100), rng)
    tiles = np.where(~mines & (rng.random(mines.shape) < share_open), count_around(mines), 9)
    board = Board(tiles, 1100)
    for cell in analyze(board).mines:
        tiles[cell] = Tile.RED if sum(cell) % 2 else Tile.BLUE
    analysis = analyze(replace(board, tiles=tiles), Flags(bomb="always"))

    assert analysis.bomb or analysis.board.covered[analysis.move]
    assert np.isfinite(analysis.miss_cost[analysis.board.covered]).all()


def choice_of(baseline, board, rules):
    return baseline(board, rules, find_odds(board).chances, np.random.default_rng(0))


def test_greedy_takes_sure_mines_then_bombs_then_the_likeliest():
    always = Flags(bomb="always")

    assert choice_of(greedy, match(0, 0, (0, "3")), always).kind == "open"
    assert choice_of(greedy, match(0, 0), always).kind == "bomb"
    assert choice_of(greedy, match(20, 20), always).kind == "open"
    assert max(choice_of(greedy, match(0, 0, (0, "2")), Flags()).cell) == 1


def test_careful_avoids_zeros_and_saves_its_bomb():
    board, always = match(0, 0, (8, "........B")), Flags(bomb="always")

    assert choice_of(careful, board, always).cell in board.neighbours((8, 8))
    assert choice_of(careful, match(23, 10, (4, "....5")), always).kind == "bomb"


def test_lookahead_takes_the_even_chance_whose_miss_gives_least_away():
    # A miss beside the first 1 proves two mines, and beside the last only one.
    board = Board.from_rows([".1.1.1.XX.1.XX" + "." * 12], 8)

    assert choice_of(lookahead, board, Flags(bomb="off")).cell not in [
        (0, 0),
        (0, 2),
        (0, 4),
        (0, 6),
    ]
    assert choice_of(greedy, board, Flags(bomb="off")).cell[1] < 12


def test_casual_plays_only_covered_cells():
    game, rng = FlagsGame(deal(FLAGS_LEVEL, np.random.default_rng(0))), np.random.default_rng(0)
    while not game.over:
        action = casual(game.board, game.rules, find_odds(game.board).chances, rng)
        assert game.board.covered[action.cell]
        game.play(action)
