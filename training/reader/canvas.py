"""Painting on a page of bytes: sprites, words, panels and windows."""

from __future__ import annotations

import random
import string
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw

from training.reader import glyphs
from training.reader.glyphs import Colour, colour_apart, inked, lit, over, random_colour

_PHRASES = 3000
"""Rendering text is slow, so this many phrases are rendered once and reused."""


def blank(height: int, width: int, colour: Colour) -> np.ndarray:
    return cv2.rectangle(np.empty((height, width, 3), np.uint8), (0, 0, width, height), colour, -1)


def paper(lot: random.Random) -> Colour:
    return lot.choice([(0,) * 3, (255,) * 3, (240,) * 3, random_colour(lot), random_colour(lot)])


def part_of(page: np.ndarray, x: int, y: int, wide: int, tall: int) -> np.ndarray:
    return page[max(y, 0) : max(y + tall, 0), max(x, 0) : max(x + wide, 0)]


def paste(page: np.ndarray, sprite: np.ndarray, x: int, y: int) -> None:
    part = part_of(page, x, y, *sprite.shape[1::-1])
    if part.size:
        shown = sprite[max(-y, 0) :, max(-x, 0) :][: len(part), : part.shape[1]]
        part[:] = over(part, shown).clip(0, 255)


def stamp(page: np.ndarray, sprite: np.ndarray, x: int, y: int, size: int) -> None:
    paste(page, cv2.resize(sprite, (size, size), interpolation=cv2.INTER_AREA), x, y)


def words(lot: random.Random, height: float, are_figures: bool = False) -> np.ndarray:
    """A mask of a few words, or of a number."""
    mask = _phrase(lot.randrange(_PHRASES), are_figures)
    size = max(round(mask.shape[1] * height / len(mask)), 1), max(round(height), 1)
    return cv2.resize(mask, size, interpolation=cv2.INTER_AREA) / np.float32(255)


@cache
def _phrase(seed: int, are_figures: bool) -> np.ndarray:
    lot = random.Random(seed)
    letters = string.digits if are_figures else string.ascii_lowercase * 3 + string.ascii_uppercase
    count = 1 if are_figures else lot.randint(1, 3)
    text = " ".join(
        "".join(lot.choices(letters, k=lot.randint(1, 3 if are_figures else 7)))
        for _ in range(count)
    )
    font = glyphs.font_at(glyphs.random_font(lot), 24)
    image = Image.new("L", (round(font.getlength(text)) + 2, 26))
    ImageDraw.Draw(image).text((1, 13), text, 255, font, "lm")
    return np.asarray(image)


def write_lines(lot: random.Random, page: np.ndarray, ground: Colour, height: float) -> None:
    ink, are_figures = colour_apart(lot, [ground], 80), lot.random() < 0.2
    for y in range(2, len(page), round(height * lot.uniform(1.1, 1.8))):
        x, end = 4, lot.uniform(0, 1.5 * page.shape[1])
        while x < min(end, page.shape[1]):
            mask = words(lot, height, are_figures)
            paste(page, inked(mask, ink), x, y)
            x += mask.shape[1] + round(height / 2)


def panel(lot: random.Random, part: np.ndarray, size: int, colour: Colour | None = None) -> None:
    """A plain rectangle with a few buttons, counters and words."""
    if not part.size:
        return
    colour = colour or paper(lot)
    tall, wide = part.shape[:2]
    page = blank(tall, wide, colour)
    for _ in range(lot.randint(0, min(2 + wide * tall // size**2 // 6, 9))):
        height = min(size * lot.uniform(0.4, 1.6), tall)
        x, y = lot.randrange(wide), round(lot.uniform(0, tall - height))
        mask, ground = words(lot, 0.85 * height, lot.random() < 0.5), colour
        if lot.random() < 0.5:
            ground = lot.choice([random_colour(lot), lit(colour, 20), (0, 0, 0)])
            box = x - 3, y, mask.shape[1] + 6, round(height)
            cv2.rectangle(cv2.rectangle(page, box, ground, -1), box, (128,) * 3)
        paste(page, inked(mask, colour_apart(lot, [ground], 60)), x, y)
    for _ in range(lot.choice([0, 0, 1, 2])):
        ink, side = random_colour(lot), max(round(size * lot.uniform(0.6, 1.3)), 4)
        icon = glyphs.any_icon(lot, ink)
        stamp(page, icon, lot.randrange(wide), lot.randint(0, max(tall - side, 0)), side)
    part[:] = page


def window(lot: random.Random, page: np.ndarray, box: tuple[int, int, int, int], size: int) -> None:
    """A panel that may have a shadow, a title bar, an outline and a scroll bar."""
    x, y, wide, tall = box
    if lot.random() < 0.3:
        darkening = lot.uniform(0.85, 0.96)
        for reach in range(1, round(size * lot.uniform(0.1, 0.5)), 2):
            shade = part_of(page, x - reach, y - reach, wide + 2 * reach, tall + 2 * reach)
            if shade.size:
                shade[:] = cv2.convertScaleAbs(shade, alpha=darkening)
    panel(lot, part_of(page, *box), size)
    if lot.random() < 0.4:
        panel(lot, part_of(page, x, y, wide, round(size * lot.uniform(0.6, 1.6))), size)
    if lot.random() < 0.15:
        bar = round(size * lot.uniform(0.3, 0.8))
        track = lot.choice([(x, y, bar, tall), (x, y, wide, bar)])
        cv2.rectangle(page, track, lot.choice([(241,) * 3, (60,) * 3]), -1)
        thumb = max(round(lot.uniform(0.2, 0.8) * max(track[2:])), 1)
        cv2.rectangle(page, (x, y, *np.minimum(track[2:], thumb).tolist()), (160,) * 3, -1)
    if lot.random() < 0.5:
        cv2.rectangle(page, box, paper(lot), lot.choice([1, 1, 2]))
