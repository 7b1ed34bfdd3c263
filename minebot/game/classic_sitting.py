"""A classic game at the table."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell
from minebot.core.geometry import Pixels
from minebot.core.status import State
from minebot.game import artwork
from minebot.game.classic import ClassicGame
from minebot.game.sitting import STYLE_STEP, Button, Widget

_LONGEST_TIME = 99 * 60 + 59
_STATUS: dict[State, str] = {
    "fresh": "Click a cell to begin.",
    "playing": "Right click flags. A click on a number chords.",
    "won": "You won! F2 starts a new game.",
    "lost": "That was a mine. F2 starts a new game.",
}


class ClassicSitting:
    header_cells = 9
    awaits_computer = False

    def __init__(self, game: ClassicGame) -> None:
        self.game = game
        self.flag_mode = False

    @property
    def board(self) -> Board:
        return self.game.board

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def status(self) -> str:
        return _STATUS[self.state]

    def play_computer(self) -> None:
        """The classic game has no opponent."""

    def click(self, cell: Cell, button: Button) -> None:
        if self.game.field.tiles[cell] <= 8:
            if button != "right":
                self.game.chord(cell)
        elif button == "right" or (button == "left" and self.flag_mode):
            self.game.toggle_flag(cell)
        elif button == "left":
            self.game.open(cell)

    def key(self, name: str) -> None:
        if name == "f":
            self._switch_mode()

    def looks(self, pointer: Cell | None, pressed: bool) -> NDArray[np.int16]:
        field = self.game.field
        stressed = self.game.exploded
        if pointer and pressed and not self.game.over:
            reach = field.around(pointer) if 1 <= field.tiles[pointer] <= 8 else [pointer]
            stressed = [cell for cell in reach if field.is_covered(cell)]
        looks = field.tiles.astype(np.int16)
        for cell in stressed:
            looks[cell] += STYLE_STEP
        return looks

    def sprite(self, cell_size: int, look: int) -> Pixels:
        return artwork.classic_tile(cell_size, look % STYLE_STEP, look >= STYLE_STEP)

    def widgets(self, cell_size: int, seconds: int, restart: Callable[[], None]) -> list[Widget]:
        clock = "{}:{:02}".format(*divmod(min(seconds, _LONGEST_TIME), 60))
        counter = f"{max(self.game.mines_left, -9999):03}"
        return [
            Widget(-3.0625, artwork.readout(cell_size, counter)),
            Widget(-0.75, artwork.face(cell_size, self.state), restart),
            Widget(0.75, artwork.flag_switch(cell_size, self.flag_mode), self._switch_mode),
            Widget(3.0625, artwork.readout(cell_size, clock, "#aab4cf")),
        ]

    def verdict(self) -> dict[str, object]:
        return {"outcome": self.state}

    def _switch_mode(self) -> None:
        self.flag_mode = not self.flag_mode
