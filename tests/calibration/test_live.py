import json

import cv2
import pytest

from benchmarks.random_skins import RandomSkin, position
from minebot.rules import Level
from minebot.skins.store import read_skins_file
from tests.support.gauntlet import run_gauntlet
from tests.support.real_games import start_game

pytestmark = [pytest.mark.live, pytest.mark.slow]


@pytest.mark.parametrize(
    "game", ["lawn@1.25", "pygame-minesweeper", "react-minesweeper", "minegauler"]
)
def test_a_game_is_learnt_unaided_and_then_played(display, game):
    display.env["SEED"] = "99454"  # react-minesweeper then loses early, and uncovers every cell
    row = run_gauntlet(display, game, 2)
    assert not row.faults, row.describe()


@pytest.mark.parametrize("key", ["Shift_L", "F7"])
def test_nothing_is_clicked_before_consent_and_another_grid_can_be_dragged(display, key):
    game = start_game(display, "minebot", "beginner", "--seed", 1)
    process = display.start_minebot("calibrate", "new", "--auto")
    assert "the 9x9 board" in process.stderr.readline()
    display.xdotool("key", key)
    display.wait_for_window("^Drag")
    box = display.window_box(game.window)
    display.xdotool(
        *("mousemove", box.left, box.top, "mousedown", 1, "sleep", 0.1),
        *("mousemove", box.right, box.bottom, "sleep", 0.1, "mouseup", 1),
    )
    assert "the 9x9 board" in process.stderr.readline()
    display.xdotool("key", "F8")
    assert process.wait(60) == 130
    assert json.loads(display.minebot("read", "--json").stdout)["state"] == "fresh"
    assert not (display.folder / "config" / "minebot" / "skins.yaml").exists()


def test_a_tile_is_corrected_by_clicking_it_on_the_sheet(display):
    frame, _ = RandomSkin.from_seed(0).screenshot(position(Level(12, 10, 18), 1, 0.6))
    cv2.imwrite(str(display.folder / "a.png"), frame.pixels)
    process = display.start_minebot("calibrate", "new", "--image", "a.png", "--skins", "s.yaml")
    window = display.wait_for_window("^Tiles learnt")
    display.wait_until_still()
    box = display.window_box(window)
    display.click((box.left + 58, box.top + 90))
    display.wait_for_window("^!menu")
    display.xdotool("key", "--delay", 50, *["Down"] * 9, "Return")
    display.wait_until_still()
    display.click((box.right - 30, box.bottom - 18))
    assert process.wait(60) == 0
    assert 8 in read_skins_file(display.folder / "s.yaml")["new"].tiles
