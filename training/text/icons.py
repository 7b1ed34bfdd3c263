"""The icons that stand beside counters and on buttons, drawn at random as RGBA sprites."""

from __future__ import annotations

import random

import cv2
import numpy as np

from minebot.vision.recogniser import CLOCK, FACE, FLAG, MINE, RESTART, UNKNOWN
from training.reader import glyphs
from training.reader.glyphs import Colour, colour_apart, disc, inked, line, over, polygon

_EMOJI, _AWESOME, _MATERIAL = (
    "NotoColorEmoji",
    "fontawesome-webfont.ttf",
    "MaterialIcons-Regular.ttf",
)
_IN_FONTS = {
    CLOCK: [
        (_EMOJI, "⏱⏱⏰⏲🕐🕒🕓🕘⌛⏳"),
        ("Symbola", "⏱⏰⏲🕐🕒🕗⌛⏳"),
        (_AWESOME, "\uf017\uf017\uf252\uf250"),
        (_MATERIAL, "\ue425\ue192\ue855\ue8b5\ue88b\ue924"),
    ],
    FACE: [
        (_EMOJI, "🙂😀😊😃😎😵😮😐🙁😢😄"),
        ("Symbola", "☺☹🙂😀😎😵"),
        ("DejaVuSans.", "☺☻☹😀😎😵"),
        (_AWESOME, "\uf118\uf119\uf11a"),
        (_MATERIAL, "\ue420\ue7f2\ue7f3\ue813\ue814"),
    ],
    RESTART: [
        (_EMOJI, "🔄🔃"),
        ("Symbola", "↻↺⟳⟲🗘⭮"),
        ("DejaVuSans.", "↻↺⟳⟲"),
        (_AWESOME, "\uf021\uf01e\uf0e2"),
        (_MATERIAL, "\ue5d5\ue5d5\ue042\ue863\ue627"),
    ],
    UNKNOWN: [
        (_EMOJI, "🏆⭐❤🔊🔍💡🏠🎮👤💎🔒📊❓✅❌🎯🥇🔥📁"),
        ("DejaVuSans.", "←→↑↓▲▼▶◀■□✓✕★☆♥♦♪≡☰#&@$€§¶ЖДЯШЩЮЛФЦИжджяшюлфΩΣΨλπ"),
        (
            _AWESOME,
            "\uf000\uf001\uf002\uf003\uf004\uf005\uf006\uf007\uf008\uf009\uf00a\uf00b\uf00c"
            "\uf00d\uf00e\uf015\uf019\uf023\uf026\uf028\uf04b\uf04c\uf053\uf054\uf05a\uf060"
            "\uf061\uf067\uf077\uf078\uf07b\uf080\uf091\uf096\uf0c9\uf0d7\uf0eb\uf1e0\uf1eb"
            "\uf240",
        ),
        (
            _MATERIAL,
            "\ue5c4\ue5cd\ue5d2\ue5d4\ue80d\ue050\ue88a\ue8b6"
            "\ue034\ue037\ue5d0\ue887\ue838\ue913\ue5c5",
        ),
    ],
}


def icon(lot: random.Random, kind: str, ink: Colour, paper: Colour) -> np.ndarray:
    if lot.random() < 0.4:
        ink = colour_apart(lot, [paper], 60)
    if kind == FLAG:
        red = (lot.uniform(0, 60), lot.uniform(0, 70), lot.uniform(190, 255))
        cloth = lot.choice([ink, red]) if glyphs.distance(red, paper) > 35 else ink
        sprite = glyphs.flag(lot, cloth, lot.choice([ink, cloth]))
    elif kind == MINE:
        sprite = glyphs.mine(lot, ink)
    elif lot.random() < 0.5:
        font, characters = lot.choice(_IN_FONTS[kind])
        sprite = glyphs._icon(font, lot.choice(characters))
        sprite = sprite if font == _EMOJI else inked(sprite[..., 3], ink)
    else:
        sprite = {CLOCK: _clock, FACE: _face, RESTART: _arrow, UNKNOWN: _strokes}[kind](lot, ink)
    if lot.random() < 0.18:
        badge = inked(disc(0.5, 0.5, 0.49), colour_apart(lot, [ink], 70))
        sprite = over(badge, glyphs.fitted(sprite, lot.uniform(0.55, 0.75), widest=0.75))
    sprite = glyphs.fitted(sprite, 0.95, widest=1)
    left, top, width, height = cv2.boundingRect((sprite[..., 3] > 0.1).view(np.uint8))
    return sprite[top : top + height, left : left + width] if width else sprite


def _arc(radius: float, start: float, end: float, weight: float, y: float = 0.5) -> np.ndarray:
    canvas = np.zeros((glyphs.SIDE, glyphs.SIDE), np.uint8)
    x, y, radius, weight = (max(round(n * glyphs.SIDE), 1) for n in (0.5, y, radius, weight))
    cv2.ellipse(canvas, (x, y), (radius, radius), 0, start, end, 255, weight, cv2.LINE_AA)
    return canvas / np.float32(255)


def _dial(lot: random.Random, rim: Colour, fill: Colour | None, weight: float) -> np.ndarray:
    sprite = inked(_arc(0.35, 0, 360, weight), rim)
    return sprite if fill is None else over(inked(disc(0.5, 0.5, 0.35), fill), sprite)


def _clock(lot: random.Random, ink: Colour) -> np.ndarray:
    fill = lot.choice([None, None, (245, 245, 245), colour_apart(lot, [ink], 60), ink])
    hands = ink if fill is None else colour_apart(lot, [fill], 80)
    sprite, weight = _dial(lot, ink, fill, lot.uniform(0.03, 0.12)), lot.uniform(0.035, 0.08)
    for length in (0.26, 0.19)[: lot.choice([1, 2, 2])]:
        turn = lot.choice([0, lot.uniform(0, 6.3)]) if length > 0.2 else lot.uniform(1, 5)
        tip = 0.5 + length * np.sin(turn), 0.5 - length * np.cos(turn)
        sprite = over(sprite, inked(line(0.5, 0.5, *tip, weight), hands))
    if lot.random() < 0.45:
        crown = np.maximum(line(0.5, 0.15, 0.5, 0.03, 0.09), line(0.39, 0.04, 0.61, 0.04, 0.07))
        sprite = over(sprite, inked(np.maximum(crown, line(0.76, 0.24, 0.83, 0.17, 0.08)), ink))
    return sprite


def _face(lot: random.Random, ink: Colour) -> np.ndarray:
    fill = (lot.uniform(0, 70), lot.uniform(200, 255), 255) if lot.random() < 0.7 else None
    ink, weight = (ink if fill is None else (0, 0, 0)), lot.uniform(0.025, 0.06)
    eye, apart, mood = lot.uniform(0.035, 0.065), lot.uniform(0.1, 0.15), lot.random()
    parts = [disc(0.5 + side * apart, 0.41, eye) for side in (-1, 1)]
    if mood < 0.15:
        parts += [line(0.17, 0.38, 0.83, 0.38, 0.04), disc(0.37, 0.43, 0.1), disc(0.63, 0.43, 0.1)]
    if mood < 0.7:
        parts.append(_arc(lot.uniform(0.17, 0.23), 30, 150, weight))
    else:
        parts.append(
            _arc(0.18, 215, 325, weight, 0.79) if mood < 0.92 else _arc(0.07, 0, 360, weight, 0.66)
        )
    sprite = over(_dial(lot, ink, fill, weight), inked(np.max(parts, 0), ink))
    return glyphs.pixelated(sprite, 22) if lot.random() < 0.3 else sprite


def _arrow(lot: random.Random, ink: Colour) -> np.ndarray:
    weight, head = lot.uniform(0.05, 0.12), lot.uniform(0.13, 0.19)
    is_double = lot.random() < 0.3
    tip = polygon(0.48, 0.2 - head, 0.48, 0.2 + head, 0.5 + 1.3 * head, 0.2)
    mask = np.maximum(_arc(0.3, 155 if is_double else lot.uniform(-25, 30), 270, weight), tip)
    mask = np.maximum(mask, mask[::-1, ::-1]) if is_double else mask
    turn = cv2.getRotationMatrix2D((32, 32), lot.uniform(-80, 10), 0.95)
    return inked(cv2.warpAffine(mask, turn, mask.shape)[:, :: lot.choice([1, -1])], ink)


def _strokes(lot: random.Random, ink: Colour) -> np.ndarray:
    """In the manner of a Chinese character."""
    weight, strokes = lot.uniform(0.04, 0.08), []
    for _ in range(lot.randint(6, 10)):
        at, start, end = lot.uniform(0.08, 0.92), lot.uniform(0.05, 0.5), lot.uniform(0.5, 0.95)
        ends = [(start, at, end, at), (at, start, at, end), (at, start, lot.random(), end)]
        strokes.append(line(*lot.choices(ends, [3, 2, 1.5])[0], weight))
    return inked(np.max(strokes, 0), ink)
