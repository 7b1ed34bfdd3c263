import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from minebot.board import Board, Tile
from minebot.core.geometry import Box, Frame
from minebot.errors import MinebotError
from minebot.eyes import SearchOptions, find_board
from minebot.rules import Level
from minebot.skins.model import Skin, Template
from minebot.vision.cells import Patch
from minebot.vision.extent import find_extent
from minebot.vision.locator import find_lattices
from minebot.vision.matching import Matcher
from minebot.vision.skin_builder import calibrate_labelled
from tests.support.screens import rescaled, screen, shipped

DIGITS = range(1, 9)


def printed(digit, size, glyph=0.7):
    """A tile whose digits all have one colour, so that only their shapes tell them apart."""
    image = Image.new("RGB", (size, size), (220, 220, 220))
    draw = ImageDraw.Draw(image)
    draw.line([(0, size), (0, 0), (size, 0)], "grey")
    draw.text((size / 2, size / 2), str(digit), "black", ImageFont.load_default(size * glyph), "mm")
    return np.asarray(image)


@pytest.mark.parametrize(("size", "glyph"), [(18, 0.7), (64, 0.7), (48, 0.5), (24, 0.85)])
def test_a_look_serves_at_other_sizes_of_cell_and_glyph(size, glyph):
    matcher = Matcher([Template(digit, printed(digit, 32)) for digit in DIGITS], size)
    patches = [Patch(printed(digit, size, glyph)) for digit in DIGITS]
    assert matcher.match(patches).tiles.tolist() == list(DIGITS)


@pytest.mark.parametrize("size", [16, 32, 64])
@pytest.mark.parametrize("unlearnt", range(3, 9))
def test_an_unlearnt_digit_is_unreadable(unlearnt, size):
    templates = [Template(digit, printed(digit, 32)) for digit in DIGITS if digit != unlearnt]
    matches = Matcher(templates, size).match([Patch(printed(unlearnt, size))])
    assert (matches.tiles[0], matches.confidence[0]) == (Tile.UNREADABLE, 0)


def test_a_digit_hidden_by_the_overlay_is_not_a_zero():
    templates = shipped()["xdemineur"].templates
    two = next(template.pixels for template in templates if template.tile == 2)
    hidden = np.zeros(two.shape[:2], bool)
    hidden[1:-2, 1:-2] = True
    assert Matcher(templates, len(two)).match([Patch(two, hidden)]).tiles[0] == Tile.UNREADABLE


@pytest.mark.parametrize("name", ["winemine/won", "kmines/small", "gnome-mines/fresh-expert"])
def test_grids_are_found_without_a_skin(name):
    frame, grid, _, _ = screen(name)
    found = find_extent(frame, next(next(find_lattices(frame))).grid).proposal.grid
    assert (found.columns, found.rows) == (grid.columns, grid.rows)
    assert np.abs(np.subtract(found.x_edges, grid.x_edges)).max() < 1.5


def test_a_labelled_picture_teaches_a_skin_that_reads_another():
    taught, other = screen("sgt-mines/beginner"), screen("sgt-mines/won")
    skin = calibrate_labelled(Skin("mine", ()), taught.frame, taught.board)
    assert skin.levels == (Level(9, 9, 10),)
    for scale in (1, 2):
        frame = rescaled(other.frame, scale)
        assert find_board(frame, SearchOptions([skin])).read(frame).board.rows == other.board.rows


def test_labels_that_do_not_fit_the_picture_are_refused():
    frame, _, board, _ = screen("winemine/fresh-beginner")
    tiles = board.tiles.copy()
    tiles[4, 4] = 3
    blank = Skin("mine", ())
    with pytest.raises(MinebotError, match="does not fit the picture"):
        calibrate_labelled(blank, frame, Board(tiles))
    with pytest.raises(MinebotError, match="no grid of 16x16"):
        calibrate_labelled(blank, frame, Board.fresh(16, 16))
    with pytest.raises(MinebotError, match="outside the picture"):
        calibrate_labelled(blank, Frame(frame.pixels), board, Box(900, 0, 50, 50))
