"""The chance to win from a position, as judged by a small network fitted to self-play.

Each row of the description passes through two layers. The sums and the maxima of the results join
the numbers for the whole position, and two more layers give the logarithm of the chance.
"""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from minebot.solver.guessing.mind import NARROW, SUMMARY, WHOLE_INPUTS, Mind
from minebot.solver.jit import inner

SUM_SCALE = 0.125


@inner
def judge(mind: Mind) -> float:
    """The chance to win from the position just described."""
    summarise(mind)
    network = mind.network
    log_chance = network.last.bias[0] + network.direct.bias[0]
    for index in range(SUMMARY):
        mind.summary[index] -= mind.excess[index]
        log_chance += mind.summary[index] * network.direct.weights[index, 0]
    _apply(network.first, mind.summary, mind.wide)
    _apply(network.second, mind.wide, mind.narrow)
    for index in range(NARROW):
        log_chance += mind.narrow[index] * network.last.weights[index, 0]
    return math.exp(min(max(log_chance, -50.0), 0.0))


@inner
def set_scale(mind: Mind) -> None:
    """Note how far the described position exceeds any seen in training, as a huge board does.

    Positions that follow from it are judged with that excess taken off, so they stay comparable.
    """
    summarise(mind)
    for index in range(SUMMARY):
        mind.excess[index] = max(mind.summary[index] - mind.network.ceiling[index], 0)


@inner
def summarise(mind: Mind) -> None:
    for index in range(NARROW):
        mind.sums[index] = mind.peaks[index] = 0
    for row in range(mind.row_count):
        _apply(mind.network.cell_first, mind.rows[row], mind.wide)
        _apply(mind.network.cell_second, mind.wide, mind.narrow)
        for index in range(NARROW):
            signal, peak = mind.narrow[index], mind.peaks[index]
            mind.sums[index] += signal
            mind.peaks[index] = signal if signal > peak else peak
    for index in range(WHOLE_INPUTS):
        mind.summary[index] = number_in(mind.whole, index)
    for index in range(NARROW):
        mind.summary[WHOLE_INPUTS + index] = mind.sums[index] * SUM_SCALE
        mind.summary[WHOLE_INPUTS + NARROW + index] = mind.peaks[index]


@intrinsic  # type: ignore[untyped-decorator]
def _apply(_: Any, layer: Any, inputs: Any, outputs: Any) -> Any:
    """outputs = max(inputs @ layer.weights + layer.bias, 0), with the sums in vector registers.

    The additions keep one order and are never fused, so that every processor gives the same bits.
    """
    rows, columns = layer.typeof("weights").shape
    vector = ir.VectorType(ir.FloatType(), columns)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def floats(argument: int, offset: int, kind: Any) -> Any:
            pointer = values[argument]
            if isinstance(signature.args[argument], types.Array):
                pointer = context.make_array(signature.args[argument])(
                    context, builder, pointer
                ).data
            return cgutils.pointer_add(builder, pointer, 4 * offset, kind.as_pointer())

        zero, lanes = ir.Constant(vector, None), ir.VectorType(ir.IntType(32), columns)
        sums = [builder.load(floats(0, rows * columns, vector), align=4), zero]
        for row in range(rows):
            value = builder.load(floats(1, row, ir.FloatType()), align=4)
            spread = builder.insert_element(zero, value, ir.IntType(32)(0))
            spread = builder.shuffle_vector(spread, zero, ir.Constant(lanes, None))
            weights = builder.load(floats(0, row * columns, vector), align=4)
            sums[row % 2] = builder.fadd(sums[row % 2], builder.fmul(spread, weights))
        total = builder.fadd(*sums)
        positive = builder.select(builder.fcmp_ordered(">", total, zero), total, zero)
        builder.store(positive, floats(2, 0, vector), align=4)
        return context.get_dummy_value()

    return types.void(layer, inputs, outputs), generate


@intrinsic  # type: ignore[untyped-decorator]
def number_in(_: Any, numbers: Any, index: Any) -> Any:
    """A field of a record of floats, by its position."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.bitcast(values[0], ir.FloatType().as_pointer())
        return builder.load(builder.gep(first, [values[1]]))

    return types.float32(numbers, types.intp), generate
