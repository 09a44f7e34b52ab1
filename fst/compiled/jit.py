"""The decorators that compile a function with numba and cache the result on disk.

kernel         may allocate arrays
inner_kernel   may not, and is faster to call
subroutine     is inlined in the kernels that call it
"""

import hashlib
import logging
import re
import sys
from collections.abc import Callable
from copy import copy
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching, codegen, compiler, event
from numba.core.runtime import rtsys
from numba.core.types import unliteral

Function = TypeVar("Function", bound=Callable[..., Any])

_SIGNS_OF_KERNELS = (b"compiled.jit import", b"# Kernel source")
"""A file that gives kernels a constant or a type, and defines none itself, has the comment."""
_OWN_IMPORT = re.compile(rb"^from ((?:\.|tagchain)[\w.]*) import", re.MULTILINE)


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
    options = {"_nrt": False, "error_model": "numpy", "forceinline": True, **unwrapped}
    compiled = numba.njit(pipeline_class=_SubroutineCompiler, **options)(function)
    # Numba would compile it again for each literal number that a caller passes.
    template = compiled.get_call_template
    compiled.get_call_template = lambda given, named: template([*map(unliteral, given)], named)
    return cast(Function, compiled)


class _UnfinishedLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """Code that is only ever inlined, so that its kernel alone need optimise and assemble it."""

    _codegen: Any

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True
        self._codegen = copy(self._codegen)
        self._codegen.set_env = lambda name, environment: None

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _SubroutineCompiler(compiler.Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _UnfinishedLibrary(self.state.targetctx.codegen(), function.__name__)
        return super().compile_extra(function)


def _compile(function: Function, **options: bool) -> Function:
    # Numba names the cache file after the function and watches only the function's own source,
    # so it would keep stale copies of kernels called in other files.
    function.__qualname__ += "_" + _source_digest(function.__module__)
    options |= {"nogil": True, "no_cfunc_wrapper": True}
    compiled = numba.njit(error_model="numpy", **options)(function)
    try:
        compiled._cache = _Cache(function)
    except RuntimeError:
        _NOTICE.message = (
            "Compiling, as every run must, since no cache folder can be written; "
            "to compile only once, set NUMBA_CACHE_DIR to a folder of your own."
        )
    return cast(Function, compiled)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it needs to compile, which is a third of our start."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


@cache
def _source_digest(module: str) -> str:
    """A digest of a module, and of all the kernel sources that it imports, directly or not."""
    found, waiting = set[str](), {module}
    while waiting:
        found |= waiting
        waiting = {name for each in waiting for name in _kernel_source(each)[1]} - found
    sources = b"".join(_kernel_source(name)[0] for name in sorted(found))
    return hashlib.sha256(sources).hexdigest()[:12]


@cache
def _kernel_source(module: str) -> tuple[bytes, list[str]]:
    """A module's text, and the modules of ours that it imports; nothing if it serves no kernel."""
    source = Path(str(sys.modules[module].__file__)).read_bytes()
    is_compiler = module.startswith(__name__.rpartition(".")[0])
    if not (is_compiler or any(sign in source for sign in _SIGNS_OF_KERNELS)):
        return b"", []
    package = sys.modules[module].__package__
    return source, [resolve_name(name.decode(), package) for name in _OWN_IMPORT.findall(source)]


class _CompilationNotice(event.Listener):  # type: ignore[misc]
    given = False
    message = "Compiling for this machine; later runs start from the cached result."

    def on_start(self, compilation: Any) -> None:
        if not self.given and compilation.data["dispatcher"].__module__.startswith("tagchain."):
            self.given = True
            logging.getLogger("tagchain").info(self.message)

    def on_end(self, compilation: Any) -> None:
        pass


_NOTICE = _CompilationNotice()
event.register("numba:compile", _NOTICE)
