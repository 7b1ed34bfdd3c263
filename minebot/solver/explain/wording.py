"""An explanation as plain data, and the phrases that explanations share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from minebot.board import Cell, name_cell

Kind = Literal["basic", "pattern", "chain", "contradiction", "total", "guess", "odds", "shown"]

CLUE_LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZ"
CELL_LETTERS = "pqrstuvwyzdefghjkmn"


@dataclass(frozen=True)
class ProofStep:
    """One sentence or two, the clues that they use, and the cells that they settle.

    In a contradiction, `mines` and `safe` hold only under the supposition: see `is_supposed`.
    """

    text: str
    clues: tuple[Cell, ...] = ()
    mines: tuple[Cell, ...] = ()
    safe: tuple[Cell, ...] = ()
    shared: tuple[Cell, ...] = ()
    is_supposed: bool = False


@dataclass(frozen=True)
class Candidate:
    """A possible guess. What could not be worked out is None."""

    cell: Cell
    risk: float
    progress: float | None = None
    """The chance that it is safe and that another cell is then proved safe, or the game won."""
    win: float | None = None
    is_dead: bool = False
    """Whether its number is known already, so that opening it tells nothing new."""


@dataclass(frozen=True)
class Explanation:
    """Show `summary` and `steps` beside a board that bears `labels`, or `text` without one."""

    summary: str
    clues: tuple[Cell, ...] = ()
    """They prove a proved cell on their own, with the mine total if `kind` is "total"."""
    kind: Kind = "guess"
    steps: tuple[ProofStep, ...] = ()
    labels: Mapping[Cell, str] = field(default_factory=dict)
    """The letters in the sentences: capitals for clues, and small letters for covered cells."""
    pattern: str | None = None
    """The hardest pattern used: "1-1", "1-2-1" and the like, "hole" or "mine counting"."""
    is_reduced: bool = False
    """Whether the pattern shows only once known mines are taken off its clues."""
    difficulty: float = 0
    """Under 2 for what one clue at a time gives, and from 2 for patterns."""
    candidates: tuple[Candidate, ...] = ()
    """For a guess: the chosen cell, then its rivals."""

    @cached_property
    def shared(self) -> tuple[Cell, ...]:
        """The cells to shade."""
        return tuple(sorted({cell for step in self.steps for cell in step.shared}))

    @property
    def text(self) -> str:
        key = [f"{label} is at {name_cell(cell)}" for cell, label in self.labels.items()]
        sentences = [self.summary, *(step.text for step in self.steps)]
        return " ".join(sentences + [f"({'; '.join(key)}.)"] * bool(key))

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


def listed(phrases: Iterable[str]) -> str:
    """For example "a, b and c"."""
    *most, last = phrases
    return f"{', '.join(most)} and {last}" if most else last
