"""The whole face of the built-in game without a window: pixels out, clicks and keys in."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

import numpy as np

from minebot.board import Board, Mask
from minebot.core.geometry import Box, Grid, Pixels, Point
from minebot.core.status import State
from minebot.errors import MinebotError
from minebot.game.classic import ClassicGame
from minebot.game.classic_sitting import ClassicSitting
from minebot.game.field import deal, level_of
from minebot.game.flags import FlagsGame
from minebot.game.flags_sitting import Computer, FlagsSitting
from minebot.game.picture import Picture
from minebot.game.sitting import Button, Sitting, Widget
from minebot.rules import Classic, Level, Player, Rules

CELL_SIZE = 32
_MAX_PICTURE_SIDE = 6400


class Table:
    """Plays one game after another. `seed` fixes them all, and `layout` gives all the same mines.

    In Flags the mouse plays `rules.me` against `computer`, or both colours if there is none. Red
    starts the first game, and then the start alternates. The computer answers within the click
    that passed the turn, unless the table is `paced`: then each `play_computer` makes one move.
    """

    def __init__(
        self,
        level: Level,
        rules: Rules = Classic(),  # noqa: B008 (it is immutable)
        seed: int | None = None,
        *,
        cell_size: int = CELL_SIZE,
        layout: Mask | None = None,
        computer: Computer | None = None,
        paced: bool = False,
        on_finish: Callable[[dict[str, object]], None] | None = None,
    ) -> None:
        self.rules = rules
        self.layout = layout
        self.verdicts: list[dict[str, object]] = []
        self.computer = computer
        self._paced = paced
        self._on_finish = on_finish
        self._seeds = np.random.SeedSequence(seed)
        self._games_begun = 0
        self._started: float | None = None
        self.resize(level if layout is None else level_of(layout), cell_size)

    @property
    def grid(self) -> Grid:
        return self.picture.grid

    @property
    def board(self) -> Board:
        return self.sitting.board

    @property
    def state(self) -> State:
        """In Flags, "won" and "lost" are said of `rules.me`, and a draw is not a win."""
        return self.sitting.state

    @property
    def seconds(self) -> float:
        """The time on the clock, which runs from the first move to the last."""
        if self._started is None:
            return 0
        return (self._ended or time.monotonic()) - self._started

    def resize(self, level: Level, cell_size: int) -> None:
        """Start a new game at another cell size or level. Another level drops the layout."""
        largest = _MAX_PICTURE_SIDE // max(level.width, level.height)
        if cell_size > largest:
            raise MinebotError(
                f"A board of {level} is too large to draw: use a cell size up to {largest}."
            )
        if self.layout is not None and level != level_of(self.layout):
            self.layout = None
        self.level = level
        self._seat()
        self.picture = Picture(level, cell_size, self.sitting.header_cells)
        self._move_on()

    def new_game(self) -> None:
        self._seat()
        self._move_on()

    def click(self, x: int, y: int, button: Button = "left") -> None:
        cell = self.picture.cell_at((x, y))
        if cell:
            self._clicks += 1
            self.sitting.click(cell, button)
            self._move_on()
        elif button == "left":
            for widget in self._widgets():
                if widget.on_click and self.picture.box_of(widget).contains((x, y)):
                    widget.on_click()

    def key(self, name: str) -> None:
        if name == "f2":
            self.new_game()
        else:
            self.sitting.key(name)

    def play_computer(self) -> None:
        self.sitting.play_computer()
        self._keep_time()

    def draw(self) -> Pixels:
        self.repaint()
        return self.picture.pixels.copy()

    def repaint(self, pointer: Point | None = None, pressed: bool = False) -> list[Box]:
        """Bring `picture` up to date, and return the parts that changed."""
        picture = self.picture
        looks = self.sitting.looks(picture.cell_at(pointer) if pointer else None, pressed)
        cells = picture.paint_cells(looks, partial(self.sitting.sprite, picture.cell_size))
        return cells + picture.paint_widgets(self._widgets())

    def _widgets(self) -> list[Widget]:
        return self.sitting.widgets(self.picture.cell_size, int(self.seconds), self.new_game)

    def _seat(self) -> None:
        # A game that was never begun is dealt again, so a spare F2 does not shift a seeded series.
        self._games_begun += self._started is not None
        seed = np.random.SeedSequence(self._seeds.entropy, spawn_key=(self._games_begun,))
        self.sitting = self._new_sitting(np.random.default_rng(seed))
        self._started = None
        self._ended: float | None = None
        self._clicks = 0

    def _new_sitting(self, rng: np.random.Generator) -> Sitting:
        rules = self.rules
        if isinstance(rules, Classic):
            return ClassicSitting(ClassicGame(self.level, rules.first_click, rng, self.layout))
        mines = deal(self.level, rng) if self.layout is None else self.layout
        first: Player = "blue" if self._games_begun % 2 else "red"
        return FlagsSitting(FlagsGame(mines, rules.bomb, first), rules.me, self.computer)

    def _move_on(self) -> None:
        self._keep_time()
        while self.sitting.awaits_computer and not self._paced:
            self.play_computer()

    def _keep_time(self) -> None:
        """Start the clock at the first move. At the last, stop it and give the verdict."""
        if self._started is None and self.state != "fresh":
            self._started = time.monotonic()
        if self._ended is None and self.state in ("won", "lost"):
            self._ended = time.monotonic()
            verdict = self.sitting.verdict() | {
                "level": str(self.level),
                "seconds": round(self.seconds, 3),
                "clicks": self._clicks,
                "rows": self.board.rows,
            }
            self.verdicts.append(verdict)
            if self._on_finish:
                self._on_finish(verdict)
