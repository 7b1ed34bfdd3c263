"""How a game is worked: the part of a skin that the hands need."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from minebot.board import Cell
from minebot.core.geometry import Spot
from minebot.rules import FirstClick, Player

FlagMethod = Literal[
    "right-click", "ctrl-click", "shift-click", "alt-click", "long-press", "mode-switch"
]

ChordMethod = Literal["left-click", "both-buttons"]

Gesture = str | Spot
"""A key to press, such as "f2" or "ctrl+n", or a spot to click."""


class RestartStep(NamedTuple):
    """A thing to recognise on the way to a new game, and the input that it calls for.

    A step has a `gesture`, which is made `when` the finished board or a dialog is in sight. Or it
    has a `button`, which is a label or "face", or a `picture` as a PNG: that is clicked.
    """

    when: Literal["board", "dialog"] | None = None
    gesture: Gesture | None = None
    button: str | None = None
    picture: bytes | None = None


@dataclass(frozen=True)
class Controls:
    """`flag`, `chord` and `restart` list alternatives, as several games may look alike."""

    first_click: FirstClick = "safe"
    flag: tuple[FlagMethod, ...] = ("right-click",)
    flag_switch: Spot | None = None
    """The switch for "mode-switch"."""
    chord: tuple[ChordMethod, ...] = ("left-click", "both-buttons")
    restart: tuple[Gesture, ...] = ()
    dismiss: tuple[Gesture, ...] = ()
    """What closes one end-of-game dialog. It is repeated while there are more."""
    buttons: tuple[str, ...] = ()
    """The labels of the buttons that lead to a new game, wherever they come up."""
    steps: tuple[RestartStep, ...] = ()
    """The way to a new game. A step that is not recognised is passed over."""
    win_needs_flags: bool = False
    deals_by_clock: bool = False
    """Whether games begun within one second get the same mines."""
    click_ms: float = 0
    """The least time between clicks that this game needs."""
    press_ms: float = 0
    """How long a button must be held, in a game that only looks at the mouse now and then."""
    cells_move: bool = False
    """Whether cells change their size as they open, so that each click must wait for the last."""
    partial_floods: bool = False
    """Whether a 0 may leave cells beside it covered. If not, such a 0 is a cell held down."""
    settle_ms: float = 50
    """How long the picture may go on changing after a click."""
    red_bomb: Spot | None = None
    """In Flags, the button that arms the bomb; the next click drops it."""
    blue_bomb: Spot | None = None

    @property
    def can_restart(self) -> bool:
        return bool(self.steps or self.restart or self.buttons)

    @property
    def gestures(self) -> list[Gesture]:
        """All that is pressed or clicked between games."""
        return [
            *self.restart,
            *self.dismiss,
            *(each.gesture for each in self.steps if each.gesture),
        ]

    def bomb_button(self, player: Player) -> Spot | None:
        return self.red_bomb if player == "red" else self.blue_bomb


class Action(NamedTuple):
    """One thing done to a cell. "mark" steps it along covered, flag and question mark."""

    kind: Literal["open", "mark", "chord", "bomb"]
    cell: Cell
