import random
from dataclasses import replace

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.random_skins import RandomSkin, position
from minebot.board import Tile
from minebot.cli import cli
from minebot.core.images import load_picture
from minebot.eyes import SearchOptions, find_board
from minebot.rules import LEVELS, Level
from minebot.skins.store import read_skins_file

SKIN = replace(RandomSkin.from_seed(0), pitch=20, board_gradient=0)
LEVEL = Level(12, 10, 18)
BOARDS = {
    "fresh": position(LEVELS["beginner"], 1, 0),
    "middle": position(LEVEL, 1, 0.6),
    "lost": position(LEVEL, 2, 0.4, lost=True),
}


@pytest.fixture(autouse=True)
def _pictures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, board in BOARDS.items():
        cv2.imwrite(f"{name}.png", SKIN.screenshot(board)[0].pixels)
    cv2.imwrite("blank.png", np.full((200, 300, 3), 90, np.uint8))


def calibrate(words, *more):
    result = CliRunner().invoke(cli, ["calibrate", *words.split(), *more, "--skins", "out/s.yaml"])
    assert result.exception is None or isinstance(result.exception, SystemExit), result.exception
    return result


def saved(tmp_path):
    return read_skins_file(tmp_path / "out" / "s.yaml")["new"]


def test_a_picture_becomes_a_skin_that_reads_it_and_the_sheet_is_told(tmp_path):
    result = calibrate("new --image middle.png --mines 18 --sheet sheet.png")
    assert result.exit_code == 0, result.output
    frame = load_picture("middle.png")
    board = find_board(frame, SearchOptions([saved(tmp_path)])).read(frame).board
    is_right = board.tiles == BOARDS["middle"].tiles
    assert is_right.mean() > 0.97
    assert board.showing(Tile.UNREADABLE)[~is_right].all()
    assert board.mine_count == 18
    assert "covered  #" in result.stderr
    assert "Not known yet" in result.stderr
    assert load_picture("sheet.png").box.area


def test_add_extends_a_skin_and_only_force_replaces_it(tmp_path):
    calibrate("new --image middle.png --yes")
    assert Tile.MINE not in saved(tmp_path).tiles
    refused = calibrate("new --image lost.png --yes")
    assert (refused.exit_code, "--force" in refused.stderr) == (1, True)
    calibrate("new --image lost.png --add --yes")
    assert {Tile.MINE, Tile.FLAG, 1} <= saved(tmp_path).tiles
    calibrate("new --image middle.png --force --yes")
    assert Tile.MINE not in saved(tmp_path).tiles


@pytest.mark.parametrize("as_file", [False, True])
def test_a_labelled_picture_teaches_all_its_tiles(tmp_path, as_file):
    text = BOARDS["lost"].to_text()
    (tmp_path / "lost.txt").write_text(text)
    calibrate("new --image lost.png --yes --board", "lost.txt" if as_file else text)
    assert saved(tmp_path).tiles == set(BOARDS["lost"].tiles.ravel().tolist())


def test_a_tile_of_a_saved_skin_is_corrected_by_its_number(tmp_path):
    calibrate("new --image middle.png --yes")
    before = saved(tmp_path).templates[1]
    assert calibrate("new --tile 2=8 --yes").exit_code == 0
    (eight,) = [template for template in saved(tmp_path).templates if template.tile == 8]
    assert np.array_equal(eight.pixels, before.pixels)


@pytest.mark.parametrize(
    ("words", "status", "remedy"),
    [
        ("new --image blank.png", 1, "--region"),
        ("new --image fresh.png", 1, "game in progress"),
        ("new --image absent.png", 1, "absent.png"),
        ("new --image middle.png --region 900,900,50,50", 1, "lies outside"),
        ("new --image middle.png --tile 99=3", 1, "no tile 99"),
        ("new --image middle.png --tile 1=red", 1, "--rules"),
        ("new --image middle.png --mines 500", 1, "do not fit"),
        ("new --image middle.png --board absent.txt", 1, "no file"),
        ("new --image middle.png --add", 1, "without --add"),
        ("../new --image middle.png", 1, "cannot name"),
        ("new --auto", 1, "no display"),
        ("new --auto --rules flags", 1, "leave out --auto"),
        ("new --auto --image middle.png", 2, "choose one"),
        ("new --board 1.", 2, "needs an --image"),
        ("new --tile 1=nine", 2, "NUMBER=MEANING"),
    ],
)
def test_what_cannot_be_learnt_is_said_and_nothing_is_written(tmp_path, words, status, remedy):
    result = calibrate(words, "--yes")
    assert result.exit_code == status
    assert remedy in result.stderr
    assert not (tmp_path / "out").exists()


def test_no_tile_option_crashes():
    lot = random.Random(0)
    for _ in range(200):
        text = "".join(
            lot.choices(["=", "#", "1", "0", "9" * 30, "flag", "ß", "٣", "\n", "*"], k=4)
        )
        assert calibrate("absent --tile", text).exit_code in (1, 2)
