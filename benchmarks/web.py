"""How soon the page shows new odds after an edit, in headless Chromium.

python -m benchmarks.web [--positions 20]
"""

import argparse
import json
import os
import threading
import time
import urllib.request

import numpy as np

from minebot.board import cells_of, count_around
from minebot.brain import analyze
from minebot.game.classic import ClassicGame
from minebot.rules import LEVELS
from tests.support.commands import serving
from tests.support.positions import random_position
from tests.support.web_page import Visitor, chromium

EDITS = 5
# From the key's own time stamp to the end of the frame that drew the new odds.
STOPWATCH = """() => {
  const grid = document.getElementById("grid"), { fetch } = window;
  window.fetch = (path, options) => {
    if (path === "api/odds") window.wasAsked = true;
    return fetch(path, options);
  };
  addEventListener("keydown", ({ timeStamp }) => {
    window.wasAsked = false;
    window.took = new Promise((resolve) => {
      const watch = new MutationObserver(() => {
        if (grid.ariaBusy === "true" || !window.wasAsked) return;
        watch.disconnect();
        setTimeout(() => resolve(performance.now() - timeStamp));
      });
      watch.observe(grid, { attributeFilter: ["aria-busy"] });
    });
  }, { capture: true });
}"""


def positions(count):
    """Expert games with 100 to 300 cells open, and their mines."""
    for seed in range(10 * count):
        game = ClassicGame(LEVELS["expert"], "opening", np.random.default_rng(seed))
        while not game.over and game.board.opened.sum() < 100 + 50 * (seed % 5):
            game.open(analyze(game.board).move)
        if not game.over and (count := count - 1) >= 0:
            yield game.board, game.field.mines


def measure(me, games):
    """Each edit types a frontier cell's true digit, so that the position stays possible."""
    times, random = [], np.random.default_rng(0)
    for board, mines in games:
        me.begin_with(board.to_text())
        frontier = cells_of(board.covered & ~mines & (count_around(board.opened) > 0))
        for index in random.permutation(len(frontier))[:EDITS]:
            me.hover(*frontier[index])
            time.sleep(0.2)
            me.type(str(count_around(mines)[frontier[index]]))
            times.append(me.page.evaluate("window.took"))
    median, most = np.percentile(times, [50, 95])
    return (
        f"{len(times)} edits: median {median:.0f} ms, 95% {most:.0f} ms,"
        f" slowest {max(times):.0f} ms (load {os.getloadavg()[0]:.1f})"
    )


def keep_busy(address, stop, seconds):
    """Ask for the odds of one tangled board of the largest size after another."""
    while not stop.is_set():
        board, _ = random_position(len(seconds), 200, 200, 10_000, 0.35)
        position = {"rows": board.rows, "total": board.mine_count, "rules": {"name": "classic"}}
        body, began = json.dumps({"position": position}).encode(), time.monotonic()
        headers = {"Content-Type": "application/json"}
        urllib.request.urlopen(urllib.request.Request(f"{address}api/odds", body, headers)).close()
        seconds.append(time.monotonic() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20)
    games = list(positions(parser.parse_args().positions))
    with serving() as address, chromium() as browser:
        me = Visitor(browser, address, 1600, 1000)
        me.sees("#why", "Start at")
        me.page.evaluate(STOPWATCH)
        print("Alone:", measure(me, games))
        stop, seconds = threading.Event(), []
        slow = threading.Thread(target=keep_busy, args=(address, stop, seconds))
        slow.start()
        figures = measure(me, games)
        stop.set()
        slow.join()
        print(f"Beside positions that take {np.median(seconds):.1f} s each:", figures)


if __name__ == "__main__":
    main()
