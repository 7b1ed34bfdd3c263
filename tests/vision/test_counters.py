import numpy as np
import pytest

from minebot.board import Board, Tile
from minebot.core.geometry import Box, Frame, Grid
from minebot.game.artwork import readout
from minebot.skins.model import Area, Counter
from minebot.vision.counter import find_counters, read_numbers
from minebot.vision.totals import CounterWatcher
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


def numbers(frame, lettering):
    return [each.number for each in read_numbers(frame, frame.box, lettering)]


@pytest.mark.parametrize("text", ["010", "123", "456", "789", "-05", "111", "0099"])
def test_segments(text):
    assert numbers(display(text), "segments") == [int(text)]


@pytest.mark.parametrize("text", ["010", "123", "456", "789", "-05", "111"])
@pytest.mark.parametrize("cell", [14, 32, 58, 90])
def test_print(text, cell):
    assert numbers(Frame(readout(cell, text)), "print") == [int(text)]


def test_a_display_that_is_cut_hidden_or_full_gives_no_number():
    shown = display("140")
    hidden = np.zeros(shown.pixels.shape[:2], bool)
    hidden[10:14, 20:24] = True
    assert numbers(Frame(shown.pixels[:, :36]), "segments") == []
    assert numbers(Frame(shown.pixels, hidden=hidden), "segments") == []
    assert numbers(display("999"), "segments") == []


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("winemine/beginner", ("segments", 6, None)),
        ("xdemineur/new-game", ("segments", 13, None)),
        ("kmines/won", ("print", 10, 10)),
        ("sgt-mines/beginner", ("print", 8, 10)),
    ],
)
def test_the_counter_of_an_unknown_game_is_among_the_numbers_found(name, shown):
    frame, grid, board, _ = screen(name)
    found = {(s.counter.lettering, s.number, s.total): s for s in find_counters(frame, grid)}
    watcher = CounterWatcher((found[shown].counter,), grid)
    assert watcher.total(frame, board) == board.mine_count


class TestWatching:
    GRID = Grid.even(Box(0, 40, 160, 160), 10, 10)

    def watcher(self):
        area = Area.of(display("000").box, self.GRID)
        return CounterWatcher((Counter("mines-left", "segments", area),), self.GRID)

    def board(self, flags=0, corner=1):
        tiles = np.full((10, 10), Tile.COVERED)
        tiles.flat[:flags], tiles[9, 9] = Tile.FLAG, corner
        return Board(tiles)

    def test_flags_are_allowed_for(self):
        assert self.watcher().total(display("-02"), self.board(flags=12)) == 10

    def test_a_counter_that_lags_behind_a_flag_gives_no_wrong_total(self):
        watcher = self.watcher()
        looks = [("010", 0), ("010", 1), ("009", 1)]
        totals = [watcher.total(display(text), self.board(flags)) for text, flags in looks]
        assert totals == [10, None, 10]

    def test_an_unreadable_cell_may_be_a_flag(self):
        assert self.watcher().total(display("009"), self.board(corner=Tile.UNREADABLE)) is None

    def test_a_total_is_kept_through_a_game_but_not_into_the_next(self):
        watcher, dark = self.watcher(), Frame(np.zeros((29, 47, 3), np.uint8))
        watcher.total(display("010"), self.board())
        assert watcher.total(dark, self.board(flags=2)) == 10
        assert watcher.total(dark, Board.fresh(10, 10)) is None
