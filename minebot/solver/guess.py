"""A guess, with the facts that explain it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from minebot.board import Cell

GuessKind = Literal["first", "safest", "book", "coin-flip", "sealed", "endgame", "lookahead"]


@dataclass(frozen=True)
class Guess:
    """The cell to open when none is proved safe.

    | Kind | Why this cell |
    |---|---|
    | first | The board is fresh |
    | safest | It has the least risk |
    | book | A deep lookahead, done in advance, chose it |
    | coin-flip | Its risk has to be run some time, so waiting gains nothing |
    | sealed | It is perfect play in an area that no outside clue can reach |
    | endgame | It wins the most of the layouts that remain |
    | lookahead | What it may show leaves the best chance to win |
    """

    kind: GuessKind
    cell: Cell
    merits: Mapping[Cell, float] = field(default_factory=dict)
    """For the cells that were weighed: the chance to win, or to clear the sealed area."""
