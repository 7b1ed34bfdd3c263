"""Doubt never becomes a proof: pictures that are cropped, covered, shrunk or drawn on."""

import json
import random

import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from benchmarks.altered_pictures import TREATMENTS, judge
from minebot.board import Board, Tile
from minebot.brain import analyze
from minebot.cli import cli
from minebot.core.geometry import Box, Frame
from minebot.core.images import encode_png, load_picture
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, read_picture
from minebot.game.artwork import classic_tile
from minebot.vision.finding import find_boards
from tests.support.screens import DATA, cut_off, screen, shipped

ALTERED = sorted(file for file in (DATA / "altered").iterdir() if file.suffix != ".txt")
IN_PROGRESS = ["gnome-mines/large", "sgt-mines/beginner", "winemine/beginner", "kmines/small"]


def read(frame, **options):
    return read_picture(frame, SearchOptions(list(shipped().values()), **options))


@pytest.mark.parametrize("file", ALTERED, ids=lambda file: file.stem)
def test_an_everyday_picture_has_no_wrong_clue_or_total(file):
    truth, seen = Board.from_text(file.with_suffix(".txt").read_text()), read(load_picture(file))
    board = seen.board
    assert seen.state == "playing"
    assert np.array_equal(board.tiles[board.opened], truth.tiles[board.opened])
    assert board.opened.sum() > 0.7 * truth.opened.sum()
    assert board.mine_count in (None, truth.mine_count)


@pytest.mark.parametrize("treatment", TREATMENTS)
def test_no_treatment_gives_a_false_proof(treatment):
    verdicts = []
    for name in IN_PROGRESS:
        frame, grid, truth, _ = screen(name)
        altered = TREATMENTS[treatment][0](random.Random(name), frame.pixels, grid, truth)
        verdicts += judge(altered, grid, truth, SearchOptions(list(shipped().values())))
    assert not {"false proof", "wrong total", "called finished"} & set(verdicts)
    assert verdicts.count("keeps most proofs") >= 2


def test_a_cropped_screenshot_gets_advice_that_names_its_open_side(tmp_path):
    frame, grid, truth, _ = screen("gnome-mines/hovered")
    file = tmp_path / "snip.png"
    file.write_bytes(encode_png(cut_off(frame, grid, "right", 3.4).pixels))

    def run(*arguments, **options):
        return CliRunner().invoke(cli, arguments, catch_exceptions=False, **options).stdout

    advice = json.loads(run("advise", str(file), "--json", "--mines", "40"))
    assert (advice["open_sides"], advice["mine_count"]) == (["right"], None)
    assert "may go on beyond its right edge" in advice["warnings"][-1]
    assert set() < set(map(tuple, advice["safe"])) <= set(analyze(truth).safe)
    assert json.loads(run("read", str(file), "--json"))["open_sides"] == ["right"]
    for printed in (run("read", str(file)), json.dumps(advice), run("advise", str(file))):
        pasted = json.loads(run("advise", "-", "--json", input=printed))
        assert (pasted["safe"], pasted["mines"]) == (advice["safe"], advice["mines"])


def test_a_total_that_is_not_this_sizes_usual_one_is_only_assumed():
    frame, grid, truth, _ = screen("winemine/beginner")
    assert read(frame).board.totals == (10, None)
    flag = frame.crop(grid.cell_box(tuple(np.argwhere(truth.showing(Tile.FLAG))[0]))).pixels
    frame.crop(grid.cell_box(tuple(np.argwhere(truth.showing(Tile.COVERED))[0]))).pixels[:] = flag
    assert read(frame).board.totals == (None, 11)


def fresh_picture(columns, rows):
    cells = np.tile(classic_tile(12, Tile.COVERED, False), (rows, columns, 1))
    return Frame(np.pad(cells, ((30, 30), (30, 30), (0, 0)), constant_values=150))


def test_a_huge_board_is_read_whole():
    assert read_picture(fresh_picture(100, 90), SearchOptions([])).grid.shape == (90, 100)


def test_a_board_past_the_limit_is_refused_by_that_name():
    with pytest.raises(MinebotError, match=r"201x40 cells.* up to 200 a side"):
        read(fresh_picture(201, 40))


def test_a_region_does_not_make_a_part_of_a_board_whole():
    frame, grid, _, _ = screen("classic/web-zoom110")
    region = Box.between(0, 0, grid.x_edges[-4], frame.box.bottom)
    board = read(frame, region=region).board
    assert board.width == grid.columns or board.open_sides == ("right",)


@pytest.mark.parametrize(("frame_pixels", "bars"), [(0, 0), (2, 0), (0, 40)])
def test_a_board_with_a_thin_frame_or_none_is_whole(frame_pixels, bars):
    cells = np.tile(classic_tile(32, Tile.COVERED, False), (10, 13, 1))
    for down, across, colour in (frame_pixels, frame_pixels, 120), (bars, 0, 230), (90, 90, 40):
        cells = np.pad(cells, ((down, down), (across, across), (0, 0)), constant_values=colour)
    assert read_picture(Frame(cells), SearchOptions([])).board.open_sides == ()


def test_a_fresh_board_under_a_tutorial_is_read():
    frame = fresh_picture(18, 14)
    frame.crop(Box(110, 90, 50, 50)).pixels[:] = 30
    assert read_picture(frame, SearchOptions([])).grid.shape == (14, 18)


@pytest.mark.parametrize("dot", range(480, 520, 8))
def test_a_chequered_fresh_board_under_a_tutorial_is_no_chessboard(dot):
    page = np.full((500, 900, 3), 255, np.uint8)
    colours = np.array([(209, 192, 82), (205, 186, 66)], np.uint8)
    page[157:381, 412:636] = colours[np.indices((8, 8)).sum(0) % 2].repeat(28, 0).repeat(28, 1)
    page[213:308, 476:571] //= 3
    page[249:271, dot + 10 : dot + 32] = 255
    search = SearchOptions([], region=Box(352, 97, 344, 344))
    (found,) = find_boards(Frame(page), search, lambda grid: True, is_live=True)
    assert found.grid.shape == (8, 8)


def test_cells_on_another_ground_are_not_called_covered():
    """Their digits are as bright as the ground, and easily overlooked."""
    page, opened = np.full((600, 840, 3), 255, np.uint8), np.zeros((10, 10), bool)
    opened[6:, 4:8] = True
    for row, column in np.ndindex(10, 10):
        x, y = 20 + 80 * column, 25 + 55 * row
        page[y + 2 : y + 53, x + 2 : x + 78] = 102 if opened[row, column] else 143
        if opened[row, column] and (row == 6 or column in (4, 7)):
            cv2.putText(page, "1", (x + 32, y + 26), cv2.FONT_HERSHEY_SIMPLEX, 0.7, (60, 135, 60))
    board = read_picture(Frame(page), SearchOptions([])).board
    assert (board.covered == ~opened).all()
