"""Mine layouts as .mbf files: width, height, a two-byte mine count, then x and y for each mine."""

from __future__ import annotations

import struct
from pathlib import Path

import numpy as np

from minebot.board import Mask, name_cell
from minebot.errors import BoardError, MinebotError
from minebot.rules import check_size

_HEADER = struct.Struct(">BBH")
_LONGEST = _HEADER.size + 2 * 0xFFFF


def encode_mbf(mines: Mask) -> bytes:
    height, width = mines.shape
    check_size(width, height)
    places = np.argwhere(mines)[:, ::-1].astype(np.uint8)
    return _HEADER.pack(width, height, len(places)) + places.tobytes()


def decode_mbf(data: bytes) -> Mask:
    if len(data) < _HEADER.size:
        raise BoardError("It is too short to hold a board's size.")
    width, height, count = _HEADER.unpack_from(data)
    length = _HEADER.size + 2 * count
    if len(data) != length:
        raise BoardError(f"Its header calls for {length} bytes, but it has another length.")
    check_size(width, height, count)
    if count == width * height:
        raise BoardError("It leaves no cell to open.")
    mines = np.zeros((height, width), np.bool_)
    for column, row in struct.iter_unpack("BB", data[_HEADER.size :]):
        if row >= height or column >= width:
            raise BoardError(f"Its mine at {name_cell((row, column))} is off the board.")
        if mines[row, column]:
            raise BoardError(f"It has two mines at {name_cell((row, column))}.")
        mines[row, column] = True
    return mines


def read_mbf(path: Path) -> Mask:
    try:
        with path.open("rb") as file:
            return decode_mbf(file.read(_LONGEST + 1))
    except OSError as error:
        raise MinebotError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
    except BoardError as error:
        raise BoardError(f"{path} is no usable .mbf layout. {error} Export it again.") from None
