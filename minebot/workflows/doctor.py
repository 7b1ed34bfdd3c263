"""The checks of `minebot doctor`. Each returns what it found, or raises with the remedy."""

from __future__ import annotations

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, NamedTuple

from minebot.core.settings import DEFAULT_PANIC_KEY, remembered_panic_key
from minebot.core.text import counted
from minebot.desktop.brake import NUDGE, Brake
from minebot.desktop.control import armed
from minebot.desktop.mouse import open_mouse
from minebot.desktop.ports import Desktop
from minebot.desktop.system import open_desktop, require_tk, scale_of
from minebot.errors import MinebotError

_STEP = 12


class Finding(NamedTuple):
    check: str
    status: Literal["ok", "failed", "skipped"]
    detail: str


class _NeedsDisplay(Exception):
    pass


class Checkup:
    def __init__(
        self, skins_file: Path | None, panic_key: str | None, say: Callable[[str], None]
    ) -> None:
        self._skins_file = skins_file
        self._chosen_key = panic_key
        self._say = say
        self._opened: Desktop | None = None

    def findings(self) -> Iterator[Finding]:
        checks = {
            "display": self._display,
            "capture": self._capture,
            "scale": self._scale,
            "pointer": self._pointer,
            "panic key": self._panic_key,
            "Tk": self._tk,
            "skins": self._skins,
            "solver": self._solver,
        }
        for name, check in checks.items():
            try:
                yield Finding(name, "ok", check())
            except _NeedsDisplay:
                yield Finding(name, "skipped", "needs a display")
            except MinebotError as error:
                yield Finding(name, "failed", str(error))
            except Exception as error:  # a broken installation is what this command is for
                detail = f"{type(error).__name__}: {error}. Reinstall minebot in a new environment."
                yield Finding(name, "failed", detail)

    @property
    def _desktop(self) -> Desktop:
        if self._opened is None:
            raise _NeedsDisplay
        return self._opened

    def _display(self) -> str:
        self._opened = open_desktop()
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
        screen, windows = self._desktop
        scale, pointer = scale_of(self._desktop), windows.pointer().point
        if not screen.grab().box.contains(pointer):
            raise MinebotError(
                f"The pointer, at {pointer}, is outside the captured screen, so clicks would go"
                " astray: clear any high-DPI override on Python, or scale all monitors alike."
            )
        return f"captured pixels and units of the mouse are {scale:g} to 1"

    def _pointer(self) -> str:
        screen, windows = self._desktop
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
                "The pointer did not go where it was sent: keep the mouse still and try again. On"
                " macOS allow Accessibility; in a virtual machine turn off mouse integration."
            )
        return "goes where it is sent"

    def _panic_key(self) -> str:
        key = self._chosen_key or remembered_panic_key()
        with armed(Brake(key or DEFAULT_PANIC_KEY), scale_of(self._desktop)):
            untried = "" if key else "; your first `minebot play` has you try it"
            return f"listening for {(key or DEFAULT_PANIC_KEY).upper()}{untried}"

    def _tk(self) -> str:
        require_tk()
        import tkinter

        if self._opened:
            try:
                tkinter.Tk().destroy()
            except tkinter.TclError as error:
                raise MinebotError(f"Tk cannot open a window ({error}): reinstall it.") from error
        return f"version {tkinter.TkVersion}"

    def _skins(self) -> str:
        from minebot.skins.store import load_skins

        return counted(len(load_skins(self._skins_file)), "skin")

    def _solver(self) -> str:
        from minebot.board import Board
        from minebot.brain import analyze, warm_up

        warm_up(say=self._say)
        if analyze(Board.from_text("3x2x2\n121\n...")).safe != [(1, 1)]:
            raise MinebotError("The solver gives a wrong answer: reinstall numba and minebot.")
        return "compiled, and right on a known position"
