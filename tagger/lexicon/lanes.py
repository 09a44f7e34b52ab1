"""Arithmetic on sixteen 16-bit scores at once, for compiled code only.

Rows of scores are too short for the compiler to vectorise loops over them well. Offsets count
elements from the start of a contiguous array, whatever its shape, and are not checked.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 16
_SCORE = ir.IntType(16)
_VECTOR = ir.VectorType(_SCORE, LANES)


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _typed_add(typing_context: Any, into: Any, at: Any, row: Any, start: Any, factor: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _address(context, builder, into, *arguments[0:2])
        source = _address(context, builder, row, *arguments[2:4])
        zeros = ir.Constant(ir.VectorType(ir.IntType(32), LANES), None)
        first = builder.insert_element(_VECTOR(None), arguments[4], ir.IntType(32)(0))
        factors = builder.shuffle_vector(first, first, zeros)
        product = builder.mul(builder.load(source, align=2), factors)
        builder.store(builder.add(builder.load(target, align=2), product), target, align=2)
        return context.get_dummy_value()

    return types.none(into, types.intp, row, types.intp, types.int16), generate


def _typed_max(typing_context: Any, row: Any, start: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        kind, name = ir.FunctionType(_SCORE, [_VECTOR]), f"llvm.vector.reduce.smax.v{LANES}i16"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(
            function, [builder.load(_address(context, builder, row, *arguments), align=2)]
        )

    return types.int16(row, types.intp), generate


add_lanes: Callable[[Any, int, Any, int, int], None] = intrinsic(_typed_add)
"""add_lanes(into, at, row, start, factor): into[at:][:16] += factor * row[start:][:16]"""

max_of_lanes: Callable[[Any, int], int] = intrinsic(_typed_max)
"""max_of_lanes(row, start): max(row[start:][:16])"""
