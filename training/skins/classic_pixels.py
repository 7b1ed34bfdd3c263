"""The classic look as 16 px pixel art, drawn afresh: its glyphs are squarer than the web game's."""

from __future__ import annotations

import numpy as np

from minebot.board import Board, Tile
from minebot.core.geometry import Box, Frame, Grid, Pixels

GREY, SHADE, WHITE, BLACK, RED = (192,) * 3, (128,) * 3, (255,) * 3, (0,) * 3, (0, 0, 255)
INKS = ((255, 0, 0), (0, 128, 0), RED, (128, 0, 0), (0, 0, 128), (128, 128, 0), BLACK, SHADE)
GLYPHS = """
.....##... .########. #########. ..###.###. ########## .########.
....###... ########## ########## ..###.###. ########## #########.
...####... ###....### .......### .###..###. ###....... ###.......
..#####... .......### .......### .###..###. ###....... ###.......
....###... .....####. ...######. ########## #########. #########.
....###... ...#####.. ...######. ########## ########## ##########
....###... .#####.... .......### ......###. .......### ###....###
....###... ####...... .......### ......###. .......### ###....###
..#######. ########## ########## ......###. ########## ##########
..#######. ########## #########. ......###. #########. .########.

########## .########. ....rr.... ...####...
########## ########## ..rrrr.... ..##..##..
.......### ###....### .rrrrr.... ..##..##..
.......### ###....### ..rrrr.... ......##..
......###. .########. ....rr.... .....##...
......###. .########. .....#.... ....##....
.....###.. ###....### .....#.... ....##....
.....###.. ###....### ...####... ..........
....###... ########## .########. ....##....
....###... .########. .########. ....##....
"""


def glyphs() -> list[np.ndarray]:
    """The digits 1 to 8, the flag and the question mark."""
    blocks = [
        [line.split() for line in block.split("\n") if line] for block in GLYPHS.split("\n\n")
    ]
    return [np.array([list(row) for row in rows]) for b in blocks for rows in zip(*b, strict=True)]


def flat(colour: tuple[int, ...] = GREY) -> Pixels:
    pixels = np.full((16, 16, 3), colour, np.uint8)
    pixels[0] = pixels[:, 0] = SHADE
    return pixels


def raised() -> Pixels:
    pixels = np.full((16, 16, 3), GREY, np.uint8)
    y, x = np.mgrid[:16, :16]
    pixels[(np.minimum(x, y) < 2) & (x + y < 15)] = WHITE
    pixels[(np.maximum(x, y) > 13) & (x + y > 15)] = SHADE
    return pixels


def marked(pixels: Pixels, glyph: np.ndarray, ink: tuple[int, ...] = BLACK) -> Pixels:
    pixels[3:13, 3:13][glyph == "#"] = ink
    pixels[3:13, 3:13][glyph == "r"] = RED
    return pixels


def mine(plate: tuple[int, ...] = GREY, crossed: bool = False) -> Pixels:
    pixels = flat(plate)
    y, x = np.abs(np.mgrid[-8:8, -8:8])
    spikes = ((x * y == 0) & (x + y <= 6)) | ((x == y) & (x <= 4))
    pixels[spikes | (x**2 + y**2 <= 20)] = BLACK
    pixels[6:8, 6:8] = WHITE
    for step in range(12 * crossed):
        pixels[3 + step, 2 + step : 4 + step] = pixels[14 - step, 2 + step : 4 + step] = RED
    return pixels


def classic_picture() -> tuple[Frame, Grid, Board]:
    """One row of every tile, in the sunken frame that these games have."""
    *digits, flag, question = glyphs()
    tiles = [(0, flat())]
    tiles += [(n + 1, marked(flat(), glyph, INKS[n])) for n, glyph in enumerate(digits)]
    tiles += [(Tile.COVERED, raised()), (Tile.FLAG, marked(raised(), flag))]
    tiles += [(Tile.QUESTION, marked(raised(), question)), (Tile.MINE, mine())]
    tiles += [(Tile.MINE, mine(RED)), (Tile.WRONG_FLAG, mine(crossed=True))]
    box = Box(8, 8, 16 * len(tiles), 16)
    frame = Frame(np.full((box.bottom + 8, box.right + 8, 3), GREY, np.uint8))
    frame.crop(box.grown(3)).pixels[:] = WHITE
    frame.crop(Box(5, 5, box.width + 3, box.height + 3)).pixels[:] = SHADE
    frame.crop(box).pixels[:] = np.hstack([pixels for _, pixels in tiles])
    return frame, Grid.even(box, len(tiles), 1), Board(np.array([[tile for tile, _ in tiles]]))
