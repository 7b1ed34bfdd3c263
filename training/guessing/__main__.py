"""Remake the two networks that evaluate positions, by self-play from nothing.

    python -m training.guessing

It needs PyTorch, some CPU hours and several GB. Remake the opening book afterwards.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch

from minebot.solver.guessing.search_state import ENDING, NETWORK, NETWORK_FILE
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
    schedule: list[Round], start: np.ndarray | None, log_layouts: float = math.inf
) -> np.ndarray:
    """While one round is learnt, the next is played."""
    rounds, rate = [], 2e-3 if start is None else 1e-4

    def play_round(number: int, network: np.ndarray):
        positions, trace, *_ = schedule[number]
        return player.submit(play, network, positions, number, trace, log_layouts)

    with ThreadPoolExecutor(1) as player:
        coming = play_round(0, _blank_network() if start is None else start)
        trainer = Trainer(coming.result(), start)
        for number, (positions, _, kept, last_rate) in enumerate(schedule, 1):
            rounds = [*rounds, coming.result()][-kept:]
            if number < len(schedule):
                coming = play_round(number, trainer.export(rounds[-1]))
            error, regret = trainer.measure(rounds[-1])
            trainer.fit(rounds, PASSES * positions, (rate, last_rate))
            rate = last_rate
            print(f"round {number} of {len(schedule)}: {error=:.4f} {regret=:.4f}", flush=True)
    return trainer.export(rounds[-1])


def _blank_network() -> np.ndarray:
    """It gives every position the same chance, so it guesses by cost alone."""
    network = np.zeros(1, NETWORK)
    network["last"]["numbers"][0, -1, 0] = -0.6
    return network.view(np.float32)


@click.command()
@click.option("--out", type=click.Path(dir_okay=False, path_type=Path), default=NETWORK_FILE)
@click.option(
    "--scale",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    help="Multiplies the positions in each round.",
)
def main(out: Path, scale: float) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    whole_games, endings = (
        [each._replace(positions=max(round(scale * each.positions), 200)) for each in schedule]
        for schedule in (WHOLE_GAMES, ENDINGS)
    )
    general = trained(whole_games, None)
    np.save(out, [general, trained(endings, general, ENDING + 4)])


if __name__ == "__main__":
    main()
