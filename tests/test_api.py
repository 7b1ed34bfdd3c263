"""The names that programs are written against, and strategies of a person's own."""

import json
import sys
from subprocess import PIPE

import numpy as np
import pytest
from PIL import Image

import minebot
from minebot import Board, Classic, Flags, StrategyError, analyze
from tests.cli.test_read import run
from tests.support.screens import DATA, screen

PICTURE = DATA / "screens" / "winemine" / "beginner.png"
IN_DOUBT = Board.from_text("4x2x2\n1...\n....")


def last_cell(board, analysis):
    return np.argwhere(board.covered & (analysis.probabilities < 1))[-1]


@pytest.mark.parametrize(
    "form",
    [
        str,
        lambda file: file,
        lambda file: file.read_bytes(),
        Image.open,
        lambda file: np.asarray(Image.open(file).convert("RGB")),
        lambda file: np.asarray(Image.open(file).convert("RGBA")) / 255,
    ],
)
def test_a_picture_is_read_in_any_form(form):
    reading, truth = minebot.read(form(PICTURE)), screen("winemine/beginner")
    assert (reading.board, reading.box, reading.state) == (truth.board, truth.grid.box, "playing")


def test_rules_may_be_named():
    board = Board.from_text("4x2x3\n1R..\n....")
    assert [analyze(board, rules).rules for rules in ("flags", Flags)] == [Flags()] * 2
    assert analyze(board).rules == analyze(board, "classic").rules == Classic()


@pytest.mark.parametrize(
    "call",
    [
        lambda: analyze(IN_DOUBT, rules="safest"),
        lambda: analyze(IN_DOUBT, strategy=None),
        lambda: analyze("1.\n.."),
        lambda: Flags(my_bomb="no"),
        lambda: Board.from_text("1.\n..", "1"),
        lambda: Board.from_text(["1.", ".."]),
        lambda: Board.fresh(9, 9, 0.2),
        lambda: minebot.read(5),
        lambda: minebot.read(np.zeros((9, 9, 2))),
        lambda: minebot.benchmark("wisest"),
        lambda: minebot.benchmark(games=0),
        lambda: minebot.benchmark(level="hard"),
        lambda: minebot.benchmark(first_click="lucky"),
        lambda: minebot.play(last_cell),
    ],
)
def test_a_wrong_argument_raises(call):
    with pytest.raises((TypeError, ValueError), match=r"must|[Gg]ive|use|not|A picture is"):
        call()


def test_a_strategy_is_asked_only_for_guesses_and_may_ask_for_the_best_move():
    analysis = analyze(IN_DOUBT, strategy=last_cell)
    assert (analysis.move, analysis.actions) == ((1, 3), [("open", (1, 3))])
    assert "last_cell chose row 2, column 4" in analysis.reason
    assert analyze(Board.from_text("0.\n.."), strategy=lambda *_: 1 / 0).move == (0, 1)
    assert analyze(IN_DOUBT, strategy=lambda _, best: best.move).move == analyze(IN_DOUBT).move


@pytest.mark.parametrize(
    ("strategy", "message"),
    [
        (lambda *_: 1 / 0, r"ZeroDivisionError: division by zero. Correct line \d+ of .*test_api"),
        (lambda *_: (0, 0), "open already"),
        (lambda *_: (-1, 0), "off the board"),
        (lambda *_: (0.5, 1), "two whole numbers"),
        (lambda *_: None, "returned None"),
        (lambda board: (1, 1), "takes 1 positional argument"),
    ],
)
def test_a_faulty_strategy_gets_a_clear_message(strategy, message):
    with pytest.raises(StrategyError, match=message):
        _ = analyze(IN_DOUBT, strategy=strategy).move


def riskiest(board, analysis):
    return np.argwhere(analysis.probabilities == np.nanmax(analysis.probabilities))[0]


def test_a_strategy_that_copies_best_plays_the_very_same_games():
    same = minebot.benchmark(lambda _, analysis: analysis.move, "beginner", 60)
    assert (same.lead, same.won) == (0, same.against_won)
    worse = minebot.benchmark(riskiest, (16, 16, 50), 60)
    assert worse.lead_interval[0] < worse.lead < 0
    assert "riskiest minus best" in str(worse)


def test_the_command_line_takes_a_function_from_a_file(tmp_path):
    file, board = tmp_path / "mine.py", tmp_path / "board.txt"
    board.write_text(IN_DOUBT.to_text())
    file.write_text(
        "def choose(board, analysis):\n    print('thinking')\n    return analysis.move\n"
        "def last(board, analysis):\n    return 1, 3\n"
        "def broken(board, analysis):\n    return missing\n"
    )
    done = run("bench", "--strategy", f"{file}:choose", "--games", 3, "--json")
    assert json.loads(done.stdout)["against"]["strategy"] == "best"
    assert "thinking" in done.stderr
    done = run("advise", board, "--strategy", f"{file}:last", "--json")
    assert json.loads(done.stdout)["move"] == [1, 3]
    for name, message in ("broken", f"Correct line 7 of {file}"), ("other", "no function other"):
        done = run("advise", board, "--strategy", f"{file}:{name}")
        assert (done.exit_code, message in done.stderr) == (1, True)
    assert run("advise", board, "--strategy", file).exit_code == 2


@pytest.mark.live
def test_a_program_plays_a_real_game_and_a_fault_leaves_nothing_held(display):
    from tests.support.input_log import InputLog  # needs Xlib
    from tests.support.real_games import start_game

    start_game(display, "sgt-mines")
    program = (
        "import minebot\n"
        "print(minebot.read().state)\n"
        "try: minebot.play(strategy=lambda *_: 1 / 0, yes=True)\n"
        "except minebot.StrategyError: print('raised')\n"
        "print(*(each.outcome for each in minebot.play(2, lambda _, best: best.move, yes=True)))"
    )
    log = InputLog(display)
    bot = display.start([sys.executable, "-c", program], stdout=PIPE, stderr=PIPE)
    output, messages = bot.communicate(timeout=200)
    assert output.split() == ["fresh", "raised", "won", "won"], messages
    assert not log.is_anything_held()
