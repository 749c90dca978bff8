"""How kernels are compiled, and where the machine code is kept between runs."""

import hashlib
import logging
import os
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import caching
from numba.extending import register_jitable
from platformdirs import user_cache_path

from .linking import EntryCompiler, InnerCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS = Path(__file__).parent

# Without Numba's runtime, arrays carry no reference count and an allocation fails to compile.
COMMON = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
OPTIONS = COMMON | {"pipeline_class": InnerCompiler}
ENTRY_OPTIONS = COMMON | {"pipeline_class": EntryCompiler}


def kernel(function: Function) -> Function:
    """Make `function` callable from compiled code. Called from Python, it runs uncompiled."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A kernel for a hot loop, always merged into its caller."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def entry(function: Function) -> Function:
    """A kernel that Python calls: compiled on first use, cached on disk, free of the GIL."""
    dispatcher = numba.njit(nogil=True, **ENTRY_OPTIONS)(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _KernelCache(function)
    return dispatcher


def routine(function: Function) -> Function:
    """Fitting code that no host runs. It may allocate, and call the routines of its own folder."""
    dispatcher = numba.njit(nogil=True, error_model="numpy")(function)
    if not numba.config.DISABLE_JIT:
        dispatcher._cache = _RoutineCache(function)
    return dispatcher


@cache
def cache_directory() -> Path:
    """A writable folder for machine code and compiled lexicons, outside the installation."""
    folder = Path(os.environ.get("PYFLUENCY_CACHE_DIR") or user_cache_path("pyfluency"))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return Path(tempfile.mkdtemp(prefix="pyfluency-"))
    return folder


@cache
def source_digest(folder: Path = KERNELS) -> str:
    """Changes with any kernel file; Numba alone watches only the file of the outermost one."""
    config = numba.config
    digest = hashlib.sha256(f"{numba.__version__} {config.BOUNDSCHECK} {config.OPT}".encode())
    for path in sorted(folder.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


class _KernelLocator(caching._CacheLocator):
    def __init__(self, function: Callable[..., Any], file: str) -> None:
        self._module, self._py_file = function.__module__, file
        self._folder = KERNELS if KERNELS in Path(file).parents else Path(file).parent

    def get_cache_path(self) -> str:
        return str(cache_directory() / f"kernels-{source_digest(self._folder)}")

    def get_source_stamp(self) -> str:
        return source_digest(self._folder)

    def get_disambiguator(self) -> str:
        return self._module

    @classmethod
    def from_function(cls, function: Callable[..., Any], file: str) -> "_KernelLocator":
        return cls(function, file)


class _KernelCacheImpl(caching.CompileResultCacheImpl):
    _locator_classes = [_KernelLocator]


class _RoutineCache(caching.FunctionCache):
    _impl_class = _KernelCacheImpl

    def load_overload(self, signature: Any, context: Any) -> Any:
        compiled = super().load_overload(signature, context)
        if compiled is None:
            _announce_compilation()
        return compiled


class _KernelCache(_RoutineCache):
    def load_overload(self, signature: Any, context: Any) -> Any:
        # Numba's own method first imports its whole compiler and SciPy, which takes a third of a
        # short run. Cached code needs none of that, since it never calls Numba's runtime.
        compiled = None
        with self._guard_against_spurious_io_errors():
            compiled = self._load_overload(signature, context)
        if compiled is None:
            _announce_compilation()
        return compiled


@cache
def _announce_compilation() -> None:
    logging.getLogger("pyfluency").warning("Compiling kernels for this machine; this happens once.")
