"""Watching a folder for screenshots."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from minebot.errors import MinebotError

_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tif", ".tiff", ".ppm")
_WATCH_SECONDS = 0.1


def new_screenshots(folder: Path, ignore: Path | None = None) -> Iterator[Path]:
    """Each picture that is saved in a folder from now on, once it has stopped growing."""
    return _changes(folder, _pictures_in(folder), ignore and ignore.resolve())


def _changes(
    folder: Path, done: dict[Path, tuple[int, int]], ignore: Path | None
) -> Iterator[Path]:
    before = dict(done)
    while True:
        time.sleep(_WATCH_SECONDS * (1 + len(before) / 200))
        now = _pictures_in(folder)
        ready = [path for path, stamp in now.items() if before.get(path) == stamp != done.get(path)]
        for path in sorted(ready, key=now.__getitem__):
            done[path] = now[path]
            if now[path][1] and path.resolve() != ignore:
                yield path
        before = now


def _pictures_in(folder: Path) -> dict[Path, tuple[int, int]]:
    """Each picture's time and size. Hidden files are the drafts of screenshot tools."""
    try:
        paths = list(folder.iterdir())
    except OSError as error:
        raise MinebotError(f"Cannot watch {folder}: {error.strerror}. Check the path.") from None
    stamps = {}
    for path in paths:
        if path.suffix.lower() in _PICTURE_SUFFIXES and not path.name.startswith("."):
            with suppress(OSError):
                facts = path.stat()
                stamps[path] = facts.st_mtime_ns, facts.st_size
    return stamps
