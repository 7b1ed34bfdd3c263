import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from minebot.errors import BoardError, MinebotError
from minebot.game.field import deal, decode_mbf, encode_mbf, read_mbf
from minebot.rules import Level


def test_a_mine_is_written_as_x_then_y():
    mines = np.zeros((2, 3), bool)
    mines[1, 2] = True

    assert encode_mbf(mines) == bytes([3, 2, 0, 1, 2, 1])


@pytest.mark.parametrize("level", [Level(30, 16, 99), Level(200, 200, 39_999), Level(1, 1, 0)])
def test_a_layout_survives_a_round_trip(level, tmp_path):
    mines = deal(level, np.random.default_rng(0))
    (tmp_path / "a.mbf").write_bytes(encode_mbf(mines))

    assert np.array_equal(read_mbf(tmp_path / "a.mbf"), mines)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ([], "too short"),
        ([3, 3, 0, 2, 0, 0], "calls for 8 bytes"),
        ([3, 3, 0, 0, 0, 0], "calls for 4 bytes"),
        ([3, 3, 0, 1, 3, 0], "row 1, column 4 is off the board"),
        ([3, 3, 0, 2, 1, 1, 1, 1], "two mines"),
        ([0, 3, 0, 0], "not supported"),
        ([255, 3, 0, 0], "not supported"),
        ([1, 1, 0, 1, 0, 0], "no cell to open"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(data, complaint, tmp_path):
    (tmp_path / "bad.mbf").write_bytes(bytes(data))

    with pytest.raises(BoardError, match=rf"bad\.mbf.*{complaint}"):
        read_mbf(tmp_path / "bad.mbf")


def test_a_missing_file(tmp_path):
    with pytest.raises(MinebotError, match="Cannot read"):
        read_mbf(tmp_path / "none.mbf")


@given(st.integers(0, 9), st.integers(0, 255), st.integers(0, 12))
def test_damage_gives_an_error_or_a_true_layout(place, byte, length):
    data = bytearray([4, 5, 0, 3, 0, 0, 3, 4, 2, 2, 1, 1])
    data[place] = byte
    try:
        mines = decode_mbf(bytes(data[:length]))
    except BoardError:
        return
    assert (mines.shape, mines.sum()) == ((data[1], data[0]), data[3])
