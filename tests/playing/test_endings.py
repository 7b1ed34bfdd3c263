import numpy as np
import pytest

from minebot import Board, analyze
from minebot.board import cells_of
from minebot.core.controls import Action
from minebot.playing.outcome import infer_ending, shows_loss_in_part, uncovered_by

BEFORE = "5x4x2\n01...\n01...\n01...\n00..."


@pytest.mark.parametrize(
    ("after", "outcome"),
    [
        ("01!!!\n01F21\n0112F\n00011", "won"),
        ("01110\n01!21\n0112!\n00011", "won"),
        ("01110\n01!!1\n0112!\n00011", None),
        ("01!!!\n01...\n011..\n000..", None),
        ("!!!!!\n!!!!!\n!!!!!\n!!!!!", None),
    ],
    ids=[
        "the game flagged the rest",
        "in a look that is new",
        "one may be a digit",
        "bare cells remain",
        "nothing can be seen",
    ],
)
def test_a_banner_over_a_board_with_undecided_cells(after, outcome):
    analysis = analyze(Board.from_text(BEFORE))
    assert infer_ending(analysis, [Action("open", (3, 2))], Board.from_text(after, 2)) == outcome


@pytest.mark.parametrize(
    ("after", "outcome"),
    [("!..!../....../!...!./..!...", "lost"), ("!!!.../!!!.../....../......", None)],
)
def test_strange_tiles_after_the_first_click_are_mines_only_if_scattered(after, outcome):
    analysis = analyze(Board.from_rows(["......"] * 4, 5))
    board = Board.from_rows(after.split("/"), 5)
    assert infer_ending(analysis, [Action("open", (0, 0))], board) == outcome


def test_a_click_under_the_banner_of_a_win_has_not_met_a_mine():
    before = "01.22.... 0112.3... 00012.... 012232... 01..2.... 012221... 0111..... 12.1....."
    after = "01F22F100 0112F3200 00012F100 012222200 01!!!!!!! !!!!!!!!! 011100000 12F100011"
    analysis = analyze(Board.from_rows([*before.split(), ".211....."], 10))
    board = Board.from_rows([*after.split(), "F2110001F"], 10)
    assert infer_ending(analysis, [Action("open", cell) for cell in analysis.safe], board) == "won"


@pytest.mark.parametrize(
    ("after", "hidden_columns", "is_lost"),
    [
        ("!1011 .101!", 0, True),
        ("!1011 .101!", 1, False),
        ("!1011 F101F", 0, False),
        ("11011 !101!", 0, False),
        ("!!!!! !!!!!", 0, False),
    ],
    ids=["mines", "the guess is hidden", "an unknown digit", "a win shows the mines", "dimmed"],
)
def test_a_last_guess_is_judged_by_what_shows_beside_a_dialog(after, hidden_columns, is_lost):
    analysis = analyze(Board.from_rows([".1011", ".101."], 2))
    in_sight = np.indices((2, 5))[1] >= hidden_columns
    now = Board.from_rows(after.split())
    assert shows_loss_in_part(analysis, [Action("open", (0, 0))], now, in_sight) == is_lost


def test_digits_that_become_readable_were_not_uncovered_by_a_loss():
    rest = "2211.212. 1.1111011 222000000 1.1000000 111000000 000000000"
    analysis = analyze(Board.from_rows(f"0012..2.. 111...!21 .11!!..2. {rest}".split(), 10))
    board = Board.from_rows(f"0012..2.1 111...321 .113!!.21 {rest}".split(), 10)
    assert infer_ending(analysis, [Action("open", cell) for cell in analysis.safe], board) is None


@pytest.mark.parametrize(
    ("seen", "uncovered"),
    [("!.... ...!.", [(0, 0)]), ("..... ...!.", []), ("!!!!. !!!!.", [])],
    ids=["an explosion", "a lost click", "a banner"],
)
def test_only_a_cell_that_changed_under_a_click_is_known_to_be_uncovered(seen, uncovered):
    now = Board.from_rows(seen.split())
    assert cells_of(uncovered_by([Action("open", (0, 0))], Board.fresh(5, 2), now)) == uncovered
