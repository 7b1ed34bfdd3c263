"""Remake the value network of the Flags player, by TD(lambda) learning. It needs PyTorch.

    python -m training.flags

Each round plays games with the current network, then fits it to all the games so far. For every
move, all its possible outcomes are kept beside the real one. The difference between the two is
luck, and leaving it out of the targets is what makes a few thousand games enough.
"""

import pickle
import time
from pathlib import Path

import click
import numpy as np
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from minebot.solver.flags.value_network import MY_TURN, WEIGHTS_FILE, ValueNetwork, as_batch
from training.flags.games import Record, play_for_record

WIDTHS = (48, 16, 1)
BATCH = 256
DECAY = 0.02
TRACE = 0.75
"""How much of a target comes from later moves than the next."""
FIRST_SEED = 10**9
"""Far from the seeds on which strength is measured."""


def untrained_network(rng):
    """It goes by the heuristic alone."""
    inputs = as_batch(np.ones((1, MY_TURN + 1))).inputs.shape[1]
    weights = {"centre": np.zeros(inputs), "scale": np.ones(inputs)}
    for layer, width in enumerate(WIDTHS, 1):
        deviation = 0 if width == 1 else 0.6 / np.sqrt(inputs)
        weights[f"w{layer}"] = rng.normal(0, deviation, (2, inputs, width))
        weights[f"b{layer}"] = np.zeros((2, width))
        inputs = width
    return ValueNetwork({name: array.astype(np.float32) for name, array in weights.items()})


class Dataset:
    """The records of many games, as arrays with a place for each move."""

    def __init__(self, records: list[Record]):
        moves = [move for record in records for move in record.moves]
        self.reached = as_batch(np.array([move.reached for move in moves], np.float32))
        self.possible = as_batch(np.concatenate([move.possible for move in moves]))
        self.weights = np.concatenate([move.weights for move in moves])
        self.starts = np.cumsum([0] + [len(move.weights) for move in moves[:-1]])
        self.exploring = [move.exploring for move in moves]
        self.ends = np.cumsum([len(record.moves) for record in records])

    def targets(self, network, trace):
        """What each reached situation proved to be worth, and each game, without the luck."""
        expected = np.add.reduceat(
            network.chances(self.possible) * self.weights, self.starts
        ).tolist()
        values = network.chances(self.reached).tolist()
        targets, games = np.full(len(values), np.nan), []
        for start, end in zip([0, *self.ends[:-1]], self.ends, strict=True):
            surprise = 0.0
            for move in range(end - 1, start - 1, -1):
                worth = expected[move] + trace * surprise
                if move == start:
                    games.append(worth)
                elif self.exploring[move]:
                    surprise = 0.0
                else:
                    targets[move - 1], surprise = worth, worth - values[move - 1]
        return targets, np.array(games)


def fit(network, dataset, passes, rng):
    """AdamW on the cross-entropy, with fresh targets for each pass."""
    seen, weights = dataset.reached, network.weights
    inputs = torch.from_numpy(network.scaled(seen.inputs))
    heuristic = torch.from_numpy(seen.heuristic).float()
    # The tensors share their memory with the network, which so learns as they do.
    sides = [
        {
            key: torch.from_numpy(weights[key][turn]).requires_grad_()
            for key in weights
            if key[0] in "wb"
        }
        for turn in (0, 1)
    ]
    variables = [variable for side in sides for variable in side.values()]
    optimiser = torch.optim.AdamW(variables, 2e-3, weight_decay=DECAY)
    schedule = torch.optim.lr_scheduler.ExponentialLR(optimiser, 0.05 ** (1 / (passes - 1)))
    for done in range(passes):
        if done % 2 == 0:
            targets = torch.from_numpy(dataset.targets(network, TRACE)[0]).float()
        for turn, side in enumerate(sides):
            usable = (seen.my_turn == turn) & np.isnan(seen.result) & ~np.isnan(targets.numpy())
            for batch in torch.from_numpy(rng.permutation(np.flatnonzero(usable))).split(BATCH):
                logits = heuristic[batch] + corrections(side, inputs[batch])
                optimiser.zero_grad()
                binary_cross_entropy_with_logits(logits, targets[batch]).backward()
                optimiser.step()
        schedule.step()


def corrections(weights, values):
    """As `ValueNetwork.corrections`."""
    for layer in "12":
        values = torch.tanh(values @ weights["w" + layer] + weights["b" + layer])
    return (values @ weights["w3"] + weights["b3"])[:, 0]


def report(records, network):
    _, without_luck = Dataset(records).targets(network, 1.0)
    for setting in sorted({record.setting for record in records} - {""}):
        own = [index for index, record in enumerate(records) if record.setting == setting]
        won, steady = np.mean([records[index].result for index in own]), without_luck[own]
        click.echo(
            f"  {setting:16} {len(own):4} games, won {won:.1%},"
            f" without luck {steady.mean():.1%} +- {steady.std() / np.sqrt(len(own)):.1%}"
        )


@click.command()
@click.option("--rounds", default="200,200,600,1000,1500,1500", help="The games in each round.")
@click.option("--out", type=Path, default=WEIGHTS_FILE)
@click.option("--keep", type=Path, help="A folder in which to save each round, and resume from.")
def main(rounds, out, keep):
    torch.set_num_threads(1)
    rng = np.random.default_rng(0)
    network, records = untrained_network(rng), []
    for number, games in enumerate(map(int, rounds.split(","))):
        saved = keep / f"round-{number}.pickle" if keep else None
        if saved and saved.exists():
            played, network = pickle.loads(saved.read_bytes())
            records += played
            continue
        seeds = range(FIRST_SEED + len(records), FIRST_SEED + len(records) + games)
        played = [play_for_record(seed, network) for seed in seeds]
        records += played
        click.echo(f"Round {number + 1}, after {time.process_time():.0f} s:")
        report(played, network)
        dataset = Dataset(records)
        if number == 0:
            inputs = dataset.reached.inputs
            network.weights.update(centre=inputs.mean(axis=0), scale=inputs.std(axis=0) + 0.01)
        fit(network, dataset, 12, np.random.default_rng(number))
        if saved:
            saved.write_bytes(pickle.dumps((played, network)))
        np.savez(out, **network.weights)


if __name__ == "__main__":
    main()
