"""Where a count of correct words stands among healthy people of that age, sex and education."""

import math
from typing import NamedTuple

from .arrays import F64, U8
from .jit import entry, kernel
from .parts import part

TERMS = ("age", "sex", "education")
N_TERMS = len(TERMS)


@part("NORM")
class Norms(NamedTuple):
    """A regression of the count on age, sex (1 is female) and education, and whom it covers.

    A term whose `lowest` is NaN is not in the regression.
    """

    source: U8
    intercept: float
    weights: F64
    lowest: F64
    highest: F64
    deviation: float
    seconds: float


@kernel
def valid_norms(model: U8, norms: Norms) -> bool:
    sized = len(norms.weights) == len(norms.lowest) == len(norms.highest) == N_TERMS
    return sized and 0 < norms.deviation < math.inf


@kernel
def standing(norms: Norms, count: float, person: F64, seconds: float) -> tuple[float, float]:
    """The z-score and the percentile. NaN for a person or a test that the norms do not cover."""
    expected = norms.intercept if seconds == norms.seconds else math.nan
    for k in range(N_TERMS):
        if norms.lowest[k] <= person[k] <= norms.highest[k]:
            expected += norms.weights[k] * person[k]
        elif not math.isnan(norms.lowest[k]):
            expected = math.nan
    z = (count - expected) / norms.deviation
    return z, 50 * math.erfc(-z / math.sqrt(2.0))


@entry
def standings(norms: Norms, counts: F64, people: F64, seconds: F64, out: F64) -> None:
    for i in range(len(counts)):
        out[i, 0], out[i, 1] = standing(norms, counts[i], people[i], seconds[i])
