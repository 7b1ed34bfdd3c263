"""Model-labelled screenshots that no skin was made from, and ways to make them harder to read."""

from functools import cache
from pathlib import Path

import cv2
import numpy as np

from minebot.core.folders import shipped_skins_file
from minebot.core.geometry import Box, Frame
from minebot.skins.store import read_skins_file
from scripts.labelled_pictures import load_labelled

DATA = Path(__file__).parent.parent / "data"
SCREENS = sorted(f"{file.parent.name}/{file.stem}" for file in DATA.glob("screens/*/*.png"))
"""Each begins with the name of its skin."""


@cache
def shipped():
    return read_skins_file(shipped_skins_file())


def screen(name):
    return load_labelled(DATA / "screens" / f"{name}.png")


def rescaled(frame, scale):
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return Frame(cv2.resize(frame.pixels, None, fx=scale, fy=scale, interpolation=method))


def as_jpeg(frame, quality=80):
    data = cv2.imencode(".jpg", frame.pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1]
    return Frame(cv2.imdecode(data, cv2.IMREAD_COLOR))


def pasted(desktop, frame, left, top):
    pixels = desktop.pixels.copy()
    pixels[top : top + frame.box.height, left : left + frame.box.width] = frame.pixels
    return Frame(pixels)


def cut_off(frame, grid, side, cells, colour=None):
    """Without so many cells of one side: beyond the screen, or under a window of this colour."""
    edges = grid.x_edges if side in ("left", "right") else grid.y_edges
    at = cells if side in ("left", "top") else len(edges) - 1 - cells
    bounds = {"left": 0, "top": 0, "right": frame.box.right, "bottom": frame.box.bottom}
    bounds[side] = np.interp(at, np.arange(len(edges)), edges)
    rest = frame.crop(Box.between(**bounds))
    if colour is None:
        return rest
    return pasted(Frame(np.full_like(frame.pixels, colour)), rest, rest.left, rest.top)


def clutter(seed, width=1920, height=1080):
    """A grainy wallpaper under spreadsheets, squared paper, calculators, text and chessboards."""
    rng = np.random.default_rng(seed)
    blobs = rng.integers(0, 255, (9, 16, 3), np.uint8)
    pixels = cv2.resize(blobs, (width, height), interpolation=cv2.INTER_CUBIC)
    pixels = cv2.add(pixels, rng.integers(0, 12, pixels.shape, np.uint8))
    for draw in (_spreadsheet, _squared_paper, _calculator, _text, _chessboard) * 2:
        across, down = rng.integers(250, 600, 2)
        left, top = rng.integers(width - across), rng.integers(height - down)
        window = pixels[top : top + down, left : left + across]
        window[:] = rng.choice([255, 246, 230, 192, 20])
        draw(window, int(rng.integers(14, 50)), rng)
    return Frame(pixels)


def _write(window, text, x, y, size, colour=(40, 40, 40)):
    cv2.putText(window, text, (int(x), int(y)), 0, size / 40, colour, 1, cv2.LINE_AA)


def _squared_paper(window, cell, rng, wide=1):
    window[::cell] = window[:, :: wide * cell] = rng.choice([0, 128, 200])
    for _ in range(60):
        x = rng.integers(window.shape[1] // (wide * cell)) * wide * cell + cell // 4
        y = rng.integers(len(window) // cell) * cell - cell // 5
        _write(window, str(rng.integers(1, 9)), x, y, cell, (int(rng.integers(200)), 0, 0))


def _spreadsheet(window, cell, rng):
    _squared_paper(window, cell, rng, wide=3)


def _calculator(window, cell, rng):
    for place, key in enumerate("C()/789*456-123+0.%="):
        y, x = (cell * index for index in divmod(place, 4))
        window[y + 4 : y + cell, x + 4 : x + cell] = 220
        _write(window, key, x + cell // 3, y + 3 * cell // 4, 0.7 * cell)


def _text(window, cell, rng):
    for y in range(16, len(window), 16):
        _write(window, "".join(rng.choice(list("abc 0/123 de"), 60)), 4, y, 18, (128, 128, 128))


def _chessboard(window, cell, rng):
    y, x = np.indices(window.shape[:2]) // cell
    window[(x + y) % 2 == 0] = 153
