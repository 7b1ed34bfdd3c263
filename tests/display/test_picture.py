from dataclasses import replace

import numpy as np
import pytest

from minebot.board import Board
from minebot.brain import analyze
from minebot.core.geometry import Box, Grid
from minebot.core.images import load_picture
from minebot.display import theme
from minebot.display.advice import AdviceOptions, advice_on
from minebot.display.annotations import Layer, draw_marks
from minebot.display.picture import annotate, draw_board, for_viewing
from minebot.eyes import BoardReader, SearchOptions, find_board
from tests.support.screens import DATA, shipped

BOARD = Board.from_text("5x3x3\n001..\n001..\n001..")


def marks(pitch, board=BOARD, **options):
    grid = Grid.even(Box(10, 10, 5 * pitch, 3 * pitch), 5, 3)
    layer = Layer(Box(0, 0, 5 * pitch + 20, 3 * pitch + 20))
    draw_marks(layer, advice_on(analyze(board), AdviceOptions(**options)), grid)
    alpha = np.asarray(layer.image)[..., 3]
    return alpha, alpha[10:-10, 10:-10].reshape(3, pitch, 5, pitch).swapaxes(1, 2) > 0


@pytest.mark.parametrize("pitch", [15, 16, 20, 26, 40, 60])
def test_marks_are_solid_and_leave_most_of_every_cell_to_the_eyes(pitch):
    alpha, cells = marks(pitch, Board.from_text("5x3x3\n1..11\n.....\n..1.."), explain=(0, 0))
    assert set(np.unique(alpha)) == {0, 255}
    assert cells[2].mean(axis=(1, 2)).max() < 0.5
    chance = cells[2, 3]
    assert chance[: pitch // 2].any()
    assert not chance[pitch // 2 + 1 :].any()


@pytest.mark.parametrize(
    "name", ["winemine/beginner", "kmines/small", "gnome-mines/hovered", "sgt-mines/pink-34px"]
)
def test_the_eyes_read_a_game_through_letters_shading_and_odds(name):
    frame = load_picture(DATA / "screens" / f"{name}.png")
    found = find_board(frame, SearchOptions([shipped()[name.split("/")[0]]]))
    board = BoardReader(found.skin, found.grid).read(frame).board
    analysis = analyze(board)
    hardest = max(analysis.safe, key=lambda cell: analysis.explain(cell).difficulty)
    layer = Layer(frame.box)
    draw_marks(layer, advice_on(analysis, AdviceOptions(explain=hardest)), found.grid)
    hidden = np.asarray(layer.image)[..., 3] > 0
    marked = replace(frame, pixels=frame.pixels * ~hidden[..., None], hidden=hidden)
    assert BoardReader(found.skin, found.grid).read(marked).board.rows == board.rows


def test_far_cells_share_one_line_and_unreadable_cells_are_marked():
    assert not marks(23)[1][2, 4, 4:, 4:].any()
    assert advice_on(analyze(BOARD), AdviceOptions()).far_chance == pytest.approx(2 / 3)
    picture = annotate(advice_on(analyze(Board.from_text("1.\n.!")), AdviceOptions()))
    assert theme.ODD in dict(map(reversed, picture.getcolors(1 << 20)))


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
        annotate(advice_on(analyze(BOARD), AdviceOptions(level))) for level in ("odds", "hint")
    )
    assert theme.SAFE in dict(map(reversed, full.getcolors(1 << 20)))
    assert theme.SAFE not in dict(map(reversed, hint.getcolors(1 << 20)))
