"""Labelled positions, stored as the network is told of them."""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from minebot.solver.guessing.lanes import LANES, VECTOR, fetch, minus, number_in, store, times
from minebot.solver.guessing.mind import KINDS
from minebot.solver.jit import inner

ROW_SCALE = 65535.0
MOST_MOVES = 8

_MOVE = np.dtype([("row", "i4"), ("cost", "f4"), ("log_merit", "f4")])
_POSITION = np.dtype(
    [
        ("whole", "f4", LANES),
        ("first_row", "i8"),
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
    rows: np.ndarray
    links: np.ndarray


def room_for(positions: int, rows: int) -> Samples:
    return Samples(
        np.zeros(positions, _POSITION),
        np.empty((rows, LANES), np.uint16),
        np.empty((rows, 8), np.uint16),
    )


@inner
def record(mind, samples, count, weight):
    """Store the position just described, as yet without a label. Gives the new count."""
    position = samples.positions[count]
    store(position.whole, 0, fetch(mind.whole, 0))
    for kind in range(KINDS + 1):
        position.starts[kind] = mind.starts[kind]
    for row in range(1, mind.row_count):
        place = position.first_row + row
        for lane in range(LANES):
            samples.rows[place, lane] = min(max(number_in(mind.rows[row], lane), 0), 1) * ROW_SCALE
        for index in range(8):
            samples.links[place, index] = mind.links[row, index]
    position.weight = weight
    samples.positions[count + 1].first_row = position.first_row + mind.row_count - 1
    return count + 1


@inner
def restore(mind, samples, position, scale, shift):
    """Describe a stored position again, with each kind of row scaled and shifted."""
    store(mind.whole, 0, fetch(position.whole, 0))
    for kind in range(KINDS + 1):
        mind.starts[kind] = position.starts[kind]
    for kind in range(KINDS):
        for row in range(mind.starts[kind], mind.starts[kind + 1]):
            place = position.first_row + row
            scaled = times(_as_floats(samples.rows, place), fetch(scale, kind))
            store(mind.rows, row, minus(scaled, fetch(shift, kind)))
            for index in range(8):
                mind.links[row, index] = samples.links[place, index]


@intrinsic
def _as_floats(_, rows, place):
    def emit(context, builder, signature, values):
        start = context.make_array(rows)(context, builder, values[0]).data
        first = builder.bitcast(start, ir.VectorType(ir.IntType(16), LANES).as_pointer())
        whole_numbers = builder.load(builder.gep(first, [values[1]]), align=2)
        return builder.uitofp(whole_numbers, ir.VectorType(ir.FloatType(), LANES))

    return VECTOR(rows, types.intp), emit
