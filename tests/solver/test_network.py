"""The vector kernels check no index, so they are held against plain numpy."""

import numpy as np
import pytest

from minebot.solver.guessing import network
from minebot.solver.guessing.search_state import (
    KINDS,
    NETWORK,
    NETWORK_FILE,
    ROUNDS,
    SEARCH_STATE,
    aligned,
)
from minebot.solver.guessing.simd import LANES
from minebot.solver.jit import kernel


@kernel
def _forward(searches, policies):
    search = searches[0]
    log_chance = network.log_chance(search)
    for node in range(len(policies)):
        policies[node] = network.policy(search, node)
    return log_chance


def floats(record):
    return np.frombuffer(record.tobytes(), np.float32).reshape(-1, LANES).astype(float)


def affine(layer, inputs):
    return inputs @ floats(layer["blocks"])[: inputs.shape[-1]] + floats(layer["bias"])[0]


def reference(weights, nodes, kinds, links, graph):
    """The logarithm of the chance to win, and each node's policy. Node 0 is no node."""

    def by_kind(layers, inputs):
        outputs = [affine(layers[kind], row) for kind, row in zip(kinds, inputs[1:], strict=True)]
        return np.array(outputs)

    def activated(linear):
        return np.vstack([np.zeros(LANES), linear.clip(0)])

    graph = graph - floats(weights["centre"])[0]
    hidden = activated(by_kind(weights["first"], nodes) + affine(weights["context"], graph))
    for done, layers in enumerate(weights["rounds"], 1):
        messages = hidden[links].sum(axis=1) * network.MESSAGE_SCALE
        update = activated(by_kind(layers, np.hstack([hidden, messages])))
        hidden = update if done == ROUNDS else hidden + update
    head = np.hstack([graph, hidden.sum(axis=0) * network.SUM_SCALE, hidden.max(axis=0)])
    for layer in weights["head"]:
        head = np.hstack([head, affine(layer, head).clip(0)])
    last = floats(weights["last"])
    return head @ last[:-1].ravel() + last[-1].sum(), hidden @ floats(weights["policy"])[0]


@pytest.mark.parametrize("shipped", [0, 1])
@pytest.mark.parametrize("counts", [(0, 1, 0, 0), (1, 2, 0, 3), (4, 31, 17, 20), (0, 600, 1, 299)])
def test_the_forward_pass_matches_numpy_and_writes_nothing_past_its_nodes(shipped, counts):
    rng, size = np.random.default_rng(sum(counts)), 1 + sum(counts)
    weights = np.load(NETWORK_FILE)[shipped].view(NETWORK)
    nodes, graph = rng.random((size, LANES), "f4"), rng.random(LANES, "f4")
    links = rng.integers(size, size=(size, 8)) * (rng.random((size, 8)) < 0.5)
    searches, policies = aligned(SEARCH_STATE), np.empty(size)
    searches["network"], searches["starts"] = weights, np.cumsum([1, *counts])
    searches["graph"] = graph.view(SEARCH_STATE["graph"])
    searches["nodes"][0, :size] = nodes.ravel().view(SEARCH_STATE["nodes"].base)
    searches["links"][0, :size] = links

    log_chance = _forward(searches, policies)

    expected = reference(weights[0], nodes, np.repeat(range(KINDS), counts), links, graph)
    assert log_chance == pytest.approx(expected[0], rel=1e-4, abs=1e-4)
    assert policies == pytest.approx(expected[1], rel=1e-4, abs=1e-4)
    for name in "linear", "embeddings", "messages":
        vectors = searches[name]["numbers"][0]
        assert not vectors[:, 0].any()
        assert not vectors[:, size:].any()
