"""Advice as lines of styled text that fit a given room, and still read well with no style."""

from __future__ import annotations

import textwrap
from collections.abc import Callable, Iterator
from functools import cache
from math import isnan
from typing import NamedTuple

import numpy as np
from rich.segment import Segment
from rich.style import Style

from minebot.board import SYMBOLS, Cell, Tile
from minebot.core.text import printable
from minebot.display import theme
from minebot.display.advice import Advice, short_percent
from minebot.display.theme import Colour

Line = list[Segment]

_CELL_WIDTHS = (4, 3, 2)
_FEWEST_ROWS = 5
# Pure greys, which a terminal of 256 colours can show without a tint.
_OPEN_GROUND: Colour = (24, 24, 24)
_COVERED_GROUND: Colour = (66, 66, 66)
_DIGITS: tuple[Colour, ...] = (
    (70, 80, 98),
    (110, 170, 255),
    (110, 215, 130),
    (255, 120, 115),
    (190, 150, 255),
    (255, 175, 90),
    (80, 220, 220),
    (240, 240, 240),
    (170, 178, 190),
)
_SHOWN_GROUNDS: dict[int, Colour] = {
    Tile.MINE: theme.MINE,
    Tile.RED: theme.MINE,
    Tile.BLUE: (40, 90, 220),
    Tile.WRONG_FLAG: theme.ODD,
    Tile.UNREADABLE: theme.ODD,
}

_ANSI: dict[Colour, str] = {
    theme.INK: "black",
    theme.WHITE: "bright_white",
    theme.SAFE: "bright_green",
    theme.MINE: "red",
    theme.PRIZE: "bright_yellow",
    theme.MOVE: "bright_magenta",
    theme.CLUE: "blue",
    theme.SHADE: "bright_cyan",
    theme.WARNING: "yellow",
    theme.ODD: "magenta",
    _OPEN_GROUND: "black",
    _COVERED_GROUND: "bright_black",
    _DIGITS[1]: "bright_cyan",
    _DIGITS[2]: "bright_green",
    _DIGITS[3]: "bright_red",
    _DIGITS[4]: "bright_magenta",
    _DIGITS[5]: "bright_yellow",
}
"""A terminal of 16 colours gets these, since the nearest to a pale colour is white or yellow."""
_RISK_BANDS: tuple[tuple[int, Colour], ...] = (
    (15, theme.WHITE),
    (35, (192, 192, 192)),
    (60, theme.PRIZE),
    (101, _DIGITS[3]),
)
"""For 16 colours: the risk below which each ground is used."""


class Room(NamedTuple):
    columns: int
    lines: int
    coloured: bool
    has_16_colours: bool = False


class _Face(NamedTuple):
    text: str
    ink: Colour
    ground: Colour


def render(advice: Advice, room: Room) -> list[Line]:
    """The headline, the board (or the part of it that fits around the move) and the words."""
    board = advice.board
    margin = len(str(board.height)) + 1
    across = room.columns - margin
    width = next((width for width in _CELL_WIDTHS if width * board.width <= across), 2)
    cells = _Cells(advice, width, room)
    painters = [cells.odds] if advice.miss_cost is None else [cells.odds, cells.cost]
    head = _wrap(advice.headline, room, Style(bold=True))
    words = [line for text in advice.paragraphs for line in _wrap(text, room)]
    for warning in advice.warnings:
        words += _wrap(f"Note: {warning}", room, Style(bold=True))
    words += _wrap(advice.footnote, room)
    words += _wrap(cells.legend(), room, Style(dim=True))

    spare = (room.lines - len(head) - len(words)) // len(painters) - len(painters)
    note = f"Part of {board.width}x{board.height}: enlarge the terminal for more."
    partial = _wrap(note, room, Style(dim=True))
    columns = _window(board.width, across // width, advice.focus[1])
    is_whole = spare >= board.height and len(columns) == board.width
    rows = _window(
        board.height,
        spare if is_whole else max(spare - len(partial), _FEWEST_ROWS),
        advice.focus[0],
    )
    lines = head
    for paint in painters:
        if paint != cells.odds:
            lines += _wrap("Cost of a miss, in mines", room, Style(bold=True))
        lines += _grid(rows, columns, margin, width, paint)
    is_cut = (len(rows), len(columns)) != (board.height, board.width)
    return lines + partial * is_cut + words


def _window(length: int, room: int, focus: int) -> range:
    size = max(min(length, room), 1)
    start = min(max(focus - size // 2, 0), length - size)
    return range(start, start + size)


def _wrap(text: str, room: Room, style: Style | None = None) -> list[Line]:
    lines = textwrap.wrap(printable(text), max(min(room.columns, 120), 1))
    return [[Segment(line.replace("\xa0", " "), style)] for line in lines]


def _grid(
    rows: range, columns: range, margin: int, width: int, paint: Callable[[Cell], Segment]
) -> Iterator[Line]:
    quiet = Style(dim=True)
    ruler = ""
    for place, column in enumerate(columns, 1):
        label = str(column + 1)
        end = margin + place * width - (width == 4)
        # Numbers that would run together are thinned out to the even ones.
        if len(label) < width or (column % 2 and end - len(label) > len(ruler)):
            ruler += label.rjust(end - len(ruler))
    yield [Segment(ruler, quiet)]
    for row in rows:
        number = Segment(f"{row + 1:>{margin - 1}} ", quiet)
        yield [number, *(paint((row, column)) for column in columns)]


@cache
def _style(ink: Colour, ground: Colour, bold: bool, by_name: bool) -> Style:
    names = _ANSI if by_name else {}
    colours = [names.get(colour) or theme.hexadecimal(colour) for colour in (ink, ground)]
    return Style(color=colours[0], bgcolor=colours[1], bold=bold)


class _Cells:
    """Each cell as `width` characters."""

    def __init__(self, advice: Advice, width: int, room: Room) -> None:
        self._advice, self._width, self._coloured = advice, width, room.coloured
        self._has_16_colours = room.has_16_colours
        board = advice.board
        self._far, self._clues, self._shared = advice.far, advice.clues, set(advice.why.shared)
        self._bombed = np.zeros(board.tiles.shape, np.bool_)
        if advice.bomb_area:
            self._bombed[advice.bomb_area] = True
        self._far_chance = advice.far_chance

    def odds(self, cell: Cell) -> Segment:
        advice = self._advice
        text, ink, ground = self._face(cell)
        letter = advice.labels.get(cell, "")
        if letter:
            is_bare = self._width == 2 and advice.board.showing(Tile.COVERED)[cell]
            text = letter + text.removesuffix("%").strip(".") * (not is_bare)
            text = text if len(text) <= self._width - (cell == advice.move) else letter
        if cell == advice.move:
            return self._fit(_Face(text, theme.INK, theme.MOVE), "[]", "@")
        if cell == advice.asked:
            return self._fit(_Face(text, theme.INK, theme.WHITE), "{}", "{")
        if cell in self._clues:
            return self._fit(_Face(text, theme.WHITE, theme.CLUE), "()", "(")
        if cell in self._shared:
            return self._fit(_Face(text, theme.INK, theme.SHADE), "~~", "~")
        if self._bombed[cell]:
            return self._fit(_Face(text, theme.INK, theme.WARNING), "::", ":")
        return self._fit(_Face(text, ink, ground))

    def cost(self, cell: Cell) -> Segment:
        advice = self._advice
        assert advice.miss_cost is not None
        cost = float(advice.miss_cost[cell])
        if isnan(cost) or not advice.board.covered[cell] or cell in advice.mines:
            return self._fit(_Face("", theme.QUIET, _OPEN_GROUND))
        text = f"{cost:.1f}" if self._width == 4 and cost < 9.95 else f"{min(cost, 99):.0f}"
        band = theme.cost_band(round(cost, 1))
        ground = _RISK_BANDS[band][1] if self._has_16_colours else theme.COST_BANDS[band][1]
        ground = theme.MOVE if cell == advice.move else ground
        return self._fit(_Face(text, theme.INK, ground), "[]" * (cell == advice.move), "@")

    def legend(self) -> str:
        advice, wide = self._advice, self._width > 2
        safe, mine = ("x no mine", "M sure mine") if advice.mines_wanted else ("S safe", "M mine")
        is_lettered = bool(self._clues) and self._clues <= advice.labels.keys()
        entries = {
            "[ ] move" if self._width == 4 else "@ move": advice.move is not None,
            safe: bool(advice.safe),
            mine: bool(advice.mines),
            "F! wrong flag": bool(advice.wrong_flags),
            "( ) clue" if wide else "( clue": bool(self._clues) and (wide or not is_lettered),
            "A1 clue A, a 1": is_lettered and not wide,
            "~ shaded": bool(self._shared),
            ": bomb area": advice.bomb_area is not None,
            "07 mine chance in %": advice.probabilities is not None and self._width == 3,
            "- under 20%": advice.probabilities is not None and not wide,
            "+ under 50%": advice.probabilities is not None and not wide,
            "# 50% or more": advice.probabilities is not None and not wide,
            f". {short_percent(self._far_chance or 0)}% each": self._far_chance is not None,
        }
        return "   ".join(entry.replace(" ", "\xa0") for entry, shown in entries.items() if shown)

    def _face(self, cell: Cell) -> _Face:
        advice = self._advice
        tile = int(advice.board.tiles[cell])
        if tile <= 8:
            return _Face(str(tile or " "), _DIGITS[tile], _OPEN_GROUND)
        if tile in _SHOWN_GROUNDS:
            return _Face(SYMBOLS[tile], theme.WHITE, _SHOWN_GROUNDS[tile])
        if cell in advice.wrong_flags:
            return _Face("F!", theme.INK, theme.WARNING)
        if cell in advice.safe:
            unwanted = _Face("x", theme.WHITE, _COVERED_GROUND)
            return unwanted if advice.mines_wanted else _Face("S", theme.INK, theme.SAFE)
        if cell in advice.mines:
            if advice.mines_wanted:
                return _Face("M", theme.INK, theme.PRIZE)
            return _Face("F" if tile == Tile.FLAG else "M", theme.WHITE, theme.MINE)
        is_far = self._far[cell]
        if tile == Tile.FLAG or advice.probabilities is None or (is_far and self._far_chance):
            return _Face(SYMBOLS[tile], theme.WHITE, _COVERED_GROUND)
        chance = float(advice.probabilities[cell])
        text = short_percent(chance).removeprefix(">")
        text = f"{text}%" if self._width == 4 else text.zfill(2)
        if self._width == 2:  # figures would run together
            text = "-" if chance < 0.2 else "+" if chance < 0.5 - 1e-9 else "#"
        risk = theme.risk_percent(chance, advice.mines_wanted)
        if self._has_16_colours:
            return _Face(text, theme.INK, next(look for limit, look in _RISK_BANDS if risk < limit))
        return _Face(text, theme.INK, theme.risk_colour(risk))

    def _fit(self, face: _Face, brackets: str = "", lead: str = "") -> Segment:
        text, ink, ground = face
        width = self._width
        bare = text.removesuffix("%")
        if brackets and len(bare) + 2 <= width and (width == 4 or lead != "@"):
            text = brackets[0] + bare + brackets[1]
        elif brackets and len(text) < width:
            text = lead + text
        elif brackets and lead == "@":
            text = "@@"
        elif len(text) == 1 and width == 4:
            text += " "
        # A terminal of 16 colours draws bold black as grey.
        bold = (bool(brackets) or len(face.text) == 1) and not (self._coloured and ink == theme.INK)
        return Segment(text.rjust(width), _style(ink, ground, bold, self._has_16_colours))
