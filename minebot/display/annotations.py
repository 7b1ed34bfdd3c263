"""Advice as a drawing that lies over a board: what the overlay shows and the picture holds.

The eyes must read the game through it. So marks keep to a cell's corners, and rings lie outside
their cell, whose bevel may be all that tells it from an opened one.
"""

from __future__ import annotations

from math import isnan

from PIL import Image, ImageDraw

from minebot.board import SYMBOLS, Cell, Tile, cells_of, count_around
from minebot.core.geometry import Box, Grid
from minebot.display import badges, palette
from minebot.display.advice import Advice, short_percent
from minebot.display.fonts import advance, font, wrap
from minebot.display.palette import Colour

_SMALLEST_LABELLED_PITCH = 13


class Sheet:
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


def draw_marks(sheet: Sheet, advice: Advice, grid: Grid) -> None:
    weight = ring_weight(grid)
    for clue in advice.clues:
        sheet.frame(grid.cell_box(clue), palette.CLUE, max(round(grid.cell_size / 13), 1))
    if advice.bomb_area:
        rows, columns = advice.bomb_area
        first, last = (rows.start, columns.start), (rows.stop - 1, columns.stop - 1)
        _ring(sheet, grid.cell_box(first) | grid.cell_box(last), palette.WARNING, weight)
    _draw_badges(sheet, advice, grid)
    if advice.asked:
        _ring(sheet, grid.cell_box(advice.asked), palette.WHITE, weight)
    if advice.move:
        _ring(sheet, grid.cell_box(advice.move), palette.MOVE, weight)


def draw_caption(advice: Advice, width: int, size: int) -> Image.Image:
    """The words that stand beside the board, in letters of `size` pixels."""
    pad, bar = size, max(size // 4, 3)
    paragraphs = [
        (advice.headline, round(1.2 * size), palette.WHITE),
        (advice.reason, size, palette.TEXT),
        *((warning, size, palette.WARNING) for warning in advice.warnings),
    ]
    lines, y = [], 0.75 * pad
    for text, height, colour in paragraphs:
        for line in wrap(text, font(height), width - 2 * pad - bar):
            lines.append(((pad + bar, round(y)), line, colour, font(height)))
            y += 1.35 * height
        y += 0.4 * size * bool(text)
    caption = Image.new("RGBA", (width, round(y + 0.3 * pad)), palette.PANEL)
    draw = ImageDraw.Draw(caption)
    draw.rectangle((0, 0, bar - 1, caption.height), palette.MOVE if advice.move else palette.SLATE)
    for (x, top), line, colour, face in lines:
        for word in line.split():
            draw.text((x, top), word, colour, face)
            x += advance(word, face)
    return caption


def _ring(sheet: Sheet, box: Box, colour: Colour, weight: int) -> None:
    """A bright line in a dark one, which shows on any game's colours."""
    sheet.frame(box.grown(weight), palette.INK, 1)
    sheet.frame(box.grown(weight - 1), colour, weight - 1)


def _draw_badges(sheet: Sheet, advice: Advice, grid: Grid) -> None:
    board, pitch = advice.board, round(grid.cell_size)
    inset = pitch // 24
    near_clues = count_around(board.opened) > 0
    xs, ys = [round(x) for x in grid.x_edges], [round(y) for y in grid.y_edges]
    for cell in cells_of(board.covered):
        row, column = cell
        if badge := _odds_badge(advice, cell, pitch, bool(near_clues[cell])):
            sheet.stamp(badge, xs[column] + inset, ys[row] + inset)
        if badge := _cost_badge(advice, cell, pitch):
            sheet.stamp(
                badge, xs[column + 1] - inset - badge.width, ys[row + 1] - inset - badge.height
            )
    if advice.show_reading:
        for row, symbols in enumerate(board.rows):
            for column, symbol in enumerate(symbols):
                ground = palette.MINE if symbol == SYMBOLS[Tile.UNREADABLE] else palette.INK
                badge = badges.label(symbol, palette.WHITE, ground, pitch)
                sheet.stamp(badge, xs[column] + inset, ys[row + 1] - inset - badge.height)


def _odds_badge(advice: Advice, cell: Cell, pitch: int, near_clues: bool) -> Image.Image | None:
    if cell in advice.wrong_flags:
        return badges.symbol("alarm", pitch)
    if cell in advice.safe:
        return badges.symbol("cross" if advice.mines_wanted else "tick", pitch)
    if cell in advice.mines:
        if advice.board.tiles[cell] == Tile.FLAG:
            return None
        return badges.symbol("prize" if advice.mines_wanted else "mine", pitch)
    if advice.probabilities is None or pitch < _SMALLEST_LABELLED_PITCH:
        return None
    chance = float(advice.probabilities[cell])
    if not near_clues:
        return badges.label(short_percent(chance), palette.TEXT, palette.SLATE, pitch)
    ground = palette.chance_colour(chance, advice.mines_wanted)
    return badges.label(short_percent(chance), palette.INK, ground, pitch)


def _cost_badge(advice: Advice, cell: Cell, pitch: int) -> Image.Image | None:
    if advice.miss_cost is None or cell in advice.mines or isnan(cost := advice.miss_cost[cell]):
        return None
    text = f"{cost:.1f}" if cost < 9.95 else f"{cost:.0f}"
    return badges.label(text, palette.WHITE, palette.COST, pitch)
