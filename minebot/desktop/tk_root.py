"""The one place where Tk is started, and where pixels are handed to it."""

from __future__ import annotations

import signal
import sys
import tkinter as tk

from minebot.core.geometry import Pixels
from minebot.desktop.system import NoDisplay, become_dpi_aware


def open_root(class_name: str = "minebot") -> tk.Tk:
    """The caller destroys it, on the main thread, before another is opened."""
    become_dpi_aware()
    try:
        root = tk.Tk(className=class_name)
    except tk.TclError as error:
        raise NoDisplay(
            f"A window needs a display ({error}): run this from a desktop session."
        ) from None
    if sys.platform == "darwin":
        # Tk has put its own handlers in place of Python's, and they exit on the spot.
        for number in (signal.SIGINT, signal.SIGHUP, signal.SIGTERM):
            signal.signal(number, signal.getsignal(number))
    return root


def right_button(root: tk.Tk) -> int:
    """Its number in Tk's events. The middle button has the other of 2 and 3."""
    return 2 if root.tk.call("tk", "windowingsystem") == "aqua" and tk.TkVersion < 8.7 else 3


def photo_data(pixels: Pixels) -> bytes:
    """Pixels as a PPM file, which a PhotoImage takes as `data`."""
    height, width = pixels.shape[:2]
    return b"P6 %d %d 255\n" % (width, height) + pixels[..., ::-1].tobytes()
