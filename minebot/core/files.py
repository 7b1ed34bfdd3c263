"""Writing a file so that it is never seen half written."""

import os
import shutil
import uuid
from pathlib import Path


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
