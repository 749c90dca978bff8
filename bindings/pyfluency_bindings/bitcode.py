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
from pathlib import Path

import llvmlite.binding as llvm

from pyfluency_kernels.cache import fetch, store
from pyfluency_kernels.internals.linking import ENTRY_OPTIONS
from pyfluency_kernels.internals.machine_code import llvm_ir
from pyfluency_kernels.jit import source_digest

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
    if (stored := fetch(name)) is not None:
        return stored.tobytes()
    log.info("Compiling the kernels for C, once. It takes about a minute.")
    with tempfile.TemporaryDirectory() as folder:
        own = {"PYFLUENCY_CACHE_DIR": folder, "NUMBA_BOUNDSCHECK": str(int(checked))}
        _follow(
            [sys.executable, "-m", __name__, str(Path(folder, name))], os.environ | PORTABLE | own
        )
        store(name, bitcode := Path(folder, name).read_bytes())
    return bitcode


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
        symbol, text = llvm_ir(function, signature, ENTRY_OPTIONS)
        symbols[symbol] = SYMBOL.format(function.__name__)
        module.link_in(llvm.parse_assembly(text))
    for value in (*module.functions, *module.global_variables):
        if value.name in symbols:
            value.name, value.visibility = symbols[value.name], "hidden"
        elif not value.is_declaration:
            value.linkage = "private"  # Numba's long names would be a third of a macOS library.
    return module.as_bitcode()


if __name__ == "__main__":
    logging.disable()
    Path(sys.argv[1]).write_bytes(_compile())
