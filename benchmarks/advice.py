"""How soon live advice follows a click, and what it costs while nothing happens (Linux).

python -m benchmarks.advice [--game winemine] [--level expert] [--clicks 60]
"""

import argparse
import json
import os
import queue
import tempfile
import threading
import time
from pathlib import Path

import numpy as np

from minebot.eyes import SearchOptions, find_board
from minebot.recording.recorder import folder_bytes
from minebot.skins.store import pick_skins
from tests.support.display import Display
from tests.support.real_games import start_game

IDLE_SECONDS = 10


def cpu_seconds(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def measure(display, view, clicks, *options):
    """Times from a click to its advice, wherever that advice needs no search for a guess."""
    runs = Path(tempfile.mkdtemp(dir=display.folder))
    process = display.start_minebot("advise", "--json", "--record", runs, *options)
    lines = queue.Queue()
    restart = view.skin.controls.restart[0].replace("f2", "F2")  # as xdotool spells it

    def listen():
        for line in process.stdout:
            lines.put((time.monotonic(), json.loads(line)))

    threading.Thread(target=listen, daemon=True).start()
    advice, delays = lines.get(timeout=120)[1], []
    while len(delays) < clicks or advice["move"] is None:
        if advice["move"] is None:
            display.xdotool("key", "Escape", "key", "Escape", "key", restart)
        else:
            display.xdotool(
                "mousemove",
                *view.grid.centre(advice["move"]),
                "sleep",
                0.1,
                "click",
                "--delay",
                0,
                1,
            )
        clicked = time.monotonic()
        arrived, advice = lines.get(timeout=30)
        if advice["safe"]:
            delays.append(arrived - clicked)
        time.sleep(0.2)
        while not lines.empty():
            advice = lines.get()[1]
    time.sleep(2)
    before = cpu_seconds(process)
    time.sleep(IDLE_SECONDS)
    idle = (cpu_seconds(process) - before) / IDLE_SECONDS
    process.terminate()
    steps = next(runs.glob("*/log.jsonl")).read_text().count('"type":"step"')
    median, ninth = 1000 * np.percentile(delays, [50, 90])
    return (
        f"median {median:.0f} ms, 90% {ninth:.0f} ms, idle {idle:.1%} of a core, "
        f"{folder_bytes(runs) / steps / 1000:.1f} kB a step"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="winemine")
    parser.add_argument("--level", default="expert")
    parser.add_argument("--clicks", type=int, default=60)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Display(folder) as display:
        start_game(display, given.game, given.level)
        view = find_board(display.capture(), SearchOptions(pick_skins(None)))
        for options in ([], ["--overlay"]):
            figures = measure(display, view, given.clicks, *options)
            print("advise", *options, f"(load {os.getloadavg()[0]:.1f}):", figures)


if __name__ == "__main__":
    main()
