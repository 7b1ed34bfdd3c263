"""The checks of `minebot doctor`. Each returns what it found, or raises with the remedy."""

from __future__ import annotations

import contextlib
import math
import os
import platform
import re
import sys
import time
from collections.abc import Callable, Iterator
from importlib import metadata
from pathlib import Path
from typing import Literal, NamedTuple

from minebot import __version__
from minebot.core.files import write_atomically
from minebot.core.settings import DEFAULT_PANIC_KEY, remembered_panic_key
from minebot.core.text import counted, printable
from minebot.desktop.brake import NUDGE, Brake
from minebot.desktop.control import armed
from minebot.desktop.mouse import open_mouse
from minebot.desktop.opening import using_desktop
from minebot.desktop.ports import Desktop
from minebot.desktop.system import require_control, require_tk
from minebot.errors import MinebotError, Stopped

_STEP = 12
_OF_THE_SCREEN = ("capture", "scale", "pointer", "panic key")
_SETTINGS = ("DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE", "XDG_CURRENT_DESKTOP", "TERM")
_OURS = re.compile(
    "chardet|click|filelock|flask|jeepney|llvmlite|ms.toollib|mss|numba|numpy|opencv|pillow|platformdirs"
    "|pyautogui|pynput|pyobjc-core|python3?.xlib|pyyaml|rich|ruamel|voluptuous|waitress"
)


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "failed", "skipped"]
    detail: str

    def __str__(self) -> str:
        return f"{self.status:<8}{self.check:<11}{self.detail}"


class _Skipped(Exception):
    pass


class Checkup:
    def __init__(
        self, skins_file: Path | None, panic_key: str | None, say: Callable[[str], None]
    ) -> None:
        self._skins_file = skins_file
        self._chosen_key = panic_key
        self._say = say
        self._opened: Desktop | None = None
        self._found: list[Finding] = []
        self._cleanups = contextlib.ExitStack()

    def findings(self) -> Iterator[Finding]:
        with self._cleanups:
            yield from self._run_checks()

    def _run_checks(self) -> Iterator[Finding]:
        checks = {
            "display": self._display,
            "capture": self._capture,
            "scale": self._scale,
            "pointer": self._pointer,
            "panic key": self._panic_key,
            "Tk": self._tk,
            "skins": self._skins,
            "solver": self._solver,
            "trial": self._trial,
        }
        for name, check in checks.items():
            if name in _OF_THE_SCREEN and self._opened and not self._opened.abilities.sees_screen:
                continue  # nothing is seen or bound until the trial asks for it
            try:
                finding = Finding(name, "ok", check())
            except _Skipped as why:
                finding = Finding(name, "skipped", str(why))
            except MinebotError as error:
                finding = Finding(name, "failed", str(error))
            except Stopped:
                raise
            except Exception as error:  # a broken installation is what this command is for
                detail = f"{type(error).__name__}: {error}. Reinstall minebot in a new environment."
                finding = Finding(name, "failed", detail)
            self._found.append(finding)
            yield finding

    def write_report(self, path: Path) -> None:
        """What a bug report needs: no picture, no window's title, no home folder's name."""
        lines = [f"minebot {__version__}", f"Python {sys.version}", platform.platform(), ""]
        lines += [f"{name}={os.environ[name]}" for name in _SETTINGS if name in os.environ]
        lines += ["", *map(str, self._found), ""]
        installed = {each.name.lower(): each.version for each in metadata.distributions()}
        lines += [f"{name} {installed[name]}" for name in sorted(installed) if _OURS.match(name)]
        text = "\n".join([*lines, ""])
        if len(Path.home().parts) > 1:
            text = re.sub(re.escape(str(Path.home())) + r"\b", "~", text)
        try:
            write_atomically(path, printable(text).encode())
        except OSError as error:
            raise MinebotError(
                f"Cannot write {path}: {error.strerror}. Give --report another file."
            ) from None

    @property
    def _desktop(self) -> Desktop:
        if self._opened is None:
            raise _Skipped("needs a display")
        return self._opened

    def _display(self) -> str:
        desktop = using_desktop(self._say, plays=True, remembers=False)
        self._opened = self._cleanups.enter_context(desktop)
        if not self._opened.abilities.sees_screen:
            return "Wayland, with PipeWire and the portals that share a window and click in it"
        box = self._opened.screen.grab().box
        return f"{box.width}x{box.height} pixels from {box.left},{box.top}"

    def _capture(self) -> str:
        began = time.perf_counter()
        pixels = self._desktop.screen.grab().pixels
        took = f"the whole screen in {1000 * (time.perf_counter() - began):.0f} ms"
        if pixels.any():
            return took
        return f"{took}, all black: if it is not, allow screen capture and unlock the screen"

    def _scale(self) -> str:
        screen, windows, abilities = self._desktop
        scale, pointer = abilities.scale, windows.pointer().point
        if not screen.grab().box.contains(pointer):
            raise MinebotError(
                f"The pointer, at {pointer}, is outside the captured screen, so clicks would go"
                " astray: clear any high-DPI override on Python, or scale all monitors alike."
            )
        return f"captured pixels and units of the mouse are {scale:g} to 1"

    def _pointer(self) -> str:
        screen, windows, _ = self._desktop
        require_control()
        start, middle = windows.pointer(), screen.grab().box.centre
        x, y = start.point
        target = x + (_STEP if x < middle[0] else -_STEP), y
        with contextlib.closing(open_mouse(self._desktop)) as mouse:
            mouse.move(target)
            time.sleep(0.05)
            reached = windows.pointer().point
            mouse.move(start.point)
        if math.dist(reached, target) > NUDGE:
            raise MinebotError(
                "The pointer did not go where it was sent: keep the mouse still and try again. In"
                " a virtual machine turn off mouse integration."
            )
        return "goes where it is sent"

    def _panic_key(self) -> str:
        key = self._chosen_key or remembered_panic_key() or DEFAULT_PANIC_KEY
        with armed(Brake(key), self._desktop.abilities.scale):
            return f"listening for {key.upper()}"

    def _tk(self) -> str:
        require_tk()
        import tkinter

        from minebot.desktop.tk_root import open_root

        if self._opened:
            open_root().destroy()
        return f"version {tkinter.TkVersion}"

    def _skins(self) -> str:
        from minebot.skins.store import pick_skins

        left_out: list[str] = []
        skins = pick_skins(None, self._skins_file, left_out.append)
        if left_out:
            raise MinebotError(" ".join(left_out))
        return counted(len(skins), "skin")

    def _solver(self) -> str:
        from minebot.board import Board
        from minebot.brain import analyze, warm_up

        warm_up(say=self._say)
        if analyze(Board.from_text("3x2x2\n121\n...")).safe != [(1, 1)]:
            raise MinebotError("The solver gives a wrong answer: reinstall numba and minebot.")
        return "compiled, and right on a known position"

    def _trial(self) -> str:
        desktop = self._desktop
        if any(finding.status == "failed" for finding in self._found):
            raise _Skipped("needs the checks above to pass")
        from minebot.workflows.trial_run import try_out

        return try_out(desktop, self._chosen_key, self._say)
