"""Features by name, and the predictor part through which the kernels derive them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.container import pack
from pyfluency_kernels.declarations import N_CORRECT
from pyfluency_kernels.predict.parts import CHANGE, CURRENT, FIRST, Features, Predictor
from pyfluency_kernels.strings import make_strings

from ..cohort.cohort import Cohort
from ..predict.features import VisitTables, as_tables, derive
from ..stats.bounds import bounds
from .word_scores import WordScores

SUFFIXES = {CURRENT: "", CHANGE: "_change", FIRST: "_baseline"}
COUNT = "n_correct"


class Feature(NamedTuple):
    """A task's score or, with no task, a covariate; then how it is read and scaled."""

    column: str
    task: str | None = None
    level: int = -1
    root: bool = False
    span: int = CURRENT
    low: float = -np.inf
    high: float = np.inf
    center: float = 0.0
    scale: float = 1.0
    fill: float = 0.0

    def name(self, cohort: Cohort) -> str:
        name = ("sqrt_" if self.root else "") + self.column + SUFFIXES[self.span]
        if self.level >= 0:
            levels = cohort.levels[cohort.covariate_names.index(self.column)] or ()
            return f"{name}={levels[self.level]}"
        return f"{self.task}.{name}" if self.task and len(cohort.tasks) > 1 else name


def learned_visits(cohort: Cohort, learned: Mapping[str, WordScores]) -> VisitTables:
    """The tasks in `learned`, with the scores that they would have in the trained model."""
    columns = (
        [cohort.scores[task], *own.columns(cohort.words[task])] for task, own in learned.items()
    )
    return as_tables(
        cohort, list(map(np.column_stack, columns)), [cohort.cautions[t] for t in learned]
    )


def covariate_features(cohort: Cohort) -> list[Feature]:
    """A feature for each number, one for two labels, and one for each of more labels."""
    features = []
    for name, levels in zip(cohort.covariate_names, cohort.levels):
        if levels is None:
            features.append(Feature(name))
        else:
            first = 1 if len(levels) == 2 else 0
            features += [Feature(name, level=level) for level in range(first, len(levels))]
    return features


def fluctuating_covariates(cohort: Cohort) -> list[Feature]:
    """Numbers that both rise and fall between visits.

    One that only moves one way, such as age, is a clock: its change would count the visits.
    """
    steps = np.diff(cohort.covariates, axis=0)[np.diff(cohort.person) == 0]
    moves = np.minimum((steps > 0).sum(axis=0), (steps < 0).sum(axis=0)) > 0.02 * len(steps)
    covariates = zip(cohort.covariate_names, cohort.levels, moves)
    return [Feature(name) for name, levels, both in covariates if both and levels is None]


def bare_predictor(
    cohort: Cohort, learned: Mapping[str, WordScores], features: Sequence[Feature]
) -> Predictor:
    """A predictor that derives these features, and has as yet no members or calibration."""
    names = [cohort.score_names(task) + scores.names for task, scores in learned.items()]
    width = max(map(len, names), default=0)
    inputs: dict[tuple[str | None, str], int] = {
        (task, name): width * row + column
        for row, task in enumerate(learned)
        for column, name in enumerate(names[row])
    }
    inputs |= {
        (None, name): width * len(names) + i for i, name in enumerate(cohort.covariate_names)
    }
    n_outputs = max(len(names), 1)
    return Predictor(
        n_tasks=len(names),
        n_scores=width,
        responses_score=names[0].index("n_responses") if names else 0,
        unreadable_score=names[0].index("unreadable") if names else 0,
        covariates=make_strings(cohort.covariate_names),
        levels=tuple(None if known is None else make_strings(known) for known in cohort.levels),
        optional=np.ones(len(cohort.levels), np.uint8),
        features=Features(
            names=make_strings(feature.name(cohort) for feature in features),
            inputs=np.array([inputs[f.task, f.column] for f in features], np.int32),
            levels=np.array([f.level for f in features], np.int32),
            roots=np.array([f.root for f in features], np.uint8),
            spans=np.array([f.span for f in features], np.uint8),
            lows=np.array([f.low for f in features]),
            highs=np.array([f.high for f in features]),
            centers=np.array([f.center for f in features]),
            scales=np.array([f.scale for f in features]),
            fills=np.array([f.fill for f in features]),
        ),
        members=(),
        softness=0.0,
        task_intercepts=np.zeros(len(names)),
        task_slopes=np.ones(len(names)),
        intercepts=np.zeros(n_outputs),
        slopes=np.ones(n_outputs),
        threshold=0.5,
        reject=0.0,
        lenient=np.array([name in cohort.rare_labels for name in cohort.covariate_names], np.uint8),
    )


def fit_scaling(
    cohort: Cohort, learned: Mapping[str, WordScores], features: Sequence[Feature]
) -> tuple[list[Feature], F64]:
    """The features with bounds and scales from the labelled rows, and their values in all rows."""
    visits = learned_visits(cohort, learned)
    values = derive(pack(bare_predictor(cohort, learned, features)), visits, len(features))
    scaled = [_scaled(f, column) for f, column in zip(features, values[cohort.labelled].T)]
    values = derive(pack(bare_predictor(cohort, learned, scaled)), visits, len(features))
    return [_with_fill(cohort, f, column) for f, column in zip(scaled, values.T)], values


def _with_fill(cohort: Cohort, feature: Feature, values: F64) -> Feature:
    """Give an undefined score the value that it has in lists of about the same length.

    An empty list has no clusters. With the average, it would look healthier than a short one.
    """
    if not feature.task or feature.span == CHANGE:
        return feature
    rows = cohort.labelled & cohort.present(feature.task)
    counts = cohort.scores[feature.task][rows, N_CORRECT]
    values, missing = values[rows], np.isnan(values[rows])
    if missing.all():
        return feature
    distances = abs(counts[~missing] - (np.median(counts[missing]) if missing.any() else 0))
    alike = distances <= np.quantile(distances, 0.05)
    return feature._replace(fill=float(values[~missing][alike].mean()))


def _scaled(feature: Feature, values: F64) -> Feature:
    values = values[~np.isnan(values)]
    if not len(values) or values.min() == values.max():
        constant = float(values[0]) if len(values) else 0.0
        return feature._replace(low=constant, high=constant, center=constant)
    # A missing value becomes the centre, and a first visit must count as no change.
    center = 0.0 if feature.span == CHANGE else float(values.mean())
    scale = float(np.sqrt(np.mean((values - center) ** 2)))
    feature = feature._replace(center=center, scale=scale)
    if feature.task and feature.column == COUNT:
        return feature
    # Only the count is trusted far outside what was seen: an empty list is a severe result.
    low, high = bounds(values, scale, scale)
    return feature._replace(low=low, high=high)
