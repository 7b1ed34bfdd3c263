from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.random_skins import RandomSkin, position
from minebot.board import Board, Tile, cells_of
from minebot.core.geometry import Box, Frame, Grid
from minebot.game.artwork import flags_tile
from minebot.rules import FLAGS_LEVEL, LEVELS
from minebot.vision.extent import propose
from minebot.vision.labelling import label_cells, with_open_cells

LEVEL = LEVELS["intermediate"]
SKIN = replace(RandomSkin.from_seed(0), pitch=24, board_gradient=0)


def labelled(frame, grid):
    return label_cells(propose(frame, grid), None).board


def named(board, skin=SKIN):
    return labelled(*skin.screenshot(board))


def assert_read(seen, truth, unknown=0.02):
    sure = seen.tiles != Tile.UNREADABLE
    assert np.array_equal(seen.tiles[sure], truth.tiles[sure])
    assert 1 - sure.mean() <= unknown


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("lost", [False, True])
def test_every_common_tile_of_a_random_skin_is_named(seed, lost):
    truth = position(LEVEL, seed, 0.5, lost)
    assert_read(named(truth, RandomSkin.from_seed(seed)), truth)


def test_small_thin_digits_in_one_pale_ink_are_told_apart():
    skin = replace(SKIN, glyph_size=0.5, opened=(190, 190, 190), inks=((130, 110, 120),) * 8)
    truth = position(LEVEL, 3, 0.7)
    assert_read(named(truth, replace(skin, pitch=33.2)), truth)


def test_the_rules_overrule_shape():
    """In a game that draws its 2s as 3s and its 3s as 2s, neither is believed."""
    truth = position(LEVEL, 3, 0.7)
    drawn = np.choose(np.isin(truth.tiles, (2, 3)).astype(int), [truth.tiles, 5 - truth.tiles])
    swapped = np.isin(truth.tiles, range(2, 9)).mean()
    assert_read(named(Board(drawn)), truth, unknown=swapped)


def test_gems_for_digits_are_named_by_the_rules_alone():
    truth = position(LEVEL, 5, 0.8)
    truth = Board(np.where(truth.covered, Tile.COVERED, truth.tiles))
    frame, grid = SKIN.screenshot(Board(np.where(truth.opened, 0, truth.tiles)))
    colours = [(200, 40, 40), (30, 150, 30), (30, 30, 210), (160, 30, 160), (0, 120, 160)]
    for cell in cells_of(truth.opened & (truth.tiles > 0)):
        gem = np.array([(-7, -5), (7, -5), (0, 8)]) + grid.centre(cell)
        cv2.fillPoly(frame.pixels, [gem], colours[truth.tiles[cell] - 1])
    assert_read(labelled(frame, grid), truth)


def test_a_pointer_over_the_open_area_is_no_digit_and_spoils_nothing():
    truth = position(LEVEL, 1, 0.6)
    frame, grid = SKIN.screenshot(truth)
    cell = cells_of(cv2.erode((truth.tiles == 0).astype(np.uint8), np.ones((3, 3))) > 0)[0]
    arrow = np.array([(-5, -9), (6, 3), (1, 3), (3, 9), (-2, 4), (-5, 6)]) + grid.centre(cell)
    cv2.fillPoly(frame.pixels, [arrow], (250, 0, 250))
    seen = labelled(frame, grid)
    assert seen.tiles[cell] in (0, Tile.UNREADABLE)
    assert_read(seen, truth)


def test_a_rippled_cover_is_no_glyph():
    truth = position(LEVEL, 4, 0.5)
    frame, grid = SKIN.screenshot(truth)
    lot = np.random.default_rng(0)
    for cell in cells_of(truth.showing(Tile.COVERED)):
        for spot in lot.integers(-7, 8, (6, 2)) + grid.centre(cell):
            x, y = spot
            frame.pixels[y : y + 2, x - 2 : x + 2] = np.clip(np.add(SKIN.covered[::-1], 35), 0, 255)
    assert_read(labelled(frame, grid), truth, unknown=0.05)


def test_flags_rules_name_both_colours_and_framed_cells():
    tiles = position(FLAGS_LEVEL, 1, 0.6, lost=True).tiles.copy()
    found = tiles == Tile.FLAG
    tiles[tiles > 8] = Tile.COVERED
    tiles[found] = np.resize([Tile.RED, Tile.BLUE, Tile.BLUE], found.sum())
    frames = {cells_of(tiles == 2)[0]: "red", cells_of(tiles == Tile.BLUE)[0]: "blue"}
    rows = [
        np.hstack([flags_tile(28, tile, frames.get((r, c)), False) for c, tile in enumerate(row)])
        for r, row in enumerate(tiles.tolist())
    ]
    grid = Grid.even(Box(0, 0, 448, 448), 16, 16)
    labels = label_cells(propose(Frame(np.vstack(rows)), grid), None)
    assert labels.rules == "flags"
    assert_read(labels.board, Board(tiles), unknown=0.005)


def test_blurred_blue_flags_on_a_blue_ground_still_make_a_game_of_flags():
    tiles = position(FLAGS_LEVEL, 1, 0.6, lost=True).tiles.copy()
    found = tiles == Tile.FLAG
    tiles[tiles > 8] = Tile.COVERED
    tiles[found] = np.resize([Tile.RED, Tile.RED, Tile.BLUE], found.sum())
    rows = [
        np.hstack([flags_tile(28, tile, None, False) for tile in row]) for row in tiles.tolist()
    ]
    pixels = cv2.GaussianBlur(np.vstack(rows), (0, 0), 1.6)
    labels = label_cells(propose(Frame(pixels), Grid.even(Box(0, 0, 448, 448), 16, 16)), None)
    assert labels.rules == "flags"
    assert np.array_equal(labels.board.tiles[found], tiles[found])


def test_ornaments_that_our_click_uncovered_are_named_by_the_rules():
    truth = position(LEVEL, 5, 0.8)
    truth = Board(np.where(truth.covered, Tile.COVERED, truth.tiles))
    frame, grid = SKIN.screenshot(position(LEVEL, 5, 0))
    flag = SKIN.screenshot(Board(np.full((16, 16), Tile.FLAG)))[0].crop(grid.cell_box((3, 3)))
    for cell in cells_of(truth.opened):
        patch = frame.crop(grid.cell_box(cell)).pixels
        patch[:] = flag.pixels
        patch[14:18, 4 + 2 * truth.tiles[cell] :][:, :2] = 0
    proposal = propose(frame, grid)
    assert not label_cells(proposal, "classic").board.opened.any()
    assert_read(label_cells(with_open_cells(proposal, truth.opened), "classic").board, truth, 0.05)
