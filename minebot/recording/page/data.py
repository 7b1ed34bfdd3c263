"""A review as the plain data that the page's script draws."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from minebot.board import Cell, Tile, count_around
from minebot.display.advice import Advice
from minebot.display.picture import for_viewing
from minebot.recording.judging import analysis_of
from minebot.recording.model import Moment, Source
from minebot.recording.page.atlas import Atlas, Canvas
from minebot.recording.review import Review, advice_at

Data = dict[str, object]

# Odds travel in thousandths, with 0 and 1000 kept for proofs. review.js has the same constants.
_NO_MARK, _WRONG_FLAG, _FAR_FROM_CLUES = -1, -2, 2000


def game_data(source: Source, review: Review, atlas: Atlas) -> Data:
    game = review.game
    scenes: list[Data] = []
    steps: list[Data] = []
    canvas, frame_box = None, None
    pictures = source.frames(game)
    for moment, play, (frame, grid) in zip(game.moments, review.plays, pictures, strict=True):
        if canvas is None or (canvas.grid, frame_box) != (grid, frame.box):
            canvas, frame_box = Canvas(frame, grid, atlas), frame.box
            scenes.append(_scene(canvas))
        step = _step(moment) | {
            "seconds": round(moment.seconds - game.moments[0].seconds, 2),
            "scene": len(scenes) - 1,
            "squares": canvas.changes(for_viewing(frame, grid, moment.board)),
            "play": play and asdict(play),
        }
        steps.append(step)
    return {
        "number": game.number,
        "outcome": review.outcome,
        "figures": review.figures,
        "verdict": review.verdict and review.verdict._asdict(),
        "ratings": [asdict(rating) | {"luck": rating.luck} for rating in review.ratings],
        "scenes": scenes,
        "steps": steps,
    }


def _scene(canvas: Canvas) -> Data:
    left, top, width, height = canvas.visible
    return {
        "size": [width, height],
        "origin": [canvas.box.left - left, canvas.box.top - top],
        "block": canvas.block,
        "across": canvas.columns,
        "xs": [round(x) - left for x in canvas.grid.x_edges],
        "ys": [round(y) - top for y in canvas.grid.y_edges],
    }


def _step(moment: Moment) -> Data:
    advice = advice_at(moment)
    step: Data = {
        "headline": advice.headline,
        "reason": advice.reason,
        "warnings": advice.warnings,
        "odds": _runs(_odds(advice)),
        "move": advice.move,
        "clues": sorted(advice.clues),
        "clicked": [cell for kind, cell in moment.actions if kind != "mark"],
        "minesWanted": advice.mines_wanted,
    }
    if advice.bomb_area:
        rows, columns = advice.bomb_area
        step["bomb"] = [[rows.start, columns.start], [rows.stop - 1, columns.stop - 1]]
    analysis = analysis_of(moment) if advice.mines_wanted and not advice.mines else None
    if analysis and advice.probabilities is not None and analysis.miss_cost is not None:
        tenths = np.nan_to_num(10 * analysis.miss_cost, nan=_NO_MARK).round()
        step["costs"] = _runs(np.where(moment.board.covered, tenths, _NO_MARK).astype(np.int64))
    return step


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
