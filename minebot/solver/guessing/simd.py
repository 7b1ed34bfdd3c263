"""SIMD vectors of 32 floats, for use inside kernels. No index is checked.

Numba has no such type, and its loops over short arrays are several times slower. Any record or
array of floats can be read as a row of vectors. Operations keep one order and are never fused, so
every processor gives the same bits.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 32

Vector = Any
Buffer = Any
"""A record or an array that holds nothing but 32-bit floats."""

_FLOAT, _LANE = ir.FloatType(), ir.IntType(32)
_MACHINE_VECTOR = ir.VectorType(_FLOAT, LANES)
_ZEROS = ir.Constant(_MACHINE_VECTOR, None)


class _VectorType(types.Type):  # type: ignore[misc]
    pass


VECTOR = _VectorType("lanes")
register_model(_VectorType)(lambda data, kind: models.PrimitiveModel(data, kind, _MACHINE_VECTOR))
_operation: Callable[[Callable[..., Any]], Callable[..., Any]] = intrinsic


@_operation
def scalar_at(_: Any, floats: Buffer, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, _FLOAT))

    return types.float32(floats, types.intp), emit


@_operation
def read(_: Any, floats: Buffer, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values, _MACHINE_VECTOR), align=4)

    return VECTOR(floats, types.intp), emit


@_operation
def write(_: Any, floats: Buffer, index: Any, vector: Vector) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[2], _address(context, builder, signature, values, _MACHINE_VECTOR), 4)
        return context.get_dummy_value()

    return types.void(floats, types.intp, VECTOR), emit


@_operation
def broadcast(_: Any, number: Any) -> Any:
    """The number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(_ZEROS, values[0], _LANE(0))
        return builder.shuffle_vector(first, first, ir.Constant(ir.VectorType(_LANE, LANES), None))

    return VECTOR(types.float32), emit


@_operation
def add(_: Any, one: Vector, other: Vector) -> Any:
    return VECTOR(one, other), lambda _, builder, __, values: builder.fadd(*values)


@_operation
def sub(_: Any, one: Vector, other: Vector) -> Any:
    return VECTOR(one, other), lambda _, builder, __, values: builder.fsub(*values)


@_operation
def mul(_: Any, one: Vector, other: Vector) -> Any:
    return VECTOR(one, other), lambda _, builder, __, values: builder.fmul(*values)


@_operation
def maximum(_: Any, one: Vector, other: Vector) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return VECTOR(one, other), emit


@_operation
def relu(_: Any, vector: Vector) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", values[0], _ZEROS), values[0], _ZEROS)

    return VECTOR(vector), emit


@_operation
def sum_lanes(_: Any, vector: Vector) -> Any:
    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        terms = [builder.extract_element(values[0], _LANE(lane)) for lane in range(LANES)]
        while len(terms) > 1:
            half = len(terms) // 2
            terms = list(map(builder.fadd, terms[:half], terms[half:]))
        return terms[0]

    return types.float32(vector), emit


def _address(context: Any, builder: Any, signature: Any, values: Any, item: Any) -> Any:
    """Of the item at the index `values[1]` in the floats `values[0]`."""
    start = values[0]
    if isinstance(signature.args[0], types.Array):
        start = context.make_array(signature.args[0])(context, builder, start).data
    return builder.gep(builder.bitcast(start, item.as_pointer()), [values[1]])
