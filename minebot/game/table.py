"""The built-in game without a window: pixels out, clicks and keys in."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from minebot.board import Board, Cell, Mask
from minebot.core.controls import Action
from minebot.core.geometry import Box, Grid, Pixels, Point
from minebot.core.status import State
from minebot.errors import MinebotError
from minebot.game.artwork import BACKGROUND
from minebot.game.classic import ClassicGame, Drill
from minebot.game.field import ClickLog, deal, level_of
from minebot.game.flags import FlagsGame
from minebot.game.session import (
    STYLE_STEP,
    Button,
    ClassicSession,
    Computer,
    DrillSession,
    FlagsSession,
    Session,
    Widget,
)
from minebot.rules import Classic, Flags, Level, Player, Rules

CELL_SIZE = 32
_MAX_PICTURE_SIDE = 6400
_HEADER_HEIGHT = 2.25
_WIDGET_RISE = 1.125
"""From the board's top edge up to the centre of the widgets, in cells."""
SMALLEST_FITTED_CELL = 16
_SCREEN_MARGINS, _TOOLBAR = (60, 190), 70
"""Room for the title bar, the toolbar, the scroll bars and the desktop's own panels."""


class Table:
    """Plays one game after another. `seed` fixes them all, and `layout` gives all the same mines.

    In Flags the mouse plays `rules.me` against `computer`, or both colours if there is none. Red
    starts the first game, and then the start alternates. The computer answers within the click
    that passed the turn, unless the table is `paced`: then each `play_computer` makes one move.

    `drill` names a pattern: each game is then one position. `on_log` gets each other game's clicks.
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
        on_log: Callable[[ClickLog], None] | None = None,
        no_guess: bool = False,
        drill: str | None = None,
    ) -> None:
        self.rules = rules
        self.layout = layout
        self.verdicts: list[dict[str, object]] = []
        self.computer = computer
        self._paced = paced
        self._on_finish = on_finish
        self._on_log = on_log
        self.no_guess = no_guess
        self.drill = drill
        self._seeds = np.random.SeedSequence(seed)
        self._games_begun = 0
        self._started: float | None = None
        self._ended: float | None = None
        self._log: list[tuple[float, Action]] = []
        self.session: Session
        self.level: Level
        self._rules_at_start: Rules
        self._clicks, self.is_practice, self._is_resumed = 0, False, False
        self.hides_mines = False
        """Whether a loss shows only the mine that went off, so that Undo gives nothing away."""
        self.resize(level if layout is None else level_of(layout), cell_size)

    @property
    def grid(self) -> Grid:
        return self.picture.grid

    @property
    def board(self) -> Board:
        return self.session.board

    @property
    def state(self) -> State:
        """In Flags, "won" and "lost" are said of `rules.me`, and a draw is not a win."""
        return self.session.state

    @property
    def seconds(self) -> float:
        """The time on the clock, which runs from the first move to the last."""
        if self._started is None:
            return 0
        return (self._ended or time.monotonic()) - self._started

    @property
    def log(self) -> ClickLog:
        player = self.rules.me if isinstance(self.rules, Flags) and self.computer else None
        played = self.session.game.field.mines, self._rules_at_start, tuple(self._log)
        return ClickLog(*played, self.is_practice, self._is_resumed, player)

    @property
    def last_move(self) -> Cell | None:
        return self._log[-1][1].cell if self._log else None

    def resize(self, level: Level, cell_size: int) -> None:
        """Start a new game at another cell size or level. Another level drops the layout."""
        largest = _MAX_PICTURE_SIDE // max(level.width, level.height)
        if cell_size > largest:
            raise MinebotError(
                f"A board of {level} is too large to draw: use a cell size up to {largest}."
            )
        if self.layout is not None and level != level_of(self.layout):
            self.layout = None
        self._start_session(level)
        self.picture = TableImage(level, cell_size, self.session.header_cells)
        self._after_move()

    def new_game(self) -> None:
        self._start_session(self.level)
        self._after_move()

    def retry(self) -> None:
        """The same mines again, from the same first cell. That counts as practice."""
        mines, opened = self.session.game.field.mines, self.log.clicks
        first = next((action for _, action in opened if action.kind == "open"), None)
        self._start_session(self.level, mines)
        self.is_practice = True
        if first and isinstance(self.rules, Classic) and not mines[first.cell]:
            self.play(first)
        self._after_move()

    def play(self, action: Action) -> None:
        """A move that no mouse has made."""
        self._clicks += 1
        self.session.game.play(action)
        self._note(action)
        self._after_move()

    def click(self, x: int, y: int, button: Button = "left") -> None:
        cell = self.picture.cell_at((x, y))
        if cell:
            self._clicks += 1
            self._note(self.session.click(cell, button))
            self._after_move()
        elif button == "left":
            for widget in self._widgets():
                if widget.on_click and self.picture.box_of(widget).contains((x, y)):
                    widget.on_click()

    def key(self, name: str) -> None:
        if name == "f2":
            self.new_game()
        elif name == "u":
            self.undo()
        else:
            self.session.key(name)

    def undo(self) -> None:
        """Take back the move that lost. The game then counts as practice."""
        if self.session.undo():
            self._log.pop()
            self._ended, self._clicks, self.is_practice = None, len(self._log), True
            self._is_resumed = True

    def abandon(self) -> None:
        """Hand on the clicks of a game that will not be finished."""
        if self._started is not None and self._ended is None:
            self._send_log()

    def play_computer(self) -> None:
        self._note(self.session.play_computer())
        self._keep_time()

    def draw(self) -> Pixels:
        self.repaint()
        return self.picture.pixels.copy()

    def repaint(self, pointer: Point | None = None, pressed: bool = False) -> list[Box]:
        """Bring `picture` up to date, and return the parts that changed."""
        picture = self.picture
        sprite_ids = self.session.sprite_ids(picture.cell_at(pointer) if pointer else None, pressed)
        game = self.session.game
        if self.hides_mines and isinstance(game, ClassicGame) and game.before_loss:
            sprite_ids = np.where(sprite_ids < STYLE_STEP, game.before_loss.tiles, sprite_ids)
        cells = picture.paint_cells(sprite_ids, partial(self.session.sprite, picture.cell_size))
        return cells + picture.paint_widgets(self._widgets())

    def _widgets(self) -> list[Widget]:
        return self.session.widgets(self.picture.cell_size, int(self.seconds), self.new_game)

    def _start_session(self, level: Level, mines: Mask | None = None) -> None:
        # A game that was never begun is dealt again, so a spare F2 does not shift a seeded series.
        number = self._games_begun + (self._started is not None)
        seed = np.random.SeedSequence(self._seeds.entropy, spawn_key=(number,))
        layout = self.layout if mines is None else mines
        session = self._new_session(level, number, np.random.default_rng(seed), layout)
        self.abandon()
        self.session, self.level, self._games_begun = session, level, number
        self._rules_at_start = session.game.rules
        self._started = self._ended = None
        self._clicks, self._log, self.is_practice = 0, [], False
        self._is_resumed = False

    def _new_session(
        self, level: Level, number: int, rng: np.random.Generator, layout: Mask | None
    ) -> Session:
        rules = self.rules
        if self.drill:
            return DrillSession(Drill(level, self.drill, rng), self.drill)
        if isinstance(rules, Classic):
            game = ClassicGame(level, rules.first_click, rng, layout, self.no_guess)
            return ClassicSession(game)
        mines = deal(level, rng) if layout is None else layout
        first: Player = "blue" if number % 2 else "red"
        return FlagsSession(FlagsGame(mines, rules.bomb, first), rules.me, self.computer)

    def _note(self, action: Action | None) -> None:
        if action and self._ended is None:
            self._log.append((round(self.seconds, 3), action))

    def _send_log(self) -> None:
        if self._on_log and not isinstance(self.session, DrillSession):
            self._on_log(self.log)

    def _after_move(self) -> None:
        self._keep_time()
        while self.session.awaits_computer and not self._paced:
            self.play_computer()

    def _keep_time(self) -> None:
        """Start the clock at the first move. At the last, stop it and give the verdict."""
        if self._started is None and self.state != "fresh":
            self._started = time.monotonic()
        if self._ended is None and self.state in ("won", "lost"):
            self._ended = time.monotonic()
            verdict = self.session.verdict(self.seconds, self._clicks) | {
                "level": str(self.level),
                "seconds": round(self.seconds, 3),
                "clicks": self._clicks,
                "rows": self.board.rows,
                "practice": self.is_practice,
            }
            self.verdicts.append(verdict)
            self._send_log()
            if self._on_finish:
                self._on_finish(verdict)


class TableImage:
    """Widgets hang from the middle of the board's top edge, so one skin fits every board size."""

    def __init__(self, level: Level, cell_size: int, header_cells: int) -> None:
        width = (max(level.width, header_cells) + 1) * cell_size
        self.cell_size = cell_size
        self.board_box = Box(
            (width - level.width * cell_size) // 2,
            round(_HEADER_HEIGHT * cell_size),
            level.width * cell_size,
            level.height * cell_size,
        )
        self.grid = Grid.even(self.board_box, level.width, level.height)
        self.pixels: Pixels = np.empty((self.board_box.bottom + cell_size // 2, width, 3), np.uint8)
        self.pixels[0] = ImageColor.getrgb(BACKGROUND)[::-1]
        self.pixels[1:] = self.pixels[0]
        self._sprite_ids = np.full((level.height, level.width), -1, np.int16)
        self._sprites: dict[float, Pixels] = {}

    def cell_at(self, point: Point) -> Cell | None:
        box = self.board_box
        if not box.contains(point):
            return None
        return (point[1] - box.top) // self.cell_size, (point[0] - box.left) // self.cell_size

    def box_of(self, widget: Widget) -> Box:
        height, width = widget.sprite.shape[:2]
        x = self.board_box.left + self.board_box.width / 2 + widget.x * self.cell_size
        y = self.board_box.top - _WIDGET_RISE * self.cell_size
        return Box(int(x - width / 2 + 0.5), int(y - height / 2 + 0.5), width, height)

    def paint_cells(
        self, sprite_ids: NDArray[np.int16], sprite: Callable[[int], Pixels]
    ) -> list[Box]:
        """Paint the cells whose sprite has changed, and return the box around them, if any."""
        changed = np.argwhere(sprite_ids != self._sprite_ids).tolist()
        if not changed:
            return []
        self._sprite_ids = sprite_ids
        size, (left, top, _, _) = self.cell_size, self.board_box
        for row, column in changed:
            self._paste(
                sprite(int(sprite_ids[row, column])), left + column * size, top + row * size
            )
        rows, columns = zip(*changed, strict=True)
        first, last = (min(rows), min(columns)), (max(rows), max(columns))
        return [self.grid.cell_box(first) | self.grid.cell_box(last)]

    def paint_widgets(self, widgets: list[Widget]) -> list[Box]:
        """Paint the widgets whose sprite has changed, and return their boxes."""
        boxes = []
        for widget in widgets:
            if self._sprites.get(widget.x) is not widget.sprite:
                self._sprites[widget.x] = widget.sprite
                boxes.append(self.box_of(widget))
                self._paste(widget.sprite, boxes[-1].left, boxes[-1].top)
        return boxes

    def _paste(self, sprite: Pixels, x: int, y: int) -> None:
        self.pixels[y : y + sprite.shape[0], x : x + sprite.shape[1]] = sprite


def room_on(screen: Point, has_toolbar: bool = False) -> Point:
    return screen[0] - _SCREEN_MARGINS[0], screen[1] - _SCREEN_MARGINS[1] - _TOOLBAR * has_toolbar


def fitted_cell_size(level: Level, room: Point, zoom: float = 1) -> int | None:
    """The cell size at which the whole board shows, or None if it has to scroll."""
    width, height = room
    usual = round(CELL_SIZE * min(zoom, 3))  # larger cells cannot be read
    size = min(usual, width // (level.width + 1), height // (level.height + 3))
    return size if size >= SMALLEST_FITTED_CELL else None
