"""Positions that come as files: typed boards and screenshots."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from minebot import duel
from minebot.board import Board
from minebot.boardtext import MAX_TEXT_BYTES, place_of
from minebot.brain import Analysis, analyze
from minebot.errors import ImpossibleBoard, MinebotError
from minebot.eyes import View
from minebot.geometry import Frame, Grid
from minebot.playing.tactics import Thinking
from minebot.reading import Panel, Reading, State
from minebot.rules import Flags
from minebot.vision.pictures import PictureError, load_picture

_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a", b"II*\0", b"MM\0*", b"P6\n")
_MOST_PIPED_BYTES = 200_000_000


@dataclass(frozen=True, eq=False)
class Position:
    board: Board
    state: State = "playing"
    view: View | None = None
    panel: Panel = field(default_factory=Panel)
    frame: Frame | None = None
    text: bytes | None = None

    @classmethod
    def seen(cls, view: View, frame: Frame, reading: Reading) -> Position:
        return cls(reading.board, reading.state, view, reading.panel, frame)

    @property
    def grid(self) -> Grid | None:
        return self.view.grid if self.view else None

    def analysis(self, thinking: Thinking) -> Analysis | None:
        """None once the game is over. An impossible text is blamed on a line and a column."""
        if self.state in ("won", "lost"):
            return None
        board = self.board
        rules = thinking.rules_for(board, self.view.skin if self.view else None, self.panel)
        if isinstance(rules, Flags) and board.mine_count is None:
            board = replace(board, assumed_mines=duel.total_mines(board))
        try:
            return analyze(board, rules, thinking.strategy)
        except ImpossibleBoard as error:
            if self.text is None or not error.clues:
                raise
            place = place_of(self.text, error.clues[0])
            raise ImpossibleBoard(f"{place}: {error}", error.clues) from None


def load_position(name: str, mines: int | None, find_board: Callable[[Frame], View]) -> Position:
    """A screenshot or a board text, told apart by content. "-" is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            start = file.read(MAX_TEXT_BYTES + 1)
            if not _is_picture(start):
                return Position(Board.from_text(start, mines), text=start)
            is_file = name != "-" and file.seekable()
            frame = load_picture(name) if is_file else _piped(start + file.read(_MOST_PIPED_BYTES))
    except OSError as error:
        if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on some names)
            raise MinebotError(
                f"{name} is a folder: give a file, or --watch it for new screenshots."
                " A recording is for `minebot replay`."
            ) from None
        raise MinebotError(f"Cannot read {name}: {error.strerror}. Check the path.") from None
    view = find_board(frame)
    return Position.seen(view, frame, view.read(frame))


def _piped(data: bytes) -> Frame:
    with TemporaryDirectory() as folder:
        path = Path(folder, "picture")
        path.write_bytes(data)
        try:
            return load_picture(path)
        except PictureError as error:
            raise PictureError(str(error).replace(str(path), "The piped picture")) from None


def _is_picture(data: bytes) -> bool:
    is_bitmap = data.startswith(b"BM") and b"\0\0" in data[:32]
    return data.startswith(_PICTURE_STARTS) or is_bitmap or data[8:15] == b"WEBPVP8"
