"""The built-in game with a fault. As a program: `python -m tests.support.faulty_game FAULT`."""

import sys

import numpy as np

from minebot.board import Tile, count_around
from minebot.core.geometry import Frame
from minebot.game.artwork import classic_tile
from minebot.game.table import Table
from minebot.rules import Classic, Level

LEVEL = Level(12, 12, 20)


class DropsClicks(Table):
    """Loses every fifth click."""

    received = 0

    def click(self, x, y, button="left"):
        self.received += 1
        if self.received % 5:
            super().click(x, y, button)


class IgnoresACell(Table):
    """Never opens the first cell that is clicked out of the reach of any opening."""

    ignored = None

    def click(self, x, y, button="left"):
        cell = self.picture.cell_at((x, y))
        mines = self.session.game.field.mines if self.state == "playing" else None
        if mines is not None and _touches_no_zero(self.board, mines, cell):
            self.ignored = self.ignored or cell
        if cell != self.ignored:
            super().click(x, y, button)


class LaidBare(Table):
    """A loss uncovers every cell, flagged ones too."""

    def draw(self):
        pixels = super().draw().copy()
        if self.state == "lost":
            mines = self.session.game.field.mines
            for cell, tile in np.ndenumerate(np.where(mines, Tile.MINE, count_around(mines))):
                box = self.grid.cell_box(cell)
                Frame(pixels).crop(box).pixels[:] = classic_tile(box.width, tile, False)
        return pixels


class Shifts(Table):
    """Lies on a larger page, and moves by `shift` once it has had `after` clicks."""

    shift, after, corner = (0, 16), 1, (0, 0)

    def draw(self):
        page, game = np.full((400, 400, 3), 255, np.uint8), super().draw()
        x, y = self.corner
        page[y : y + game.shape[0], x : x + game.shape[1]] = game
        return page

    def click(self, x, y, button="left"):
        super().click(x - self.corner[0], y - self.corner[1], button)
        self.after -= 1
        if self.after == 0:
            self.corner = self.shift


def _touches_no_zero(board, mines, cell):
    return all(
        mines[near] or any(mines[far] for far in board.neighbours(near))
        for near in board.neighbours(cell)
    )


FAULTS = {"drops-clicks": DropsClicks, "ignores-a-cell": IgnoresACell}

if __name__ == "__main__":
    from minebot.game.window import GameWindow
    from minebot.workflows.practice import Practice

    table = FAULTS[sys.argv[1]](LEVEL, Classic("opening"), 1, paced=True)
    GameWindow(table, Practice(None, print, keeps_times=False), 24, 0, None).run()
