"""Minesweeper games that nobody has seen: a look drawn by lot, and positions to show in it."""

from __future__ import annotations

import colorsys
import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from minebot.board import Board, Mask, Tile, cells_of, count_around
from minebot.core.geometry import Box, Frame, Grid
from minebot.rules import Level

Colour = tuple[int, int, int]
_FINE = 96  # tiles are drawn this large, then scaled to the cell


@dataclass(frozen=True)
class RandomSkin:
    font: str | None
    glyph_size: float
    page: Colour
    line: Colour
    covered: Colour
    opened: Colour
    inks: tuple[Colour, ...]
    flag: Colour
    bevel: int
    gap: int
    corner: int
    tile_gradient: int
    board_gradient: int
    chequer: int
    pitch: float
    flag_style: int
    spikes: int
    mines_on_cover: bool

    @classmethod
    def from_seed(cls, seed: int, fonts: Sequence[str] = ()) -> RandomSkin:
        """Without `fonts`, the digits are in the font that comes with Pillow."""
        lot = random.Random(seed)
        dark = lot.random() < 0.3
        opened = _colour(lot, (0.08, 0.25) if dark else (0.72, 0.95), 0.5)
        bevel = lot.choice([0, 0, 6, 9, 12])
        covered = _apart(lot, [opened], 12 if bevel else 45, (0.25, 0.8), 0.7)
        line = _apart(lot, [opened, covered], 28, (0.05, 0.98), 0.3)
        inks = [_colour(lot, (0.6, 0.85) if dark else (0.15, 0.42), 1) for _ in range(8)]
        chequer = lot.choice([0, 0, 0, 8, 12])
        gap = lot.choice([0, 3, 3, 5, 8]) if chequer else lot.choice([3, 3, 5, 8])
        return cls(
            font=lot.choice([None, *fonts]),
            glyph_size=lot.uniform(0.58, 0.9),
            page=_apart(lot, [opened, covered], 30, (0.05, 0.98), 0.4),
            line=line,
            covered=covered,
            opened=opened,
            inks=tuple(inks if lot.random() < 0.85 else inks[:1] * 8),
            flag=_apart(lot, [covered], 70, (0.3, 0.7), 1),
            bevel=bevel,
            gap=gap,
            corner=lot.choice([0, 0, 10, 18]) if gap > 3 and not bevel else 0,
            tile_gradient=lot.choice([0, 0, 10, 20]),
            board_gradient=lot.choice([0, 0, 0, 12, 24]),
            chequer=chequer,
            pitch=lot.choice([lot.randint(16, 48), lot.uniform(18, 48)]),
            flag_style=lot.randrange(4),
            spikes=lot.choice([0, 4, 8, 8]),
            mines_on_cover=lot.random() < 0.3,
        )

    def screenshot(self, board: Board, zoom: float = 1) -> tuple[Frame, Grid]:
        """The board on a page, and where it lies."""
        pitch = self.pitch * zoom
        box = Box(37, 61, round(board.width * pitch), round(board.height * pitch))
        grid = Grid.even(box, board.width, board.height)
        page = np.full((box.bottom + 33, box.right + 45, 3), self.page, np.float32)
        fine: dict[tuple[int, int], Image.Image] = {}
        scaled: dict[tuple[int, ...], Image.Image] = {}
        for (row, column), tile in np.ndenumerate(board.tiles):
            cell, kind = grid.cell_box((row, column)), (int(tile), (row + column) % 2)
            if kind not in fine:
                fine[kind] = self._tile(*kind)
            key = (*kind, cell.width, cell.height)
            if key not in scaled:
                scaled[key] = fine[kind].resize(key[2:], Image.Resampling.BOX)
            light = self.board_gradient * (row / board.height + column / board.width - 1) / 2
            page[cell.top : cell.bottom, cell.left : cell.right] = np.add(scaled[key], light)
        return Frame(np.ascontiguousarray(page.clip(0, 255).astype(np.uint8)[..., ::-1])), grid

    def _tile(self, tile: int, shade: int) -> Image.Image:
        raised = tile in (Tile.COVERED, Tile.FLAG, Tile.QUESTION)
        raised |= tile > 8 and self.mines_on_cover
        ground = self.covered if raised else self.opened
        image = self._face(_lit(ground, -shade * self.chequer), raised)
        pen = ImageDraw.Draw(image)
        ink = (15, 15, 15) if sum(ground) > 330 else (240, 240, 240)
        if 1 <= tile <= 8:
            self._write(pen, str(tile), self.inks[tile - 1])
        elif tile == Tile.QUESTION:
            self._write(pen, "?", ink)
        elif tile == Tile.FLAG:
            self._draw_flag(pen, ink)
        elif tile in (Tile.MINE, Tile.WRONG_FLAG):
            self._draw_mine(pen, ink)
        if tile == Tile.WRONG_FLAG:
            pen.line((20, 20, 76, 76), (230, 20, 20), 9)
            pen.line((20, 76, 76, 20), (230, 20, 20), 9)
        return image

    def _face(self, ground: Colour, raised: bool) -> Image.Image:
        image = Image.new("RGB", (_FINE, _FINE), self.line)
        pen = ImageDraw.Draw(image)
        low, high = self.gap, _FINE - 1 - self.gap
        pen.rounded_rectangle((low, low, high, high), self.corner, ground)
        if raised and self.bevel:
            pen.polygon((low, low, high, low, low, high), _lit(ground, 55))
            pen.polygon((high, high, high, low, low, high), _lit(ground, -55))
            low, high = low + self.bevel, high - self.bevel
            pen.rectangle((low, low, high, high), ground)
        light = np.linspace(0.5, -0.5, _FINE)[:, None, None] * self.tile_gradient
        return Image.fromarray((np.array(image) + light).clip(0, 255).astype(np.uint8))

    def _write(self, pen: ImageDraw.ImageDraw, text: str, ink: Colour) -> None:
        size = self.glyph_size * (_FINE - 2 * self.gap)
        font = ImageFont.truetype(self.font, size) if self.font else ImageFont.load_default(size)
        left, top, right, bottom = pen.textbbox((0, 0), text, font)
        pen.text(((_FINE - left - right) / 2, (_FINE - top - bottom) / 2), text, ink, font)

    def _draw_flag(self, pen: ImageDraw.ImageDraw, ink: Colour) -> None:
        pole, cloth = [
            (34, (34, 22, 72, 37, 34, 53)),
            (56, (56, 22, 24, 37, 56, 53)),
            (30, (30, 23, 70, 23, 70, 51, 30, 51)),
            (32, (32, 23, 72, 23, 60, 37, 72, 51, 32, 51)),
        ][self.flag_style]
        pen.line((pole, 22, pole, 73), ink if self.flag_style else self.flag, 6)
        pen.polygon(cloth, self.flag)
        if self.flag_style % 2:
            pen.rectangle((pole - 12, 68, pole + 14, 74), ink)

    def _draw_mine(self, pen: ImageDraw.ImageDraw, ink: Colour) -> None:
        pen.circle((48, 48), 20, ink)
        for angle in np.linspace(0, 2 * np.pi, self.spikes, endpoint=False):
            pen.line((48, 48, 48 + 29 * np.cos(angle), 48 + 29 * np.sin(angle)), ink, 6)
        pen.circle((41, 41), 4, (128, 128, 128))


def position(level: Level, seed: int, progress: float, lost: bool = False) -> Board:
    """A game with about `progress` of its safe cells open, marked as a fallible player would."""
    lot = np.random.default_rng(seed)
    mines = lot.permutation(level.width * level.height).reshape(level.height, -1) < level.mines
    digits = count_around(mines)
    opened = np.zeros_like(mines)
    choices = ~mines & (digits == 0)
    while opened.sum() < progress * (~mines).sum():
        cells = cells_of(choices if choices.any() else ~mines & ~opened)
        opened[cells[lot.integers(len(cells))]] = True
        opened = _flooded(opened, digits)
        choices = ~mines & ~opened & (count_around(opened) > 0)
    tiles = np.where(opened, digits, Tile.COVERED)
    shore = ~opened & (count_around(opened) > 1)
    whim = lot.random(mines.shape)
    tiles[shore & (whim < np.where(mines, 0.7, 0.02))] = Tile.FLAG
    tiles[shore & (whim > 0.97)] = Tile.QUESTION
    if lost:
        tiles[~mines & (tiles == Tile.FLAG)] = Tile.WRONG_FLAG
        tiles[mines & (tiles != Tile.FLAG)] = Tile.MINE
    return Board(tiles, level.mines)


def _flooded(opened: Mask, digits: np.ndarray) -> Mask:
    while (more := ~opened & (count_around(opened & (digits == 0)) > 0)).any():
        opened = opened | more
    return opened


def _colour(lot: random.Random, lightness: tuple[float, float], saturation: float) -> Colour:
    shade = colorsys.hls_to_rgb(lot.random(), lot.uniform(*lightness), lot.random() * saturation)
    red, green, blue = (round(255 * part) for part in shade)
    return red, green, blue


def _apart(
    lot: random.Random,
    others: list[Colour],
    gap: float,
    lightness: tuple[float, float],
    saturation: float,
) -> Colour:
    """A colour that a player could tell from `others`."""
    while True:
        colour = _colour(lot, lightness, saturation)
        if all(np.sqrt(np.mean(np.subtract(colour, other) ** 2)) >= gap for other in others):
            return colour


def _lit(colour: Colour, light: int) -> Colour:
    red, green, blue = (min(max(part + light, 0), 255) for part in colour)
    return red, green, blue
