"""The part of the game's window that shows the table's pixels."""

from __future__ import annotations

import tkinter as tk
from tkinter import ttk

from minebot.core.geometry import Box, Pixels, Point
from minebot.desktop.tk_root import photo_data
from minebot.game.artwork import BACKGROUND
from minebot.game.table import TableImage

_SHIFT_HELD = 1
_WHEEL_CELLS = 3
_BAND_HEIGHT = 256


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
