"""Arithmetic on sixteen 16-bit scores at once, for compiled code only.

Rows of scores are too short for the compiler to vectorise loops over them well. Offsets count
elements from the start of a contiguous array, whatever its shape, and are not checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic

LANES = 16
_SCORE = ir.IntType(16)
_VECTOR = ir.VectorType(_SCORE, LANES)


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _lanes_before(builder: Any, start: Any, end: Any) -> Any:
    room = _spread(builder, builder.trunc(builder.sub(end, start), _SCORE))
    return builder.icmp_signed("<", _VECTOR(list(range(LANES))), room)


def _bits(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


def _typed_add(typing_context: Any, into: Any, at: Any, row: Any, start: Any, factor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _address(context, builder, into, *arguments[0:2])
        source = _address(context, builder, row, *arguments[2:4])
        product = builder.mul(builder.load(source, align=2), _spread(builder, arguments[4]))
        builder.store(builder.add(builder.load(target, align=2), product), target, align=2)
        return context.get_dummy_value()

    return types.none(into, types.intp, row, types.intp, types.int16), generate


def _typed_max(typing_context: Any, row: Any, start: Any, end: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scores = builder.load(_address(context, builder, row, *arguments[0:2]), align=2)
        lowest = _VECTOR([-(1 << 15)] * LANES)
        scores = builder.select(_lanes_before(builder, *arguments[1:3]), scores, lowest)
        kind, name = ir.FunctionType(_SCORE, [_VECTOR]), f"llvm.vector.reduce.smax.v{LANES}i16"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), [scores])

    return types.int16(row, types.intp, types.intp), generate


def _typed_at_least(typing_context: Any, row: Any, start: Any, end: Any, floor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scores = builder.load(_address(context, builder, row, *arguments[0:2]), align=2)
        high = builder.icmp_signed(">=", scores, _spread(builder, arguments[3]))
        return _bits(builder, builder.and_(high, _lanes_before(builder, *arguments[1:3])))

    return types.int64(row, types.intp, types.intp, types.int16), generate


def _typed_not_zero(typing_context: Any, row: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        scores = builder.load(_address(context, builder, row, *arguments), align=2)
        return _bits(builder, builder.icmp_signed("!=", scores, _VECTOR(None)))

    return types.int64(row, types.intp), generate


trailing_zeros: Callable[[int], int] = numbers.trailing_zeros
"""trailing_zeros(bits): the place of the lowest bit that is set"""

add_lanes: Callable[[Any, int, Any, int, int], None] = intrinsic(_typed_add)
"""add_lanes(into, at, row, start, factor): into[at:][:16] += factor * row[start:][:16]"""

max_of_lanes: Callable[[Any, int, int], int] = intrinsic(_typed_max)
"""max_of_lanes(row, start, end): max(row[start:end][:16])"""

lanes_at_least: Callable[[Any, int, int, int], int] = intrinsic(_typed_at_least)
"""lanes_at_least(row, start, end, floor): a bit for each of row[start:end][:16] >= floor"""

lanes_not_zero: Callable[[Any, int], int] = intrinsic(_typed_not_zero)
"""lanes_not_zero(row, start): a bit for each of row[start:][:16] != 0"""
