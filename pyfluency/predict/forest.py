"""Forests as our kernels run them, from scikit-learn's or our own trees."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from pyfluency_kernels import forest as layout
from pyfluency_kernels.arrays import F32, F64, I64, U8
from pyfluency_kernels.container import pack, unpack
from pyfluency_kernels.forest_batch import batch_scratch_bytes, predict_rows, worth_slicing
from pyfluency_kernels.forest_calls import predict_each
from pyfluency_kernels.parts import ALIGNMENT

from ..core.errors import InputError
from ..core.threads import on_threads

FLOAT32 = np.dtype(np.float32)
TREE_ARRAYS = "children_left children_right feature threshold missing_go_to_left value"


class Forest:
    """A classification forest with scikit-learn's answers, bit for bit. Threads may share one.

    Attributes:
        part: The forest as a model file stores it.
        classes_: The label of each column of `predict_proba`.
        feature_names: The columns that it was grown on, if they had names.
    """

    def __init__(
        self,
        part: layout.Forest,
        classes: ArrayLike | None = None,
        feature_names: Sequence[str] | None = None,
    ) -> None:
        self._packed = pack(part)
        self.part: layout.Forest = unpack(self._packed)
        self.classes_ = np.arange(part.n_classes) if classes is None else np.asarray(classes)
        self.feature_names = None if feature_names is None else list(feature_names)
        self._one_row, self._one_answer = (1, part.n_features), (1, part.n_classes)
        self._spare_scratch: list[U8] = []

    @classmethod
    def from_sklearn(cls, forest: Any, hard_votes: bool = False) -> "Forest":
        """Convert a fitted `RandomForestClassifier` or `ExtraTreesClassifier`.

        With `hard_votes`, each tree votes for its leaf's commonest class, as in R's randomForest.
        """
        from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

        if not isinstance(forest, RandomForestClassifier | ExtraTreesClassifier):
            raise InputError(
                f"Cannot convert a {type(forest).__name__}. "
                "Pass a RandomForestClassifier or an ExtraTreesClassifier."
            )
        if not hasattr(forest, "estimators_"):
            raise InputError("The forest is not fitted. Call its fit method first.")
        if forest.n_outputs_ != 1:
            raise InputError("The forest has several outcomes. Fit one forest for each.")
        part = laid_out(_nodes_of([tree.tree_ for tree in forest.estimators_]), hard_votes)
        return cls(part, forest.classes_, getattr(forest, "feature_names_in_", None))

    def predict_proba(self, X: ArrayLike, threads: int = 1) -> F64:
        """Each class's probability for each row of `X`, in which NaN is a missing value."""
        if threads < 1:
            raise InputError(f"threads is {threads}. Use 1 or more.")
        if type(X) is np.ndarray and X.shape == self._one_row and X.dtype.kind == "f":
            # The general checks and allocations would take half as long as one row's trees do.
            return self._walk(np.ascontiguousarray(X, FLOAT32), np.empty(self._one_answer))
        rows = self.as_rows(X)
        out = np.empty((len(rows), self.part.n_classes))
        blocks = list(zip(np.array_split(rows, threads), np.array_split(out, threads)))
        on_threads(lambda block: self._predict(*block), blocks, threads)
        return out

    def predict(self, X: ArrayLike, threads: int = 1) -> np.ndarray:
        """The likeliest class of each row."""
        return self.classes_[self.predict_proba(X, threads).argmax(axis=1)]

    def as_rows(self, X: Any) -> F32:
        """`X` as the one kind of matrix that the kernels are compiled for."""
        names = self.feature_names
        if names and list(getattr(X, "columns", names)) != names:
            raise InputError(
                "X has other columns than the forest was grown on. "
                f"Pass these, in this order: {', '.join(names)}."
            )
        try:
            rows = np.require(X, FLOAT32, ["C", "ALIGNED", "WRITEABLE", "ENSUREARRAY"])
        except (TypeError, ValueError) as error:
            raise InputError(f"X must be a dense matrix of numbers: {error}") from error
        if rows.ndim != 2 or rows.shape[1] != self.part.n_features:
            raise InputError(
                f"X has shape {rows.shape}. Pass a matrix with a row for each case and "
                f"{self.part.n_features} columns."
            )
        return rows

    def _predict(self, rows: F32, out: F64) -> None:
        if worth_slicing(self.part, len(rows)):
            scratch = np.empty(batch_scratch_bytes(self.part) + ALIGNMENT, np.uint8)
            aligned = scratch[-scratch.ctypes.data % ALIGNMENT :]
            predict_rows(self.part, rows.ravel(), aligned, out.ravel())
        else:
            self._walk(rows, out)

    def _walk(self, rows: F32, out: F64) -> F64:
        # Popping gives each thread a scratch of its own.
        try:
            scratch = self._spare_scratch.pop()
        except IndexError:
            scratch = np.empty(layout.row_scratch_bytes(self.part), np.uint8)
        predict_each(self._packed, rows, scratch, out)
        self._spare_scratch.append(scratch)
        return out


class Nodes(NamedTuple):
    """The nodes of all trees end to end. A child counts from its root, and is -1 at a leaf."""

    sizes: I64
    left: I64
    right: I64
    feature: I64
    threshold: F64
    missing_left: I64
    shares: F64
    n_features: int


def _nodes_of(trees: Sequence[Any]) -> Nodes:
    """From scikit-learn's `tree_` objects."""
    *fields, shares = (
        np.concatenate([getattr(tree, name) for tree in trees]) for name in TREE_ARRAYS.split()
    )
    sizes = np.array([tree.node_count for tree in trees])
    return Nodes._make([sizes, *fields, shares[:, 0], trees[0].n_features])


def laid_out(nodes: Nodes, hard_votes: bool) -> layout.Forest:
    sizes, left, right, feature, threshold, missing_left, shares, n_features = nodes
    tree_starts, owner = np.r_[0, sizes.cumsum()], np.repeat(np.arange(len(sizes)), sizes)
    children = np.stack([left, right], axis=1) + tree_starts[owner, None]
    levels = [tree_starts[:-1]]
    while len(levels[-1]):
        levels.append(children[levels[-1][left[levels[-1]] >= 0]].ravel())
    order = np.concatenate(levels)
    order = order[np.argsort(owner[order], kind="stable")]
    is_split = left[order] >= 0
    splits, leaves = order[is_split], order[~is_split]

    n_classes = shares.shape[1]
    feature_starts, thresholds, ranks = _rank(feature[splits], threshold[splits], n_features)
    outcomes, distinct_shares = _outcomes(shares[leaves], hard_votes)
    for what, size, limit in [
        ("features", n_features, layout.MAX_FEATURES),
        ("classes", n_classes, layout.MAX_CLASSES),
        ("nodes", len(order), layout.MAX_NODES),
        ("thresholds on one feature", np.diff(feature_starts).max(), layout.MAX_KEY),
        ("different leaves", len(distinct_shares), layout.MAX_KEY),
    ]:
        if size > limit:
            raise InputError(f"The forest has {size:,} {what}. Grow one with at most {limit:,}.")

    (inputs, keys), child = np.zeros((2, len(order)), int), np.arange(len(order))
    inputs[is_split] = 2 + 2 * feature[splits] + (missing_left[splits] == 0)
    keys[is_split], keys[~is_split] = layout.MAX_KEY - ranks, outcomes
    # Before a split's children come two for each earlier split, and the roots so far.
    child[is_split] = 2 * np.arange(len(splits)) + owner[splits] + 1
    return layout.Forest(
        n_features,
        n_classes,
        feature_starts.astype(np.uint32),
        thresholds,
        tree_starts.astype(np.uint32),
        (inputs | keys << layout.KEY_SHIFT | child << layout.CHILD_SHIFT).view(np.uint64),
        distinct_shares.ravel(),
    )


def _outcomes(shares: F64, hard_votes: bool) -> tuple[np.ndarray, F64]:
    """Each leaf's class, or else its row in a table of the distinct class shares."""
    if hard_votes or ((shares == 0) | (shares == 1)).all():
        return shares.argmax(axis=1), np.empty(0)
    distinct, rows = np.unique(shares, axis=0, return_inverse=True)
    return rows.ravel(), distinct


def _rank(feature: I64, exact: F64, n_features: int) -> tuple[I64, F32, I64]:
    """Each feature's start among the sorted thresholds, those thresholds, and each split's rank."""
    # Inputs are float32, so rounding a threshold down, and only down, changes no comparison.
    narrow = exact.astype(np.float32)
    narrow = np.where(narrow > exact, np.nextafter(narrow, np.float32(-np.inf)), narrow)
    # Every feature ends with infinity, so that a search never leaves its thresholds.
    values, places = np.unique(np.append(narrow, np.float32(np.inf)), return_inverse=True)
    ends = np.arange(n_features) << 32 | places[-1]
    distinct, places = np.unique(np.r_[feature << 32 | places[:-1], ends], return_inverse=True)
    starts = np.searchsorted(distinct >> 32, np.arange(n_features + 1))
    return starts, values[distinct & 0xFFFFFFFF], places[: len(feature)] - starts[feature]
