"""Screenshots drawn at random: a game in its window, with the truth about each cell."""

from __future__ import annotations

import random
from dataclasses import dataclass

import cv2
import numpy as np

from minebot.board import Tile, cells_of, count_around
from minebot.vision.classifier import OUTSIDE
from training.reader import canvas, glyphs
from training.reader.glyphs import colour_apart, inked, lit, over, random_colour
from training.reader.positions import random_position
from training.reader.styles import Style, noise

MARGIN = 5
"""Cells of page around a board."""
NO_GAME = OUTSIDE + 1
"""The label of a cell in a grid that is no game."""
UNLABELLED = -100


@dataclass
class Scene:
    """The labels belong to a lattice that starts at `corner` and covers the whole picture.

    `marked` cells have something drawn over them. `shown` is the left, top, right and bottom, in
    cells, at which the board is cut off.
    """

    pixels: np.ndarray
    corner: np.ndarray
    cell: np.ndarray
    tiles: np.ndarray
    glyphs: np.ndarray
    marked: np.ndarray
    shown: np.ndarray

    @classmethod
    def of(cls, pixels: np.ndarray, tiles: np.ndarray, signs: np.ndarray) -> Scene:
        tiles = np.pad(tiles, MARGIN, constant_values=OUTSIDE)
        signs = np.pad(signs, MARGIN, constant_values=UNLABELLED)
        cell = np.divide(pixels.shape[1::-1], tiles.shape[::-1])
        shown = np.array([0, 0, *tiles.shape[::-1]], float)
        return cls(pixels, np.zeros(2), cell, tiles, signs, np.zeros(tiles.shape, bool), shown)


def game_scene(lot: random.Random, rows: int, columns: int) -> Scene:
    style = Style(lot)
    shows_cells = style.kind != "seamless" or style.chequer[0] > 3.5
    is_a_chessboard = style.chequer[1] > 40
    tiles = random_position(lot, rows, columns, may_be_fresh=shows_cells and not is_a_chessboard)
    size = lot.choice([12, 14, 16, 16, 18, 20, 24, 24, 28, 32, 40 if tiles.size < 200 else 20])
    size = min(size, 16) if tiles.size > 800 else size
    size = max(size, 28) if style.typeface.height < 0.33 else size
    board, signs = _cells(lot, style, tiles, size)
    board = _lighted(lot, style, board, tiles, size)
    return Scene.of(page_around(lot, style, board, size), tiles, signs)


def _cells(
    lot: random.Random, style: Style, tiles: np.ndarray, size: int
) -> tuple[np.ndarray, np.ndarray]:
    draw = np.random.default_rng(lot.getrandbits(32))
    is_stressed = np.zeros(tiles.shape, bool)
    for tile, chance in ((Tile.MINE, 0.8), (Tile.COVERED, 0.35), (Tile.FLAG, 0.15), (1, 0.06)):
        cells = cells_of(tiles == tile)
        if cells and lot.random() < chance:
            is_stressed[lot.choice(cells)] = True
    variants = draw.integers(6, size=tiles.shape) * np.isin(tiles, style.varied)
    if style.hints:
        is_shore = (count_around(tiles <= 8) > 0) | (draw.random(tiles.shape) < 0.02)
        is_covered = tiles == Tile.COVERED
        variants[is_covered] = (draw.integers(1, 8, tiles.shape) * is_shore)[is_covered]
    distinct, places = np.unique(tiles + 100 * is_stressed + 200 * variants, return_inverse=True)
    drawn = [style.tile(key % 100, key % 200 >= 100, key // 200) for key in distinct.tolist()]
    sprites = [cv2.resize(face, (size, size), interpolation=cv2.INTER_AREA) for face, _ in drawn]
    places = places.reshape(tiles.shape)
    board = np.array(sprites)[places].swapaxes(1, 2).reshape(len(tiles) * size, -1, 3)
    return board, np.array([glyph for _, glyph in drawn])[places]


def _lighted(
    lot: random.Random, style: Style, board: np.ndarray, tiles: np.ndarray, size: int
) -> np.ndarray:
    """What a game draws across its cells: chequers, textures, light, shadows and highlights."""
    chance, (rows, columns) = lot.random, tiles.shape

    def spread(values: np.ndarray) -> np.ndarray:
        return values.astype(np.float32).repeat(size, 0).repeat(size, 1)

    def any_cell() -> tuple[int, int]:
        return lot.randrange(columns) * size, lot.randrange(rows) * size

    closed = tiles > 8
    cover, odd = spread(closed), np.indices(tiles.shape).sum(axis=0) % 2
    if any(style.chequer):
        board -= spread(odd * np.where(closed, style.chequer[1], style.chequer[0]))[..., None]
    if style.ripple:
        bare = np.where(tiles == Tile.COVERED, 1, np.where(closed, 0.6, lot.uniform(0, 0.4)))
        grain = noise(lot, cover.shape, size / lot.uniform(1, 6))
        board += style.ripple * grain * spread(bare)[..., None]
    if chance() < 0.18:
        light = noise(lot, tiles.shape, lot.choice([3, 14, 40]))[..., 0]
        light = (light - light.mean()) / (light.std() + 0.1) * lot.uniform(4, 38)
        light = spread(light) if chance() < 0.5 else cv2.resize(light, board.shape[1::-1])
        weight = lot.choice([0.2, 0.4, 1])
        tone = np.float32([lot.uniform(0.2, 1) for _ in range(3)])
        board += (light * (weight + (1 - weight) * cover))[..., None] * tone
    if chance() < (0.6 if style.kind in ("chequered", "seamless") else 0.12):
        reach = np.ones((2 * max(round(size * lot.uniform(0.04, 0.12)), 1) + 1,) * 2, np.uint8)
        if style.kind == "seamless":
            ground = inked(cover - cv2.blur(cv2.erode(cover, reach), (3, 3)) * cover, style.opened)
            board = over(board, ground)
        elif chance() < 0.5:
            board = over(board, inked(cv2.dilate(cover, reach) - cover, lit(style.covered, -35)))
        else:
            shadow = cv2.blur(np.roll(cover, (size // 8, size // 8), (0, 1)), (size // 4,) * 2)
            board *= (1 - lot.uniform(0.2, 0.6) * shadow * (1 - cover))[..., None]
    for _ in range(2 * (chance() < 0.15)):  # the frame of a last move, or a cursor
        weight = lot.randint(1, 2 + size // 8)
        cell = canvas.part_of(board, *any_cell(), size, size)
        framed = cv2.rectangle(cell.copy(), (0, 0, size, size), random_colour(lot), weight)
        is_drawn = np.abs(np.arange(size) - size / 2) > size * lot.choice([-1, -1, 0.17])
        np.copyto(cell, framed, where=np.outer(is_drawn, is_drawn)[..., None])
    if chance() < 0.05:  # a pale veil, as over the aim of a bomb
        veiled = canvas.part_of(board, *any_cell(), *2 * [size * lot.choice([3, 5])])
        veiled += lot.uniform(0.15, 0.5) * (255 - veiled)
    if style.kind == "terminal" and chance() < 0.5:  # its cursor
        (x, y), inset = any_cell(), lot.choice([0, size // 4])
        cursor = board[y : y + size, x + inset : x + size - inset]
        cursor[:] = 255 - cursor
    return board.clip(0, 255).astype(np.uint8)


def page_around(lot: random.Random, style: Style, board: np.ndarray, size: int) -> np.ndarray:
    """The board in its frame, under a panel, among other windows."""
    chance, uniform = lot.random, lot.uniform
    left = top = MARGIN * size
    right, bottom = left + board.shape[1], top + board.shape[0]
    page = canvas.blank(bottom + top, right + left, style.page)
    if chance() < 0.2:
        shape, grain = (len(page) // 3, page.shape[1] // 3), size * uniform(0.1, 3)
        tone = np.float32([uniform(0, 40) for _ in range(3)])
        picture = (style.page + tone * noise(lot, shape, grain)).clip(0, 255).astype(np.uint8)
        page = cv2.resize(picture, page.shape[1::-1])
    for _ in range(lot.choice([0, 0, 0, 1, 3])):
        x, y = lot.randrange(page.shape[1]), lot.randrange(len(page))
        canvas.window(lot, page, (x, y, *(round(size * uniform(1, 9)) for _ in "xy")), size)
    if chance() < 0.06:  # a second board beside it
        shift = round(size * uniform(0.7, 3))
        part = page[top + lot.randrange(size) :, right + shift :][: len(board), : board.shape[1]]
        part[:] = board[: len(part), : part.shape[1]]
    rim = round(size * lot.choice([0, 0, uniform(0, 0.3), uniform(0.2, 1), uniform(0.3, 2)]))
    colour = lot.choice([style.covered, style.opened, style.line, style.page, random_colour(lot)])
    is_plain = style.kind in ("terminal", "seamless") and style.page == style.opened
    x, y, wide, tall = left - rim, top - rim, right - left + 2 * rim, bottom - top + 2 * rim
    if not is_plain:
        cv2.rectangle(page, (x, y, wide, tall), colour, -1)
    for side, chance_of_panel in enumerate((0.7, 0.35, 0.12, 0.15)):
        if chance() < chance_of_panel:
            deep = round(size * uniform(0.8, 3))
            box = [
                (x, y - deep, wide, deep),
                (x, y + tall, wide, deep),
                (x - deep, y, deep, tall),
                (x + wide, y, deep, tall),
            ][side]
            darker = tuple(part * 0.55 for part in style.covered)
            ground = lot.choice([colour, colour, style.page, None, darker])
            canvas.panel(lot, canvas.part_of(page, *box), size, style.page if is_plain else ground)
    if chance() < (0.5 if style.kind == "terminal" else 0.5 * (not is_plain)):
        weight = max(round(size * uniform(0.03, 0.2)), 1)
        gap = round(size * uniform(0.2, 0.7)) if is_plain else lot.choice([0, 0, rim])
        dark, light = lit(colour, -uniform(20, 90)), lit(colour, uniform(20, 70))
        if is_plain or chance() < 0.4:
            dark = light = colour_apart(lot, [style.page], 40)
        x, y = left - gap - weight, top - gap - weight
        wide, tall = right + gap - x, bottom + gap - y
        for box in ((x, y, wide, weight), (x, y, weight, tall)):
            cv2.rectangle(page, box, dark, -1)
        for box in ((x, y + tall, wide + weight, weight), (x + wide, y, weight, tall)):
            cv2.rectangle(page, box, light, -1)
    if chance() < (0.65 if style.kind == "terminal" else 0.04):
        _number_lines(lot, style, page, size)
    page[top:bottom, left:right] = board
    return page


def _number_lines(lot: random.Random, style: Style, page: np.ndarray, size: int) -> None:
    """Numbers or letters beside the rows and the columns."""
    face = style.typeface if lot.random() < 0.7 else glyphs.Typeface(lot)
    ink = lot.choice([style.inks[0], colour_apart(lot, [style.page], 60)])
    first = lot.randrange(2)
    for axis, length in enumerate(page.shape[1::-1]):
        count, has_letters = length // size - 2 * MARGIN, lot.random() < 0.25
        away = lot.choice([1, 1, 2, lot.uniform(1, 2.2)])
        ends = [MARGIN - away, page.shape[axis] / size - MARGIN - 1 + away]
        ends = lot.choice([ends[:1], ends[:1], ends[:1], ends[1:], ends])
        for index in range(count):
            name = chr(ord("A") + index % 26) if has_letters else str(index + first)
            for end in ends:
                place = (MARGIN + index) * size, round(end * size)
                canvas.stamp(page, face.sprite(name, ink), *place[:: 1 - 2 * axis], size)
