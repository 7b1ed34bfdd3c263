"""A command's link to minebot's window, if that started it: JSON lines on its standard streams."""

from __future__ import annotations

import _thread
import base64
import json
import os
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from typing import TYPE_CHECKING, Any

from minebot.launcher.job import VARIABLE

if TYPE_CHECKING:
    from minebot.desktop.brake import Brake
    from minebot.eyes import Observation
    from minebot.playing.events import Event

_THUMBNAIL, _PICTURE_SECONDS = 144, 0.25


@cache
def remote() -> Remote | None:
    # Taken out, so that our own children do not think that they have a window.
    return Remote() if os.environ.pop(VARIABLE, None) else None


class Remote:
    """It listens to the loop for the window, and carries out the window's orders."""

    def __init__(self) -> None:
        self._settings: dict[str, Any] = {}
        self._followers: dict[str, Callable[[Any], object]] = {"place": _leave_out}
        self._brake: Brake | None = None
        self.stopped_by = ""
        self._outcomes, self._pictured_at = Counter[str](), 0.0
        self._lock = threading.RLock()
        threading.Thread(target=self._obey, name="window", daemon=True).start()

    def follow(self, setting: str, apply: Callable[[Any], object]) -> None:
        """`apply` gets the setting now, if it is known, and on another thread at each change."""
        with self._lock:
            self._followers[setting] = apply
            if setting in self._settings:
                apply(self._settings[setting])

    def attach(self, brake: Brake) -> None:
        self._brake, brake.pauses_on_move, brake.show_question = brake, True, self._ask
        self._send(key=brake.panic_name)

    def __call__(self, event: Event) -> None:
        from minebot.playing.events import GameEnded, Step

        if isinstance(event, Step):
            self.show(event.seen)
        elif isinstance(event, GameEnded) and event.result.outcome != "stopped":
            self._outcomes[event.result.outcome] += 1
            score = f"Won {self._outcomes['won']}, lost {self._outcomes['lost']}"
            self._send(score=score, said=f"That game was {event.result.outcome}.")

    def show(self, seen: Observation) -> None:
        import cv2

        from minebot.core.images import encode_png

        if time.monotonic() < self._pictured_at + _PICTURE_SECONDS and not seen.is_over:
            return
        self._pictured_at, board = time.monotonic(), seen.board
        pixels = seen.frame.crop(seen.grid.box).pixels
        zoom = _THUMBNAIL / max(pixels.shape[:2])
        small: Any = cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        total = board.mine_count or board.assumed_mines
        name = "New to minebot" if seen.skin.is_unnamed else seen.skin.name
        self._send(
            seen=f"{name}\n{board.width}x{board.height}" + f", {total} mines" * bool(total),
            picture=base64.b64encode(encode_png(small)).decode(),
            board=seen.area.grown(round(seen.grid.cell_size)),
        )

    def _ask(self, question: str, answers: Mapping[str, str]) -> None:
        self._send(said=question, answers=answers)

    def _send(self, **message: object) -> None:
        sys.stdout.write(json.dumps({"window": message}) + "\n")
        sys.stdout.flush()

    def _obey(self) -> None:
        # Unbuffered, as Python cannot exit while a thread holds the lock of a buffer.
        for line in os.fdopen(0, "rb", 0, closefd=False):
            for name, value in json.loads(line).items():
                if name == "stop":
                    self._stop("you pressed Stop.")
                elif name == "answer" and self._brake:
                    self._brake.key_tapped(value)
                with self._lock:
                    self._settings[name] = value
                    self._followers.get(name, bool)(value)
        self._stop("you closed minebot's window.")

    def _stop(self, reason: str) -> None:
        if self._brake:  # an exception in mid-click could leave a button held
            self._brake.stop(reason)
        else:
            self.stopped_by = reason
            _thread.interrupt_main()


def _leave_out(place: list[int]) -> None:
    from minebot.core.geometry import Box
    from minebot.desktop.screen import RealScreen

    RealScreen.left_out = Box(*place)
