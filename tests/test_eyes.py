"""Finding and reading real games, in pictures that the skins were not made from."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from minebot.board import Board, Tile, cells_of
from minebot.core.geometry import Box, Frame
from minebot.core.images import load_picture
from minebot.core.status import Panel
from minebot.errors import MinebotError
from minebot.eyes import BoardReader, NoBoard, SearchOptions, doubtful_cells, find_board
from minebot.game.table import Table
from minebot.rules import FLAGS_LEVEL, Classic, Flags, Level
from scripts.labelled_pictures import load_labelled
from tests.support.screens import (
    DATA,
    SCREENS,
    as_jpeg,
    clutter,
    cut_off,
    pasted,
    rescaled,
    screen,
    shipped,
)
from training.skins.make_skins import SOURCES, drawn_tiles

ONE_OF_EACH = [
    "classic/web-zoom110",
    "gnome-mines/theme-classic-expert",
    "kmines/small",
    "sgt-mines/beginner",
    "winemine/beginner",
    "xdemineur/new-game",
]
SHOWS_NO_COUNTER = ("classic/", "sgt-mines/won")


def view_of(frame, **options):
    return find_board(
        frame, SearchOptions(list(shipped().values()), **{"may_guess": False} | options)
    )


def read(frame, **options):
    return view_of(frame, **options).read(frame)


@pytest.mark.parametrize("name", SCREENS)
def test_reads_exactly(name):
    frame, grid, board, state = screen(name)
    reading = read(frame)
    assert (reading.board.rows, reading.state) == (board.rows, state)
    assert reading.skin.name == name.partition("/")[0]
    assert np.abs(np.subtract(reading.grid.box, grid.box)).max() <= max(2, grid.cell_size / 14)
    assert reading.confidence.min() >= 0.5
    counted = None if name.startswith(SHOWS_NO_COUNTER) else board.mine_count
    assert reading.board.mine_count == counted
    assert doubtful_cells(reading, None) == []


@pytest.mark.slow
@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_reads_rescaled_on_a_busy_desktop(name):
    frame, _, board, _ = screen(name)
    for seed, scale in enumerate((0.8, 1.37, 2)):
        window = rescaled(frame, scale)
        size = max(window.box.width + 200, 1000), max(window.box.height + 100, 700)
        reading = read(pasted(clutter(seed, *size), window, 133, 57))
        assert reading.board.rows == board.rows
        assert reading.board.mine_count in (None, board.mine_count)


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_reads_a_jpeg_and_a_tight_crop(name):
    frame, grid, board, _ = screen(name)
    assert read(as_jpeg(frame)).board.rows == board.rows
    assert read(Frame(frame.crop(grid.box).pixels)).board.rows == board.rows


@pytest.mark.parametrize("seed", range(4))
def test_other_grids_are_no_boards(seed):
    with pytest.raises(NoBoard):
        view_of(clutter(seed, 1280, 800))


def squared_paper(size, cell, paper, line):
    pixels = np.full((*size, 3), paper, np.uint8)
    pixels[::cell] = pixels[:, ::cell] = line
    return Frame(pixels)


@pytest.mark.parametrize(("cell", "paper", "line"), [(15, 230, 200), (18, 192, 128)])
def test_figures_on_paper_in_the_grey_of_covered_cells_are_no_board(cell, paper, line):
    frame = squared_paper((20 * cell + 1, 20 * cell + 1), cell, paper, line)
    for row, column, figure in np.random.default_rng(0).integers(1, (20, 20, 9), (30, 3)).tolist():
        at = column * cell + cell // 4, row * cell - cell // 5
        cv2.putText(frame.pixels, str(figure), at, 0, cell / 40, (90, 0, 0), 1, cv2.LINE_AA)
    with pytest.raises(NoBoard):
        view_of(frame)


def test_a_small_board_in_front_of_a_finer_grid():
    frame, _, board, _ = screen("xdemineur/new-game")
    assert read(pasted(clutter(18), frame, 300, 20)).board == board


@pytest.mark.parametrize("quality", [60, 75, 80])
def test_jpeg_blocks_do_not_set_the_pitch(quality):
    frame, _, board, _ = load_labelled(SOURCES / "kmines" / "lost.png")
    assert read(as_jpeg(frame, quality)).board.rows == board.rows


@pytest.mark.parametrize("size", [(1, 1), (3, 500), (500, 17), (40, 40)])
def test_a_scrap_of_a_picture_has_no_board(size):
    noise = np.random.default_rng(0).integers(0, 255, (*size, 3), np.uint8)
    with pytest.raises(NoBoard):
        view_of(Frame(noise))


def test_a_monitor_left_of_the_main_one():
    frame, grid, board, _ = screen("winemine/beginner")
    reading = read(Frame(frame.pixels, -1920, -300))
    assert (reading.board, reading.grid.box) == (board, grid.moved(-1920, -300).box)


def test_two_boards_are_told_of_and_keep_their_own_counters():
    left, right = screen("sgt-mines/fresh-beginner"), screen("xdemineur/new-game")
    desktop = Frame(np.zeros((400, 700, 3), np.uint8))
    both = pasted(pasted(desktop, left.frame, 10, 40), right.frame, 300, 10)
    with pytest.raises(MinebotError, match=r"2 boards.*1: sgt-mines, 9x9.*--board-number"):
        view_of(both)
    assert [read(both, choice=n).board for n in (1, 2)] == [left.board, right.board]
    with pytest.raises(MinebotError, match="no board 3"):
        view_of(both, choice=3)


@pytest.mark.parametrize("name", ["gnome-mines/fresh-expert", *ONE_OF_EACH[2:]])
@pytest.mark.parametrize("cells", [2, 2.5])
def test_a_board_cut_off_by_the_screen_is_refused(name, cells):
    frame, grid, _, _ = screen(name)
    right = grid.x_edges[-1] - cells * grid.cell_size
    with pytest.raises(MinebotError, match="cut off or obscured at its right"):
        view_of(frame.crop(Box.between(0, 0, right, frame.box.bottom)))


@pytest.mark.parametrize(
    ("name", "side", "colour"),
    [
        ("classic/web-zoom110", "right", 255),
        ("classic/web-zoom150", "bottom", 192),
        ("gnome-mines/fresh-expert", "top", 240),
        ("sgt-mines/fresh-beginner", "right", 240),
    ],
)
def test_rows_under_a_window_in_nearly_the_border_colour_are_noticed(name, side, colour):
    frame, grid, _, _ = screen(name)
    with pytest.raises(MinebotError, match=f"cut off or obscured at its {side}"):
        view_of(cut_off(frame, grid, side, 2, colour))


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_a_whole_board_of_a_custom_size_is_not_taken_for_a_cut_one(name):
    frame, custom = screen(name).frame, replace(shipped()[name.partition("/")[0]], levels=())
    for picture in (frame, as_jpeg(frame)):
        assert find_board(picture, SearchOptions([custom])).skin is custom


def test_an_expert_board_cut_to_sixteen_columns_is_not_intermediate():
    frame, grid, _, _ = screen("gnome-mines/fresh-expert")
    frame.pixels[:, round(grid.x_edges[16]) :] = 40
    with pytest.raises(MinebotError, match="cut off"):
        view_of(frame)


@pytest.mark.parametrize("file", sorted(DATA.glob("obscured/*.png")), ids=lambda file: file.stem)
def test_a_board_behind_a_dialog_is_refused(file):
    for scale in (1, 2):
        with pytest.raises(MinebotError, match=r"^The board .*obscured"):
            view_of(rescaled(load_picture(file), scale))


def test_a_held_cell_is_unreadable_and_not_a_zero():
    frame, _, board, _ = load_labelled(DATA / "held" / "sgt-mines.png")
    tiles = read(frame).board.tiles
    assert tiles[tiles != board.tiles].tolist() == [Tile.UNREADABLE]


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_reads_through_the_overlay(name):
    frame, grid, board, _ = screen(name)
    hidden = np.zeros(frame.pixels.shape[:2], bool)
    for cell in cells_of(board.covered):
        left, top, width, height = grid.cell_box(cell)
        hidden[top + 1 : top + 1 + height // 3, left + 1 : left + 1 + width // 2] = True
    frame.pixels[hidden] = (255, 0, 255)
    assert read(replace(frame, hidden=hidden)).board.rows == board.rows


@pytest.mark.parametrize("name", ONE_OF_EACH)
def test_the_parts_alone_read_the_same(name):
    frame = screen(name).frame
    view = view_of(frame)
    whole = view.read(frame)
    kept = Frame(np.zeros_like(frame.pixels), hidden=np.ones(frame.pixels.shape[:2], bool))
    for box in view.parts:
        kept.crop(box).pixels[:], kept.crop(box).hidden[:] = frame.crop(box).pixels, False
    assert BoardReader(view.skin, view.grid).read(kept).board == whole.board
    assert view.read(frame.crop(view.area)).board == whole.board


@pytest.mark.parametrize("size", [24, 32])
def test_a_tiny_board_is_not_read_in_quarter_cells(size):
    tables = (Table(Level(columns, 3, 1), Classic(), 0, cell_size=size) for columns in (3, 4))
    too_small, smallest = (Frame(table.draw()) for table in tables)
    assert view_of(smallest).grid.shape == (3, 4)
    with pytest.raises(NoBoard):
        view_of(too_small)


def test_the_total_comes_from_the_person_the_counter_memory_or_the_levels():
    frame, grid, _, _ = screen("winemine/beginner")
    skin, bare = shipped()["winemine"], frame.crop(grid.box)

    def total(view, picture):
        reading = view.read(picture)
        return reading.total_source, reading.board.mine_count, reading.board.assumed_mines

    remembering = replace(skin, totals=(Level(9, 9, 15),))
    assert total(BoardReader(skin, grid, 12), frame) == ("given", 12, None)
    assert total(BoardReader(remembering, grid), frame) == ("counter", 10, None)
    assert total(BoardReader(remembering, grid), bare) == ("remembered", 15, None)
    assert total(BoardReader(skin, grid), bare) == ("level", None, 10)
    assert total(BoardReader(replace(skin, levels=()), grid), bare) == ("unknown", None, None)


def test_more_mines_than_cells_is_a_clear_error():
    with pytest.raises(MinebotError, match="do not fit"):
        read(screen("winemine/beginner").frame, mines=82)


def test_one_view_follows_a_custom_game_through_flags_and_a_restart():
    table = Table(Level(16, 16, 60), seed=3, cell_size=19)
    view = view_of(Frame(table.draw()))
    rng = np.random.default_rng(0)
    states = set()
    for step in range(60):
        reading = view.read(Frame(table.draw()).crop(view.area))
        assert (reading.board, reading.state) == (Board(table.board.tiles, 60), table.state)
        states.add(table.state)
        if table.state == "lost":
            table.key("f2")
            continue
        cell = rng.choice(cells_of(table.board.covered))
        table.click(*table.grid.centre(cell), "right" if step % 3 == 1 else "left")
    assert states == {"fresh", "playing", "lost"}


@pytest.mark.parametrize("name", ["minebot", "minebot-flags"])
@pytest.mark.parametrize("size", [12, 14, 21, 37, 96])
def test_every_built_in_tile_at_any_size(name, size):
    skin = shipped()[name]
    table = Table(Level(16, 10, 30), *([Flags()] if skin.rules == "flags" else []), cell_size=size)
    frame = Frame(table.draw())
    view = view_of(frame)
    assert view.read(frame).board == Board.fresh(16, 10, 30)
    drawn = [(tile, pixels) for tile, pixels in drawn_tiles(skin, size) if tile != 0]
    for place, (_, pixels) in enumerate(drawn):
        frame.crop(table.grid.cell_box(divmod(place, 16))).pixels[:] = pixels
    assert view.read(frame).board.tiles.flat[: len(drawn)].tolist() == [tile for tile, _ in drawn]


def test_reads_a_whole_flags_match_with_its_panel():
    table = Table(FLAGS_LEVEL, Flags(bomb="always"), seed=1, cell_size=24)
    view = view_of(Frame(table.draw()))
    assert view.read(Frame(table.draw())).panel == Panel("red", True, True)
    table.click(*view.skin.controls.red_bomb.on(view.grid))
    table.click(*view.grid.centre((8, 8)))
    assert view.read(Frame(table.draw())).panel == Panel("blue", False, True)
    while table.state == "playing":
        table.click(*view.grid.centre(cells_of(table.board.covered)[0]))
        reading = view.read(Frame(table.draw()))
        assert reading.board == Board(table.board.tiles, 51)
        assert reading.state == table.state


def test_doubtful_cells():
    seen = read(screen("winemine/beginner").frame)

    def showing(*rows, state="playing"):
        return replace(seen, board=Board.from_rows(rows), state=state)

    before = showing("01.", "01.")
    assert doubtful_cells(showing("03.", "01."), None) == [(0, 1)]
    assert doubtful_cells(showing("02.", "01."), before) == [(0, 1)]
    assert doubtful_cells(showing("011", "01!"), before) == []
    assert doubtful_cells(showing("...", "...", state="fresh"), before) == []
