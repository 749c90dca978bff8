"""The classifiers, on a matrix of standardized features. They know nothing of word lists."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.predict.parts import Linear

from ..stats.logistic import Folds, Path, blend, clearly_better, fit_path, log_loss, row_weights
from .importance import GrownForest, grow_forest, select_features

# Pairs of (lasso, ridge) penalties on the mean loss, strongest first so that ties choose it.
RIDGE = [(0.0, strength) for strength in (3, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001, 0.0003)]
SPARSE = [(strength, strength / 2) for strength in (0.1, 0.05, 0.025, 0.0125, 0.006)]
MANY_FEATURES = 12
TRIAL_TREES = 100
AUTO_TREES = 400
AUTO_LEAF = 3


class Training(NamedTuple):
    """Training rows' outcomes and participants, with inner folds that part no participant."""

    y: F64
    person: NDArray
    folds: Folds
    seed: int

    @property
    def n_people(self) -> int:
        return len(np.unique(self.person))


class Vote(NamedTuple):
    """A learner's part, the columns that it reads, and its weight."""

    learner: Any
    columns: NDArray[np.intp]
    weight: float = 1.0


class Ensemble(NamedTuple):
    """A weighted sum of learners, and that sum for each row when its participant was held out."""

    votes: list[Vote]
    held_out: F64
    details: dict[str, Any]


def fit_linear(X: F64, sample: Training, factors: F64) -> Ensemble:
    """Ridge regression, or with many features an elastic net. `factors` scale each one's penalty.

    Tuning on a small cohort is itself noisy. So a few features keep a standard normal prior on
    their weights unless another penalty is clearly better.
    """
    many = X.shape[1] > MANY_FEATURES
    penalties = [(0.0, 1 / sample.n_people), *RIDGE, *(SPARSE if many else [])]
    path, best = _search(X, sample, *(np.outer(factors, p) for p in zip(*penalties)))
    tuned, prior = path.held_out[:, best], path.held_out[:, 0]
    if not many and not clearly_better(tuned, prior, sample.y, sample.person):
        best = 0
    return _linear(path, best, {"penalty": dict(zip(("lasso", "ridge"), penalties[best]))})


def _search(X: F64, sample: Training, lasso: F64, ridge: F64) -> tuple[Path, int]:
    weights = row_weights(sample.y, sample.person)
    path = fit_path(X, sample.y, weights, sample.folds, lasso, ridge)
    return path, int((weights @ log_loss(path.held_out, sample.y[:, None])).argmin())


def _linear(path: Path, index: int, details: dict[str, Any]) -> Ensemble:
    intercept, weights = path.fits[0, index], path.fits[1:, index]
    kept = np.flatnonzero(weights)
    vote = Vote(Linear(float(intercept), weights[kept]), kept)
    return Ensemble([vote], path.held_out[:, index], details)


def fit_auto(X: F64, sample: Training, factors: F64) -> Ensemble:
    """A linear model of the first `len(factors)` columns, and the rest or trees if they help."""
    n_core = len(factors)
    model, added = fit_linear(X[:, :n_core], sample, factors), []
    if X.shape[1] > n_core:
        # The core keeps its own penalty, so each further measure must add to it: that adjusts the
        # measures for the length of the list.
        penalties = []
        for own, tried in zip(model.details["penalty"].values(), zip(*RIDGE[1:6], *SPARSE)):
            penalties.append(np.tile(tried, (X.shape[1], 1)))
            penalties[-1][:n_core] = own * factors[:, None]
        wider = _linear(*_search(X, sample, *penalties), model.details)
        if clearly_better(wider.held_out, model.held_out, sample.y, sample.person):
            model, added = wider, ["measures"]
    model.details["added"] = added

    def with_trees(n_trees: int) -> Ensemble:
        grown = grow_forest(X, sample.y, sample.person, n_trees, sample.seed, AUTO_LEAF)
        votes = np.nan_to_num(grown.oob_votes()[:, 1], nan=sample.y.mean())
        return add_if_better(
            model, "trees", Vote(grown.forest.part, np.arange(X.shape[1])), votes, sample
        )

    return model if with_trees(TRIAL_TREES) is model else with_trees(AUTO_TREES)


def add_if_better(
    model: Ensemble, name: str, vote: Vote, held_out: F64, sample: Training
) -> Ensemble:
    """Blend a further learner into a model that starts with a linear one, if that clearly helps."""
    both = np.column_stack([model.held_out, held_out])
    intercept, weights = blend(both, sample.y, sample.n_people)
    offset, (slope,) = blend(both[:, :1], sample.y, sample.n_people)
    blended, alone = intercept + both @ weights, offset + slope * model.held_out
    if weights[1] <= 0 or not clearly_better(blended, alone, sample.y, sample.person):
        return model
    if weights[0] < 0:
        intercept, (weight,) = blend(both[:, 1:], sample.y, sample.n_people)
        weights = np.array([0, weight])
    (linear, columns, _), *others = model.votes
    scaled = Linear(intercept + weights[0] * linear.intercept, weights[0] * linear.weights)
    votes = [Vote(scaled, columns), *(v._replace(weight=weights[0] * v.weight) for v in others)]
    details = model.details | {"added": [*model.details["added"], name]}
    return Ensemble([*votes, vote._replace(weight=weights[1])], intercept + both @ weights, details)


class TwoPasses(NamedTuple):
    grown: GrownForest
    columns: NDArray[np.intp]
    importance: F64


def two_pass_forest(X: F64, y: F64, person: NDArray, n_trees: int, seed: int) -> TwoPasses:
    """Clark 2014: one forest measures importance, and a second is grown on what it selects."""
    importance = grow_forest(X, y, person, n_trees, seed).importance(seed)
    columns = select_features(importance)
    return TwoPasses(grow_forest(X[:, columns], y, person, n_trees, seed), columns, importance)
