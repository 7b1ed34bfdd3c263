"""Remake the network that judges positions, by self-play from nothing.

    python -m benchmarks.fit_network

It takes about twelve CPU minutes, and 4 GB. Remake the opening book afterwards.
"""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import click
import numpy as np

from benchmarks.fitting.descent import Learner
from benchmarks.fitting.self_play import play
from minebot.solver.guessing.mind import NETWORK_FILE

# For each round: new positions, lambda, the rounds learnt from, and the last learning rate.
ROUNDS = (
    [(15_000, 1.0, 1, 1e-3)] * 2
    + [(25_000, 0.9, 2, 1e-3)] * 6
    + [(60_000, 0.8, 4, 8e-4)] * 10
    + [(150_000, 0.75, 6, rate) for rate in np.linspace(8e-4, 1e-5, 22)]
)
PASSES = 8


@click.command()
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=NETWORK_FILE)
def main(out: Path) -> None:
    learner, rounds, rate = Learner(seed=0), [], 2e-3
    with ThreadPoolExecutor(1) as player:
        coming = player.submit(play, learner.export(), ROUNDS[0][0], 0, 1.0)
        for number, (positions, trace, kept, last_rate) in enumerate(ROUNDS, 1):
            rounds = [*rounds, coming.result()][-kept:]
            if number < len(ROUNDS):
                coming = player.submit(play, learner.export(), ROUNDS[number][0], number, trace)
            if number == 1:
                learner.standardise(rounds[0])
            error = learner.error(rounds[-1])
            learner.fit(rounds, PASSES * positions, (rate, last_rate))
            rate = last_rate
            np.save(out, learner.export())
            print(
                f"round {number} of {len(ROUNDS)}: error on new positions {error:.4f}", flush=True
            )


if __name__ == "__main__":
    main()
