"""Evidence that a score measures what it should. Rows with a missing value are left out."""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import stats

from pyfluency_kernels.arrays import F64

from .roc import Z95


class Finding(NamedTuple):
    """An estimate with its 95% interval and two-sided p, from n people. NaN where undefined."""

    n: int
    estimate: float = np.nan
    low: float = np.nan
    high: float = np.nan
    p: float = np.nan


def correlation(x: ArrayLike, y: ArrayLike, adjust: ArrayLike | None = None) -> Finding:
    """Pearson's r with Fisher's interval. With [row, column] `adjust`, the partial correlation."""
    data = _complete(x, y, adjust)
    n = len(data)
    if n < 4:
        return Finding(n)
    pair, others = data[:, :2], np.column_stack([np.ones(n), data[:, 2:]])
    fit, _, rank, _ = np.linalg.lstsq(others, pair)
    rest, freedom = pair - others @ fit, n - rank - 1
    if freedom < 2 or np.any(rest.std(axis=0) <= 1e-9 * np.abs(pair).max(axis=0)):
        return Finding(n)
    r = np.corrcoef(rest.T)[0, 1]
    with np.errstate(divide="ignore"):
        low, high = np.tanh(np.arctanh(r) + Z95 / np.sqrt(freedom - 1) * np.array([-1, 1]))
        p = 2 * stats.t.sf(abs(r) * np.sqrt(freedom / (1 - r**2)), freedom)
    return Finding(n, *map(float, (r, low, high, p)))


def cohens_d(first: ArrayLike, second: ArrayLike) -> Finding:
    """The first group's mean less the second's, in pooled standard deviations, with Welch's p."""
    a, b = _complete(first)[:, 0], _complete(second)[:, 0]
    n = len(a) + len(b)
    if min(len(a), len(b)) < 2 or np.ptp(a) == np.ptp(b) == 0:
        return Finding(n)
    d = (a.mean() - b.mean()) / np.sqrt((len(a) * a.var() + len(b) * b.var()) / (n - 2))
    reach = Z95 * np.sqrt(n / (len(a) * len(b)) + d**2 / (2 * n))
    summaries = [
        value for group in (a, b) for value in (group.mean(), group.std(ddof=1), len(group))
    ]
    p = stats.ttest_ind_from_stats(*summaries, equal_var=False).pvalue
    return Finding(n, *map(float, (d, d - reach, d + reach, p)))


def adjusted_d(values: ArrayLike, first: ArrayLike, adjust: ArrayLike) -> Finding:
    """`cohens_d` of the `first` group by analysis of covariance, in the same unadjusted units."""
    data = _complete(values, first, adjust)
    y, design, n = data[:, 0], np.column_stack([data[:, 1:], np.ones(len(data))]), len(data)
    groups = [y[design[:, 0] == side] for side in (0, 1)]
    if min(map(len, groups)) < 2 or not any(map(np.ptp, groups)):
        return Finding(n)
    fit, _, rank, _ = np.linalg.lstsq(design, y)
    if n - rank < 2 or rank == np.linalg.matrix_rank(design[:, 1:]):
        return Finding(n)
    variance = (
        np.sum((y - design @ fit) ** 2) / (n - rank) * np.linalg.pinv(design.T @ design)[0, 0]
    )
    pooled = np.sqrt(sum(len(group) * group.var() for group in groups) / (n - 2))
    d = fit[0] / pooled
    reach = Z95 * np.sqrt(variance / pooled**2 + d**2 / (2 * n))
    p = 2 * stats.t.sf(abs(fit[0]) / np.sqrt(max(variance, 1e-300)), n - rank)
    return Finding(n, *map(float, (d, d - reach, d + reach, p)))


def cronbach_alpha(items: ArrayLike, n_draws: int = 2000, seed: int = 0) -> Finding:
    """Alpha of [person, item or visit], with a percentile interval from resampling people."""
    items = _complete(items)
    n, k = items.shape
    if n < 3 or k < 2 or np.ptp(items.sum(axis=1)) == 0:
        return Finding(n)
    parts = np.column_stack([items, items.sum(axis=1)])
    parts -= parts.mean(axis=0)
    weights = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), n_draws) / n
    weights = np.vstack([np.full(n, 1 / n), weights])
    variance = weights @ parts**2 - (weights @ parts) ** 2
    variance = variance[variance[:, -1] > 1e-9 * variance[0, -1]]
    alpha = k / (k - 1) * (1 - variance[:, :-1].sum(axis=1) / variance[:, -1])
    return Finding(n, float(alpha[0]), *np.quantile(alpha[1:], [0.025, 0.975]).tolist())


def by_visit(values: F64, person: NDArray, n_visits: int | None = None) -> F64:
    """[person, visit] for each person's first visits, from rows in visit order.

    By default, as many visits as half of those who came back have, up to four.
    """
    _, first, who, count = np.unique(person, True, True, True)
    if n_visits is None:
        n_visits = min(4, int(np.median(count[count > 1]))) if count.max() > 1 else 1
    nth = np.arange(len(person)) - first[who]
    table = np.full((len(first), n_visits), np.nan)
    early = nth < n_visits
    table[who[early], nth[early]] = values[early]
    return table


def decline(
    score: F64, time: F64, person: NDArray, predictor: F64, adjust: F64 | None = None
) -> Finding:
    """How much a score's slope differs per standard deviation of a baseline predictor.

    Pakhomov's mixed model: score ~ time * predictor + adjust, with a random intercept and slope
    for each person who has two scores or more. NaN if the fit does not converge.
    """
    from statsmodels.regression.mixed_linear_model import MixedLM

    data = _complete(np.unique(person, return_inverse=True)[1], score, time, predictor, adjust)
    _, who, count = np.unique(data[:, 0], return_inverse=True, return_counts=True)
    data = data[count[who] > 1]
    people, first = np.unique(data[:, 0], return_index=True)
    n = len(people)
    if n < 5 or np.ptp(data[:, 1:4], axis=0).min() == 0:
        return Finding(n)
    # Unit scales keep the optimiser steady, whether time is in days or in years.
    spread = data[:, 1:3].std(axis=0)
    y, t = (data[:, 1:3] / spread).T
    fixed = data[:, 3:][:, np.ptp(data[:, 3:], axis=0) > 0]
    fixed = (fixed - fixed[first].mean(axis=0)) / fixed[first].std(axis=0, ddof=1)
    random = np.column_stack([np.ones(len(t)), t])
    design = np.column_stack([t * fixed[:, 0], random, fixed])
    if np.linalg.matrix_rank(design) < design.shape[1]:
        return Finding(n)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # It warns each time it turns to its next optimiser.
        try:
            fit = MixedLM(y, design, data[:, 0], random).fit(method=["bfgs", "powell"])
            slopes = np.array([fit.params[0], *fit.conf_int()[0]]) * spread[0] / spread[1]
            values = np.append(slopes, fit.pvalues[0])
        except np.linalg.LinAlgError:
            return Finding(n)
    return Finding(n, *values.tolist()) if fit.converged else Finding(n)


def _complete(*columns: ArrayLike | None) -> F64:
    data = np.column_stack([np.asarray(c, float) for c in columns if c is not None])
    return data[np.isfinite(data).all(axis=1)]
