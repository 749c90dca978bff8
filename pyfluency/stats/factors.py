"""Exploratory factor analysis: principal axes, varimax, the scree and the loading rule."""

import logging
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.linalg import eigh

from pyfluency_kernels.arrays import F64

from ..core.errors import InputError
from .imputation import fit_normal

MIN_VARIABLES = 3
CUTOFF = 0.4
TOLERANCE = 1e-3
MAX_ITERATIONS = 100
SINGULAR = 1e-8

log = logging.getLogger("pyfluency")


class Factors(NamedTuple):
    """A rotated solution. Factors are in order of variance, and each one's loadings sum above 0."""

    variables: list[str]
    loadings: F64  # [variable, factor]
    scree: F64  # the correlation matrix's eigenvalues, largest first
    converged: bool
    correlation: F64

    @property
    def communalities(self) -> F64:
        return (self.loadings**2).sum(axis=1)

    @property
    def singular(self) -> bool:
        return bool(self.scree[-1] < SINGULAR)

    def kept(self, cutoff: float = CUTOFF) -> NDArray[np.bool_]:
        """Whether each variable loads beyond `cutoff` on exactly one factor."""
        return (np.abs(self.loadings) > cutoff).sum(axis=1) == 1

    def alpha(self, cutoff: float = CUTOFF) -> float:
        """The standardized Cronbach's alpha of the variables that are kept."""
        return standardized_alpha(self.correlation[np.ix_(*[self.kept(cutoff)] * 2)])

    def table(self, cutoff: float = CUTOFF) -> pd.DataFrame:
        """A row per variable: loadings, communality, and the one factor that it belongs to."""
        names = [f"factor_{i + 1}" for i in range(self.loadings.shape[1])]
        table = pd.DataFrame(self.loadings, columns=names)
        table.insert(0, "variable", self.variables)
        table["communality"] = self.communalities
        strongest = pd.Series(np.abs(self.loadings).argmax(axis=1) + 1, dtype="Int64")
        table["factor"] = strongest.where(self.kept(cutoff))
        return table


def correlations(X: F64) -> F64:
    """Pearson's correlations, from a fitted normal if cells are missing. Constants correlate 0."""
    centred = X - X.mean(axis=0)
    covariance = fit_normal(X).covariance if np.isnan(X).any() else centred.T @ centred
    sd = np.where(np.fmax.reduce(X) > np.fmin.reduce(X), np.sqrt(np.diag(covariance)), np.inf)
    correlation = covariance / np.outer(sd, sd)
    np.fill_diagonal(correlation, 1)
    return correlation


@lru_cache(maxsize=32)
def _chance_scree(n_rows: int, n_variables: int) -> F64:
    random = np.random.default_rng(0)
    noise = (random.standard_normal((n_variables, n_rows)) for _ in range(10))
    return np.mean([np.linalg.eigvalsh(np.corrcoef(X))[::-1] for X in noise], axis=0)


def count_factors(scree: F64, n_rows: int) -> int:
    """Horn's reading of the scree: the leading eigenvalues above those of noise, at least one."""
    return max(1, int(np.argmin(scree > _chance_scree(n_rows, len(scree)))))


def principal_axes(correlation: F64, n_factors: int) -> tuple[F64, bool]:
    """Unrotated loadings, iterated from squared multiple correlations, and whether they settled.

    A variable that the others determine starts at 1, and no communality is carried above 1.
    """
    p = len(correlation)
    shared = 1 - 1 / np.diag(np.linalg.inv(correlation + SINGULAR * np.eye(p)))
    reduced = correlation.copy()
    for _ in range(MAX_ITERATIONS):
        np.fill_diagonal(reduced, shared)
        values, vectors = eigh(reduced, subset_by_index=(p - n_factors, p - 1))
        loadings = (vectors * np.sqrt(np.maximum(values, 0)))[:, ::-1]
        previous, shared = shared, np.minimum((loadings**2).sum(axis=1), 1)
        if np.abs(shared - previous).max() < TOLERANCE:
            return loadings, True
    return loadings, False


def varimax(loadings: F64) -> F64:
    """Rotate to the largest summed variance of squared loadings, with rows scaled to length 1."""
    lengths = np.linalg.norm(loadings, axis=1, keepdims=True)
    rows = loadings / np.where(lengths > SINGULAR, lengths, np.inf)
    rotation, criterion = np.eye(loadings.shape[1]), 0.0
    for _ in range(1000):
        turned = rows @ rotation
        squares = turned**2
        u, values, vt = np.linalg.svd(rows.T @ (turned * (squares - squares.mean(axis=0))))
        rotation, previous, criterion = u @ vt, criterion, values.sum()
        if criterion <= previous * (1 + 1e-8):
            break
    return loadings @ rotation


def extract_factors(
    correlation: F64, n_rows: int, variables: Sequence[str], n_factors: int | None = None
) -> Factors:
    """The rotated principal axes of a correlation matrix that `n_rows` observations gave."""
    p, scree = len(correlation), np.linalg.eigvalsh(correlation)[::-1].astype(np.float64)
    if n_factors is None:
        n_factors = count_factors(scree, n_rows)
    if not 0 < n_factors < p:
        raise InputError(f"{p} variables allow 1 to {p - 1} factors, not {n_factors}.")
    loadings, converged = principal_axes(correlation, n_factors)
    loadings = varimax(loadings)
    loadings = loadings[:, np.argsort(-(loadings**2).sum(axis=0), kind="stable")]
    loadings *= np.where(loadings.sum(axis=0) < 0, -1, 1)
    return Factors(list(variables), loadings, scree, converged, correlation)


def standardized_alpha(correlation: F64) -> float:
    """Cronbach's alpha, k r / (1 + (k - 1) r), after reversing items that oppose the first axis."""
    if (k := len(correlation)) < 2:
        return np.nan
    signs = np.where(eigh(correlation, subset_by_index=(k - 1, k - 1))[1][:, 0] < 0, -1, 1)
    mean = (signs @ correlation @ signs - k) / (k * (k - 1))
    return float(k * mean / (1 + (k - 1) * mean))


def factor_analysis(data: Any, n_factors: int | None = None) -> Factors:
    """Factor the columns of a DataFrame or array. Cells may be missing; constants are left out."""
    table = pd.DataFrame(data).rename(columns=str)
    if text := list(table.select_dtypes(exclude=["number", "bool"])):
        raise InputError(f"Factor analysis needs numbers. Leave out {', '.join(text)}.")
    table = table.astype(float).dropna(how="all")
    if infinite := list(table.columns[np.isinf(table).any()]):
        raise InputError(f"{', '.join(infinite)}: a value is infinite. Correct it or blank it.")
    varies = table.nunique() > 1
    if not varies.all():
        log.warning("Left out, since they do not vary: %s.", ", ".join(table.columns[~varies]))
    table = table.loc[:, varies]
    if min(table.shape) < MIN_VARIABLES:
        raise InputError(
            f"Factor analysis needs at least {MIN_VARIABLES} rows and {MIN_VARIABLES} columns that "
            f"vary, and there are {len(table)} and {table.shape[1]}. Add more."
        )
    factors = extract_factors(correlations(table.to_numpy()), len(table), list(table), n_factors)
    if factors.singular:
        log.warning(
            "The correlation matrix is singular: a column is a sum of others, such as a total "
            "beside its parts, or there are more columns than rows. Loadings overstate what such "
            "columns share."
        )
    if len(excess := table.columns[factors.communalities > 1]):
        log.warning("Communality above 1 for %s. Try fewer factors.", ", ".join(excess))
    if not factors.converged:
        log.warning("Communalities did not settle in %d rounds. Try fewer factors.", MAX_ITERATIONS)
    return factors
