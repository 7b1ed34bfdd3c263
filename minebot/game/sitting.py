"""What the table asks of a game in progress: the seam between classic and Flags."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board, Cell
from minebot.core.geometry import Pixels
from minebot.core.status import State

Button = Literal["left", "middle", "right"]

STYLE_STEP = 32
"""A cell's look is its tile plus a multiple of this, for the style in which it is drawn."""


class Widget(NamedTuple):
    """A sprite in the header. `x` is its centre, in cells from the middle of the board."""

    x: float
    sprite: Pixels
    on_click: Callable[[], None] | None = None


class Sitting(Protocol):
    """One game at the table: how it looks, and what the mouse does to it."""

    header_cells: int
    """How wide the header is."""

    @property
    def board(self) -> Board: ...

    @property
    def state(self) -> State: ...

    @property
    def status(self) -> str:
        """A line for the person."""

    @property
    def awaits_computer(self) -> bool: ...

    def play_computer(self) -> None:
        """Make one move for the computer."""

    def click(self, cell: Cell, button: Button) -> None: ...

    def key(self, name: str) -> None: ...

    def looks(self, pointer: Cell | None, pressed: bool) -> NDArray[np.int16]:
        """Each cell's look, with the pointer over the given cell."""

    def sprite(self, cell_size: int, look: int) -> Pixels: ...

    def widgets(
        self, cell_size: int, seconds: int, restart: Callable[[], None]
    ) -> list[Widget]: ...

    def verdict(self) -> dict[str, object]:
        """The result of the finished game."""
