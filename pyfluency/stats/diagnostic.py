"""How well decisions and risks match outcomes, and what a result means at a given prevalence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import special, stats

from pyfluency_kernels.arrays import F64

from .logistic import blend
from .roc import Z95, Difference


class PostTest(NamedTuple):
    """The risk after a positive and after a negative result, and what that does for a trial.

    Attributes:
        saving: How much smaller a trial can be, for as many expected events, if it enrols only
            those who test positive.
        screened_per_enrolment: How many people are tested for each that is enrolled.
    """

    positive: float
    negative: float
    saving: float
    screened_per_enrolment: float


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else np.nan


def decision_rates(outcome: ArrayLike, decision: ArrayLike) -> dict[str, float]:
    """Accuracy, balanced accuracy, sensitivity, specificity and predictive values."""
    case, called = np.asarray(outcome) == 1, np.asarray(decision) == 1
    hits, rejections = (case & called).sum(), (~case & ~called).sum()
    sensitivity, specificity = ratio(hits, case.sum()), ratio(rejections, (~case).sum())
    return {
        "accuracy": ratio(hits + rejections, case.size),
        "balanced_accuracy": (sensitivity + specificity) / 2,
        "sensitivity": sensitivity,
        "specificity": specificity,
        "ppv": ratio(hits, called.sum()),
        "npv": ratio(rejections, (~called).sum()),
    }


def wilson(rate: float, n: float) -> tuple[float, float]:
    """Wilson's 95% interval for a rate seen in n people."""
    if not n:
        return np.nan, np.nan
    middle = rate + Z95**2 / (2 * n)
    reach = Z95 * np.sqrt(rate * (1 - rate) / n + Z95**2 / (4 * n**2))
    scale = 1 + Z95**2 / n
    return float((middle - reach) / scale), float((middle + reach) / scale)


def calibration_bins(outcome: F64, risk: F64, n_bins: int = 10) -> dict[str, F64]:
    """Mean risk, observed rate and size of bins of about equal size. Ties share a bin."""
    below = stats.rankdata(risk, "min") - 1
    bins = np.unique(below * n_bins // len(risk), return_inverse=True)[1]
    n = np.bincount(bins).astype(float)
    return {
        "predicted": np.bincount(bins, risk) / n,
        "observed": np.bincount(bins, outcome) / n,
        "n": n,
    }


def concordance(predicted: F64, observed: F64) -> float:
    """Lin's concordance correlation: 1 only where the two are equal."""
    gap = predicted.mean() - observed.mean()
    covariance = np.mean((predicted - predicted.mean()) * (observed - observed.mean()))
    return ratio(2 * covariance, predicted.var() + observed.var() + gap**2)


def calibration_slope(outcome: F64, risk: F64) -> float:
    """The slope of the outcome on the risk's log-odds. Below 1, risks are too extreme."""
    odds = special.logit(np.clip(risk, 1e-6, 1 - 1e-6))
    cases, controls = odds[outcome == 1], odds[outcome == 0]
    if cases.min() >= controls.max() or controls.min() >= cases.max():
        return np.nan  # With no overlap the likelihood has no maximum.
    return float(blend(odds[:, None], outcome.astype(np.float64), len(odds), prior=0)[1][0])


def post_test(sensitivity: float, specificity: float, prevalence: float) -> PostTest:
    """Bayes' rule for a test at this prevalence (Korolev 2016)."""
    hits, false_alarms = sensitivity * prevalence, (1 - specificity) * (1 - prevalence)
    positive = ratio(hits, hits + false_alarms)
    negative = ratio(prevalence - hits, 1 - hits - false_alarms)
    saving = 1 - ratio(prevalence, positive)
    return PostTest(positive, negative, saving, ratio(1, hits + false_alarms))


def fold_test(differences: ArrayLike) -> Difference:
    """A t test of [repeat, fold] paired differences that allows for folds sharing their data.

    For 10 x 10 folds it is Bouckaert's calibrated test, on 10 degrees of freedom. For other
    designs it is Nadeau and Bengio's corrected resampled test.
    """
    differences = np.asarray(differences, float)
    repeats, folds = differences.shape
    if (repeats, folds) == (10, 10):
        share, freedom = 1 / 11, 10
    else:
        share, freedom = 1 / differences.size + 1 / (folds - 1), differences.size - 1
    mean, error = float(differences.mean()), np.sqrt(share * differences.var(ddof=1))
    with np.errstate(divide="ignore"):
        t = 0.0 if mean == 0 == error else float(np.divide(mean, error))
    reach = float(stats.t.ppf(0.975, freedom) * error)
    return Difference(mean, mean - reach, mean + reach, t, float(2 * stats.t.sf(abs(t), freedom)))
