"""The memory of `play` and of `advise` over many games, with a skin that was just calibrated.

python -m benchmarks.memory [--games 300]

One minebot plays Simon Tatham's Mines, and another advises on the same game.
"""

import argparse
import re
import subprocess
import tempfile
from pathlib import Path

from tests.support.display import Display
from tests.support.gauntlet import NO_SHIPPED_SKINS
from tests.support.real_games import start_game


def megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s+(\d+)", status)[1]) // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=300)
    games = parser.parse_args().games
    with tempfile.TemporaryDirectory() as folder, Display(folder) as display:
        start_game(display, "sgt-mines")
        learnt = display.minebot("calibrate", "mine", "--auto", "--yes", env=NO_SHIPPED_SKINS)
        if learnt.returncode:
            raise SystemExit(learnt.stderr)
        quiet = {"env": NO_SHIPPED_SKINS, "stdout": subprocess.DEVNULL}
        adviser = display.start_minebot("advise", "--json", stderr=subprocess.DEVNULL, **quiet)
        player = display.start_minebot(
            "play", "--yes", "--games", games + 1, "--delay", 0.02, **quiet
        )
        for line in player.stderr:
            if (game := re.match(r"Game (\d+):", line)) and int(game[1]) % (games // 6) == 0:
                print(
                    f"{game[1]} games: play {megabytes(player)} MB, advice {megabytes(adviser)} MB",
                    flush=True,
                )
        print(line, end="")


if __name__ == "__main__":
    main()
