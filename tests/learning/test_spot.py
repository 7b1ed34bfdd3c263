from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from benchmarks.random_skins import RandomSkin, position
from minebot.board import Board, Tile, cells_of
from minebot.calibration.endings import learn_loss
from minebot.calibration.notebook import Notebook
from minebot.core.geometry import Box, Frame
from minebot.eyes import BoardReader, SearchOptions, find_board, read_picture
from minebot.rules import LEVELS
from minebot.skins.store import keep, load_skins, save_skin
from minebot.vision.evidence import Shot
from minebot.vision.finding import find_lineless_game
from minebot.vision.spot import at_another_size, on_the_spot
from minebot.vision.study import study
from minebot.vision.teaching import blank_skin, taught, taught_board
from tests.support.screens import screen

SKIN = replace(RandomSkin.from_seed(0), pitch=24, board_gradient=0)
LEVEL = LEVELS["intermediate"]


def table(columns, rows, size, text, fill=lambda row, column: "white"):
    image = Image.new("RGB", (columns * size[0] + 60, rows * size[1] + 60), "#dddddd")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(0.6 * size[1])
    lot = np.random.default_rng(1)
    for row, column in np.ndindex(rows, columns):
        x, y = 30 + column * size[0], 30 + row * size[1]
        pen.rectangle((x, y, x + size[0], y + size[1]), fill(row, column), "#777777")
        pen.text((x + size[0] / 2, y + size[1] / 2), text(lot), "black", font, "mm")
    return Frame(np.array(image))


def sometimes(share, symbols):
    return lambda lot: lot.choice(list(symbols)) if lot.random() < share else ""


NOT_BOARDS = {
    "spreadsheet": (8, 20, (64, 20), sometimes(0.4, "123")),
    "square sheet of small numbers": (14, 14, (26, 26), sometimes(0.2, "1123")),
    "squared paper": (16, 16, (24, 24), sometimes(0, "")),
    "sudoku": (9, 9, (40, 40), sometimes(0.4, "123456789")),
    "calculator": (5, 6, (44, 44), sometimes(1, "0123456789+-=C"), lambda *_: "#bbbbcc"),
    "chessboard": (8, 8, (44, 44), sometimes(0, ""), lambda *at: ("#ba8", "#865")[sum(at) % 2]),
}


@pytest.mark.parametrize("name", NOT_BOARDS)
def test_other_grids_are_not_taken_for_a_game(name):
    assert on_the_spot(table(*NOT_BOARDS[name])) is None


def test_a_game_in_progress_is_read_from_one_look():
    truth = position(LEVEL, 7, 0.5)
    frame, _ = SKIN.screenshot(truth)
    board = read_picture(frame, SearchOptions([], 40)).board
    sure = board.tiles != Tile.UNREADABLE
    assert np.array_equal(board.tiles[sure], truth.tiles[sure])
    assert sure.mean() > 0.98
    assert board.mine_count == 40


@pytest.mark.parametrize("opened", [SKIN.opened, tuple(part - 8 for part in SKIN.covered)])
def test_a_fresh_board_learns_the_rest_after_the_first_click(opened):
    skin = replace(SKIN, opened=opened, bevel=9, chequer=0, inks=((0, 0, 0),) * 8)
    fresh, _ = skin.screenshot(position(LEVEL, 7, 0))
    view = find_board(fresh, SearchOptions([]))
    assert view.read(fresh).state == "fresh"
    truth = position(LEVEL, 7, 0.3)
    truth = Board(np.where(truth.covered, Tile.COVERED, truth.tiles))
    frame, _ = skin.screenshot(truth)
    board = view.learn(view.read(frame)).read(frame).board
    assert np.array_equal(board.tiles[truth.tiles < 3], truth.tiles[truth.tiles < 3])


def saved_skin(file):
    """A saved skin that knows the digits up to 3."""
    frame, grid = SKIN.screenshot(known := position(LEVEL, 7, 0.5))
    known = Board(np.where(np.isin(known.tiles, range(4, 9)), Tile.UNREADABLE, known.tiles))
    save_skin(taught_board(blank_skin("mine"), frame, grid, known), file)
    return load_skins(file)["mine"]


def reread(skin, rows):
    frame, grid = SKIN.screenshot(Board.from_rows(rows))
    view = BoardReader(skin, grid)
    return view.learn(view.read(frame)), frame


def test_a_seven_is_learnt_and_kept_once_logic_fixes_it(tmp_path):
    rows = ["0123210", "02...20", "03.7.20", "02..210", "0122100"]
    better, frame = reread(saved_skin(tmp_path / "skins.yaml"), rows)
    assert better.read(frame).board.rows == rows
    assert 7 in load_skins(keep(better.skin))["mine"].tiles


def test_a_seven_that_only_looks_like_one_is_not_learnt(tmp_path):
    rows = [".......", ".......", "...7...", ".......", "......1"]
    assert reread(saved_skin(tmp_path / "skins.yaml"), rows)[0] is None


def test_shipped_and_unsaved_skins_are_never_written():
    assert keep(load_skins()["winemine"]) is None
    assert keep(blank_skin("unsaved")) is None


def test_nothing_is_learnt_from_a_dimmed_board(tmp_path):
    frame, grid = SKIN.screenshot(position(LEVEL, 8, 0.6))
    dimmed, view = Frame(frame.pixels // 2), BoardReader(saved_skin(tmp_path / "skins.yaml"), grid)
    assert view.learn(view.read(dimmed)) is None


def test_zeros_in_a_new_shade_are_learnt(tmp_path):
    truth = position(LEVEL, 7, 0.5)
    frame, grid = SKIN.screenshot(truth)
    for cell in cells_of(truth.tiles == 0)[:12]:
        patch = frame.crop(grid.cell_box(cell)).pixels
        patch[:] = patch * 0.88
    view = BoardReader(saved_skin(tmp_path / "skins.yaml"), grid)
    assert np.count_nonzero(view.read(frame).board.tiles == 0) < np.count_nonzero(truth.tiles == 0)
    better = view.learn(view.read(frame))
    assert np.array_equal(better.read(frame).board.tiles == 0, truth.tiles == 0)


def test_a_digit_that_can_be_none_of_the_known_ones_is_learnt(tmp_path):
    """With four covered neighbours it is at most 4, and it is plainly no 1, 2 or 3."""
    skin = saved_skin(tmp_path / "skins.yaml")
    rows = ["..43......", "..........", "..........", ".1...2..3.", ".........."]
    better, frame = reread(skin, rows)
    assert better.read(frame).board.rows == rows


@pytest.mark.parametrize("is_the_same_game", [True, False])
def test_glyphs_that_are_drawn_anew_for_another_size(is_the_same_game):
    small, truth = replace(SKIN, glyph_size=0.4), position(LEVEL, 8, 0.7)
    skin = taught_board(blank_skin("mine"), *small.screenshot(truth), truth)
    inks = SKIN.inks if is_the_same_game else ((200, 0, 200),) * 8
    frame, _ = replace(SKIN, glyph_size=0.95, pitch=44, inks=inks).screenshot(truth)
    view = at_another_size(frame, [skin])
    if is_the_same_game:
        assert view.skin.name == "mine"
        assert np.array_equal(view.board.tiles == 2, truth.tiles == 2)
    else:
        assert view is None


def test_the_first_click_may_open_very_little_on_tiles_like_covered_ones():
    fresh = screen("sgt-mines/fresh-beginner")
    notebook, before = Notebook(blank_skin("new")), Shot(fresh.frame, fresh.grid)
    notebook.keep(before, notebook.read(before))
    played, frame = screen("sgt-mines/beginner"), Frame(fresh.frame.pixels.copy())
    for cell, tile in np.ndenumerate([[0, 1], [0, 1], [1, 1]]):
        source = played.grid.cell_box(cells_of(played.board.tiles == tile)[0])
        frame.crop(fresh.grid.cell_box(cell)).pixels[:] = played.frame.crop(source).pixels
    assert notebook.read(Shot(frame, fresh.grid)).count(Tile.COVERED) == 81 - 6


def meadow(board, cell=26):
    """A fenced board with no lines, whose digits stand on signs of one shape."""
    grass = np.random.default_rng(0).integers(110, 200, (5, 5, 1)) * np.array([0.4, 1, 0.6])
    grass = Image.fromarray(grass.astype(np.uint8)).resize((cell, cell), Image.Resampling.BICUBIC)
    grass = grass.point(lambda value: 100 + value // 3)
    image = Image.new("RGB", (board.width * cell + 80, board.height * cell + 80), "#503010")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(15)
    for (row, column), tile in np.ndenumerate(board.tiles):
        x, y = 40 + column * cell, 40 + row * cell
        image.paste(grass, (x, y))
        if tile <= 8:
            pen.ellipse((x + 5, y + 4, x + 21, y + 22), "#101010" if tile else "#607890")
        if 0 < tile <= 8:
            pen.text((x + 13, y + 13), str(tile), "white", font, "mm")
    return Frame(np.array(image))


def test_a_board_with_no_lines_and_digits_on_signs():
    fresh, truth = meadow(position(LEVEL, 7, 0)), position(LEVEL, 7, 0.5)
    truth = Board(np.where(truth.covered, Tile.COVERED, truth.tiles))
    (first,) = find_lineless_game(fresh, "classic").shots
    assert first.grid.box == Box(40, 40, 16 * 26, 16 * 26)
    skin = taught(blank_skin("new"), study([first, Shot(meadow(truth), first.grid)]))
    tiles = find_board(meadow(truth), SearchOptions([skin])).read(meadow(truth)).board.tiles
    misses = tiles != truth.tiles
    assert set(tiles[misses]) <= {Tile.UNREADABLE}
    assert set(truth.tiles[misses]) <= {3, 4}


def test_a_patterned_wallpaper_is_no_board():
    wallpaper = meadow(position(LEVEL, 7, 0)).crop(Box(40, 0, 416, 456))
    assert find_lineless_game(wallpaper, "classic") is None


def test_mines_under_a_banner_are_not_learnt():
    board, lost = position(LEVEL, 7, 0.1), position(LEVEL, 7, 0.1, lost=True)
    before, end = Shot(*SKIN.screenshot(board)), Shot(*SKIN.screenshot(lost))
    notebook = Notebook(blank_skin("new"))
    notebook.keep(before, board)
    area = end.grid.cell_box((5, 2)) | end.grid.cell_box((7, 13))
    banner = end.frame.crop(area.grown(9))
    banner.pixels[:] = 225 + banner.pixels // 12
    cv2.putText(banner.pixels, "You have lost.", (20, 55), 0, 1.1, (0, 0, 0), 2)
    learn_loss(notebook, before, board, end, np.ones(end.shape, bool))
    tiles = notebook.recognise(end).tiles
    assert Tile.MINE in tiles
    assert Tile.MINE not in tiles[4:9, 2:14]
