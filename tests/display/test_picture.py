from dataclasses import replace

import numpy as np
import pytest

from minebot.board import Board
from minebot.brain import analyze
from minebot.core.geometry import Box, Grid
from minebot.display import theme
from minebot.display.advice import AdviceOptions, advice_on
from minebot.display.annotations import Layer, draw_marks
from minebot.display.picture import annotate, draw_board, for_viewing

BOARD = Board.from_text("5x3x3\n001..\n001..\n001..")


def marks(pitch, **options):
    grid = Grid.even(Box(10, 10, 5 * pitch, 3 * pitch), 5, 3)
    layer = Layer(Box(0, 0, 5 * pitch + 20, 3 * pitch + 20))
    draw_marks(layer, advice_on(analyze(BOARD), AdviceOptions(**options)), grid)
    alpha = np.asarray(layer.image)[..., 3]
    return alpha, alpha[10:-10, 10:-10].reshape(3, pitch, 5, pitch).swapaxes(1, 2) > 0


@pytest.mark.parametrize("pitch", [15, 16, 20, 26, 40, 60])
def test_marks_are_solid_and_leave_most_of_every_cell_to_the_eyes(pitch):
    alpha, cells = marks(pitch)
    assert set(np.unique(alpha)) == {0, 255}
    assert cells.mean(axis=(2, 3)).max() < 0.5
    chance = cells[2, 4]
    assert chance[: pitch // 2].any()
    assert not chance[pitch // 2 + 1 :].any()


def test_the_reading_goes_in_the_lower_left_only_when_asked_for():
    assert not marks(16)[1][0, 0].any()
    rows, columns = np.nonzero(marks(16, show_reading=True)[1][0, 0])
    assert rows.min() > 8 > columns.max()


def test_a_hole_left_by_the_overlay_is_filled_from_a_like_cell():
    frame, grid = draw_board(BOARD, flags_rules=False)
    holed = replace(
        frame, pixels=frame.pixels.copy(), hidden=np.zeros(frame.pixels.shape[:2], bool)
    )
    corner = holed.crop(grid.cell_box((1, 2))._replace(width=20, height=20))
    corner.pixels[:], corner.hidden[:] = 0, True
    assert np.array_equal(for_viewing(holed, grid, BOARD).pixels, frame.pixels)


def test_every_kind_of_tile_is_drawn_differently():
    board = Board.from_text("012345678.F?*XRB!")
    frame, grid = draw_board(board, flags_rules=False)
    assert len({frame.crop(grid.cell_box((0, n))).pixels.tobytes() for n in range(17)}) == 17


def test_a_hint_draws_less_than_full_advice():
    full, hint = (
        annotate(advice_on(analyze(BOARD), AdviceOptions(hint=on))) for on in (False, True)
    )
    assert theme.SAFE in dict(map(reversed, full.getcolors(1 << 20)))
    assert theme.SAFE not in dict(map(reversed, hint.getcolors(1 << 20)))
