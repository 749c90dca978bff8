"""What a model file stores to predict. docs/format/predictor.md specifies each field."""

from typing import NamedTuple

from ..arrays import F64, I32, U8
from ..parts import NO_ITEMS, Link, Links, part

# Which visits a feature reads: this one, this one less the mean so far, or the first.
CURRENT, CHANGE, FIRST = range(3)


@part("FEAT")
class Features(NamedTuple):
    """How each feature comes from a visit's inputs: its tasks' scores, then its covariates."""

    names: Link
    inputs: I32
    levels: I32
    roots: U8
    spans: U8
    lows: F64
    highs: F64
    centers: F64
    scales: F64
    fills: F64


@part("LINR")
class Linear(NamedTuple):
    """A learner: the weighted sum of its features."""

    intercept: float
    weights: F64


@part("MEMB")
class Member(NamedTuple):
    """A learner, the features that it reads, and its weight in one task's output."""

    task: int
    weight: float
    columns: I32
    learner: Link


@part("PRED")
class Predictor(NamedTuple):
    """Members that judge each task, and the calibration that makes risks of their outputs."""

    n_tasks: int
    n_scores: int
    responses_score: int
    unreadable_score: int
    covariates: Link
    levels: Links
    optional: U8
    features: Link
    members: Links
    softness: float
    task_intercepts: F64
    task_slopes: F64
    intercepts: F64
    slopes: F64
    threshold: float
    reject: float
    lowest: F64 = NO_ITEMS
    highest: F64 = NO_ITEMS
    code_owners: I32 = NO_ITEMS
    codes: F64 = NO_ITEMS
    lenient: U8 = NO_ITEMS
