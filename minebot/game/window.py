"""The game's window: it hands the mouse and the keys to a table, and shows the table's pixels."""

from __future__ import annotations

import time
import tkinter as tk
from collections.abc import Mapping

from minebot.core.geometry import Point
from minebot.errors import MinebotError
from minebot.game.artwork import BACKGROUND
from minebot.game.fitting import SMALLEST_FITTED_CELL, fitted_cell_size, room_on
from minebot.game.flags_sitting import Computer
from minebot.game.sitting import Button
from minebot.game.table import Table
from minebot.game.toolbar import Toolbar
from minebot.game.viewport import Viewport
from minebot.rules import LEVELS, Level

TITLE = "minebot"

_BUTTONS: dict[int, Button] = {1: "left", 2: "middle", 3: "right"}
_TICK_MS = 200
_PRESS_SHOWS_AFTER = 0.04
"""Seconds. A click quicker than this goes straight from covered to open."""


class Window:
    """With no `cell_size`, the cells shrink to fit the screen.

    `opponents` fills the menu in Flags, where the classic game offers its levels.
    """

    def __init__(
        self,
        table: Table,
        cell_size: int | None = None,
        opponents: Mapping[str, Computer | None] | None = None,
        pace_ms: int = 0,
    ) -> None:
        try:
            self.root = tk.Tk(className=TITLE)
        except tk.TclError:
            raise MinebotError(
                "The game needs a display to open its window on: run it from a desktop session."
            ) from None
        self._table = table
        self._cell_size = cell_size
        self._opponents = opponents or {}
        self._pace_ms = pace_ms
        self._pointer: Point | None = None
        self._pressed_at: float | None = None
        self._computer_is_due = False
        self._error: str | None = None
        self._failure: BaseException | None = None
        self._build()
        self._set_level(table.level)

    def run(self) -> None:
        """Returns when the window is closed."""
        self._tick()
        self.root.mainloop()
        if self._failure:
            raise self._failure

    def _build(self) -> None:
        root = self.root
        root.title(TITLE)
        root.configure(background=BACKGROUND)
        root.resizable(False, False)
        root.report_callback_exception = self._fail
        self._viewport = Viewport(root)
        self._toolbar = Toolbar(root, list(self._opponents or LEVELS), self._choose, self._resize)
        self._viewport.pack()
        self._toolbar.pack(fill="x")
        root.bind("<Key>", self._on_key)
        for canvas in self._viewport.canvases:
            for number in _BUTTONS:
                canvas.bind(f"<ButtonPress-{number}>", self._on_press)
                canvas.bind(f"<ButtonRelease-{number}>", self._on_release)
            canvas.bind("<Motion>", self._on_motion)
            canvas.bind("<Leave>", self._on_motion)

    def _fail(self, _kind: object, failure: BaseException, _traceback: object) -> None:
        self._failure = failure
        self.root.destroy()

    def _choose(self, choice: str) -> None:
        if self._opponents:
            self._table.computer = self._opponents[choice]
            self._table.new_game()
            self._show()
        else:
            self._set_level(LEVELS[choice])
        self.root.focus_set()

    def _resize(self) -> None:
        try:
            self._set_level(self._toolbar.level)
        except MinebotError as error:
            self._error = str(error)
            self._show()

    def _set_level(self, level: Level) -> None:
        screen = self.root.winfo_screenwidth(), self.root.winfo_screenheight()
        cell_size = self._cell_size or fitted_cell_size(level, screen) or SMALLEST_FITTED_CELL
        self._table.resize(level, cell_size)
        self._table.repaint()
        self._viewport.show(self._table.picture, room_on(screen))
        self._show_settings()
        self._show()

    def _show_settings(self) -> None:
        table = self._table
        names = [name for name, computer in self._opponents.items() if computer is table.computer]
        names += [name for name, level in LEVELS.items() if level == table.level]
        self._toolbar.show_settings(names[0] if names else "custom", table.level)
        self._error = None

    def _on_press(self, event: tk.Event[tk.Canvas]) -> None:
        self._pointer = self._viewport.point_of(event)
        if self.root.focus_lastfor() is not self.root:
            self.root.focus_set()
            self._show_settings()
        if _BUTTONS[event.num] != "right":
            self._pressed_at = time.monotonic()
            self.root.after(round(_PRESS_SHOWS_AFTER * 1000) + 5, self._show_press)
        elif self._pointer:
            self._table.click(*self._pointer, "right")
            self._show()

    def _on_release(self, event: tk.Event[tk.Canvas]) -> None:
        button = _BUTTONS[event.num]
        if button != "right":
            self._pressed_at = None
            self._pointer = self._viewport.point_of(event)
            if self._pointer:
                self._table.click(*self._pointer, button)
            self._show()

    def _on_motion(self, event: tk.Event[tk.Canvas]) -> None:
        cell_at, before = self._table.picture.cell_at, self._pointer
        self._pointer = self._viewport.point_of(event)
        if (before and cell_at(before)) != (self._pointer and cell_at(self._pointer)):
            self._show()

    def _on_key(self, event: tk.Event[tk.Misc]) -> None:
        if event.widget is self.root or event.keysym == "F2":
            self._table.key(event.keysym.lower())
            self._show_settings()
            self._show()

    def _tick(self) -> None:
        """Keeps the clock going, and lets Python notice Ctrl+C."""
        self._show()
        self.root.after(_TICK_MS, self._tick)

    def _show_press(self) -> None:
        if self._pressed_at is not None:
            self._show()

    def _show(self) -> None:
        table = self._table
        held = time.monotonic() - self._pressed_at if self._pressed_at else 0
        for box in table.repaint(self._pointer, held >= _PRESS_SHOWS_AFTER):
            self._viewport.refresh(box)
        self._toolbar.lock(table.state == "playing")
        self._toolbar.show_status(self._error or table.sitting.status, wrap=bool(self._error))
        if table.sitting.awaits_computer and not self._computer_is_due:
            self._computer_is_due = True
            self.root.after(max(self._pace_ms, 1), self._play_computer)

    def _play_computer(self) -> None:
        self.root.update_idletasks()
        self._computer_is_due = False
        self._table.play_computer()
        self._show()
