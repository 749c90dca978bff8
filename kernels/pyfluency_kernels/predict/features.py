"""Deriving features from a person's visits: levels, history and scaling."""

import math
from typing import NamedTuple

from .. import cautions
from ..arrays import F64, I32, as_int
from ..jit import kernel
from .parts import CURRENT, FIRST, Features, Predictor


class History(NamedTuple):
    """One person's rows of three flat tables: `first` up to `current`, in order of time."""

    scores: F64
    cautions: I32
    covariates: F64
    first: int
    current: int


@kernel
def list_cautions(predictor: Predictor, visits: History, row: int, task: int) -> int:
    """Those of a visit's list for a task. A list that is absent was not given."""
    at = row * predictor.n_tasks + task
    found = as_int(visits.cautions[at])
    absent = math.isnan(visits.scores[at * predictor.n_scores + predictor.responses_score])
    return found | cautions.NOT_GIVEN if absent and not found & cautions.NO_SCORES else found


@kernel
def has_usable_list(predictor: Predictor, visits: History, row: int, task: int) -> bool:
    return not list_cautions(predictor, visits, row, task) & cautions.NO_RISK


@kernel
def known_value(predictor: Predictor, covariate: int, value: float) -> float:
    """NaN for one of the covariate's codes for "unknown"."""
    for k in range(len(predictor.codes)):
        if predictor.code_owners[k] == covariate and predictor.codes[k] == value:
            return math.nan
    return value


@kernel
def is_possible(predictor: Predictor, covariate: int, value: float) -> bool:
    if covariate < len(predictor.lowest):
        return predictor.lowest[covariate] <= value <= predictor.highest[covariate]
    return math.isfinite(value)


@kernel
def read_input(predictor: Predictor, visits: History, row: int, index: int) -> float:
    """A score or covariate of one visit. NaN where it is no evidence."""
    width = predictor.n_tasks * predictor.n_scores
    if index >= width:
        value = visits.covariates[row * len(predictor.optional) + index - width]
        value = known_value(predictor, index - width, value)
        return value if is_possible(predictor, index - width, value) else math.nan
    task = index // predictor.n_scores if index >= predictor.n_scores else 0  # Dividing is slow.
    if not has_usable_list(predictor, visits, row, task):
        return math.nan
    return visits.scores[row * width + index]


@kernel
def visit_value(
    predictor: Predictor, features: Features, feature: int, visits: History, row: int
) -> float:
    value = read_input(predictor, visits, row, int(features.inputs[feature]))
    if not math.isfinite(value):
        return math.nan
    if features.levels[feature] >= 0:
        return 1.0 if value == features.levels[feature] else 0.0
    return math.sqrt(max(value, 0.0)) if features.roots[feature] else value


@kernel
def feature_value(predictor: Predictor, features: Features, feature: int, visits: History) -> float:
    """A feature in its own units, NaN where undefined. No later visit is ever read.

    Change is from the mean of the visits so far, this one included: it is 0 at a first visit,
    and one earlier visit, which is a noisy guide, moves it half as far as many do.
    """
    span = features.spans[feature]
    if span == CURRENT:
        return visit_value(predictor, features, feature, visits, visits.current)
    total, count, now = 0.0, 0, math.nan
    for row in range(visits.first, visits.current + 1):
        now = visit_value(predictor, features, feature, visits, row)
        if math.isnan(now):
            continue
        if span == FIRST:
            return now
        total, count = total + now, count + 1
    return now - total / count if count else now


@kernel
def standardize(features: Features, feature: int, value: float) -> float:
    """Clip, centre and scale. A missing value stays missing."""
    if math.isnan(value):
        return value
    clipped = min(max(value, features.lows[feature]), features.highs[feature])
    return (clipped - features.centers[feature]) / features.scales[feature]
