"""Sets up a table and its window for `minebot game`."""

from __future__ import annotations

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path

from minebot.errors import MinebotError
from minebot.game.table import Table


def open_window(table: Table, cell_size: int | None, pace_ms: int) -> None:
    try:
        from minebot.game.window import Window
    except ImportError:
        raise MinebotError(
            "The game's window needs Tk: install it (on Debian, the package python3-tk)."
        ) from None
    Window(table, cell_size, None, pace_ms).run()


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
