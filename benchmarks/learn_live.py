"""Learn real games with `calibrate --auto` and the shipped skins off, then play them.

python -m benchmarks.learn_live [GAME ...] [--level beginner] [--games 5]

"lawn@1.25" is the page in the manner of Google's, at that zoom.
"""

from __future__ import annotations

import argparse
import json
import signal
import subprocess
import tempfile
import threading
import time

import numpy as np

from tests.support.commands import MINEBOT
from tests.support.display import Display
from tests.support.lawn import click_try_again, start_lawn
from tests.support.real_games import SIX_GAMES, start_game

NO_SHIPPED_SKINS = {"MINEBOT_NO_SHIPPED_SKINS": "1"}
GAMES = (*SIX_GAMES, "lawn@1", "lawn@1.25", "lawn@1.5")
_PATIENCE = 100
_RESTART_KEYS = {"gnome-mines": "ctrl+r", "kmines": "ctrl+n", "sgt-mines": "n"}


def calibrate(display: Display, game: str) -> tuple[int, str]:
    """Run the command as a person would: consent, show the restart if asked, close the sheet."""
    command = [*MINEBOT, "calibrate", "learnt", "--auto"]
    env = {**NO_SHIPPED_SKINS, "PYTHONFAULTHANDLER": "1"}
    process = display.start(command, env, stderr=subprocess.PIPE)
    watchdog = threading.Timer(_PATIENCE, process.send_signal, [signal.SIGABRT])
    display.cleanups.callback(watchdog.cancel)
    watchdog.start()
    said = ""
    for line in process.stderr:
        said += line
        if line.startswith("Outlined"):
            display.xdotool("key", "F9")
        elif line.startswith("Show minebot"):
            if "dialog" in line:
                _close_dialogs(display, game)
            if "new game" in line:
                _restart(display, game)
        elif line.startswith("To correct"):
            display.xdotool("windowactivate", "--sync", display.wait_for_window("^Tiles learnt"))
            display.xdotool("key", "Return")
    return process.wait(), said


def _close_dialogs(display: Display, game: str) -> None:
    for _ in range(2 if game == "winemine" else 1):
        display.xdotool("key", "Escape", "sleep", 0.4)


def _restart(display: Display, game: str) -> None:
    if game.startswith("lawn"):
        click_try_again(display)
    elif game == "xdemineur":
        ys, xs = np.nonzero((display.capture().pixels == (0, 255, 255)).all(axis=2))
        display.click((int(xs.mean()), int(ys.mean())))
    else:
        display.xdotool("key", _RESTART_KEYS.get(game, "F5"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("--level", default="beginner")
    parser.add_argument("--games", type=int, default=5)
    parser.add_argument("--folder", help="keep the skins and recordings here")
    options = parser.parse_args()
    for game in options.names:
        with (
            tempfile.TemporaryDirectory() as scratch,
            Display(f"{options.folder or scratch}/{game}", (1280, 900)) as display,
        ):
            if game.startswith("lawn"):
                verdicts = start_lawn(display, float(game.partition("@")[2] or 1)).copy
            else:
                verdicts = start_game(display, game, options.level).verdicts
            began = time.monotonic()
            status, said = calibrate(display, game)
            print(f"{game}: calibrate took {time.monotonic() - began:.0f} s\n{said}", flush=True)
            if status:
                continue
            before = len(verdicts()) if verdicts else 0
            arguments = "play", "--games", str(options.games), "--yes", "--json", "--wait", "10"
            played = display.minebot(*arguments, env=NO_SHIPPED_SKINS)
            summary = json.loads(played.stdout or "{}")
            print({key: summary.get(key) for key in ("games", "won", "lost", "lost_on_safe")})
            print("The game's own verdicts:", verdicts()[before:] if verdicts else "not told")
            print(played.stderr[-600:] if played.returncode else "", flush=True)


if __name__ == "__main__":
    main()
