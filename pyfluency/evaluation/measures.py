"""Figures from held-out risks.

Each is computed within a repeat and then averaged. Repeats reuse the same people, so they are
never pooled into a larger sample, and they never narrow an interval.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.metrics import roc_curve

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.predict.visit import UNCERTAIN, decide

from ..io.cells import Mask
from ..stats import diagnostic, roc
from .heldout import Tested

decisions = np.vectorize(decide, otypes=[int])


@dataclass(frozen=True)
class Judged:
    """The rows that a model is judged on. `risk` and `threshold` are [repeat, row]."""

    outcome: F64
    person: NDArray[np.intp]
    risk: F64
    threshold: F64
    seed: int

    def where(self, rows: Mask) -> "Judged":
        risk, threshold = self.risk[:, rows], self.threshold[:, rows]
        outcome, person = self.outcome[rows], self.person[rows]
        return replace(self, outcome=outcome, person=person, risk=risk, threshold=threshold)

    def people(self, rows: Mask | slice = slice(None)) -> int:
        return len(np.unique(self.person[rows]))

    @property
    def independent(self) -> bool:
        """Whether each person has one row, as DeLong's method assumes."""
        return self.people() == len(self.person)

    @property
    def has_variance(self) -> bool:
        return min(self.people(self.outcome == 1), self.people(self.outcome == 0)) > 1

    @cached_property
    def called(self) -> NDArray:
        return decisions(self.risk, self.threshold, 0.0)

    @cached_property
    def aucs(self) -> F64:
        return np.array([roc.auc(self.outcome, risk) for risk in self.risk])

    @cached_property
    def draws(self) -> F64:
        """[repeat, resample]: the AUC in each resample of participants."""
        return np.array(
            [roc.bootstrap_aucs(self.outcome, r, self.person, seed=self.seed) for r in self.risk]
        )


def discrimination(sample: Judged) -> dict[str, Any]:
    if not sample.has_variance:
        interval = np.full(2, np.nan)
    elif sample.independent:
        interval = np.mean([roc.delong(sample.outcome, risk)[1:3] for risk in sample.risk], axis=0)
    else:
        interval = np.nanquantile(sample.draws, [0.025, 0.975], axis=1).mean(axis=1)
    return {"auc": sample.aucs.mean(), "auc_ci": interval}


def brier(sample: Judged) -> float:
    return float(np.mean((sample.risk - sample.outcome) ** 2))


def rates(sample: Judged) -> dict[str, Any]:
    """Rates at the threshold. Their intervals count people, however many visits each has."""
    means = _mean(diagnostic.decision_rates(sample.outcome, called) for called in sample.called)
    people: dict[str, Any] = {
        "accuracy": sample.people(),
        "sensitivity": sample.people(sample.outcome == 1),
        "specificity": sample.people(sample.outcome == 0),
        "ppv": np.mean([sample.people(called == 1) for called in sample.called]),
        "npv": np.mean([sample.people(called == 0) for called in sample.called]),
    }
    return means | {f"{key}_ci": diagnostic.wilson(means[key], n) for key, n in people.items()}


def calibration(sample: Judged) -> dict[str, Any]:
    n_bins = int(np.clip(sample.people() // 10, 3, 10))
    each = [diagnostic.calibration_bins(sample.outcome, risk, n_bins) for risk in sample.risk]
    summary = _mean(
        {
            "slope": diagnostic.calibration_slope(sample.outcome, risk),
            "concordance": diagnostic.concordance(bins["predicted"], bins["observed"]),
            "mean_risk": risk.mean(),
        }
        for risk, bins in zip(sample.risk, each)
    )
    # Ties can leave a repeat with fewer bins, which then do not line up with the others'.
    alike = [bins for bins in each if len(bins["n"]) == len(each[0]["n"])]
    curve = {key: np.mean([bins[key] for bins in alike], axis=0) for key in each[0]}
    return summary | {"observed_rate": sample.outcome.mean(), "bins": curve}


def mean_roc(sample: Judged) -> dict[str, F64]:
    grid = np.linspace(0, 1, 201)
    curves = [np.interp(grid, *roc_curve(sample.outcome, risk)[:2]) for risk in sample.risk]
    return {"false_positive_rate": np.r_[0, grid], "sensitivity": np.r_[0, np.mean(curves, 0)]}


def abstaining(sample: Judged, reject: float) -> dict[str, Any]:
    """The share of rows that get a decision with this reject option, and the rates among them."""
    each = []
    for decision in decisions(sample.risk, sample.threshold, reject):
        kept = decision != UNCERTAIN
        rates = diagnostic.decision_rates(sample.outcome[kept], decision[kept])
        each.append({"coverage": kept.mean(), **rates})
    return {"reject": reject, **_mean(each)}


def stability(fits: list[Tested]) -> dict[str, Any]:
    """Over the fits: each feature's mean effect on the log-odds, and how often it was selected."""
    influence = pd.DataFrame([fit.influence for fit in fits]).fillna(0).mean()
    # A component's number means something else in each fit, so only their sum can be averaged.
    influence = influence.groupby(_without_component).sum()
    result = {"influence": influence[influence > 0].sort_values(ascending=False).to_dict()}
    chosen = Counter(name for fit in fits for name in _selected(fit))
    if chosen:
        result["selection_frequency"] = {name: n / len(fits) for name, n in chosen.most_common()}
    return result


def _selected(fit: Tested) -> list[str]:
    names = fit.details.get("selected", [])
    names = sum(names.values(), []) if isinstance(names, dict) else names  # Given by task.
    return list(dict.fromkeys(map(_without_component, names)))


def _without_component(name: str) -> str:
    start, found, number = name.rpartition("ica_")
    return f"{start}ica{number[2:]}" if found and number[:2].isdecimal() else name


def compare(sample: Judged, other: Judged, folds: NDArray | None) -> dict[str, Any]:
    """One model against another on the same rows. `folds` is [repeat, row]."""
    if not sample.has_variance:
        variance = np.nan
    elif sample.independent:
        pairs = zip(sample.risk, other.risk)
        variance = fmean(roc.delong_difference(sample.outcome, *pair)[1] for pair in pairs)
    else:
        variance = np.nanvar(sample.draws - other.draws, axis=1, ddof=1).mean()
    test = roc.normal_test(float(np.mean(sample.aucs - other.aucs)), float(variance))
    result: dict[str, Any] = {
        "auc_difference": test.value,
        "auc_difference_ci": [test.low, test.high],
        "z": test.statistic,
        "p": test.p,
        "brier_difference": brier(sample) - brier(other),
    }
    if folds is not None:
        # The AUC of decisions is their balanced accuracy.
        scores: dict[str, Callable[[Judged], NDArray]] = {
            "auc": lambda each: each.risk,
            "balanced_accuracy": lambda each: each.called,
        }
        result["fold_tests"] = {}
        for name, score in scores.items():
            first, second = (_by_fold(sample.outcome, score(s), folds) for s in (sample, other))
            mean, low, high, t, p = diagnostic.fold_test(first - second)
            result["fold_tests"][name] = {"difference": mean, "ci": [low, high], "t": t, "p": p}
    return result


def _by_fold(outcome: F64, scores: NDArray, folds: NDArray) -> F64:
    return np.array(
        [
            [roc.auc(outcome[fold == k], score[fold == k]) for k in range(folds.max() + 1)]
            for score, fold in zip(scores, folds)
        ]
    )


def _mean(repeats: Iterable[dict[str, float]]) -> dict[str, Any]:
    """Each figure's mean over the repeats in which it is defined."""
    return pd.DataFrame(repeats).mean().to_dict()
