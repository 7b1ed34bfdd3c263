"""Square pieces of drawn desktops, with what the locator should say of each block of pixels."""

from __future__ import annotations

import math
import random
import string

import cv2
import numpy as np
from PIL import Image, ImageDraw

from minebot.vision.classifier import Kind
from training.reader import glyphs
from training.reader.scenes import Scene

SIDE, STRIDE = 320, 4
CELLS = (11, 40)
"""The cell sizes that are learnt, in pixels. Larger ones are found in a shrunken picture."""
IGNORED = 255


def sample(lot: random.Random, scenes: list[Scene]) -> tuple[np.ndarray, ...]:
    """Pixels; kind and glyph; place in the cell and log cell size. The last scene lies on top."""
    pixels, blocks = _desktop(lot), SIDE // STRIDE
    names = np.zeros((2, blocks, blocks), np.uint8)
    names[1], geometry = IGNORED, np.zeros((4, blocks, blocks), np.float32)
    centres = np.dstack(np.meshgrid(*2 * [(np.arange(blocks) + 0.5) * STRIDE]))
    to_index = np.array([[1, 0, -0.5], [0, 1, -0.5], [0, 0, 1]])  # OpenCV counts pixel centres
    for scene in scenes:
        matrix = _placement(lot, scene, scene is scenes[-1])
        source, zoom = scene.pixels, np.diag(matrix)[:2]
        if zoom.min() < 0.9:
            source = cv2.GaussianBlur(source, (0, 0), 0.35 / zoom.min())
        method = lot.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST])
        warp = to_index @ matrix @ np.linalg.inv(to_index)
        cv2.warpPerspective(source, warp, (SIDE, SIDE), pixels, method, cv2.BORDER_TRANSPARENT)
        points = cv2.perspectiveTransform(centres, np.linalg.inv(matrix))
        is_shown = ((points >= 0) & (points < scene.pixels.shape[1::-1])).all(axis=2)
        place = (points - scene.corner) / scene.cell
        last = np.subtract(scene.kinds.shape[::-1], 1)
        column, row = np.clip(place.astype(int), 0, last).transpose(2, 0, 1)
        kind, glyph = scene.kinds[row, column], scene.glyphs[row, column]
        found = np.where(kind < 0, Kind.HIDDEN, kind), np.where(glyph < 0, IGNORED, glyph)
        names[:, is_shown] = np.array(found)[:, is_shown]
        geometry[:2, is_shown] = place[is_shown].T % 1
        geometry[2:, is_shown] = np.log(zoom * scene.cell / 20)[:, None]
    return pixels, names, geometry.astype(np.float16)


def _desktop(lot: random.Random) -> np.ndarray:
    """Windows, tool bars and pages, some blank and some full of text."""
    image = Image.new("RGB", (SIDE, SIDE), _paper(lot))
    pen = ImageDraw.Draw(image)
    for _ in range(lot.choice([0, 0, 1, 2, 4])):
        left, top = (lot.randint(-SIDE // 2, SIDE) for _ in range(2))
        right, bottom = (start + lot.randint(40, 2 * SIDE) for start in (left, top))
        paper, bar = _paper(lot), lot.randint(6, 40)
        pen.rectangle((left, top, right, bottom), paper, lot.choice([None, "grey"]))
        pen.rectangle((left, top, right, top + bar), _paper(lot))
        icon = _paper(lot)
        for x in range(left + 4, min(left + lot.randint(0, 12) * bar, right - bar), bar):
            pen.rounded_rectangle((x, top + 2, x + 0.7 * bar, top + bar - 2), bar // 5, icon)
        if lot.random() < 0.4:
            _write(lot, pen, paper, left + 4, top + bar)
    if lot.random() < 0.15:
        _write(lot, pen, image.getpixel((SIDE // 2, SIDE // 2)), 4, 0)
    return np.array(image)


def _paper(lot: random.Random) -> tuple[int, ...]:
    colours = (0, 0, 0), (255, 255, 255), (240, 240, 240), glyphs.random_colour(lot)
    return tuple(map(round, lot.choice(colours)))


def _write(lot: random.Random, pen: ImageDraw.ImageDraw, paper: tuple, left: int, top: int) -> None:
    size = lot.choice([8, 12, 16, 20, 28])
    font = glyphs.font_at(glyphs.random_font(lot), size)
    letters = lot.choice([string.ascii_letters + " " * 12, string.digits + " ,()[].:" * 2])
    ink = tuple(map(round, glyphs.colour_apart(lot, [paper], 80)))
    for y in np.arange(top, SIDE, size * lot.uniform(1.1, 1.8)):
        pen.text((left, y), "".join(lot.choices(letters, k=lot.randint(0, 700 // size))), ink, font)


def _placement(lot: random.Random, scene: Scene, is_central: bool) -> np.ndarray:
    """A homography from the scene to the sample. Often it only shifts, which keeps pixels crisp."""
    size, zoom = np.array(scene.pixels.shape[1::-1], float), np.ones(2)
    if lot.random() < 0.65 or not CELLS[0] <= scene.cell[0] <= CELLS[1]:
        zoom *= math.exp(lot.uniform(*np.log(CELLS))) / scene.cell[0]
        if lot.random() < 0.2:
            zoom[lot.randrange(2)] *= math.exp(lot.uniform(-0.5, 0.6))
            zoom = np.clip(zoom * scene.cell, CELLS[0] - 1, CELLS[1] + 8) / scene.cell
    reach = (0.28 if is_central else 0.6) * (size * zoom + SIDE * (not is_central))
    shift = np.round((SIDE - size * zoom) / 2 + [lot.uniform(-each, each) for each in reach])
    matrix = np.array([[zoom[0], 0, shift[0]], [0, zoom[1], shift[1]], [0, 0, 1]])
    if lot.random() < 0.08:
        matrix[:2, :2] += [[0, lot.gauss(0, 0.01)], [lot.gauss(0, 0.01), 0]]
        matrix[2, :2] = lot.gauss(0, 3e-5), lot.gauss(0, 3e-5)
    return matrix
