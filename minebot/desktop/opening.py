"""Opening the real desktop, with the back end that this system needs."""

from __future__ import annotations

import contextlib
import sys
from collections.abc import Callable, Iterator

from minebot.desktop.ports import Abilities, Desktop
from minebot.desktop.system import on_wayland, prepare
from minebot.errors import MinebotError


@contextlib.contextmanager
def using_desktop(
    say: Callable[[str], None], plays: bool = False, remembers: bool = True
) -> Iterator[Desktop]:
    """The real desktop. On Wayland it is one window, which the person shares for this block.

    They are asked for mouse and keyboard too if it `plays`.
    """
    if not on_wayland():
        yield open_desktop()
        return
    from minebot.desktop.wayland.share import Share

    with contextlib.closing(Share(say, plays, remembers)) as share:
        try:
            yield Desktop(share, share, share.abilities)
        except MinebotError:
            share.forget()  # it may have been the wrong window
            raise


def open_desktop() -> Desktop:
    """The real screen and windows, anywhere but on Wayland. This can send no input."""
    prepare()
    from minebot.desktop.screen import RealScreen

    if sys.platform == "win32":
        from minebot.desktop.windows_win32 import Win32Windows

        return Desktop(RealScreen(), Win32Windows())
    elif sys.platform == "darwin":  # noqa: RET505 (mypy skips only whole branches)
        from minebot.desktop.permissions_macos import require_screen_recording
        from minebot.desktop.windows_macos import MacWindows

        require_screen_recording()
        screen = RealScreen()
        return Desktop(screen, MacWindows(screen.scale), Abilities(scale=screen.scale))
    else:
        from minebot.desktop.windows_x11 import X11Windows

        windows = X11Windows()
        return Desktop(RealScreen(), windows)
