"""An explanation, and the phrases that explanations share."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from minebot.board import Cell, name_cell

Kind = Literal[
    "one clue", "two clues", "chain", "contradiction", "set", "total", "guess", "odds", "shown"
]


@dataclass(frozen=True)
class Explanation:
    """A proved cell's `clues` prove it on their own, with the mine total if `kind` is "total"."""

    text: str
    clues: tuple[Cell, ...] = ()
    kind: Kind = "guess"

    def __str__(self) -> str:
        return self.text


def percent(chance: float) -> str:
    """A chance that is not a proof, so it never rounds to 0% or 100%."""
    if chance < 0.001:
        return "under 0.1%"
    if chance > 0.999:
        return "over 99.9%"
    return f"{100 * chance:.1f}".removesuffix(".0") + "%"


def subject(cell: Cell) -> str:
    """A cell's name at the start of a sentence."""
    return name_cell(cell).capitalize()


def listed(phrases: Sequence[str]) -> str:
    """For example "a, b and c"."""
    return " and ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))
