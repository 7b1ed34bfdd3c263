"""Arming the brake: the keys and the mouse report to it, and signals stop us between inputs."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

from minebot.desktop.brake import Brake
from minebot.desktop.hooks import Callbacks, hooked
from minebot.desktop.signals import CTRL_C, on_request_to_end

_DEAF = (
    "The panic key cannot be armed ({cause}), so autoplay will not start:"
    " `minebot advise` still works, and `minebot doctor` checks this computer."
)


@contextlib.contextmanager
def armed(brake: Brake, scale: float = 1) -> Iterator[None]:
    """Keep the brake listening. If it cannot be, this raises, and autoplay does not start."""
    keys: Callbacks = {
        "on_press": lambda key: brake.key_pressed(_name_of(key)),
        "on_release": lambda key: brake.key_released(_name_of(key)),
    }
    mouse: Callbacks = {
        "on_move": lambda x, y: brake.pointer_seen((round(x * scale), round(y * scale)))
    }

    def pull(reason: str) -> None:
        """An exception in mid-click could leave a button held, so only a second Ctrl+C raises."""
        if brake.is_pulled and reason == CTRL_C:
            raise KeyboardInterrupt
        brake.stop(reason)

    with hooked(keys, mouse, _DEAF) as is_listening, on_request_to_end(pull):
        brake.is_listening = is_listening
        yield


def _name_of(key: Any) -> str:
    return str(getattr(key, "name", None) or getattr(key, "char", None) or "unknown").lower()
