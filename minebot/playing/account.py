"""minebot's own account of a game, and what the screen can say about it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from enum import Enum
from typing import NamedTuple

import numpy as np

from minebot.board import Cell, Mask, Tile
from minebot.brain import Analysis
from minebot.core.controls import Action
from minebot.core.geometry import Frame
from minebot.eyes import BoardReader, Observation
from minebot.rules import Player


class Kind(Enum):
    """What a capture is, set against the account."""

    NO_BOARD = "no board"
    UNCHANGED = "unchanged"
    ANSWERED = "answered"
    FRESH = "fresh again"
    MOVED = "moved"
    COVERED = "covered"
    CHANGED = "changed beyond reading"


class Capture(NamedTuple):
    """One capture of the desktop. A quick one has only the `frame`, and costs a millisecond."""

    frame: Frame
    """The board, its margins and its counter."""
    window: Frame | None = None
    """The game's whole window, once the picture has come to rest."""
    dialog: Frame | None = None
    """Its dialog, its menu, or a second window of its program."""
    obstacle: str | None = None
    has_focus: bool = True
    glimpsed: tuple[Cell, ...] = ()
    """The clicked cells that showed a digit on the way, though an ending may hide it now."""


@dataclass(frozen=True, eq=False)
class Position:
    """What is known of the board. `seen.board` holds what each cell is, whatever it looks like."""

    reader: BoardReader
    seen: Observation
    opened: Mask
    """The cells that are open, readable or not."""
    hidden: Mask
    """The closed cells that something lies on, which must not be clicked."""
    doubtful_guess: Cell | None = None
    """A guess that showed neither a plain digit nor a plain mine. The next click will tell."""
    has_hints: bool = False
    """Whether this game prints something, such as a chance, on its covered cells."""

    @classmethod
    def of(cls, reader: BoardReader, seen: Observation) -> Position:
        return cls(reader, seen, seen.board.opened, np.zeros_like(seen.board.opened))


@dataclass(frozen=True, eq=False)
class Account:
    """The last sure position, and the input since."""

    position: Position
    analysis: Analysis | None = None
    sent: tuple[Action, ...] = ()
    fresh: Position | None = None
    """The board before its first click."""
    earlier: Frame | None = None
    """The game's window while it went on."""
    me: Player | None = None
    """Our colour, in a match of Flags."""
    is_shared: bool = False
    """Whether anybody else may have clicked: the person, or an opponent."""
    is_page: bool = False
    is_own: bool = False
    """Whether the skin lists this window's program."""
    is_trusted: bool = True
    """False while the board may be only a picture."""
    may_need_flags: bool = False
    has_reacted: bool = False
    """Whether the game has shown, beside the board, that our last click ended it."""
    unanswered: int = 0
    """Rounds in a row at which our clicks had left no trace."""
    is_over: bool = False
    start: Cell | None = None
    """The cell that the game has marked for the first click."""

    @property
    def clicked(self) -> Mask:
        """The cells that were to be opened."""
        clicked = np.zeros_like(self.position.opened)
        for kind, cell in self.sent:
            clicked[cell] = kind == "open"
        return clicked

    @property
    def guessed(self) -> Mask:
        """Those of them that were not proved safe."""
        return self.clicked & (self.analysis.probabilities > 0 if self.analysis else True)

    def at(self, position: Position) -> Account:
        """With all input accounted for."""
        done = replace(self, analysis=None, sent=(), has_reacted=False, is_over=False)
        return replace(done, position=position)


class Finding(NamedTuple):
    kind: Kind
    position: Position
    """The account's, brought up to date."""
    shown: Observation
    """What the screen itself shows: also the mines of an ending, and `!` under a dialog."""
    is_complete: bool = False
    """Whether all input has had its whole answer, so that there is nothing to wait for."""
    cause: str = ""
    waiting: tuple[Action, ...] = ()
    """The clicks whose answers are still to come, where play goes on ahead of them."""

    @property
    def mines(self) -> Mask:
        """The cells that show a mine, or a flag that is crossed out."""
        return self.shown.board.showing(Tile.MINE) | self.shown.board.showing(Tile.WRONG_FLAG)

    def has_ignored(self, account: Account, action: Action) -> bool:
        """Whether this input has left no trace."""
        before, now, cell = account.position, self.position, action.cell
        if action.kind == "bomb":
            return now.seen.board == before.seen.board
        is_same = before.seen.board.tiles[cell] == now.seen.board.tiles[cell]
        return bool(is_same and before.opened[cell] == now.opened[cell])
