import pytest

from minebot.board import Board, cells_of
from minebot.core.rulebook import RULEBOOKS
from minebot.vision.consistency import pressed_cells

CLASSIC, FLAGS = RULEBOOKS["classic"], RULEBOOKS["flags"]


def board(rows, mines=None):
    return Board.from_rows(rows.split(), mines)


@pytest.mark.parametrize(
    ("rows", "mines", "state"),
    [
        ("... .F.", 1, "fresh"),
        ("... .!.", 1, "playing"),
        ("01. 01.", 1, "playing"),
        ("011 01.", None, "won"),
        ("011 01F", 1, "won"),
        ("02.. 02..", None, "playing"),
        ("02.. 02..", 4, "won"),
        ("02FF 02FF", 3, "playing"),
        ("01* 01.", 1, "lost"),
        ("01* 01F", 1, "lost"),
        ("01* 01X", 1, "lost"),
        ("011 01*", 1, "won"),
    ],
)
def test_state(rows, mines, state):
    assert CLASSIC.state_of(board(rows, mines)) == state


def test_a_win_may_need_every_flag():
    assert [CLASSIC.state_of(board(f"011 01{m}", 1), True) for m in ".F"] == ["playing", "won"]


def test_flags_is_won_by_more_than_half_of_the_mines():
    states = [FLAGS.state_of(board(rows, 3)) for rows in ("RB..", "RR..", "BRB.")]
    assert FLAGS.state_of(board("R11B", 2)) == "lost"  # a draw is over too
    assert states == ["playing", "won", "lost"]


@pytest.mark.parametrize(
    ("rows", "pressed"),
    [
        ("... .0. ...", [(1, 1)]),
        ("111 101 111", [(1, 1)]),
        ("100. 1...", [(0, 1), (0, 2)]),
        ("001. 001.", []),
        ("0000. 00001", []),
    ],
)
def test_pressed_cells(rows, pressed):
    assert cells_of(pressed_cells(board(rows))) == pressed


def test_a_zero_stays_true_when_a_wrong_flag_beside_it_is_lifted_but_not_in_the_next_game():
    flagged = board("0F1. 001. 001.")
    assert not pressed_cells(flagged).any()
    assert not pressed_cells(board("0.1. 001. 001."), flagged).any()
    assert cells_of(pressed_cells(board("0... .... ...."), flagged)) == [(0, 0)]
