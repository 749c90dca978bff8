"""Reliable change: a count against what healthy people with the same first count go on to give."""

import math
from typing import NamedTuple

from .arrays import F64, U8
from .jit import entry, kernel
from .parts import part

DECLINE_Z = -1.6448536269514722  # 5% of a normal distribution is below it.
DAYS_A_YEAR = 365.25
ANSCOMBE = 0.375
# The regression's terms. Its two variances follow them in a row of coefficients.
CONSTANT, FIRST_COUNT, YEARS, PRACTICE, RETESTS = range(5)
N_TERMS, N_COEFFICIENTS = 5, 7
STRETCH = 2.0  # An interval is covered up to this factor outside the controls' range.


@part("CHNG")
class Change(NamedTuple):
    """Regressions of a later count on the first, both as square roots.

    `dated` is used where the interval is known. It is empty if the controls had no dates.
    """

    source: U8
    seconds: float
    most_retests: float
    shortest_years: float
    longest_years: float
    undated: F64
    dated: F64


class Verdict(NamedTuple):
    """`expected` is the middle of healthy people's counts, and 5% of them are below `lowest`."""

    change_z: float
    reliable_decline: float
    expected: float
    lowest: float


@kernel
def valid_change(model: U8, change: Change) -> bool:
    sized = len(change.undated) == N_COEFFICIENTS and len(change.dated) in (0, N_COEFFICIENTS)
    return sized and change.most_retests >= 1


@kernel
def rooted(count: float) -> float:
    """A high count varies more than a low one, and its root (Anscombe's) does not."""
    return math.sqrt(count + ANSCOMBE)


@kernel
def unrooted(value: float) -> float:
    return max(max(value, 0.0) ** 2 - ANSCOMBE, 0.0)


@kernel
def change_terms(
    change: Change, first: float, retests: float, years: float
) -> tuple[float, float, float, float, float]:
    """Time and retests go no further than the controls' did."""
    retests = min(retests, change.most_retests)
    years = min(max(years, change.shortest_years), change.longest_years) if years > 0 else 0.0
    return 1.0, rooted(first), years, 1 - 1 / retests, retests


@kernel
def judge_change(
    change: Change, count: float, seconds: float, first: float, retests: float, days: float
) -> Verdict:
    """`retests` is 1 at the second test, and `days` since the first is NaN if unknown.

    All NaN for a test or an interval that the controls do not cover.
    """
    years = days / DAYS_A_YEAR
    dated = len(change.dated) > 0 and not math.isnan(years)
    near = change.shortest_years / STRETCH <= years <= change.longest_years * STRETCH
    known = seconds == change.seconds and count >= 0 and first >= 0 and retests >= 1
    if not known or (dated and not near):
        return Verdict(math.nan, math.nan, math.nan, math.nan)
    fit = change.dated if dated else change.undated
    terms, middle = change_terms(change, first, retests, years), 0.0
    for k in range(N_TERMS):
        middle += fit[k] * terms[k]
    deviation = math.sqrt(fit[N_TERMS] + fit[N_TERMS + 1] * terms[YEARS if dated else RETESTS])
    z = (rooted(count) - middle) / deviation
    lowest = unrooted(middle + DECLINE_Z * deviation)
    return Verdict(z, 1.0 if z < DECLINE_Z else 0.0, unrooted(middle), lowest)


@entry
def judge_changes(change: Change, tests: F64, out: F64) -> None:
    """`tests` has a row for each of `judge_change`'s numbers, and `out` for each of `Verdict`."""
    for i in range(tests.shape[1]):
        out[0, i], out[1, i], out[2, i], out[3, i] = judge_change(
            change, tests[0, i], tests[1, i], tests[2, i], tests[3, i], tests[4, i]
        )
