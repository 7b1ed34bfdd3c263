"""Pictures whose boards are known: NAME.png, with its labels in NAME.json."""

from __future__ import annotations

import json
from pathlib import Path
from typing import NamedTuple

from minebot.board import Board
from minebot.core.geometry import Box, Frame, Grid
from minebot.core.images import load_picture


class Labelled(NamedTuple):
    frame: Frame
    grid: Grid
    board: Board
    state: str


def load_labelled(picture: Path) -> Labelled:
    """The board is the labels' `rows` and `mines`, or else board text in NAME.txt."""
    labels = json.loads(picture.with_suffix(".json").read_text())
    if "rows" in labels:
        board = Board.from_rows(labels["rows"], labels["mines"])
    else:
        board = Board.from_text(picture.with_suffix(".txt").read_text())
    grid = Grid.even(Box(*labels["box"]), board.width, board.height)
    if "x_edges" in labels:
        grid = Grid(tuple(labels["x_edges"]), tuple(labels["y_edges"]))
    return Labelled(load_picture(picture), grid, board, labels["state"])
