"""The area under the ROC curve, its interval, and tests between markers.

A higher score means a case. `outcome` holds 1 for a case and 0 for a control.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, stats

from pyfluency_kernels.arrays import F64

Z95 = float(stats.norm.ppf(0.975))


class Estimate(NamedTuple):
    """A value, its 95% interval and its variance."""

    value: float
    low: float
    high: float
    variance: float


class Difference(NamedTuple):
    """A difference, its 95% interval, its test statistic and the two-sided p."""

    value: float
    low: float
    high: float
    statistic: float
    p: float


def auc(outcome: ArrayLike, score: ArrayLike) -> float:
    """The chance that a case outscores a control, ties counting half. NaN with one class."""
    case = np.asarray(outcome) == 1
    m, n = case.sum(), (~case).sum()
    if not m or not n:
        return np.nan
    return float((stats.rankdata(score)[case].sum() - m * (m + 1) / 2) / (m * n))


def delong(outcome: ArrayLike, score: ArrayLike) -> Estimate:
    """AUC with DeLong's variance, for one row per person."""
    cases, controls = _placements(outcome, score)
    value, variance = float(cases.mean()), _variance(cases, controls)
    low, high = np.clip(value + Z95 * np.sqrt(variance) * np.array([-1, 1]), 0, 1).tolist()
    return Estimate(value, low, high, variance)


def delong_difference(
    outcome: ArrayLike, score: ArrayLike, other: ArrayLike
) -> tuple[float, float]:
    """The AUC of `score` less that of `other`, and the variance of that difference."""
    first, second = _placements(outcome, score), _placements(outcome, other)
    cases, controls = first[0] - second[0], first[1] - second[1]
    return float(cases.mean()), _variance(cases, controls)


def normal_test(value: float, variance: float) -> Difference:
    """A z test against zero. No difference with no variance gives p = 1."""
    error = np.sqrt(variance)
    with np.errstate(divide="ignore"):
        z = 0.0 if value == 0 == error else float(np.divide(value, error))
    reach = float(Z95 * error)
    return Difference(value, value - reach, value + reach, z, float(2 * stats.norm.sf(abs(z))))


def bootstrap_aucs(
    outcome: ArrayLike, score: ArrayLike, person: ArrayLike, n_draws: int = 2000, seed: int = 0
) -> F64:
    """The AUC in each resample of whole participants. NaN where a resample has one class.

    The resamples depend only on `person` and `seed`, so results for two scores are paired.
    """
    case = (np.asarray(outcome) == 1).astype(float)
    who = np.unique(person, return_inverse=True)[1]
    level = np.unique(score, return_inverse=True)[1]
    cases, controls = (sparse.csr_array((count, (level, who))) for count in (case, 1 - case))
    aucs = []
    for weights in _resamples(who.max() + 1, n_draws, seed):
        above, below = cases @ weights, controls @ weights
        wins = (above * (below.cumsum(axis=0) - below / 2)).sum(axis=0)
        with np.errstate(invalid="ignore"):
            aucs.append(wins / (above.sum(axis=0) * below.sum(axis=0)))
    return np.concatenate(aucs)


def _resamples(n_people: int, n_draws: int, seed: int, block: int = 100) -> Iterator[F64]:
    """Blocks of [person, draw]: how often each person was drawn."""
    rng = np.random.default_rng(seed)
    for start in range(0, n_draws, block):
        size = min(block, n_draws - start)
        cells = rng.integers(n_people, size=(n_people, size)) * size + np.arange(size)
        yield np.bincount(cells.ravel(), minlength=n_people * size).reshape(-1, size).astype(float)


def _placements(outcome: ArrayLike, score: ArrayLike) -> tuple[F64, F64]:
    """For each case the share of controls below it, and for each control of cases above it."""
    case, score = np.asarray(outcome) == 1, np.asarray(score, float)
    rank = stats.rankdata(score)
    controls_below = rank[case] - stats.rankdata(score[case])
    cases_below = rank[~case] - stats.rankdata(score[~case])
    return controls_below / len(cases_below), 1 - cases_below / len(controls_below)


def _variance(cases: F64, controls: F64) -> float:
    if min(len(cases), len(controls)) < 2:
        return np.nan
    return float(cases.var(ddof=1) / len(cases) + controls.var(ddof=1) / len(controls))
