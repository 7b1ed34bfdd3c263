"""What the eyes report."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from minebot.board import Board
from minebot.geometry import Grid
from minebot.rules import Player

State = Literal["fresh", "playing", "won", "lost"]
TotalSource = Literal["given", "counter", "remembered", "level", "unknown"]


@dataclass(frozen=True)
class Panel:
    """What a Flags game shows beside its board. None where the skin cannot tell."""

    turn: Player | None = None
    red_bomb: bool | None = None
    blue_bomb: bool | None = None


@dataclass(frozen=True, eq=False)
class Reading:
    """One look at a board. `confidence` runs from 0 to 1 for each cell.

    A total from the skin's levels is only assumed, so it is the board's `assumed_mines`.
    """

    board: Board
    grid: Grid
    skin: str
    state: State
    confidence: NDArray[np.float32]
    total_source: TotalSource = "unknown"
    panel: Panel = Panel()
