"""The decorators that compile a function with numba and cache the result on disk."""

import hashlib
import logging
import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that may allocate arrays. It runs without the GIL."""
    return _compile(function)


def inner_kernel(function: Function) -> Function:
    """Compile a function that neither allocates nor returns an array.

    Numba then counts no references to its arguments, which in an inner loop costs more
    than the work.
    """
    return _compile(function, _nrt=False)


def subroutine(function: Function) -> Function:
    """An inner kernel that only compiled code may call, which halves its time to compile.

    It is inlined in its callers, since a call would copy every field of every array.
    """
    unwrapped = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    compiler = numba.njit(_nrt=False, error_model="numpy", forceinline=True, **unwrapped)
    return cast(Function, compiler(function))


def _compile(function: Function, **options: bool) -> Function:
    # Numba names the cache file after the function and watches only the function's own source,
    # so it would keep stale copies of kernels called in other files.
    function.__qualname__ += "_" + _source_digest(function.__module__)
    compiler = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    return cast(Function, compiler(function))


@cache
def _source_digest(module: str) -> str:
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    imported = re.findall(rb"^from (tagchain\.[\w.]+) import", source, re.MULTILINE)
    digests = "".join(_source_digest(name.decode()) for name in imported)
    return hashlib.sha256(source + digests.encode()).hexdigest()[:12]


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    given = False

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith("tagchain."):
            self.given = True
            logging.getLogger("tagchain").info(
                "Compiling for this machine; later runs start from the cached result."
            )

    def on_end(self, compilation: Any) -> None:
        pass


event.register("numba:compile", _CompilationNotice())
