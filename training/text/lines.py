"""Lines of text as games show them, cut out as roughly as the line finder cuts them."""

from __future__ import annotations

import random
import string
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw

from minebot.vision.recogniser import ALPHABET, ICONS, UNKNOWN
from training.reader import glyphs
from training.reader.glyphs import Colour, colour_apart, inked, lit, over, random_colour
from training.text.icons import icon

_LABELS = [
    "mines",
    "mines",
    "mine",
    "flags",
    "flags",
    "bombs",
    "mines left",
    "flags left",
    "marked",
    "remaining",
    "left",
    "time",
    "timer",
    "score",
    "best",
    "moves",
    "level",
    "seconds",
    "width",
    "height",
    "total",
    "minen",
    "minas",
]
_BUTTONS = [
    "restart",
    "new game",
    "play again",
    "try again",
    "reset",
    "new",
    "retry",
    "replay",
    "start",
    "start over",
    "play",
    "easy",
    "medium",
    "hard",
    "beginner",
    "intermediate",
    "expert",
    "custom",
    "normal",
    "ok",
    "yes",
    "no",
    "cancel",
    "close",
    "quit",
    "exit",
    "game",
    "help",
    "options",
    "settings",
    "pause",
    "you win!",
    "you won",
    "you lose",
    "game over",
    "you lost",
    "congratulations",
    "play again?",
    "continue",
    "menu",
    "file",
    "view",
    "undo",
    "hint",
    "solve",
    "difficulty",
    "minesweeper",
    "high scores",
    "victory",
    "boom",
]
_LIT = "abcdef bc abdeg abcdg bcfg acdfg acdefg abc abcdefg abcdfg g"
_SEGMENTS = dict(zip("0123456789-", _LIT.split(), strict=True))
_OTHER_SEGMENTS = {"6": "cdefg", "7": "abcf", "9": "abcfg"}
_READ_AS = {"[": "(", "]": ")", ",": ".", "=": ":"}
_SMOOTH = 26
"""Smooth text is drawn at this size, and then shrunk."""


class Line(NamedTuple):
    pixels: np.ndarray
    text: str
    places: list[float]
    """The middle of each character, as a share of the width."""


class _Piece(NamedTuple):
    """A character's sprite, placed from the pen's position on the baseline."""

    text: str
    sprite: np.ndarray
    left: int
    top: int
    advance: float


def random_line(lot: random.Random) -> Line:
    kind = lot.choices([_print, _display, _lone_icon, _clutter], [56, 23, 17, 4])[0]
    paper = random_colour(lot, lot.choice([(0, 1), (0, 0.25), (0.7, 1)]))
    ink = colour_apart(lot, [paper], lot.choice([45, 80, 120]))
    if kind is _display and lot.random() < 0.65:
        paper = (lot.choice([0, 0, lot.uniform(0, 40)]),) * 3
        ink = lot.choice(
            [(0, 0, 255), (0, 0, lot.uniform(190, 255)), colour_apart(lot, [paper], 70)]
        )
    pieces, height, is_smooth = kind(lot, ink, paper)
    return _photographed(
        lot,
        pieces,
        height,
        is_smooth,
        paper,
        is_boxed=lot.random() < (0.7 if kind is _display else 0.25),
    )


def _number(lot: random.Random) -> str:
    digits = str(lot.randrange(lot.choice([10, 100, 100, 100, 1000])))
    return "-" * (lot.random() < 0.06) + digits.zfill(lot.choice([1, 1, 1, 2, 3]))


def _phrase(lot: random.Random) -> str:
    def cased(words: str) -> str:
        return lot.choice([str.capitalize, str.capitalize, str.title, str.upper, str.lower])(words)

    def gibberish() -> str:
        letters = string.ascii_lowercase + "aeioulrstn"
        return cased("".join(lot.choices(letters, k=lot.randint(2, 7))))

    clock = f"{lot.randrange(lot.choice([2, 60])):0{lot.randint(1, 2)}}:{lot.randrange(60):02}"
    part, slash = lot.randrange(lot.choice([10, 100])), lot.choice(["/", "/", " / "])
    ratio = f"{part}{slash}{lot.randrange(lot.choice([100, 100, 300]))}"
    number, label, sign = (
        _number(lot),
        cased(lot.choice(_LABELS)),
        lot.choice([*ICONS, *ICONS[:3], UNKNOWN]),
    )
    sign = "\0" if sign == UNKNOWN else sign
    value = lot.choice([number, number, number, ratio, clock])
    odd = [
        f"[{clock}]",
        f"({number})",
        f"{number}%",
        f"{number}.{lot.randrange(100)}",
        f"{number}s",
        f"{number}x{_number(lot)}",
        f"{gibberish()}, {number}",
        "\0\0: " + number,
    ]
    forms = {
        number: 16,
        ratio: 7,
        clock: 3,
        f"{label}{lot.choice([': ', ': ', ':', ' ', ' : '])}{value}": 14,
        f"{value} {label}": 4,
        f"{sign}{lot.choice(['', ' ', ' ', ': '])}{value}": 9,
        f"{value} {sign}": 4,
        f"{value}  {lot.choice([sign + ' ', ''])}{_number(lot)}": 3,
        cased(lot.choice(_BUTTONS)): 18,
        label: 3,
        f"{sign} {cased(lot.choice(_BUTTONS))}": 2,
        gibberish(): 8,
        f"{gibberish()} {gibberish()}": 6,
        lot.choice(odd): 6,
    }
    return lot.choices(list(forms), list(forms.values()))[0]


@lru_cache(maxsize=200_000)
def _glyph(
    font: str, size: int, is_bitmap: bool, character: str
) -> tuple[np.ndarray, int, int, float]:
    face, mode = glyphs.font_at(font, size), "1" if is_bitmap else "L"
    left, top, right, bottom = face.getbbox(character, mode, anchor="ls")
    image = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    pen = ImageDraw.Draw(image)
    pen.fontmode = mode
    pen.text((-left, -top), character, 255, face, "ls")
    return np.asarray(image), left, top, face.getlength(character, mode)


def _print(lot: random.Random, ink: Colour, paper: Colour) -> tuple[list[_Piece], int, bool]:
    font, size = glyphs.random_font(lot), lot.choice([_SMOOTH] * 4 + [11, 12, 13, 15])
    is_bitmap = size < _SMOOTH and lot.random() < 0.4
    bold = lot.random() < (0.45 if is_bitmap else 0.1)
    spacing = bold + lot.choice([0, 0, 0, lot.uniform(-0.02, 0.14) * size])
    height, pieces = -_glyph(font, size, is_bitmap, "8")[2], []
    for character in _phrase(lot):
        if character in (*ICONS, "\0"):
            kind, tall = character.replace("\0", UNKNOWN), round(height * lot.uniform(1, 1.6))
            sprite = _sized(icon(lot, kind, ink, paper), tall)
            pieces.append(
                _Piece(kind, sprite, 1, -(height + tall) // 2, sprite.shape[1] + 0.15 * size)
            )
            continue
        mask, left, top, advance = _glyph(font, size, is_bitmap, character)
        if bold:
            mask = np.maximum(*(cv2.copyMakeBorder(mask, 0, 0, n, 1 - n, 0) for n in (0, 1)))
        advance *= lot.uniform(1, 2) if character == " " else 1
        pieces.append(
            _Piece(character, inked(mask / np.float32(255), ink), left, top, advance + spacing)
        )
    return pieces, height, size == _SMOOTH


def _display(lot: random.Random, ink: Colour, paper: Colour) -> tuple[list[_Piece], int, bool]:
    """Seven segments. With square ends and no gaps, they are a blocky font."""
    height = lot.choice([21, 21, 23, 17, 28, 34])
    width = round(height * lot.uniform(0.42, 0.68))
    weight = min(height * lot.uniform(0.06, 0.22), width / 3)
    gap, ends = (
        lot.choice([0, 0.4, 0.7, 0.7, 1.1]),
        lot.choice(["mitred", "mitred", "pointed", "square"]),
    )
    unlit = lot.choice([0, 0, lot.uniform(0.08, 0.3), lot.uniform(0.2, 0.45), 0.5])
    is_dithered, slant = unlit == 0.5, lot.choice([0] * 5 + [lot.uniform(0.05, 0.15)])
    bars = _bars(width, height, weight, gap, ends, slant, is_smooth=lot.random() < 0.5)
    dim = np.full(bars["a"].shape, unlit * lot.uniform(0.85, 1.1), np.float32)
    if is_dithered:
        dim *= np.indices(dim.shape).sum(axis=0) % 2
    ghost = np.max(list(bars.values()), axis=0) * dim
    shapes = (
        _SEGMENTS | {k: v for k, v in _OTHER_SEGMENTS.items() if lot.random() < 0.2} | {" ": ""}
    )
    digits = lot.choice([1, 2, 2, 2, 3])
    text = str(lot.randrange(10**digits)).rjust(
        lot.choice([2, 3, 3, 3, 3, 4]), lot.choice("00000 ")
    )
    if lot.random() < 0.07:
        text = "-" + text[1:]
    elif lot.random() < 0.07:
        text = f"{lot.randrange(20):02}:{lot.randrange(60):02}"
    advance, pieces = width + max(round(height * lot.uniform(0.06, 0.24)), 2), []
    for character in text:
        if character == ":":
            mask, dot = np.zeros((height, round(weight) + 1), np.float32), round(weight)
            mask[height // 4 :][:dot, :dot] = mask[2 * height // 3 :][:dot, :dot] = 1
        else:
            mask = np.max([ghost, *(bars[bar] for bar in shapes[character])], axis=0)
        step = advance - width + mask.shape[1] if character == ":" else advance
        pieces.append(_Piece(character, inked(mask, ink), 0, -height, step))
    return pieces, height, lot.random() < 0.6


def _bars(
    width: int, height: int, weight: float, gap: float, ends: str, slant: float, is_smooth: bool
) -> dict[str, np.ndarray]:
    zoom = 3 if is_smooth else 1
    size = width + round(slant * height), height
    y, x = (np.indices((zoom * height, zoom * size[0]), np.float32) + 0.5) / zoom
    x -= slant * (height - y)
    middle, half = height / 2, weight / 2

    def bar(
        along: np.ndarray, start: float, end: float, inwards: np.ndarray, is_middle: bool = False
    ) -> np.ndarray:
        inset = {"mitred": inwards, "pointed": half + abs(inwards - half), "square": 0}[
            "pointed" if is_middle and ends == "mitred" else ends
        ]
        inside = (
            (inwards > 0)
            & (inwards < weight)
            & (along > start + inset + gap)
            & (along < end - inset - gap)
        )
        return cv2.resize(inside.astype(np.float32), size, interpolation=cv2.INTER_AREA)

    reach = 0 if ends == "mitred" or (ends == "square" and gap) else half
    upper, lower = (0, middle + reach + 0.5), (middle - reach - 0.5, height)
    return {
        "a": bar(x, 0, width, y),
        "b": bar(y, *upper, width - x),
        "c": bar(y, *lower, width - x),
        "d": bar(x, 0, width, height - y),
        "e": bar(y, *lower, x),
        "f": bar(y, *upper, x),
        "g": bar(x, -half / 2 * (ends == "mitred"), width, y - middle + half, is_middle=True),
    }


def _lone_icon(lot: random.Random, ink: Colour, paper: Colour) -> tuple[list[_Piece], int, bool]:
    kind = lot.choice([*ICONS, *ICONS[:3], UNKNOWN, UNKNOWN])
    sprite = _sized(icon(lot, kind, ink, paper), 30)
    return [_Piece(kind, sprite, 0, -30, sprite.shape[1])], 30, True


def _clutter(lot: random.Random, ink: Colour, paper: Colour) -> tuple[list[_Piece], int, bool]:
    """Corners of frames, empty tiles and textures, in which nothing is to be read."""
    width, kind = lot.randint(14, 70), lot.randrange(3)
    mask = np.zeros((20, width), np.float32)
    if kind == 0:
        noise = np.random.default_rng(lot.getrandbits(32)).random(
            (lot.randint(2, 12), lot.randint(3, 20))
        )
        mask = cv2.resize(noise.astype(np.float32), (width, 20))
    for left in range(0, width, 22) if kind == 1 else ():
        cv2.rectangle(mask, (left, 0), (left + 19, 19), 1, 1 if width % 2 else -1)
    for _ in range(lot.randint(1, 3) * (kind == 2)):
        corner = lot.randrange(width), lot.randrange(20)
        cv2.rectangle(
            mask, corner, (lot.choice([-5, 99]), lot.choice([-5, 99])), 1, lot.choice([1, 2, -1])
        )
    return [_Piece(" ", inked(mask, ink), 0, -20, width)], 20, True


def _sized(sprite: np.ndarray, height: int) -> np.ndarray:
    width = max(round(sprite.shape[1] * height / len(sprite)), 1)
    return cv2.resize(sprite, (width, height), interpolation=cv2.INTER_AREA)


def _photographed(
    lot: random.Random,
    pieces: list[_Piece],
    height: int,
    is_smooth: bool,
    paper: Colour,
    is_boxed: bool,
) -> Line:
    uniform, margin = lot.uniform, 2 * height + 4
    pens = np.cumsum([margin] + [piece.advance for piece in pieces])
    lefts = [round(pen) + piece.left for pen, piece in zip(pens, pieces, strict=False)]
    base, end = margin + height, round(pens[-1])
    top = base + min(piece.top for piece in pieces if len(piece.sprite) > 1)
    bottom = base + max(piece.top + len(piece.sprite) for piece in pieces)
    canvas = np.empty((height + 2 * margin, end + margin, 3), np.float32)
    shade = lot.choice([0, 0, uniform(-60, 60)])
    canvas[:] = np.add(paper, np.linspace(-shade, shade, len(canvas))[:, None, None])
    if is_boxed:
        top, bottom = _boxed(lot, canvas, (margin, top, end, bottom), paper)
    has_shadow = lot.random() < 0.08
    for piece, left in zip(pieces, lefts, strict=True):
        tall, wide = piece.sprite.shape[:2]
        window = canvas[base + piece.top :][:tall, left : left + wide]
        if has_shadow:
            canvas[base + piece.top + 1 :][:tall, left + 1 : left + 1 + wide] *= (
                1 - 0.6 * piece.sprite[..., 3:]
            )
        window[:] = over(window, piece.sprite)
    if lot.random() < 0.07:  # the line above or below, or an underline
        shift = round((bottom - top) * uniform(1.1, 1.35))
        start = top + lot.choice([shift, -shift])
        if 0 <= start <= len(canvas) - (bottom - top):
            canvas[start : start + bottom - top] = canvas[top:bottom, ::-1].copy()

    tall = bottom - top
    above, below = (
        tall * lot.choice([uniform(0.06, 0.22)] * 4 + [uniform(-0.03, 0.4)]) for _ in range(2)
    )
    before, after = (tall * uniform(0.15, 0.8) for _ in range(2))
    x0, x1 = max(round(margin - before), 0), min(round(end + after), canvas.shape[1])
    cut = canvas[max(round(top - above), 0) : round(bottom + below), x0:x1]
    pixels = _degraded(lot, np.clip(cut, 0, 255).astype(np.uint8), height, is_smooth)
    text, places = "", []
    for piece, left in zip(pieces, lefts, strict=True):
        character = _READ_AS.get(piece.text, piece.text.lower())
        if character != " " or text[-1:] not in ("", " "):
            text += character if character in ALPHABET else UNKNOWN
            middle = left + (piece.advance if character == " " else piece.sprite.shape[1]) / 2
            places.append((middle - x0) / (x1 - x0))
    return Line(pixels, text.rstrip(), places[: len(text.rstrip())])


def _boxed(
    lot: random.Random, canvas: np.ndarray, text: tuple[int, ...], paper: Colour
) -> tuple[int, int]:
    """Leaves the paper as a display or a button in a panel. Gives the rows that a finder takes."""
    left, top, right, bottom = text
    down = max(round((bottom - top) * lot.choice([0.05, 0.1, lot.uniform(0.1, 0.4)])), 1)
    across = lot.choice([down, down, round((bottom - top) * lot.uniform(0.1, 1))])
    inside = np.s_[max(top - down, 0) : bottom + down, max(left - across, 0) : right + across]
    kept, panel = canvas[inside].copy(), lot.choice([(192, 192, 192), random_colour(lot), paper])
    canvas[:], weight = panel, lot.choice([1, 1, 2, 3])
    for reach, light in ((weight, lot.uniform(-120, 90)), (0, lot.uniform(-120, 90))):
        corners = (
            (left - across - weight, top - down - weight),
            (right + across + reach - 1, bottom + down + reach - 1),
        )
        cv2.rectangle(canvas, *corners, lit(panel, light), -1)
    canvas[inside] = kept
    return (
        (top - down, bottom + down)
        if lot.random() < 0.3 and down < 0.25 * (bottom - top)
        else (top, bottom)
    )


def _degraded(lot: random.Random, pixels: np.ndarray, height: int, is_smooth: bool) -> np.ndarray:
    if is_smooth:
        least = 11 if height > 20 else 6
        zoom = lot.choice([lot.uniform(least, least + 6), lot.uniform(least, 26)]) / height
        pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    elif lot.random() < 0.45:
        zoom, method = (
            lot.choice([2, 3, lot.uniform(1, 2)]),
            lot.choice([cv2.INTER_NEAREST, cv2.INTER_LINEAR]),
        )
        pixels = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=method)
    if lot.random() < 0.1:  # subpixel smoothing
        for channel, taps in ((0, [0, 0.67, 0.33]), (2, [0.33, 0.67, 0])):
            pixels[..., channel] = cv2.filter2D(pixels[..., channel], -1, np.array([taps]))
    if lot.random() < 0.15:
        pixels = cv2.GaussianBlur(pixels, (0, 0), lot.uniform(0.02, 0.045) * len(pixels))
    if lot.random() < 0.08:  # a GIF's few colours
        noise = np.random.default_rng(lot.getrandbits(32)).random((*pixels.shape[:2], 1))
        pixels = np.minimum(np.floor(pixels / 32 + noise) * 32, 255).astype(np.uint8)
    if lot.random() < 0.22:
        quality = [cv2.IMWRITE_JPEG_QUALITY, lot.randint(50, 95)]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    return pixels
