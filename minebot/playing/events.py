"""What the loop tells its listeners: the terminal, the overlay and the recorder."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from minebot.brain import Analysis
from minebot.core.controls import Action
from minebot.eyes import Observation
from minebot.rules import Player

Outcome = Literal["won", "lost", "drawn", "stopped"]


class Turn(NamedTuple):
    """An observation that has settled, and its place in the game."""

    seen: Observation
    starts_game: bool = False
    needs_move: bool = True
    outcome: Outcome | None = None
    evidence: str = ""
    is_inferred: bool = False
    player: Player | None = None


@dataclass(frozen=True)
class Result:
    """How one game went. `seconds` runs from the first click to the last reading."""

    outcome: Outcome
    seconds: float
    clicks: int
    guesses: int
    lost_on_safe: bool = False
    inferred: bool = False
    """Whether the outcome follows from the clicks or a message, and not from the board alone."""
    evidence: str = ""
    """A few words on how the outcome is known."""
    player: Player | None = None
    """In Flags, the colour that won or lost, where it is known to be ours or the person's."""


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
    """One turn: what was seen, what was decided, and the input that was then sent.

    `analysis` is None once the game is over, and while it is the opponent's turn in autoplay.
    `actions` is empty when advising.
    """

    game: int
    seconds: float
    """Since the run began."""
    seen: Observation
    analysis: Analysis | None
    actions: tuple[Action, ...] = ()


@dataclass(frozen=True)
class GameEnded:
    game: int
    result: Result


Event = Notice | BoardGone | GameStarted | Step | GameEnded
Listener = Callable[[Event], None]
