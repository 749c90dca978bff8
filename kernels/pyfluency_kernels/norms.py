"""Where a count of correct words stands among healthy people of that age, sex and education."""

import math
from typing import NamedTuple

from .arrays import F64, I32, U8
from .cautions import NO_STANDING, OTHER_LENGTH, OVERRAN
from .jit import entry, kernel
from .parts import NO_ITEMS, part

TERMS = ("age", "sex", "education")
N_TERMS = len(TERMS)
# A row of a table: whole years of age and of education, each from and to; then these.
CELL_MEAN, CELL_DEVIATION, CELL_COUNTS = 4, 5, 6


@part("NORM")
class Norms(NamedTuple):
    """A regression of the count on age, sex (1 is female) and education, and whom it covers.

    A term whose `lowest` is NaN is not in the regression. Norms that were published as a table
    have its `cells` instead, each with the count at each of the `percentiles`.
    """

    source: U8
    intercept: float
    weights: F64
    lowest: F64
    highest: F64
    deviation: float
    seconds: float
    cells: F64 = NO_ITEMS
    percentiles: F64 = NO_ITEMS
    end_z: float = 0.0  # of the last percentile. The first is as far below the middle.


class Standing(NamedTuple):
    """A count among healthy peers, with their mean and standard deviation."""

    z_score: float
    percentile: float
    expected: float
    deviation: float


@kernel
def valid_norms(model: U8, norms: Norms) -> bool:
    sized = len(norms.weights) == len(norms.lowest) == len(norms.highest) == N_TERMS
    whole = len(norms.cells) % (CELL_COUNTS + len(norms.percentiles)) == 0
    tabled = whole and (len(norms.cells) == 0 or len(norms.percentiles) > 0)
    return sized and tabled and 0 < norms.deviation < math.inf


@kernel
def normal_percentile(z: float) -> float:
    return 50 * math.erfc(-z / math.sqrt(2.0))


@kernel
def tabled_percentile(norms: Norms, cell: F64, count: float) -> float:
    """Linear between the table's percentiles, and along a normal tail beyond them."""
    counts, levels, last = cell[CELL_COUNTS:], norms.percentiles, len(norms.percentiles) - 1
    if count < counts[0]:
        return normal_percentile((count - counts[0]) / cell[CELL_DEVIATION] - norms.end_z)
    for k in range(1, last + 1):
        if count <= counts[k]:
            share = (count - counts[k - 1]) / (counts[k] - counts[k - 1])
            return levels[k - 1] + share * (levels[k] - levels[k - 1])
    return normal_percentile((count - counts[last]) / cell[CELL_DEVIATION] + norms.end_z)


@kernel
def standing(norms: Norms, count: float, person: F64, seconds: float) -> Standing:
    """All NaN for a person or a test that the norms do not cover."""
    covered = seconds == norms.seconds and not math.isnan(count)
    for start in range(0, len(norms.cells) * covered, CELL_COUNTS + len(norms.percentiles)):
        cell = norms.cells[start:]
        if cell[0] <= person[0] < cell[1] + 1 and cell[2] <= person[2] < cell[3] + 1:
            mean, deviation = cell[CELL_MEAN], cell[CELL_DEVIATION]
            percentile = tabled_percentile(norms, cell, count)
            return Standing((count - mean) / deviation, percentile, mean, deviation)
    expected = norms.intercept if covered and len(norms.cells) == 0 else math.nan
    for k in range(N_TERMS):
        if norms.lowest[k] <= person[k] <= norms.highest[k]:
            expected += norms.weights[k] * person[k]
        elif not math.isnan(norms.lowest[k]):
            expected = math.nan
    z = (count - expected) / norms.deviation
    deviation = math.nan if math.isnan(z) else norms.deviation
    return Standing(z, normal_percentile(z), expected, deviation)


@kernel
def comparable_count(count: float, found: int) -> float:
    """NaN for a list whose cautions say that it is no test of the person."""
    return math.nan if found & NO_STANDING else count


@kernel
def comparable_seconds(planned: float, found: int) -> float:
    """NaN for a list whose cautions say that it did not last as planned."""
    return math.nan if found & (OVERRAN | OTHER_LENGTH) else planned


@entry
def comparables(counts: F64, found: I32, planned: float, out: F64) -> None:
    for i in range(len(counts)):
        out[0, i] = comparable_count(counts[i], found[i])
        out[1, i] = comparable_seconds(planned, found[i])


@entry
def standings(norms: Norms, counts: F64, people: F64, seconds: F64, out: F64) -> None:
    for i in range(len(counts)):
        out[0, i], out[1, i], out[2, i], out[3, i] = standing(
            norms, counts[i], people[i], seconds[i]
        )
