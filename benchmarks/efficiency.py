"""Both styles on the same expert boards: `python -m benchmarks.efficiency GAMES`."""

import sys
import time

import numpy as np

from minebot import analyze
from minebot.bench.classic import play
from minebot.bench.efficiency import count_clicks
from minebot.brain import warm_up
from minebot.core.controls import Action
from minebot.game.classic import ClassicGame
from minebot.rules import LEVELS

LEVEL = LEVELS["expert"]
FIRST_SEED = 5_000_000_000
TIMED_GAMES = 30


def decision_times(game):
    """Play it again through `analyze`, which has to come to the same end."""
    again = ClassicGame(LEVEL, layout=game.digits < 0)
    while not again.over:
        began = time.thread_time()
        actions = analyze(again.board, style="efficient").actions
        yield 1000 * (time.thread_time() - began)
        for action in actions:
            again.play(Action(*action))
    assert (again.state == "won") == game.won


def main(count):
    warm_up(style="efficient")
    games = [play(LEVEL, "safe", "best", FIRST_SEED + index) for index in range(count)]
    won = [game for game in games if game.won]
    print(f"Either style wins {len(won)} of {count}.")
    for style in "plain", "efficient":
        counts = np.array([count_clicks(g.digits, g.guesses, style == "efficient") for g in won])
        ratios = counts[:, 0] / counts[:, 1]
        margin = 1.96 * ratios.std() / np.sqrt(len(won))
        print(f"{style}: {ratios.mean():.2%} +- {margin:.2%}, {counts[:, 1].mean():.1f} clicks")
    times = [ms for game in games[:TIMED_GAMES] for ms in decision_times(game)]
    print(f"{len(times)} decisions: median {np.median(times):.2f} CPU ms, most {max(times):.1f}")


if __name__ == "__main__":
    main(int(sys.argv[1]))
