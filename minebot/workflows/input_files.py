"""Positions that come as files: typed boards, screenshots, and a folder that gains them."""

from __future__ import annotations

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import nullcontext, suppress
from pathlib import Path

from minebot.core.boardtext import MAX_TEXT_BYTES
from minebot.core.files import check_is_text
from minebot.core.geometry import Frame
from minebot.core.images import NotAPicture, decode_picture
from minebot.errors import MinebotError

_MOST_PIPED_BYTES = 200_000_000
_PICTURE_SUFFIXES = (
    *(".png", ".jpg", ".jpeg", ".webp", ".avif", ".bmp", ".gif", ".tif", ".tiff", ".ppm"),
    *(".heic", ".heif"),  # not to be read, but not to be passed over in silence either
)
_WATCH_SECONDS = 0.1


def load_input(name: str) -> Frame | bytes:
    """A screenshot or a board text, told apart by content. "-" is standard input."""
    try:
        with nullcontext(sys.stdin.buffer) if name == "-" else Path(name).open("rb") as file:
            is_piped = name == "-" or not file.seekable()
            source = io.BytesIO(file.read(_MOST_PIPED_BYTES)) if is_piped else file
            try:
                return decode_picture(source, "The piped picture" if is_piped else name)
            except NotAPicture:
                source.seek(0)
                content = source.read(MAX_TEXT_BYTES + 1)
                check_is_text("The input" if name == "-" else name, content)
                return content
    except OSError as error:
        if os.path.isdir(name):  # noqa: PTH112 (Path.is_dir raises on some names)
            raise MinebotError(
                f"{name} is a folder: give a file, or --watch it for new screenshots."
                " A recording is for `minebot replay`."
            ) from None
        raise MinebotError(f"Cannot read {name}: {error.strerror}. Check the path.") from None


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
