"""The game's window: it hands the mouse and the keys to a table, and shows the table's pixels."""

from __future__ import annotations

import json
import os
import time
import tkinter as tk
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from tkinter import ttk
from typing import Protocol

from minebot.core.controls import Action
from minebot.core.geometry import Pixels, Point
from minebot.core.settings import ROOM
from minebot.desktop.tk_root import open_root, right_button
from minebot.errors import MinebotError
from minebot.game.artwork import BACKGROUND
from minebot.game.scoring import three_bv
from minebot.game.session import Button, Computer
from minebot.game.style import apply_theme, zoom_of
from minebot.game.table import SMALLEST_FITTED_CELL, Table, fitted_cell_size, room_on
from minebot.game.toolbar import Toolbar, fill, text_box
from minebot.game.viewport import Viewport
from minebot.rules import LEVELS, Flags, Level

TITLE = "minebot"

_TICK_MS, _BOT_MS = 200, 60
_PRESS_SHOWS_AFTER = 0.04
"""Seconds. A click quicker than this goes straight from covered to open."""


class Trainer(Protocol):
    """All that takes the solver or the person's files."""

    @property
    def modes(self) -> Sequence[str]: ...

    @property
    def opponents(self) -> Mapping[str, Computer | None]: ...

    def mode_of(self, table: Table) -> str: ...

    def set_mode(self, table: Table, mode: str) -> Level: ...

    def help(self, table: Table, requests: int) -> tuple[Pixels, str] | None:
        """The picture with marks and the words, for so many requests. None takes them down."""

    def move(self, table: Table) -> Action | None: ...

    def review(self, table: Table) -> str: ...

    def note_ending(self, table: Table) -> bool: ...

    def best_times(self) -> str: ...


class GameWindow:
    """With no `cell_size`, the cells shrink to fit the screen.

    Where the bot plays for a viewer, `watched` stands in place of the player's controls.
    """

    def __init__(
        self,
        table: Table,
        trainer: Trainer,
        cell_size: int | None,
        pace_ms: int,
        watched: str | None,
    ) -> None:
        self.root = open_root()
        right = right_button(self.root)
        self._buttons: dict[int, Button] = {1: "left", 5 - right: "middle", right: "right"}
        self._table, self._trainer = table, trainer
        self._cell_size, self._pace_ms, self._watched = cell_size, pace_ms, watched
        self._hints, self._advice, self._result = 0, "", ""
        self._hinted_at: object = None
        self._endings = 0
        self._pointer: Point | None = None
        self._pressed_at: float | None = None
        self._computer_is_due = False
        self._bots_game: object = None
        self._error: str | None = None
        self._failure: BaseException | None = None
        self._build()
        self._set_level(table.level)
        self._keep_to_room()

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
        apply_theme(root)
        self._viewport = Viewport(root)
        self._viewport.pack()
        actions = {
            "Hint": self._hint,
            "Undo": self._undo,
            "Retry": self._retry,
            "Bot finishes": self._hand_over,
            "Review": self._review,
            "Best times": lambda: self._tell("Best times", self._trainer.best_times()),
        }
        self._toolbar = Toolbar(
            root, self._trainer.modes, self._set_mode, self._choose, self._resize, actions
        )
        if self._watched:
            note = ttk.Label(root, text=self._watched, justify="center", anchor="center", padding=8)
            note.configure(wraplength=round(290 * zoom_of(root)))
            note.pack(fill="x")
        else:
            self._toolbar.pack(fill="x")
        root.bind("<Key>", self._on_key)
        for canvas in self._viewport.canvases:
            for number in self._buttons:
                canvas.bind(f"<ButtonPress-{number}>", self._on_press)
                canvas.bind(f"<ButtonRelease-{number}>", self._on_release)
            canvas.bind("<Motion>", self._on_motion)
            canvas.bind("<Leave>", self._on_motion)

    def _keep_to_room(self) -> None:
        """A window manager may put a new window under one that stays on top."""
        if room := os.environ.get(ROOM):
            left, right = json.loads(room)
            self.root.geometry(
                f"+{max((left + right - self._table.picture.pixels.shape[1]) // 2, 0)}+0"
            )

    def _fail(self, _kind: object, failure: BaseException, _traceback: object) -> None:
        self._failure = failure
        self.root.destroy()

    @property
    def _opponents(self) -> Mapping[str, Computer | None]:
        return self._trainer.opponents if isinstance(self._table.rules, Flags) else {}

    def _set_mode(self, mode: str) -> None:
        self._say_now("One moment.")
        self._attempt(lambda: self._set_level(self._trainer.set_mode(self._table, mode)))
        self.root.focus_set()

    def _choose(self, choice: str) -> None:
        if self._opponents:
            self._table.computer = self._opponents[choice]
            self._table.new_game()
            self._show()
        else:
            self._attempt(partial(self._set_level, LEVELS[choice]))
        self.root.focus_set()

    def _resize(self) -> None:
        self._attempt(lambda: self._set_level(self._toolbar.level))

    def _undo(self) -> None:
        self._table.undo()
        self._show()

    def _retry(self) -> None:
        self._table.retry()
        self._show()

    def _hand_over(self) -> None:
        """A second press takes the game back."""
        self._bots_game = None if self._bots_game else self._table.session
        self._say_now("Thinking.")
        self._play_bot()

    def _play_bot(self) -> None:
        table = self._table
        if self._bots_game is not table.session or table.session.game.over:
            self._bots_game = None
        else:
            table.is_practice = True
            if not table.session.awaits_computer and (action := self._trainer.move(table)):
                self._attempt(partial(table.play, action))
            self.root.after(_BOT_MS, self._play_bot)
        self._show()

    def _review(self) -> None:
        """Only now are a lost game's mines shown."""
        self._say_now("Thinking.")
        self._table.hides_mines = False
        self._tell("Review", self._trainer.review(self._table))
        self._show()

    def _tell(self, title: str, text: str) -> None:
        window = tk.Toplevel(self.root, background=BACKGROUND, padx=10, pady=10)
        window.title(title)
        window.bind("<Escape>", lambda _: window.destroy())
        box = text_box(
            window, 62, min(sum(1 + len(line) // 66 for line in text.split("\n")) + 1, 26)
        )
        fill(box, text)
        box.pack()
        ttk.Button(window, text="Close", command=window.destroy).pack(anchor="e", pady=(8, 0))

    def _say_now(self, text: str) -> None:
        self._toolbar.say(text)
        self.root.update_idletasks()

    def _hint(self) -> None:
        if not self._table.session.awaits_computer:
            self._say_now("Thinking.")
            self._table.is_practice |= self._table.state in ("fresh", "playing")
            self._show_help(self._hints + 1)
            self._show()

    def _show_help(self, hints: int) -> None:
        shown = self._trainer.help(self._table, hints) if hints else None
        self._hints, self._hinted_at = hints if shown else 0, self._position()
        self._viewport.cover(shown[0] if shown else None)
        self._advice = shown[1] if shown else ""

    def _position(self) -> object:
        return self._table.session, self._table.board, self._table.state

    def _attempt(self, change: Callable[[], None]) -> None:
        try:
            change()
        except MinebotError as error:
            self._error = str(error)
            self._show()

    def _set_level(self, level: Level) -> None:
        screen = self.root.winfo_screenwidth(), self.root.winfo_screenheight()
        room = room_on(screen, has_toolbar=not self._watched)
        fitted = fitted_cell_size(level, room, zoom_of(self.root))
        cell_size = self._cell_size or fitted or SMALLEST_FITTED_CELL
        self._table.resize(level, cell_size)
        self._table.repaint()
        self._viewport.show(self._table.picture, room)
        self._show_settings()
        self._show()

    def _show_settings(self) -> None:
        table = self._table
        names = [name for name, computer in self._opponents.items() if computer is table.computer]
        names += [name for name, level in LEVELS.items() if level == table.level]
        mode, choices = self._trainer.mode_of(table), list(self._opponents or LEVELS)
        self._toolbar.show_settings(mode, choices, names[0] if names else "custom", table.level)
        self._error = None

    def _on_press(self, event: tk.Event[tk.Canvas]) -> None:
        self._pointer = self._viewport.point_of(event)
        if self.root.focus_lastfor() is not self.root:
            self.root.focus_set()
            self._show_settings()
        if self._buttons[event.num] != "right":
            self._pressed_at = time.monotonic()
            self.root.after(round(_PRESS_SHOWS_AFTER * 1000) + 5, self._show_press)
        elif self._pointer:
            self._table.click(*self._pointer, "right")
            self._show()

    def _on_release(self, event: tk.Event[tk.Canvas]) -> None:
        button = self._buttons[event.num]
        if button != "right":
            self._pressed_at = None
            self._pointer = self._viewport.point_of(event)
            if self._pointer:
                self._attempt(partial(self._table.click, *self._pointer, button))
            self._show()

    def _on_motion(self, event: tk.Event[tk.Canvas]) -> None:
        cell_at, before = self._table.picture.cell_at, self._pointer
        self._pointer = self._viewport.point_of(event)
        if (before and cell_at(before)) != (self._pointer and cell_at(self._pointer)):
            self._show()

    def _on_key(self, event: tk.Event[tk.Misc]) -> None:
        if event.widget is self.root or event.keysym == "F2":
            self._show_settings()
            self._attempt(partial(self._table.key, event.keysym.lower()))
            if event.keysym.lower() == "h":
                self._hint()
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
        is_over = table.state in ("won", "lost")
        table.hides_mines |= not (is_over or self._watched)
        for box in table.repaint(self._pointer, held >= _PRESS_SHOWS_AFTER):
            self._viewport.refresh(box)
        if (self._hints or table.drill) and self._position() != self._hinted_at:
            self._show_help(int(is_over and bool(table.drill)))
        self._toolbar.lock(table.state == "playing" and not table.drill)
        if len(table.verdicts) > self._endings:
            self._endings, is_best = len(table.verdicts), self._trainer.note_ending(table)
            self._result = "Your best time! " * is_best + _figures(table)
        is_a_game = table.state != "fresh" and not table.drill
        for name, is_of_use in {
            "Undo": getattr(table.session.game, "before_loss", None) is not None,
            "Retry": is_a_game,
            "Bot finishes": not (is_over or table.drill),
            "Review": is_a_game and is_over,
        }.items():
            self._toolbar.buttons[name].state(["!disabled" if is_of_use else "disabled"])
        status = "The bot is playing." if self._bots_game else table.session.status
        kind = "This board needs no guess. " * table.no_guess + "Practice. " * table.is_practice
        lines = (status, self._advice) if table.drill else (self._advice or status,)
        self._toolbar.say(
            self._error or "\n".join(filter(None, (*lines, self._result if is_over else kind)))
        )
        if table.session.awaits_computer and not self._computer_is_due:
            self._computer_is_due = True
            self.root.after(max(self._pace_ms, 1), self._play_computer)

    def _play_computer(self) -> None:
        self.root.update_idletasks()
        self._computer_is_due = False
        self._table.play_computer()
        self._show()


def _figures(table: Table) -> str:
    verdict = table.verdicts[-1]
    if table.drill:
        right = sum(each["outcome"] == "won" for each in table.verdicts)
        return f"{right} of {len(table.verdicts)} right"
    formats = {"3bv": "3BV {}", "3bv_per_second": "{:.2f} 3BV/s", "efficiency": "{:.0%} efficiency"}
    figures = [text.format(verdict[key]) for key, text in formats.items() if verdict.get(key)]
    if verdict["outcome"] == "lost" and "3bv" in verdict:
        cleared = three_bv(table.session.game.field.mines, table.board.opened)
        figures[0] = f"3BV {cleared} of {verdict['3bv']}"
    return ", ".join(figures + ["practice"] * table.is_practice)
