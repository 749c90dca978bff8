"""One visit's risk, decision and contributions: the kernel that every host calls."""

import math
from typing import NamedTuple

from .. import cautions, status
from ..arrays import F64, U8
from ..jit import kernel
from ..parts import Link, carve, is_part, open_part, scratch_bytes
from .doubts import check_visit
from .features import History, feature_value, has_usable_list, standardize
from .learners import learner_imputes, learner_output, learner_work
from .parts import Features, Linear, Member, Predictor

# `out` holds these two, then each task's risk, then each feature's contribution.
RISK, DECISION, TASK_RISKS = range(3)
DECISIONS = ("negative", "positive", "uncertain")
NEGATIVE, POSITIVE, UNCERTAIN = range(3)


class Scratch(NamedTuple):
    features: F64
    x: F64
    work: F64
    member_outputs: F64
    task_outputs: F64


@kernel
def scratch_length(model: U8, predictor: Predictor) -> int:
    n_features = len(open_part(model, predictor.features, Features).inputs)
    length = max(n_features, len(predictor.members), len(predictor.slopes))
    for link in predictor.members:
        member = open_part(model, link, Member)
        length = max(length, len(member.columns), learner_work(model, member.learner))
    return length


@kernel
def predict_scratch_bytes(model: U8, index: Link) -> int:
    """The scratch that `predict_visit` needs for the predictor at `index`; 0 if there is none."""
    if not is_part(model, index, Predictor):
        return 0
    return scratch_bytes(Scratch, scratch_length(model, open_part(model, index, Predictor)))


@kernel
def logistic(log_odds: float) -> float:
    return 1.0 / (1.0 + math.exp(min(-log_odds, 700.0)))


@kernel
def stretch(output: float, softness: float) -> float:
    """A share of votes as log-odds that stay finite at 0 and 1. Softness 0 changes nothing."""
    if softness == 0:
        return output
    share = min(max(output, 0.0), 1.0)
    return math.log((share + softness) / (1.0 - share + softness))


@kernel
def decide(risk: float, threshold: float, reject: float) -> int:
    """Abstain within `reject` of the way from the threshold to 0 or 1.

    At a threshold of one half this is Korolev's rule, |2 risk - 1| < reject.
    """
    if threshold * (1.0 - reject) < risk < threshold + reject * (1.0 - threshold):
        return UNCERTAIN
    return POSITIVE if risk >= threshold else NEGATIVE


@kernel
def judges(predictor: Predictor, visits: History, task: int) -> bool:
    """Whether this task's members have a say. A model without tasks has one set of members."""
    return predictor.n_tasks == 0 or has_usable_list(predictor, visits, visits.current, task)


@kernel
def gather(model: U8, member: Member, features: Features, values: F64, x: F64) -> None:
    imputes = learner_imputes(model, member.learner)
    for i in range(len(member.columns)):
        column = member.columns[i]
        missing = math.isnan(values[column]) and not imputes
        x[i] = features.fills[column] if missing else values[column]


@kernel
def add_contributions(
    model: U8,
    member: Member,
    output: float,
    x: F64,
    work: F64,
    falls: F64,
    contributions: F64,
) -> None:
    """How far the output falls when each feature alone is set to its training mean."""
    for i in range(len(x)):
        value = x[i]
        if value == 0 or math.isnan(value):
            continue
        if is_part(model, member.learner, Linear):
            fall = open_part(model, member.learner, Linear).weights[i] * value
        elif i < len(falls) and not math.isnan(falls[i]):
            fall = falls[i]
        else:
            x[i] = 0.0
            fall = output - learner_output(model, member.learner, x, work)
            x[i] = value
        contributions[member.columns[i]] += member.weight * fall


@kernel
def assess(
    model: U8, predictor: Predictor, visits: History, scratch: Scratch, falls: F64, out: F64
) -> tuple[int, int]:
    """Fill `out`, and return a status and the visit's cautions.

    What is not NaN in `scratch.member_outputs` or `falls` is not worked out again.
    `falls` is empty, or holds a fall in output for each column of each member in turn.
    """
    for i in range(len(out)):
        out[i] = math.nan
    code, found = check_visit(model, predictor, visits)
    if code != status.OK:
        return code, found

    features = open_part(model, predictor.features, Features)
    n_features, contributions = len(features.inputs), out[TASK_RISKS + predictor.n_tasks :]
    needed = len(contributions) >= n_features
    for i in range(len(predictor.members)):
        needed |= math.isnan(scratch.member_outputs[i])
    for i in range(n_features if needed else 0):
        value = feature_value(predictor, features, i, visits)
        scratch.features[i] = standardize(features, i, value)
    for task in range(len(predictor.slopes)):
        scratch.task_outputs[task] = 0.0
    for i in range(len(predictor.members)):
        member = open_part(model, predictor.members[i], Member)
        if judges(predictor, visits, member.task):
            if math.isnan(scratch.member_outputs[i]):
                x = scratch.x[: len(member.columns)]
                gather(model, member, features, scratch.features, x)
                scratch.member_outputs[i] = learner_output(model, member.learner, x, scratch.work)
            scratch.task_outputs[member.task] += member.weight * scratch.member_outputs[i]

    total, count = 0.0, 0
    for task in range(len(predictor.slopes)):
        if judges(predictor, visits, task):
            total, count = total + scratch.task_outputs[task], count + 1
    mean, slope, softness = total / count, predictor.slopes[count - 1], predictor.softness
    log_odds = predictor.intercepts[count - 1] + slope * stretch(mean, softness)
    if math.isnan(log_odds):  # inputs so large that the arithmetic overflowed
        return status.BAD_COVARIATE, found | cautions.BAD_COVARIATE
    out[RISK] = logistic(log_odds)
    out[DECISION] = decide(out[RISK], predictor.threshold, predictor.reject)
    for task in range(predictor.n_tasks):
        if judges(predictor, visits, task):
            evidence = predictor.task_slopes[task] * stretch(scratch.task_outputs[task], softness)
            out[TASK_RISKS + task] = logistic(predictor.task_intercepts[task] + evidence)

    if len(contributions) >= n_features:
        for i in range(n_features):
            contributions[i] = 0.0
        for i in range(len(predictor.members)):
            member = open_part(model, predictor.members[i], Member)
            if judges(predictor, visits, member.task):
                x, output = scratch.x[: len(member.columns)], scratch.member_outputs[i]
                gather(model, member, features, scratch.features, x)
                work = scratch.work
                add_contributions(model, member, output, x, work, falls, contributions)
            falls = falls[len(member.columns) :]
        for i in range(n_features):
            without = mean - contributions[i] / count
            contributions[i] = slope * (stretch(mean, softness) - stretch(without, softness))
    return status.OK, found


@kernel
def holds_rows(size: int, n_rows: int, width: int) -> bool:
    """Whether `size` is `n_rows` by `width`, without a product that could overflow."""
    return size == 0 if width == 0 else size % width == 0 and size // width == n_rows


@kernel
def predict_visit(
    model: U8, index: Link, visits: History, scratch: U8, out: F64
) -> tuple[int, int]:
    """Predict for the last of a person's visits; the earlier ones are its history.

    `scores` is [visit, task, n_scores], all NaN for a task that a visit lacks, and `cautions`
    [visit, task]. `covariates` is [visit, covariate], with the index of its level for a categorical
    one. `out` takes the risk, the decision, each task's risk and, only if it has room for all,
    each feature's contribution to the log-odds. Returns a status and the visit's cautions. A visit
    that gets no risk leaves NaN in `out`.
    """
    if not is_part(model, index, Predictor):
        return status.NO_PREDICTOR, 0
    predictor, n_visits = open_part(model, index, Predictor), visits.current + 1
    if not (
        0 <= visits.first < n_visits
        and holds_rows(len(visits.scores), n_visits, predictor.n_tasks * predictor.n_scores)
        and holds_rows(len(visits.cautions), n_visits, predictor.n_tasks)
        and holds_rows(len(visits.covariates), n_visits, len(predictor.optional))
    ):
        return status.BAD_ARGUMENT, 0
    length = scratch_length(model, predictor)
    if len(out) < TASK_RISKS + predictor.n_tasks or len(scratch) < scratch_bytes(Scratch, length):
        return status.SHORT_BUFFER, 0
    carved = carve(scratch, 0, Scratch, length)
    for i in range(len(predictor.members)):
        carved.member_outputs[i] = math.nan
    return assess(model, predictor, visits, carved, out[:0], out)
