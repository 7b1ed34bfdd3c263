"""A small graph network, fitted to self-play: the chance to win, and which guesses look best.

Each row of the description becomes a vector. In each round a row's vector is updated from itself
and the sum of its neighbours'. The sums and the maxima of the last vectors join the numbers for the
whole position, and the head turns them into the logarithm of the chance.
"""

import math

from minebot.solver.guessing.lanes import (
    LANES,
    Floats,
    Vector,
    fetch,
    larger,
    minus,
    number_in,
    plus,
    spread,
    store,
    times,
    total,
)
from minebot.solver.guessing.mind import (
    HEAD_SIZE,
    HIDDEN,
    KINDS,
    NETWORK,
    PEAKS,
    ROUNDS,
    SUMS,
    WHOLE,
    Mind,
)
from minebot.solver.jit import inner

SUM_SCALE, NEAR_SCALE = 0.0625, 0.25
_VECTORS = NETWORK.itemsize // (4 * LANES)


@inner
def choose_network(mind: Mind, is_ending: bool) -> None:
    for index in range(_VECTORS):
        store(mind.network, index, fetch(mind.networks[int(is_ending)], index))


@inner
def judge(mind: Mind) -> float:
    """The chance to win from the position just described."""
    return math.exp(min(max(log_chance(mind), -50.0), 0.0))


@inner
def appeal(mind: Mind, row: int) -> float:
    """After `judge`: how much better a guess is than it first seems, as a share of the chance."""
    return float(total(times(fetch(mind.own[ROUNDS], row), fetch(mind.network.appeal, 0))))


@inner
def set_scale(mind: Mind) -> None:
    """Note how far the described position exceeds any seen in training, as a huge board does.

    Positions that follow from it are judged with that excess taken off, so they stay comparable.
    """
    for place in range(PEAKS):
        store(mind.excess, place, spread(0))
        _summarise(mind)
        beyond = minus(fetch(mind.head, place), fetch(mind.network.ceiling, place))
        store(mind.excess, place, larger(beyond, spread(0)))


@inner
def log_chance(mind: Mind) -> float:
    network = mind.network
    _summarise(mind)
    for place in range(HIDDEN, HEAD_SIZE):
        layer = network.head[place - HIDDEN]
        signal = product(layer.bias, layer.blocks, mind.head, place)
        store(mind.head, place, larger(signal, spread(0)))
    terms = fetch(network.last, HEAD_SIZE)
    for place in range(HEAD_SIZE):
        terms = plus(terms, times(fetch(mind.head, place), fetch(network.last, place)))
    return float(total(terms))


@inner
def _summarise(mind: Mind) -> None:
    whole = minus(fetch(mind.whole, 0), fetch(mind.network.centre, 0))
    store(mind.head, WHOLE, minus(whole, fetch(mind.excess, WHOLE)))
    _embed(mind)
    for done in range(ROUNDS):
        _confer(mind, done)
    sums = peaks = spread(0)
    for row in range(1, mind.starts[KINDS]):
        signal = fetch(mind.own[ROUNDS], row)
        sums, peaks = plus(sums, signal), larger(peaks, signal)
    store(mind.head, SUMS, minus(times(sums, spread(SUM_SCALE)), fetch(mind.excess, SUMS)))
    store(mind.head, PEAKS, peaks)


@inner
def _embed(mind: Mind) -> None:
    """Each row's first vector, from its own numbers and those of the whole position."""
    raw, setting = mind.raw[0], mind.network.setting
    shared = product(setting.bias, setting.blocks, mind.head, 1)
    for kind in range(KINDS):
        layer, start, end = mind.network.first[kind], mind.starts[kind], mind.starts[kind + 1]
        for row in range(start, end):
            store(raw, row, plus(shared, fetch(layer.bias, 0)))
        add_products(raw, mind.rows, layer.blocks[0], start, end)
    for row in range(1, mind.starts[KINDS]):
        store(mind.own[0], row, larger(fetch(raw, row), spread(0)))


@inner
def _confer(mind: Mind, done: int) -> None:
    """One round. Its result is added to each vector, except that the last replaces it."""
    own, near, raw = mind.own[done], mind.near[done], mind.raw[done + 1]
    for kind in range(KINDS):
        layer = mind.network.rounds[done, kind]
        start, end = mind.starts[kind], mind.starts[kind + 1]
        for row in range(start, end):
            store(near, row, around(mind, own, row))
            store(raw, row, fetch(layer.bias, 0))
        add_products(raw, own, layer.blocks[0], start, end)
        add_products(raw, near, layer.blocks[1], start, end)
    for row in range(1, mind.starts[KINDS]):
        kept = fetch(own, row) if done + 1 < ROUNDS else spread(0)
        store(mind.own[done + 1], row, plus(kept, larger(fetch(raw, row), spread(0))))


@inner
def around(mind: Mind, sheet: Floats, row: int) -> Vector:
    """The scaled sum of the vectors of a row's neighbours."""
    signal = fetch(sheet, mind.links[row, 0])
    for index in range(1, 8):
        signal = plus(signal, fetch(sheet, mind.links[row, index]))
    return times(signal, spread(NEAR_SCALE))


@inner
def product(bias: Floats, weights: Floats, inputs: Floats, vectors: int) -> Vector:
    """bias + inputs @ weights, for so many vectors of inputs laid end to end."""
    even, odd = fetch(bias, 0), spread(0)
    for index in range(0, vectors * LANES, 2):
        even = plus(even, times(fetch(weights, index), spread(number_in(inputs, index))))
        odd = plus(odd, times(fetch(weights, index + 1), spread(number_in(inputs, index + 1))))
    return plus(even, odd)


@inner
def add_products(outputs: Floats, inputs: Floats, block: Floats, start: int, end: int) -> None:
    """outputs[start:end] += inputs[start:end] @ block. Two rows at a time fill the registers."""
    for upper in range(start, end, 2):
        lower = min(upper + 1, end - 1)
        one, other = fetch(outputs, upper), fetch(outputs, lower)
        for lane in range(LANES):
            weights = fetch(block, lane)
            one = plus(one, times(weights, spread(number_in(inputs, upper * LANES + lane))))
            other = plus(other, times(weights, spread(number_in(inputs, lower * LANES + lane))))
        store(outputs, upper, one)
        store(outputs, lower, other)
