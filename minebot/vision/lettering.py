"""Reading printed numbers, by comparing each glyph with the digits of several plain typefaces."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from minebot.core.folders import shipped_skins_file
from minebot.core.geometry import Box, Pixels
from minebot.core.images import load_picture
from minebot.vision.features import Floats

CHARACTERS = "0123456789/"
"""The columns of the typefaces picture. Each of its rows is one typeface at one size."""
GLYPH_SIDE = 20
TYPEFACES = "typefaces.png"

_HEIGHTS = (7, 90)
_LEAST_EDGE = 60
_LEAST_LIKENESS = 0.86
_CLEAR_LEAD = 0.6
"""The best character's unlikeness must be under this share of the next one's."""


class Glyph(NamedTuple):
    box: Box
    shape: Floats


class Word(NamedTuple):
    """`text` has "?" for each glyph that is not plainly a digit, a slash or a minus."""

    text: str
    box: Box


def read_lines(pixels: Pixels) -> list[list[Word]]:
    """Each line of text in the picture."""
    lines = []
    for box in _line_boxes(pixels):
        glyphs = glyphs_of(pixels[box.top : box.bottom, box.left : box.right])
        words = _words(glyphs) if glyphs else []
        lines.append([Word(text, _moved(place, box)) for text, place in words])
    return lines


def glyphs_of(line: Pixels) -> list[Glyph]:
    """The separate marks on a line's plain background, from left to right."""
    grey = cv2.cvtColor(line, cv2.COLOR_BGR2GRAY).astype(np.float32)
    ink = np.abs(grey - np.median(np.concatenate([grey[0], grey[-1]])))
    # Enlarging first keeps the thin strokes of small print joined, and its glyphs apart.
    zoom = max(round(48 / len(line)), 1)
    fine = cv2.resize(ink, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    full = max(float(np.percentile(ink, 99)), _LEAST_EDGE)
    _, labels, stats, _ = cv2.connectedComponentsWithStats((fine > 0.42 * full).view(np.uint8))
    glyphs = []
    for label, (left, top, width, height, area) in enumerate(stats.tolist()):
        if label and area > zoom**2:
            window = np.s_[top : top + height, left : left + width]
            others = (labels[window] != label) & (labels[window] > 0)
            box = Box.between(*(np.array([left, top, left + width, top + height]) / zoom))
            glyphs.append(Glyph(box, _squared(np.clip(fine[window] / full, 0, 1) * ~others)))
    return sorted(glyphs, key=lambda glyph: glyph.box.left + glyph.box.right)


def _squared(ink: Floats) -> Floats:
    """A glyph at a standard height, and a width midway between its own and a standard one."""
    tall = GLYPH_SIDE - 4
    wide = min(max(2 * round(tall * (0.68 * ink.shape[1] / len(ink)) ** 0.5 / 2), 2), GLYPH_SIDE)
    small = cv2.resize(ink, (wide, tall), interpolation=cv2.INTER_AREA)
    margin = (GLYPH_SIDE - wide) // 2
    return np.asarray(cv2.copyMakeBorder(small, 2, 2, margin, margin, cv2.BORDER_CONSTANT))


def _line_boxes(pixels: Pixels) -> list[Box]:
    if min(pixels.shape[:2]) < _HEIGHTS[0]:
        return []
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    edges = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) > _LEAST_EDGE
    left, top, width, height, area = cv2.connectedComponentsWithStats(edges.view(np.uint8))[2][1:].T
    is_outline = (area < 0.3 * width * height) & (width > 0.95 * height)
    marks = (height >= _HEIGHTS[0]) & (height <= _HEIGHTS[1]) & ~is_outline
    joined = np.zeros_like(grey)
    for x, y, w, h in np.stack([left, top, width, height], axis=1)[marks].tolist():
        joined[y : y + h, max(x - 3 * h // 4, 0) : x + w + 3 * h // 4] = 1
    whole = Box(0, 0, pixels.shape[1], pixels.shape[0])
    outlines = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    boxes = (Box(*cv2.boundingRect(outline)) for outline in outlines)
    return [box.grown(1) & whole for box in boxes if box.height <= _HEIGHTS[1]]


def _words(glyphs: list[Glyph]) -> list[Word]:
    characters = _characters(glyphs)
    height = max(glyph.box.height for glyph in glyphs)
    figures = [g.box.height for g, c in zip(glyphs, characters, strict=True) if c.isdigit()]
    if figures:
        height = int(np.median(figures))
    words: list[Word] = []
    last = None
    for (box, _), character in zip(glyphs, characters, strict=True):
        if box.height < 0.3 * height and box.width > max(0.25 * height, 1.3 * box.height):
            character = "-"
        elif not 0.8 * height <= box.height <= 1.35 * height or box.height < _HEIGHTS[0]:
            character = "?"
        # A 1 is narrow but takes a whole digit's room, so the gap alone does not part words.
        joins = last is not None and (
            box.left - last.right < 0.36 * height
            or (box.left + box.right - last.left - last.right) / 2 < 1.08 * height
        )
        if joins and last is not None and box.left - last.right < 0.75 * height:
            words[-1] = Word(words[-1].text + character, words[-1].box | box)
        else:
            words.append(Word(character, box))
        last = box
    return words


def _characters(glyphs: list[Glyph]) -> list[str]:
    known = _typefaces()
    likeness = (known @ _unit(np.array([glyph.shape for glyph in glyphs])).T).max(axis=0).T
    second, first = np.sort(likeness, axis=1)[:, -2:].T
    sure = (first > _LEAST_LIKENESS) & (1 - first < _CLEAR_LEAD * (1 - second))
    best = likeness.argmax(axis=1)
    return [CHARACTERS[index] if ok else "?" for index, ok in zip(best, sure, strict=True)]


@cache
def _typefaces() -> Floats:
    """By typeface, character and pixel."""
    sheet = load_picture(shipped_skins_file().with_name(TYPEFACES)).pixels[..., 0]
    shapes = sheet.reshape(-1, GLYPH_SIDE, len(CHARACTERS), GLYPH_SIDE).transpose(0, 2, 1, 3)
    flat = _unit(shapes.reshape(-1, GLYPH_SIDE, GLYPH_SIDE).astype(np.float32))
    return flat.reshape(len(shapes), len(CHARACTERS), -1)


def _unit(shapes: Floats) -> Floats:
    """Blurred, and scaled so that the product of two is their correlation."""
    stacked = cv2.GaussianBlur(shapes.reshape(-1, GLYPH_SIDE), (5, 5), 0.9)
    flat = stacked.reshape(len(shapes), -1).astype(np.float32)
    flat -= flat.mean(axis=1, keepdims=True)
    return np.asarray(flat / (np.linalg.norm(flat, axis=1, keepdims=True) + 1e-6))


def _moved(box: Box, origin: Box) -> Box:
    return Box(box.left + origin.left, box.top + origin.top, box.width, box.height)
