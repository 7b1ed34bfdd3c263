"""The controls under the built-in game's board. Its size never changes, so the board stays put."""

from __future__ import annotations

import tkinter as tk
from collections.abc import Callable, Mapping, Sequence
from tkinter import ttk

from minebot.errors import BoardError
from minebot.game.artwork import PAPER, WELL
from minebot.rules import MAX_SIDE, Level

_LINES = 4


class Toolbar(ttk.Frame):
    """`actions` are its buttons. `on_choice` gets a level, or in Flags an opponent."""

    def __init__(
        self,
        parent: tk.Misc,
        modes: Sequence[str],
        on_mode: Callable[[str], None],
        on_choice: Callable[[str], None],
        on_level: Callable[[], None],
        actions: Mapping[str, Callable[[], None]],
    ) -> None:
        super().__init__(parent, padding=(10, 0, 10, 8))
        first, second, third = (ttk.Frame(self) for _ in range(3))
        first.pack(fill="x")
        self._menu = _menu(first, 11, on_choice)
        self._menu.pack(fill="x", expand=True)
        self._fields = []
        for label, least, most in (
            ("W", 1, MAX_SIDE),
            ("H", 1, MAX_SIDE),
            ("Mines", 0, MAX_SIDE**2),
        ):
            ttk.Label(first, text=label).pack(side="left", padx=(6, 2))
            field = ttk.Spinbox(first, from_=least, to=most, width=len(str(most)), command=on_level)
            for key in ("<Return>", "<KP_Enter>"):
                field.bind(key, lambda _: on_level())
            field.pack(side="left")
            self._fields.append(field)
        self._mode = _menu(second, 14, on_mode)
        self._mode["values"] = list(modes)
        self.buttons = {}
        for at, (name, action) in enumerate(actions.items()):
            row = second if at < 2 else third
            button = self.buttons[name] = ttk.Button(
                row, text=name, command=action, style="Small.TButton", width=0, takefocus=False
            )
            button.pack(side="left", fill="x", expand=True, padx=(4 * (at != 2), 0))
        for row in second, third:
            row.pack(fill="x", pady=(5, 0))
        self._words = text_box(self, 1, _LINES)
        self._words.pack(fill="x", pady=(6, 0))
        self._shown, self._is_locked = "", False

    @property
    def level(self) -> Level:
        """What the fields hold. Raises BoardError if that is no level."""
        numbers = [field.get().strip() for field in self._fields]
        if not all(number.isascii() and number.isdigit() for number in numbers):
            raise BoardError("Width, height and mines must be whole numbers.")
        return Level.parse("x".join(numbers))

    def show_settings(self, mode: str, choices: Sequence[str], choice: str, level: Level) -> None:
        self._menu["values"] = list(choices)
        for menu, value in (self._mode, mode), (self._menu, choice):
            menu.set(value)
            menu.selection_clear()
        for field, number in zip(self._fields, level, strict=True):
            field.set(number)

    def say(self, text: str) -> None:
        if text != self._shown:
            self._shown = text
            fill(self._words, text)

    def lock(self, is_locked: bool) -> None:
        if is_locked != self._is_locked:
            self._is_locked = is_locked
            for widget in (self._menu, *self._fields):
                widget.state(["disabled" if is_locked else "!disabled"])


def text_box(parent: tk.Misc, width: int, height: int) -> tk.Text:
    """Words that cannot be edited. The wheel scrolls them."""
    box = tk.Text(parent, width=width, height=height, wrap="word", font="TkDefaultFont", padx=8)
    box.configure(background=WELL, foreground=PAPER, relief="flat", highlightthickness=0, pady=4)
    box.configure(takefocus=False, cursor="arrow", state="disabled")
    box.bind("<Button-1>", lambda _: "break")  # or it would take the keys from the game
    return box


def fill(box: tk.Text, text: str) -> None:
    box["state"] = "normal"
    box.replace("1.0", "end", text)
    box["state"] = "disabled"


def _menu(row: ttk.Frame, width: int, on_choice: Callable[[str], None]) -> ttk.Combobox:
    menu = ttk.Combobox(row, width=width, state="readonly")
    menu.bind("<<ComboboxSelected>>", lambda _: on_choice(menu.get()))
    menu.pack(side="left")
    return menu
