"""What a person gives the page: a screenshot, board text, a mine layout or a replay."""

from __future__ import annotations

import io
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath

import numpy as np

from minebot.board import Board, Tile, cells_of, margins
from minebot.core.files import check_is_text
from minebot.core.flags_rules import rules_said_in
from minebot.core.geometry import Box, Frame
from minebot.core.images import NotAPicture, decode_picture
from minebot.core.text import decode
from minebot.errors import BoardError, MinebotError
from minebot.eyes import NoBoard, Observation, SeveralBoards
from minebot.game.field import decode_mbf, level_of
from minebot.playing.tactics import RuleOptions
from minebot.recording.replay_file import MAX_FILE_BYTES, READERS, ReplayFile
from minebot.recording.review import review
from minebot.rules import Classic
from minebot.vision.cells import cut
from minebot.vision.consistency import broken_clues
from minebot.vision.spacing import resized
from minebot.web.marks import Data
from minebot.web.positions import Position, layout_data
from minebot.web.review_page import png_address, review_data

MAX_UPLOAD_BYTES = MAX_FILE_BYTES
TOO_LARGE = (
    f"is over {MAX_UPLOAD_BYTES // 10**6} MB, the most that the page takes: give a smaller file."
)

_LAYOUT_SUFFIXES = (".mbf", ".abf")
_CONFIDENT = 0.8


@dataclass(frozen=True)
class Readers:
    """The ways to a board in a picture, and to the one on the screen."""

    picture: Callable[[Frame, Box | None, int | None], Observation]
    """It may be given a region, or the number of one of several boards."""
    screen: Callable[[], Observation]


def open_upload(
    name: str, content: bytes, readers: Readers, region: Box | None = None, board: int | None = None
) -> Data:
    """Layouts and replays have no signature, and go by their names. The rest go by content."""
    suffix = PurePath(name).suffix.lower()
    if suffix in READERS:
        return _replay(name, suffix, content)
    if suffix in _LAYOUT_SUFFIXES:
        return _layout(name, content)
    try:
        frame = decode_picture(io.BytesIO(content), name)
    except NotAPicture:
        return _text(name, content)
    advice = "check that all of it shows, or crop the picture to the game"
    return _reading(lambda: readers.picture(frame, region, board), f"in {name}", advice)


def open_screen(readers: Readers) -> Data:
    advice = "put the game beside this window, with nothing over it, and try again"
    return _reading(readers.screen, "on the screen", advice)


def _text(name: str, content: bytes) -> Data:
    check_is_text(name, content)
    try:
        board = Board.from_text(content).widened
    except BoardError as error:
        raise BoardError(f"{name} cannot be read as a board. {error}") from None
    rules = rules_said_in(decode(content)) or RuleOptions().rules_for(board)
    return {"position": Position(board, rules).as_data()}


def _replay(name: str, suffix: str, content: bytes) -> Data:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"replay{suffix}")
        path.write_bytes(content)
        source = ReplayFile(path, name)
    return {"review": review_data(source, [review(source, 1)])}


def _layout(name: str, content: bytes) -> Data:
    try:
        mines = decode_mbf(content)
    except BoardError as error:
        raise BoardError(f"{name} is no usable .mbf layout. {error} Export it again.") from None
    fresh = Position(Board.fresh(*level_of(mines)), Classic("any"))
    return {"position": fresh.as_data(), "layout": layout_data(mines)}


def _reading(read: Callable[[], Observation], where: str, advice: str) -> Data:
    # The eyes' remedies name options of the command line, which a page cannot give.
    try:
        seen = read()
    except NoBoard:
        raise MinebotError(f"No board was found {where}: {advice}.") from None
    except SeveralBoards as error:
        left, top = error.frame.box[:2]
        boxes = [(x - left, y - top, width, height) for x, y, width, height in error.boxes]
        return {"choice": {"picture": png_address(error.frame.pixels), "boxes": boxes}}
    # The page has no open sides. A line of unreadable cells beyond each keeps the doubt.
    sides = seen.board.open_sides
    board, grid = seen.board.widened, resized(seen.grid, **dict.fromkeys(sides, 1))
    unsure = seen.board.showing(Tile.UNREADABLE) | (seen.confidence < _CONFIDENT)
    unsure |= broken_clues(seen.board)
    doubtful = cells_of(np.pad(unsure, margins(sides), constant_values=True))
    part = Frame(cut(seen.frame, grid.box).pixels, *grid.box[:2])
    return {
        "position": Position(
            board, RuleOptions().rules_for(board, seen.skin, seen.panel)
        ).as_data(),
        "shot": {
            "backdrop": {
                "picture": png_address(part.pixels),
                "size": [part.box.width, part.box.height],
                "xs": [x - part.left for x in grid.x_edges],
                "ys": [y - part.top for y in grid.y_edges],
            },
            "doubtful": doubtful,
        },
    }
