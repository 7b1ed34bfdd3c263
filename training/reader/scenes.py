"""Whole screenshots drawn at random: a game in its window, or a grid that is no game."""

from __future__ import annotations

import random
import string
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image, ImageDraw

from minebot.board import Tile, cells_of, count_around, with_floods
from minebot.vision.classifier import Glyph, Kind
from training.reader import glyphs
from training.reader.glyphs import SIDE, colour_apart, inked, lit, over, random_colour
from training.reader.styles import Style, noise

MARGIN = 5
"""Cells of page around a board."""
UNLABELLED = -100


@dataclass
class Scene:
    """`kinds` and `glyphs` label a lattice that starts at `corner` and covers the whole picture."""

    pixels: np.ndarray
    corner: np.ndarray
    cell: np.ndarray
    kinds: np.ndarray
    glyphs: np.ndarray


def random_position(
    lot: random.Random, rows: int, columns: int, may_be_fresh: bool = True
) -> np.ndarray:
    draw = np.random.default_rng(lot.getrandbits(32))
    stage = lot.choices(
        ["fresh", "playing", "lost", "won", "bared", "flags"], [19 * may_be_fresh, 54, 12, 4, 4, 11]
    )[0]
    density = lot.uniform(0.25, 0.8) if lot.random() < 0.1 else lot.uniform(0.08, 0.24)
    mines = draw.random((rows, columns)) < density
    digits = count_around(mines)
    zeros = ~mines & (digits == 0)
    opened = np.zeros_like(mines)
    goal = lot.choice([0.01, lot.random() ** 2, lot.random(), lot.random()]) * (~mines).sum()
    choices = zeros if zeros.any() and lot.random() < 0.85 else ~mines
    while stage != "fresh" and opened.sum() < goal:
        cells = cells_of(choices & ~opened) or cells_of(~mines & ~opened)
        for cell in lot.sample(cells, min(len(cells), 1 + int(opened.sum()) // 8)):
            opened[cell] = True
        opened = with_floods(opened, zeros)
        choices = ~mines & (count_around(opened) > (1 if lot.random() < 0.85 else -1))
    if stage in ("won", "bared"):
        opened = ~mines
    tiles = np.where(opened, digits, Tile.COVERED)
    shore, whim = ~opened & (count_around(opened) > 1), draw.random(mines.shape)
    if stage == "flags":
        found = mines & (whim < np.where(shore, 0.8, 0.1))
        tiles[found] = draw.choice([Tile.RED, Tile.BLUE], found.sum())
        return tiles
    keenness = lot.choice([0, 0.4, 0.9, 1])
    tiles[shore & (whim < keenness * np.where(mines, 1, 0.02))] = Tile.FLAG
    if lot.random() < 0.15:
        tiles[shore & (whim > 0.9)] = Tile.QUESTION
    if stage in ("lost", "bared"):
        tiles[~mines & (tiles == Tile.FLAG)] = Tile.WRONG_FLAG
        tiles[mines & ((tiles != Tile.FLAG) | (lot.random() < 0.3))] = Tile.MINE
    return tiles


def _random_shape(lot: random.Random) -> tuple[int, int]:
    if lot.random() < 0.88:
        return lot.randint(5, 18), lot.randint(5, 18)
    return lot.choice([(16, 30), (16, 30), (30, 16), (20, 24)])


def game_scene(lot: random.Random, specimen: bool = False) -> Scene:
    """A `specimen` is a small board of every kind of tile, each in a typeface of its own."""
    style, chance = Style(lot), lot.random
    if specimen:
        kinds = [*range(16), 0, 1, 2, 3, 4, 5, 6, 9, 10]
        tiles = np.reshape(lot.sample(kinds, len(kinds)), (5, 5))
    else:
        style.add_quirks()
        shows_cells = style.kind != "seamless" or style.chequer[0] > 4
        tiles = random_position(lot, *_random_shape(lot), may_be_fresh=shows_cells)
    size = lot.choice([12, 14, 16, 16, 18, 20, 24, 24, 28, 32])
    board, labels = _draw_board(lot, style, tiles, size, specimen)
    margin = 1 if specimen else MARGIN
    pixels = _page(lot, style, board, size, margin)
    kinds = np.select(
        [tiles == 0, tiles <= 8, tiles == Tile.COVERED],
        [Kind.ZERO, Kind.DIGIT, Kind.COVERED],
        Kind.MARK,
    )
    scene = Scene(
        pixels,
        np.zeros(2),
        np.array([size, size], float),
        np.pad(kinds, margin, constant_values=Kind.OUTSIDE),
        np.pad(labels, margin, constant_values=UNLABELLED),
    )
    for _ in range(2 if specimen else lot.choice([0, 0, 1, 2, 4])):
        _add_pointer(lot, scene, margin, size)
    if not specimen and chance() < 0.14:
        _add_dialog(lot, scene, margin, size)
    if not specimen:
        _crop(lot, scene, margin, size)
    return degraded(lot, scene)


def _draw_board(
    lot: random.Random, style: Style, tiles: np.ndarray, size: int, specimen: bool
) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = tiles.shape
    keys = tiles.copy()
    for tile in (Tile.MINE, Tile.COVERED):
        cells = cells_of(tiles == tile)
        if cells and lot.random() < (0.8 if tile == Tile.MINE else 0.4):
            keys[lot.choice(cells)] += 100
    keys = keys + 1000 * np.arange(tiles.size).reshape(tiles.shape) * specimen
    distinct, places = np.unique(keys, return_inverse=True)
    sprites, labels = [], []
    for key in distinct.tolist():
        if specimen:
            style.typeface, style.flag_seed = glyphs.Typeface(lot), lot.getrandbits(32)
        face, glyph = style.tile(key % 100, stressed=key % 1000 >= 100)
        sprites.append(cv2.resize(face, (size, size), interpolation=cv2.INTER_AREA))
        labels.append(glyph)
    places = places.reshape(tiles.shape)
    board = np.array(sprites)[places].swapaxes(1, 2).reshape(rows * size, columns * size, 3)

    def spread(values: np.ndarray) -> np.ndarray:
        return np.repeat(np.repeat(values.astype(np.float32), size, 0), size, 1)

    closed = tiles > 8
    odd = np.indices(tiles.shape).sum(axis=0) % 2
    board -= spread(odd * np.where(closed, style.chequer[1], style.chequer[0]))[..., None]
    cover = spread(closed)
    if style.ripple:
        bare = np.where(tiles == Tile.COVERED, 1, np.where(closed, 0.6, lot.uniform(0, 0.4)))
        board += (
            style.ripple
            * noise(lot, cover.shape, size / lot.uniform(2, 6))
            * spread(bare)[..., None]
        )
    if lot.random() < 0.15:
        wash = np.dstack([noise(lot, cover.shape, 14 * size)] * 3) * [
            lot.uniform(0.3, 1) for _ in range(3)
        ]
        board += lot.uniform(8, 35) * wash * (0.3 + 0.7 * cover)[..., None]
    if lot.random() < (0.6 if style.kind in ("chequered", "seamless") else 0.12):
        reach = np.ones((2 * max(round(size * lot.uniform(0.04, 0.12)), 1) + 1,) * 2, np.uint8)
        if style.kind == "seamless":
            ground = inked(cover - cv2.blur(cv2.erode(cover, reach), (3, 3)) * cover, style.opened)
            board = over(board, ground)
        elif lot.random() < 0.6:
            board = over(board, inked(cv2.dilate(cover, reach) - cover, lit(style.covered, -35)))
        else:
            shadow = cv2.blur(np.roll(cover, (size // 8, size // 8), (0, 1)), (size // 4,) * 2)
            board *= (1 - lot.uniform(0.2, 0.5) * shadow * (1 - cover))[..., None]
    for _ in range(2 * (lot.random() < 0.15)):  # the frame of a last move, or a cursor
        x, y = lot.randrange(columns) * size, lot.randrange(rows) * size
        cv2.rectangle(
            board, (x, y), (x + size - 1, y + size - 1), random_colour(lot), 1 + size // 20
        )
    if not specimen and lot.random() < 0.04:  # a pale veil, as over the aim of a bomb
        x, y, reach = lot.randrange(columns) * size, lot.randrange(rows) * size, lot.choice([3, 5])
        veiled = board[y : y + reach * size, x : x + reach * size]
        veiled += lot.uniform(0.15, 0.45) * (255 - veiled)
    if not specimen and style.kind == "terminal" and lot.random() < 0.5:  # its cursor
        x, y = lot.randrange(columns) * size, lot.randrange(rows) * size
        inset = lot.choice([0, size // 4])
        board[y : y + size, x + inset : x + size - inset] *= -1
        board[y : y + size, x + inset : x + size - inset] += 255
    return board, np.array(labels)[places]


def _page(
    lot: random.Random, style: Style, board: np.ndarray, size: int, margin: int
) -> np.ndarray:
    """The board in its frame, under a panel, among other windows."""
    chance, uniform = lot.random, lot.uniform
    left = top = margin * size
    right, bottom = left + board.shape[1], top + board.shape[0]
    page = np.full((bottom + top, right + left, 3), style.page, np.float32)
    if chance() < 0.2:
        page += uniform(5, 40) * noise(lot, page.shape[:2], size * uniform(0.2, 8))
    for _ in range(lot.choice([0, 0, 1, 3])):
        x, y = lot.randrange(page.shape[1]), lot.randrange(len(page))
        _window(lot, page, x, y, round(size * uniform(2, 9)), round(size * uniform(1, 9)), size)
    if chance() < 0.06:  # a second board beside it
        shift = round(size * uniform(0.7, 3))
        part = page[top + lot.randrange(size) :, right + shift :][: len(board), : board.shape[1]]
        part[:] = board[: len(part), : part.shape[1]]
    rim = round(size * lot.choice([0, 0, uniform(0, 0.3), uniform(0.2, 1), uniform(0.3, 2)]))
    colour = lot.choice([style.covered, style.opened, style.line, style.page, random_colour(lot)])
    darker = tuple(part * 0.55 for part in style.covered)
    is_plain = style.kind in ("terminal", "seamless") and style.page == style.opened
    if not is_plain:
        cv2.rectangle(
            page, (left - rim, top - rim), (right + rim - 1, bottom + rim - 1), colour, -1
        )
    for side, chance_of_panel in (("top", 0.7), ("bottom", 0.35), ("left", 0.12), ("right", 0.15)):
        if chance() < chance_of_panel:
            deep, wide, tall = (
                round(size * uniform(0.8, 3)),
                right - left + 2 * rim,
                bottom - top + 2 * rim,
            )
            box = {
                "top": (left - rim, top - rim - deep, wide, deep),
                "bottom": (left - rim, bottom + rim, wide, deep),
                "left": (left - rim - deep, top - rim, deep, tall),
                "right": (right + rim, top - rim, deep, tall),
            }[side]
            _window(
                lot,
                page,
                *box,
                size,
                style.page if is_plain else lot.choice([colour, colour, None, darker]),
            )
    if chance() < (0.7 if style.kind == "terminal" else 0.5 * (not is_plain)):
        weight = max(round(size * uniform(0.03, 0.2)), 1)
        gap = round(size * uniform(0.2, 0.7)) if is_plain else 0
        dark, light = lit(colour, -uniform(20, 90)), lit(colour, uniform(20, 70))
        if is_plain or chance() < 0.4:
            dark = light = colour_apart(lot, [style.page], 40)
        x0, y0, x1, y1 = left - gap - weight, top - gap - weight, right + gap, bottom + gap
        page[max(y0, 0) : y0 + weight, max(x0, 0) : x1] = page[
            max(y0, 0) : y1, max(x0, 0) : x0 + weight
        ] = dark
        page[y1 : y1 + weight, max(x0, 0) : x1 + weight] = page[
            max(y0, 0) : y1, x1 : x1 + weight
        ] = light
    if chance() < (0.5 if style.kind == "terminal" else 0.05):  # numbered rows and columns
        face, ink, first = glyphs.Typeface(lot), colour_apart(lot, [colour], 60), lot.randrange(2)
        away = round(size * uniform(1, 1.6))
        for index in range(board.shape[1] // size):
            _stamp(
                page,
                face.sprite(str((index + first) % 10), ink),
                left + index * size,
                top - away,
                size,
            )
        for index in range(len(board) // size):
            _stamp(
                page,
                face.sprite(str((index + first) % 10), ink),
                left - away,
                top + index * size,
                size,
            )
    page[top:bottom, left:right] = board
    return page


def _stamp(page: np.ndarray, sprite: np.ndarray, x: int, y: int, size: int) -> None:
    part = page[max(y, 0) : max(y + size, 0), max(x, 0) : max(x + size, 0)]
    if part.size:
        small = cv2.resize(sprite, (size, size), interpolation=cv2.INTER_AREA)
        part[:] = over(part, small[max(-y, 0) :, max(-x, 0) :][: len(part), : part.shape[1]])


def _window(
    lot: random.Random,
    page: np.ndarray,
    x: int,
    y: int,
    wide: int,
    tall: int,
    size: int,
    colour=None,
) -> None:
    """A plain rectangle with a few buttons, counters and words."""
    part = page[max(y, 0) : max(y + tall, 0), max(x, 0) : max(x + wide, 0)]
    if not part.size:
        return
    colour = colour or lot.choice([random_colour(lot), (240, 240, 240)])
    image = Image.new("RGB", part.shape[1::-1], tuple(map(round, colour)))
    pen = ImageDraw.Draw(image)
    for _ in range(lot.randint(0, 2 + wide * tall // size**2 // 6)):
        height = min(size * lot.uniform(0.4, 1.6), len(part))
        left, top = lot.uniform(0, part.shape[1]), lot.uniform(0, len(part) - height)
        ground = colour
        if lot.random() < 0.5:
            ground = lot.choice([random_colour(lot), lit(colour, 20), (0, 0, 0)])
            box = left - 3, top, left + height * lot.uniform(0.8, 4), top + height
            pen.rectangle(box, tuple(map(round, ground)), "grey")
        letters = lot.choice([string.digits, string.ascii_letters + "   "])
        words = "".join(lot.choices(letters, k=lot.randint(1, 3 if letters.isdigit() else 20)))
        font = glyphs.font_at(glyphs.random_font(lot), max(round(0.2 * height) * 4, 8))
        pen.text((left, top), words, tuple(map(round, colour_apart(lot, [ground], 60))), font)
    part[:] = np.asarray(image)
    for _ in range(lot.choice([0, 0, 1, 2])):
        ink, side = random_colour(lot), max(round(size * lot.uniform(0.6, 1.3)), 4)
        icon = glyphs.flag(lot, ink, ink) if lot.random() < 0.5 else glyphs.mine(lot, ink)
        _stamp(
            part, icon, lot.randrange(part.shape[1]), lot.randint(0, max(len(part) - side, 0)), side
        )


def _add_pointer(lot: random.Random, scene: Scene, margin: int, size: int) -> None:
    """A mouse pointer or a piece of debris. A cell whose middle it hides could be anything."""
    rows, columns = scene.kinds.shape
    side = round(size * lot.uniform(0.4, 1.3))
    x, y = (round(size * lot.uniform(margin - 0.3, n - margin - 0.7)) for n in (columns, rows))
    mask = glyphs.polygon(
        0.2, 0.05, 0.75, 0.6, 0.5, 0.62, 0.63, 0.92, 0.5, 0.97, 0.38, 0.67, 0.2, 0.83
    )
    edge, fill = lot.sample([(0, 0, 0), (255, 255, 255)], 2)
    if side > 0.8 * size and lot.random() < 0.45:
        mask = glyphs.star(0.5, 0.5, 0.45, lot.uniform(0.25, 0.4), lot.randint(3, 5), lot.random())
        edge = fill = random_colour(lot)
    sprite = over(inked(cv2.dilate(mask, np.ones((7, 7), np.uint8)), edge), inked(mask, fill))
    _stamp(scene.pixels, sprite, x, y, side)
    hidden = np.zeros((*scene.pixels.shape[:2], 1), np.float32)
    _stamp(hidden, inked(mask, (1, 1, 1)), x, y, side)
    middle = np.s_[size // 4 : size - size // 4]
    share = hidden.reshape(rows, size, columns, size)[:, middle, :, middle].mean(axis=(1, 3))
    inside = scene.kinds != Kind.OUTSIDE
    scene.glyphs[inside & (share > 0.12)] = UNLABELLED
    scene.glyphs[inside & (share > 0.35)] = Glyph.CLUTTER
    scene.kinds[inside & (share > 0.35)] = Kind.HIDDEN


def _add_dialog(lot: random.Random, scene: Scene, margin: int, size: int) -> None:
    rows, columns = scene.kinds.shape
    wide, tall = (lot.uniform(2, 0.8 * (n - 2 * margin)) for n in (columns, rows))
    x, y = (
        lot.uniform(margin - 1, n - margin - extent + 1)
        for n, extent in ((columns, wide), (rows, tall))
    )
    before = scene.pixels.copy()
    _window(lot, scene.pixels, *(round(size * value) for value in (x, y, wide, tall)), size)
    scene.pixels += lot.choice([0, 0, 0.12, 0.3]) * (before - scene.pixels)
    _hide(scene, _overlap(rows, y, y + tall)[:, None] * _overlap(columns, x, x + wide))


def _overlap(count: int, start: float, stop: float) -> np.ndarray:
    cells = np.arange(count)
    return np.clip(np.minimum(cells + 1, stop) - np.maximum(cells, start), 0, 1)


def _hide(scene: Scene, share: np.ndarray) -> None:
    inside = scene.kinds != Kind.OUTSIDE
    scene.kinds[inside & (share > 0.2)] = UNLABELLED
    scene.glyphs[share > 0.2] = UNLABELLED
    scene.kinds[inside & (share > 0.35)] = Kind.HIDDEN


def _crop(lot: random.Random, scene: Scene, margin: int, size: int) -> None:
    """People crop tightly, and screens and windows cut boards short."""
    rows, columns = scene.kinds.shape
    is_tight = lot.random() < 0.3
    kept = [
        lot.choice([0, lot.random(), 2 * lot.random()])
        if is_tight
        else lot.choice([margin, margin, 3 * lot.random()])
        for _ in range(4)
    ]
    if lot.random() < 0.15:
        kept[lot.randrange(4)] = -lot.uniform(0.05, 2)
    left, top = (round(size * (margin - cells)) for cells in kept[:2])
    right, bottom = (
        round(size * (n - margin + cells))
        for n, cells in zip((columns, rows), kept[2:], strict=True)
    )
    shown = _overlap(rows, top / size, bottom / size)[:, None] * _overlap(
        columns, left / size, right / size
    )
    _hide(scene, 1 - shown)
    scene.kinds[shown < 0.12] = Kind.OUTSIDE
    if min(kept) < 0 and lot.random() < 0.5:  # under a window, not past the picture's edge
        part = scene.pixels[top:bottom, left:right].copy()
        _window(lot, scene.pixels, 0, 0, columns * size, rows * size, size)
        scene.pixels[top:bottom, left:right] = part
    else:
        scene.pixels, scene.corner = (
            scene.pixels[top:bottom, left:right],
            -np.array([left, top], float),
        )


def other_scene(lot: random.Random) -> Scene:
    """A grid that is no game of Minesweeper."""
    style, uniform = Style(lot), lot.uniform
    kind = lot.choice(
        [
            "paper",
            "sudoku",
            "figures",
            "chess",
            "icons",
            "icons",
            "motif",
            "heat",
            "heat",
            "keys",
            "calendar",
            "text",
            "photo",
            "panel",
        ]
    )
    shapes = {"sudoku": (9, 9), "calendar": (lot.choice([5, 6]), 7)}
    rows, columns = shapes.get(kind) or _random_shape(lot)
    size = lot.choice([14, 16, 20, 24, 28])
    paper = random_colour(lot, lot.choice([(0.93, 1), (0.93, 1), (0, 0.12)]))
    ink, face = colour_apart(lot, [paper], 90), np.full((SIDE, SIDE, 3), paper, np.float32)
    if kind in ("paper", "sudoku", "figures", "calendar") or lot.random() < 0.3:
        face[:2] = face[:, :2] = lit(paper, uniform(25, 120) * (1 if sum(paper) < 300 else -1))
    if kind == "keys" or (kind == "sudoku" and lot.random() < 0.3):
        face = style.faces[1]
    write, plate = style.typeface.sprite, glyphs.rectangle(*[style.gap] * 2, *[1 - style.gap] * 2)
    low = lot.choice([random_colour(lot), lit(paper, -18 if sum(paper) > 300 else 18)])
    low, high = np.array(low), np.array(colour_apart(lot, [low], 70))
    share, levels = uniform(0.15, 0.6), lot.choice([3, 4, 4, 50])
    drawn = {
        "paper": lambda: None,
        "sudoku": lambda: write(lot.choice("123456789"), ink) if lot.random() < 0.45 else None,
        "figures": lambda: (
            write(str(lot.choice([lot.randint(0, 9), lot.randint(0, 40)])), ink)
            if lot.random() < share
            else None
        ),
        "calendar": lambda: write(str(lot.randint(1, 31)), ink),
        "chess": lambda: write(lot.choice("KQRBNP"), ink) if lot.random() < share - 0.3 else None,
        "icons": lambda: over(
            inked(
                glyphs.star(
                    0.5, 0.5, uniform(0.3, 0.45), uniform(0.2, 0.4), lot.randint(2, 9), lot.random()
                ),
                random_colour(lot),
            ),
            lot.choice(
                [
                    write(lot.choice(string.ascii_letters), ink),
                    glyphs.token(lot, 3, random_colour(lot))[0],
                ]
            ),
        ),
        "motif": lambda: _motif(lot, paper),
        "heat": lambda: inked(
            plate,
            tuple(
                low + (high - low) * lot.randint(1, levels) / levels * (lot.random() < 1.6 * share)
            ),
        ),
        "keys": lambda: write(lot.choice(string.ascii_uppercase + string.digits * 2), ink),
        "text": lambda: (
            write(lot.choice(string.ascii_letters + string.digits), ink)
            if lot.random() < 0.8
            else None
        ),
        "photo": lambda: None,
        "panel": lambda: None,
    }[kind]
    sprites = [drawn() for _ in range(lot.choice([1, 1, 2]) if kind == "motif" else 30)]
    cells = np.array(
        [
            cv2.resize(
                face if each is None else over(face, each),
                (size, size),
                interpolation=cv2.INTER_AREA,
            )
            for each in sprites
        ]
    )
    picked = cells[
        np.random.default_rng(lot.getrandbits(32)).integers(len(cells), size=(rows, columns))
    ]
    if kind == "chess":
        picked += (np.indices((rows, columns)).sum(axis=0) % 2)[..., None, None, None] * (
            np.array(colour_apart(lot, [paper], 45)) - paper
        )
    board = picked.swapaxes(1, 2).reshape(rows * size, columns * size, 3)
    if kind == "photo":
        board = low + uniform(5, 50) * noise(lot, board.shape[:2], size * uniform(0.2, 2))
    if kind == "panel":
        _window(lot, board, 0, 0, *board.shape[1::-1], round(size * uniform(1, 3)))
    pixels = _page(lot, style, board, size, MARGIN)
    shape = rows + 2 * MARGIN, columns + 2 * MARGIN
    scene = Scene(
        pixels,
        np.zeros(2),
        np.array([size, size], float),
        np.full(shape, Kind.OUTSIDE),
        np.full(shape, UNLABELLED),
    )
    return degraded(lot, scene)


def _motif(lot: random.Random, paper: glyphs.Colour) -> np.ndarray:
    """An emblem, such as a folder's icon. It stands further from its like than a covered cell."""
    colour, gap = colour_apart(lot, [paper], 50), lot.uniform(0.08, 0.22)
    sprite = np.zeros((SIDE, SIDE, 4), np.float32)
    inks = colour, lot.choice([paper, colour_apart(lot, [colour], 70)])
    corners, reach = lot.choice([0, 0, 3, 5, 12]), 0.5 - gap
    for ring in range(lot.randint(2, 5)):
        square = glyphs.rectangle(*[0.5 - reach] * 2, *[0.5 + reach] * 2)
        shape = glyphs.star(0.5, 0.5, reach, 0.8 * reach, corners) if corners else square
        sprite, reach = over(sprite, inked(shape, inks[ring % 2])), reach * lot.uniform(0.55, 0.85)
    return sprite


def degraded(lot: random.Random, scene: Scene) -> Scene:
    """What happens to a screenshot on its way to us."""
    chance = lot.random
    pixels = scene.pixels.clip(0, 255).astype(np.uint8)
    if chance() < 0.55:
        zoom = max(lot.uniform(0.6, 1.5), 10 / scene.cell[0])
        method = lot.choice([cv2.INTER_AREA, cv2.INTER_LINEAR, cv2.INTER_CUBIC, cv2.INTER_NEAREST])
        size = np.maximum(np.round(np.array(pixels.shape[1::-1]) * zoom), 1).astype(int)
        scale = size / pixels.shape[1::-1]
        method = cv2.INTER_AREA if method == cv2.INTER_NEAREST and zoom < 1 else method
        pixels = cv2.resize(pixels, size.tolist(), interpolation=method)
        scene.corner, scene.cell = scene.corner * scale, scene.cell * scale
    if chance() < 0.18:
        pixels = cv2.GaussianBlur(pixels, (0, 0), scene.cell[0] * lot.uniform(0.015, 0.05))
    if chance() < 0.08:  # a GIF's few colours, with ordered or diffused dithering
        step = lot.choice([17, 32, 51])
        if chance() < 0.5:
            bayer = np.tile(
                [[0, 0.5], [0.75, 0.25]], (len(pixels) // 2 + 1, pixels.shape[1] // 2 + 1)
            )
            pixels = (
                (np.floor(pixels / step + bayer[: len(pixels), : pixels.shape[1], None]) * step)
                .clip(0, 255)
                .astype(np.uint8)
            )
        else:
            pixels = np.asarray(Image.fromarray(pixels).convert("P").convert("RGB"))
    if chance() < 0.3:
        quality = [cv2.IMWRITE_JPEG_QUALITY, lot.randint(35 if scene.cell[0] > 15 else 65, 95)]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    scene.pixels = pixels
    return scene
