"""Ask the processor for an array element ahead of its use. Numba has no such function."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


def _typed_prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        integer = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, integer, integer, integer])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for_reading, every_cache_level, as_data = integer(0), integer(3), integer(1)
        builder.call(function, [address, for_reading, every_cache_level, as_data])
        return context.get_dummy_value()

    return types.none(array, types.intp), generate


prefetch: Callable[[Any, int], None] = intrinsic(_typed_prefetch)
"""For compiled code only. An index past the array is harmless."""
