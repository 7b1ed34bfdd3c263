"""The Windows build, under Wine: the desktop contract, `doctor`, the demo, and winemine.

python -m benchmarks.windows_under_wine [CHECK...] [quick]

Needs uv, and micromamba, which fetches a Windows Python from conda-forge. This is evidence for the
Windows code path, not proof of it. The quick tests run only when they are named.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np

from minebot.core.folders import cache_folder
from tests.support.commands import ROOT, wait_for
from tests.support.display import Display, end
from tests.support.real_games import start_game

HOME = cache_folder() / "tests" / "windows"
PYTHON = HOME / "python"
TEST_TOOLS = "pytest", "pytest-timeout", "hypothesis"


def install():
    if not PYTHON.exists():
        create = ["micromamba", "create", "-y", "-q", "-p", PYTHON, "--platform", "win-64"]
        subprocess.run([*create, "-c", "conda-forge", "python=3.11"], check=True)
        restore_tkinter()
    command = ["uv", "pip", "install", "--quiet", "--target", PYTHON / "Lib" / "site-packages"]
    command += ["--python-platform", "windows", "--python-version", "3.11", *TEST_TOOLS]
    subprocess.run([*command, "-r", ROOT / "pyproject.toml", "--extra", "replays"], check=True)


def restore_tkinter():
    """micromamba writes its Linux prefix into this file, after which it no longer loads."""
    (record,) = (PYTHON / "conda-meta").glob("python-3*.json")
    package = Path(json.loads(record.read_text())["link"]["source"])
    shutil.copyfile(package / "DLLs" / "_tkinter.pyd", PYTHON / "DLLs" / "_tkinter.pyd")


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def start_windows_minebot(display, game, *arguments):
    return start_windows_python(display, game, "-m", "minebot", *arguments)


def start_windows_python(display, game, *arguments):
    env = {
        "WINEPREFIX": str(game.home / ".wine"),
        "WINEDEBUG": "-all",
        "WINEPATH": windows_path(PYTHON / "Library" / "bin"),
        # Wine's own ucrtbase lacks functions that numpy needs.
        "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=n,b;winedbg.exe=d",
        "PYTHONDONTWRITEBYTECODE": "",
        "PYTHONPATH": windows_path(ROOT),
        "NUMBA_CACHE_DIR": windows_path(HOME / "kernels"),
    }
    subprocess.run(["wine", "winecfg", "-v", "win10"], env={**display.env, **env}, check=True)
    command = ["wine", PYTHON / "python.exe", *arguments]
    return display.start(
        command, env, **dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    )


def finished(process):
    output, messages = process.communicate(timeout=3000)
    assert process.returncode == 0, output + messages
    return output


def check_contract(display, game):
    suite = windows_path(ROOT / "tests" / "desktop" / "contract.py")
    pytest = "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider", "--noconftest"
    return finished(start_windows_python(display, game, *pytest, suite)).splitlines()[-1]


def check_quick(display, game):
    pytest = "-m", "pytest", "-q", "--tb=short", "-m", "not live and not slow"
    tests = windows_path(ROOT / "tests")
    return finished(start_windows_python(display, game, *pytest, tests)).splitlines()[-1]


def check_doctor(display, game):
    return finished(start_windows_minebot(display, game, "doctor")).splitlines()[-1]


def check_demo(display, game):
    demo = "demo", "--yes", "--json", "--level", "beginner", "--seed", 1, "--games", 3
    summary = json.loads(finished(start_windows_minebot(display, game, *demo)))
    assert summary["won"] and not summary["lost_on_safe"], summary
    return f"won {summary['won']} of 3"


def check_play(display, game):
    bot = start_windows_minebot(display, game, "play", "--yes", "--json", "--games", 5)
    output, messages = bot.communicate(timeout=600)
    assert bot.returncode == 0, messages
    summary = json.loads(output)
    assert summary["won"] and not summary["lost_on_safe"], summary
    return f"won {summary['won']} of 5, none lost on a safe cell"


def check_panic_key(display, game):
    bot = start_windows_minebot(display, game, "play", "--yes", "--games", 99, "--delay", 0.05)
    places = set()
    wait_for(lambda: places.add(display.pointer()) or len(places) > 4, "play", 300)
    display.xdotool("key", "F8")
    _, messages = bot.communicate(timeout=60)
    assert (bot.returncode, "F8" in messages.splitlines()[-1]) == (130, True), messages
    return "stopped with status 130"


def check_overlay(display, game):
    box = display.window_box(game.window)
    display.xdotool("key", "F2", "sleep", 0.5)
    display.click(box.centre)
    bare = display.wait_until_still().crop(box).pixels[60:]
    bot = start_windows_minebot(display, game, "advise", "--overlay", "--json")
    first = json.loads(bot.stdout.readline() or sys.exit(bot.stderr.read()))
    wait_for(lambda: not np.array_equal(display.capture().crop(box).pixels[60:], bare), "marks")
    picture = HOME / "overlay.png"
    cv2.imwrite(str(picture), display.capture().crop(box.grown(320)).pixels)
    row, column = first["move"]
    display.click((box.left + 13 + 16 * column, box.bottom - 253 + 16 * row))
    second = json.loads(bot.stdout.readline())
    end(bot)
    assert second["rows"][row][column] not in ".!", second["rows"]
    return f"drawn, and a click went through it; see {picture}"


CHECKS = {
    "contract": check_contract,
    "doctor": check_doctor,
    "demo": check_demo,
    "play": check_play,
    "panic-key": check_panic_key,
    "overlay": check_overlay,
}


def main():
    install()
    with tempfile.TemporaryDirectory() as folder, Display(folder) as display:
        game = start_game(display, "winemine", "intermediate")
        display.xdotool("windowmove", game.window, 900, 500)  # away from the checks' own windows
        for name in sys.argv[1:] or CHECKS:
            check = check_quick if name == "quick" else CHECKS[name]
            print(f"{name}: {check(display, game)}", flush=True)


if __name__ == "__main__":
    main()
