"""Numba kernels: all that a host needs to go from UTF-8 text to scores and risk.

Kernels take arrays and caller-owned scratch. They never allocate or raise, so the same source
compiles into a C library with no Python in it.
"""

__version__ = "0.2.0"
