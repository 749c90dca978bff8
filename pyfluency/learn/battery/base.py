"""What the battery classifiers share: checks, inner folds, calibration and prediction."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.container import pack, root_index
from pyfluency_kernels.predict.battery import Battery, battery_rows, battery_work

from ...core.errors import InputError
from ...stats.calibration import platt
from ...stats.folds import inner_split
from ...stats.logistic import Folds

MATRIX = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


class Examples(NamedTuple):
    """Training rows: features with NaN where missing, class numbers and person numbers."""

    X: F64
    y: I64
    person: I64

    def take(self, rows: I64) -> "Examples":
        return Examples(self.X[rows], self.y[rows], self.person[rows])


class Scaling(NamedTuple):
    """Columns of the features, with the range, mean and standard deviation of each."""

    n_features: int
    columns: NDArray
    lows: F64
    highs: F64
    means: F64
    scales: F64

    @classmethod
    def fit(cls, X: F64) -> "Scaling":
        """Over the columns that vary, or the first alone if none does."""
        lows, highs = np.nan_to_num(np.fmin.reduce(X)), np.nan_to_num(np.fmax.reduce(X))
        columns = np.flatnonzero(lows < highs)
        if len(columns) == 0:
            return cls(X.shape[1], np.zeros(1, np.int64), lows[:1], lows[:1], lows[:1], np.ones(1))
        means, scales = np.nanmean(X[:, columns], axis=0), np.nanstd(X[:, columns], axis=0)
        return cls(X.shape[1], columns, lows[columns], highs[columns], means, scales)

    def take(self, inputs: I64) -> "Scaling":
        arrays: tuple[NDArray, ...] = self[1:]
        return Scaling(self.n_features, *(values[inputs] for values in arrays))

    def standardize(self, X: F64, fill: float = 0.0) -> F64:
        Z = (np.clip(X[:, self.columns], self.lows, self.highs) - self.means) / self.scales
        return np.where(np.isnan(Z), fill, Z)

    def battery(self, classifier: Any, precision: NDArray | None = None) -> Battery:
        """The uncalibrated part that feeds these columns to `classifier`."""
        return Battery(*self, np.empty(0) if precision is None else precision, classifier, 1.0, 0.0)


class Packed:
    """A battery part as the bytes that the kernels read."""

    def __init__(self, battery: Battery) -> None:
        self.model = pack(battery)
        self.index = root_index(self.model)
        self.n_work = battery_work(self.model, self.index)

    def run(self, X: F64) -> F64:
        """Each row's log odds, which before calibration is the classifier's own output."""
        # Read-only arrays, as joblib and pandas hand out, would compile the kernels again.
        model, rows = np.require(self.model, None, "W"), np.require(X, None, ["C", "W"])
        out = np.empty(len(X))
        battery_rows(model, self.index, rows.ravel(), np.empty(self.n_work), out)
        return out


def draw_rows(y: I64, most: Any, seed: int) -> I64:
    """Up to `most[c]` rows of each class c, at random."""
    random = np.random.default_rng(seed)
    rows = [random.permutation(np.flatnonzero(y == c))[:size] for c, size in enumerate(most)]
    return np.concatenate(rows)


def content_order(Z: NDArray) -> I64:
    """An order of rows that follows from their values, and so keeps nothing of the input's."""
    return np.lexsort(Z.T)


class BatteryClassifier(ClassifierMixin, BaseEstimator):
    """A subclass's `_fit` tunes on inner folds and returns a part with its held-out scores."""

    n_folds: int
    prevalence: float | None
    random_state: Any

    def _fit(self, sample: Examples, folds: Folds, seed: int) -> tuple[Battery, F64]:
        raise NotImplementedError

    def _fit_classes(self, sample: Examples, seed: int) -> None:
        raise InputError(
            f"Only binary classification is supported. The outcome has {len(self.classes_)} "
            "values: keep two, or use PMKLClassifier."
        )

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Learn from rows that may hold NaN. `groups` names each row's person."""
        sample = self._sample(X, y, groups)
        seed = int(check_random_state(self.random_state).randint(2**31 - 1))
        if len(self.classes_) > 2:
            self._fit_classes(sample, seed)
            return self
        battery, scores = self._fit(sample, self._folds(sample, seed), seed)
        n_people = len(np.unique(sample.person))
        intercept, slope = platt(scores, sample.y.astype(np.float64), n_people, prior=0.25)
        if self.prevalence is not None:
            intercept += float(logit(self.prevalence) - logit(sample.y.mean()))
        self.held_out_ = expit(slope * scores + intercept)
        self.part_ = battery._replace(slope=slope, intercept=intercept)
        self.packed_ = Packed(self.part_)
        self.details_ = {"selected": self._names(battery.columns), **self._describe()}
        return self

    def _describe(self) -> dict[str, Any]:
        """What the report shows of the fit. No training row may be in it."""
        raise NotImplementedError

    def _sample(self, X: Any, y: Any, groups: Any) -> Examples:
        if self.prevalence is not None and not 0 < self.prevalence < 1:
            raise InputError(f"The prevalence must lie between 0 and 1, not {self.prevalence}.")
        if hasattr(X, "select_dtypes") and y is not None:
            text = list(X.infer_objects().select_dtypes(exclude=["number", "bool"]))
            if text:
                raise InputError(
                    f"These columns are not numbers: {', '.join(map(str, text))}. Encode them with "
                    "pandas.get_dummies or a OneHotEncoder, or use pyfluency.train, which does."
                )
        X, y = validate_data(self, X, y, **MATRIX)
        check_classification_targets(y)
        self.classes_, y = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise InputError("The outcome has only one class. Add rows of the other.")
        if not (np.fmin.reduce(X) < np.fmax.reduce(X)).any():
            raise InputError("No feature varies between the rows. Add one that does.")
        if groups is not None and len(groups) != len(y):
            raise InputError(f"There are {len(groups)} groups for {len(y)} rows. Give one a row.")
        person = np.arange(len(y)) if groups is None else np.unique(groups, return_inverse=True)[1]
        return Examples(X, y, person)

    def _folds(self, sample: Examples, seed: int) -> Folds:
        if len(self.classes_) == 2:
            return inner_split(sample.person, sample.y, self.n_folds, seed)
        n_folds = min(self.n_folds, np.bincount(sample.y).max())
        return list(StratifiedGroupKFold(n_folds, shuffle=True, random_state=seed).split(*sample))

    def _names(self, columns: Any = None) -> list[str]:
        names = getattr(self, "feature_names_in_", [f"x{i}" for i in range(self.n_features_in_)])
        return list(names) if columns is None else [names[column] for column in columns]

    def _matrix(self, X: Any) -> F64:
        # scikit-learn's checks take several times as long as one row's prediction.
        plain = type(X) is np.ndarray and X.dtype == np.float64 and X.ndim == 2 and len(X) > 0
        if plain and "classes_" in vars(self) and "feature_names_in_" not in vars(self):  # noqa: SIM102
            if X.shape[1] == self.n_features_in_ and not np.isinf(X).any():
                return X
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **MATRIX)

    def predict_proba(self, X: Any) -> F64:
        """Calibrated probabilities [row, class], from the kernels that the C library runs."""
        X = self._matrix(X)
        probabilities = np.empty((len(X), 2))
        probabilities[:, 1] = expit(self.packed_.run(X))
        probabilities[:, 0] = 1 - probabilities[:, 1]
        return probabilities

    def predict(self, X: Any) -> NDArray:
        """The likeliest class."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def to_part(self) -> Battery:
        """The part of a model file that gives the risk of the second class."""
        check_is_fitted(self)
        if len(self.classes_) > 2:
            raise InputError("A model file holds a risk of one outcome. Fit two classes to save.")
        return self.part_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.classifier_tags.multi_class = False
        return tags
