"""Checks after which no predictor, however altered, makes a kernel read out of bounds."""

import math

from ..arrays import F64, U8
from ..jit import kernel
from ..parts import is_part, open_part
from ..strings import count_strings
from .learners import learner_width
from .parts import Features, Linear, Member, Predictor

MAX_SCORES = 1 << 20


@kernel
def all_finite(values: F64, length: int) -> bool:
    for value in values:
        if not math.isfinite(value):
            return False
    return len(values) == length


@kernel
def valid_linear(model: U8, linear: Linear) -> bool:
    return math.isfinite(linear.intercept) and all_finite(linear.weights, len(linear.weights))


@kernel
def valid_member(model: U8, member: Member) -> bool:
    fits = learner_width(model, member.learner) == len(member.columns)
    return fits and math.isfinite(member.weight)


@kernel
def valid_features(model: U8, features: Features) -> bool:
    n = len(features.inputs)
    if count_strings(model, features.names) != n or len(features.levels) != n:
        return False
    sizes = len(features.roots), len(features.spans), len(features.lows), len(features.highs)
    if sizes != (n, n, n, n):
        return False
    for values in (features.centers, features.scales, features.fills):
        if not all_finite(values, n):
            return False
    for i in range(n):
        if not (features.lows[i] <= features.highs[i] and features.scales[i] > 0):
            return False
    return True


@kernel
def valid_inputs(model: U8, predictor: Predictor) -> bool:
    """The scores and covariates that a predictor takes, and the features' references to them."""
    n_scores, n_covariates = predictor.n_scores, len(predictor.optional)
    if not (0 <= predictor.n_tasks <= MAX_SCORES and 0 <= n_scores <= MAX_SCORES):
        return False
    for score in (predictor.responses_score, predictor.unreadable_score):
        if predictor.n_tasks and not 0 <= score < n_scores:
            return False
    if count_strings(model, predictor.covariates) != n_covariates:
        return False
    for link in predictor.levels:
        if link != -1 and count_strings(model, link) < 0:
            return False
    if len(predictor.lowest) != len(predictor.highest) or len(predictor.lowest) not in (
        0,
        n_covariates,
    ):
        return False
    if len(predictor.codes) != len(predictor.code_owners):
        return False
    if len(predictor.levels) != n_covariates or not is_part(model, predictor.features, Features):
        return False
    features = open_part(model, predictor.features, Features)
    n_inputs = predictor.n_tasks * n_scores + n_covariates
    for i in range(len(features.inputs)):
        if not 0 <= features.inputs[i] < n_inputs:
            return False
    return True


@kernel
def valid_predictor(model: U8, predictor: Predictor) -> bool:
    if not valid_inputs(model, predictor):
        return False
    n_tasks, n_outputs = predictor.n_tasks, max(predictor.n_tasks, 1)
    for values in (predictor.task_intercepts, predictor.task_slopes):
        if not all_finite(values, n_tasks):
            return False
    for values in (predictor.intercepts, predictor.slopes):
        if not all_finite(values, n_outputs):
            return False
    n_features = len(open_part(model, predictor.features, Features).inputs)
    previous = -1
    for link in predictor.members:
        # Rising links visit each member once, which keeps this check linear in the file's size.
        if link <= previous or not is_part(model, link, Member):
            return False
        previous, member = link, open_part(model, link, Member)
        if not 0 <= member.task < n_outputs:
            return False
        for column in member.columns:
            if not 0 <= column < n_features:
                return False
    return (
        0 <= predictor.softness <= 1 and 0 <= predictor.threshold <= 1 and 0 <= predictor.reject < 1
    )
