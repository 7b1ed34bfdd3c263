"""Labelled positions, stored as their features."""

from typing import NamedTuple

import numpy as np

from minebot.solver.guessing.search_state import KINDS
from minebot.solver.guessing.simd import LANES, read, scalar_at, write
from minebot.solver.jit import inner

NODE_SCALE = 65535.0
MOST_MOVES = 8

_MOVE = np.dtype([("node", "i4"), ("cost", "f4"), ("log_score", "f4")])
_POSITION = np.dtype(
    [
        ("graph", "f4", LANES),
        ("first_node", "i8"),
        ("starts", "i4", KINDS + 1),
        ("label", "f4"),
        ("weight", "f4"),
        ("move_count", "i4"),
        ("moves", _MOVE, MOST_MOVES),
    ],
    align=True,
)


class Samples(NamedTuple):
    positions: np.ndarray
    nodes: np.ndarray
    links: np.ndarray


class Batch(NamedTuple):
    """Positions joined into one graph. Links and moves count its nodes from 1; 0 is no node."""

    nodes: np.ndarray
    """Sorted by kind."""
    kind_sizes: list[int]
    owners: np.ndarray
    """The position of each node."""
    links: np.ndarray
    moves: np.ndarray
    move_counts: np.ndarray
    graphs: np.ndarray
    labels: np.ndarray
    weights: np.ndarray


def room_for(positions: int, nodes: int) -> Samples:
    return Samples(
        np.zeros(positions, _POSITION),
        np.empty((nodes, LANES), np.uint16),
        np.empty((nodes, 8), np.uint16),
    )


@inner
def store_sample(search, samples, count, weight):
    """Store the position just described, as yet without a label. Gives the new count."""
    position = samples.positions[count]
    write(position.graph, 0, read(search.graph, 0))
    for kind in range(KINDS + 1):
        position.starts[kind] = search.starts[kind]
    for node in range(1, search.node_count):
        place = position.first_node + node
        for lane in range(LANES):
            samples.nodes[place, lane] = (
                min(max(scalar_at(search.nodes[node], lane), 0), 1) * NODE_SCALE
            )
        for index in range(8):
            samples.links[place, index] = search.links[node, index]
    position.weight = weight
    samples.positions[count + 1].first_node = position.first_node + search.node_count - 1
    return count + 1


def batch_of(samples: Samples, chosen: np.ndarray) -> Batch:
    positions = samples.positions[chosen]
    counts = np.diff(positions["starts"])
    sizes = counts.sum(1)
    owners, before = np.arange(len(chosen)).repeat(sizes), sizes.cumsum() - sizes
    places = (positions["first_node"] - before)[owners] + np.arange(1, len(owners) + 1)
    kinds = np.tile(np.arange(KINDS, dtype=np.int8), len(chosen)).repeat(counts.ravel())
    order = np.argsort(kinds, kind="stable")
    rows = np.zeros(len(order) + 1, np.int32)
    rows[order + 1] = np.arange(1, len(rows))
    owners, places = owners[order], places[order]
    links, moves = samples.links[places], positions["moves"].copy()
    links = np.where(links, rows[before[owners, None] + links], 0)
    moves["node"] = rows.take(before[:, None] + moves["node"], mode="clip")
    return Batch(
        samples.nodes[places] / np.float32(NODE_SCALE),
        counts.sum(0).tolist(),
        owners,
        np.pad(links, ((1, 0), (0, 0))),
        moves,
        *(positions[name].copy() for name in ("move_count", "graph", "label", "weight")),
    )
