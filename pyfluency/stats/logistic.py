"""Penalised logistic regression, and comparing models on held-out participants."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from pyfluency_kernels.arrays import F64

Folds = Sequence[tuple[NDArray[np.intp], NDArray[np.intp]]]

MAX_STEPS, TOLERANCE = 500, 2e-5
# The one-sided 5% point of the normal distribution.
CLEAR_GAIN = 1.64


class Path(NamedTuple):
    """Fits to all rows as [intercept and features, penalty], and held-out [row, penalty]."""

    fits: F64
    held_out: F64


def log_loss(log_odds: F64, y: F64) -> F64:
    return np.logaddexp(0, log_odds) - y * log_odds


def solve(X: F64, y: F64, included: F64, lasso: F64, ridge: F64) -> F64:
    """Fit many models at once; returns [intercept and features, model].

    `included` weighs [row, model], and the penalties on the mean loss are [feature, model].
    All folds and penalties share two matrix products a step (accelerated proximal gradient, with
    restarts), where scikit-learn would take a call for each, and has no penalty per feature.
    """
    X = np.column_stack([np.ones(len(X)), X])
    lasso, ridge = (np.vstack([np.zeros(included.shape[1]), p]) for p in (lasso, ridge))
    shares = included / included.sum(axis=0)
    step = 4 / (np.linalg.norm(X, 2) ** 2 * shares.max(axis=0))
    fits, active = np.zeros(lasso.shape), np.arange(len(step))
    weights, ahead, age = fits.copy(), fits.copy(), np.zeros(len(step))
    for _ in range(MAX_STEPS):
        moved = ahead - step * (X.T @ (shares * (expit(X @ ahead) - y[:, None])))
        moved = np.sign(moved) * np.maximum(abs(moved) - step * lasso, 0) / (1 + step * ridge)
        fits[:, active] = moved
        going = abs(moved - ahead).max(axis=0) > TOLERANCE * step
        if not going.any():
            break
        age = np.where(((ahead - moved) * (moved - weights)).sum(axis=0) > 0, 0, age + 1)
        weights, ahead = moved, moved + age / (age + 3) * (moved - weights)
        if not going.all():
            state: Any = (active, weights, ahead, age, step, shares, lasso, ridge)
            active, weights, ahead, age, step, shares, lasso, ridge = (a[..., going] for a in state)
    return fits


def row_weights(y: F64, person: NDArray) -> F64:
    """Weigh each person as if their visits correlated at one half, and keep the prevalence."""
    weights = 1 / (1 + np.bincount(person)[person])
    side = y.astype(np.intp)
    return weights * (np.bincount(side) / np.bincount(side, weights))[side]


def fit_path(X: F64, y: F64, weights: F64, folds: Folds, lasso: F64, ridge: F64) -> Path:
    """Fit on all rows, and without each fold, for each column of `lasso` and `ridge`."""
    included = np.tile(weights[:, None], len(folds) + 1)
    for index, (_, test) in enumerate(folds):
        included[test, index] = 0
    n_penalties = lasso.shape[1]
    lasso, ridge = np.tile(lasso, len(folds) + 1), np.tile(ridge, len(folds) + 1)
    fits = solve(X, y, np.repeat(included, n_penalties, axis=1), lasso, ridge)
    fits = fits.reshape(len(fits), -1, n_penalties)
    held_out = np.empty((len(y), n_penalties))
    for index, (_, test) in enumerate(folds):
        held_out[test] = fits[0, index] + X[test] @ fits[1:, index]
    return Path(fits[:, -1], held_out)


def blend(outputs: F64, y: F64, n_people: int, prior: float = 0.2) -> tuple[float, F64]:
    """The intercept and weights that turn held-out `outputs` [row, learner] into log-odds.

    A slight ridge, which fades as participants are added, keeps a perfect separation of a few
    people from being taken for certainty.
    """
    means, spreads = outputs.mean(axis=0), outputs.std(axis=0)
    spreads[spreads < 1e-9] = 1
    ridge = np.full((len(means), 1), prior / n_people)
    fit = solve((outputs - means) / spreads, y, np.ones((len(y), 1)), 0 * ridge, ridge)[:, 0]
    weights = fit[1:] / spreads
    return float(fit[0] - weights @ means), weights


def clearly_better(new: F64, old: F64, y: F64, person: NDArray) -> bool:
    """Whether `new` log-odds lose less than `old` by more than chance across participants."""
    gains = np.bincount(
        np.unique(person, return_inverse=True)[1], log_loss(old, y) - log_loss(new, y)
    )
    return bool(gains.mean() > CLEAR_GAIN * gains.std(ddof=1) / np.sqrt(len(gains)) + 1e-4)
