"""From held-out outputs to calibrated log-odds and a threshold."""

import numpy as np
from scipy.special import logit
from sklearn.metrics import roc_curve

from pyfluency_kernels.arrays import F64, I64

from .logistic import blend, log_loss

CORRELATIONS = np.linspace(1, 0, 21)


def platt(outputs: F64, y: F64, n_people: int, prior: float = 0.2) -> tuple[float, float]:
    """The intercept and slope that turn held-out outputs into log-odds.

    The penalty on the slope counts people, not rows. An output that runs backwards is noise: it
    keeps its order and next to no weight, which leaves the prevalence.
    """
    intercept, (slope,) = blend(outputs[:, None], y, n_people, prior)
    if slope * outputs.std() >= 1e-3:
        return intercept, float(slope)
    slope = 1e-3 / max(outputs.std(), 1.0)
    return float(logit(y.mean()) - slope * outputs.mean()), float(slope)


def task_gains(evidence: F64, counts: I64, y: F64, n_tasks: int) -> F64:
    """How much more than one task the mean of 1, 2, ... `n_tasks` tasks is worth.

    `evidence` is each visit's mean log-odds over its `counts` tasks, less those of the prevalence.
    k tasks whose errors correlate at r are worth k / (1 + (k - 1) r); r is fitted.
    """
    k = np.arange(1, n_tasks + 1)[:, None]
    gains = k / (1 + (k - 1) * CORRELATIONS)
    log_odds = logit(y.mean()) + gains[counts - 1] * evidence[:, None]
    return gains[:, log_loss(log_odds, y[:, None]).mean(axis=0).argmin()]


def choose_threshold(risk: F64, y: F64) -> float:
    """The cut that gives the most sensitivity plus specificity (Youden's index).

    The peak is flat and noisy, so among cuts within 0.01 of it this takes the nearest to the
    prevalence, where the peak of a calibrated risk lies in theory.
    """
    false_alarms, hits, cuts = roc_curve(y, risk, drop_intermediate=False)
    youden = (hits - false_alarms)[1:-1]
    if not len(youden):
        return float(y.mean())
    between = ((cuts[1:-1] + cuts[2:]) / 2)[youden >= youden.max() - 0.01]
    return float(between[abs(between - y.mean()).argmin()])
