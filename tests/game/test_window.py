import cv2
import numpy as np
import pytest

from minebot.board import cells_of
from minebot.display.theme import CLUE
from minebot.game.field import deal, encode_mbf, level_of
from minebot.game.table import Table
from minebot.rules import Flags, Level
from tests.support.commands import json_lines, run_minebot, wait_for
from tests.support.display import Display


@pytest.fixture
def bare_display(tmp_path):
    """A window manager holds each press for a moment, which misplaces the clicks of a burst."""
    with Display(tmp_path, window_manager=False) as started:
        yield started


def open_game(display, table, *arguments):
    """Start the game, and return where its board is once it shows exactly the table's pixels."""
    display.start_minebot("game", "--report", display.folder / "report", *arguments)
    display.wait_for_window("^minebot$")
    return wait_for(lambda: find(display, table), "the table's picture")


def find(display, table):
    screen, picture = display.capture().pixels, table.draw()
    misfit = cv2.matchTemplate(screen[..., 1], picture[..., 1], cv2.TM_SQDIFF)
    x, y = cv2.minMaxLoc(misfit)[2]
    shown = screen[y : y + picture.shape[0], x : x + picture.shape[1]]
    return table.grid.moved(x, y) if np.array_equal(shown, picture) else None


def verdicts(display):
    return json_lines((display.folder / "report").read_text())


def layout_file(display, mines):
    (display.folder / "mines.mbf").write_bytes(encode_mbf(mines))
    return display.folder / "mines.mbf"


@pytest.mark.live
def test_the_window_loses_no_fast_click_and_f2_restarts(bare_display):
    display = bare_display
    mines = deal(Level(14, 10, 45), np.random.default_rng(0))
    table = Table(level_of(mines), layout=mines, cell_size=20)
    grid = open_game(display, table, "--layout", layout_file(display, mines), "--cell-size", 20)
    burst = []
    for cell in cells_of(~mines):
        burst += ["mousemove", *grid.centre(cell), "mousedown", 1, "mouseup", 1]
    display.xdotool(*burst)

    assert wait_for(lambda: verdicts(display), "the verdict")[0]["outcome"] == "won"
    display.xdotool("key", "F2")
    wait_for(lambda: find(display, table), "a fresh board")


@pytest.mark.live
def test_a_hint_is_drawn_and_a_loss_undone_in_the_window_and_the_clicks_are_recorded(display):
    mines = np.array([[0, 1, 0, 1, 0], [0, 0, 0, 0, 0], [0, 0, 0, 0, 0]], bool)
    table = Table(level_of(mines), layout=mines)
    grid = open_game(display, table, "--layout", layout_file(display, mines))
    display.click(grid.centre((2, 2)))
    display.xdotool("key", "h")
    wait_for(lambda: (display.capture().pixels == CLUE[::-1]).all(axis=2).any(), "the hint", 120)
    display.click(grid.centre((0, 1)))
    display.xdotool("key", "u")
    for column in (0, 2, 4):
        display.click(grid.centre((0, column)))

    def reviews():
        return json_lines(display.minebot("replay", "last", "--json").stdout)

    wait_for(lambda: any(game["outcome"] == "won" for game in reviews()), "the recording")
    assert [(game["outcome"], game["practice"]) for game in reviews()] == [("won", True)]


@pytest.mark.live
def test_the_size_is_typed_into_the_window(display):
    open_game(display, Table(Level(9, 9, 10)), "--level", "beginner")
    display.xdotool("key", "Tab", "Tab", "1", "2", "Tab", "5", "Tab", "7", "Return")

    wait_for(lambda: find(display, Table(Level(12, 5, 7))), "the new board")


@pytest.mark.live
def test_the_computer_plays_its_turn_in_the_window(display):
    mines = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 0]], bool)
    table = Table(level_of(mines), Flags(), layout=mines)
    options = "--rules", "flags", "--pace", 0, "--layout", layout_file(display, mines)
    display.click(open_game(display, table, *options).centre((2, 2)))

    assert wait_for(lambda: verdicts(display), "the verdict")[0]["winner"] == "blue"


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ([], 1, "needs a display"),
        (["--layout", "none.mbf"], 1, "Cannot read none.mbf"),
        (["--report", "no/such/folder"], 1, "Cannot write"),
        (["--layout", "a.mbf", "--level", "expert"], 2, "leave out --level"),
        (["--no-guess", "--rules", "flags"], 2, "for the classic game"),
        (["--against", "hard"], 2, "add --rules flags"),
    ],
)
def test_what_cannot_be_played_gets_one_message(arguments, status, message, tmp_path):
    done = run_minebot("game", *arguments, cwd=tmp_path)

    assert done.returncode == status
    assert message in done.stderr
    assert "Traceback" not in done.stderr
