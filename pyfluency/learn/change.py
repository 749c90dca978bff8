"""Reliable change, fitted to the repeat visits of one's own controls."""

import numpy as np
from scipy import optimize, stats

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.change import (
    CONSTANT,
    DAYS_A_YEAR,
    DECLINE_Z,
    FIRST_COUNT,
    N_TERMS,
    PRACTICE,
    RETESTS,
    YEARS,
    Change,
    change_terms,
    rooted,
)

from ..cohort.retests import retests_of
from ..cohort.timeline import Timeline
from ..scoring.scored import Scored

FEWEST_RETESTED = 20
FEWEST_FOR_A_TERM = 10  # people in whom it varies
LEAST_OF_ITS_OWN = 0.05  # the share of a term's variance that the earlier terms must leave


def fit_change(piece: Scored, timeline: Timeline) -> Change | None:
    """None if too few controls came back, or if their counts follow exactly from their first."""
    rows, firsts, earlier, days = retests_of(piece, timeline, piece.planned_seconds)
    counts, person = piece.performance[0], timeline.person[piece.places][rows]
    if (n_people := len(np.unique(person))) < FEWEST_RETESTED:
        return None
    years, dated = days / DAYS_A_YEAR, days > 0
    dated &= len(np.unique(person[dated])) >= FEWEST_RETESTED
    # Rounded quantiles, since the extremes are one person's values.
    span = np.quantile(years[dated], [0.05, 0.95]) if dated.any() else (0, 0)
    shortest, longest = (float(f"{end:.2g}") for end in span)
    most = np.sort(np.bincount(person))[-FEWEST_FOR_A_TERM]
    source = np.frombuffer(f"{len(rows)} retests of {n_people} controls".encode(), np.uint8)
    nothing = np.empty(0)
    plan = Change(source, piece.planned_seconds, float(most), shortest, longest, nothing, nothing)
    terms = np.array([change_terms(plan, *own) for own in zip(counts[firsts], earlier, years)])
    later = np.array([*map(rooted, counts[rows])])
    if np.std(later - terms @ _weights(terms, later, person, RETESTS)) < 1e-6:
        return None
    return plan._replace(
        undated=_coefficients(terms, later, person, RETESTS),
        dated=_coefficients(terms[dated], later[dated], person[dated], YEARS)
        if dated.any()
        else nothing,
    )


def _weights(terms: F64, later: F64, person: I64, time: int) -> F64:
    """Least squares on the terms that the controls can tell apart. The others get 0."""
    used = [CONSTANT]
    for term in dict.fromkeys([FIRST_COUNT, time, PRACTICE, RETESTS]):
        values = terms[:, term]
        rest = values - terms[:, used] @ np.linalg.lstsq(terms[:, used], values)[0]
        varied = len(np.unique(person[values > values.min()])) >= FEWEST_FOR_A_TERM
        if varied and rest.var() > LEAST_OF_ITS_OWN * values.var():
            used.append(term)
    weights = np.zeros(N_TERMS)
    weights[used] = np.linalg.lstsq(terms[:, used], later)[0]
    return weights


def _coefficients(terms: F64, later: F64, person: I64, time: int) -> F64:
    """The weights, then the variance at no time and its growth with time.

    The variance is that of falls in people who were left out of the fit, since falls and rises
    differ in spread. Student's t widens it for a small sample.
    """
    weights, residuals = _weights(terms, later, person, time), np.empty(len(later))
    fold, used = np.unique(person, return_inverse=True)[1] % 10, terms[:, weights != 0]
    for out in (fold == k for k in range(10)):
        residuals[out] = later[out] - used[out] @ np.linalg.lstsq(used[~out], later[~out])[0]
    growing = np.column_stack([np.ones(len(later)), terms[:, time] * (weights[time] != 0)])
    variances = optimize.nnls(growing, residuals**2)[0]
    falls = np.minimum(residuals / np.sqrt(growing @ variances), 0)
    freedom = len(np.unique(person)) - np.count_nonzero(weights)
    widening = stats.t.ppf(0.05, freedom) / DECLINE_Z
    return np.r_[weights, variances * 2 * np.mean(falls**2) * widening**2]
