"""Advice as the data that static/board.js draws, for the analyser and the review alike."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell, Tile, count_around
from minebot.display.advice import Advice
from minebot.solver import Floats

Data = dict[str, object]
# Odds travel in thousandths, with 0 and 1000 kept for proofs. board.js has the same constants.
_NO_MARK, _WRONG_FLAG, _FAR_FROM_CLUES = -1, -2, 2000


def odds_data(advice: Advice) -> Data:
    return {
        "headline": advice.headline,
        "warnings": advice.warnings,
        "odds": _runs(_odds(advice)),
        "farChance": advice.far_chance,
        "minesWanted": advice.mines_wanted,
    }


def reason_data(advice: Advice) -> Data:
    """The words, and the marks on the board that they speak of."""
    return {
        "reason": advice.paragraphs,
        "labels": [[*cell, letter] for cell, letter in advice.labels.items()],
        "shaded": advice.why.shared,
        "clues": sorted(advice.clues),
    }


def move_data(advice: Advice) -> Data:
    data: Data = {"move": advice.move}
    if advice.bomb_area:
        rows, columns = advice.bomb_area
        data["bomb"] = [[rows.start, columns.start], [rows.stop - 1, columns.stop - 1]]
    return data


def costs_data(board: Board, costs: Floats) -> Data:
    """The cost of a miss, in tenths of a mine."""
    tenths = np.nan_to_num(10 * costs, nan=_NO_MARK).round()
    return {"costs": _runs(np.where(board.covered, tenths, _NO_MARK).astype(np.int64))}


def _odds(advice: Advice) -> NDArray[np.int64]:
    board = advice.board
    odds = np.full(board.tiles.shape, _NO_MARK, np.int64)
    if advice.probabilities is None:
        return odds
    odds[board.covered] = np.clip(np.round(1000 * advice.probabilities[board.covered]), 1, 999)
    odds[board.covered & (count_around(board.opened) == 0)] += _FAR_FROM_CLUES

    def put(cells: Iterable[Cell], value: int) -> None:
        for cell in cells:
            odds[cell] = value

    put(advice.safe, 0)
    put(advice.mines, 1000)
    put((cell for cell in advice.mines if board.tiles[cell] == Tile.FLAG), _NO_MARK)
    put(advice.wrong_flags, _WRONG_FLAG)
    return odds


def _runs(values: NDArray[np.int64]) -> list[int]:
    """The values in reading order, as pairs of value and repeat count."""
    flat = values.ravel()
    starts = np.flatnonzero(np.diff(flat, prepend=flat[0] - 1))
    runs: list[int] = (
        np.column_stack([flat[starts], np.diff(starts, append=flat.size)]).ravel().tolist()
    )
    return runs
