"""Writing what is made of a recording, without overwriting anything by mistake."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from minebot.recording.model import FRAMES_FILE, LOG_FILE, RecordingError
from minebot.recording.replay_file import READERS


def check_free(paths: Sequence[Path], force: bool) -> None:
    """Even `force` overwrites no recording and no replay file."""
    places = [Path(os.path.realpath(path)) for path in paths]
    for path, place in zip(paths, places, strict=True):
        if places.count(place) > 1:
            raise RecordingError(f"{path} is named twice: give each output a file of its own.")
        if not os.path.lexists(place):
            continue
        if place.name in (LOG_FILE, FRAMES_FILE) or place.suffix.lower() in READERS:
            raise RecordingError(f"{path} holds recorded games: choose another name.")
        if not force:
            raise RecordingError(f"{path} exists already: choose another name, or add --force.")


def write_file(path: Path, data: bytes, force: bool) -> None:
    try:
        with path.open("wb" if force else "xb") as file:
            file.write(data)
    except OSError as error:
        raise RecordingError(f"Cannot write {path}: {error.strerror}. Choose another.") from None
