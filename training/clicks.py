"""Train the network of efficient play, by policy gradient. It needs PyTorch.

    python -m training.clicks

Each board is played several times, with moves drawn from the softmax of their scores. A move's
effects are local, so it is judged by the clicks spent near it, less what the other plays spent.
"""

from pathlib import Path

import click
import cv2
import numpy as np
import torch
from pytorch_optimizer import SOAP

from minebot.bench import efficiency
from minebot.bench.classic import play
from minebot.board import Tile
from minebot.rules import LEVELS
from minebot.solver.clicks.cover import FEATURES, describe
from minebot.solver.clicks.network import (
    DEEPEST,
    MESSAGE_SCALE,
    ROUNDS,
    WEIGHTS_FILE,
    pass_messages,
    score,
)
from minebot.solver.counting.workspace import load
from minebot.solver.jit import inner, kernel
from training.messages import neighbour_sums

FIRST_SEED = 10**9
"""Far from the seeds on which efficiency is measured."""
PLAYS = 6
NEAR = np.exp(-((np.hypot(*np.mgrid[-6:7, -6:7]) / 4.6) ** 6))
"""How much a click counts, by its distance. Without a flat top, putting a move off would pay."""
MOST_NODES = 400_000

# A row for each cell of each position. Row 0 stands for the neighbours that have no row.
NODE = np.dtype(
    [
        ("features", "f4", FEATURES),
        ("outside", "f4", FEATURES),  # the sum over the neighbours that keep their features
        ("links", "i8", 8),
        ("place", "i8"),  # in the stack of all the plays' boards
        ("is_move", "i8"),
        ("is_chord", "i8"),
        ("position", "i8"),  # the first row of its position
        ("chance", "f8"),
        ("is_made", "i8"),
    ]
)


@kernel
def explore(space, digits, board, mines, around, guesses, cover, weights, nodes, end, spent, turn):
    """Play once, adding rows to `nodes` from `end`, and clicks to `spent`. Gives the new end."""
    work, tiles, chances = space[0], board.ravel(), np.zeros(len(digits))
    cells, rows = np.empty(len(digits), np.int64), np.zeros(len(digits), np.int64)
    load(work, board[1:-1, 1:-1], mines)
    guessed = 0
    while True:
        efficiency.find_chances(work, board, mines, chances)
        count, start = describe(tiles, chances, around, cells, cover), end
        if count:
            for cell in cells[:count]:
                if cover[cell]["depth"] <= DEEPEST:
                    rows[cell], end = end, end + 1
            for row in range(start, end):
                _note(nodes[row], cover, cells[row - start], rows)
                nodes[row]["position"] = start
                nodes[row]["place"] = turn * len(tiles) + cells[row - start]
            pass_messages(cells, count, cover, weights)
            move = cells[_draw(tiles, cells, cover, weights, nodes[start:end])]
            for cell in cells[:count]:
                cover[cell]["depth"] = rows[cell] = 0
        elif guessed < len(guesses):
            move, guessed = guesses[guessed], guessed + 1
        else:
            return end
        # A chord's cost is shared by the cells that it opens, as their own clicks would be.
        struck = np.array([move]) if tiles[move] > 8 else move + around
        struck = struck[(tiles[struck] == Tile.COVERED.value) & (digits[struck] >= 0)]
        spent[struck] += efficiency.click(work, digits, tiles, around, move, cells) / len(struck)


@inner
def _note(node, cover, cell, rows):
    own = cover[cell]
    node["is_move"], node["is_chord"] = own["is_move"], own["depth"] > 1
    for feature in range(FEATURES):
        node["features"][feature], node["outside"][feature] = own["features"][feature], 0
    for index in range(8):
        link = own["links"][index]
        node["links"][index] = rows[link]
        if link and not rows[link]:
            for feature in range(FEATURES):
                node["outside"][feature] += cover[link]["features"][feature]


@inner
def _draw(tiles, cells, cover, weights, nodes):
    total = drawn = 0
    for place in range(len(nodes)):
        weight = 0.0
        if nodes[place]["is_move"]:
            weight = np.exp(score(tiles, cover, cells[place], weights))
        nodes[place]["chance"], total = weight, total + weight
        if weight and np.random.random() * total < weight:
            drawn = place
    for place in range(len(nodes)):
        nodes[place]["chance"] /= total
        nodes[place]["is_made"] = place == drawn
    return drawn


def corrections(weights, nodes, moves):
    """What `pass_messages` and `score` add to the cover's opinion of some moves."""
    features, outside, links, is_chord = (
        torch.from_numpy(nodes[name].copy())
        for name in ("features", "outside", "links", "is_chord")
    )
    for done, layer in enumerate(weights[:ROUNDS], 1):
        messages = neighbour_sums(features, links) + outside
        if done == ROUNDS:
            features, messages = features[moves], messages[moves]
        signal = torch.addmm(layer[-1], features, layer[:FEATURES])
        features = (
            features + signal.addmm_(messages, layer[FEATURES:-1], alpha=MESSAGE_SCALE).relu_()
        )
        if done < ROUNDS:
            features[0] = 0
    return (features * weights[ROUNDS][is_chord[moves]]).sum(1)


def thinned(nodes, moves, pulls):
    """Importance sampling: most positions pull so little that few need be worked through."""
    positions = nodes["position"][moves]
    sizes = np.bincount(positions, abs(pulls), len(nodes))
    shares = np.minimum(sizes / sizes[sizes > 0].mean(), 1)
    is_kept = (np.random.random(len(nodes)) < shares)[nodes["position"]]
    is_kept[0] = True
    rows, stays, nodes = np.cumsum(is_kept) - 1, is_kept[moves], nodes.compress(is_kept)
    nodes["links"] = rows[nodes["links"]]
    return nodes, rows[moves[stays]], pulls[stays] / shares[positions[stays]]


def add_gradient(game, layers, nodes):
    """Of the clicks on one board. Gives their mean."""
    weights = torch.stack(layers)
    height, width = game.digits.shape
    spent, end = np.zeros((PLAYS, height + 2, width + 2)), 1
    for turn, clicks in enumerate(spent):
        start = efficiency.set_up(game.digits, game.guesses)
        end = explore(*start, weights.detach().numpy(), nodes, end, clicks.ravel(), turn)
    extra = spent - spent.mean(0)
    near = [cv2.filter2D(each, -1, NEAR, borderType=cv2.BORDER_CONSTANT) for each in extra]
    nodes = nodes[:end]
    moves = np.flatnonzero(nodes["chance"] > 1e-4)
    chances, made, places, positions = (
        nodes[name][moves] for name in ("chance", "is_made", "place", "position")
    )
    pulls = (made - chances) * np.ravel(near)[places]
    pulls -= chances * np.bincount(positions, pulls)[positions]  # only differences of scores matter
    nodes, moves, pulls = thinned(nodes, moves, pulls)
    corrections(weights, nodes, moves).backward(torch.from_numpy(pulls).float())
    return spent.sum() / PLAYS


@click.command()
@click.option("--steps", default=10_000, help="Won expert games: one for each step.")
@click.option("--rate", default=0.003, help="It falls in a straight line to 0.")
@click.option("--resume", type=Path, help="Weights to start from.")
@click.option("--seed", default=0)
@click.option("--out", type=Path, default=WEIGHTS_FILE)
def main(steps, rate, resume, seed, out):
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    shape = ROUNDS + 1, 2 * FEATURES + 1, FEATURES
    weights = np.random.default_rng(seed).normal(0, 0.12, shape).astype("f4")
    weights[ROUNDS] = 0
    if resume:
        weights = np.load(resume)
    seeds = range(FIRST_SEED + seed * 10**6, 2 * FIRST_SEED)
    games = (play(LEVELS["expert"], "safe", "best", seed) for seed in seeds)
    layers = [torch.tensor(layer, requires_grad=True) for layer in weights]
    optimiser = SOAP(layers, rate, (0.95, 0.99), weight_decay=0, precondition_frequency=40)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    nodes, clicks = np.zeros(MOST_NODES, NODE), []
    for step, game in zip(range(1, steps + 1), (game for game in games if game.won), strict=False):
        optimiser.zero_grad()
        mean = add_gradient(game, layers, nodes)
        optimiser.step()
        schedule.step()
        clicks.append(mean / efficiency.count_clicks(game.digits, game.guesses, False)[0])
        if step % 500 == 0 or step == steps:
            np.save(out, torch.stack(layers).detach().numpy())
            click.echo(f"step {step}: {1 / np.mean(clicks[-500:]):.1%} while exploring")


if __name__ == "__main__":
    main()
