"""What minebot remembers of the person: the keys that they chose. Also the names of keys."""

from __future__ import annotations

import contextlib
import re
import sys
from pathlib import Path

from minebot.core.folders import config_folder
from minebot.errors import MinebotError

ROOM = "MINEBOT_ROOM"
"""The variable by which minebot's window tells the built-in game where to open."""
DEFAULT_PANIC_KEY = "f8"
DEFAULT_PAUSE_KEY = "f9"
MODIFIERS = ("ctrl", "shift", "alt", "cmd")
"""Only a Mac has Cmd. Elsewhere a skin's `cmd` is sent as Ctrl."""
MISSING_KEYS = ("pause", "insert", "scroll_lock") if sys.platform == "darwin" else ()

_NAMED_KEYS = re.compile(
    r"f([1-9]|1[0-9]|20)|[a-z0-9]|esc|space|tab|enter|backspace|delete|insert|home|end"
    r"|page_up|page_down|pause|scroll_lock|up|down|left|right"
)
_SPELLINGS = {
    "esc": "escape",
    "enter": "return",
    "delete": "del",
    "page_up": "pageup pgup prior",
    "page_down": "pagedown pgdn next",
    "scroll_lock": "scrolllock",
    "print": "printscreen prtsc",
    "ctrl": "control ctrlleft ctrlright",
    "shift": "shiftleft shiftright",
    "alt": "altleft altright",
    "cmd": "command",
    "win": "super winleft winright",
}
"""How people, skins, X11, pynput and pyautogui spell the keys that they do not agree on."""
_ALIASES = {other: name for name, others in _SPELLINGS.items() for other in others.split()}


def usual_name(key: str) -> str:
    """The one name by which a key is heard and compared. Left and right are the same key."""
    name = key.lower() if len(key) == 1 else re.sub(r"_[lr]$|[ _-]", "", key.lower())
    return _ALIASES.get(name, name)


def key_name(text: str) -> str | None:
    """The usual name of a key, or None if it cannot serve to stop the bot."""
    name = usual_name(text.strip().strip("<>"))
    return name if _NAMED_KEYS.fullmatch(name) and name not in MISSING_KEYS else None


def remembered_panic_key() -> str | None:
    """The key that the person has shown to work. A damaged file only means asking again."""
    try:
        return key_name(_panic_key_file().read_text(encoding="utf-8"))
    except (OSError, ValueError):
        return None


def remember_panic_key(key: str) -> Path:
    path = _panic_key_file()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"{key}\n", encoding="utf-8")
    except OSError as error:
        raise MinebotError(
            f"The panic key cannot be saved in {path} ({error.strerror}): give --panic-key {key}."
        ) from error
    return path


def is_first_time(topic: str) -> bool:
    """True once, for something that the person should be told once."""
    mark = config_folder() / f"told-of-{topic}"
    with contextlib.suppress(OSError):
        if mark.exists():
            return False
        mark.parent.mkdir(parents=True, exist_ok=True)
        mark.touch()
    return True


def _panic_key_file() -> Path:
    return config_folder() / "panic-key.txt"
