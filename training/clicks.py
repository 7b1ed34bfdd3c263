"""Tune the weights of efficient play, by an evolution strategy with antithetic sampling.

    python -m training.clicks

It starts from the weights in minebot/solver/clicks.py, and prints better ones to put there.
"""

import click
import numpy as np

from minebot.bench.classic import play
from minebot.bench.efficiency import count_clicks
from minebot.rules import LEVELS
from minebot.solver.clicks import WEIGHTS, Weights

FIRST_SEED = 10**9
"""Far from the seeds on which efficiency is measured."""
NOISE = 0.05


def efficiency(game, weights: np.ndarray) -> float:
    three_bv, clicks = count_clicks(game.digits, game.guesses, True, Weights(*weights.tolist()))
    return three_bv / clicks


def tuned(games, weights: np.ndarray, steps: int, pairs: int, rate: float) -> np.ndarray:
    """Each random change is tried both ways on one board, which cancels most of its luck."""
    rng, momentum = np.random.default_rng(steps), np.zeros(len(weights))
    for step, size in enumerate(np.linspace(rate, rate / 10, steps)):
        changes = rng.normal(0, NOISE, (pairs, len(weights)))
        results = np.array(
            [
                [efficiency(games[index], weights + sign * change) for sign in (1, -1)]
                for index, change in zip(rng.integers(len(games), size=pairs), changes, strict=True)
            ]
        )
        leads = results[:, 0] - results[:, 1]
        gradient = leads @ changes / (NOISE * np.linalg.norm(leads))
        momentum += 0.4 * (np.tanh(gradient / 3) - momentum)
        weights = weights + size * momentum
        click.echo(f"step {step + 1} of {steps}: {results.mean():.1%}", err=True)
    return weights


@click.command()
@click.option("--games", default=6000, help="Expert games, of which the won ones are used.")
@click.option("--steps", default=100)
@click.option("--pairs", default=200, help="The random changes in each step.")
@click.option("--rate", default=0.05, help="The most that a weight moves in the first step.")
def main(games: int, steps: int, pairs: int, rate: float) -> None:
    seeds = range(FIRST_SEED, FIRST_SEED + games)
    played = (play(LEVELS["expert"], "safe", "best", seed) for seed in seeds)
    weights = tuned([game for game in played if game.won], np.array(WEIGHTS), steps, pairs, rate)
    for name, weight in zip(Weights._fields, weights, strict=True):
        click.echo(f"{name}: float = {weight:.3f}")


if __name__ == "__main__":
    main()
