"""How long input goes on after the panic key, by the X server's own clock.

python -m benchmarks.panic_key [--tries 100]
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time

from tests.support.commands import wait_for
from tests.support.display import Display
from tests.support.input_log import InputLog
from tests.support.real_games import start_game

# One process plays every try, to spare a hundred start-ups.
PLAYS_ON_REQUEST = """
import sys
from minebot.cli import cli
for _ in sys.stdin:
    status = cli(["play", "--yes", "--games", "1000", "--no-record"], standalone_mode=False)
    print(status, flush=True)
"""


def is_clear(display, log):
    """Whether no dialog is up. One that is, is asked to close."""
    if dialogs := display.windows("^Congratulations|^Fastest Times"):
        log.press("Escape")
        time.sleep(0.5)
    return not dialogs


def one_try(display, bot, log):
    """Milliseconds from the key to the last input after it."""
    # A stop just after a record time leaves the game's dialogs over the board.
    wait_for(lambda: is_clear(display, log), "the game's dialogs to close")
    clicks = log.clicks
    print(file=bot.stdin, flush=True)
    wait_for(lambda: log.clicks > clicks, "play")
    time.sleep(random.uniform(0, 0.5))
    log.press("F8")
    if bot.stdout.readline().strip() != "130":
        raise SystemExit("The bot did not stop for the panic key.")
    time.sleep(0.1)
    panic, _ = log.presses_since("F8")
    last = max(entry.ms for entry in log.inputs if entry[:2] != ("key-up", panic.code))
    if log.is_anything_held():
        raise SystemExit("A button or a key stayed held.")
    return last - panic.ms


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tries", type=int, default=100)
    tries = parser.parse_args().tries
    with tempfile.TemporaryDirectory() as folder, Display(folder) as display:
        start_game(display, "winemine", "expert")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        bot, log = (
            display.start([sys.executable, "-c", PLAYS_ON_REQUEST], **pipes),
            InputLog(display),
        )
        delays = [one_try(display, bot, log) for _ in range(tries)]
    print(f"{sum(delay <= 50 for delay in delays)} of {tries} within 50 ms;", end=" ")
    print(f"median {statistics.median(delays):.0f} ms, worst {max(delays)} ms")


if __name__ == "__main__":
    main()
