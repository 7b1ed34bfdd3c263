"""Remake docs/patterns.png and docs/demo.gif: `python -m scripts.manual_pictures [NAME]...`."""

from __future__ import annotations

import sys
import tempfile
import time
from dataclasses import replace

from PIL import Image, ImageDraw
from Xlib.display import Display as Connection

from minebot.board import Board, Tile, cells_of
from minebot.brain import analyze
from minebot.core.geometry import Box
from minebot.display import theme
from minebot.display.advice import AdviceOptions, advice_on
from minebot.display.annotations import font
from minebot.display.picture import draw_board, to_image, with_marks
from minebot.game.artwork import BACKGROUND
from tests.support.commands import ROOT, wait_for
from tests.support.display import Display
from tests.support.launcher import Home
from tests.support.seated import outline

_PATTERNS = {
    "1-1": ("11X ...", (1, 2)),
    "1-2": ("X12X ....", (1, 0)),
    "1-2-1": ("X121X .....", (1, 2)),
    "1-2-2-1": ("X1221X ......", (1, 1)),
    "hole": ("X1X .1. ...", (2, 1)),
    "1-3-1 corner": ("XXX. XX1. X13. ....", (0, 3)),
    "A reduced 1-2-1": ("XX*XX X232X .....", (2, 2)),
    "mine counting, with 1 left": ("4x2x1 1... ....", (1, 3)),
}
"""An X is an open cell whose number does not matter."""
_SLOT, _COLUMNS = (300, 230), 4
_FRAME_SECONDS, _SECONDS = 0.25, 16
_DESKTOP = 0x55657F


def patterns() -> None:
    sheet = Image.new("RGB", (_COLUMNS * _SLOT[0], 2 * _SLOT[1]), BACKGROUND)
    for at, (name, (rows, cell)) in enumerate(_PATTERNS.items()):
        board = Board.from_text(rows.replace(" ", "\n"))
        advice = advice_on(analyze(board), AdviceOptions("odds", cell))
        frame, grid = draw_board(board, False)
        for other in cells_of(board.showing(Tile.WRONG_FLAG)):
            frame.crop(grid.cell_box(other).grown(-1)).pixels[:] = 150
        picture = to_image(with_marks(replace(advice, asked=None, move=None), frame, grid))
        x, y = (at % _COLUMNS + 0.5) * _SLOT[0], at // _COLUMNS * _SLOT[1]
        ImageDraw.Draw(sheet).text((x, y + 28), name, theme.WHITE, font(20), "mm")
        sheet.paste(picture, (round(x - picture.width / 2), y + 54))
    sheet.save(ROOT / "docs" / "patterns.png", optimize=True)


def demo() -> None:
    with tempfile.TemporaryDirectory() as folder, Display(folder, (1500, 720)) as display:
        connection = Connection(display.name)
        connection.screen().root.change_attributes(background_pixel=_DESKTOP)
        connection.screen().root.clear_area()
        connection.sync()
        home = Home(display)
        home.press("Quick")
        home.start("Watch the bot")
        wait_for(lambda: outline(display), "the first move")
        game = display.window_box(display.wait_for_window("^minebot$"))
        scene = Box.between(game.left - 12, 30, home.box.right + 12, game.bottom + 12)
        frames, began = [], time.monotonic()
        while len(frames) < _SECONDS / _FRAME_SECONDS:
            frames.append(to_image(display.capture().crop(scene).pixels))
            time.sleep(max(began + len(frames) * _FRAME_SECONDS - time.monotonic(), 0))
    palette = frames[len(frames) // 2].quantize(128, Image.Quantize.FASTOCTREE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    file, duration = ROOT / "docs" / "demo.gif", 1000 * _FRAME_SECONDS
    first.save(file, save_all=True, append_images=rest, duration=duration, loop=0, optimize=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or ("patterns", "demo"):
        {"patterns": patterns, "demo": demo}[name]()
