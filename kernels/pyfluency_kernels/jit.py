"""How kernels are compiled."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import llvmlite
import numba
from numba.extending import register_jitable

from .arrays import as_int
from .internals.linking import ENTRY_OPTIONS, OPTIONS, STEP_OPTIONS
from .internals.machine_code import cached

Function = TypeVar("Function", bound=Callable[..., Any])
KERNELS = Path(__file__).parent


def kernel(function: Function) -> Function:
    """Make `function` callable from compiled code. Called from Python, it runs uncompiled."""
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    """A kernel for a hot loop, always merged into its caller."""
    return register_jitable(forceinline=True, **OPTIONS)(function)


def entry(function: Function) -> Function:
    """A kernel that Python calls: compiled on first use, cached on disk, free of the GIL."""
    return cached(numba.njit(nogil=True, **ENTRY_OPTIONS)(function), source_digest(), False)


def routine(function: Function) -> Function:
    """Fitting code that no host runs. It may allocate, and call kernels and its folder's steps."""
    digest = source_digest(Path(inspect.getfile(function)).parent)
    return cached(numba.njit(nogil=True, error_model="numpy")(function), digest, True)


def step(function: Function) -> Function:
    """Part of a routine's hot loop. It cannot allocate, and so counts no references to arrays."""
    return register_jitable(**STEP_OPTIONS)(function)


def short_step(function: Function) -> Function:
    """A step so short that handing it its arrays would cost more than its work."""
    return register_jitable(forceinline=True, **STEP_OPTIONS)(function)


@cache
def source_digest(folder: Path = KERNELS) -> str:
    """Changes with any file of the folder or of the kernels, and with the tools that compile."""
    config, python = numba.config, sys.version_info[:2]
    tools = python, numba.__version__, llvmlite.__version__, config.BOUNDSCHECK, config.OPT
    digest = hashlib.sha256(" ".join(map(str, tools)).encode())
    if folder != KERNELS:
        digest.update(source_digest().encode())
    for path in sorted(folder.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


@inlined
def as_index(value: Any) -> int:
    """A number that is not negative, shown to be so. Indexing by it then needs no test of sign."""
    return as_int(value) & 0x7FFFFFFF
