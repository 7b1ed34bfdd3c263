"""Opening the built-in game for `minebot game`."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from minebot.errors import MinebotError
from minebot.game.session import Computer
from minebot.game.table import Table
from minebot.rules import Flags

Opponents = dict[str, Computer | None]


def flags_opponents(seed: int | None, say: Callable[[str], None]) -> Opponents:
    """Everybody who can be played against, ready to answer at once."""
    # Imported here, so that the classic game starts without numba.
    from minebot.brain import warm_up
    from minebot.game.baselines import STRENGTHS, opponent

    warm_up(Flags(), say=say)
    return {"person": None} | {strength: opponent(strength, seed) for strength in STRENGTHS}


def open_window(
    table: Table, cell_size: int | None, pace_ms: int, opponents: Opponents | None
) -> None:
    try:
        from minebot.game.window import GameWindow
    except ImportError:
        raise MinebotError(
            "The game's window needs Tk: install it (on Debian, the package python3-tk)."
        ) from None
    GameWindow(table, cell_size, opponents, pace_ms).run()


def report_to(path: Path) -> Callable[[dict[str, object]], None]:
    """A function that appends a verdict to the file. Fails at once if that cannot be written."""
    append = partial(_append, path)
    append("")
    return lambda verdict: append(json.dumps(verdict) + "\n")


def _append(path: Path, text: str) -> None:
    try:
        with path.open("a", encoding="utf-8") as file:
            file.write(text)
    except OSError as error:
        raise MinebotError(f"Cannot write {path}: {error.strerror}. Choose another file.") from None
