"""A window that lies on top of the others and never takes the focus. Use it on the main thread."""

from __future__ import annotations

import contextlib
import sys
import tkinter as tk

import numpy as np

from minebot.board import Mask
from minebot.core.geometry import Box, Frame, Pixels
from minebot.desktop import overlay_win32
from minebot.desktop.overlay_x11 import X11Shape
from minebot.desktop.system import NoDisplay, prepare

_KEY_COLOUR = (1, 1, 1)
"""On Windows, pixels of this colour are see-through. Nothing that we draw has it."""
_KEY_NAME = "#010101"


class OverlayWindow:
    """See-through and click-through where the platform allows, else an ordinary window."""

    def __init__(self) -> None:
        prepare()
        had_focus = overlay_win32.foreground_window()
        try:
            self._root = tk.Tk(className="minebot-overlay")
        except tk.TclError as error:
            raise NoDisplay(f"No window can be opened ({error}): check DISPLAY.") from None
        self._root.withdraw()
        self._root.title("Advice from minebot")
        self._photo = tk.PhotoImage(master=self._root)
        self._canvas = tk.Canvas(self._root, highlightthickness=0, background=_KEY_NAME)
        self._canvas.create_image(0, 0, image=self._photo, anchor="nw")
        self._canvas.pack(fill="both", expand=True)
        self._shape: X11Shape | None = None
        self._box: Box | None = None
        self.was_closed = False
        self.is_see_through = self._become_see_through()
        if not self.is_see_through:
            self._become_ordinary()
        self._root.attributes("-topmost", True)
        overlay_win32.restore_foreground(had_focus)

    @property
    def screen(self) -> Box:
        """All monitors together."""
        root = self._root
        size = root.winfo_vrootwidth(), root.winfo_vrootheight()
        return Box(root.winfo_vrootx(), root.winfo_vrooty(), *size)

    @property
    def box(self) -> Box:
        """Where the picture is now: the person may have moved an ordinary window."""
        canvas = self._canvas
        size = canvas.winfo_width(), canvas.winfo_height()
        return Box(canvas.winfo_rootx(), canvas.winfo_rooty(), *size)

    def show(self, picture: Frame, solid: Mask) -> None:
        """Put up a picture at its own place, see-through except where `solid` says."""
        if picture.box != self._box:
            self._place(picture.box)
        pixels = picture.pixels
        if self._shape:
            self._shape.cut(solid)
        elif self.is_see_through:
            pixels = np.where(solid[..., None], pixels, np.array(_KEY_COLOUR, np.uint8))
        self._paint(pixels)
        self.stay_on_top()
        self._root.update()
        # A round trip: on return the server has drawn it all.
        self._root.winfo_pointerxy()

    def stay_on_top(self) -> None:
        """X11 has no lasting "topmost" for a window that the window manager does not manage."""
        if self._shape:
            self._root.lift()

    def pump(self) -> None:
        self._root.update()

    def close(self) -> None:
        if self._shape:
            self._shape.close()
        # Left to the garbage collector, these could be freed on another thread, which aborts Tcl.
        del self._photo, self._canvas
        self._root.destroy()
        del self._root

    def _place(self, box: Box) -> None:
        if self._shape and self._box and box[:2] != self._box[:2]:
            self._shape.cut(np.zeros((1, 1), np.bool_))
        keeps_its_place = not self.is_see_through and self._box and box[:2] == self._box[:2]
        place = "" if keeps_its_place else f"+{box.left}+{box.top}"
        self._root.geometry(f"{box.width}x{box.height}{place}")
        if self._box is None:
            had_focus = overlay_win32.foreground_window()
            self._root.deiconify()
            self._root.update()
            overlay_win32.restore_foreground(had_focus)
        self._root.update_idletasks()
        self._box = box

    def _paint(self, pixels: Pixels) -> None:
        height, width = pixels.shape[:2]
        data = f"P6 {width} {height} 255 ".encode() + pixels[..., ::-1].tobytes()
        self._photo.configure(width=width, height=height, data=data, format="PPM")

    def _become_see_through(self) -> bool:
        root = self._root
        if sys.platform == "darwin":
            return False
        root.overrideredirect(True)
        try:
            if sys.platform == "win32":
                root.attributes("-transparentcolor", _KEY_NAME)
                root.update_idletasks()
                overlay_win32.make_click_through(root.winfo_id())
            else:
                root.update()
                root.winfo_pointerxy()
                self._shape = X11Shape(root.winfo_id())
        except (OSError, tk.TclError):
            root.overrideredirect(False)
            return False
        return True

    def _become_ordinary(self) -> None:
        root = self._root
        root.resizable(False, False)
        root.protocol("WM_DELETE_WINDOW", self._note_closed)
        # "active" tells a window manager that we take the focus ourselves, which we never do.
        root.focusmodel("active")
        root.update_idletasks()
        overlay_win32.refuse_focus(root.winfo_id())
        if sys.platform == "darwin":
            with contextlib.suppress(tk.TclError):
                root.tk.call(
                    "::tk::unsupported::MacWindowStyle", "style", ".", "utility", "noActivates"
                )

    def _note_closed(self) -> None:
        self.was_closed = True
