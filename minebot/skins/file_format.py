"""One skin's entry in a skins file: from YAML to a `Skin`, and back. See docs/skins.md."""

from __future__ import annotations

import io
import re
from collections.abc import Callable, Iterator
from dataclasses import fields
from typing import Any, get_args

import numpy as np
import yaml

from minebot.board import SIDES, Tile
from minebot.core.controls import ChordMethod, Controls, FlagMethod, Gesture, RestartStep
from minebot.core.geometry import Box, Pixels, Spot
from minebot.core.images import PictureError, decode_picture, encode_png, load_picture
from minebot.errors import BoardError
from minebot.rules import FirstClick, Level, RulesName
from minebot.skins.model import (
    Area,
    Colour,
    Counter,
    CounterShows,
    Indicator,
    Lettering,
    Look,
    Signal,
    Skin,
)
from minebot.skins.yaml_fields import Field

MAX_LOOKS = 600
MAX_SHEET_PIXELS = 2_500_000
_SHEET_WIDTH = 960
_LEAST_LOOK = 4
_MOST_SIGNS = 8
_SIGNS, _STEPS = "signs", "steps"
MAX_STEPS = 24
_FARTHEST_SPOT = 60

TILE_NAMES = {str(digit): digit for digit in range(9)} | {
    tile.name.lower().replace("_", "-"): int(tile) for tile in Tile
}
_HOVERED = "0-or-hovered"
_KEYS = "about rules programs controls levels totals counters indicators borders sheet looks signs"
"""Stored skins may have `borders`, which nothing needs."""
_KEY_PRESS = r"((ctrl|shift|alt)\+){0,3}[a-z0-9]{1,12}"


def read_skin(name: str, entry: Field) -> Skin:
    given = entry.keys(_KEYS.split(), required=("sheet", "looks"))

    def listed(key: str, read: Callable[[Field], Any]) -> tuple[Any, ...]:
        return tuple(map(read, given[key].items())) if key in given else ()

    sheet = read_sheet(given["sheet"])
    signs = given["signs"].items(_MOST_SIGNS) if "signs" in given else ()
    return Skin(
        name=name,
        looks=_looks(given["looks"], sheet),
        signs=tuple(_piece(place, sheet) for place in signs),
        rules=given["rules"].choice(get_args(RulesName)) if "rules" in given else "classic",
        controls=_controls(given["controls"], sheet) if "controls" in given else Controls(),
        programs=listed("programs", lambda field: field.text().lower()),
        levels=listed("levels", _level),
        totals=listed("totals", _level),
        counters=listed("counters", _counter),
        indicators=listed("indicators", _indicator),
        about=given["about"].text() if "about" in given else "",
        origin=entry.file,
    )


def read_sheet(field: Field) -> Pixels:
    name = field.matching(r"\w[\w .-]{0,100}", "the bare name of a picture beside this file")
    path = field.file.parent / name
    if not path.is_file():
        field.fail(f"{name} is not beside this file: copy it there too.")
    # Package managers link whole trees, so what counts is where the links end.
    if path.resolve().parent not in (path.parent.resolve(), field.file.resolve().parent):
        field.fail(f"{name} is a link out of this folder: put the picture itself there.")
    try:
        return load_picture(path, MAX_SHEET_PIXELS).pixels
    except PictureError as error:
        field.fail(str(error))


def _piece(place: Field, sheet: Pixels) -> Pixels:
    whole = Box(0, 0, sheet.shape[1], sheet.shape[0])
    box = Box(*map(int, place.numbers(4, 0, 10_000)))
    if box & whole != box or min(box.width, box.height) < _LEAST_LOOK:
        place.fail(
            f"give [left, top, width, height] of at least {_LEAST_LOOK} px, "
            f"within the sheet's {whole.width}x{whole.height}."
        )
    return sheet[box.top : box.bottom, box.left : box.right]


def _looks(field: Field, sheet: Pixels) -> tuple[Look, ...]:
    looks = [
        Look(TILE_NAMES.get(name, 0), _piece(place, sheet), name == _HOVERED)
        for name, places in field.keys([*TILE_NAMES, _HOVERED]).items()
        for place in places.items(MAX_LOOKS)
    ]
    if not 1 <= len(looks) <= MAX_LOOKS:
        field.fail(f"a skin needs from 1 to {MAX_LOOKS} looks: calibrate it again.")
    return tuple(looks)


def _controls(field: Field, sheet: Pixels) -> Controls:
    def gestures(value: Field) -> tuple[Gesture, ...]:
        return tuple(map(_gesture, value.items(8)))

    readers: dict[str, Callable[[Field], Any]] = {
        "first_click": lambda value: value.choice(get_args(FirstClick)),
        "flag": lambda value: tuple(item.choice(get_args(FlagMethod)) for item in value.items(8)),
        "flag_switch": _spot,
        "chord": lambda value: tuple(item.choice(get_args(ChordMethod)) for item in value.items(8)),
        "restart": gestures,
        "dismiss": gestures,
        "buttons": lambda value: tuple(map(_label, value.items())),
        "steps": lambda value: tuple(_step(item, sheet) for item in value.items(MAX_STEPS)),
        "press_ms": lambda value: value.number(0, 300),
        "cells_move": Field.truth,
        "partial_floods": Field.truth,
        "win_needs_flags": Field.truth,
        "deals_by_clock": Field.truth,
        "click_ms": lambda value: value.number(0, 5000),
        "settle_ms": lambda value: value.number(0, 10_000),
        "red_bomb": _spot,
        "blue_bomb": _spot,
    }
    controls = Controls(**{key: readers[key](value) for key, value in field.keys(readers).items()})
    if "mode-switch" in controls.flag and controls.flag_switch is None:
        field.fail("flag: mode-switch needs the switch's place: add flag_switch.")
    return controls


def _label(field: Field) -> str:
    return field.text().lower().replace(" ", "")


def _step(field: Field, sheet: Pixels) -> RestartStep:
    given = field.keys(("when", "do", "button", "picture"))
    if given.keys() == {"when", "do"}:
        return RestartStep(given["when"].choice(("board", "dialog")), _gesture(given["do"]))
    if given.keys() == {"button"}:
        return RestartStep(button=_label(given["button"]))
    if given.keys() != {"picture"}:
        field.fail("a step has when and do, or only button, or only picture: give one of these.")
    return RestartStep(picture=encode_png(_piece(given["picture"], sheet)))


def _gesture(field: Field) -> Gesture:
    if not field.is_text:
        return _spot(field)
    return field.matching(f"(?i){_KEY_PRESS}", "a key such as f2 or ctrl+n, or a spot").lower()


def _spot(field: Field) -> Spot:
    given = field.keys(("anchor", "offset"), required=("anchor", "offset"))
    across, down = given["anchor"].numbers(2, 0, 1)
    right, below = given["offset"].numbers(2, -_FARTHEST_SPOT, _FARTHEST_SPOT)
    return Spot((across, down), (right, below))


def _area(field: Field, given: dict[str, Field]) -> Area:
    if "from" not in given or "to" not in given:
        field.fail("give both corners of its area, as from and to.")
    return Area(_spot(given["from"]), _spot(given["to"]))


def _level(field: Field) -> Level:
    try:
        return Level.parse(field.text()[:40])
    except BoardError as error:
        field.fail(str(error))


def _counter(field: Field) -> Counter:
    given = field.keys(("shows", "lettering", "from", "to", "side"), ("shows", "lettering"))
    shows = given["shows"].choice(get_args(CounterShows))
    lettering = given["lettering"].choice(get_args(Lettering))
    if "side" not in given:
        return Counter(shows, lettering, _area(field, given))
    if shows != "flags/total" or len(given) > 3:
        field.fail("side is only for flags/total, in place of from and to: give one or the other.")
    return Counter(shows, lettering, side=given["side"].choice(SIDES))


def _indicator(field: Field) -> Indicator:
    given = field.keys(("means", "colour", "from", "to"), ("means", "colour"))
    means = given["means"].choice(get_args(Signal))
    return Indicator(means, _area(field, given), _colour(given["colour"]))


def _colour(field: Field) -> Colour:
    text = field.matching("#[0-9a-fA-F]{6}", "a colour in quotes, such as '#c0c0c0'")
    red, green, blue = bytes.fromhex(text[1:])
    return blue, green, red


def pack_sheet(
    skin: Skin, above: Pixels | None = None
) -> tuple[Pixels, dict[str, list[list[int]]]]:
    """One picture with a row for each tile, the signs and the steps, and where each lies in it.

    An earlier sheet may stay `above`, so that the places in it still hold.
    """
    rows = [
        [
            (_HOVERED if look.hovered else name, look.pixels)
            for look in skin.looks
            if look.tile == tile
        ]
        for name, tile in TILE_NAMES.items()
    ]
    pictures = (io.BytesIO(step.picture) for step in skin.controls.steps if step.picture)
    rows.append([(_SIGNS, sign) for sign in skin.signs])
    rows.append([(_STEPS, decode_picture(each, "a step").pixels) for each in pictures])
    placed: list[tuple[str, Pixels, Box]] = []
    bottom = 0
    for row in rows if above is None else ([("", above)], *rows):
        left = _SHEET_WIDTH
        for name, pixels in row:
            height, width = pixels.shape[:2]
            if left + width > _SHEET_WIDTH:
                left, top = 0, bottom
            placed.append((name, pixels, Box(left, top, width, height)))
            left, bottom = left + width, max(bottom, top + height)
    sheet = np.zeros((bottom, max(box.right for _, _, box in placed), 3), np.uint8)
    places: dict[str, list[list[int]]] = {}
    for name, pixels, box in placed:
        sheet[box.top : box.bottom, box.left : box.right] = pixels
        places.setdefault(name, []).append(list(box))
    return sheet, {name: boxes for name, boxes in places.items() if name}


def write_skin(skin: Skin, sheet: str, places: dict[str, list[list[int]]]) -> str:
    """The skin's entry, unindented."""
    controls = {each.name: getattr(skin.controls, each.name) for each in fields(Controls)}
    pictures = iter(places.get(_STEPS, ()))
    controls["steps"] = [_step_entry(step, pictures) for step in skin.controls.steps] or None
    entry = {
        "about": skin.about,
        "rules": skin.rules,
        "programs": list(skin.programs),
        "controls": {key: _plain(value) for key, value in controls.items() if value is not None},
        "levels": [str(level) for level in skin.levels],
        "totals": [str(level) for level in skin.totals],
        "counters": [
            {"shows": each.shows, "lettering": each.lettering}
            | (_corners(each.area) if each.area else {"side": each.side})
            for each in skin.counters
        ],
        "indicators": [
            {"means": each.means, "colour": _hex(each.colour)} | _corners(each.area)
            for each in skin.indicators
        ],
        "sheet": sheet,
        "looks": {name: boxes for name, boxes in places.items() if name not in (_SIGNS, _STEPS)},
        "signs": places.get(_SIGNS),
    }
    filled = {skin.name: {key: value for key, value in entry.items() if value}}
    text = yaml.dump(filled, Dumper=_Dumper, sort_keys=False, width=96, allow_unicode=True)
    return re.sub(r"(?m)^    '([0-8])':", r"    \1:", text)


def _step_entry(step: RestartStep, pictures: Iterator[list[int]]) -> dict[str, Any]:
    if step.when:
        return {"when": step.when, "do": _plain(step.gesture)}
    return {"button": step.button} if step.button else {"picture": next(pictures)}


class _Dumper(yaml.SafeDumper):
    """Writes lists of values and spots on one line, and all else as indented blocks."""

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)

    def represent_sequence(self, tag: str, sequence: Any, flow_style: Any = None) -> Any:
        inline = not any(isinstance(item, dict) and "anchor" not in item for item in sequence)
        return super().represent_sequence(tag, sequence, inline)

    def represent_mapping(self, tag: str, mapping: Any, flow_style: Any = None) -> Any:
        return super().represent_mapping(tag, mapping, "anchor" in mapping and len(mapping) == 2)


def _plain(value: Any) -> Any:
    if isinstance(value, Spot):
        return {"anchor": _plain(value.anchor), "offset": _plain(value.offset)}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, float | np.number):
        return int(value) if value == int(value) else round(float(value), 4)
    return value


def _corners(area: Area) -> dict[str, Any]:
    return {"from": _plain(area.top_left), "to": _plain(area.bottom_right)}


def _hex(colour: Colour) -> str:
    return "#" + bytes(colour[::-1]).hex()
