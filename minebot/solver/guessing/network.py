"""A message-passing graph network, trained by self-play, with a value head and a policy head.

Each node's features become an embedding. In each round that is updated from itself and the sum of
its neighbours'. Sum and max pooling join the last embeddings with the graph's features, and the
value head turns them into the logarithm of the chance to win.
"""

import math

from minebot.solver.guessing.search_state import (
    GRAPH,
    HEAD_SIZE,
    HIDDEN,
    KINDS,
    MAXIMA,
    NETWORK,
    ROUNDS,
    SUMS,
    Search,
)
from minebot.solver.guessing.simd import (
    LANES,
    Buffer,
    Vector,
    add,
    broadcast,
    maximum,
    mul,
    read,
    relu,
    scalar_at,
    sub,
    sum_lanes,
    write,
)
from minebot.solver.jit import inner

SUM_SCALE, MESSAGE_SCALE = 0.0625, 0.25
_VECTORS = NETWORK.itemsize // (4 * LANES)


@inner
def choose_network(search: Search, is_ending: bool) -> None:
    for index in range(_VECTORS):
        write(search.network, index, read(search.networks[int(is_ending)], index))


@inner
def evaluate(search: Search) -> float:
    """The chance to win from the position whose features were just extracted."""
    return math.exp(min(max(log_chance(search), -50.0), 0.0))


@inner
def policy(search: Search, node: int) -> float:
    """After `evaluate`: how much better a guess is than its cost says, as a share of the chance."""
    return float(
        sum_lanes(mul(read(search.embeddings[ROUNDS], node), read(search.network.policy, 0)))
    )


@inner
def note_excess(search: Search) -> None:
    """Note how far this position exceeds any seen in training, as a huge board does.

    Positions that follow from it are evaluated with that excess taken off, so they stay comparable.
    """
    for place in range(MAXIMA):
        write(search.excess, place, broadcast(0))
        _pool(search)
        beyond = sub(read(search.head, place), read(search.network.ceiling, place))
        write(search.excess, place, relu(beyond))


@inner
def log_chance(search: Search) -> float:
    network = search.network
    _pool(search)
    for place in range(HIDDEN, HEAD_SIZE):
        layer = network.head[place - HIDDEN]
        signal = affine(layer.bias, layer.blocks, search.head, place)
        write(search.head, place, relu(signal))
    terms = read(network.last, HEAD_SIZE)
    for place in range(HEAD_SIZE):
        terms = add(terms, mul(read(search.head, place), read(network.last, place)))
    return float(sum_lanes(terms))


@inner
def _pool(search: Search) -> None:
    graph = sub(read(search.graph, 0), read(search.network.centre, 0))
    write(search.head, GRAPH, sub(graph, read(search.excess, GRAPH)))
    _embed(search)
    for done in range(ROUNDS):
        _pass_messages(search, done)
    sums = maxima = broadcast(0)
    for node in range(1, search.starts[KINDS]):
        signal = read(search.embeddings[ROUNDS], node)
        sums, maxima = add(sums, signal), maximum(maxima, signal)
    write(search.head, SUMS, sub(mul(sums, broadcast(SUM_SCALE)), read(search.excess, SUMS)))
    write(search.head, MAXIMA, maxima)


@inner
def _embed(search: Search) -> None:
    """Each node's first vector, from its features and the graph's."""
    linear, context = search.linear[0], search.network.context
    shared = affine(context.bias, context.blocks, search.head, 1)
    for kind in range(KINDS):
        layer, start, end = search.network.first[kind], search.starts[kind], search.starts[kind + 1]
        for node in range(start, end):
            write(linear, node, add(shared, read(layer.bias, 0)))
        add_matmul(linear, search.nodes, layer.blocks[0], start, end)
    for node in range(1, search.starts[KINDS]):
        write(search.embeddings[0], node, relu(read(linear, node)))


@inner
def _pass_messages(search: Search, done: int) -> None:
    """One round. Its result is added to each vector, except that the last replaces it."""
    embeddings, messages = search.embeddings[done], search.messages[done]
    linear = search.linear[done + 1]
    for kind in range(KINDS):
        layer = search.network.rounds[done, kind]
        start, end = search.starts[kind], search.starts[kind + 1]
        for node in range(start, end):
            write(messages, node, gather_messages(search, embeddings, node))
            write(linear, node, read(layer.bias, 0))
        add_matmul(linear, embeddings, layer.blocks[0], start, end)
        add_matmul(linear, messages, layer.blocks[1], start, end)
    for node in range(1, search.starts[KINDS]):
        kept = read(embeddings, node) if done + 1 < ROUNDS else broadcast(0)
        write(search.embeddings[done + 1], node, add(kept, relu(read(linear, node))))


@inner
def gather_messages(search: Search, vectors: Buffer, node: int) -> Vector:
    """The scaled sum of the vectors of a node's neighbours."""
    signal = read(vectors, search.links[node, 0])
    for index in range(1, 8):
        signal = add(signal, read(vectors, search.links[node, index]))
    return mul(signal, broadcast(MESSAGE_SCALE))


@inner
def affine(bias: Buffer, weights: Buffer, inputs: Buffer, vectors: int) -> Vector:
    """bias + inputs @ weights, for so many vectors of inputs laid end to end."""
    even, odd = read(bias, 0), broadcast(0)
    for index in range(0, vectors * LANES, 2):
        even = add(even, mul(read(weights, index), broadcast(scalar_at(inputs, index))))
        odd = add(odd, mul(read(weights, index + 1), broadcast(scalar_at(inputs, index + 1))))
    return add(even, odd)


@inner
def add_matmul(outputs: Buffer, inputs: Buffer, block: Buffer, start: int, end: int) -> None:
    """outputs[start:end] += inputs[start:end] @ block. Two nodes at a time fill the registers."""
    for upper in range(start, end, 2):
        lower = min(upper + 1, end - 1)
        one, other = read(outputs, upper), read(outputs, lower)
        for lane in range(LANES):
            weights = read(block, lane)
            one = add(one, mul(weights, broadcast(scalar_at(inputs, upper * LANES + lane))))
            other = add(other, mul(weights, broadcast(scalar_at(inputs, lower * LANES + lane))))
        write(outputs, upper, one)
        write(outputs, lower, other)
