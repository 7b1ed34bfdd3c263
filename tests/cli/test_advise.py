import json
import os
import subprocess

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image

from minebot.cli import cli
from minebot.display import theme
from minebot.display.picture import to_image
from minebot.game.table import Table
from minebot.rules import Level
from tests.support.commands import MINEBOT, minebot_env

SURE = "5x3x3\n001..\n001..\n001..\n"
DUEL = "\n".join(["16x16x51", "BB" + "." * 14, "R3" + "." * 14, *["." * 16] * 14])


def advise(*words, text=None):
    return CliRunner().invoke(cli, ["advise", *map(str, words)], text, catch_exceptions=False)


def answer(*words, text=None):
    return json.loads(advise(*words, "--json", text=text).stdout)


def screenshot(path):
    table = Table(Level(9, 9, 10), seed=3)
    table.click(*table.grid.centre((0, 0)))
    to_image(np.pad(table.draw(), ((40, 40), (40, 40), (0, 0)))).save(path, "PNG")
    return table.board


def test_json_holds_the_odds_the_proofs_and_the_reason():
    said = answer("-", text=SURE)
    assert said["rows"] == ["001.."] * 3
    assert said["probabilities"][1] == [None, None, None, 1, pytest.approx(2 / 3)]
    assert (said["safe"], said["mines"], said["move"]) == ([[0, 3], [2, 3]], [[1, 3]], [0, 3])
    assert said["exact"]
    assert said["reason"].startswith("Row 1, column 4 is safe")
    assert "miss_cost" not in said


def test_a_spreadsheets_file_gives_the_same_answer(tmp_path):
    (tmp_path / "board.csv").write_bytes(("Saved\r\n" + "0;0;1;h;#\r\n" * 3).encode("utf-16"))
    assert answer(tmp_path / "board.csv", "--mines", 3) == answer("-", text=SURE)


def test_an_unknown_total_is_admitted_beside_the_json():
    assert "--mines" in advise("-", "--json", text="1..\n...").stderr


def test_an_impossible_board_is_blamed_on_a_line_and_a_column():
    done = advise("-", text="Title\n\n0 0 0\n0 0 7\n0 . .")
    assert done.exit_code == 1
    assert done.stderr.startswith("minebot: Line 4, column 5: ")


def test_any_cell_can_be_asked_about():
    assert answer("-", "--explain", "2,4", text=SURE)["explanation"]["text"].startswith(
        "Row 2, column 4 is a mine"
    )
    assert "off the board" in advise("-", "--explain", "9,9", text=SURE).stderr
    assert advise("-", "--explain", "0,1", text=SURE).exit_code == 2


def test_an_explanation_names_its_pattern_and_letters_its_clues():
    said = answer("-", "--explain", "2,3", text="11211\n.....")["explanation"]
    assert said["pattern"] == "1-2-1"
    assert said["letters"] == {"A": [0, 1], "B": [0, 2], "C": [0, 3]}
    assert said["shared"] == [[1, 1], [1, 2], [1, 3]]
    assert answer("-", "--explain", "1,2", text="1.")["explanation"]["pattern"] is None


def test_the_efficient_style_shows_the_best_chord():
    text = "5x4x6\n1.2..\n11...\n.....\n....."
    said = answer("-", "--style", "efficient", text=text)
    assert said["actions"] == [["mark", [0, 1]], ["chord", [1, 1]]]
    assert said["move"] in said["safe"]
    shown = advise("-", "--style", "efficient", text=text).stdout
    assert shown.startswith("Chord at row 2, column 2")
    assert "Flag p, and then chord on the 1 at A." in shown


def test_flags_advice_follows_the_colour_and_the_bombs():
    said = answer("-", "--me", "blue", text=DUEL)
    assert said["bomb"] is False, "blue leads, so may not bomb"
    assert said["miss_cost"][1][1] is None
    assert said["miss_cost"][8][8] > 0
    late = "7x7x25\n" + "\n".join(["BBBBBBB", "BBBBBR.", *["RR....."] * 5])
    assert answer("-", text=late)["bomb"] is True
    assert answer("-", "--no-my-bomb", text=late)["bomb"] is False
    assert ": bomb area" in advise("-", text=late).stdout


def test_a_screenshot_is_known_by_its_content_and_gets_a_picture(tmp_path):
    board = screenshot(tmp_path / "shot.txt")
    said = answer(tmp_path / "shot.txt", "--picture", tmp_path / "out.png")
    assert said["rows"] == board.rows
    with Image.open(tmp_path / "out.png") as picture:
        colours = {colour for _, colour in picture.getcolors(1 << 20)}
    assert {theme.MOVE, theme.SAFE, theme.CLUE} <= colours


def test_a_screenshot_can_be_piped_in(tmp_path):
    board = screenshot(tmp_path / "shot.png")
    data = (tmp_path / "shot.png").read_bytes()
    assert answer("-", "--skin", "minebot", text=data)["rows"] == board.rows
    assert "The piped picture is damaged" in advise("-", text=data[:200]).stderr


def test_the_picture_never_overwrites_its_own_screenshot(tmp_path):
    shot = tmp_path / "shot.png"
    screenshot(shot)
    assert "would overwrite" in advise(shot, "--picture", shot).stderr


@pytest.mark.slow
def test_a_watched_folder_is_advised_on_picture_by_picture(tmp_path):
    (tmp_path / "old.png").write_text("there before the start")
    command = [*MINEBOT, "advise", "--json", "--watch", tmp_path]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=minebot_env(), text=True, **pipes) as process:
        try:
            assert process.stderr.readline().startswith("Watching")
            Image.new("RGB", (300, 200)).save(tmp_path / "cat.png")
            assert process.stderr.readline().startswith("cat.png: No board")
            board = screenshot(tmp_path / "game.png")
            assert json.loads(process.stdout.readline())["rows"] == board.rows
        finally:
            process.kill()


def test_options_for_flags_are_not_ignored_in_silence():
    words = "-", "--me", "blue", "--no-my-bomb", "--miss-cost"
    assert advise(*words, text=SURE).stderr.startswith("Ignoring --miss-cost, --me, --no-my-bomb: ")
    assert "Ignoring" not in advise(*words, text=DUEL).stderr
    assert "Ignoring" not in advise("-", text=SURE).stderr


def test_a_wrong_path_is_told_before_any_advice(tmp_path):
    done = advise("-", "--picture", tmp_path / "missing" / "out.png", text=SURE)
    assert (done.exit_code, done.stdout) == (1, "")
    assert "there is no folder" in done.stderr
    assert "--watch" in advise(tmp_path).stderr


def test_a_person_at_the_keyboard_is_asked_for_the_board():
    keyboard, terminal = pytest.importorskip("pty").openpty()
    os.write(keyboard, SURE.encode() + b"\x04")
    done = subprocess.run(
        [*MINEBOT, "advise", "-"], stdin=terminal, env=minebot_env(), capture_output=True, text=True
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.stderr.startswith("Type the board")
    assert done.stdout.startswith("2 cells are safe")
