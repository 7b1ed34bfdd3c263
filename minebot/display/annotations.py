"""Advice as a drawing that lies over a board: what the overlay shows and the picture holds.

The eyes must read the game through it. So marks keep to a cell's corners, and rings lie outside
their cell, whose bevel may be all that tells it from an opened one. Each pixel is solid or absent,
as an X11 shape demands.
"""

from __future__ import annotations

from functools import lru_cache
from math import cos, isfinite, pi, sin
from typing import Literal

import numpy as np
from PIL import Image, ImageDraw

from minebot.board import SYMBOLS, Cell, Tile, cells_of
from minebot.core.geometry import Box, Grid
from minebot.display import theme
from minebot.display.advice import Advice, short_percent
from minebot.display.theme import Colour, Font, advance, font, pixel_font, wrap

Symbol = Literal["tick", "mine", "prize", "cross", "alarm"]

_SMALLEST_LABELLED_PITCH, _SMALLEST_BOLD_PITCH, _SMALLEST_SMOOTH_PITCH = 13, 16, 22
_OVERSAMPLE = 4
_TINY_DIGITS = (
    "### .#. ### ### #.# ### ### ### ### ### ..#",
    "#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .#.",
    "#.# .#. ### .## ### ### ### .#. ### ### #..",
    "#.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .#.",
    "### ### ### ### ..# ### ### .#. ### ### ..#",
)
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
    return 2 if grid.cell_size < 26 else round(grid.cell_size / 14) + 1


def draw_marks(layer: Layer, advice: Advice, grid: Grid, may_tint: bool = False) -> None:
    """Rings go under the badges, so that they hide nothing of their neighbours."""
    weight = ring_weight(grid)
    for cell in advice.why.shared:
        _shade(layer, grid.cell_box(cell), may_tint)
    for clue in advice.clues:
        layer.frame(grid.cell_box(clue), theme.CLUE, max(round(grid.cell_size / 15), 1))
    if advice.bomb_area:
        rows, columns = advice.bomb_area
        first, last = (rows.start, columns.start), (rows.stop - 1, columns.stop - 1)
        _ring(layer, grid.cell_box(first) | grid.cell_box(last), theme.WARNING, weight)
    if advice.miss_cost is not None:
        for cell in set(cells_of(advice.board.covered & (advice.miss_cost >= 0))) - advice.mines:
            _cost_bar(layer, grid.cell_box(cell), float(advice.miss_cost[cell]))
    for ringed, colour in (advice.asked, theme.WHITE), (advice.move, theme.MOVE):
        if ringed:
            _ring(layer, grid.cell_box(ringed), colour, weight)
    _draw_badges(layer, advice, grid)


def draw_caption(advice: Advice, width: int, size: int) -> Image.Image:
    """The words that stand beside the board, in letters of `size` pixels."""
    pad, bar = size, max(size // 4, 3)
    paragraphs = [
        (advice.headline, round(1.2 * size), theme.WHITE),
        *((text, size, theme.TEXT) for text in advice.paragraphs),
        *((warning, size, theme.WARNING) for warning in advice.warnings),
    ]
    if advice.far_chance is not None:
        far = f"Cells away from the clues: {short_percent(advice.far_chance)}% each."
        paragraphs.append((far, size, theme.QUIET))
    paragraphs.append((advice.footnote, size, theme.QUIET))
    if advice.probabilities is not None:
        signs = (
            "Cross: no mine. Gold: a mine." if advice.mines_wanted else "Tick: safe. Red: a mine."
        )
        legend = f"{signs} Number: the chance of a mine, in %. Ring: the move."
        paragraphs.append((legend, round(0.85 * size), theme.QUIET))
    if advice.miss_cost is not None:
        paragraphs.append(("Mines that a miss gives away:", size, theme.QUIET))
    lines, y = [], 0.75 * pad
    for text, height, colour in paragraphs:
        for line in wrap(text, font(height), width - 2 * pad - bar):
            lines.append(((pad + bar, round(y)), line, colour, font(height)))
            y += 1.35 * height
        y += 0.4 * size * bool(text)
    key_top, y = round(y), y + 1.8 * size * (advice.miss_cost is not None)
    caption = Image.new("RGBA", (width, round(y + 0.3 * pad)), theme.PANEL)
    if advice.miss_cost is not None:
        _draw_cost_key(caption, pad + bar, key_top, size)
    draw = ImageDraw.Draw(caption)
    draw.rectangle((0, 0, bar - 1, caption.height), theme.MOVE if advice.move else theme.SLATE)
    for (x, top), line, colour, face in lines:
        for word in line.split():
            draw.text((x, top), word, colour, face)
            x += advance(word, face)
    return caption


def _draw_cost_key(caption: Image.Image, left: int, top: int, size: int) -> None:
    draw, width = ImageDraw.Draw(caption), min((caption.width - left - size) // 4, 4 * size)
    for band, (limit, colour) in enumerate(theme.COST_BANDS):
        x, text = left + band * width, f"< {limit:g}" if isfinite(limit) else "more"
        draw.rectangle((x, top, x + width - 3, top + 1.3 * size), colour)
        ink = theme.INK if isfinite(limit) else theme.WHITE
        draw.text((x + width / 2, top + 0.65 * size), text, ink, font(size), "mm")


def _ring(layer: Layer, box: Box, colour: Colour, weight: int) -> None:
    """A bright line, in a dark one where there is room, which shows on any game's colours."""
    layer.frame(box.grown(weight), theme.INK, 1)
    layer.frame(box.grown(max(weight - 1, 2)), colour, max(weight - 1, 2))


def _shade(layer: Layer, box: Box, may_tint: bool) -> None:
    """On the game only a corner is shaded: the eyes could not read through a tint or hatching."""
    x, y = box.left - layer.box.left, box.top - layer.box.top
    if may_tint:
        layer.image.alpha_composite(Image.new("RGBA", box[2:], (*theme.SHADE, 170)), (x, y))
    else:
        corners = (x, y), (x + 0.85 * box.width - 1, y), (x, y + 0.85 * box.height - 1)
        ImageDraw.Draw(layer.image).polygon(corners, theme.SHADE)


def _cost_bar(layer: Layer, box: Box, cost: float) -> None:
    """The dearer the miss, the longer and the redder."""
    band, height = theme.cost_band(cost), max(box.height // 6, 3)
    width = (box.width - 2) * (band + 1) // len(theme.COST_BANDS)
    bar = Box(box.left + 1, box.bottom - height - 2, width, height + 1)
    layer.frame(bar, theme.COST_BANDS[band][1], (height + 2) // 2)


def _draw_badges(layer: Layer, advice: Advice, grid: Grid) -> None:
    board, pitch = advice.board, round(grid.cell_size)
    inset = pitch // 24
    xs, ys = [round(x) for x in grid.x_edges], [round(y) for y in grid.y_edges]
    shown = board.covered if advice.far_chance is None else board.covered & ~advice.far
    for row, column in cells_of(shown):
        if badge := _odds_badge(advice, (row, column), pitch):
            layer.stamp(badge, xs[column] + inset, ys[row] + inset)
    for (row, column), letter in advice.labels.items():
        colours = (theme.WHITE, theme.LETTER) if letter.isupper() else (theme.WHITE, theme.INK)
        badge = _label(letter, *colours, pitch)
        out = 2 * (pitch < _SMALLEST_SMOOTH_PITCH)  # so as to leave a small digit legible
        layer.stamp(badge, xs[column + 1] - badge.width + out, ys[row + 1] - badge.height + out)
    if advice.show_reading:
        for row, symbols in enumerate(board.rows):
            for column, symbol in enumerate(symbols):
                ground = theme.MINE if symbol == SYMBOLS[Tile.UNREADABLE] else theme.INK
                badge = _label(symbol, theme.WHITE, ground, 2 * pitch // 3)
                layer.stamp(badge, xs[column] + inset, ys[row + 1] - inset - badge.height)


def mark_unreadable(layer: Layer, advice: Advice, grid: Grid) -> None:
    """Only for pictures: on the game, a mark would keep its cell from ever being read."""
    badge = _label("?", theme.WHITE, theme.ODD, round(grid.cell_size))
    for cell in cells_of(advice.board.showing(Tile.UNREADABLE)):
        layer.frame(box := grid.cell_box(cell), theme.ODD, ring_weight(grid))
        layer.stamp(badge, box.left, box.top)


def _odds_badge(advice: Advice, cell: Cell, pitch: int) -> Image.Image | None:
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
    ground = theme.risk_colour(theme.risk_percent(chance, advice.mines_wanted))
    ground = theme.SHADE if cell in advice.why.shared else ground
    return _label(short_percent(chance).removeprefix(">"), theme.INK, ground, pitch)


@lru_cache(maxsize=1024)
def _label(text: str, ink: Colour, ground: Colour, pitch: int) -> Image.Image:
    """A few characters on a plate, sized for a corner of a cell."""
    if pitch < _SMALLEST_BOLD_PITCH and text.lstrip("<").isdigit():
        places = ["0123456789<".index(symbol) for symbol in text]
        rows = [".".join(row.split()[place] for place in places) for row in _TINY_DIGITS]
        letters, pad = _dots(rows), 1
    elif pitch < _SMALLEST_SMOOTH_PITCH:
        letters, pad = _lettering(text, pixel_font(), 0), 1
    else:
        size = round(0.28 * pitch + 5) * _OVERSAMPLE
        letters = _lettering(text, font(size), size // 30).reduce(_OVERSAMPLE)
        pad = max(round(pitch / 22), 1)
    width = max(letters.width, 3 * letters.height // 4)
    plate = Image.new("RGBA", (width + 2 * pad, letters.height + 2 * pad))
    corners = 0, 0, plate.width - 1, plate.height - 1
    ImageDraw.Draw(plate).rounded_rectangle(corners, pad if pad > 1 else 0, ground)
    plate.paste(ink, ((plate.width - letters.width) // 2, pad), letters)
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
        plate.paste(ink, (1, 1), _dots(_TINY_SYMBOLS[name].split()))
    else:
        plate.paste(ink, (0, 0), _smooth_symbol(name, side))
    return plate


def _dots(rows: list[str]) -> Image.Image:
    return Image.fromarray(np.array([[255 * (dot == "#") for dot in row] for row in rows], "u1"))


def _lettering(text: str, face: Font, weight: int) -> Image.Image:
    """A mask of the text, cut to its ink."""
    _, _, right, bottom = face.getbbox(text)
    mask = Image.new("L", (round(right) + 4 * weight + 4, round(bottom) + 4 * weight))
    ImageDraw.Draw(mask).text((2 * weight + 2, weight), text, 255, face, stroke_width=weight)
    return mask.crop(mask.getbbox())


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
