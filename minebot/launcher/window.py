"""The window that `minebot` opens with no command. It never takes the focus from a game."""

from __future__ import annotations

import re
import tkinter as tk
from collections.abc import Callable, Iterable
from functools import partial
from tkinter import font, ttk
from typing import NamedTuple

from minebot.core.geometry import Box
from minebot.core.settings import DEFAULT_PANIC_KEY, remembered_panic_key
from minebot.desktop.focus import giving_focus_back, refuse_focus
from minebot.desktop.system import prepare
from minebot.desktop.tk_root import open_root, photo_data
from minebot.game import artwork
from minebot.game.style import DIM, apply_theme, zoom_of
from minebot.launcher.job import Job, Message

TITLE = "minebot: home"
_POLL_MS = 40
_WIDTH, _THUMBNAIL, _TITLE_BAR, _GAP = 316, 72, 40, 12
_SPEEDS = {"Slow": 0.12, "Steady": 0.04, "Quick": 0.012, "Full": 0.0}
"""Seconds between clicks."""
_HELP = {"Mistakes": "mistakes", "Hint": "hint", "Answer": "answer", "Odds": "odds"}


class Use(NamedTuple):
    label: str
    command: str
    doing: str | None = None
    """None for one that opens a window of its own, and goes on by itself."""


_USES = (
    Use("Help with my game", "advise --overlay --wait 3600", "Helping you"),
    Use("Play my game", "play --overlay --games 1000 --wait 600", "Playing"),
    Use("Teach it a game", "calibrate --auto --wait 600", "Learning it"),
    Use("Watch the bot", "demo --games 1000", "The bot is playing"),
    Use("Practise", "game"),
    Use("My games", "web --games"),
)
_WELCOME = "Open any Minesweeper, and choose what minebot should do. Or just watch the bot."

_OF_THE_TERMINAL = re.compile(r"`|--\w|Ctrl\+C|\.png\.")


def for_a_window(message: str) -> str:
    """Without the asides and the later sentences that are about commands, options and files."""
    first, *rest = re.split(r"(?<=[.?]) (?=[A-Z])", re.sub(r" \(--[^)]*\)", "", message))
    return " ".join([first, *(each for each in rest if not _OF_THE_TERMINAL.search(each))])


class Launcher:
    def __init__(self) -> None:
        prepare()
        with giving_focus_back():
            root = self._root = open_root("minebot-home")
            root.withdraw()
            self._zoom = zoom_of(root)
            self._job: Job | None = None
            self._others: dict[Use, Job] = {}
            self._board: Box | None = None
            self._build()
            refuse_focus(root)
            root.attributes("-topmost", True)
            left = root.winfo_screenwidth() - root.winfo_reqwidth() - self._px(2 * _GAP)
            root.geometry(f"+{left}+{self._px(_TITLE_BAR)}")
            root.deiconify()
            root.update()

    def run(self) -> None:
        """Returns when the window is closed. Each job then finds its pipe shut, and stops."""
        self._poll()
        self._root.mainloop()

    def _px(self, size: float) -> int:
        return round(size * self._zoom)

    def _build(self) -> None:
        root, px = self._root, self._px
        root.title(TITLE)
        root.resizable(False, False)
        root.bind("<Configure>", lambda _: self._tell_place())
        apply_theme(root)
        page = ttk.Frame(root, padding=px(_GAP))
        page.pack()
        page.columnconfigure((0, 1), minsize=px(_WIDTH / 2 - _GAP), uniform="uses")
        self._buttons = [self._button(page, use.label, partial(self._start, use)) for use in _USES]
        for at, button in enumerate(self._buttons):
            button.grid(row=at // 2, column=at % 2, sticky="ew", padx=px(2), pady=px(2))
        self._build_card(page).grid(columnspan=2, sticky="ew", padx=px(2), pady=px(8))
        self._speed = self._choice(page, "Speed", _SPEEDS, "Steady")
        self._help = self._choice(page, "Help", _HELP, "Odds")
        self._stop = self._button(page, "", self._order_stop, "Stop.TButton")
        self._stop.grid(columnspan=2, sticky="ew", padx=px(2), pady=(px(8), 0))
        self._show_rest("Ready", _WELCOME)
        root.update_idletasks()

    def _build_card(self, page: ttk.Frame) -> ttk.Frame:
        """Its height is fixed, so that no button moves from under the pointer."""
        px = self._px
        card = ttk.Frame(page, style="Card.TFrame", padding=px(10), height=px(212))
        card.grid_propagate(False)
        card.columnconfigure(1, weight=1)
        card.rowconfigure(3, weight=1)
        self._face = tk.PhotoImage(master=card, data=photo_data(artwork.face(px(40), "fresh")))
        self._thumbnail = tk.PhotoImage(master=card)
        self._picture = ttk.Label(card, style="Card.TLabel", anchor="center")
        self._picture.grid(rowspan=3, padx=(0, px(10)), sticky="n")
        self._doing = ttk.Label(card, style="Card.TLabel", font="MinebotHeading")
        self._seen, self._score = (
            ttk.Label(card, style="Card.TLabel", foreground=DIM) for _ in "ab"
        )
        for row, label in enumerate((self._doing, self._seen, self._score)):
            label.grid(row=row, column=1, sticky="w")
        room = px(_WIDTH - 2 * _GAP - 26)
        self._words = ttk.Label(card, style="Card.TLabel", wraplength=room, anchor="nw")
        self._words.grid(columnspan=2, sticky="nsew", pady=(px(8), 0))
        self._answers = ttk.Frame(card, style="Card.TFrame")
        self._answers.grid(columnspan=2, sticky="ew")
        return card

    def _button(
        self, parent: ttk.Frame, text: str, command: Callable[[], object], style: str = "TButton"
    ) -> ttk.Button:
        return ttk.Button(parent, text=text, command=command, style=style, width=0, takefocus=False)

    def _choice(
        self, page: ttk.Frame, title: str, names: Iterable[str], first: str
    ) -> tk.StringVar:
        row, chosen = ttk.Frame(page), tk.StringVar(page, first)
        row.grid(columnspan=2, sticky="ew", padx=self._px(2), pady=self._px(2))
        row.columnconfigure(0, minsize=font.nametofont("TkDefaultFont").measure("Speed  "))
        ttk.Label(row, text=title, foreground=DIM).grid(sticky="w")
        for at, name in enumerate(names, 1):
            row.columnconfigure(at, weight=1, uniform="choices")
            ttk.Radiobutton(
                row,
                text=name,
                value=name,
                variable=chosen,
                command=self._tell_settings,
                style="Toolbutton",
                takefocus=False,
            ).grid(row=0, column=at, sticky="ew", padx=(self._px(2), 0))
        return chosen

    def _start(self, use: Use) -> None:
        if use.doing is None:
            if old := self._others.get(use):
                old.send(again=True)
            else:
                self._others[use] = Job(*use.command.split(), room=self._room)
            return
        self._job, self._board = Job(*use.command.split(), room=self._room), None
        for button, each in zip(self._buttons, _USES, strict=True):
            button.state(["disabled" if each.doing else "!disabled"])
        self._stop.state(["!disabled"])
        self._show(doing=use.doing, said="Looking for the board.", seen="", score="", picture="")
        self._tell_settings()
        self._tell_place()

    def _order_stop(self) -> None:
        if self._job:
            self._job.send(stop=True)

    def _tell_settings(self) -> None:
        if self._job:
            self._job.send(delay=_SPEEDS[self._speed.get()], help=_HELP[self._help.get()])

    def _tell_place(self) -> None:
        if self._job:
            self._job.send(place=self._box)

    @property
    def _box(self) -> Box:
        root, bar = self._root, self._px(_TITLE_BAR)
        top, height = root.winfo_rooty() - bar, root.winfo_height() + bar
        return Box(root.winfo_rootx(), top, root.winfo_width(), height).grown(self._px(_GAP / 2))

    @property
    def _room(self) -> tuple[int, int]:
        """The left and right ends of the wider strip of the screen beside this window."""
        box, width = self._box, self._root.winfo_screenwidth()
        return (0, box.left) if box.left > width - box.right else (box.right, width)

    def _poll(self) -> None:
        for message in self._job.messages() if self._job else ():
            self._take(message)
        if self._job and (status := self._job.status) is not None:
            self._job = None
            self._show_rest({0: "Done", 130: "Stopped"}.get(status, "It cannot go on"))
        for use, job in list(self._others.items()):
            said = [each["said"] for each in job.messages() if "said" in each]
            if said and not self._job:
                self._show(doing=use.label, said=said[-1], seen="", score="", picture="")
            if job.status is not None:
                del self._others[use]
        self._root.after(_POLL_MS, self._poll)

    def _take(self, message: Message) -> None:
        if "key" in message:
            self._stop["text"] = f"Stop  ({message.pop('key')})".removesuffix("  ()")
        if "board" in message:
            self._keep_off(Box(*message.pop("board")))
        if "answers" in message:
            self._offer(message.pop("answers"))
        elif "said" in message and self._answers.winfo_children():
            return  # a question stays until it is settled
        self._show(**message)

    def _show(self, picture: str | None = None, **texts: str) -> None:
        labels = {"doing": self._doing, "seen": self._seen, "score": self._score}
        for name, text in texts.items():
            labels.get(name, self._words)["text"] = for_a_window(text)
        if picture:
            self._thumbnail = tk.PhotoImage(master=self._root, data=picture)
            side = max(self._thumbnail.width(), self._thumbnail.height())
            self._thumbnail = self._thumbnail.subsample(max(round(side / self._px(_THUMBNAIL)), 1))
        if picture is not None:
            self._picture["image"] = self._thumbnail if picture else self._face

    def _show_rest(self, doing: str, said: str | None = None) -> None:
        self._offer({})
        self._show(doing=doing, **{"said": said, "picture": ""} if said else {})
        for button in self._buttons:
            button.state(["!disabled"])
        self._stop["text"] = f"Stop  ({(remembered_panic_key() or DEFAULT_PANIC_KEY).upper()})"
        self._stop.state(["disabled"])

    def _offer(self, answers: dict[str, str]) -> None:
        job = self._job
        for old in self._answers.winfo_children():
            old.destroy()
        self._answers["height"] = 1
        for at, (key, label) in enumerate(answers.items() if job else ()):
            assert job
            style = "TButton" if at else "Main.TButton"
            button = self._button(self._answers, label, partial(job.send, answer=key), style)
            button.pack(side="left", fill="x", expand=True, padx=(self._px(4) * bool(at), 0))

    def _keep_off(self, board: Box) -> None:
        """Once for each place of the board, so that the person can put the window anywhere."""
        root, box = self._root, self._box
        if board != self._board and (box & board).area:
            right = root.winfo_screenwidth() - box.width
            left = right if right - board.right >= board.left - box.width else 0
            root.geometry(f"+{left}+{max(box.top, 0)}")
        self._board = board
