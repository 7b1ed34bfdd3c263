"""One skin's entry in a skins file: from YAML to a `Skin`, and back. See docs/skins.md."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import fields, replace
from functools import partial
from typing import Any, get_args

import numpy as np
import yaml
from voluptuous import All, Invalid, Lower, Replace, Schema

from minebot.board import SIDES, Tile
from minebot.core.controls import ChordMethod, Controls, FlagMethod, RestartStep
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
    Signal,
    Skin,
    Template,
)
from minebot.skins.yaml_fields import (
    Check,
    Field,
    SkinError,
    choice,
    keyed,
    listed,
    mapping,
    matching,
    number,
    numbers,
    text,
    truth,
)

MAX_TEMPLATES = 600
MAX_SHEET_PIXELS = 2_500_000
_SHEET_WIDTH = 960
_LEAST_TEMPLATE = 4
_MOST_PAUSE_PICTURES = 8
_PAUSE, _STEPS = "signs", "steps"
_FIELD_OF = {"looks": "templates", _PAUSE: "pause_pictures"}
"""The stored keys that `Skin` calls otherwise."""
MAX_STEPS = 24
_FARTHEST_SPOT = 60

TILE_NAMES = {str(digit): digit for digit in range(9)} | {
    tile.name.lower().replace("_", "-"): int(tile) for tile in Tile
}
_HOVERED = "0-or-hovered"
_KEY_PRESS = r"(?i:((ctrl|shift|alt)\+){0,3}[a-z0-9]{1,12})"
SHEET_NAME = r"\w[\w .-]{0,100}"


class MissingSheet(SkinError):
    """A skin is rightly written, but its picture is gone or damaged."""


def read_skin(name: str, entry: Field, earlier: Skin | None = None) -> Skin:
    """An entry without `looks` only changes the keys that it gives, in an `earlier` skin."""
    given = entry.checked(mapping)
    base = earlier if "looks" not in given else None
    sheet = read_sheet(entry) if "sheet" in given else None
    values = entry.checked(_schema(sheet, () if base else ("sheet", "looks")))
    skin = replace(base, changed_in=entry.file) if base else Skin(name, (), origin=entry.file)
    controls = replace(skin.controls, **values.get("controls", {}))
    if "mode-switch" in controls.flag and controls.flag_switch is None:
        entry.parts["controls"].fail("flag: mode-switch needs the switch's place: add flag_switch.")
    values["controls"] = controls
    kept = values.keys() - {"sheet", "borders"}
    return replace(skin, **{_FIELD_OF.get(key, key): values[key] for key in kept})


def read_sheet(entry: Field) -> Pixels:
    field = entry.parts["sheet"]
    name = field.checked(matching(SHEET_NAME, "the bare name of a picture beside this file"))
    path = field.file.parent / name
    if not path.is_file():
        field.fail(f"{name} is not beside this file: copy it there too.", MissingSheet)
    # Package managers link whole trees, so what counts is where the links end.
    if path.resolve().parent not in (path.parent.resolve(), field.file.resolve().parent):
        field.fail(f"{name} is a link out of this folder: put the picture itself there.")
    try:
        return load_picture(path, MAX_SHEET_PIXELS).pixels
    except PictureError as error:
        field.fail(str(error), MissingSheet)


def _schema(sheet: Pixels | None, required: tuple[str, ...]) -> Check:
    piece = All(numbers(4, 0, 10_000), partial(_piece, sheet))
    offset = numbers(2, -_FARTHEST_SPOT, _FARTHEST_SPOT)
    place = keyed({"anchor": numbers(2, 0, 1), "offset": offset}, ("anchor", "offset"))
    spot = Schema(All(place, lambda given: Spot(**given)))
    key = Schema(All(matching(_KEY_PRESS, "a key such as f2 or ctrl+n, or a spot"), Lower))

    def gesture(value: Any) -> Any:
        return key(value) if isinstance(value, str) else spot(value)

    label = All(text, Lower, Replace(" ", ""))
    step = {"when": choice(("board", "dialog")), "do": gesture, "button": label, "picture": piece}
    controls = {
        "first_click": choice(get_args(FirstClick)),
        "flag": listed(choice(get_args(FlagMethod)), 8),
        "chord": listed(choice(get_args(ChordMethod)), 8),
        "buttons": listed(label),
        "steps": listed(All(keyed(step), _step), MAX_STEPS),
        "press_ms": number(0, 300),
        "click_ms": number(0, 5000),
        "settle_ms": number(0, 10_000),
        **dict.fromkeys(("restart", "dismiss"), listed(gesture, 8)),
        **dict.fromkeys(("flag_switch", "red_bomb", "blue_bomb"), spot),
        **dict.fromkeys(
            ("cells_move", "partial_floods", "win_needs_flags", "deals_by_clock"), truth
        ),
    }
    corners = {"from": spot, "to": spot}
    counter = {"shows": choice(get_args(CounterShows)), "lettering": choice(get_args(Lettering))}
    colour = matching("#[0-9a-fA-F]{6}", "a colour in quotes, such as '#c0c0c0'")
    indicator = {"means": choice(get_args(Signal)), "colour": colour}
    templates = dict.fromkeys((*TILE_NAMES, _HOVERED), listed(piece, MAX_TEMPLATES))
    keys = {
        "about": text,
        "rules": choice(get_args(RulesName)),
        "programs": listed(All(text, Lower)),
        "controls": keyed(controls),
        **dict.fromkeys(("levels", "totals"), listed(_level)),
        "counters": listed(
            All(keyed(counter | corners | {"side": choice(SIDES)}, counter), _counter)
        ),
        "indicators": listed(All(keyed(indicator | corners, indicator), _indicator)),
        "borders": object,  # stored skins may have it, and nothing needs it
        "sheet": text,
        "looks": All(keyed(templates), _templates),
        _PAUSE: listed(piece, _MOST_PAUSE_PICTURES),
    }
    return keyed(keys, required)


def _piece(sheet: Pixels | None, place: tuple[float, ...]) -> Pixels:
    if sheet is None:
        raise Invalid("this is a place in a picture: add the key sheet, with the picture's name.")
    whole, box = Box(0, 0, sheet.shape[1], sheet.shape[0]), Box(*map(int, place))
    if box & whole != box or min(box.width, box.height) < _LEAST_TEMPLATE:
        raise Invalid(
            f"give [left, top, width, height] of at least {_LEAST_TEMPLATE} px, "
            f"within the sheet's {whole.width}x{whole.height}."
        )
    return sheet[box.top : box.bottom, box.left : box.right]


def _templates(given: dict[str, tuple[Pixels, ...]]) -> tuple[Template, ...]:
    templates = tuple(
        Template(TILE_NAMES.get(name, 0), pixels, name == _HOVERED)
        for name, pieces in given.items()
        for pixels in pieces
    )
    if not 1 <= len(templates) <= MAX_TEMPLATES:
        raise Invalid(f"a skin needs from 1 to {MAX_TEMPLATES} templates: calibrate it again.")
    return templates


def _step(given: dict[str, Any]) -> RestartStep:
    if given.keys() not in ({"when", "do"}, {"button"}, {"picture"}):
        raise Invalid("a step has when and do, or only button, or only picture: give one of these.")
    picture = encode_png(given["picture"]) if "picture" in given else None
    return RestartStep(given.get("when"), given.get("do"), given.get("button"), picture)


def _area(given: dict[str, Any]) -> Area:
    if "from" not in given or "to" not in given:
        raise Invalid("give both corners of its area, as from and to.")
    return Area(given["from"], given["to"])


def _level(value: Any) -> Level:
    try:
        return Level.parse(text(value)[:40])
    except BoardError as error:
        raise Invalid(str(error)) from None


def _counter(given: dict[str, Any]) -> Counter:
    if "side" not in given:
        return Counter(given["shows"], given["lettering"], _area(given))
    if given["shows"] != "flags/total" or len(given) > 3:
        raise Invalid(
            "side is only for flags/total, in place of from and to: give one or the other."
        )
    return Counter(**given)


def _indicator(given: dict[str, Any]) -> Indicator:
    red, green, blue = bytes.fromhex(given["colour"][1:])
    return Indicator(given["means"], _area(given), (blue, green, red))


def pack_sheet(
    skin: Skin, above: Pixels | None = None
) -> tuple[Pixels, dict[str, list[list[int]]]]:
    """One picture with a row for each tile, the pause pictures and the steps, and their places.

    An earlier sheet may stay `above`, so that the places in it still hold.
    """
    rows = [
        [
            (_HOVERED if template.hovered else name, template.pixels)
            for template in skin.templates
            if template.tile == tile
        ]
        for name, tile in TILE_NAMES.items()
    ]
    pictures = (io.BytesIO(step.picture) for step in skin.controls.steps if step.picture)
    rows.append([(_PAUSE, each) for each in skin.pause_pictures])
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
        "looks": {name: boxes for name, boxes in places.items() if name not in (_PAUSE, _STEPS)},
        _PAUSE: places.get(_PAUSE),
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
