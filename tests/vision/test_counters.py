import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from minebot.board import Board, Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.game.artwork import readout
from minebot.skins.model import Area, Counter
from minebot.vision.counter import CounterReader, find_counters, find_total, read_numbers
from tests.support.screens import screen

SEGMENTS = dict(
    zip(
        "0123456789-",
        [
            "abcdef",
            "bc",
            "abdeg",
            "abcdg",
            "bcfg",
            "acdfg",
            "acdefg",
            "abc",
            "abcdefg",
            "abcdfg",
            "g",
        ],
        strict=True,
    )
)
BARS = {
    "a": np.s_[0:3, 1:10],
    "b": np.s_[1:10, 8:11],
    "c": np.s_[11:20, 8:11],
    "d": np.s_[18:21, 1:10],
    "e": np.s_[11:20, 0:3],
    "f": np.s_[1:10, 0:3],
    "g": np.s_[9:12, 1:10],
}


def display(text):
    """Red segments, with the unlit ones faintly there."""
    pixels = np.zeros((29, 13 * len(text) + 8, 3), np.uint8)
    for place, symbol in enumerate(text):
        for bars, red in ((BARS, 90), (SEGMENTS[symbol], 255)):
            for bar in bars:
                pixels[4:, 4 + 13 * place :, 2][BARS[bar]] = red
    return Frame(pixels)


def numbers(frame):
    return [each.number for each in read_numbers(frame, frame.box)]


@pytest.mark.parametrize("text", ["010", "123", "456", "789", "-05", "111", "0099"])
def test_segments(text):
    assert numbers(display(text)) == [int(text)]


@pytest.mark.parametrize("text", ["010", "123", "456", "789", "-05", "111"])
@pytest.mark.parametrize("cell", [14, 32, 58, 90])
def test_print(text, cell):
    assert numbers(Frame(readout(cell, text))) == [int(text)]


@pytest.mark.parametrize("text", ["200", "40", "186"])
@pytest.mark.parametrize("side", ["top", "bottom"])
def test_a_number_is_whole_beside_a_coloured_frame_that_runs_out_of_the_picture(text, side):
    is_lit = np.pad(display(text).pixels[..., 2:] == 255, ((6, 6), (40, 40), (0, 0)))
    pixels = np.where(is_lit, (0, 204, 255), (0, 102, 0)).astype(np.uint8)
    pixels[np.s_[:33] if side == "top" else np.s_[8:], 30:33] = (255, 60, 0)
    assert numbers(Frame(pixels)) == [int(text)]


def test_a_display_that_is_cut_hidden_or_full_gives_no_number():
    shown = display("140")
    hidden = np.zeros(shown.pixels.shape[:2], bool)
    hidden[10:14, 20:24] = True
    assert numbers(Frame(shown.pixels[:, :36])) == []
    assert numbers(Frame(shown.pixels, hidden=hidden)) == []
    assert numbers(display("999")) == []


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("winemine/beginner", (6, None)),
        ("xdemineur/new-game", (13, None)),
        ("kmines/won", (10, 10)),
        ("sgt-mines/beginner", (8, 10)),
    ],
)
def test_the_counter_of_an_unknown_game_is_among_the_numbers_found(name, shown):
    frame, grid, board, _ = screen(name)
    found = {(s.number, s.total): s for s in find_counters(frame, grid)}
    watcher = CounterReader((found[shown].counter,), grid)
    assert watcher.total(frame, board) == board.mine_count


def window(*texts, size=(9, 9), flags=0, corner=Tile.COVERED):
    """A board at (200, 100), and texts at their x and y, in a typeface that was not trained on."""
    image = Image.new("RGB", (640, 420), "#e8e8e8")
    for x, y, text in texts:
        if text.startswith("="):
            image.paste(Image.fromarray(display(text[1:]).pixels[..., ::-1]), (x, y))
        else:
            ImageDraw.Draw(image).text((x, y), text, "#202020", ImageFont.load_default(17))
    tiles = np.full(size[::-1], Tile.COVERED)
    tiles.flat[:flags], tiles[-1, -1] = Tile.FLAG, corner
    grid = Grid.even(Box(200, 100, 24 * size[0], 24 * size[1]), *size)
    return Frame(np.ascontiguousarray(np.asarray(image)[..., ::-1])), grid, Board(tiles)


def above(*texts):
    return [(200 + 160 * place, 62, text) for place, text in enumerate(texts)]


@pytest.mark.parametrize(
    ("texts", "flags", "mines"),
    [
        (above("Mines: 15"), 0, 15),
        (above("Flags left: 12", "Time: 10"), 3, 15),
        (above("14 mines left"), 2, 16),
        (above("Mines: 7"), 3, 10),
        (above("Mines: 15", "Flags: 3"), 3, 15),
        (above("10/10"), 0, 10),
        (above("12 / 15"), 3, 15),
        (above("Marked: 3/15", "Score: 10"), 3, 15),
        (above("=008", "=021"), 2, 10),
        (above("=017", "=214"), 0, 17),
        (above("10", "01:15"), 0, 10),
        ([*above("Mines: 15"), (500, 390, "Mines: 12")], 0, 15),
    ],
)
def test_a_total_is_found_and_a_second_witness_makes_it_certain(texts, flags, mines):
    frame, grid, board = window(*texts, flags=flags)
    total = find_total(frame, grid, board)
    is_usual, is_ratio = mines == 10, "/" in texts[0][2]
    assert total[:2] == (mines, is_usual or is_ratio)
    assert CounterReader((total.counter,), grid).total(frame, board) == mines


@pytest.mark.parametrize(
    ("texts", "flags"),
    [
        (above("10"), 0),
        (above("=015", "=010"), 0),
        (above("=015", "=021"), 0),
        (above("Mines: 15"), 3),
        (above("Mines: 10"), 3),
        (above("Mines: 15", "Mines: 12"), 0),
    ],
)
def test_a_number_that_could_mean_something_else_is_only_assumed(texts, flags):
    assert not find_total(*window(*texts, flags=flags)).is_certain


@pytest.mark.parametrize(
    "text", ["Time: 10", "Score: 10", "Level 0/10", "00:10", "Flags: 5", "Mines: 90", "17", ""]
)
def test_what_is_no_total_gives_none(text):
    assert find_total(*window(*above(text), size=(9, 10), flags=5)) is None


def test_an_unreadable_cell_leaves_the_mines_left_short_of_a_total():
    total = find_total(*window(*above("Flags left: 15"), corner=Tile.UNREADABLE))
    assert total[:2] == (15, False)


def test_in_flags_the_counter_stands_beside_two_scores():
    frame, grid, _ = window((140, 110, "12"), (140, 190, "32"), (140, 270, "7"))
    tiles = np.full((16, 16), Tile.COVERED)
    tiles[0, :12], tiles[1, :7] = Tile.RED, Tile.BLUE
    assert find_total(frame, Grid.even(grid.box, 16, 16), Board(tiles))[:2] == (51, True)


@pytest.mark.parametrize(
    ("name", "has_a_second_witness"),
    [("kmines/won", True), ("sgt-mines/beginner", True), ("xdemineur/new-game", False)],
)
def test_real_games_give_their_total_without_a_skin(name, has_a_second_witness):
    frame, grid, board, _ = screen(name)
    total = find_total(frame, grid, Board(board.tiles))
    assert total[:2] == (board.mine_count, has_a_second_witness)


class TestWatching:
    GRID = Grid.even(Box(0, 40, 160, 160), 10, 10)

    def watcher(self):
        area = Area.of(display("000").box, self.GRID)
        return CounterReader((Counter("mines-left", "segments", area),), self.GRID)

    def board(self, flags=0, corner=1):
        tiles = np.full((10, 10), Tile.COVERED)
        tiles.flat[:flags], tiles[9, 9] = Tile.FLAG, corner
        return Board(tiles)

    def test_a_counter_is_read_only_when_its_pixels_change(self, monkeypatch):
        watcher = self.watcher()
        watcher.total(display("010"), self.board())
        monkeypatch.setattr("minebot.vision.counter.read_text", None)
        assert watcher.total(display("010"), self.board()) == 10

    def test_flags_are_allowed_for(self):
        assert self.watcher().total(display("-02"), self.board(flags=12)) == 10

    def test_a_counter_that_lags_behind_a_flag_gives_no_wrong_total(self):
        watcher = self.watcher()
        looks = [("010", 0), ("010", 1), ("009", 1)]
        totals = [watcher.total(display(text), self.board(flags)) for text, flags in looks]
        assert totals == [10, None, 10]

    def test_a_new_games_total_is_kept_only_once_it_has_been_read_in_play(self):
        watcher, half_drawn = self.watcher(), display("002")
        blank = Frame(np.zeros_like(half_drawn.pixels))
        assert watcher.total(half_drawn, self.board(corner=Tile.COVERED)) == 2
        looks = [blank, display("020"), blank]
        assert [watcher.total(frame, self.board()) for frame in looks] == [None, 20, 20]

    def test_an_unreadable_cell_may_be_a_flag(self):
        assert self.watcher().total(display("009"), self.board(corner=Tile.UNREADABLE)) is None

    def test_a_total_is_kept_through_a_game_but_not_into_the_next(self):
        watcher, dark = self.watcher(), Frame(np.zeros((29, 47, 3), np.uint8))
        watcher.total(display("010"), self.board())
        assert watcher.total(dark, self.board(flags=2)) == 10
        assert watcher.total(dark, Board.fresh(10, 10)) is None
