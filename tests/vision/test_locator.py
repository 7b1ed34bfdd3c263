"""Finding grids, and following their lines."""

import numpy as np
import pytest

from minebot.core.geometry import Frame, Grid
from minebot.vision.extent import find_extent
from minebot.vision.locator import find_lattices
from minebot.vision.spacing import snapped

ORIGIN = 57


def ruled(widths, heights):
    """A page with a grid of these cells, and that grid."""
    xs, ys = (ORIGIN + np.cumsum([0, *sizes]) for sizes in (widths, heights))
    left, right, top, bottom = (round(each) for each in (xs[0], xs[-1], ys[0], ys[-1]))
    pixels = np.full((bottom + 80, right + 80, 3), 235, np.uint8)
    pixels[top:bottom, left:right] = 180
    pixels[top:bottom, xs.round().astype(int)] = pixels[ys.round().astype(int), left:right] = 70
    return Frame(pixels), Grid(tuple(xs.tolist()), tuple(ys.tolist()))


def find_grids(frame):
    found = (lattice.grid for lattices in find_lattices(frame) for lattice in lattices)
    return [find_extent(frame, grid).proposal.grid for grid in found]


def assert_on_the_lines(found, grid):
    assert found.shape == grid.shape
    assert np.allclose(found.x_edges + found.y_edges, grid.x_edges + grid.y_edges, atol=1.5)


@pytest.mark.parametrize("side", [10, 16, 23.4, 41.7, 120])
def test_square_cells_of_any_size(side):
    frame, grid = ruled([side] * 11, [side] * 8)
    assert_on_the_lines(find_grids(frame)[0], grid)


@pytest.mark.parametrize(("width", "height"), [(64, 36), (34, 31), (19, 27)])
def test_oblong_cells(width, height):
    frame, grid = ruled([width] * 9, [height] * 9)
    assert_on_the_lines(find_grids(frame)[0], grid)


def test_noise_has_no_grid():
    assert not find_grids(Frame(np.random.default_rng(0).integers(0, 256, (300, 400, 3), np.uint8)))


def test_lines_are_followed_when_a_column_widens():
    frame, grid = ruled([30] * 9, [30] * 9)
    assert snapped(frame, grid) is None
    frame, wider = ruled([30, 30, 37, *[30] * 6], [30] * 9)
    assert_on_the_lines(snapped(frame, grid), wider)
