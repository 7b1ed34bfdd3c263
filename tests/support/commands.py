"""Running minebot as a person does: in a process of its own."""

import contextlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MINEBOT = (sys.executable, "-m", "minebot")
REPEATS = int(os.environ.get("MINEBOT_TEST_REPEATS", "1"))
"""How often each safety case is tried."""


def minebot_env(**extra):
    # Importing OpenCV sets the Qt variables, and they crash any other Qt program.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("QT_")}
    return {**inherited, "PYTHONPATH": str(ROOT), **extra}


def run_minebot(*arguments, cwd=None, env=None, stdin="", timeout=240):
    return subprocess.run(
        [*MINEBOT, *map(str, arguments)],
        cwd=cwd,
        env=env or minebot_env(),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=timeout,
    )


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def wait_for(condition, what, seconds=60):
    """The first true value of `condition()`. The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.02)
    return value


@contextlib.contextmanager
def serving(*arguments, env=None):
    """Runs `minebot web`, and yields the page's address."""
    command = [*MINEBOT, "web", "--no-browser", *map(str, arguments)]
    with subprocess.Popen(command, env=env or minebot_env(), stdout=subprocess.PIPE) as server:
        try:
            yield server.stdout.readline().decode().strip()
        finally:
            server.terminate()
