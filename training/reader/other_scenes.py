"""Grids that are no game of Minesweeper, and pictures with no grid at all."""

from __future__ import annotations

import random
import string

import cv2
import numpy as np

from minebot.vision.classifier import OUTSIDE
from training.reader import canvas, glyphs
from training.reader.glyphs import SIDE, Colour, colour_apart, inked, lit, over, random_colour
from training.reader.scenes import MARGIN, NO_GAME, UNLABELLED, Scene, page_around
from training.reader.styles import Style, noise

_KINDS = {
    **dict.fromkeys(("sudoku", "chess", "motif", "keys", "calendar", "text", "crossword"), 1),
    **dict.fromkeys(("photo", "panel"), 1),
    "figures": 2,
    "icons": 2,
    "heat": 2,
    "sheet": 4,
}


def other_scene(lot: random.Random, rows: int, columns: int) -> Scene:
    kind = lot.choices(list(_KINDS), list(_KINDS.values()))[0]
    style, size = Style(lot), lot.choice([14, 16, 20, 24, 28])
    paper = random_colour(lot, lot.choice([(0.93, 1), (0.93, 1), (0, 0.12)]))
    tiles = np.full((rows, columns), OUTSIDE if kind in ("photo", "panel") else NO_GAME)
    board = canvas.blank(rows * size, columns * size, paper)
    if kind == "sheet":
        pixels = _sheet(lot, rows + 2 * MARGIN, columns + 2 * MARGIN, size, paper)
        scene = Scene.of(pixels, tiles, np.full(tiles.shape, UNLABELLED))
        scene.tiles[:] = NO_GAME
        return scene
    if kind == "photo":
        grain = lot.uniform(5, 50) * noise(lot, board.shape[:2], size * lot.uniform(0.2, 2))
        board = (random_colour(lot) + grain).clip(0, 255).astype(np.uint8)
    elif kind == "panel":
        canvas.panel(lot, board, round(size * lot.uniform(1, 3)))
    else:
        board = _grid(lot, kind, style, paper, (rows, columns), size)
    return Scene.of(page_around(lot, style, board, size), tiles, np.full(tiles.shape, UNLABELLED))


def _grid(
    lot: random.Random, kind: str, style: Style, paper: Colour, shape: tuple[int, int], size: int
) -> np.ndarray:
    uniform, draw = lot.uniform, np.random.default_rng(lot.getrandbits(32))
    ink, face = colour_apart(lot, [paper], 90), canvas.blank(SIDE, SIDE, paper).astype(np.float32)
    line = lit(paper, uniform(25, 160) * (1 if sum(paper) < 300 else -1))
    if kind in ("sudoku", "figures", "crossword") or lot.random() < 0.4:
        face[:2] = face[:, :2] = line
    if kind == "keys" or (kind in ("sudoku", "calendar") and lot.random() < 0.3):
        face = style.faces[1]
    plate = glyphs.rectangle(*[style.gap] * 2, *[1 - style.gap] * 2)
    low = np.array(lot.choice([random_colour(lot), lit(paper, -18 if sum(paper) > 300 else 18)]))
    high = np.array(colour_apart(lot, [low], 70))
    share, levels = uniform(0.15, 0.6), lot.choice([3, 4, 4, 50])

    figures = lot.choice([(0, 9), (0, 40), (1, 3), (1, 5)])

    def write(text: str, chance: float = 1) -> np.ndarray | None:
        return style.typeface.sprite(text, ink) if lot.random() < chance else None

    def sprite(index: int) -> np.ndarray | None:
        if kind == "heat":
            level = lot.randint(1, levels) / levels * (lot.random() < 1.6 * share)
            return inked(plate, tuple(low + (high - low) * level))
        if kind in ("icons", "motif"):
            return (glyphs.any_icon if kind == "icons" else _motif)(lot, ink)
        if kind == "crossword" and lot.random() < share / 2:
            return inked(plate, ink)
        return {
            "sudoku": lambda: write(lot.choice("123456789"), 0.45),
            "figures": lambda: write(str(lot.randint(*figures)), 1.5 * share - 0.1),
            "calendar": lambda: write(str(index + 1)),
            "chess": lambda: write(lot.choice("KQRBNP"), share + 0.1),
            "keys": lambda: write(lot.choice(string.ascii_uppercase + string.digits * 2)),
            "text": lambda: write(lot.choice(string.ascii_letters + string.digits), 0.8),
            "crossword": lambda: write(lot.choice(string.ascii_uppercase), share - 0.2),
        }[kind]()

    faces = [sprite(index) for index in range(lot.choice([1, 1, 2]) if kind == "motif" else 30)]
    faces = [face if each is None else over(face, each) for each in faces]
    cells = np.array(
        [cv2.resize(each, (size, size), interpolation=cv2.INTER_AREA) for each in faces]
    )
    order = draw.integers(len(cells), size=shape)
    picked = cells[np.arange(order.size).reshape(shape) % 30 if kind == "calendar" else order]
    if kind == "chess":
        dark = np.subtract(colour_apart(lot, [paper], 45), paper)
        picked += (np.indices(shape).sum(axis=0) % 2)[..., None, None, None] * dark
    board = picked.swapaxes(1, 2).reshape(shape[0] * size, -1, 3).clip(0, 255).astype(np.uint8)
    if kind == "sudoku" and lot.random() < 0.8:
        board[:: 3 * size] = board[1 :: 3 * size] = ink
        board[:, :: 3 * size] = board[:, 1 :: 3 * size] = ink
    return board


def _sheet(lot: random.Random, rows: int, columns: int, size: int, paper: Colour) -> np.ndarray:
    """A spreadsheet or squared paper. Unlike a board, it runs on to the picture's edges."""
    wide = size if lot.random() < 0.4 else round(size * lot.uniform(1.5, 5))
    page = canvas.blank(rows * size, columns * wide, paper)
    sign, ink = 1 if sum(paper) < 300 else -1, colour_apart(lot, [paper], 110)
    has_headings, share = lot.random() < 0.6, lot.choice([0, 0, 0.05, 0.3, 0.8])
    if has_headings:
        page[:size] = page[:, :wide] = lit(paper, sign * lot.uniform(5, 30))
    page[::size] = page[:, ::wide] = lit(paper, sign * lot.uniform(15, 70))
    filled = lot.randint(2, rows), lot.randint(2, columns)
    for row, column in np.ndindex(rows, columns):
        is_heading = has_headings and not (row and column)
        if is_heading or (row < filled[0] and column < filled[1] and lot.random() < share):
            mask = canvas.words(lot, 0.65 * size, is_heading or lot.random() < 0.7)[:, : wide - 3]
            x = (column + 1) * wide - mask.shape[1] - 2
            canvas.paste(page, inked(mask, ink), x, row * size + size // 5)
    return page


def _motif(lot: random.Random, colour: Colour) -> np.ndarray:
    """An emblem, such as a folder's icon. It stands further from its like than a covered cell."""
    sprite, reach = np.zeros((SIDE, SIDE, 4), np.float32), lot.uniform(0.28, 0.42)
    inks, corners = (colour, colour_apart(lot, [colour], 70)), lot.choice([0, 0, 3, 5, 12])
    for ring in range(lot.randint(3, 5)):
        square = glyphs.rectangle(*[0.5 - reach] * 2, *[0.5 + reach] * 2)
        shape = glyphs.star(0.5, 0.5, reach, 0.8 * reach, corners) if corners else square
        sprite, reach = over(sprite, inked(shape, inks[ring % 2])), reach * lot.uniform(0.55, 0.85)
    return sprite
