"""The one place where Tk is started, and where pixels are handed to it."""

from __future__ import annotations

import tkinter as tk

from minebot.core.geometry import Pixels
from minebot.desktop.system import NoDisplay, become_dpi_aware


def open_root(class_name: str = "minebot") -> tk.Tk:
    """The caller destroys it, on the main thread, before another is opened."""
    become_dpi_aware()
    try:
        return tk.Tk(className=class_name)
    except tk.TclError as error:
        raise NoDisplay(
            f"A window needs a display ({error}): run this from a desktop session."
        ) from None


def photo_data(pixels: Pixels) -> bytes:
    """Pixels as a PPM file, which a PhotoImage takes as `data`."""
    height, width = pixels.shape[:2]
    return b"P6 %d %d 255\n" % (width, height) + pixels[..., ::-1].tobytes()
