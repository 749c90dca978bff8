"""Multiple imputation under a multivariate normal, and Rubin's rules for pooling the copies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyfluency_kernels.arrays import F64, I64

from ..core.errors import InputError

TOLERANCE = 1e-3  # in standard deviations, far below the sampling error of any cohort
MAX_ITERATIONS = 300


class Normal(NamedTuple):
    mean: F64
    covariance: F64


class Pooled(NamedTuple):
    """Rubin's summary of one estimate from each imputed copy."""

    estimate: F64
    variance: F64
    degrees_of_freedom: F64
    fmi: F64  # the fraction of missing information
    efficiency: F64


class _Patterns(NamedTuple):
    """Sets of rows that lack the same columns. Sets of one shape are solved as a stack."""

    rows: I64  # [set, row, 1]
    columns: I64  # [set, 1, column]


def _patterns(X: F64) -> list[_Patterns]:
    missing = np.isnan(X)
    sets: dict[bytes, list[int]] = {}
    for row in np.flatnonzero(missing.any(axis=1)).tolist():
        sets.setdefault(missing[row].tobytes(), []).append(row)
    stacks: dict[tuple[int, int], list[tuple[list[int], I64]]] = {}
    for rows in sets.values():
        columns = np.flatnonzero(missing[rows[0]])
        stacks.setdefault((len(rows), len(columns)), []).append((rows, columns))
    pairs = (map(np.array, zip(*stack)) for stack in stacks.values())
    return [_Patterns(rows[..., None], columns[:, None]) for rows, columns in pairs]


def _condition(X: F64, normal: Normal, patterns: list[_Patterns]) -> tuple[F64, list[F64]]:
    """X with each NaN at its mean given the row's other cells, and each pattern's covariance."""
    if not patterns:
        return X.copy(), []
    precision = np.linalg.inv(normal.covariance)
    filled = np.where(np.isnan(X), normal.mean, X)
    pull = (filled - normal.mean) @ precision
    covariances = []
    for rows, columns in patterns:
        covariances.append(np.linalg.inv(precision[columns.mT, columns]))
        filled[rows, columns] -= pull[rows, columns] @ covariances[-1]
    return filled, covariances


def fit_normal(X: F64, weights: F64 | None = None) -> Normal:
    """The mean and covariance of rows with missing cells, by expectation-maximisation.

    A prior of uncorrelated columns keeps the covariance invertible. It weighs as much as one row
    when rows far outnumber columns, and as many rows as there are columns when they do not.
    """
    (n, p), patterns = X.shape, _patterns(X)
    weights = np.ones(n) if weights is None else weights * n / weights.sum()
    mean, sd = np.nanmean(X, axis=0), np.nanstd(X, axis=0)
    sd[sd == 0] = 1
    strength = max(1.0, p * min(1.0, p / n))
    normal = Normal(mean, np.diag(sd**2))
    for _ in range(MAX_ITERATIONS if patterns else 1):
        filled, covariances = _condition(X, normal, patterns)
        mean = weights @ filled / n
        scaled = (filled - mean) * np.sqrt(weights)[:, None]
        scatter = scaled.T @ scaled + strength * np.diag(sd**2)
        for (rows, columns), covariance in zip(patterns, covariances):
            np.add.at(scatter, (columns.mT, columns), weights[rows].sum(1)[:, None] * covariance)
        previous, normal = normal, Normal(mean, scatter / (n + strength))
        moved = np.abs(normal.covariance - previous.covariance) / np.outer(sd, sd)
        if max(moved.max(), np.abs((mean - previous.mean) / sd).max()) < TOLERANCE:
            break
    return normal


def multiple_imputation(
    X: ArrayLike,
    n_imputations: int = 10,
    groups: NDArray | None = None,
    random_state: int | np.random.Generator | None = 0,
) -> F64:
    """Completed copies [copy, row, column] of X.

    Each is drawn from a normal fitted to a Bayesian bootstrap of the people in `groups`, so the
    copies differ by the uncertainty of the parameters as well as that of the cells.
    """
    X, random = np.asarray(X, np.float64), np.random.default_rng(random_state)
    if len(empty := np.flatnonzero(np.isnan(X).all(axis=0))):
        raise InputError(f"Column {empty[0]} has no value to impute from. Leave it out.")
    person = np.arange(len(X)) if groups is None else np.unique(groups, return_inverse=True)[1]
    copies, patterns = np.repeat(X[None], n_imputations, axis=0), _patterns(X)
    if not patterns:
        return copies
    for copy in copies:
        normal = fit_normal(X, random.exponential(size=person.max() + 1)[person])
        copy[:], covariances = _condition(X, normal, patterns)
        for (rows, columns), covariance in zip(patterns, covariances):
            noise = random.standard_normal(np.broadcast_shapes(rows.shape, columns.shape))
            copy[rows, columns] += noise @ np.linalg.cholesky(covariance).mT
    return copies


def relative_efficiency(fmi: ArrayLike, n_imputations: int) -> F64:
    """The efficiency of this many imputations against infinitely many: 1 / (1 + FMI / m)."""
    return 1 / (1 + np.asarray(fmi, np.float64) / n_imputations)


def rubin(estimates: ArrayLike, variances: ArrayLike) -> Pooled:
    """Pool estimates and their sampling variances, each [copy, ...]."""
    estimates = np.asarray(estimates, np.float64)
    if (m := len(estimates)) < 2:
        raise InputError(f"Rubin's rules need at least 2 imputations, not {m}.")
    within = np.asarray(variances, np.float64).mean(axis=0)
    between = (1 + 1 / m) * estimates.var(axis=0, ddof=1)
    with np.errstate(divide="ignore", invalid="ignore"):
        increase = between / within
        freedom = (m - 1) * (1 + 1 / increase) ** 2
        fmi = (increase + 2 / (freedom + 3)) / (increase + 1)
    return Pooled(
        estimates.mean(axis=0), within + between, freedom, fmi, relative_efficiency(fmi, m)
    )


def pool_means(copies: F64, groups: NDArray | None = None) -> Pooled:
    """Rubin's rules for each column's mean. A person's rows count as one cluster."""
    n = copies.shape[1]
    person = np.arange(n) if groups is None else np.unique(groups, return_inverse=True)[1]
    means, people = copies.mean(axis=1), person.max() + 1
    totals = np.zeros((people, *means.shape))
    np.add.at(totals, person, copies.swapaxes(0, 1) - means)
    return rubin(means, (totals**2).sum(axis=0) / n**2 * people / (people - 1))
