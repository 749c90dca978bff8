"""The exported kernels as LLVM bitcode that suits any processor.

Numba fixes its optimisation level and processor when it is imported, so the bitcode is written by
a process of its own: `python -m pyfluency_bindings.bitcode OUT`.
"""

import hashlib
import logging
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import llvmlite.binding as llvm
import numba

from pyfluency_kernels.jit import ENTRY_OPTIONS, cache_directory, source_digest

from . import comparisons, exporting, exports
from .exporting import EXPORTS

log = logging.getLogger("pyfluency")
SYMBOL = "pf_kernel_{}"
# Optimised IR would hold the host's own intrinsics.
PORTABLE = {
    "NUMBA_OPT": "0",
    "NUMBA_CPU_NAME": "generic",
    "NUMBA_CPU_FEATURES": "",
    "NUMBA_LOOP_VECTORIZE": "0",
    "NUMBA_SLP_VECTORIZE": "0",
    "NUMBA_DISABLE_JIT": "0",
}


def portable_bitcode(checked: bool = False) -> bytes:
    """With `checked`, Numba checks the bounds of every index."""
    files = exporting.__file__, exports.__file__, comparisons.__file__, __file__
    sources = b"".join(Path(file).read_bytes() for file in files) + bytes([checked])
    name = f"library-{source_digest()}-{hashlib.sha256(sources).hexdigest()[:16]}.bc"
    path = cache_directory() / name
    if not path.exists():
        log.info("Compiling the kernels for C, once. It takes about a minute.")
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            own = {"PYFLUENCY_CACHE_DIR": folder, "NUMBA_BOUNDSCHECK": str(int(checked))}
            command = [sys.executable, "-m", __name__, str(Path(folder, name))]
            _follow(command, os.environ | PORTABLE | own)
            Path(folder, name).replace(path)
    return path.read_bytes()


def _follow(command: list[str], environment: dict[str, str]) -> None:
    """Run a command, and pass on each line of its progress."""
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as child:
        for line in child.stdout or ():
            log.info("%s", line.rstrip())
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, command)


def _compile() -> bytes:
    module, symbols = llvm.parse_assembly(""), {}
    for step, (function, signature) in enumerate(EXPORTS.items(), 1):
        print(f"  {step} of {len(EXPORTS)}: {function.__name__}", flush=True)
        options = ENTRY_OPTIONS | {"no_cpython_wrapper": True}
        (compiled,) = numba.njit(signature, **options)(function).overloads.values()
        symbols[compiled.fndesc.mangled_name] = SYMBOL.format(function.__name__)
        module.link_in(llvm.parse_assembly(compiled.library.get_llvm_str()))
    for value in (*module.functions, *module.global_variables):
        if value.name in symbols:
            value.name, value.visibility = symbols[value.name], "hidden"
        elif not value.is_declaration:
            value.linkage = "private"  # Numba's long names would be a third of a macOS library.
    return module.as_bitcode()


if __name__ == "__main__":
    logging.disable()
    warnings.filterwarnings("ignore", "Cannot cache")  # this process's cache is thrown away
    Path(sys.argv[1]).write_bytes(_compile())
