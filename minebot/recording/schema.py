"""What each line of a recording's log must hold. See docs/recordings.md."""

from __future__ import annotations

import json
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, get_args

from voluptuous import (
    REMOVE_EXTRA,
    All,
    Coerce,
    ExactSequence,
    In,
    Invalid,
    Length,
    Maybe,
    Optional,
    Range,
    Schema,
    truth,
)

from minebot.board import SIDES
from minebot.core.controls import Action
from minebot.core.geometry import Box
from minebot.core.status import Panel, State, TotalSource
from minebot.playing.events import Outcome
from minebot.recording.model import Decision
from minebot.rules import MAX_SIDE, Player, RulesName

Record = dict[str, Any]
_FARTHEST = 1_000_000


def checked(line: bytes, schemas: Mapping[Any, Schema]) -> Record:
    """Raises ValueError. A kind of record that has no schema is a later minebot's, and passes."""
    record = json.loads(line)
    if not isinstance(record, dict) or not isinstance(record.get("type"), str | None):
        raise ValueError("the line is no record")
    kind = record.get("type")
    if kind is None and None not in schemas:
        raise ValueError("the line is no record")
    try:
        return (schemas[kind](record) if kind in schemas else {}) | {"type": kind}
    except Invalid as error:
        fault = error.msg or "it has too many or too few parts"
        raise ValueError(f"{str(error.path[0])[:40]!r}: {fault[:80]}") from None


def _record(required: Record, **optional: tuple[Any, Any]) -> Schema:
    """Each optional key has its check, and the value that stands for it where it is left out."""
    others: dict[Any, Any] = {
        Optional(key, default=None): All(
            Maybe(check), lambda got, usual=usual: usual if got is None else got
        )
        for key, (check, usual) in optional.items()
    }
    return Schema({**required, **others}, required=True, extra=REMOVE_EXTRA)


def _whole(least: int, most: int) -> All:
    return All(int, Range(least, most), Coerce(int))


def _number(least: float, most: float) -> All:
    return All(truth(lambda value: type(value) in (int, float)), Range(least, most), Coerce(float))


def _tuple_of(item: Any) -> All:
    return All([item], Coerce(tuple))


def _in_order(*items: Any) -> All:
    return All(ExactSequence(items), Coerce(tuple))


@truth
def _rising(edges: tuple[float, ...]) -> bool:
    return all(after - before >= 2 for before, after in pairwise(edges))


_SECONDS, _COUNT, _PLACE = _number(0, 1e9), _whole(0, _FARTHEST), _whole(-_FARTHEST, _FARTHEST)
_CELL, _TOTAL = _in_order(_COUNT, _COUNT), _whole(0, MAX_SIDE**2)
_INPUT = In(("open", "mark", "chord", "bomb")), _COUNT, _COUNT
_ACTION = All(_in_order(*_INPUT), lambda entry: Action(entry[0], entry[1:]))
_CLICK = All(_in_order(_SECONDS, *_INPUT), lambda entry: (entry[0], Action(entry[1], entry[2:])))
_EDGES = All(_tuple_of(_number(-_FARTHEST, _FARTHEST)), _rising)
_BOX = All(_in_order(_PLACE, _PLACE, *2 * [_whole(1, _FARTHEST)]), lambda sides: Box(*sides))
_FRAME = {"frame": _in_order(_whole(0, 2**50), _whole(0, 2**31))}
_DECISION = _record(
    {"risk": _number(0, 1), "reason": str, "safe": _tuple_of(_CELL)},
    move=(_CELL, None),
    bomb=(bool, False),
)
_PLAYER = In(get_args(Player)), None
_PANEL = _record({}, turn=_PLAYER, red_bomb=(bool, None), blue_bomb=(bool, None))

HEADER = _record({"version": int})
OUTLINES = {
    "game": _record({"number": int}, started=(str, None), replaces=(int, None)),
    "rules": _record({"name": str}),
    "step": _record(_FRAME),
    "result": _record(
        {"outcome": In(get_args(Outcome)), "seconds": _SECONDS, "lost_on_safe": bool}
        | {"clicks": _COUNT, "guesses": _COUNT},
        inferred=(bool, False),
        evidence=(str, ""),
        player=_PLAYER,
    ),
}
"""Enough to list the games."""
RECORDS = {
    "scene": _record(
        {"skin": str, "skin_file": str, "x_edges": _EDGES, "y_edges": _EDGES}
        | {"parts": All(_tuple_of(_BOX), Length(1, 32)), "block": _whole(8, 1024)}
    ),
    "rules": _record(
        {"name": In(get_args(RulesName)), "strategy": In(("best", "safest"))},
        **dict.fromkeys(("first_click", "me", "bomb"), (str, None)),
        **dict.fromkeys(("my_bomb", "their_bomb"), (bool, None)),
    ),
    "step": _record(
        {"seconds": _SECONDS, "rows": [Maybe(str)], "state": In(get_args(State))}
        | {"total_source": In(get_args(TotalSource)), **_FRAME},
        mine_count=(_TOTAL, None),
        assumed_mines=(_TOTAL, None),
        open_sides=(_tuple_of(In(SIDES)), ()),
        actions=(_tuple_of(_ACTION), ()),
        remembered=(_tuple_of(_CELL), ()),
        decision=(All(_DECISION, lambda keys: Decision(**keys)), None),
        panel=(All(_PANEL, lambda keys: Panel(**keys)), Panel()),
    ),
    "clicks": _record({"mines": [str], "clicks": [_CLICK]}, practice=(bool, False), player=_PLAYER),
}
