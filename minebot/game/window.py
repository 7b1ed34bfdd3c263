"""The game's window: it hands the mouse and the keys to a table, and shows the table's pixels."""

from __future__ import annotations

import time
import tkinter as tk
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from tkinter import ttk

from minebot.core.geometry import Box, Pixels, Point
from minebot.desktop.system import ui_scale
from minebot.desktop.tk_root import open_root, photo_data, right_button
from minebot.errors import BoardError, MinebotError
from minebot.game.artwork import BACKGROUND, BUTTON, PAPER, WELL
from minebot.game.scoring import three_bv
from minebot.game.session import Button, Computer
from minebot.game.table import SMALLEST_FITTED_CELL, Table, TableImage, fitted_cell_size, room_on
from minebot.rules import LEVELS, MAX_SIDE, Level

TITLE = "minebot"

Coach = Callable[[Table, int], tuple[Pixels, str] | None]
"""The picture with marks and the words, for so many requests for help. None takes them down."""

_TICK_MS = 200
_PRESS_SHOWS_AFTER = 0.04
"""Seconds. A click quicker than this goes straight from covered to open."""
_SHIFT_HELD = 1
_WHEEL_CELLS = 3
_BAND_HEIGHT = 256
_DIM = "#737e9b"


class GameWindow:
    """With no `cell_size`, the cells shrink to fit the screen.

    `opponents` fills the menu in Flags, where the classic game offers its levels.
    """

    def __init__(
        self,
        table: Table,
        cell_size: int | None = None,
        opponents: Mapping[str, Computer | None] | None = None,
        pace_ms: int = 0,
        coach: Coach | None = None,
    ) -> None:
        self.root = open_root()
        right = right_button(self.root)
        self._buttons: dict[int, Button] = {1: "left", 5 - right: "middle", right: "right"}
        self._table = table
        self._cell_size = cell_size
        self._opponents = opponents or {}
        self._pace_ms = pace_ms
        self._coach = coach
        self._hints = 0
        self._hinted_at: object = None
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
        self._toolbar.hint.configure(command=self._hint)
        self._toolbar.undo.configure(command=self._undo)
        root.bind("<Key>", self._on_key)
        for canvas in self._viewport.canvases:
            for number in self._buttons:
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
            self._attempt(partial(self._set_level, LEVELS[choice]))
        self.root.focus_set()

    def _resize(self) -> None:
        self._attempt(lambda: self._set_level(self._toolbar.level))

    def _undo(self) -> None:
        self._table.undo()
        self._show()

    def _hint(self) -> None:
        if self._coach and not self._table.session.awaits_computer:
            self._toolbar.show_status("Thinking.", wrap=False)
            self.root.update_idletasks()
            self._table.is_practice |= self._table.state in ("fresh", "playing")
            self._show_help(self._hints + 1)
            self._show()

    def _show_help(self, hints: int) -> None:
        shown = self._coach(self._table, hints) if self._coach and hints else None
        self._hints, self._hinted_at = hints if shown else 0, self._position()
        self._viewport.cover(shown[0] if shown else None)
        self._toolbar.show_advice(shown[1] if shown else "")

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
        fitted = fitted_cell_size(level, screen, ui_scale())
        cell_size = self._cell_size or fitted or SMALLEST_FITTED_CELL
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
        for box in table.repaint(self._pointer, held >= _PRESS_SHOWS_AFTER):
            self._viewport.refresh(box)
        is_over = table.state in ("won", "lost")
        if (self._hints or table.drill) and self._position() != self._hinted_at:
            self._show_help(int(is_over and bool(table.drill)))
        self._toolbar.lock(table.state == "playing")
        self._toolbar.show_result(_figures(table) if is_over else "practice" * table.is_practice)
        can_undo = getattr(table.session.game, "before_loss", None) is not None
        self._toolbar.undo.state(["!disabled" if can_undo else "disabled"])
        self._toolbar.show_status(self._error or table.session.status, wrap=bool(self._error))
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


class Viewport(ttk.Frame):
    """Shows the picture. A board too large for the screen scrolls under its header."""

    def __init__(self, parent: tk.Misc) -> None:
        super().__init__(parent)
        self._header, self._board = self.canvases = [
            tk.Canvas(self, background=BACKGROUND, highlightthickness=0, borderwidth=0)
            for _ in range(2)
        ]
        self._across = ttk.Scrollbar(self, orient="horizontal", command=self._board.xview)
        self._down = ttk.Scrollbar(self, orient="vertical", command=self._board.yview)
        self._board.configure(xscrollcommand=self._across.set, yscrollcommand=self._down.set)
        self._header.grid(row=0, column=0)
        self._board.grid(row=1, column=0)
        for wheel in ("<MouseWheel>", "<Button-4>", "<Button-5>"):
            self._board.bind(wheel, self._scroll)

    def show(self, picture: TableImage, room: Point) -> None:
        """Take on a new picture, in at most `room` pixels. `refresh` then fills it."""
        self._picture = picture
        self._covering: Pixels | None = None
        height, width = picture.pixels.shape[:2]
        cell = picture.cell_size
        # Whole cells from a margin of half a cell: wherever the view ends, it cuts through a
        # cell, so a part of the board cannot be mistaken for all of it.
        seam = picture.board_box.top - cell // 2
        seen_width = width if width <= room[0] else room[0] // cell * cell
        seen_height = height - seam if height <= room[1] else (room[1] - seam) // cell * cell
        self._photo = tk.PhotoImage(master=self, width=width, height=height)
        for canvas, top in ((self._header, 0), (self._board, seam)):
            canvas.delete("all")
            left = (seen_width - width) // 2 if canvas is self._header else 0
            canvas.create_image(left, -top, image=self._photo, anchor="nw", tags="picture")
        self._header.configure(width=seen_width, height=seam)
        self._board.configure(
            width=seen_width,
            height=seen_height,
            scrollregion=(0, 0, width, height - seam),
            xscrollincrement=cell,
            yscrollincrement=cell,
        )
        self._board.xview_moveto(0)
        self._board.yview_moveto(0)
        self._across.grid_forget()
        self._down.grid_forget()
        if seen_width < width:
            self._across.grid(row=2, column=0, sticky="ew")
        if seen_height < height - seam:
            self._down.grid(row=1, column=1, sticky="ns")
        self.refresh(Box(0, 0, width, height))

    def cover(self, marked: Pixels | None) -> None:
        """Show these pixels in place of the board's own, or with None stop doing so."""
        self._covering, box = marked, self._picture.board_box
        self.refresh(box.grown(self._picture.cell_size // 3))

    def refresh(self, box: Box) -> None:
        is_covered = self._covering is not None and box.bottom > self._picture.board_box.top
        pixels = self._covering if is_covered else self._picture.pixels
        assert pixels is not None
        for top in range(box.top, box.bottom, _BAND_HEIGHT):
            bottom = min(top + _BAND_HEIGHT, box.bottom)
            ppm = photo_data(pixels[top:bottom, box.left : box.right])
            self.tk.call(self._photo, "put", ppm, "-format", "ppm", "-to", box.left, top)

    def point_of(self, event: tk.Event[tk.Canvas]) -> Point | None:
        """Where a mouse event lies in the picture; None once a drag has left the canvas."""
        canvas = event.widget
        if not Box(0, 0, canvas.winfo_width(), canvas.winfo_height()).contains((event.x, event.y)):
            return None
        left, top = canvas.coords("picture")
        return round(canvas.canvasx(event.x) - left), round(canvas.canvasy(event.y) - top)

    def _scroll(self, event: tk.Event[tk.Canvas]) -> None:
        back = event.num == 4 or event.delta > 0
        sideways = int(event.state) & _SHIFT_HELD or not self._down.winfo_ismapped()
        if sideways and not self._across.winfo_ismapped():
            return
        scroll = self._board.xview_scroll if sideways else self._board.yview_scroll
        scroll(-_WHEEL_CELLS if back else _WHEEL_CELLS, "units")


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
        row = ttk.Frame(self)
        row.pack(fill="x", pady=(6, 0))
        self.hint, self.undo = (
            ttk.Button(row, text=text, underline=0, width=5, padding=1, takefocus=False)
            for text in ("Hint", "Undo")
        )
        self.hint.pack(side="left")
        self.undo.pack(side="right")
        self._result = ttk.Label(row, anchor="center", width=1, font="TkSmallCaptionFont")
        self._result.pack(fill="both", expand=True)
        self._advice = ttk.Label(self, width=1)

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

    def show_result(self, text: str) -> None:
        if self._result["text"] != text:
            self._result.configure(text=text)

    def show_advice(self, text: str) -> None:
        """The window grows downwards to hold it."""
        self._advice.configure(text=text, wraplength=self._status.winfo_width() - 8)
        if text:
            self._advice.pack(fill="x", pady=(6, 0))
        else:
            self._advice.pack_forget()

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
    for kind in ("TCombobox", "TSpinbox", "TScrollbar", "TButton"):
        style.configure(kind, background=BUTTON, fieldbackground=WELL, arrowcolor=PAPER)
        style.configure(kind, insertcolor=PAPER)
        style.map(
            kind,
            background=[("disabled", BACKGROUND), ("active", _DIM)],
            fieldbackground=[("disabled", BACKGROUND), ("readonly", WELL)],
            foreground=[("disabled", _DIM)],
            arrowcolor=[("disabled", BUTTON)],
        )
