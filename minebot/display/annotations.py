"""Advice as a drawing that lies over a board: what the overlay shows and the picture holds.

The eyes must read the game through it. So marks keep to a cell's corners, and rings lie outside
their cell, whose bevel may be all that tells it from an opened one. Each pixel is solid or absent,
as an X11 shape demands.
"""

from __future__ import annotations

from functools import lru_cache
from math import cos, isnan, pi, sin
from typing import Literal

from PIL import Image, ImageDraw

from minebot.board import SYMBOLS, Cell, Tile, cells_of, count_around
from minebot.core.geometry import Box, Grid
from minebot.display import theme
from minebot.display.advice import Advice, short_percent
from minebot.display.theme import Colour, advance, font, tiny_text, wrap

_SMALLEST_LABELLED_PITCH = 13
Symbol = Literal["tick", "mine", "prize", "cross", "alarm"]
_SMALLEST_SMOOTH_PITCH = 26
_OVERSAMPLE = 4
_COLOURS: dict[Symbol, tuple[Colour, Colour]] = {
    "tick": (theme.INK, theme.SAFE),
    "mine": (theme.WHITE, theme.MINE),
    "prize": (theme.INK, theme.PRIZE),
    "cross": (theme.INK, theme.QUIET),
    "alarm": (theme.INK, theme.WARNING),
}
_TINY_MINE = "...#... .#####. .#####. ####### .#####. .#####. ...#..."
_TINY_SYMBOLS: dict[Symbol, str] = {
    "tick": "....... ......# .....## #...##. ##.##.. .###... ..#....",
    "mine": _TINY_MINE,
    "prize": _TINY_MINE,
    "cross": "....... .#...#. ..#.#.. ...#... ..#.#.. .#...#. .......",
    "alarm": "..###.. ..###.. ..###.. ..###.. ....... ..###.. ..###..",
}


class Layer:
    """A transparent picture that is drawn on in the coordinates of what lies under it."""

    def __init__(self, box: Box) -> None:
        self.box = box
        self.image = Image.new("RGBA", (box.width, box.height))

    def stamp(self, image: Image.Image, left: int, top: int) -> None:
        self.image.paste(image, (left - self.box.left, top - self.box.top), image)

    def frame(self, box: Box, colour: Colour, weight: int) -> None:
        """A line just inside `box`."""
        x, y = box.left - self.box.left, box.top - self.box.top
        corners = x, y, x + box.width - 1, y + box.height - 1
        ImageDraw.Draw(self.image).rectangle(corners, outline=colour, width=weight)


def ring_weight(grid: Grid) -> int:
    """How far marks reach beyond the cell that they ring, and so beyond the board."""
    return max(round(grid.cell_size / 10), 2) + 1


def draw_marks(layer: Layer, advice: Advice, grid: Grid) -> None:
    weight = ring_weight(grid)
    for clue in advice.clues:
        layer.frame(grid.cell_box(clue), theme.CLUE, max(round(grid.cell_size / 13), 1))
    if advice.bomb_area:
        rows, columns = advice.bomb_area
        first, last = (rows.start, columns.start), (rows.stop - 1, columns.stop - 1)
        _ring(layer, grid.cell_box(first) | grid.cell_box(last), theme.WARNING, weight)
    _draw_badges(layer, advice, grid)
    if advice.asked:
        _ring(layer, grid.cell_box(advice.asked), theme.WHITE, weight)
    if advice.move:
        _ring(layer, grid.cell_box(advice.move), theme.MOVE, weight)


def draw_caption(advice: Advice, width: int, size: int) -> Image.Image:
    """The words that stand beside the board, in letters of `size` pixels."""
    pad, bar = size, max(size // 4, 3)
    paragraphs = [
        (advice.headline, round(1.2 * size), theme.WHITE),
        (advice.reason, size, theme.TEXT),
        *((warning, size, theme.WARNING) for warning in advice.warnings),
    ]
    lines, y = [], 0.75 * pad
    for text, height, colour in paragraphs:
        for line in wrap(text, font(height), width - 2 * pad - bar):
            lines.append(((pad + bar, round(y)), line, colour, font(height)))
            y += 1.35 * height
        y += 0.4 * size * bool(text)
    caption = Image.new("RGBA", (width, round(y + 0.3 * pad)), theme.PANEL)
    draw = ImageDraw.Draw(caption)
    draw.rectangle((0, 0, bar - 1, caption.height), theme.MOVE if advice.move else theme.SLATE)
    for (x, top), line, colour, face in lines:
        for word in line.split():
            draw.text((x, top), word, colour, face)
            x += advance(word, face)
    return caption


def _ring(layer: Layer, box: Box, colour: Colour, weight: int) -> None:
    """A bright line in a dark one, which shows on any game's colours."""
    layer.frame(box.grown(weight), theme.INK, 1)
    layer.frame(box.grown(weight - 1), colour, weight - 1)


def _draw_badges(layer: Layer, advice: Advice, grid: Grid) -> None:
    board, pitch = advice.board, round(grid.cell_size)
    inset = pitch // 24
    near_clues = count_around(board.opened) > 0
    xs, ys = [round(x) for x in grid.x_edges], [round(y) for y in grid.y_edges]
    for cell in cells_of(board.covered):
        row, column = cell
        if badge := _odds_badge(advice, cell, pitch, bool(near_clues[cell])):
            layer.stamp(badge, xs[column] + inset, ys[row] + inset)
        if badge := _cost_badge(advice, cell, pitch):
            layer.stamp(
                badge, xs[column + 1] - inset - badge.width, ys[row + 1] - inset - badge.height
            )
    if advice.show_reading:
        for row, symbols in enumerate(board.rows):
            for column, symbol in enumerate(symbols):
                ground = theme.MINE if symbol == SYMBOLS[Tile.UNREADABLE] else theme.INK
                badge = _label(symbol, theme.WHITE, ground, pitch)
                layer.stamp(badge, xs[column] + inset, ys[row + 1] - inset - badge.height)


def _odds_badge(advice: Advice, cell: Cell, pitch: int, near_clues: bool) -> Image.Image | None:
    if cell in advice.wrong_flags:
        return _symbol("alarm", pitch)
    if cell in advice.safe:
        return _symbol("cross" if advice.mines_wanted else "tick", pitch)
    if cell in advice.mines:
        if advice.board.tiles[cell] == Tile.FLAG:
            return None
        return _symbol("prize" if advice.mines_wanted else "mine", pitch)
    if advice.probabilities is None or pitch < _SMALLEST_LABELLED_PITCH:
        return None
    chance = float(advice.probabilities[cell])
    if not near_clues:
        return _label(short_percent(chance), theme.TEXT, theme.SLATE, pitch)
    ground = theme.chance_colour(chance, advice.mines_wanted)
    return _label(short_percent(chance), theme.INK, ground, pitch)


def _cost_badge(advice: Advice, cell: Cell, pitch: int) -> Image.Image | None:
    if advice.miss_cost is None or cell in advice.mines or isnan(cost := advice.miss_cost[cell]):
        return None
    text = f"{cost:.1f}" if cost < 9.95 else f"{cost:.0f}"
    return _label(text, theme.WHITE, theme.COST, pitch)


@lru_cache(maxsize=1024)
def _label(text: str, ink: Colour, ground: Colour, pitch: int) -> Image.Image:
    """A few characters on a plate, sized for a corner of a cell."""
    if pitch < _SMALLEST_SMOOTH_PITCH:
        letters, pad = tiny_text(text), 1
    else:
        letters, pad = _smooth_text(text, round(0.36 * pitch)), max(round(pitch / 20), 2)
    plate = Image.new("RGBA", (letters.width + 2 * pad, letters.height + 2 * pad))
    corners = 0, 0, plate.width - 1, plate.height - 1
    ImageDraw.Draw(plate).rounded_rectangle(corners, pad if pad > 1 else 0, ground)
    plate.paste(ink, (pad, pad), letters)
    return plate


@lru_cache(maxsize=64)
def _symbol(name: Symbol, pitch: int) -> Image.Image:
    """A sign on a plate. The signs differ in shape, so that colour is not needed to tell them."""
    ink, ground = _COLOURS[name]
    is_tiny = pitch < _SMALLEST_SMOOTH_PITCH
    side = 9 if is_tiny else round(0.48 * pitch)
    plate = Image.new("RGBA", (side, side))
    corners, edge = (0, 0, side - 1, side - 1), ground if is_tiny else theme.INK
    ImageDraw.Draw(plate).rounded_rectangle(corners, side // 4, ground, edge)
    if is_tiny:
        dots = bytes(255 * (dot == "#") for dot in _TINY_SYMBOLS[name].replace(" ", ""))
        plate.paste(ink, (1, 1), Image.frombytes("L", (7, 7), dots))
    else:
        plate.paste(ink, (0, 0), _smooth_symbol(name, side))
    return plate


def _smooth_text(text: str, size: int) -> Image.Image:
    face, weight = font(size * _OVERSAMPLE), size * _OVERSAMPLE // 28
    _, top, _, bottom = map(round, face.getbbox("0", stroke_width=weight))
    if text == ".":
        top = (top + 2 * bottom) // 3
    width = round(face.getlength(text)) + weight
    large = Image.new("L", (width, bottom - top))
    ImageDraw.Draw(large).text((weight / 2, -top), text, 255, face, stroke_width=weight)
    size_here = round(width / _OVERSAMPLE), round(large.height / _OVERSAMPLE)
    return large.resize(size_here, Image.Resampling.LANCZOS)


def _smooth_symbol(name: Symbol, side: int) -> Image.Image:
    unit = side * _OVERSAMPLE
    large = Image.new("L", (unit, unit))
    draw = ImageDraw.Draw(large)

    def stroke(*points: float, weight: float = 0.14) -> None:
        draw.line([point * unit for point in points], 255, round(weight * unit), joint="curve")

    if name == "tick":
        stroke(0.2, 0.52, 0.42, 0.73, 0.8, 0.27)
    elif name == "cross":
        stroke(0.25, 0.25, 0.75, 0.75, weight=0.11)
        stroke(0.25, 0.75, 0.75, 0.25, weight=0.11)
    elif name == "alarm":
        stroke(0.5, 0.16, 0.5, 0.6, weight=0.17)
        stroke(0.5, 0.69, 0.5, 0.85, weight=0.17)
    else:
        draw.ellipse([edge * unit for edge in (0.25, 0.25, 0.75, 0.75)], 255)
        for spike in range(4):
            x, y = 0.38 * cos(spike * pi / 4), 0.38 * sin(spike * pi / 4)
            stroke(0.5 - x, 0.5 - y, 0.5 + x, 0.5 + y, weight=0.09)
    return large.resize((side, side), Image.Resampling.LANCZOS)
