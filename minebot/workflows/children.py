"""The processes that minebot starts for itself."""

from __future__ import annotations

import contextlib
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import minebot


@contextlib.contextmanager
def python_child(*arguments: str) -> Iterator[subprocess.Popen[bytes]]:
    """A silent Python, which ends with the block."""
    quiet = subprocess.DEVNULL
    # Python imports from its folder first, and the person's may hold a random.py.
    home = Path(minebot.__file__).parents[1]
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, cwd=home, stdin=quiet, stdout=quiet, stderr=quiet) as process:
        try:
            yield process
        finally:
            process.terminate()
