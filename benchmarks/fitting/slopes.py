"""Backpropagation: how the loss on some positions changes with each weight of the network."""

import math

from benchmarks.fitting.samples import restore
from minebot.solver.counting.memory import record
from minebot.solver.guessing.lanes import (
    LANES,
    fetch,
    minus,
    number_in,
    plus,
    spread,
    store,
    times,
    where_above,
)
from minebot.solver.guessing.mind import (
    HEAD_SIZE,
    HIDDEN,
    KINDS,
    NETWORK,
    PEAKS,
    ROUNDS,
    SHEET,
    SUMS,
)
from minebot.solver.guessing.network import (
    SUM_SCALE,
    add_products,
    appeal,
    around,
    log_chance,
    product,
)
from minebot.solver.jit import inner, kernel

# `own`, `near`, `raw` and `head` hold the slope of the loss by the mind's vectors of those names.
BACK = record(
    slopes=NETWORK,
    turned=NETWORK,  # the network with each block transposed
    own=SHEET,
    near=SHEET,
    raw=SHEET,
    head=("f4", (HEAD_SIZE, LANES)),
    scale=("f4", (KINDS, LANES)),
    shift=("f4", (KINDS, LANES)),
)

_TEMPERATURE = 0.03  # guesses further behind than this hardly matter
_APPEAL_WEIGHT = 0.5


@kernel
def add_slopes(minds, backs, samples, chosen, heads, report):
    """`heads` gets each position's head, and `report` its error and the regret of its appeal."""
    mind, back = minds[0], backs[0]
    for place, index in enumerate(chosen):
        position = samples.positions[index]
        restore(mind, samples, position, back.scale, back.shift)
        chance = math.exp(min(log_chance(mind), 0.5))
        # The slope of the Poisson loss: its minimum is the mean label, however noisy.
        _through_head(mind, back, (chance - position.label) * position.weight)
        _through_pools(mind, back)
        regret = _through_appeal(mind, back, position) if position.move_count > 1 else math.nan
        for done in range(ROUNDS - 1, -1, -1):
            _through_round(mind, back, done)
        _through_embedding(mind, back)
        report[place, 0], report[place, 1] = chance - position.label, regret
        for vector in range(PEAKS):
            store(heads, place * PEAKS + vector, fetch(mind.head, vector))


@inner
def _through_head(mind, back, error):
    for place in range(HEAD_SIZE):
        store(back.head, place, times(fetch(mind.network.last, place), spread(error)))
        _add(back.slopes.last, place, times(fetch(mind.head, place), spread(error)))
    _add(back.slopes.last, HEAD_SIZE, spread(error))
    for place in range(HEAD_SIZE - 1, HIDDEN - 1, -1):
        slope = where_above(fetch(mind.head, place), spread(0), fetch(back.head, place))
        _add_layer_slopes(back.slopes.head[place - HIDDEN], mind.head, place, slope)
        store(back.raw, 0, slope)
        for source in range(SUMS, place):
            block = back.turned.head[place - HIDDEN].blocks[source]
            store(back.head, source, product(back.head[source], block, back.raw, 1))


@inner
def _through_pools(mind, back):
    of_sums, peaks = times(fetch(back.head, SUMS), spread(SUM_SCALE)), fetch(mind.head, PEAKS)
    of_peaks = fetch(back.head, PEAKS)
    for row in range(1, mind.starts[KINDS]):
        # Of rows that tie for a peak, the first takes all the slope.
        unclaimed = where_above(peaks, fetch(mind.own[ROUNDS], row), of_peaks)
        store(back.own, row, plus(of_sums, minus(of_peaks, unclaimed)))
        of_peaks = unclaimed


@inner
def _through_appeal(mind, back, position):
    """Cross-entropy between the softmax of the merits and that of what the network expects."""
    expected_sum = true_sum = 0.0
    first, best, favourite, regret = position.moves[0], -math.inf, -math.inf, 0.0
    base = appeal(mind, first.row) - first.cost
    for rank in range(position.move_count):
        move = position.moves[rank]
        expected = appeal(mind, move.row) - move.cost - base
        expected_sum += _softened(expected)
        true_sum += _softened(move.log_merit - first.log_merit)
        best = max(best, move.log_merit)
        if expected > favourite:
            favourite, regret = expected, -move.log_merit
    for rank in range(position.move_count):
        move = position.moves[rank]
        error = _softened(appeal(mind, move.row) - move.cost - base) / expected_sum
        error -= _softened(move.log_merit - first.log_merit) / true_sum
        slope = spread(error * _TEMPERATURE * _APPEAL_WEIGHT)
        _add(back.slopes.appeal, 0, times(fetch(mind.own[ROUNDS], move.row), slope))
        _add(back.own, move.row, times(fetch(mind.network.appeal, 0), slope))
    return best + regret


@inner
def _softened(lead):
    return math.exp(min(max(lead / _TEMPERATURE, -20.0), 20.0))


@inner
def _through_round(mind, back, done):
    for row in range(1, mind.starts[KINDS]):
        slope = fetch(back.own, row)
        store(back.raw, row, where_above(fetch(mind.raw[done + 1], row), spread(0), slope))
        store(back.own, row, slope if done + 1 < ROUNDS else spread(0))
        store(back.near, row, spread(0))
    for kind in range(KINDS):
        start, end = mind.starts[kind], mind.starts[kind + 1]
        slopes, turned = back.slopes.rounds[done, kind], back.turned.rounds[done, kind]
        _add(slopes.bias, 0, _sum_of_rows(back.raw, start, end))
        _add_block_slopes(slopes.blocks[0], mind.own[done], back.raw, start, end)
        _add_block_slopes(slopes.blocks[1], mind.near[done], back.raw, start, end)
        add_products(back.own, back.raw, turned.blocks[0], start, end)
        add_products(back.near, back.raw, turned.blocks[1], start, end)
    for row in range(1, mind.starts[KINDS]):
        _add(back.own, row, around(mind, back.near, row))  # links go both ways


@inner
def _through_embedding(mind, back):
    for row in range(1, mind.starts[KINDS]):
        store(back.raw, row, where_above(fetch(mind.raw[0], row), spread(0), fetch(back.own, row)))
    for kind in range(KINDS):
        start, end, slopes = mind.starts[kind], mind.starts[kind + 1], back.slopes.first[kind]
        _add(slopes.bias, 0, _sum_of_rows(back.raw, start, end))
        _add_block_slopes(slopes.blocks[0], mind.rows, back.raw, start, end)
    shared = _sum_of_rows(back.raw, 1, mind.starts[KINDS])
    _add_layer_slopes(back.slopes.setting, mind.head, 1, shared)


@inner
def _add_layer_slopes(layer, inputs, vectors, slope):
    _add(layer.bias, 0, slope)
    for index in range(vectors * LANES):
        _add(layer.blocks, index, times(slope, spread(number_in(inputs, index))))


@inner
def _add_block_slopes(block, inputs, slopes, start, end):
    """block += inputs[start:end].T @ slopes[start:end], two of its rows at a time."""
    for lane in range(0, LANES if start < end else 0, 2):
        one, other = fetch(block, lane), fetch(block, lane + 1)
        for row in range(start, end):
            slope, first = fetch(slopes, row), row * LANES + lane
            one = plus(one, times(slope, spread(number_in(inputs, first))))
            other = plus(other, times(slope, spread(number_in(inputs, first + 1))))
        store(block, lane, one)
        store(block, lane + 1, other)


@inner
def _sum_of_rows(sheet, start, end):
    vector = spread(0)
    for row in range(start, end):
        vector = plus(vector, fetch(sheet, row))
    return vector


@inner
def _add(floats, row, vector):
    store(floats, row, plus(fetch(floats, row), vector))
