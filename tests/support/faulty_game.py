"""The built-in game with a fault. As a program: `python -m tests.support.faulty_game FAULT`."""

import sys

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
        mines = self.sitting.game.field.mines if self.state == "playing" else None
        if mines is not None and _touches_no_zero(self.board, mines, cell):
            self.ignored = self.ignored or cell
        if cell != self.ignored:
            super().click(x, y, button)


def _touches_no_zero(board, mines, cell):
    return all(
        mines[near] or any(mines[far] for far in board.neighbours(near))
        for near in board.neighbours(cell)
    )


FAULTS = {"drops-clicks": DropsClicks, "ignores-a-cell": IgnoresACell}

if __name__ == "__main__":
    from minebot.game.launch import open_window

    open_window(FAULTS[sys.argv[1]](LEVEL, Classic("opening"), 1, paced=True), 24, 0, None)
