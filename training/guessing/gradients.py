"""Backpropagation: how the loss on some positions changes with each weight of the network."""

import math

from llvmlite import ir
from numba.extending import intrinsic

from minebot.solver.counting.workspace import record
from minebot.solver.guessing.network import (
    SUM_SCALE,
    add_matmul,
    affine,
    gather_messages,
    log_chance,
    policy,
)
from minebot.solver.guessing.search_state import (
    HEAD_SIZE,
    HIDDEN,
    KINDS,
    MAXIMA,
    NETWORK,
    NODE_VECTORS,
    ROUNDS,
    SUMS,
)
from minebot.solver.guessing.simd import (
    LANES,
    VECTOR,
    add,
    broadcast,
    mul,
    read,
    scalar_at,
    sub,
    write,
)
from minebot.solver.jit import inner, kernel
from training.guessing.samples import restore

# The vectors hold the gradients of the loss by the search's vectors of the same names.
BACK = record(
    gradients=NETWORK,
    transposed=NETWORK,  # the network with each block transposed
    embeddings=NODE_VECTORS,
    messages=NODE_VECTORS,
    linear=NODE_VECTORS,
    head=("f4", (HEAD_SIZE, LANES)),
    scale=("f4", (KINDS, LANES)),
    shift=("f4", (KINDS, LANES)),
)

_TEMPERATURE = 0.03  # guesses further behind than this hardly matter
_POLICY_WEIGHT = 0.5


@kernel
def add_gradients(searches, backs, samples, chosen, heads, report):
    """`heads` gets each position's head, and `report` its error and the regret of its policy."""
    search, back = searches[0], backs[0]
    for place, index in enumerate(chosen):
        position = samples.positions[index]
        restore(search, samples, position, back.scale, back.shift)
        chance = math.exp(min(log_chance(search), 0.5))
        # The gradient of the Poisson loss: its minimum is the mean label, however noisy.
        _through_head(search, back, (chance - position.label) * position.weight)
        _through_pools(search, back)
        regret = _through_policy(search, back, position) if position.move_count > 1 else math.nan
        for done in range(ROUNDS - 1, -1, -1):
            _through_round(search, back, done)
        _through_embedding(search, back)
        report[place, 0], report[place, 1] = chance - position.label, regret
        for vector in range(MAXIMA):
            write(heads, place * MAXIMA + vector, read(search.head, vector))


@inner
def _through_head(search, back, error):
    for place in range(HEAD_SIZE):
        write(back.head, place, mul(read(search.network.last, place), broadcast(error)))
        _add(back.gradients.last, place, mul(read(search.head, place), broadcast(error)))
    _add(back.gradients.last, HEAD_SIZE, broadcast(error))
    for place in range(HEAD_SIZE - 1, HIDDEN - 1, -1):
        gradient = where_above(read(search.head, place), broadcast(0), read(back.head, place))
        _add_layer_gradients(back.gradients.head[place - HIDDEN], search.head, place, gradient)
        write(back.linear, 0, gradient)
        for source in range(SUMS, place):
            block = back.transposed.head[place - HIDDEN].blocks[source]
            write(back.head, source, affine(back.head[source], block, back.linear, 1))


@inner
def _through_pools(search, back):
    of_sums, maxima = (
        mul(read(back.head, SUMS), broadcast(SUM_SCALE)),
        read(search.head, MAXIMA),
    )
    of_maxima = read(back.head, MAXIMA)
    for node in range(1, search.starts[KINDS]):
        # Of nodes that tie for a peak, the first takes all the gradient.
        unclaimed = where_above(maxima, read(search.embeddings[ROUNDS], node), of_maxima)
        write(back.embeddings, node, add(of_sums, sub(of_maxima, unclaimed)))
        of_maxima = unclaimed


@inner
def _through_policy(search, back, position):
    """Cross-entropy between the softmax of the merits and that of what the network expects."""
    expected_sum = true_sum = 0.0
    first, best, favourite, regret = position.moves[0], -math.inf, -math.inf, 0.0
    base = policy(search, first.node) - first.cost
    for rank in range(position.move_count):
        move = position.moves[rank]
        expected = policy(search, move.node) - move.cost - base
        expected_sum += _softened(expected)
        true_sum += _softened(move.log_merit - first.log_merit)
        best = max(best, move.log_merit)
        if expected > favourite:
            favourite, regret = expected, -move.log_merit
    for rank in range(position.move_count):
        move = position.moves[rank]
        error = _softened(policy(search, move.node) - move.cost - base) / expected_sum
        error -= _softened(move.log_merit - first.log_merit) / true_sum
        gradient = broadcast(error * _TEMPERATURE * _POLICY_WEIGHT)
        _add(back.gradients.policy, 0, mul(read(search.embeddings[ROUNDS], move.node), gradient))
        _add(back.embeddings, move.node, mul(read(search.network.policy, 0), gradient))
    return best + regret


@inner
def _softened(lead):
    return math.exp(min(max(lead / _TEMPERATURE, -20.0), 20.0))


@inner
def _through_round(search, back, done):
    for node in range(1, search.starts[KINDS]):
        gradient = read(back.embeddings, node)
        write(
            back.linear,
            node,
            where_above(read(search.linear[done + 1], node), broadcast(0), gradient),
        )
        write(back.embeddings, node, gradient if done + 1 < ROUNDS else broadcast(0))
        write(back.messages, node, broadcast(0))
    for kind in range(KINDS):
        start, end = search.starts[kind], search.starts[kind + 1]
        gradients, transposed = (
            back.gradients.rounds[done, kind],
            back.transposed.rounds[done, kind],
        )
        _add(gradients.bias, 0, _sum_of_nodes(back.linear, start, end))
        _add_block_gradients(gradients.blocks[0], search.embeddings[done], back.linear, start, end)
        _add_block_gradients(gradients.blocks[1], search.messages[done], back.linear, start, end)
        add_matmul(back.embeddings, back.linear, transposed.blocks[0], start, end)
        add_matmul(back.messages, back.linear, transposed.blocks[1], start, end)
    for node in range(1, search.starts[KINDS]):
        _add(
            back.embeddings, node, gather_messages(search, back.messages, node)
        )  # links go both ways


@inner
def _through_embedding(search, back):
    for node in range(1, search.starts[KINDS]):
        write(
            back.linear,
            node,
            where_above(read(search.linear[0], node), broadcast(0), read(back.embeddings, node)),
        )
    for kind in range(KINDS):
        start, end, gradients = (
            search.starts[kind],
            search.starts[kind + 1],
            back.gradients.first[kind],
        )
        _add(gradients.bias, 0, _sum_of_nodes(back.linear, start, end))
        _add_block_gradients(gradients.blocks[0], search.nodes, back.linear, start, end)
    shared = _sum_of_nodes(back.linear, 1, search.starts[KINDS])
    _add_layer_gradients(back.gradients.context, search.head, 1, shared)


@inner
def _add_layer_gradients(layer, inputs, vectors, gradient):
    _add(layer.bias, 0, gradient)
    for index in range(vectors * LANES):
        _add(layer.blocks, index, mul(gradient, broadcast(scalar_at(inputs, index))))


@inner
def _add_block_gradients(block, inputs, gradients, start, end):
    """block += inputs[start:end].T @ gradients[start:end], two of its rows at a time."""
    for lane in range(0, LANES if start < end else 0, 2):
        one, other = read(block, lane), read(block, lane + 1)
        for node in range(start, end):
            gradient, first = read(gradients, node), node * LANES + lane
            one = add(one, mul(gradient, broadcast(scalar_at(inputs, first))))
            other = add(other, mul(gradient, broadcast(scalar_at(inputs, first + 1))))
        write(block, lane, one)
        write(block, lane + 1, other)


@inner
def _sum_of_nodes(vectors, start, end):
    vector = broadcast(0)
    for node in range(start, end):
        vector = add(vector, read(vectors, node))
    return vector


@inner
def _add(floats, node, vector):
    write(floats, node, add(read(floats, node), vector))


@intrinsic
def where_above(_, one, other, kept):
    """`kept` in the lanes where `one` exceeds `other`, and 0 in the rest."""

    def emit(context, builder, signature, values):
        zeros = ir.Constant(values[2].type, None)
        return builder.select(builder.fcmp_ordered(">", *values[:2]), values[2], zeros)

    return VECTOR(one, other, kept), emit
