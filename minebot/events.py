"""What the loop tells its listeners: the terminal, the overlay and the recorder."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from minebot.controls import Action
from minebot.geometry import Frame
from minebot.reading import Reading

if TYPE_CHECKING:
    from minebot.brain import Analysis
    from minebot.eyes import View

Outcome = Literal["won", "lost", "stopped"]


@dataclass(frozen=True)
class Result:
    """How one game went. `seconds` runs from the first click to the last reading."""

    outcome: Outcome
    seconds: float
    clicks: int
    guesses: int
    lost_on_safe: bool = False


@dataclass(frozen=True)
class Notice:
    """Something that the person should know."""

    text: str


@dataclass(frozen=True)
class BoardGone:
    """The board is out of sight, so the last advice no longer applies."""


@dataclass(frozen=True)
class GameStarted:
    game: int
    """Counted from 1."""


@dataclass(frozen=True, eq=False)
class Step:
    """One position: what was seen, what was decided, and the input that was then sent.

    `analysis` is None once the game is over, and while it is the opponent's turn in autoplay.
    `actions` is empty when advising. `view` changes when the board moves.
    """

    game: int
    seconds: float
    """Since the run began."""
    view: View
    frame: Frame
    reading: Reading
    analysis: Analysis | None
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class GameEnded:
    game: int
    result: Result


Event = Notice | BoardGone | GameStarted | Step | GameEnded
Listener = Callable[[Event], None]
