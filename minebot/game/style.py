"""The built-in game's colours, for Tk's widgets."""

import tkinter as tk
from tkinter import font, ttk

from minebot.desktop.system import ui_scale
from minebot.game.artwork import BACKGROUND, BUTTON, PAPER, WELL

DIM = "#8f9ab8"
_LIT, _FADED = "#4d5878", "#5a6480"
MAIN, STOP = ("#3b6fee", "#5a86f2"), ("#d6303c", "#e5525c")


def zoom_of(root: tk.Misc) -> float:
    """How much larger the desktop wants things drawn. X11 tells by its dots to an inch."""
    return max(ui_scale(), round(root.winfo_fpixels("1i") / 96), _font_zoom(root))


def _font_zoom(root: tk.Misc) -> float:
    """By how much Xft enlarges every font, even one whose size is given in pixels."""
    if root.tk.call("tk", "windowingsystem") != "x11":
        return 1
    line = font.Font(root, family="sans-serif", size=-100).metrics("linespace")
    return max(round(line / 120 * 2) / 2, 1)


def apply_theme(root: tk.Misc) -> None:
    zoom = zoom_of(root)
    usual = font.nametofont("TkDefaultFont", root)
    scale = zoom / _font_zoom(root)
    usual.configure(size=-round(13 * scale))
    heading = "-family", usual.actual("family"), "-size", -round(15 * scale), "-weight", "bold"
    root.tk.call("font", "create", "MinebotHeading", *heading)
    style = ttk.Style(root)
    style.theme_use("clam")
    edges = dict.fromkeys(("bordercolor", "lightcolor", "darkcolor"), BUTTON)
    style.configure(".", background=BACKGROUND, foreground=PAPER, troughcolor=WELL, **edges)
    for kind in ("TCombobox", "TSpinbox", "TScrollbar", "TButton", "Toolbutton"):
        style.configure(kind, background=BUTTON, fieldbackground=WELL, arrowcolor=PAPER)
        style.configure(kind, insertcolor=PAPER, arrowsize=round(12 * zoom))
        style.map(
            kind,
            background=[("disabled", BACKGROUND), ("selected", MAIN[0]), ("active", _LIT)],
            fieldbackground=[("disabled", BACKGROUND), ("readonly", WELL)],
            foreground=[("disabled", _FADED)],
            arrowcolor=[("disabled", BUTTON)],
        )
    style.configure("TButton", padding=round(7 * zoom), relief="flat")
    style.configure("Small.TButton", padding=round(2 * zoom))
    style.configure("Toolbutton", padding=(0, round(3 * zoom)), anchor="center")
    style.map("Toolbutton", relief=[], lightcolor=[], darkcolor=[])
    style.configure("Stop.TButton", font="MinebotHeading", padding=round(11 * zoom))
    for kind, (colour, lit) in ("Main.TButton", MAIN), ("Stop.TButton", STOP):
        style.configure(kind, background=colour, foreground="#ffffff")
        style.map(kind, background=[("disabled", BUTTON), ("active", lit)])
    for kind in "Card.TFrame", "Card.TLabel":
        style.configure(kind, background=WELL)
