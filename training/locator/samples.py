"""Square pieces of drawn desktops, with what the locator should say of each block of pixels."""

from __future__ import annotations

import math
import random
from enum import IntEnum

import cv2
import numpy as np

from minebot.board import Tile
from minebot.vision.classifier import OUTSIDE, Glyph
from minebot.vision.locator import CELLS, STRIDE, USUAL_CELL
from training.reader import canvas
from training.reader.alterations import random_scene
from training.reader.scenes import MARGIN, NO_GAME, Scene

SIDE = 320


class Kind(IntEnum):
    NOTHING = 0
    OTHER_GRID = 1
    COVERED = 2
    ZERO = 3
    DIGIT = 4
    MARK = 5
    HIDDEN = 6


KINDS, GLYPHS = len(Kind), max(Glyph) + 1
_KIND_OF = np.full(NO_GAME + 1, Kind.MARK)
_KIND_OF[1:9] = Kind.DIGIT
_KIND_OF[[0, Tile.COVERED, Tile.UNREADABLE]] = Kind.ZERO, Kind.COVERED, Kind.HIDDEN
_KIND_OF[[OUTSIDE, NO_GAME]] = Kind.NOTHING, Kind.OTHER_GRID


def draw(lot: random.Random) -> list[tuple[np.ndarray, ...]]:
    shapes = [(9, 9), (10, 10), (16, 16), (16, 30), (lot.randint(3, 6), lot.randint(4, 8))]
    shapes += [(lot.randint(5, 20), lot.randint(5, 20)) for _ in range(9)]
    shapes += [(40, 40)] * (lot.random() < 0.3)
    scenes = [random_scene(lot, *lot.choice(shapes), others=0.22) for _ in range(4)]
    return [
        sample(lot, lot.choices([[scene], [lot.choice(scenes), scene], []], [76, 19, 5])[0])
        for scene in scenes * 2
    ]


def sample(lot: random.Random, scenes: list[Scene]) -> tuple[np.ndarray, ...]:
    """Pixels; kind and glyph; place in the cell and log cell size. The last scene lies on top."""
    pixels, blocks = _desktop(lot), SIDE // STRIDE
    names = np.zeros((2, blocks, blocks), np.uint8)
    names[1], geometry = GLYPHS, np.zeros((4, blocks, blocks), np.float32)
    centres = np.dstack(np.meshgrid(*2 * [np.arange(SIDE, dtype=np.float32) + 0.5]))
    for at, scene in enumerate(scenes, 1):
        matrix = _placement(lot, scene, at == len(scenes))
        source, zoom = scene.pixels, np.linalg.norm(matrix[:2, :2], axis=0)
        points = cv2.perspectiveTransform(centres, np.linalg.inv(matrix))
        if lot.random() < 0.06:
            _make_uneven(lot, points, scene)
        scale = np.ones(2)
        if zoom.min() < 0.9:
            size = np.ceil(np.minimum(zoom, 1) * source.shape[1::-1]).astype(int)
            scale = size / source.shape[1::-1]
            source = cv2.resize(source, size.tolist(), interpolation=cv2.INTER_AREA)
        method = lot.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC])
        sources = points * scale.astype(np.float32) - 0.5  # OpenCV counts pixel centres
        shown = cv2.remap(source, sources, None, method, borderMode=cv2.BORDER_REPLICATE)
        is_inside = cv2.inRange(points, (0, 0), scene.pixels.shape[1::-1])
        cv2.copyTo(shown, is_inside, pixels)

        place = (cv2.resize(points, (blocks, blocks)) - scene.corner) / scene.cell
        is_shown = cv2.resize(is_inside, (blocks, blocks)) > 127
        last = np.subtract(scene.tiles.shape[::-1], 1)
        column, row = np.clip(place.astype(int), 0, last).transpose(2, 0, 1)
        kind, glyph = _KIND_OF[scene.tiles[row, column]], scene.glyphs[row, column]
        kind *= ((place >= scene.shown[:2]) & (place < scene.shown[2:])).all(axis=2)
        kind *= scene.cell[0] < 2.2 * scene.cell[1]
        names[:, is_shown] = np.array([kind, np.where(glyph < 0, GLYPHS, glyph)])[:, is_shown]
        geometry[:2, is_shown] = place[is_shown].T % 1
        geometry[2:, is_shown] = np.log(zoom * scene.cell / USUAL_CELL)[:, None]
    return pixels, names, geometry.astype(np.float16)


def _make_uneven(lot: random.Random, points: np.ndarray, scene: Scene) -> None:
    """The rows or columns of a table grow as they fill."""
    axis = lot.choice([0, 1, 1])
    count = scene.tiles.shape[1 - axis]
    steps, first = np.ones(count), lot.randrange(MARGIN, count - MARGIN)
    steps[first : lot.randint(first + 1, count - MARGIN)] = lot.uniform(0.85, 1.3)
    even, uneven = (
        scene.corner[axis] + scene.cell[axis] * np.r_[-999, lines, 999]
        for lines in (np.arange(count + 1), np.r_[0, steps.cumsum()])
    )
    points[..., axis] = np.interp(points[..., axis], uneven, even)


def _desktop(lot: random.Random) -> np.ndarray:
    """Windows, tool bars and pages, some blank and some full of text."""
    page = canvas.blank(SIDE, SIDE, canvas.paper(lot))
    if lot.random() < 0.06:  # grain, or static
        static = np.random.default_rng(lot.getrandbits(32)).integers(256, size=page.shape)
        page += (lot.uniform(0.1, 1) * (static - page)).astype(int).astype(np.uint8)
    for _ in range(lot.choice([0, 0, 1, 2, 4])):
        left, top = (lot.randint(-SIDE // 2, SIDE) for _ in range(2))
        wide, tall = (lot.randint(40, 2 * SIDE) for _ in range(2))
        paper, bar, icon = canvas.paper(lot), lot.randint(5, 40), canvas.paper(lot)
        cv2.rectangle(page, (left, top, wide, tall), paper, -1)
        cv2.rectangle(page, (left, top, wide, bar), canvas.paper(lot), -1)
        for x in range(left + 4, left + min(lot.randint(0, 12) * bar, wide - bar), bar):
            cv2.rectangle(page, (x, top + 1, round(0.7 * bar), bar - 2), icon, -1)
        if lot.random() < 0.35:
            text = canvas.part_of(page, left, top + bar, wide, tall - bar)
            canvas.write_lines(lot, text, paper, lot.choice([6, 8, 12, 16, 20, 28]))
    return page


def _placement(lot: random.Random, scene: Scene, is_central: bool) -> np.ndarray:
    """A homography from the scene to the sample. Often it only shifts, which keeps pixels crisp."""
    size, zoom = np.array(scene.pixels.shape[1::-1], float), np.ones(2)
    if lot.random() < 0.78 or not CELLS[0] <= scene.cell[1] <= CELLS[1]:
        wanted = lot.choice([USUAL_CELL, *(math.exp(lot.uniform(*np.log(CELLS))) for _ in "abc")])
        zoom *= wanted * lot.uniform(0.93, 1.07) / scene.cell[1]
        if lot.random() < 0.22:
            zoom[0] *= math.exp(lot.uniform(-0.6, 0.7)) ** (wanted > 10)
    reach = np.maximum(0.35 * size * zoom, 60) if is_central else 0.5 * (size * zoom + SIDE)
    shift = np.round((SIDE - size * zoom) / 2 + [lot.uniform(-each, each) for each in reach])
    matrix = np.array([[zoom[0], 0, shift[0]], [0, zoom[1], shift[1]], [0, 0, 1]])
    if lot.random() < 0.12:  # a camera
        turn = lot.gauss(0, 0.045)
        tilt = np.eye(3)
        tilt[0, 1], tilt[1, 0] = turn + lot.gauss(0, 0.015), -turn
        tilt[2, :2] = lot.gauss(0, 1.5e-4), lot.gauss(0, 1.5e-4)
        middle = np.array([[1, 0, SIDE / 2], [0, 1, SIDE / 2], [0, 0, 1]])
        matrix = middle @ tilt @ np.linalg.inv(middle) @ matrix
        matrix /= matrix[2, 2]
    return matrix
