"""A see-through, click-through window on X11, by the SHAPE extension.

Tk has no transparent colour here, and alpha needs a compositor, but a shape cuts real holes.
libXext is called directly because the two Python Xlibs disagree on the order of its arguments.
"""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref, c_char_p, c_int, c_uint, c_ulong, c_void_p

import numpy as np

from minebot.board import Mask

_BOUNDING, _INPUT = 0, 2
_SET = _UNSORTED = 0
_INPUT_SHAPES_SINCE = (1, 1)


class X11Shape:
    """The shape of the top-level window around a Tk widget. Raises OSError if X cannot do it."""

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
