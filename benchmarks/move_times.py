"""How long `analyze(board).move` takes over whole games, and the memory that it needs.

python -m benchmarks.move_times --games 2000
"""

import sys
import time

import click
import numpy as np

from minebot import Board, analyze
from minebot.bench.classic import guesses
from minebot.brain import warm_up
from minebot.cli import options
from minebot.rules import LEVELS, Level


@click.command()
@options.level
@click.option("--games", default=2000)
def main(level: Level | None, games: int) -> None:
    level = level or LEVELS["expert"]
    warm_up()
    times = []
    for seed in range(games):
        for tiles, cell, _ in guesses(level, "safe", "best", seed):
            started = time.thread_time()
            move = analyze(Board(tiles, level.mines)).move
            times.append(1000 * (time.thread_time() - started))
            assert move == cell, "analyze and bench disagree"
    print(f"{len(times):,} guesses in {games:,} games of {level}; proved moves need no search")
    for name, share in ("median", 0.5), ("99%", 0.99), ("99.9%", 0.999), ("most", 1):
        print(f"{name}: {np.quantile(times, share):.2f} CPU ms")
    if sys.platform == "linux":
        import resource

        print(f"peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")


if __name__ == "__main__":
    main()
