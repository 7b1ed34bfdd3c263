"""The numbers that a game shows around its board."""

from __future__ import annotations

import re
from typing import NamedTuple

import cv2
import numpy as np

from minebot.core.geometry import Box, Frame, Grid, Pixels
from minebot.skins.model import SIDES, Area, Counter, Lettering, Side
from minebot.vision.cells import beside
from minebot.vision.lettering import Word, read_lines
from minebot.vision.segments import glow, read_segments

_NUMBER = re.compile(r"(?<!\S)(?<!/ )(-?\d{1,5})(?: ?/ ?(\d{1,5}))?(?!\S)(?! /)")
_REACH_CELLS = 6
_REACH_PIXELS = 320
"""A window's own text keeps its size when the cells shrink."""


class Number(NamedTuple):
    """Such as "040", or "3/40" where there is a `total`."""

    number: int
    total: int | None
    box: Box


class Shown(NamedTuple):
    """A number near a board, and the `Counter` that would read it again."""

    counter: Counter
    number: int
    total: int | None


def read_numbers(frame: Frame, box: Box, lettering: Lettering) -> list[Number]:
    """The numbers that are wholly and plainly to be seen in `box`."""
    if not (frame.box & box).area:
        return []
    part = frame.crop(box)
    if lettering == "print":
        lines = read_lines(_without_hidden(part))
    else:
        display = read_segments(part.pixels)
        # A display that is full of nines may have run out of digits.
        lines = [[Word(*display)]] if display and not re.fullmatch("-?99|9{3,}", display[0]) else []
    numbers = []
    for number, total, place in (number for line in lines for number in _numbers_in(line)):
        place = Box(place.left + part.left, place.top + part.top, place.width, place.height)
        if _in_full_view(part, place, 0.4 if lettering == "print" else 0):
            numbers.append(Number(number, total, place))
    return numbers


def surroundings(grid: Grid, side: Side) -> Box:
    """Where a window may put its text on one side of the board."""
    box = grid.box
    reach = round(max(_REACH_CELLS * grid.cell_size, _REACH_PIXELS))
    if side in ("left", "right"):
        wider = Box(box.left, box.top - reach, box.width, box.height + 2 * reach)
    else:
        # A status bar starts at the window's edge, however far that is from a centred board.
        wider = Box(box.left - 2 * reach, box.top, box.width + 4 * reach, box.height)
    return beside(wider, side, 0, reach)


def find_counters(frame: Frame, grid: Grid) -> list[Shown]:
    """Every number near a board. Only play can tell a mine counter from a clock or a score."""
    shown: dict[Box, Shown] = {}
    for side in SIDES:
        around = surroundings(grid, side)
        for box in _displays(frame, around, grid.cell_size):
            for number in read_numbers(frame, box, "segments"):
                counter = Counter("mines-left", "segments", Area.of(box, grid))
                shown.setdefault(number.box, Shown(counter, number.number, None))
        for number in read_numbers(frame, around, "print"):
            if not any((number.box & box).area for box in shown):
                shown[number.box] = Shown(_printed(number, grid, side), *number[:2])
    return list(shown.values())


def room_for(box: Box, digits: float) -> Box:
    """`box` with room for a number that grows by this many digits at either end."""
    across, down = digits * box.height, 0.4 * box.height + 1
    return Box.between(box.left - across, box.top - down, box.right + across, box.bottom + down)


def _without_hidden(frame: Frame) -> Pixels:
    """The picture with its usual colour in place of what is hidden, whose edges are no text."""
    if frame.hidden is None or not frame.hidden.any() or frame.hidden.all():
        return frame.pixels
    usual = np.median(frame.pixels[~frame.hidden][::7], axis=0).astype(np.uint8)
    return np.where(frame.hidden[..., None], usual, frame.pixels)


def _printed(number: Number, grid: Grid, side: Side) -> Counter:
    if number.total is not None:
        return Counter("flags/total", "print", side=side)
    return Counter("mines-left", "print", Area.of(room_for(number.box, 1.8), grid))


def _displays(frame: Frame, box: Box, pitch: float) -> list[Box]:
    """The patches of strong colour that have the shape of a few digits."""
    if not (frame.box & box).area:
        return []
    part = frame.crop(box)
    lit = (glow(part.pixels) > 150).view(np.uint8)
    bridge = np.ones((max(round(pitch / 5), 3), max(round(0.7 * pitch), 9)), np.uint8)
    joined = cv2.morphologyEx(lit, cv2.MORPH_CLOSE, bridge, borderValue=(0,))
    outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    patches = (cv2.boundingRect(outline) for outline in outlines)
    return [
        room_for(Box(x + part.left, y + part.top, width, height), 0.45)
        for x, y, width, height in patches
        if 0.7 * height < width < 4 * height
    ]


def _numbers_in(line: list[Word]) -> list[Number]:
    text = " ".join(word.text for word in line)
    numbers = []
    for match in _NUMBER.finditer(text):
        first, last = (line[text.count(" ", 0, index)] for index in match.span())
        total = None if match[2] is None else int(match[2])
        box = first.box | last.box
        if not any(_may_belong(word, box) for word in line):
            numbers.append(Number(int(match[1]), total, box))
    return numbers


def _may_belong(word: Word, number: Box) -> bool:
    """Whether a lone unknown glyph beside a number could be one more of its digits."""
    as_high = abs(word.box.height - number.height) < 0.15 * number.height
    reach = 0.9 if word.box.width < 0.5 * number.height else 0.5
    as_near = (word.box & number.grown(round(reach * number.height))).area > 0
    return word.text == "?" and as_high and as_near


def _in_full_view(frame: Frame, box: Box, room: float) -> bool:
    """Whether no further digit could lie past the picture's edge or under our overlay."""
    margin = round(room * box.height)
    around = Box(box.left - margin, box.top, box.width + 2 * margin, box.height)
    hidden = frame.crop(around).hidden
    return around & frame.box == around and (hidden is None or not hidden.any())
