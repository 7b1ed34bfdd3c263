import json

import cv2
import pytest

from benchmarks.learn_live import NO_SHIPPED_SKINS, calibrate
from benchmarks.random_skins import RandomSkin, position
from minebot.rules import Level
from minebot.skins.store import read_skins_file
from tests.support.lawn import start_lawn
from tests.support.real_games import start_game

pytestmark = [pytest.mark.live, pytest.mark.slow]


def test_an_animated_chequered_page_is_learnt_and_then_played(display):
    verdicts = start_lawn(display, 1.25)
    status, said = calibrate(display, "lawn")
    assert status == 0, said
    before = len(verdicts)
    played = display.minebot("play", "--games", "2", "--yes", "--json", env=NO_SHIPPED_SKINS)
    assert played.returncode == 0, played.stderr
    summary = json.loads(played.stdout)
    assert [result["outcome"] for result in summary["results"]] == verdicts[before:]
    assert (summary["games"], summary["lost_on_safe"]) == (2, 0)


@pytest.mark.parametrize("key", ["Shift_L", "F7"])
def test_nothing_is_clicked_before_consent_and_another_grid_can_be_dragged(display, key):
    game = start_game(display, "minebot", "beginner")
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
    display.xdotool("key", "--delay", 50, *["Down"] * 10, "Return")
    display.wait_until_still()
    display.click((box.right - 30, box.bottom - 18))
    assert process.wait(60) == 0
    assert 8 in read_skins_file(display.folder / "s.yaml")["new"].tiles
