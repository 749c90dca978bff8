"""The methods as scikit-learn estimators, for pipelines, searches and cross-validation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils import check_consistent_length, check_random_state, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.status import MESSAGES

from ..cohort.cohort import Cohort
from ..cohort.scores import with_scores
from ..core.errors import InputError
from ..core.model_file import component_names
from ..core.study_options import FitOptions
from ..learn.fitting import fit
from ..learn.ica import fit_projection, project_lists, top_pairs
from ..learn.methods import TRAINABLE, method_named
from ..scoring.audit import CorrectWords
from ..scoring.reading import built_in
from .scorer import Scorer, read


class _Classifier(ClassifierMixin, BaseEstimator):
    """Two classes, of which the second in `classes_` is positive.

    Attributes:
        threshold_: The cut chosen on inner folds. `predict` keeps to scikit-learn's one half.
        details_: What the method found.
    """

    method: str
    random_state: Any

    def _cohort(self, X: Any, outcome: F64 | None, groups: ArrayLike | None) -> Cohort:
        raise NotImplementedError

    def fit(self, X: Any, y: ArrayLike, groups: ArrayLike | None = None) -> Self:
        """Pass each row's participant as `groups` if anyone has more than one row."""
        method_named(self.method, TRAINABLE)
        y = column_or_1d(y, warn=True)
        check_classification_targets(y)
        check_consistent_length(X, y, groups)
        self.classes_, outcome = np.unique(y, return_inverse=True)
        cohort = self._cohort(X, outcome.astype(np.float64), groups)
        if len(self.classes_) != 2:
            raise InputError(
                f"Only binary classification is supported. y has {len(self.classes_)} class(es)."
            )
        seed = self.random_state
        if not isinstance(seed, int):
            seed = int(check_random_state(seed).randint(2**31 - 1))
        self.fitted_ = fit(cohort, self.method, FitOptions(seed=seed))
        self.threshold_, self.details_ = self.fitted_.predictor.threshold, self.fitted_.details
        return self

    def predict_proba(self, X: Any) -> F64:
        """Calibrated risks. They are NaN for an unreadable list, or a row with nothing known."""
        check_is_fitted(self)
        risk = self.fitted_.predict(self._cohort(X, None, None), explain=False).risk
        return np.column_stack([1 - risk, risk])

    def predict(self, X: Any) -> NDArray:
        check_is_fitted(self)
        found = self.fitted_.predict(self._cohort(X, None, None), explain=False)
        if found.status.any():
            row = np.flatnonzero(found.status)[0]
            raise InputError(f"Row {row} of X: {MESSAGES[found.status[row]]}. Leave it out.")
        return self.classes_[(found.risk > 0.5).astype(np.intp)]

    def to_scorer(self) -> Scorer:
        """The fitted model, to save for the command line or the C library."""
        check_is_fitted(self)
        return Scorer.from_parts(self.fitted_.root())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.allow_nan = True
        return tags


def _people(n_rows: int, groups: ArrayLike | None) -> pd.DataFrame:
    ids = np.arange(n_rows) if groups is None else np.asarray(groups)
    return pd.DataFrame({"participant": ids, "visit": None})


class TableClassifier(_Classifier):
    """Any method but `count` on a matrix of numbers, in which NaN is a missing value."""

    def __init__(self, method: str = "auto", random_state: Any = 0) -> None:
        self.method = method
        self.random_state = random_state

    def _cohort(self, X: Any, outcome: F64 | None, groups: ArrayLike | None) -> Cohort:
        reset = outcome is not None
        X = validate_data(self, X, reset=reset, dtype=np.float64, ensure_all_finite="allow-nan")
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(X.shape[1])])
        outcome = np.full(len(X), np.nan) if outcome is None else outcome
        return Cohort(_people(len(X), groups), outcome, X, tuple(names), (None,) * len(names))


class FluencyClassifier(_Classifier):
    """Any method on word lists of one task. Training leaves unreadable lists out."""

    def __init__(self, task: str = "animals", method: str = "auto", random_state: Any = 0) -> None:
        self.task = task
        self.method = method
        self.random_state = random_state

    def _cohort(self, X: Any, outcome: F64 | None, groups: ArrayLike | None) -> Cohort:
        model, lists = built_in(self.task), read(list(X), self.task)
        index, rows = {model.tasks[0]: np.arange(len(lists))}, _people(len(lists), groups)
        cohort = Cohort(rows, np.full(len(rows), np.nan), np.empty((len(rows), 0)), model=model)
        cohort = with_scores(replace(cohort, list_index=index, lists=lists), outcome is not None)
        if outcome is None:
            return cohort
        return replace(cohort, outcome=np.where(cohort.present(model.tasks[0]), outcome, np.nan))


class FluencyScores(TransformerMixin, BaseEstimator):
    """Word lists to their measures, NaN where undefined, to feed any other estimator."""

    def __init__(
        self, task: str = "animals", measures: Sequence[str] = ("counts", "clusters", "semantic")
    ) -> None:
        self.task = task
        self.measures = measures

    def fit(self, X: Any, y: Any = None) -> Self:
        self.feature_names_out_ = self._scores([[]]).columns.to_numpy(object)
        return self

    def transform(self, X: Any) -> F64:
        check_is_fitted(self)
        return self._scores(list(X)).to_numpy(np.float64, na_value=np.nan)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray:
        check_is_fitted(self)
        return self.feature_names_out_

    def _scores(self, lists: list[Any]) -> pd.DataFrame:
        scorer = Scorer(self.task)
        table = scorer.score(lists, measures=list(self.measures))
        return table[[name for name in scorer.score_names(self.task) if name in table]]


class ProximityICA(TransformerMixin, BaseEstimator):
    """Clark's ICA scores as a scikit-learn transformer, over lists or anything `read` takes.

    Attributes:
        projection_: The fitted components, as a model file stores them.
        n_components_: Their number, which is below `n_components` if the lists span fewer.
    """

    def __init__(
        self, n_components: int = 20, task: str = "animals", random_state: Any = 0
    ) -> None:
        self.n_components = n_components
        self.task = task
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> "ProximityICA":
        projection = fit_projection(self._words(X), self.n_components, self.random_state)
        if not projection.n_components:
            raise InputError(
                f'The lists hold too few correct words of the task "{self.task}" for ICA. '
                "Check the task, or pass more lists."
            )
        self.projection_, self.n_components_ = projection, projection.n_components
        return self

    def transform(self, X: Any) -> F64:
        check_is_fitted(self)
        return project_lists(self.projection_, self._words(X))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(component_names(self.n_components_), object)

    def top_pairs(self, n: int = 10) -> list[list[tuple[str, str, float]]]:
        """For each component, its `n` word pairs of largest absolute loading."""
        check_is_fitted(self)
        return top_pairs(self.projection_, built_in(self.task).entries(self.task), n)

    def _words(self, X: Any) -> CorrectWords:
        return built_in(self.task).engine(None).correct_words(read(X, self.task))
