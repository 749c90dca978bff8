"""Fills the kernel cache, so that parallel test processes do not each compile the same code."""

from concurrent.futures import ThreadPoolExecutor

from pyfluency.api.compiling import fill_cache
from pyfluency_bindings.bitcode import portable_bitcode

if __name__ == "__main__":
    with ThreadPoolExecutor() as beside:
        library = beside.submit(portable_bitcode)
        fill_cache()
        library.result()
