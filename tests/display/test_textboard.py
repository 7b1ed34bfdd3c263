import io
import re

import numpy as np
import pytest
from rich.color import ColorSystem

from minebot.board import Board
from minebot.brain import analyze
from minebot.display.advice import Advice, AdviceOptions, advice_on, short_percent
from minebot.display.terminal import Terminal
from minebot.display.textboard import Room, render
from minebot.rules import Flags

SURE = "5x3x3\n001..\n001F.\n001.."
WRONG_FLAG = "5x3x3\n001F.\n001..\n001.."
DUEL = "6x6x9\n1R1...\n111...\n......\n......\n....B.\n....B."


def advice(text, rules=None, **options):
    board = Board.from_text(text)
    return advice_on(analyze(board, rules) if rules else analyze(board), AdviceOptions(**options))


def plain(advice, columns=200, lines=200):
    drawn = render(advice, Room(columns, lines, coloured=False))
    return ["".join(part.text for part in line).rstrip() for line in drawn]


def test_without_colour_every_mark_is_still_there():
    assert plain(advice(SURE))[:5] == [
        "2 cells are safe",
        "    1   2   3   4   5",
        "1         (A1) [S]  .",
        "2           1   F   .",
        "3           1   S   .",
    ]


def test_a_chance_is_never_rounded_to_a_proof():
    assert [short_percent(p) for p in (1e-9, 0.005, 0.5, 0.9949, 1 - 1e-9)] == [
        "<1",
        "1",
        "50",
        "99",
        ">99",
    ]


def test_a_provably_wrong_flag_is_marked_and_named():
    text = "\n".join(plain(advice(WRONG_FLAG)))
    assert "F!" in text.splitlines()[2]
    assert "The flag at row 1, column 4 is wrong" in text


def test_a_hint_gives_the_place_and_not_the_answer():
    hint = advice(WRONG_FLAG, level="hint")
    assert hint.clues
    assert not (hint.safe or hint.mines or hint.wrong_flags or hint.move)
    text = "\n".join(plain(hint))
    assert "Look at the 1 at A" in text
    assert "column 4" not in text
    assert "%" not in text


def test_there_is_no_hint_where_nothing_follows():
    assert "No deduction" in advice("3x2x2\n1..\n...", level="hint").why.text


@pytest.mark.parametrize("columns", [20, 40, 64, 80, 100, 130])
@pytest.mark.parametrize(("width", "height"), [(30, 16), (200, 200)])
def test_any_board_fits_the_terminal_with_the_move_in_view(columns, width, height):
    rows = ["." * width] * (height - 2) + ["." * (width - 2) + "21", "." * (width - 2) + "10"]
    lines = plain(advice(f"{width}x{height}x99\n" + "\n".join(rows)), columns, 40)
    assert max(map(len, lines)) <= columns
    assert len(lines) <= 40
    assert any(re.match(r" *\d+ .*[@\[]", line) for line in lines)


def test_the_cost_of_a_miss_is_a_layer_that_is_off_by_default():
    rules = Flags(bomb="off")
    assert "Cost of a miss, in mines" not in plain(advice(DUEL, rules))
    lines = plain(advice(DUEL, rules, show_miss_cost=True))
    assert lines[0] == "Red 1, blue 2: advice for red"
    costs = lines[lines.index("Cost of a miss, in mines") + 2 :]
    assert costs[0].split()[-1] == f"{analyze(Board.from_text(DUEL), rules).miss_cost[0, 5]:.1f}"
    assert lines[4].split()[1:5] == ["x"] * 4


class Screen(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize(
    ("file", "no_color", "has_escapes", "has_colour"),
    [(io.StringIO, "", False, False), (Screen, "", True, True), (Screen, "1", True, False)],
)
def test_colour_is_only_for_a_terminal_that_wants_it(
    monkeypatch, file, no_color, has_escapes, has_colour
):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("NO_COLOR", no_color)
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    output = file()
    with Terminal(output) as terminal:
        terminal.show(advice(SURE))
        terminal.show(advice(WRONG_FLAG))
    text = output.getvalue()
    assert ("\x1b[1A" in text) == has_escapes, "a terminal is redrawn in place"
    assert bool(re.search(r"\x1b\[[0-9;]*[34]8;", text)) == has_colour


def test_dark_letters_are_never_bold_which_16_colours_would_turn_grey():
    styles = [part.style for line in render(advice(SURE), Room(80, 24, True)) for part in line]
    dark = [style for style in styles if style and style.color and max(style.color.triplet) < 40]
    assert dark
    assert not any(style.bold for style in dark)


def test_16_colours_tell_the_risks_apart():
    chances = np.array([[np.nan, 0.07, 0.25, 0.5, 0.75]])
    shown = Advice(Board.from_text("1????"), "", probabilities=chances)
    row = render(shown, Room(80, 24, True, has_16_colours=True))[1][2:]
    grounds = {part.style.bgcolor.downgrade(ColorSystem.STANDARD).number for part in row}
    assert len(grounds) == 4
