"""Calling an inner kernel as machine code. Called directly, it runs as plain Python."""

from functools import cache

import pyfluency as pf
from pyfluency_kernels.jit import entry

compiled = cache(entry)


@cache
def scorer_of(task, language=None):
    """Uncompiled, opening a model takes seconds, so each is opened once."""
    return pf.Scorer(task, language=language)
