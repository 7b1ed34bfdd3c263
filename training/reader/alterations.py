"""What happens to a screenshot on its way to us: marks, covers, crops, shrinking and cameras."""

from __future__ import annotations

import random

import cv2
import numpy as np
from PIL import Image

from minebot.board import Tile, cells_of
from minebot.vision.classifier import OUTSIDE, Glyph
from training.reader import canvas, glyphs
from training.reader.glyphs import colour_apart, inked, random_colour
from training.reader.other_scenes import other_scene
from training.reader.scenes import MARGIN, UNLABELLED, Scene, game_scene
from training.reader.styles import noise

_PENS = ((0, 0, 255), (36, 28, 237), (255, 60, 0), (0, 200, 0), (0, 0, 0), (0, 230, 255))


def random_scene(lot: random.Random, rows: int, columns: int, others: float) -> Scene:
    """A share of `others` are no game. `rows` and `columns` count the cells that stay in view."""
    if lot.random() < others:
        return degraded(lot, other_scene(lot, rows, columns))
    cut = np.zeros(4, int)
    if lot.random() < 0.28:
        for side in lot.sample(range(4), lot.choice([1, 1, 1, 1, 2, 2, 3, 4])):
            cut[side] = lot.choice([1, 1, 2, 3, 4])
    scene = game_scene(lot, rows + cut[1] + cut[3], columns + cut[0] + cut[2])
    for _ in range(lot.choice([0, 0, 0, 1, 1, 3])):
        _add_pointer(lot, scene)
    if lot.random() < 0.2:
        _draw_on(lot, scene)
    if lot.random() < 0.12:
        _add_dialog(lot, scene)
    _crop(lot, scene, cut)
    return degraded(lot, scene)


def _mark(scene: Scene, sprite: np.ndarray, x: int, y: int) -> None:
    """Paste it, and note the cells whose middles it touches or hides."""
    size, (rows, columns) = round(scene.cell[0]), scene.tiles.shape
    canvas.paste(scene.pixels, sprite, x, y)
    alpha = np.zeros(scene.pixels.shape[:2], np.float32)
    part = canvas.part_of(alpha, x, y, *sprite.shape[1::-1])
    part[:] = sprite[max(-y, 0) :, max(-x, 0) :, 3][: len(part), : part.shape[1]]
    middle = np.s_[size // 5 : size - size // 5]
    share = alpha.reshape(rows, size, columns, size)[:, middle, :, middle].mean(axis=(1, 3))
    share *= scene.tiles != OUTSIDE
    scene.marked |= share > 0.05
    scene.glyphs[share > 0.05] = UNLABELLED
    scene.glyphs[share > 0.5] = Glyph.CLUTTER
    scene.tiles[share > 0.7] = Tile.UNREADABLE


def _any_place(lot: random.Random, scene: Scene) -> np.ndarray:
    return np.array([lot.uniform(MARGIN, n - MARGIN) for n in scene.tiles.shape[::-1]]) * scene.cell


def _add_pointer(lot: random.Random, scene: Scene) -> None:
    side = round(scene.cell[0] * lot.uniform(0.4, 1.4))
    sprite = cv2.resize(glyphs.pointer(lot), (side, side), interpolation=cv2.INTER_AREA)
    _mark(scene, sprite, *(_any_place(lot, scene) - side / 2).astype(int).tolist())


def _draw_on(lot: random.Random, scene: Scene) -> None:
    """Arrows, rings, frames and words, or a few crosses, dots or digits on single cells."""
    size, uniform = round(scene.cell[0]), lot.uniform
    ground = tuple(np.median(scene.pixels[::size, ::size][MARGIN:-MARGIN, MARGIN:-MARGIN], (0, 1)))
    ink = lot.choice([*_PENS, random_colour(lot), (255, 255, 255)])
    ink = ink if glyphs.distance(ink, ground) > 20 else colour_apart(lot, [ground], 50)
    kind = lot.choice(["strokes", "strokes", "words", "signs", "signs", "digits", "digits"])
    if kind == "words":
        mask = canvas.words(lot, size * uniform(0.5, 2.5))
        x, y = (_any_place(lot, scene) - np.divide(mask.shape[::-1], 2)).astype(int).tolist()
        _mark(scene, inked(mask, ink), x, y)
    elif kind == "strokes":
        mask = _strokes(lot, scene, size)
        x, y, wide, tall = cv2.boundingRect(mask)
        alpha = mask[y : y + tall, x : x + wide] * np.float32(lot.choice([1, 1, 1, 0.45]) / 255)
        _mark(scene, inked(alpha, ink), x, y)
    else:
        face, cells = glyphs.Typeface(lot), cells_of(scene.tiles == Tile.COVERED)
        cells = cells if cells and lot.random() < 0.85 else cells_of(scene.tiles < OUTSIDE)
        dot = glyphs.disc(0.5, 0.5, uniform(0.13, 0.35))
        ring = glyphs.disc(0.5, 0.5, 0.42) - glyphs.disc(0.5, 0.5, uniform(0.28, 0.37))
        sign = lot.choice([*2 * [glyphs.cross(lot, ink), inked(dot, ink)], inked(ring, ink)])
        for row, column in lot.sample(cells, min(lot.randint(1, 5), len(cells))):
            sprite = face.sprite(lot.choice("11122233456AB?"), ink) if kind == "digits" else sign
            sprite = cv2.resize(sprite, (size, size), interpolation=cv2.INTER_AREA)
            x, y = (round(size * (at + lot.gauss(0, 0.05))) for at in (column, row))
            _mark(scene, sprite, x, y)
            scene.marked[row, column], scene.glyphs[row, column] = True, UNLABELLED


def _strokes(lot: random.Random, scene: Scene, size: int) -> np.ndarray:
    mask, uniform = np.zeros(scene.pixels.shape[:2], np.uint8), lot.uniform
    weight = max(round(size * lot.choice([uniform(0.05, 0.2), uniform(0.05, 0.4)])), 1)
    for _ in range(lot.choice([1, 1, 2, 4])):
        start, kind = _any_place(lot, scene).astype(int), lot.choice(["arrow", "ring", "frame"])
        reach = np.array([round(size * uniform(0.6, 3)) for _ in "xy"])
        if kind == "arrow":
            end = start + reach * [lot.choice([-2, -1, 0, 1, 2]), lot.choice([-2, -1, 1, 2])]
            cv2.arrowedLine(mask, end.tolist(), start.tolist(), 255, weight, cv2.LINE_AA, 0, 0.2)
        elif kind == "ring":
            cv2.ellipse(mask, start.tolist(), reach.tolist(), 0, 0, 360, 255, weight, cv2.LINE_AA)
        else:
            box = np.r_[start // size, reach // size + 1] * size
            cv2.rectangle(mask, box.tolist(), 255, min(weight, size // 6))
    return mask


def _add_dialog(lot: random.Random, scene: Scene) -> None:
    """In the middle, or coming in over a side or a corner. It never hides a whole row."""
    size, spans = round(scene.cell[0]), []
    for count in np.subtract(scene.tiles.shape[::-1], 2 * MARGIN):
        length = lot.uniform(1.2, 0.75 * count)
        start = MARGIN + lot.uniform(0, count - length)
        before = lot.uniform(0, MARGIN), MARGIN + length
        after = MARGIN + count - length, MARGIN + count + lot.uniform(0, MARGIN)
        spans.append(lot.choice([(start, start + length)] * 2 + [before, after]))
    (left, right), (top, bottom) = spans
    before = scene.pixels.copy()
    box = tuple(round(size * each) for each in (left, top, right - left, bottom - top))
    canvas.window(lot, scene.pixels, box, size)
    sheer = lot.choice([0, 0, 0, 0.1, 0.25, 0.35])
    scene.pixels = cv2.addWeighted(scene.pixels, 1 - sheer, before, sheer, 0)
    _hide(scene, _overlap(scene, left, top, right, bottom))


def _overlap(scene: Scene, left: float, top: float, right: float, bottom: float) -> np.ndarray:
    def along(count: int, start: float, stop: float) -> np.ndarray:
        cells = np.arange(count)
        return np.clip(np.minimum(cells + 1, stop) - np.maximum(cells, start), 0, 1)

    rows, columns = scene.tiles.shape
    return np.outer(along(rows, top, bottom), along(columns, left, right))


def _hide(scene: Scene, share: np.ndarray) -> None:
    share = share * (scene.tiles != OUTSIDE)
    scene.marked |= share > 0.15
    scene.glyphs[share > 0.15] = UNLABELLED
    scene.tiles[share > 0.35] = Tile.UNREADABLE


def _crop(lot: random.Random, scene: Scene, cut: np.ndarray) -> None:
    """People crop tightly. Pictures, banners and windows end some sides `cut` cells short."""
    size, chance = round(scene.cell[0]), lot.random
    whole, signs = scene.shown.copy(), np.array([-1, -1, 1, 1])
    margins = lot.choices(
        [
            [lot.choice([MARGIN, MARGIN, lot.uniform(0.1, 3)]) for _ in range(4)],
            [lot.choice([0, lot.uniform(0.05, 0.6), chance(), 2 * chance()]) for _ in range(4)],
            [lot.choice([0, 0, lot.uniform(-0.1, 0.12)]) for _ in range(4)],
            [0, lot.uniform(0.8, 3), 0, lot.choice([0, 0, 0, chance()])],
        ],
        [70, 14, 8, 8],
    )[0]
    slivers = [lot.choice([0, chance()]) * 0.9 for _ in range(4)]
    ends = whole + signs * (slivers - cut - MARGIN)
    scene.shown = np.where(cut, np.round(ends * size) / size, whole)
    _hide(scene, 1 - _overlap(scene, *scene.shown))
    kept = whole + signs * (np.array(margins) - MARGIN)
    is_snipped = chance() < 0.5
    for side in np.flatnonzero(cut):
        if is_snipped:
            kept[side] = scene.shown[side]
            continue
        cover = whole + signs * [lot.choice([1, 1, -lot.uniform(0, MARGIN)]) for _ in range(4)]
        cover[side], cover[(side + 2) % 4] = whole[side] + signs[side], scene.shown[side]
        x, y, right, bottom = np.round(cover * size).astype(int).tolist()
        if chance() < 0.12:  # under a second window of the same game
            _cover_with_a_copy(lot, scene, (x, y, right - x, bottom - y), side)
        elif chance() < 0.2:  # the page ends, or scrolls under a bar of its own colour
            cv2.rectangle(scene.pixels, (x, y, right - x, bottom - y), canvas.paper(lot), -1)
        else:
            canvas.window(lot, scene.pixels, (x, y, right - x, bottom - y), size)
    left, top, right, bottom = np.round(kept * size).astype(int)
    scene.pixels, scene.corner = scene.pixels[top:bottom, left:right], -np.array([left, top], float)


def _cover_with_a_copy(lot: random.Random, scene: Scene, box: tuple, side: int) -> None:
    size, (x, y, wide, tall), axis = round(scene.cell[0]), box, side % 2
    inset = round(size * (MARGIN - lot.choice([0.05, 0.15, lot.random()])))
    shift = [round(size * lot.uniform(0.25, 0.75))] * 2
    length = scene.pixels.shape[1 - axis]
    shift[axis] = box[axis] - inset if side > 1 else box[axis] + box[2 + axis] - length + inset
    copy = np.roll(scene.pixels, shift[::-1], (0, 1))
    canvas.part_of(scene.pixels, *box)[:] = canvas.part_of(copy, *box)
    cv2.rectangle(scene.pixels, (x, y, wide, tall), canvas.paper(lot), lot.choice([1, 2, 3]))


def degraded(lot: random.Random, scene: Scene) -> Scene:
    chance, pixels, cell = lot.random, scene.pixels, scene.cell[1]
    is_for_a_chat, is_photographed = chance() < 0.16, chance() < 0.09
    if is_photographed:
        pixels = _photographed(lot, pixels, cell)
    if is_for_a_chat or chance() < 0.45:
        zoom = lot.uniform(9, 16) / cell if is_for_a_chat else max(lot.uniform(0.6, 1.5), 11 / cell)
        method = lot.choice([cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST])
        method = cv2.INTER_AREA if zoom < 0.6 or (zoom < 1 and chance() < 0.5) else method
        method = cv2.INTER_NEAREST_EXACT if method == cv2.INTER_NEAREST else method
        size = np.maximum(np.round(np.array(pixels.shape[1::-1]) * zoom), 1).astype(int)
        scale = size / pixels.shape[1::-1]
        pixels = cv2.resize(pixels, size.tolist(), interpolation=method)
        scene.corner, scene.cell, cell = scene.corner * scale, scene.cell * scale, cell * zoom
    if chance() < 0.14:
        pixels = cv2.GaussianBlur(pixels, (0, 0), cell * lot.uniform(0.015, 0.055))
    if chance() < 0.05:  # a GIF's few colours, with ordered or diffused dithering
        step = lot.choice([17, 32, 51])
        if chance() < 0.5:
            bayer = np.tile(np.float32([[0, 0.5], [0.75, 0.25]]), np.add(pixels.shape[:2], 1) // 2)
            bayer = bayer[: len(pixels), : pixels.shape[1], None]
            levels = np.floor(pixels / np.float32(step) + bayer)
            pixels = (levels * step).clip(0, 255).astype(np.uint8)
        else:
            pixels = np.asarray(Image.fromarray(pixels).convert("P").convert("RGB"))
    if chance() < (0.85 if is_for_a_chat or is_photographed else 0.2):
        quality = [cv2.IMWRITE_JPEG_QUALITY, lot.randint(35 if cell > 15 else 45, 92)]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    scene.pixels = np.ascontiguousarray(pixels)
    return scene


def _photographed(lot: random.Random, pixels: np.ndarray, cell: float) -> np.ndarray:
    """Blur, uneven light, glare, a colour cast, moire and grain. The samplers add perspective."""
    uniform, shape = lot.uniform, pixels.shape[:2]
    picture = cv2.GaussianBlur(pixels, (0, 0), cell * uniform(0.02, 0.07)).astype(np.float32)
    down, across = (np.arange(n, dtype=np.float32) * uniform(-1, 1) ** 3 * 1.5 for n in shape)
    moire = np.sin(down[:, None] + across + 4 * noise(lot, shape, 8 * cell)[..., 0])
    light = (
        1 + uniform(0, 0.13) * noise(lot, shape, 14 * cell) + uniform(0, 0.07) * moire[..., None]
    )
    picture *= light * np.float32([uniform(0.75, 1.05) for _ in range(3)])
    glare = (uniform(0, 0.2) * noise(lot, shape, 8 * cell) + uniform(-0.05, 0.1)).clip(0, 0.6)
    picture += glare * (255 - picture) + uniform(0, 8) * noise(lot, shape, uniform(1, 2))
    return picture.clip(0, 255).astype(np.uint8)
