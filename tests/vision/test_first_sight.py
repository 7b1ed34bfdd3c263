"""Games that no skin knows, and skins that learn as they are used."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from benchmarks.random_skins import RandomSkin, position
from minebot.board import Board, Tile, cells_of
from minebot.core.geometry import Frame, Grid
from minebot.core.images import load_picture
from minebot.errors import MinebotError
from minebot.eyes import BoardReader, NoBoard, SearchOptions, find_board, read_picture
from minebot.rules import LEVELS, Level
from minebot.skins.model import Skin
from minebot.skins.store import add_learnt, load_skins, save_skin
from minebot.vision.skin_builder import add_templates
from tests.support.rounds import account_of, concluded
from tests.support.screens import DATA, SCREENS, as_jpeg, cut_off, rescaled, screen, shipped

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
    "heat map": (
        20,
        7,
        (18, 18),
        sometimes(0, ""),
        lambda *at: ("#eee", "#9e9", "#4c6", "#263")[hash(at) % 4],
    ),
    "sudoku": (9, 9, (40, 40), sometimes(0.4, "123456789")),
    "calculator": (5, 6, (44, 44), sometimes(1, "0123456789+-=C"), lambda *_: "#bbbbcc"),
    "chessboard": (8, 8, (44, 44), sometimes(0, ""), lambda *at: ("#ba8", "#865")[sum(at) % 2]),
}


@pytest.mark.parametrize("name", NOT_BOARDS)
def test_other_grids_are_not_taken_for_a_game(name):
    with pytest.raises(NoBoard):
        read_picture(table(*NOT_BOARDS[name]), SearchOptions([]))


def test_oblong_buttons_are_not_taken_for_fewer_square_ones():
    frame = load_picture(DATA / "unknown" / "minesweeper-python.png")
    assert read_picture(frame, SearchOptions([])).board.tiles.shape == (16, 16)


@pytest.mark.parametrize(("width", "height"), [(66, 48), (44, 30)])
def test_nor_are_they_taken_for_cells_that_their_lines_would_cross(width, height):
    button = np.full((height, width, 3), 217, np.uint8)
    button[1, 1:-1] = button[1:-1, 1] = 255
    button[-2, 1:-1] = button[1:-1, -2] = 130
    window = np.pad(np.tile(button, (16, 16, 1)), ((0, 110), (0, 180), (0, 0)), constant_values=217)
    cv2.putText(window, "Mines: 34", (16 * width + 10, 70), 0, 0.7, (0, 0, 0), 1, cv2.LINE_AA)
    frame = Frame(np.pad(window, ((70, 50), (180, 180), (0, 0))))
    assert read_picture(frame, SearchOptions([])).board.tiles.shape == (16, 16)


def learnt(reader, before, frame, *clicks):
    """The position after these clicks, or after a person's, with the reader that it has taught."""
    return concluded(account_of(reader, before, *clicks), frame)[0].position


def assert_never_wrong(board, truth):
    assert board.tiles.shape == truth.tiles.shape
    sure = ~board.showing(Tile.UNREADABLE) & ~truth.showing(Tile.UNREADABLE)
    assert np.array_equal(board.tiles[sure], truth.tiles[sure])
    return sure.mean()


def test_a_first_opening_is_read_though_its_digits_are_ornaments_and_its_cover_looks_open():
    rows = "000001... 000001... 000001... 000001... 000123... 0001..... 0001..... 0111....."
    truth = Board.from_rows([*rows.split(), "01......."])
    frame = load_picture(DATA / "unknown" / "kmines-green.png")
    grid = Grid.even(frame.box.grown(-60), 9, 9)
    fresh = Frame(frame.pixels.copy())
    fresh.crop(grid.box).pixels[:] = np.tile(frame.crop(grid.cell_box((3, 7))).pixels, (9, 9, 1))
    reader = BoardReader(add_templates(Skin.blank(), fresh, grid, Board.fresh(9, 9, 10)), grid)
    board = learnt(reader, fresh, frame, (0, 0)).seen.board
    assert assert_never_wrong(board, truth) > 0.95


def test_a_cell_that_a_click_has_only_recoloured_is_not_named_covered():
    fresh = position(LEVEL, 7, 0)
    frame, grid = SKIN.screenshot(fresh)
    reader = BoardReader(add_templates(Skin.blank(), frame, grid, fresh), grid)
    exploded = Frame(frame.pixels.copy())
    exploded.crop(grid.cell_box((4, 4))).pixels[..., :2] //= 2
    seen = reader.read(exploded)
    clicked = seen.board.showing(Tile.UNREADABLE)
    assert cells_of(clicked) == [(4, 4)]
    assert reader.second_opinion(seen).board.tiles[4, 4] == Tile.COVERED
    assert learnt(reader, frame, exploded, (4, 4)).seen.board.tiles[4, 4] == Tile.UNREADABLE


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
    board = learnt(view, fresh, frame).reader.read(frame).board
    assert np.array_equal(board.tiles[truth.tiles < 3], truth.tiles[truth.tiles < 3])


def saved_skin(file):
    """A saved skin that knows the digits up to 3."""
    frame, grid = SKIN.screenshot(known := position(LEVEL, 7, 0.5))
    known = Board(np.where(np.isin(known.tiles, range(4, 9)), Tile.UNREADABLE, known.tiles))
    save_skin(add_templates(Skin.blank("mine"), frame, grid, known), file)
    return load_skins(file)["mine"]


def reread(skin, rows):
    frame, grid = SKIN.screenshot(Board.from_rows(rows))
    view = BoardReader(skin, grid)
    fresh, _ = SKIN.screenshot(Board.fresh(len(rows[0]), len(rows)))
    return learnt(view, fresh, frame).reader, frame


def test_a_seven_is_learnt_and_kept(tmp_path):
    rows = ["0123210", "02...20", "03.7.20", "02..210", "0122100"]
    skin = saved_skin(tmp_path / "skins.yaml")
    better, frame = reread(skin, rows)
    assert better.read(frame).board.rows == rows
    file = add_learnt(skin, better.skin.templates[len(skin.templates) :], ())
    assert load_skins(file)["mine"].tiles == skin.tiles | {7}


def test_shipped_and_unsaved_skins_are_never_written():
    winemine = load_skins()["winemine"]
    assert add_learnt(winemine, winemine.templates, ()) is None
    assert add_learnt(Skin.blank("unsaved"), winemine.templates, ()) is None


def test_nothing_is_learnt_from_a_dimmed_board(tmp_path):
    frame, grid = SKIN.screenshot(position(LEVEL, 8, 0.6))
    dimmed, view = Frame(frame.pixels // 2), BoardReader(saved_skin(tmp_path / "skins.yaml"), grid)
    assert learnt(view, frame, dimmed).reader is view


def test_zeros_in_a_new_shade_are_learnt(tmp_path):
    truth = position(LEVEL, 7, 0.5)
    frame, grid = SKIN.screenshot(truth)
    for cell in cells_of(truth.tiles == 0)[:12]:
        patch = frame.crop(grid.cell_box(cell)).pixels
        patch[:] = patch * 0.88
    view = BoardReader(saved_skin(tmp_path / "skins.yaml"), grid)
    assert np.count_nonzero(view.read(frame).board.tiles == 0) < np.count_nonzero(truth.tiles == 0)
    better = learnt(view, SKIN.screenshot(position(LEVEL, 7, 0))[0], frame).reader
    assert np.array_equal(better.read(frame).board.tiles == 0, truth.tiles == 0)


def test_the_first_click_may_open_very_little_on_tiles_like_covered_ones():
    fresh = screen("sgt-mines/fresh-beginner")
    reader = find_board(fresh.frame, SearchOptions([]))
    played, frame = screen("sgt-mines/beginner"), Frame(fresh.frame.pixels.copy())
    for cell, tile in np.ndenumerate([[0, 1], [0, 1], [1, 1]]):
        source = played.grid.cell_box(cells_of(played.board.tiles == tile)[0])
        frame.crop(fresh.grid.cell_box(cell)).pixels[:] = played.frame.crop(source).pixels
    assert (
        learnt(reader, fresh.frame, frame, (0, 0)).reader.read(frame).board.count(Tile.COVERED)
        == 81 - 6
    )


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
    truth = position(LEVEL, 7, 0.5)
    truth = Board(np.where(truth.covered, Tile.COVERED, truth.tiles))
    assert assert_never_wrong(read_picture(meadow(truth), SearchOptions([])).board, truth) > 0.9


@pytest.mark.parametrize("stretch", [(1.8, 1), (1, 1.2), (0.5, 0.5), (6, 6)])
def test_cells_of_any_shape_and_size(stretch):
    truth = position(LEVELS["beginner"], 3, 0.6)
    pixels = SKIN.screenshot(truth, 4)[0].pixels
    across, down = np.divide(stretch, 4)
    frame = Frame(cv2.resize(pixels, None, fx=across, fy=down, interpolation=cv2.INTER_AREA))
    assert assert_never_wrong(read_picture(frame, SearchOptions([])).board, truth) > 0.95


def test_columns_of_spaces_between_characters_are_no_cells():
    truth = position(LEVEL, 7, 0.7)
    image = Image.new("RGB", (620, 420), "black")
    for (row, column), tile in np.ndenumerate(truth.tiles):
        place = 60 + 32 * column, 50 + 19 * row
        symbol = "-" if tile > 8 else str(tile)
        ImageDraw.Draw(image).text(place, symbol, "#ccc", ImageFont.load_default(15), "mm")
    assert read_picture(Frame(np.array(image)), SearchOptions([])).grid.shape == (16, 16)


def test_characters_in_a_terminal():
    truth = position(LEVEL, 7, 0.5)
    image = Image.new("RGB", (520, 420), "black")
    for (row, column), tile in np.ndenumerate(truth.tiles):
        symbol = "#" if tile > 8 else str(tile or "")
        place = 60 + 22 * column, 50 + 19 * row
        ImageDraw.Draw(image).text(place, symbol, "#ccc", ImageFont.load_default(15), "mm")
    board = read_picture(Frame(np.array(image)), SearchOptions([])).board
    plain = Board(np.where(truth.covered, Tile.COVERED, truth.tiles))
    assert assert_never_wrong(board, plain) > 0.95


@pytest.mark.slow
@pytest.mark.parametrize("name", SCREENS)
def test_the_shipped_games_are_read_without_their_skins(name):
    truth = screen(name)
    board = read_picture(truth.frame, SearchOptions([])).board
    assert assert_never_wrong(board, truth.board) > 0.95
    assert board.mine_count in (None, truth.board.mine_count)


def distorted(frame, seed):
    """As a phone or a chat program would pass it on: askew, rescaled, tinted and compressed."""
    lot = np.random.default_rng(seed)
    size = np.array(frame.pixels.shape[1::-1])
    corners = np.float32([(0, 0), (1, 0), (1, 1), (0, 1)] * size)
    moved = np.float32(corners + 20 + lot.uniform(-0.012, 0.012, (4, 2)) * size)
    warp = cv2.getPerspectiveTransform(corners, moved)
    pixels = cv2.warpPerspective(frame.pixels, warp, size + 40, borderMode=cv2.BORDER_REPLICATE)
    tinted = Frame((pixels * lot.uniform(0.85, 1, 3)).astype(np.uint8))
    return as_jpeg(rescaled(tinted, lot.uniform(0.8, 1.4)), int(lot.integers(45, 90)))


def blurred(board):
    """GNOME's question mark is a flag with a speck beside it, and a wrong flag a crossed mine."""
    alike = {"?": "F", "X": "*"}
    return Board.from_rows([row.translate(str.maketrans(alike)) for row in board.rows])


@pytest.mark.slow
@pytest.mark.parametrize("skins", ["shipped", "none"])
def test_no_distortion_brings_a_wrong_cell(skins):
    search = SearchOptions(list(shipped().values()) if skins == "shipped" else [])
    shares = []
    for seed, name in enumerate(SCREENS):
        try:
            board = read_picture(distorted(screen(name).frame, seed), search).board
        except MinebotError:
            shares.append(0)
        else:
            shares.append(assert_never_wrong(blurred(board), blurred(screen(name).board)))
    assert np.mean(shares) > 0.8


@pytest.mark.parametrize("side", ["left", "top", "right", "bottom"])
@pytest.mark.parametrize("cover", [None, 240])
def test_a_cut_board_is_not_read_as_a_whole_one(side, cover):
    frame = cut_off(*SKIN.screenshot(position(LEVEL, 7, 0.6)), side, 2.5, cover)
    assert read_picture(frame, SearchOptions([])).board.open_sides == (side,)
    with pytest.raises(MinebotError, match=f"cut off or obscured at its {side}"):
        find_board(frame, SearchOptions([]))


RECOLOURINGS = {
    "night light": lambda pixels: pixels * (0.55, 0.8, 1),
    "grey": lambda pixels: pixels.mean(axis=2, keepdims=True).repeat(3, 2),
    "wide gamut": lambda pixels: 0.8 * pixels + 0.2 * pixels.mean(axis=2, keepdims=True),
    "washed out": lambda pixels: 255 * (pixels / 255) ** 0.6,
}


@pytest.mark.parametrize("change", RECOLOURINGS)
@pytest.mark.parametrize("name", ["winemine/beginner", "sgt-mines/beginner"])
def test_a_capture_in_other_colours_keeps_its_skin(name, change):
    truth = screen(name)
    frame = Frame(RECOLOURINGS[change](truth.frame.pixels).astype(np.uint8))
    seen = read_picture(frame, SearchOptions(list(shipped().values())))
    assert seen.skin.name == name.partition("/")[0]
    assert assert_never_wrong(seen.board, truth.board) > 0.98


IN_THE_MANNER_OF = {
    "google": ((170, 215, 81), (229, 194, 159), Level(18, 14, 40), {"chequer": 8, "gap": 0}),
    "minesweeper-online-dark": ((76, 84, 92), (56, 64, 72), LEVEL, {"bevel": 10}),
    "minesweeperonline-night": ((128, 128, 128), (128, 128, 128), LEVEL, {"bevel": 10}),
    "microsoft": ((117, 202, 254), (248, 248, 248), LEVEL, {}),
    "windows-7": ((75, 95, 220), (195, 205, 235), LEVEL, {"board_gradient": 24}),
}


@pytest.mark.parametrize("progress", [0, 0.5])
@pytest.mark.parametrize("name", IN_THE_MANNER_OF)
def test_the_games_that_most_people_play_are_known_by_name(name, progress):
    covered, opened, level, manner = IN_THE_MANNER_OF[name]
    inks = ((140, 200, 255) if sum(opened) < 300 else (20, 20, 150),) * 8
    plain = replace(SKIN, bevel=0, chequer=0, gap=3, corner=0, tile_gradient=0, line=(30, 30, 40))
    look = replace(plain, covered=covered, opened=opened, inks=inks, **manner)
    truth = position(level, 7, progress)
    seen = read_picture(look.screenshot(truth)[0], SearchOptions(list(shipped().values())))
    assert (seen.skin.name, seen.board.assumed_mines) == (name, level.mines)
    assert assert_never_wrong(seen.board, truth) > 0.97


@pytest.mark.parametrize("margin", [0, 3])
def test_a_fresh_board_with_no_lines_is_placed_to_the_pixel(margin):
    pixels = meadow(position(LEVELS["beginner"], 7, 0)).pixels[margin:, margin:]
    image = Image.fromarray(pixels)
    ImageDraw.Draw(image).text((60, 288 - margin), "Mines: 10", "white", ImageFont.load_default(15))
    grid = read_picture(Frame(np.array(image)), SearchOptions([])).grid
    assert grid.box == (40 - margin, 40 - margin, 9 * 26, 9 * 26)
