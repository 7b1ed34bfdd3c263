"""The strip under the board: a status line, and the settings of the next game."""

from __future__ import annotations

import tkinter as tk
from collections.abc import Callable, Sequence
from tkinter import ttk

from minebot.errors import BoardError
from minebot.game.artwork import BACKGROUND, BUTTON, PAPER, WELL
from minebot.rules import MAX_SIDE, Level

_DIM = "#737e9b"


class Toolbar(ttk.Frame):
    """A menu of `choices` (levels, or opponents) and the width, height and mines."""

    def __init__(
        self,
        parent: tk.Misc,
        choices: Sequence[str],
        on_choice: Callable[[str], None],
        on_level: Callable[[], None],
    ) -> None:
        _apply_theme(parent)
        super().__init__(parent, padding=(10, 0, 10, 8))
        self._status = ttk.Label(self, anchor="center", width=1)
        self._status.pack(fill="x", pady=(0, 6))
        row = ttk.Frame(self)
        row.pack()
        self._menu = ttk.Combobox(row, values=list(choices), width=11, state="readonly")
        self._menu.bind("<<ComboboxSelected>>", lambda _: on_choice(self._menu.get()))
        self._menu.pack(side="left")
        self._fields = []
        for label, least, most in (
            ("W", 1, MAX_SIDE),
            ("H", 1, MAX_SIDE),
            ("Mines", 0, MAX_SIDE**2),
        ):
            ttk.Label(row, text=label).pack(side="left", padx=(6, 2))
            field = ttk.Spinbox(row, from_=least, to=most, width=len(str(most)), command=on_level)
            for key in ("<Return>", "<KP_Enter>"):
                field.bind(key, lambda _: on_level())
            field.pack(side="left")
            self._fields.append(field)
        self._locked = False

    @property
    def level(self) -> Level:
        """What the fields hold. Raises BoardError if that is no level."""
        numbers = [field.get().strip() for field in self._fields]
        if not all(number.isascii() and number.isdigit() for number in numbers):
            raise BoardError("Width, height and mines must be whole numbers.")
        return Level.parse("x".join(numbers))

    def show_settings(self, choice: str, level: Level) -> None:
        self._menu.set(choice)
        self._menu.selection_clear()
        for field, number in zip(self._fields, level, strict=True):
            field.set(number)

    def show_status(self, text: str, wrap: bool) -> None:
        """Only errors may `wrap`: in play the window must keep its size."""
        if self._status["text"] != text:
            self._status.configure(text=text, wraplength=self._status.winfo_width() if wrap else 0)

    def lock(self, locked: bool) -> None:
        if locked != self._locked:
            self._locked = locked
            for widget in (self._menu, *self._fields):
                widget.state(["disabled" if locked else "!disabled"])


def _apply_theme(parent: tk.Misc) -> None:
    style = ttk.Style(parent)
    style.theme_use("clam")
    edges = dict.fromkeys(("bordercolor", "lightcolor", "darkcolor"), BUTTON)
    style.configure(".", background=BACKGROUND, foreground=PAPER, troughcolor=WELL, **edges)
    for kind in ("TCombobox", "TSpinbox", "TScrollbar"):
        style.configure(kind, background=BUTTON, fieldbackground=WELL, arrowcolor=PAPER)
        style.configure(kind, insertcolor=PAPER)
        style.map(
            kind,
            background=[("disabled", BACKGROUND), ("active", _DIM)],
            fieldbackground=[("disabled", BACKGROUND), ("readonly", WELL)],
            foreground=[("disabled", _DIM)],
            arrowcolor=[("disabled", BUTTON)],
        )
