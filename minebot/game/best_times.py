"""The person's best times in the built-in game, for each level."""

from __future__ import annotations

import contextlib
import json
from datetime import date
from pathlib import Path

from minebot.core.files import write_atomically
from minebot.core.folders import data_folder

_KEPT = 5
Times = dict[str, list[tuple[float, str]]]
"""Seconds and the day, the quickest first."""


def best_times() -> Times:
    try:
        stored = json.loads(_file().read_bytes())
        return {kind: [(float(s), str(day)) for s, day in stored[kind]] for kind in stored}
    except (OSError, ValueError, TypeError):
        return {}


def note_win(kind: str, seconds: float) -> bool:
    """Whether it is the best so far."""
    times, entry = best_times(), (seconds, date.today().isoformat())
    times[kind] = sorted([*times.get(kind, ()), entry])[:_KEPT]
    with contextlib.suppress(OSError):  # the game's recording still has it
        _file().parent.mkdir(parents=True, exist_ok=True)
        write_atomically(_file(), json.dumps(times).encode())
    return times[kind][0] == entry


def _file() -> Path:
    return data_folder() / "best-times.json"
