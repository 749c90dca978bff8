"""Keeping a function's machine code in the project's cache, and taking its LLVM IR."""

import hashlib
import logging
import pickle
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.serialize import dumps

from ..cache import fetch, store


class _MachineCode(NullCache):
    """Numba's own cache watches one source file, and runs whatever a damaged file holds."""

    def __init__(self, function: Callable[..., Any], digest: str, allocates: bool) -> None:
        self.function, self.digest, self.allocates = function, digest, allocates

    def _name(self, signature: Any, codegen: Any) -> str:
        about = (
            self.function.__module__,
            self.function.__qualname__,
            signature,
            codegen.magic_tuple(),
        )
        key = hashlib.sha256(repr(about).encode()).hexdigest()[:16]
        return f"kernels-{self.digest}/{self.function.__name__.strip('<>')}-{key}"

    def load_overload(self, signature: Any, context: Any) -> Any:
        # This imports Numba's whole compiler and SciPy, which takes a third of a short run. Only
        # code that calls Numba's runtime needs it.
        if self.allocates:
            context.refresh()
        if (stored := fetch(self._name(signature, context.codegen()))) is None:
            return _announce_compilation()
        return CompileResult._rebuild(context, *pickle.loads(stored.data))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # Code that holds an address in this process is of no use to the next.
        if not compiled.library.has_dynamic_globals:
            store(self._name(signature, compiled.codegen), dumps(compiled._reduce()))


def cached(dispatcher: Any, digest: str, allocates: bool) -> Any:
    """The same compiled function, kept on disk for as long as `digest` stays the same."""
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _MachineCode(dispatcher.py_func, digest, allocates)
    return dispatcher


@cache
def _announce_compilation() -> None:
    logging.getLogger("pyfluency").warning("Compiling kernels that this machine has not yet run.")


def llvm_ir(
    function: Callable[..., Any], signature: Any, options: dict[str, Any]
) -> tuple[str, str]:
    """A function's symbol, and its module with all that it calls."""
    dispatcher = numba.njit(signature, no_cpython_wrapper=True, **options)(function)
    (compiled,) = dispatcher.overloads.values()
    return compiled.fndesc.mangled_name, compiled.library.get_llvm_str()
