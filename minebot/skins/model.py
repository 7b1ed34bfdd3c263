"""A skin in memory: all that differs from one game to the next."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from minebot.board import SYMBOLS, Side, Tile
from minebot.core.controls import Controls
from minebot.core.geometry import Box, Grid, Pixels, Spot
from minebot.core.rulebook import RULEBOOKS, Rulebook
from minebot.errors import MinebotError
from minebot.rules import Level, RulesName

UNNAMED = "unnamed"

Colour = tuple[int, int, int]
"""Blue, green and red."""

CounterShows = Literal["mines-left", "total", "total-at-start", "flags/total"]
Lettering = Literal["segments", "print"]
Signal = Literal[
    "red-turn", "blue-turn", "red-bomb", "red-bomb-used", "blue-bomb", "blue-bomb-used"
]


@dataclass(frozen=True, eq=False)
class Template:
    """One way in which a game draws a tile: a whole cell, at the size at which it was captured.

    A template of `Tile.UNREADABLE` was seen but not named, and keeps its like from being misread.
    `hovered` marks a 0 that is also how the game draws the one covered cell under the pointer.
    """

    tile: int
    pixels: Pixels
    hovered: bool = False


class Area(NamedTuple):
    """A rectangle that follows a board."""

    top_left: Spot
    bottom_right: Spot

    def on(self, grid: Grid) -> Box:
        return Box.between(*self.top_left.on(grid), *self.bottom_right.on(grid))

    @classmethod
    def of(cls, box: Box, grid: Grid) -> Area:
        """`box`, tied to the nearest corner or mid-side of the board."""
        board = grid.box
        across = min(max(round(2 * (box.centre[0] - board.left) / board.width) / 2, 0), 1)
        down = min(max(round(2 * (box.centre[1] - board.top) / board.height) / 2, 0), 1)
        x, y = board.left + across * board.width, board.top + down * board.height

        def spot(left: int, top: int) -> Spot:
            offset = round((left - x) / grid.cell_width, 2), round((top - y) / grid.cell_height, 2)
            return Spot((across, down), offset)

        return cls(spot(box.left, box.top), spot(box.right, box.bottom))


@dataclass(frozen=True)
class Counter:
    """Where a game shows its number of mines, and how.

    `area` must hold the whole counter and no other number like it. A "flags/total" counter
    proves itself by showing the right number of flags, so it may lie anywhere on `side`.
    """

    shows: CounterShows
    lettering: Lettering
    area: Area | None = None
    side: Side | None = None


@dataclass(frozen=True)
class Indicator:
    """A patch of a Flags panel that has this mean colour while `means` is so."""

    means: Signal
    area: Area
    colour: Colour


@dataclass(frozen=True, eq=False)
class Skin:
    """`levels` are the usual totals, which are only assumed; `totals` were given by a person."""

    name: str
    templates: tuple[Template, ...]
    rules: RulesName = "classic"
    controls: Controls = field(default_factory=Controls)
    levels: tuple[Level, ...] = ()
    totals: tuple[Level, ...] = ()
    counters: tuple[Counter, ...] = ()
    indicators: tuple[Indicator, ...] = ()
    about: str = ""
    origin: Path | None = None
    """The file that it was loaded from."""
    changed_in: Path | None = None
    """A later file that changes some of its keys."""
    pause_pictures: tuple[Pixels, ...] = ()
    """Parts of its pause screen, or of a dialog that hides the whole board."""
    programs: tuple[str, ...] = ()
    """Parts of the names of the programs that are this game and nothing else."""

    @property
    def tiles(self) -> set[int]:
        """The tiles that it has a template for."""
        return {template.tile for template in self.templates}

    @property
    def missing(self) -> list[str]:
        """The symbols of the tiles that its rules always have, but that it has no template for."""
        needed = (*range(9), Tile.COVERED, *self.rulebook.marks[:2])
        return [SYMBOLS[tile] for tile in needed if tile not in self.tiles]

    @property
    def rulebook(self) -> Rulebook:
        return RULEBOOKS[self.rules]

    @property
    def is_unnamed(self) -> bool:
        """Whether it was learnt on the spot, from a game that no skin knew."""
        return self.name == UNNAMED and self.origin is None

    @property
    def is_usable(self) -> bool:
        """Whether play could begin: the other digits can be learnt along the way."""
        return Tile.COVERED in self.tiles and len(self.tiles & set(range(9))) >= 2

    @property
    def has_proved_counter(self) -> bool:
        """Whether it is known how its counter answers a flag."""
        return bool(self.counters) and self.counters[0].shows != "total-at-start"

    def knows_total(self, grid: Grid) -> bool:
        is_remembered = any(level[1::-1] == grid.shape for level in self.totals)
        return bool(self.counters) or self.rules == "flags" or is_remembered

    def with_total(self, grid: Grid, mines: int | None) -> Skin:
        """Remembering this total for boards of this size, or with None forgetting theirs."""
        others = tuple(level for level in self.totals if level[1::-1] != grid.shape)
        given = () if mines is None else (Level.parse(f"{grid.columns}x{grid.rows}x{mines}"),)
        return replace(self, totals=others + given)

    def corrected(self, meanings: Mapping[int, str]) -> Skin:
        """With new meanings, as symbols of board text, by their numbers on the tile sheet."""
        templates = sorted(self.templates, key=lambda template: template.tile)
        for number, symbol in meanings.items():
            if not 1 <= number <= len(templates):
                raise MinebotError(
                    f"The sheet has no tile {number}: choose from 1 to {len(templates)}."
                )
            if SYMBOLS.index(symbol) not in (*self.rulebook.tiles, Tile.UNREADABLE):
                raise MinebotError(
                    f"No tile means {symbol} under {self.rules} rules: check --rules."
                )
            templates[number - 1] = Template(SYMBOLS.index(symbol), templates[number - 1].pixels)
        return replace(self, templates=tuple(sorted(templates, key=lambda template: template.tile)))

    @classmethod
    def blank(cls, name: str = UNNAMED, rules: RulesName = "classic") -> Skin:
        return cls(name, (), rules, levels=RULEBOOKS[rules].levels)
