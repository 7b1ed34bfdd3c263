"""Labelled positions, stored as their features."""

from typing import NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from minebot.solver.guessing.search_state import KINDS
from minebot.solver.guessing.simd import LANES, VECTOR, mul, read, scalar_at, sub, write
from minebot.solver.jit import inner

NODE_SCALE = 65535.0
MOST_MOVES = 8

_MOVE = np.dtype([("node", "i4"), ("cost", "f4"), ("log_merit", "f4")])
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


@inner
def restore(search, samples, position, scale, shift):
    """Load a stored position's features, with each kind of node scaled and shifted."""
    write(search.graph, 0, read(position.graph, 0))
    for kind in range(KINDS + 1):
        search.starts[kind] = position.starts[kind]
    for kind in range(KINDS):
        for node in range(search.starts[kind], search.starts[kind + 1]):
            place = position.first_node + node
            scaled = mul(_as_floats(samples.nodes, place), read(scale, kind))
            write(search.nodes, node, sub(scaled, read(shift, kind)))
            for index in range(8):
                search.links[node, index] = samples.links[place, index]


@intrinsic
def _as_floats(_, nodes, place):
    def emit(context, builder, signature, values):
        start = context.make_array(nodes)(context, builder, values[0]).data
        first = builder.bitcast(start, ir.VectorType(ir.IntType(16), LANES).as_pointer())
        whole_numbers = builder.load(builder.gep(first, [values[1]]), align=2)
        return builder.uitofp(whole_numbers, ir.VectorType(ir.FloatType(), LANES))

    return VECTOR(nodes, types.intp), emit
