"""Each method's model of one task: which features it gets, and which learners."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import logit

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.predict.parts import CHANGE, FIRST, Linear

from ..cohort.cohort import Cohort
from ..core.errors import InputError
from ..core.study_options import FitOptions
from ..stats.bounds import bounds
from ..stats.folds import inner_split, people_per_class
from .battery.base import BatteryClassifier
from .design import COUNT, Feature, covariate_features, fit_scaling, fluctuating_covariates
from .ica import fit_projection, top_pairs
from .learners import (
    TRIAL_TREES,
    Ensemble,
    Training,
    Vote,
    add_if_better,
    fit_auto,
    fit_linear,
    two_pass_forest,
)
from .word_scores import EVIDENCE, WordScores, fit_evidence, mean_evidence

COUNTS = (COUNT, "n_repetitions", "n_intrusions")
TRACKED = (COUNT, "n_repetitions")
CLUSTERS = ("cluster_size", "n_switches", "generalized_clustering", "generalized_switching")
# One or two for each idea, beside the means of word properties. Timing is left out, so that a
# model trained on timed lists does not misjudge untimed ones.
MEASURES = (
    "cluster_size",
    "n_switches",
    "generalized_clustering",
    "clustering_z",
    "pair_similarity",
    "excess_similarity",
    "repetition_lag",
    "n_immediate_repetitions",
)
INNER_FOLDS = 5
FOREST_FOLDS = 3


class Expert(NamedTuple):
    """One task's model. The ensemble's columns index `features`.

    Unless it is `calibrated`, its output is a share of votes and not yet log-odds.
    """

    features: list[Feature]
    ensemble: Ensemble
    learned: WordScores = WordScores()
    calibrated: bool = True


@dataclass(frozen=True)
class Problem:
    """The training data of one task, or with `task` None of a cohort that has only covariates."""

    cohort: Cohort
    task: str | None
    options: FitOptions
    settings: Mapping[str, Any]

    @cached_property
    def rows(self) -> NDArray[np.bool_]:
        labelled = self.cohort.labelled
        return labelled & self.cohort.present(self.task) if self.task else labelled

    def sample(self, n_folds: int = INNER_FOLDS) -> Training:
        y, person = self.cohort.outcome[self.rows], self.cohort.individual[self.rows]
        cases, controls = people_per_class(person, y)
        if min(cases, controls) < 2 and len(self.cohort.tasks) > 1:
            raise InputError(
                f"Too few cases for the task {self.task}: {cases} of the training participants "
                f"who did it are positive and {controls} negative, and a model needs two of each. "
                "Choose the other tasks with --task, or add participants."
            )
        seed = self.options.seed
        return Training(y, person, inner_split(person, y, n_folds, seed), seed)

    def scores(self, names: tuple[str, ...] | list[str], root: bool = False) -> list[Feature]:
        """These scores of the task, with their past where the design asks for it.

        With `root` the count is on the square-root scale, where its noise is about constant.
        """
        features = [Feature(n, self.task, root=root and n == COUNT) for n in names if self.task]
        return features + self._past(features, [f for f in features if f.column in TRACKED])

    def covariates(self) -> list[Feature]:
        tracked = fluctuating_covariates(self.cohort)
        return covariate_features(self.cohort) + self._past(tracked, tracked)

    def _past(self, first: list[Feature], change: list[Feature]) -> list[Feature]:
        return [
            *(feature._replace(span=FIRST) for feature in first if self.options.baseline),
            *(feature._replace(span=CHANGE) for feature in change if self.options.history),
        ]

    def matrix(
        self, features: list[Feature], learned: WordScores | None = None, impute: bool = True
    ) -> tuple[list[Feature], F64]:
        """The features, scaled, and their values in the training rows."""
        tasks = {self.task: learned or WordScores()} if self.task else {}
        features, X = fit_scaling(self.cohort, tasks, features)
        X = X[self.rows]
        return features, np.where(np.isnan(X), [f.fill for f in features], X) if impute else X

    def measures(self) -> list[Feature]:
        """The scores beyond the counts that a model may use, where they vary."""
        known = self.cohort.score_names(self.task)
        features = self.scores([n for n in known if n in MEASURES or n.startswith("mean_")])
        return [f for f, fit in zip(features, self.matrix(features)[0]) if fit.low < fit.high]


def _penalty_factors(features: list[Feature]) -> F64:
    """The count is known to matter, so it is shrunk less than the rest."""
    return np.array([0.1 if f.task and f.column == COUNT else 1.0 for f in features])


def _linear(problem: Problem, features: list[Feature]) -> Expert:
    features, X = problem.matrix(features)
    return Expert(features, fit_linear(X, problem.sample(), _penalty_factors(features)))


def count(problem: Problem) -> Expert:
    return _linear(problem, problem.scores([COUNT], root=True))


def linear(problem: Problem) -> Expert:
    return _linear(problem, problem.scores(COUNTS, root=True) + problem.covariates())


def auto(problem: Problem) -> Expert:
    core, sample = problem.scores(COUNTS, root=True) + problem.covariates(), problem.sample()
    features, X = problem.matrix(core + problem.measures())
    expert = Expert(features, fit_auto(X, sample, _penalty_factors(core)))
    return _with_words(problem, problem.task, expert, sample) if problem.task else expert


def _with_words(problem: Problem, task: str, expert: Expert, sample: Training) -> Expert:
    """Add which words were said, if that helps for participants whose words were not seen."""
    cohort, rows = problem.cohort, np.flatnonzero(problem.rows)
    assert cohort.model is not None
    words, n_entries = cohort.words[task], len(cohort.model.entries(task))

    def evidence_from(train: NDArray) -> NDArray:
        outcome = np.full(len(cohort), np.nan)
        outcome[train] = cohort.outcome[train]
        return fit_evidence(words, outcome, cohort.individual, n_entries)

    held_out = np.empty(len(rows))
    for train, test in sample.folds:
        held_out[test] = mean_evidence(evidence_from(rows[train]), words)[rows[test]]
    if np.isnan(held_out).all():
        return expert
    known = held_out[~np.isnan(held_out)]
    center, (low, high) = float(known.mean()), bounds(known, 0.0, known.std() or 1.0)
    vote = Vote(Linear(0.0, np.ones(1)), np.array([len(expert.features)]))
    ensemble = add_if_better(
        expert.ensemble, "words", vote, np.nan_to_num(held_out - center), sample
    )
    if ensemble is expert.ensemble:
        return expert
    feature = Feature(EVIDENCE, task, low=low, high=high, center=center)
    return Expert([*expert.features, feature], ensemble, WordScores(evidence_from(rows)))


def raw(problem: Problem) -> Expert:
    return _forest(problem, COUNTS, 0)


def clark(problem: Problem) -> Expert:
    return _forest(problem, COUNTS + CLUSTERS, problem.settings.get("n_components", 20))


def _forest(problem: Problem, names: tuple[str, ...], n_components: int) -> Expert:
    n_trees = problem.settings.get("n_trees", 500)
    cohort, task, sample = problem.cohort, problem.task, problem.sample(FOREST_FOLDS)

    def design(people: NDArray) -> tuple[WordScores, list[Feature], F64]:
        learned = WordScores()
        if task and n_components:
            own = cohort.take(np.isin(cohort.individual, people) & cohort.present(task))
            learned = WordScores(
                None, fit_projection(own.words[task], n_components, sample.seed, own.individual)
            )
        features = problem.scores([*names, *learned.names]) + problem.covariates()
        return learned, *problem.matrix(features, learned)

    # Out-of-bag votes flatter a forest whose components and selection saw every case, so the
    # votes for calibration come from running the whole procedure again without each fold.
    held_out = np.empty(len(sample.y))
    for train, test in sample.folds:
        X = design(sample.person[train])[2]
        y, person = sample.y[train], sample.person[train]
        grown, columns, _ = two_pass_forest(
            X[train], y, person, min(n_trees, TRIAL_TREES), sample.seed
        )
        held_out[test] = grown.forest.predict_proba(X[test][:, columns])[:, 1]

    learned, features, X = design(sample.person)
    grown, columns, importance = two_pass_forest(X, sample.y, sample.person, n_trees, sample.seed)
    labels = [feature.name(cohort) for feature in features]
    details = {
        "importance": dict(zip(labels, importance)),
        "selected": [labels[column] for column in columns],
        "oob_error": grown.oob_error(),
        "tree_correlation": grown.tree_correlation(),
    }
    if task and cohort.model and learned.projection:
        pairs = top_pairs(learned.projection, cohort.model.entries(task), 5)
        details["components"] = dict(zip(learned.names, pairs))
    ensemble = Ensemble([Vote(grown.forest.part, columns)], held_out, details)
    return Expert(features, ensemble, learned, calibrated=False)


def battery(kind: type[BatteryClassifier], problem: Problem) -> Expert:
    """A test-battery estimator, which imputes, selects and calibrates for itself."""
    features = problem.scores(COUNTS) + problem.measures() + problem.covariates()
    (features, X), sample = problem.matrix(features, impute=False), problem.sample()
    table = pd.DataFrame(X, columns=[feature.name(problem.cohort) for feature in features])
    estimator = kind(random_state=sample.seed, **problem.settings).fit(
        table, sample.y, sample.person
    )
    vote = Vote(estimator.to_part(), np.arange(len(features)))
    held_out = logit(np.clip(estimator.held_out_, 1e-9, 1 - 1e-9))
    return Expert(features, Ensemble([vote], held_out, estimator.details_))
