"""Writing a file so that it is never seen half written, and naming one that is no board."""

import os
import shutil
import uuid
from pathlib import Path, PurePath

from minebot.core.text import decode
from minebot.errors import BoardError

_SIGNATURES = {b"%PDF": "a PDF document", b"PK\x03\x04": "a zip archive or an office document"}
_BOARD = "give a screenshot as PNG or JPEG, or a board as text"
_ELSEWHERE = {
    **dict.fromkeys((".mbf", ".abf"), "a mine layout: give it to `minebot game --layout` or `web`"),
    **dict.fromkeys((".avf", ".rmv", ".mvf", ".evf"), "a replay: give it to `minebot replay`"),
}


def check_is_text(name: str, content: bytes) -> None:
    """For a file that has turned out to be no picture."""
    kind = next((kind for mark, kind in _SIGNATURES.items() if content.startswith(mark)), None)
    if kind or not content:
        raise BoardError(f"{name} is {kind or 'empty'}: {_BOARD}.")
    if "\0" in decode(content[:4096]):
        other = _ELSEWHERE.get(PurePath(name).suffix.lower())
        raise BoardError(f"{name} is {other or f'not text, and no picture: {_BOARD}'}.")


def write_atomically(file: Path, data: bytes) -> None:
    """If it fails, an earlier file stays whole. That file's permissions and links to it remain."""
    if file.exists() and not file.is_file():  # a pipe or a device cannot be replaced
        file.write_bytes(data)
        return
    file = file.resolve()
    draft = file.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if file.is_file():
            shutil.copymode(file, draft)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
