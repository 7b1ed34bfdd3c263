"""The two small windows of calibration: dragging out a region, and correcting the tile sheet."""

from __future__ import annotations

import contextlib
import tkinter as tk
from collections.abc import Iterator
from functools import partial

from minebot.board import SYMBOLS, Tile
from minebot.core.geometry import Box, Frame, Pixels
from minebot.desktop.system import prepare
from minebot.desktop.tk_root import open_root, photo_data
from minebot.display.tile_sheet import draw_sheet, meaning, number_at
from minebot.skins.model import Skin

SHEET_TITLE = "Tiles learnt by minebot"
_DRAG_SECONDS = 60


def drag_region(screen: Frame) -> Box | None:
    """Have the person drag on a still of the screen, so that no click reaches the game."""
    corners: list[int] = []
    with _window(screen.pixels) as (root, canvas, _):
        root.title("Drag around the board")
        root.overrideredirect(True)
        root.attributes("-topmost", True)
        root.geometry(f"+{screen.left}+{screen.top}")
        canvas.configure(cursor="crosshair")
        band = canvas.create_rectangle(0, 0, 0, 0, outline="#ff2fd0", width=3)

        def drag(event: tk.Event[tk.Canvas]) -> None:
            corners[:] = [*(corners[:2] or (event.x, event.y)), event.x, event.y]
            canvas.coords(band, *corners)

        canvas.bind("<ButtonPress-1>", drag)
        canvas.bind("<B1-Motion>", drag)
        canvas.bind("<ButtonRelease-1>", lambda _: root.quit())
        root.after(1000 * _DRAG_SECONDS, root.quit)
        root.mainloop()
    if not corners:
        return None
    xs = sorted(x + screen.left for x in corners[::2])
    ys = sorted(y + screen.top for y in corners[1::2])
    box = Box.between(xs[0], ys[0], xs[1], ys[1])
    return box if box.area else None


def review_sheet(skin: Skin, idle_seconds: float | None = None) -> Skin:
    """The skin as corrected by the time its sheet is closed, or left alone for `idle_seconds`."""
    with _window(draw_sheet(skin)) as (root, canvas, photo):
        root.title(SHEET_TITLE)
        root.resizable(False, False)
        root.protocol("WM_DELETE_WINDOW", root.quit)
        hint = "Click a tile to correct its meaning."
        tk.Button(root, text="Done", command=root.quit).pack(side="right", padx=8, pady=6)
        tk.Label(root, text=hint).pack(side="left", padx=8)
        menu = tk.Menu(root, tearoff=False)
        timers = [root.after(round(1000 * idle_seconds), root.quit)] if idle_seconds else []

        def correct(number: int, tile: int) -> None:
            nonlocal skin
            skin = skin.corrected({number: SYMBOLS[tile]})
            photo.configure(data=photo_data(draw_sheet(skin)))

        def offer_meanings(event: tk.Event[tk.Canvas]) -> None:
            while timers:
                root.after_cancel(timers.pop())
            if number := number_at(skin, (event.x, event.y)):
                menu.delete(0, "end")
                for tile in (*skin.rulebook.tiles, Tile.UNREADABLE):
                    menu.add_command(label=meaning(tile), command=partial(correct, number, tile))
                menu.tk_popup(event.x_root, event.y_root)

        canvas.bind("<ButtonRelease-1>", offer_meanings)
        root.bind("<Return>", lambda _: root.quit())
        root.bind("<Escape>", lambda _: root.quit())
        root.mainloop()
    return skin


@contextlib.contextmanager
def _window(pixels: Pixels) -> Iterator[tuple[tk.Tk, tk.Canvas, tk.PhotoImage]]:
    prepare()
    root = open_root()
    try:
        photo = tk.PhotoImage(master=root, data=photo_data(pixels), format="PPM")
        canvas = tk.Canvas(root, width=photo.width(), height=photo.height(), highlightthickness=0)
        canvas.create_image(0, 0, image=photo, anchor="nw")
        canvas.pack()
        yield root, canvas, photo
    finally:
        root.destroy()
