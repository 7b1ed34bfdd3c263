"""A review as data for static/review.js, and as one HTML file that needs nothing else."""

from __future__ import annotations

import base64
import hashlib
import html
import io
import json
import re
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from math import ceil, isqrt
from string import Template

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board
from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.display import theme
from minebot.display.advice import Advice
from minebot.display.picture import for_viewing, to_image
from minebot.recording.coaching import Remark
from minebot.recording.model import Game, Moment, RecordingError, Source
from minebot.recording.moves import analysis_of
from minebot.recording.review import Review, advice_at, flags_rules_of, layout_of
from minebot.rules import Flags
from minebot.vision.cells import cut
from minebot.web.marks import Data, costs_data, move_data, odds_data, reason_data
from minebot.web.positions import Position, layout_data

MAX_GAMES = 200
_SCRIPTS = ("dom.js", "board.js", "review.js")
_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)


def check_page_size(numbers: Sequence[int]) -> None:
    if len(numbers) > MAX_GAMES:
        raise RecordingError(f"A page holds at most {MAX_GAMES} games: choose one with --game N.")


def review_page(source: Source, reviews: Sequence[Review]) -> str:
    script = _MODULE_SYNTAX.sub("", "\n".join(map(_asset, _SCRIPTS)))
    script += '\nshowReview(JSON.parse(byId("data").textContent));\n'
    return filled(
        "standalone.html",
        review_data(source, reviews),
        title=html.escape(source.title.encode(errors="replace").decode()),
        style=_asset("page.css") + _asset("review.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def filled(page: str, data: Data, **values: str) -> str:
    """A page with its data and the review's markup in their places.

    Users' text travels in the data, as JSON, and is set as text, so it can never become markup.
    """
    text = json.dumps(data, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_asset(page)).substitute(values, data=text, review=_asset("review.html"))


def _asset(name: str) -> str:
    return files(__package__).joinpath("static").joinpath(name).read_text(encoding="utf-8")


def review_data(source: Source, reviews: Sequence[Review]) -> Data:
    atlas = Atlas()
    games = [_game(source, review, atlas) for review in reviews]
    return {"title": source.title, "games": games, "atlases": atlas.sheets()}


def _game(source: Source, review: Review, atlas: Atlas) -> Data:
    game, layout = review.game, layout_of(review.game)
    scenes, squares = _pictures(source, game, atlas)
    flags = flags_rules_of(game)
    befores = [None, *(moment.board for moment in game.moments[:-1])]
    steps = [
        _step(moment, before, flags)
        | {"seconds": round(moment.seconds - game.moments[0].seconds, 2)}
        | {"play": play and asdict(play)}
        | picture
        for moment, before, play, picture in zip(
            game.moments, befores, review.plays, squares, strict=True
        )
    ]
    return {
        "number": game.number,
        "outcome": review.outcome,
        "figures": review.figures,
        "verdict": review.verdict and review.verdict._asdict(),
        "ratings": [asdict(rating) | {"luck": rating.luck} for rating in review.ratings],
        "coaching": [
            {"title": each.title, "remarks": [_remark(game, remark) for remark in each.remarks]}
            for each in review.coaching
        ],
        "scenes": scenes,
        "steps": steps,
        "layout": None if layout is None else layout_data(layout),
    }


def _remark(game: Game, remark: Remark) -> Data:
    """With the proof of the cell that it names, which need not be the step's own move."""
    data: Data = {"text": remark.text, "step": remark.step}
    analysis = None if remark.step is None else analysis_of(game.moments[remark.step])
    if analysis and remark.cell:
        advice = Advice(analysis.board, "", analysis.explain(remark.cell), move=remark.cell)
        data["proof"] = reason_data(advice) | move_data(advice)
    return data


def _pictures(source: Source, game: Game, atlas: Atlas) -> tuple[list[Data], list[Data]]:
    """The scenes, and each step's part in one. A game of clicks has none: the page draws it."""
    if game.moments[0].scene is None:
        return [], [{} for _ in game.moments]
    scenes, steps = list[Data](), list[Data]()
    canvas, frame_box = None, None
    for moment, (frame, grid) in zip(game.moments, source.frames(game), strict=True):
        if canvas is None or (canvas.grid, frame_box) != (grid, frame.box):
            canvas, frame_box = SceneSquares(frame, grid, atlas), frame.box
            scenes.append(_scene(canvas))
        squares = canvas.changes(for_viewing(frame, grid, moment.board))
        steps.append({"scene": len(scenes) - 1, "squares": squares})
    return scenes, steps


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


def _step(moment: Moment, before: Board | None, flags: Flags | None) -> Data:
    """`flags` stands in where a match's moment states no rules."""
    rules = moment.rules if isinstance(moment.rules, Flags) else flags or moment.rules
    advice, board = advice_at(moment), moment.board
    step = odds_data(advice) | reason_data(advice) | move_data(advice)
    step |= {
        "rows": _changed_rows(board, before),
        "settings": Position(board, rules).settings(),
        "isOver": moment.state in ("won", "lost"),
        "clicked": [cell for kind, cell in moment.actions if kind != "mark"],
    }
    analysis = analysis_of(moment) if advice.mines_wanted and not advice.mines else None
    if analysis and advice.probabilities is not None and analysis.miss_cost is not None:
        step |= costs_data(board, analysis.miss_cost)
    return step


def _changed_rows(board: Board, before: Board | None) -> Sequence[str | None]:
    """None for a row that is as it was."""
    if before is None or before.tiles.shape != board.tiles.shape:
        return board.rows
    return [None if row == old else row for row, old in zip(board.rows, before.rows, strict=True)]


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
    return png_address(pixels.swapaxes(1, 2).reshape(across * block, across * block, 3))


def png_address(pixels: Pixels) -> str:
    file = io.BytesIO()
    to_image(pixels).save(file, "PNG")
    return "data:image/png;base64," + base64.b64encode(file.getvalue()).decode()
