"""A log's lines as values. Nothing in a log is trusted: a bad field raises ValueError."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from itertools import pairwise
from operator import or_
from typing import Any, TypeVar, get_args

from minebot.board import Board, Cell
from minebot.core.controls import Action
from minebot.core.geometry import Box, Grid
from minebot.core.images import MAX_PIXELS
from minebot.core.status import Panel, State, TotalSource
from minebot.playing.events import Outcome, Result
from minebot.recording.model import Decision, Moment, Scene
from minebot.rules import MAX_SIDE, Classic, Flags, Player, Rules, check_size

T = TypeVar("T")
Record = dict[str, Any]

_FARTHEST = 1_000_000
_MOST_PARTS = 32
_MOST_SECONDS = 1e9


def field(record: Record, name: str, kind: type[T]) -> T:
    value = record.get(name)
    if type(value) is not kind:
        raise ValueError(f"{name!r} is missing or of the wrong kind")
    return value


def scene_of(record: Record) -> Scene:
    grid = Grid(_edges(record, "x_edges"), _edges(record, "y_edges"))
    check_size(grid.columns, grid.rows)
    parts = tuple(Box(*_whole_numbers(part, 4)) for part in field(record, "parts", list))
    if not 0 < len(parts) <= _MOST_PARTS or any(min(part[2:]) < 1 for part in parts):
        raise ValueError("'parts' is no list of boxes")
    whole, block = reduce(or_, parts), _number(record.get("block"), 8, 1024)
    padded = sum((part.width + block) * (part.height + block) for part in parts)
    if max(whole.area, padded) > MAX_PIXELS:
        raise ValueError(f"its frames have more than {MAX_PIXELS:,} pixels")
    if whole & grid.box != grid.box:
        raise ValueError("the board lies outside its frame")
    return Scene(
        field(record, "skin", str), field(record, "skin_file", str), grid, parts, int(block)
    )


def rules_of(record: Record) -> tuple[Rules, str]:
    strategy = _choice(record, "strategy", ("best", "safest"))
    if _choice(record, "name", ("classic", "flags")) == "classic":
        return Classic(record.get("first_click", "")), strategy
    bombs = field(record, "my_bomb", bool), field(record, "their_bomb", bool)
    return Flags(record.get("me", ""), *bombs, record.get("bomb", "")), strategy


def result_of(record: Record) -> Result:
    return Result(
        _choice(record, "outcome", get_args(Outcome)),
        _number(record.get("seconds"), 0, _MOST_SECONDS),
        int(_number(record.get("clicks"), 0, _FARTHEST)),
        int(_number(record.get("guesses"), 0, _FARTHEST)),
        field(record, "lost_on_safe", bool),
    )


def frame_span_of(record: Record) -> tuple[int, int]:
    offset, length = field(record, "frame", list)
    return int(_number(offset, 0, 2**50)), int(_number(length, 0, 2**31))


def moment_of(
    record: Record, scene: Scene, rules: tuple[Rules, str], rows_before: Sequence[str]
) -> Moment:
    board = _board(record, scene.grid, rows_before)
    return Moment(
        _number(record.get("seconds"), 0, _MOST_SECONDS),
        board,
        _choice(record, "state", get_args(State)),
        tuple(_action(entry, board) for entry in _optional(record, "actions", list) or ()),
        _decision(_optional(record, "decision", dict), board),
        *rules,
        total_source=_choice(record, "total_source", get_args(TotalSource)),
        panel=_panel(_optional(record, "panel", dict) or {}),
        scene=scene,
        frame_span=frame_span_of(record),
    )


def _board(record: Record, grid: Grid, rows_before: Sequence[str]) -> Board:
    changes = field(record, "rows", list)
    if len(changes) != grid.rows:
        raise ValueError("'rows' does not fit the grid")
    rows = [old if new is None else new for new, old in zip(changes, rows_before, strict=True)]
    if any(type(row) is not str or len(row) != grid.columns for row in rows):
        raise ValueError("'rows' does not fit the grid")
    board = Board.from_rows(rows, _optional(record, "mine_count", int))
    if (assumed := _optional(record, "assumed_mines", int)) is None:
        return board
    return replace(board, assumed_mines=int(_number(assumed, 0, MAX_SIDE**2)))


def _decision(record: Record | None, board: Board) -> Decision | None:
    if record is None:
        return None
    return Decision(
        None if record.get("move") is None else _cell(record["move"], board),
        _number(record.get("risk"), 0, 1),
        field(record, "reason", str),
        tuple(_cell(entry, board) for entry in field(record, "safe", list)),
        bool(_optional(record, "bomb", bool)),
    )


def _action(entry: Any, board: Board) -> Action:
    if type(entry) is not list or not entry or entry[0] not in ("open", "mark", "bomb"):
        raise ValueError("an action is of no known kind")
    return Action(entry[0], _cell(entry[1:], board))


def _panel(record: Record) -> Panel:
    turn = _choice(record, "turn", (None, *get_args(Player)))
    return Panel(turn, _optional(record, "red_bomb", bool), _optional(record, "blue_bomb", bool))


def _cell(entry: Any, board: Board) -> Cell:
    row, column = _whole_numbers(entry, 2)
    if not (0 <= row < board.height and 0 <= column < board.width):
        raise ValueError("a cell is off the board")
    return row, column


def _edges(record: Record, name: str) -> tuple[float, ...]:
    edges = tuple(_number(edge, -_FARTHEST, _FARTHEST) for edge in field(record, name, list))
    if any(after - before < 2 for before, after in pairwise(edges)):
        raise ValueError(f"{name!r} does not rise")
    return edges


def _whole_numbers(entry: Any, count: int) -> list[int]:
    if type(entry) is not list or len(entry) != count:
        raise ValueError(f"a list of {count} numbers is expected")
    return [int(_number(value, -_FARTHEST, _FARTHEST)) for value in entry]


def _number(value: Any, least: float, most: float) -> float:
    if type(value) not in (int, float) or not least <= value <= most:
        raise ValueError("a number is missing or out of range")
    return float(value)


def _optional(record: Record, name: str, kind: type[T]) -> T | None:
    return None if record.get(name) is None else field(record, name, kind)


def _choice(record: Record, name: str, choices: tuple[Any, ...]) -> Any:
    if record.get(name) not in choices:
        raise ValueError(f"{name!r} has an unknown value")
    return record.get(name)
