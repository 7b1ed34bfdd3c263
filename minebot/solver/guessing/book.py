"""The opening book: guesses for the commonest early positions, searched deeply in advance.

A line of book.txt holds a level, the open cells as row,column=digit, the guess and its score.
"""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np

from minebot.board import Cell
from minebot.solver import Tiles

BOOK_FILE = Path(__file__).with_name("book.txt")
MOST_OPEN = 14


def book_move(tiles: Tiles, mines: int) -> tuple[Cell, float] | None:
    """`tiles` holds only digits and covered cells. Any mirror image of a position is found."""
    if np.count_nonzero(tiles <= 8) > MOST_OPEN:
        return None
    for key, (rows, columns) in mirrored_keys(tiles, mines):
        if entry := _entries().get(key):
            row, column, score = entry.replace(" ", ",").split(",")
            return (rows[int(row)], columns[int(column)]), float(score)
    return None


def mirrored_keys(tiles: Tiles, mines: int) -> Iterator[tuple[str, tuple[range, range]]]:
    """Each image's key, and which real row and column each of its own stands for."""
    height, width = tiles.shape
    places = np.flatnonzero(tiles <= 8)
    clues = list(zip(places.tolist(), tiles.ravel()[places].tolist(), strict=True))
    for rows in range(height), range(height)[::-1]:
        for columns in range(width), range(width)[::-1]:
            image = sorted((rows[at // width], columns[at % width], digit) for at, digit in clues)
            text = " ".join(f"{row},{column}={digit}" for row, column, digit in image)
            yield f"{width}x{height}x{mines} {text}", (rows, columns)


@cache
def _entries() -> dict[str, str]:
    lines = BOOK_FILE.read_text(encoding="ascii").splitlines()
    return {key: entry for key, _, entry in (line.partition(" > ") for line in lines)}
