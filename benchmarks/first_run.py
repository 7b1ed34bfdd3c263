"""From a fresh checkout to the first advice, for each revision given, one after the other.

python -m benchmarks.first_run c1ea6a6 HEAD HEAD+uv

Each starts with no .venv and with empty caches, and advises on a running game that has a safe cell.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.support.commands import ROOT
from tests.support.display import Display
from tests.support.real_games import start_game


def fresh_checkout(variant, folder):
    """Its `run`, and an environment with empty caches."""
    revision, _, installer = variant.partition("+")
    checkout, tools = folder / "checkout", folder / "tools"
    subprocess.run(["git", "clone", "--quiet", ROOT, checkout], check=True)
    subprocess.run(["git", "-C", checkout, "checkout", "--quiet", revision], check=True)
    tools.mkdir()
    if installer:
        (tools / installer).symlink_to(shutil.which(installer))
    env = dict.fromkeys(("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"), "")
    env |= {"PYTHON": os.path.realpath(sys.executable), "PATH": f"{tools}:{os.defpath}"}
    return checkout / "run", env | {"XDG_CACHE_HOME": str(folder / "cache")}


def cpu_seconds():
    """Of the processes that have ended. On a busy machine it says more than the clock."""
    times = os.times()
    return times.children_user + times.children_system


def measure(variant, folder):
    run, env = fresh_checkout(variant, folder)
    with Display(folder) as display:
        game = start_game(display, "minebot", "intermediate", "--seed", 1, "--first-click=opening")
        display.click(display.window_box(game.window).centre)
        began, cpu = time.time(), cpu_seconds()
        advise = display.start([run, "advise", "--once", "--json"], env, stdout=subprocess.PIPE)
        assert json.loads(advise.stdout.readline())["safe"]
        advised = time.time() - began
        advise.wait()
        cpu = cpu_seconds() - cpu
    installed = (run.parent / ".venv" / "installed").stat().st_mtime - began
    files = (path for path in (run.parent / ".venv" / "lib").rglob("*") if path.is_file())
    size = sum(path.stat().st_size for path in files) / 1e6
    return (
        f"{size:.0f} MB, installed after {installed:.0f} s, first advice after {advised:.0f} s"
        f" and {cpu:.0f} CPU s (load {os.getloadavg()[1]:.1f})"
    )


if __name__ == "__main__":
    for variant in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as folder:
            print(f"{variant}: {measure(variant, Path(folder))}", flush=True)
