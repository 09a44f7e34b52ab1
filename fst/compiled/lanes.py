"""Arithmetic on thirty-two 16-bit scores at once, for compiled code only.

Rows of scores are too short for the compiler to vectorise loops over them well. Here a run of
lanes is a value that stays in registers. Offsets count elements from the start of a contiguous
array, whatever its shape, and are not checked.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.cpython.unsafe import numbers
from numba.extending import intrinsic, models, register_model
from numpy.typing import NDArray

LANES = 32
Lanes = Any
_SCORE = ir.IntType(16)
_VECTOR = ir.VectorType(_SCORE, LANES)


class _LanesType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Lanes")


register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))
_LANES = _LanesType()


def padded(size: int) -> int:
    return -(-size // LANES) * LANES


def aligned_zeros(rows: int, width: int) -> NDArray[np.int16]:
    """Return rows of scores in which no run of lanes straddles two lines of the cache."""
    scores = np.zeros(rows * width + LANES, np.int16)
    start = -scores.ctypes.data // scores.itemsize % LANES
    return scores[start : start + rows * width].reshape(rows, width)


def _address(context: Any, builder: Any, kind: Any, array: Any, offset: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), _VECTOR.as_pointer())


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def _typed_load(typing_context: Any, array: Any, offset: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, array, *arguments), align=2)

    return _LANES(array, types.intp), generate


def _typed_store(typing_context: Any, array: Any, offset: Any, lanes: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        builder.store(arguments[2], _address(context, builder, array, *arguments[:2]), align=2)
        return context.get_dummy_value()

    return types.none(array, types.intp, _LANES), generate


def _unary(signature: Any, emit: Callable[[Any, Any], Any]) -> Any:
    def typed(typing_context: Any, operand: Any) -> Any:
        return signature, lambda context, builder, _, operands: emit(builder, *operands)

    return intrinsic(typed)


def _binary(result: Any, emit: Callable[[Any, Any, Any], Any]) -> Any:
    def typed(typing_context: Any, left: Any, right: Any) -> Any:
        return result(_LANES, _LANES), lambda context, builder, _, both: emit(builder, *both)

    return intrinsic(typed)


def _repeat(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))


def _compare(builder: Any, left: Any, right: Any) -> Any:
    flags = builder.icmp_signed(">=", left, right)
    return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))


load: Callable[[Any, int], Lanes] = intrinsic(_typed_load)
store: Callable[[Any, int, Lanes], None] = intrinsic(_typed_store)
repeated: Callable[[int], Lanes] = _unary(_LANES(types.int16), _repeat)
plus: Callable[[Lanes, Lanes], Lanes] = _binary(_LANES, ir.IRBuilder.add)
times: Callable[[Lanes, Lanes], Lanes] = _binary(_LANES, ir.IRBuilder.mul)
larger: Callable[[Lanes, Lanes], Lanes] = _binary(
    _LANES, lambda builder, *both: _call(builder, f"llvm.smax.v{LANES}i16", _VECTOR, *both)
)
largest: Callable[[Lanes], int] = _unary(
    types.int16(_LANES),
    lambda builder, lanes: _call(builder, f"llvm.vector.reduce.smax.v{LANES}i16", _SCORE, lanes),
)
at_least: Callable[[Lanes, Lanes], int] = _binary(types.int64, _compare)
"""A bit for each lane in which the first is at least the second."""
trailing_zeros: Callable[[int], int] = numbers.trailing_zeros
"""The place of the lowest bit that is set."""
