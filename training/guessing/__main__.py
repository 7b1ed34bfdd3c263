"""Remake the two networks that evaluate positions, by self-play from nothing.

    python -m training.guessing

It takes about 100 CPU minutes on two threads, and several GB. Remake the opening book afterwards.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np

from minebot.solver.guessing.search_state import ENDING, NETWORK_FILE
from training.guessing.self_play import play
from training.guessing.trainer import Trainer


class Round(NamedTuple):
    positions: int
    trace: float
    """Lambda."""
    kept: int
    """How many of the latest rounds are learnt from."""
    last_rate: float


WHOLE_GAMES = (
    [Round(8_000, 1.0, 1, 2e-3)] * 2
    + [Round(12_000, 0.9, 2, 2e-3)] * 12
    + [Round(40_000, 0.8, 4, 2e-3)] * 14
    + [Round(100_000, 0.75, 10, rate) for rate in 1.8e-3 * np.linspace(1, 0.05, 84)[:72] ** 1.5]
)
ENDINGS = [Round(100_000, 0.75, 10, rate) for rate in 1.2e-3 * np.linspace(1, 0.08, 24) ** 1.5]
PASSES = 6


def trained(
    schedule: list[Round], start: np.ndarray | None = None, log_layouts: float = math.inf
) -> np.ndarray:
    """While one round is learnt, the next is played."""
    trainer, rounds, rate = Trainer(seed=0), [], 2e-3 if start is None else 1e-4

    def play_round(number: int, network: np.ndarray):
        positions, trace, *_ = schedule[number]
        return player.submit(play, network, positions, number, trace, log_layouts)

    with ThreadPoolExecutor(1) as player:
        coming = play_round(0, trainer.export() if start is None else start)
        for number, (positions, _, kept, last_rate) in enumerate(schedule, 1):
            rounds = [*rounds, coming.result()][-kept:]
            if number == 1:
                trainer.standardise(rounds[0])
            if number == 1 and start is not None:
                trainer.adopt(start)
            if number < len(schedule):
                coming = play_round(number, trainer.export())
            error, regret = trainer.measure(rounds[-1])
            trainer.fit(rounds, PASSES * positions, (rate, last_rate))
            rate = last_rate
            print(f"round {number} of {len(schedule)}: {error=:.4f} {regret=:.4f}", flush=True)
    return trainer.export()


@click.command()
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=NETWORK_FILE)
def main(out: Path) -> None:
    general = trained(WHOLE_GAMES)
    np.save(out, [general, trained(ENDINGS, general, ENDING + 4)])


if __name__ == "__main__":
    main()
