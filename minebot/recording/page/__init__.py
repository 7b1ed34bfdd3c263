"""The review page: one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import hashlib
import html
import io
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from importlib.resources import files
from math import ceil, isqrt
from string import Template

import numpy as np
from numpy.typing import NDArray

from minebot.board import Cell, Tile, count_around
from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.display import theme
from minebot.display.advice import Advice
from minebot.display.picture import for_viewing, to_image
from minebot.recording.model import Moment, RecordingError, Source
from minebot.recording.moves import analysis_of
from minebot.recording.review import Review, advice_at
from minebot.vision.cells import cut

MAX_GAMES = 200
Data = dict[str, object]
# Odds travel in thousandths, with 0 and 1000 kept for proofs. review.js has the same constants.
_NO_MARK, _WRONG_FLAG, _FAR_FROM_CLUES = -1, -2, 2000


def check_page_size(numbers: Sequence[int]) -> None:
    if len(numbers) > MAX_GAMES:
        raise RecordingError(f"A page holds at most {MAX_GAMES} games: choose one with --game N.")


def review_page(source: Source, reviews: Sequence[Review]) -> str:
    """Text from a recording travels as JSON and is set as text, so it can never become markup."""
    atlas = Atlas()
    games = [game_data(source, review, atlas) for review in reviews]
    data = json.dumps({"games": games, "atlases": atlas.sheets()}, separators=(",", ":"))
    script = _asset("review.js")
    return Template(_asset("review.html")).substitute(
        title=html.escape(source.title.encode(errors="replace").decode()),
        style=_asset("review.css"),
        data=data.replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def game_data(source: Source, review: Review, atlas: Atlas) -> Data:
    game = review.game
    scenes: list[Data] = []
    steps: list[Data] = []
    canvas, frame_box = None, None
    pictures = source.frames(game)
    for moment, play, (frame, grid) in zip(game.moments, review.plays, pictures, strict=True):
        if canvas is None or (canvas.grid, frame_box) != (grid, frame.box):
            canvas, frame_box = SceneSquares(frame, grid, atlas), frame.box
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
        "coaching": [asdict(section) for section in review.coaching],
        "scenes": scenes,
        "steps": steps,
    }


def _scene(canvas: SceneSquares) -> Data:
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
        "reason": "\n".join(advice.paragraphs),
        "labels": [[*cell, letter] for cell, letter in advice.labels.items()],
        "shaded": advice.why.shared,
        "warnings": advice.warnings,
        "odds": _runs(_odds(advice)),
        "move": advice.move,
        "clues": sorted(advice.clues),
        "farChance": advice.far_chance,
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


class Atlas:
    def __init__(self) -> None:
        self._numbers: dict[int, dict[bytes, int]] = {}

    def number(self, square: Pixels) -> int:
        """A square's place on the sheet for its size."""
        known = self._numbers.setdefault(len(square), {})
        return known.setdefault(square.tobytes(), len(known))

    def sheets(self) -> dict[int, str]:
        """For each size of square, a PNG as a data address."""
        return {block: _sheet(block, list(known)) for block, known in self._numbers.items()}


class SceneSquares:
    """One scene's picture on the page, cut into squares along the board's cells."""

    def __init__(self, frame: Frame, grid: Grid, atlas: Atlas) -> None:
        self.grid, self.block, self._atlas = grid, max(round(grid.cell_size), 8), atlas
        self.visible = (frame.box | grid.box.grown(self.block // 4)).grown(1)
        board, block = grid.box, self.block
        left = board.left - block * ceil((board.left - self.visible.left) / block)
        top = board.top - block * ceil((board.top - self.visible.top) / block)
        self.columns = ceil((self.visible.right - left) / block)
        self._rows = ceil((self.visible.bottom - top) / block)
        self.box = Box(left, top, self.columns * block, self._rows * block)
        self._squares: NDArray[np.uint8] | None = None

    def changes(self, frame: Frame) -> list[int]:
        """The squares that differ from the last frame's, as pairs of place and atlas number."""
        pixels, unseen = cut(frame, self.box)
        pixels = pixels.copy()
        if unseen is not None:
            pixels[unseen] = theme.PANEL[::-1]
        shape = self._rows, self.block, self.columns, self.block, 3
        squares = pixels.reshape(shape).swapaxes(1, 2).reshape(-1, self.block, self.block, 3)
        changed = np.ones(len(squares), np.bool_)
        if self._squares is not None:
            changed = (squares != self._squares).reshape(len(squares), -1).any(axis=1)
        self._squares = squares
        places = np.flatnonzero(changed).tolist()
        return [value for place in places for value in (place, self._atlas.number(squares[place]))]


def _sheet(block: int, squares: list[bytes]) -> str:
    across = isqrt(len(squares) - 1) + 1
    data = b"".join(squares).ljust(across * across * len(squares[0]), b"\0")
    pixels = np.frombuffer(data, np.uint8).reshape(across, across, block, block, 3)
    file = io.BytesIO()
    to_image(pixels.swapaxes(1, 2).reshape(across * block, across * block, 3)).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
