"""A window that lies on top of the others and never takes the focus. Use it on the main thread."""

from __future__ import annotations

import contextlib
import ctypes
import sys
import tkinter as tk
from ctypes import POINTER, byref, c_char_p, c_int, c_uint, c_ulong, c_void_p

import numpy as np

from minebot.board import Mask
from minebot.core.geometry import Box, Frame, Pixels
from minebot.desktop.focus import giving_focus_back, make_click_through, refuse_focus
from minebot.desktop.screen import RealScreen
from minebot.desktop.system import on_wayland, prepare
from minebot.desktop.tk_root import open_root, photo_data

_KEY_COLOUR = (1, 1, 1)
"""On Windows, pixels of this colour are see-through. Nothing that we draw has it."""
_KEY_NAME = "#010101"
# X11's SHAPE extension.
_BOUNDING, _INPUT = 0, 2
_SET = _UNSORTED = 0
_INPUT_SHAPES_SINCE = (1, 1)


class OverlayWindow:
    """See-through and click-through where the platform allows, else an ordinary window."""

    def __init__(self) -> None:
        prepare()
        with giving_focus_back():
            self._open()

    def _open(self) -> None:
        self._root = open_root("minebot-overlay")
        self._root.withdraw()
        self._root.title("Advice from minebot")
        self._photo = tk.PhotoImage(master=self._root)
        self._canvas = tk.Canvas(self._root, highlightthickness=0, background=_KEY_NAME)
        self._canvas.create_image(0, 0, image=self._photo, anchor="nw")
        self._canvas.pack(fill="both", expand=True)
        self._shape: X11Shape | None = None
        self._box: Box | None = None
        self.was_closed = False
        self.knows_places = not on_wayland()
        """Whether its places and the captures' are those of one screen."""
        self.is_see_through = self._become_see_through()
        if not self.is_see_through:
            self._become_ordinary()
        self._root.attributes("-topmost", True)

    @property
    def screen(self) -> Box:
        """All monitors together."""
        if sys.platform == "darwin":  # where Tk knows only the main one
            with contextlib.closing(RealScreen()) as screen:
                return screen.bounds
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
        # On a Mac, a destroyed window stays on the screen until events are next handled.
        self._root.withdraw()
        self._root.update()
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
            with giving_focus_back():
                self._root.deiconify()
                self._root.update()
        self._root.update_idletasks()
        self._box = box

    def _paint(self, pixels: Pixels) -> None:
        height, width = pixels.shape[:2]
        self._photo.configure(width=width, height=height, data=photo_data(pixels), format="PPM")

    def _become_see_through(self) -> bool:
        root = self._root
        if sys.platform == "darwin" or not self.knows_places:
            return False
        root.overrideredirect(True)
        try:
            if sys.platform == "win32":
                root.attributes("-transparentcolor", _KEY_NAME)
                root.update_idletasks()
                make_click_through(root.winfo_id())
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
        refuse_focus(root)

    def _note_closed(self) -> None:
        self.was_closed = True


class X11Shape:
    """The shape of the top-level window around a Tk widget. Raises OSError if X cannot do it.

    Tk has no transparent colour on X11, and alpha needs a compositor, but a shape cuts real holes.
    libXext is called directly because the two Python Xlibs disagree on the order of its arguments.
    """

    def __init__(self, widget_id: int) -> None:
        self._x = ctypes.CDLL("libX11.so.6")
        self._ext = ctypes.CDLL("libXext.so.6")
        self._x.XOpenDisplay.restype = c_void_p
        self._x.XCreateBitmapFromData.restype = c_ulong
        self._display = c_void_p(self._x.XOpenDisplay(None))
        if not self._display:
            raise OSError("the display cannot be opened")
        major, minor = c_int(), c_int()
        self._ext.XShapeQueryVersion(self._display, byref(major), byref(minor))
        if (major.value, minor.value) < _INPUT_SHAPES_SINCE:
            self.close()
            raise OSError("the X server has no SHAPE extension")
        self._window = self._parent_of(widget_id)
        for kind in (_INPUT, _BOUNDING):
            self._ext.XShapeCombineRectangles(
                self._display, self._window, kind, 0, 0, None, 0, _SET, _UNSORTED
            )
        self._x.XSync(self._display, 0)

    def cut(self, solid: Mask) -> None:
        """Keep only these pixels of the window."""
        bits = np.packbits(solid, axis=1, bitorder="little").tobytes()
        height, width = solid.shape
        bitmap = c_ulong(
            self._x.XCreateBitmapFromData(
                self._display, self._window, c_char_p(bits), c_uint(width), c_uint(height)
            )
        )
        self._ext.XShapeCombineMask(self._display, self._window, _BOUNDING, 0, 0, bitmap, _SET)
        self._x.XFreePixmap(self._display, bitmap)
        self._x.XSync(self._display, 0)

    def close(self) -> None:
        self._x.XCloseDisplay(self._display)

    def _parent_of(self, window: int) -> c_ulong:
        root, parent, children, count = c_ulong(), c_ulong(), POINTER(c_ulong)(), c_uint()
        answers = map(byref, (root, parent, children, count))
        self._x.XQueryTree(self._display, c_ulong(window), *answers)
        if children:
            self._x.XFree(children)
        return parent
