"""Digits, flags, mines and other signs, drawn at random as RGBA sprites of `SIDE` pixels."""

from __future__ import annotations

import colorsys
import random
import subprocess
from functools import cache, lru_cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

SIDE = 64
Colour = tuple[float, float, float]
"""Blue, green and red."""

FONT_PACKAGES = (
    "fonts-dejavu-core fonts-dejavu-extra fonts-liberation2 fonts-freefont-ttf"
    " fonts-roboto-unhinted fonts-open-sans fonts-lato fonts-cantarell fonts-crosextra-carlito"
    " fonts-crosextra-caladea fonts-comic-neue fonts-firacode fonts-hack fonts-inconsolata"
    " fonts-inter fonts-oxygen fonts-quicksand fonts-urw-base35 fonts-jura fonts-play"
    " fonts-terminus fonts-comfortaa fonts-league-spartan fonts-noto-mono fonts-jetbrains-mono"
    " fonts-ocr-a fonts-vollkorn fonts-humor-sans fonts-dkg-handwriting fonts-lobster"
)
ICON_PACKAGES = (
    "fonts-noto-color-emoji fonts-symbola fonts-font-awesome fonts-material-design-icons-iconfont"
)
_NOT_LETTERS = ("D050000L", "StandardSymbols", "Math", "Z003", "Hairline", "Thin")
_ICONS = {
    "flag": [
        ("NotoColorEmoji", "🚩🚩🚩🏴🏳⛳"),
        ("Symbola", "⚑⚐🚩🏴🏲🏱"),
        ("DejaVuSans.", "⚑⚐"),
        ("fontawesome-webfont.ttf", "\uf024\uf11d"),
        ("MaterialIcons-Regular.ttf", "\ue153\ue16e"),
    ],
    "mine": [
        ("NotoColorEmoji", "💣💣💣💣💥💥💀🌼🌸🔥"),
        ("Symbola", "💣💥✹✸☀✺☠"),
        ("DejaVuSans.", "✹✸☀☼✱*¤☢"),
        ("fontawesome-webfont.ttf", "\uf1e2\uf0a3\uf069\uf013"),
    ],
    "any": [
        ("NotoColorEmoji", "".join(map(chr, [*range(0x1F330, 0x1F374), *range(0x1F400, 0x1F43D)]))),
        ("NotoColorEmoji", "😀😎😈📍📌🔴🔺❌❗⚠⛔🛑🎈🔒⭐❤🚧"),
        ("fontawesome-webfont.ttf", "".join(map(chr, range(0xF000, 0xF00F)))),
        ("fontawesome-webfont.ttf", "\uf041\uf08d\uf071\uf12a\uf023\uf05e\uf06a\uf02e\uf0e7"),
    ],
    "hand": [("fontawesome-webfont.ttf", "\uf0a6\uf25a\uf256")],
}

# Pen strokes through "x,y" points in a box of 10 by 10; ";" lifts the pen, and "~" rounds corners.
_HOOK = "~0.5,2.5 1.5,0 8.5,0 9.5,3.5"
_STROKES = {
    "0": ("~5,0 0,0 0,10 10,10 10,0 5,0", "0,0 10,0 10,10 0,10 0,0"),
    "1": (
        "5,0 5,10",
        "2,2.5 6,0 6,10",
        "1,3 5,0 5,10;0.5,10 9.5,10",
        "2,3 5,0.5 5,10;2,3 5,3;1,10 9,10",
        "2.5,0 5,0 5,10;2,10 8,10",
    ),
    "2": (
        _HOOK + " 5,6.5 0,10;0,10 10,10",
        "~0,2.5 0,0 10,0 10,4.5 0,6.5 0,10;0,10 10,10",
        "0,0 10,0 10,5 0,5 0,10 10,10",
        "0,2 1,0 9,0 10,2 10,3.5 0,8 0,10 10,10",
    ),
    "3": (
        "~0.5,2 1.5,0 9,0 9,4.7 4,4.7;~4,4.7 10,4.7 10,10 1,10 0,7.7",
        "0.5,0 9,0 4,4.2;~4,4.2 10,4.2 10,10 1,10 0,8",
        "0,0 10,0 10,10 0,10;2,5 10,5",
        "0,0 9,0 10,1 10,4 9,5 4,5;9,5 10,6 10,9 9,10 0,10",
    ),
    "4": (
        "7.5,10 7.5,0 0,7 10,7",
        "3.5,0 0,6 10,6;7.5,0 7.5,10",
        "3,0 0,5 10,5;8,0 8,10",
        "4.5,0 0,7 10,7;7.5,4 7.5,10",
        "0,0 0,5 10,5;10,0 10,10",
        "0,0 0,6.5 10,6.5;7.5,0 7.5,10",
    ),
    "5": (
        "9,0 2,0 1,4.7;~1,4.7 4,3.5 10,3.8 10,10 1.5,10 0,8",
        "10,0 0,0 0,4.7;~0,4.7 10,4.7 10,10 0,10",
        "10,0 0,0 0,5 10,5 10,10 0,10",
        "10,0 0,0 0,5 9,5 10,6 10,9 9,10 0,10",
    ),
    "6": (
        "~9.3,1.7 8,0 0,0 0,7;~5,4 0,4 0,10 10,10 10,4 5,4",
        "~7,0 2,3 0,7;~5,4 0,4 0,10 10,10 10,4 5,4",
        "9,0 0,0 0,10 10,10 10,5 0,5",
        "9,0 1,0 0,1 0,9 1,10 9,10 10,9 10,6 9,5 0,5",
    ),
    "7": ("0,0 10,0 3,10", "0,2.3 0.5,0 10,0 4,10", "0,0 10,0 10,3 6,10", "0,0 10,0 10,10"),
    "8": (
        "~5,4.6 0.7,4.6 0.7,0 9.3,0 9.3,4.6 5,4.6;~5,4.6 0,4.6 0,10 10,10 10,4.6 5,4.6",
        "0,0 10,0 10,10 0,10 0,0;0,5 10,5",
        "1,5 0,4 0,1 1,0 9,0 10,1 10,4 9,5 1,5 0,6 0,9 1,10 9,10 10,9 10,6 9,5",
    ),
    "?": (_HOOK + " 5,4.7 5,6.3;5,9.8 5,10", "0,2 1,0 9,0 10,3 5,5 5,6.3;5,9.8 5,10"),
}
_PIPS = (
    "4",
    "35",
    "168",
    "0268",
    "02468",
    "023568",
    "0234568",
    "01235678",
)


@cache
def _files_of(packages: str) -> list[str]:
    listed = subprocess.run(["dpkg", "-L", *packages.split()], capture_output=True, text=True)
    if listed.returncode:
        raise SystemExit(f"Install the fonts first: apt install {FONT_PACKAGES} {ICON_PACKAGES}")
    return sorted(name for name in listed.stdout.split("\n") if name.endswith((".ttf", ".otf")))


@cache
def font_families() -> list[list[str]]:
    """By package, so that one with many weights does not crowd out the others."""
    families = (_files_of(package) for package in FONT_PACKAGES.split())
    usable = ([f for f in files if not any(n in f for n in _NOT_LETTERS)] for files in families)
    return [files for files in usable if files]


def random_font(lot: random.Random) -> str:
    files = lot.choice(font_families())
    upright = [file for file in files if "Ital" not in file and "Obliq" not in file]
    return lot.choice(upright if upright and lot.random() < 0.85 else files)


@cache
def font_at(file: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(file, size, layout_engine=ImageFont.Layout.BASIC)


def random_colour(lot: random.Random, lightness: tuple[float, float] = (0, 1)) -> Colour:
    saturation = lot.choice([0, 0.15 * lot.random(), lot.random(), lot.uniform(0.6, 1)])
    red, green, blue = colorsys.hls_to_rgb(lot.random(), lot.uniform(*lightness), saturation)
    return 255 * blue, 255 * green, 255 * red


def colour_apart(lot: random.Random, others: list[Colour], gap: float) -> Colour:
    for _ in range(60):
        colour = random_colour(lot)
        if all(distance(colour, other) >= gap for other in others):
            break
    return colour


def distance(one: Colour, other: Colour) -> float:
    """Mostly in brightness, which is what compression keeps."""
    blue, green, red = (a - b for a, b in zip(one, other, strict=True))
    brightness = abs(0.11 * blue + 0.59 * green + 0.3 * red)
    return 0.6 * brightness + 0.4 * ((blue**2 + green**2 + red**2) / 3) ** 0.5


def lit(colour: Colour, light: float) -> Colour:
    return tuple(min(max(part + light, 0), 255) for part in colour)


def over(under: np.ndarray, sprite: np.ndarray) -> np.ndarray:
    """Sprites are premultiplied, with alpha from 0 to 1. `under` may be opaque, or a sprite."""
    return sprite[..., : under.shape[2]] + under * (1 - sprite[..., 3:])


def inked(mask: np.ndarray, colour: Colour) -> np.ndarray:
    return mask[..., None] * np.array([*colour, 1], np.float32)


def fitted(image: np.ndarray, height: float, aspect: float = 1, widest: float = 0.92) -> np.ndarray:
    """The drawn part of a mask or sprite, centred, at this share of the cell's height."""
    alpha = image if image.ndim == 2 else image[..., 3]
    left, top, wide, tall = cv2.boundingRect((alpha > 0.1).view(np.uint8))
    canvas = np.zeros((SIDE, SIDE, *image.shape[2:]), np.float32)
    if wide:
        rows = max(round(height * SIDE), 2)
        columns = min(max(round(rows * aspect * wide / tall), 2), round(widest * SIDE))
        part = image[top : top + tall, left : left + wide]
        y, x = (SIDE - rows) // 2, (SIDE - columns) // 2
        resized = cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA)
        canvas[y : y + rows, x : x + columns] = resized
    return canvas


def pixelated(image: np.ndarray, pixels: int) -> np.ndarray:
    small = cv2.resize(image, (pixels, pixels), interpolation=cv2.INTER_AREA)
    if image.ndim == 2:
        small = (small > 0.45 * small.max()).astype(np.float32)
    return cv2.resize(small, (SIDE, SIDE), interpolation=cv2.INTER_NEAREST)


@lru_cache(maxsize=20_000)
def printed(text: str, font: str, size: int = 56, bold: int = 0) -> np.ndarray:
    """A mask. Under 20 px it is hinted and unsmoothed, as a bitmap font is."""
    image = Image.new("L", (3 * size, 2 * size))
    pen = ImageDraw.Draw(image)
    pen.fontmode = "1" if size < 20 else "L"
    for shift in range(bold + 1):
        pen.text((1.5 * size + shift, size), text, 255, font_at(font, size), "mm")
    mask = np.asarray(image.crop(image.getbbox()))
    return np.repeat(np.repeat(mask, 4, 0), 4, 1) if size < 20 else mask


class Typeface:
    """One way to write digits: a font, a bitmap font, or strokes of a pen of our own."""

    def __init__(self, lot: random.Random) -> None:
        self.kind = lot.choices(["font", "bitmap", "pen"], [6, 1.5, 2.5])[0]
        self.font = random_font(lot)
        self.size = lot.choice([11, 12, 13, 15]) if self.kind == "bitmap" else 56
        self.bold = lot.choice([0, 1, 1] if self.kind == "bitmap" else [0, 0, 0, 2, 4])
        self.height = lot.choice([lot.uniform(0.2, 0.5), *[lot.uniform(0.45, 0.82)] * 3])
        self.aspect = lot.choice([1, 1, lot.uniform(0.85, 1.2), lot.uniform(0.45, 1.7)])
        self.pen = lot.randint(6, 19)
        self.nib = self.pen, round(self.pen * lot.uniform(0.6, 1))
        self.width = lot.uniform(0.55, 1.05)
        is_blocky = self.kind == "pen" and self.height > 0.5 and lot.random() < 0.6
        self.pixels = lot.choice([14, 16, 16, 20]) if is_blocky else 0
        self.variant = lot.randrange(60)
        self.outline = lot.random() < 0.08
        self.shadow = lot.random() < 0.1

    def sprite(self, text: str, ink: Colour) -> np.ndarray:
        if self.kind == "pen" and text in _STROKES:
            mask = fitted(self._stroked(text), self.height, min(self.aspect, 1.1))
            mask = pixelated(mask, self.pixels) if self.pixels and self.pen > 9 else mask
        else:
            shape = printed(text, self.font, self.size, self.bold).astype(np.float32) / 255
            mask = fitted(shape, self.height, self.aspect)
        sprite, contrast = inked(mask, ink), (0, 0, 0) if sum(ink) > 300 else (255, 255, 255)
        if self.outline:
            return over(inked(cv2.dilate(mask, np.ones((5, 5), np.uint8)), contrast), sprite)
        if self.shadow:
            return over(inked(0.5 * np.roll(mask, (2, 2), (0, 1)), contrast), sprite)
        return sprite

    def _stroked(self, text: str) -> np.ndarray:
        canvas = np.zeros((96, 96), np.uint8)
        drawings = _STROKES[text]
        for stroke in drawings[(self.variant + ord(text)) % len(drawings)].split(";"):
            points = np.array([point.split(",") for point in stroke.lstrip("~").split()], float)
            for _ in range(3 * ("~" in stroke)):  # Chaikin's corner cutting
                near, far = (k * points[:-1] + (1 - k) * points[1:] for k in (0.75, 0.25))
                middle = np.stack([near, far], 1).reshape(-1, 2)[1:-1]
                points = np.vstack([points[:1], middle, points[-1:]])
            path = np.round((points - 5) * (5.5 * self.width, 5.5) + 48).astype(np.int32)
            cv2.polylines(canvas, [path], False, 255)
        shape = cv2.MORPH_RECT if self.variant % 3 else cv2.MORPH_ELLIPSE
        return cv2.dilate(canvas, cv2.getStructuringElement(shape, self.nib)) / np.float32(255)


def polygon(*points: float) -> np.ndarray:
    """A mask, from x and y in turn, as shares of the side."""
    canvas = np.zeros((SIDE, SIDE), np.uint8)
    corners = np.round(np.reshape(points, (-1, 2)) * SIDE * 16).astype(np.int32)
    cv2.fillPoly(canvas, [corners], 255, cv2.LINE_AA, 4)
    return canvas / np.float32(255)


def rectangle(left: float, top: float, right: float, bottom: float) -> np.ndarray:
    return polygon(left, top, right, top, right, bottom, left, bottom)


def star(
    x: float, y: float, outer: float, inner: float, points: int, turn: float = 0
) -> np.ndarray:
    angles = np.arange(2 * points) * np.pi / points + turn
    radii = np.resize([outer, inner], 2 * points)
    return polygon(*np.stack([x + radii * np.sin(angles), y - radii * np.cos(angles)], 1).ravel())


def disc(x: float, y: float, radius: float) -> np.ndarray:
    return star(x, y, radius, radius, 12)


def line(x0: float, y0: float, x1: float, y1: float, weight: float) -> np.ndarray:
    dx, dy = np.array([y0 - y1, x1 - x0]) * weight / 2 / (np.hypot(x1 - x0, y1 - y0) + 1e-9)
    return polygon(x0 + dx, y0 + dy, x1 + dx, y1 + dy, x1 - dx, y1 - dy, x0 - dx, y0 - dy)


@cache
def _icon(font_name: str, character: str) -> np.ndarray:
    file = next(
        f for f in _files_of(f"{ICON_PACKAGES} fonts-dejavu-core") if font_name in Path(f).name
    )
    image = Image.new("RGBA", (200, 200))
    face = font_at(file, 109)
    ImageDraw.Draw(image).text((30, 20), character, "white", face, embedded_color=True)
    sprite = np.asarray(image, np.float32)[..., [2, 1, 0, 3]] / (1, 1, 1, 255)
    return fitted(sprite.astype(np.float32), 0.9)


def _random_icon(lot: random.Random, kind: str, colour: Colour, plain: bool = False) -> np.ndarray:
    font, characters = lot.choice(_ICONS[kind][plain:])
    sprite = _icon(font, lot.choice(characters))
    return sprite if "Emoji" in font else inked(sprite[..., 3], colour)


def any_icon(lot: random.Random, colour: Colour) -> np.ndarray:
    """A picture or a plain shape, such as a game may use for its flags or its mines."""
    if lot.random() < 0.55:
        return _finished(lot, _random_icon(lot, "any", colour))
    radius, corners = lot.uniform(0.1, 0.4), lot.choice([12, 12, 12, 3, 4, 5])
    inner = radius * (0.45 if corners == 5 else np.cos(np.pi / corners))
    return inked(star(0.5, 0.5, radius, inner, corners, lot.choice([0, np.pi / 4])), colour)


def pointer(lot: random.Random) -> np.ndarray:
    """An arrow, a hand, a text cursor, a cross hair or a piece of debris."""
    edge, fill = lot.sample([(0, 0, 0), (255, 255, 255)], 2)
    kind = lot.choice(["arrow", "arrow", "arrow", "hand", "text", "hair", "debris"])
    stem = line(0.5, 0.15, 0.5, 0.85, lot.uniform(0.04, 0.08))
    if kind == "arrow":
        mask = polygon(
            0.2, 0.05, 0.75, 0.6, 0.5, 0.62, 0.63, 0.92, 0.5, 0.97, 0.38, 0.67, 0.2, 0.83
        )
    elif kind == "hand":
        drawing = _random_icon(lot, "hand", edge)
        solid = cv2.morphologyEx(drawing[..., 3], cv2.MORPH_CLOSE, np.ones((21, 21), np.uint8))
        return over(inked(solid, fill), drawing)
    elif kind == "text":
        reach = lot.uniform(0.1, 0.2)
        bars = (line(0.5 - reach, y, 0.5 + reach, y, 0.05) for y in (0.15, 0.85))
        mask = np.max([stem, *bars], axis=0)
    elif kind == "hair":
        mask = np.maximum(stem, stem.T)
    else:
        mask = star(0.5, 0.5, 0.45, lot.uniform(0.25, 0.4), lot.randint(3, 5), lot.random())
        edge = fill = random_colour(lot)
    return over(inked(cv2.dilate(mask, np.ones((7, 7), np.uint8)), edge), inked(mask, fill))


def emoji(lot: random.Random) -> np.ndarray:
    picture = _icon("NotoColorEmoji", lot.choice("🐣🐤🌱🌿🍀🌊🐟🌸🍄🙂⭐🍃🐛🌻"))
    return fitted(picture, lot.uniform(0.55, 0.85))


def flag(lot: random.Random, cloth: Colour, pole: Colour, keeps_colour: bool = False) -> np.ndarray:
    uniform = lot.uniform
    if lot.random() < 0.22:
        sprite = _random_icon(lot, "flag", cloth, keeps_colour)
    else:
        x, top, weight = uniform(0.25, 0.45), 0.12, uniform(0.04, 0.11)
        tip, low = x + uniform(0.32, 0.5), uniform(0.42, 0.66)
        middle, wave = uniform(top + 0.1, low - 0.08), uniform(-0.07, 0.07)
        shapes = [
            *[(x, top, tip, middle, x, low)] * 4,
            (x, top, tip, top + wave, tip, low + wave, x, low),
            (x, top, tip, top, tip - 0.14, (top + low) / 2, tip, low, x, low),
            (
                x,
                top,
                x + 0.2,
                top - wave,
                tip,
                top + wave,
                tip,
                low + wave,
                x + 0.2,
                low - wave,
                x,
                low,
            ),
        ]
        fabric = polygon(*lot.choice(shapes))
        sprite = inked(line(x, lot.choice([top - 0.03, top, low - 0.1]), x, 0.88, weight), pole)
        foot, rise = uniform(0.1, 0.27), uniform(0.05, 0.18)
        if lot.random() < 0.65:
            step = foot * lot.choice([1, 0.5, 0.1])
            base = polygon(x - foot, 0.9, x + foot, 0.9, x + step, 0.9 - rise, x - step, 0.9 - rise)
            sprite = over(
                sprite, inked(np.maximum(base, rectangle(x - foot, 0.84, x + foot, 0.9)), pole)
            )
        if lot.random() < 0.25:
            sprite = over(sprite, inked(cv2.dilate(fabric, np.ones((6, 6), np.uint8)), pole))
        sprite = over(sprite, inked(fabric, cloth))
        if lot.random() < 0.15 + 0.25 * keeps_colour:
            emblem = star(x + 0.17, (top + low) / 2, 0.12, uniform(0.04, 0.1), lot.randint(2, 5))
            sprite = over(sprite, inked(emblem * fabric, (240, 240, 240)))
        sprite = sprite[:, ::-1] if lot.random() < 0.4 else sprite
    if lot.random() < 0.25:
        turn = cv2.getRotationMatrix2D((SIDE / 2, SIDE / 2), uniform(-25, 25), 0.85)
        sprite = cv2.warpAffine(np.ascontiguousarray(sprite), turn, (SIDE, SIDE))
    return _finished(lot, sprite)


def mine(lot: random.Random, body: Colour) -> np.ndarray:
    if lot.random() < 0.25:
        return _finished(lot, _random_icon(lot, "mine", body))
    radius, kind = lot.uniform(0.24, 0.36), lot.choice(["rods", "rods", "thorns", "fuse", "ball"])
    mask = disc(0.5, 0.5, radius)
    if kind == "rods":
        count, weight, corner = (
            lot.choice([2, 3, 4, 4, 4]),
            lot.uniform(0.04, 0.12),
            lot.uniform(0.8, 1),
        )
        for rod in range(count):
            reach = 0.47 * (corner if rod % 2 else 1)
            dx, dy = reach * np.sin(rod * np.pi / count), reach * np.cos(rod * np.pi / count)
            mask = np.maximum(mask, line(0.5 - dx, 0.5 - dy, 0.5 + dx, 0.5 + dy, weight))
    elif kind == "thorns":
        mask = np.maximum(
            mask, star(0.5, 0.5, 0.48, 0.75 * radius, lot.randint(6, 12), lot.random())
        )
    elif kind == "fuse":
        mask = np.maximum(
            mask, line(0.5, 0.5, lot.uniform(0.5, 0.85), 0.12, lot.uniform(0.06, 0.16))
        )
    sprite = inked(mask, body)
    if kind == "fuse" and lot.random() < 0.6:
        sprite = over(sprite, inked(star(0.75, 0.13, 0.11, 0.05, 5), (0, lot.uniform(0, 220), 255)))
    if lot.random() < 0.65:
        glint = disc(0.41, 0.41, lot.uniform(0.05, 0.14)) * lot.uniform(0.5, 1)
        sprite = over(sprite, inked(cv2.blur(glint, (lot.choice([1, 9]),) * 2), (255, 255, 255)))
    return _finished(lot, sprite)


def cross(lot: random.Random, colour: Colour) -> np.ndarray:
    near, weight = lot.uniform(0.08, 0.25), lot.uniform(0.06, 0.16)
    far = 1 - near
    return inked(
        np.maximum(line(near, near, far, far, weight), line(near, far, far, near, weight)), colour
    )


def token(lot: random.Random, digit: int, colour: Colour) -> tuple[np.ndarray, bool]:
    """A gem, a dot, or pips as on dice, for a digit; and whether it can be counted."""
    kind, radius = lot.choice(["dot", "gem", "pips", "pips", "square"]), lot.uniform(0.16, 0.34)
    if kind == "pips":
        size, step = lot.uniform(0.09, 0.16), lot.uniform(0.2, 0.28)
        places = [divmod(int(place), 3) for place in _PIPS[digit - 1]]
        if digit in (2, 3, 5, 6) and lot.random() < 0.5:
            turns = np.pi * (lot.randrange(4) / 2 + 2 * np.arange(digit) / digit)
            places = np.column_stack([np.cos(turns), np.sin(turns)]) * (0.7 + digit / 12) + 1
        size = min(size, step * (0.7 if digit < 6 else 0.47))
        mask = np.max(
            [disc(0.5 + step * (x - 1), 0.5 + step * (y - 1), size) for y, x in places], 0
        )
    elif kind == "gem":
        corners = lot.choice([3, 4, 5, digit + 2])
        mask = star(
            0.5,
            0.5,
            radius,
            radius * lot.choice([0.5, np.cos(np.pi / corners)]),
            corners,
            lot.choice([0, np.pi]),
        )
    else:
        low, high = 0.5 - 0.8 * radius, 0.5 + 0.8 * radius
        mask = disc(0.5, 0.5, radius) if kind == "dot" else rectangle(low, low, high, high)
    return inked(mask, colour), kind == "pips" and digit > 1


def _finished(lot: random.Random, sprite: np.ndarray) -> np.ndarray:
    aspect = lot.choice([1, 1, lot.uniform(0.55, 1.3)])
    height = lot.choice([lot.uniform(0.3, 0.55), *[lot.uniform(0.5, 0.88)] * 3])
    sprite = fitted(np.ascontiguousarray(sprite, np.float32), height, aspect)
    return pixelated(sprite, lot.choice([14, 16, 20])) if lot.random() < 0.2 else sprite
