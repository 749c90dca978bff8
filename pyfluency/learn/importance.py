"""Growing a forest, and what its out-of-bag cases say about it (Breiman 2001, Clark 2014)."""

from functools import cached_property
from math import isqrt

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyfluency_kernels.arrays import F64, I32, U64
from pyfluency_kernels.forest_calls import count_votes_lost, rank_rows, vote_out_of_bag

from ..core.errors import InputError
from ..predict.forest import Forest, laid_out
from .growing import grow_trees


class GrownForest:
    """A forest of hard votes with the cases that it was grown on.

    Attributes:
        forest: The forest.
        in_bag: How often each tree drew each row, as [tree, row].
    """

    def __init__(self, forest: Forest, in_bag: ArrayLike, X: ArrayLike, y: ArrayLike) -> None:
        self.forest = forest
        self.in_bag = np.ascontiguousarray(in_bag, np.int32)
        self._rows = forest.as_rows(X)
        self._truth = np.searchsorted(forest.classes_, np.asarray(y)).astype(np.int32)
        shape = (len(forest.part.tree_starts) - 1, len(self._rows))
        if len(forest.part.shares) or self.in_bag.shape != shape or self._truth.shape != shape[1:]:
            raise InputError("Pass a forest of hard votes, with the rows that it was grown on.")

    def oob_votes(self) -> F64:
        """Each class's share of a row's out-of-bag votes; NaN for a row that every tree drew."""
        classes = range(self.forest.part.n_classes)
        counts = np.stack([(self._votes == c).sum(axis=0) for c in classes], axis=1)
        with np.errstate(invalid="ignore"):
            return counts / counts.sum(axis=1, keepdims=True)

    def oob_error(self) -> float:
        """The share of rows that lose their out-of-bag vote. A tie counts as a fair draw."""
        shares = self.oob_votes()
        voted = ~np.isnan(shares[:, 0])
        if not voted.any():
            return np.nan
        winners = shares[voted] == shares[voted].max(axis=1, keepdims=True)
        won = winners[np.arange(len(winners)), self._truth[voted]] / winners.sum(axis=1)
        return float(1 - won.mean())

    def tree_correlation(self) -> float:
        """Breiman's mean correlation between trees: var(margin) / mean(sd of a tree's margin)^2."""
        shares, rows = self.oob_votes(), np.arange(len(self._truth))
        own = shares[rows, self._truth]
        shares[rows, self._truth] = -1
        rival = shares.argmax(axis=1)
        margins = (own - shares[rows, rival])[~np.isnan(own)]
        votes = self._votes[(self._votes >= 0).any(axis=1)]
        n_out = (votes >= 0).sum(axis=1)
        right, wrong = ((votes == side).sum(axis=1) / n_out for side in (self._truth, rival))
        spreads = np.sqrt(right + wrong - (right - wrong) ** 2)
        return float(margins.var() / spreads.mean() ** 2) if spreads.any() else np.nan

    def importance(self, seed: int = 0) -> F64:
        """Each feature's raw permutation importance.

        That is the mean over trees of the accuracy lost when the feature is shuffled among the
        tree's out-of-bag rows.
        """
        part, rng = self.forest.part, np.random.default_rng(seed)
        losses = []
        for tree, drawn in enumerate(self.in_bag):
            rows = np.flatnonzero(drawn == 0).astype(np.int32)
            if len(rows):
                donors = np.full((part.n_features, len(rows) + 1), -1, np.int32)
                donors[:, :-1] = rng.permutation(rows)
                lost = np.zeros(part.n_features)
                count_votes_lost(part, tree, self._ranks, self._truth, rows, donors, lost)
                losses.append(lost / len(rows))
        return np.mean(losses, axis=0) if losses else np.full(part.n_features, np.nan)

    @cached_property
    def _ranks(self) -> U64:
        ranks = np.empty((len(self._rows) + 1, 2 * self.forest.part.n_features + 2), np.uint64)
        rank_rows(self.forest.part, self._rows, ranks)
        return ranks

    @cached_property
    def _votes(self) -> I32:
        votes = np.empty_like(self.in_bag)
        vote_out_of_bag(self.forest.part, self._ranks[:-1], self.in_bag, votes)
        return votes


def grow_forest(
    X: ArrayLike,
    y: ArrayLike,
    groups: ArrayLike | None = None,
    n_trees: int = 500,
    seed: int = 0,
    min_leaf: int = 1,
) -> GrownForest:
    """Grow a forest with the defaults of R's randomForest. NaN in `X` is a missing value.

    `groups` gives each row's participant. Trees then draw whole participants, so that no visit is
    judged out of bag by a tree that saw the same person.
    """
    rows = np.ascontiguousarray(X, np.float32)
    classes, truth = np.unique(np.asarray(y), return_inverse=True)
    people = np.arange(len(truth)) if groups is None else np.asarray(groups)
    if rows.ndim != 2 or not rows.size or not truth.shape == people.shape == rows.shape[:1]:
        raise InputError("A forest needs a matrix, with one outcome and one group for each row.")
    if np.isinf(rows).any():
        column = np.isinf(rows).any(axis=0).argmax()
        raise InputError(f"Column {column} of X has an infinite value. Use NaN if it is missing.")
    if (classes != classes).any():
        raise InputError("An outcome is missing. Leave out the rows that have none.")
    if min(n_trees, min_leaf) < 1:
        raise InputError(f"n_trees is {n_trees} and min_leaf is {min_leaf}. Use 1 or more.")

    person = np.unique(people, return_inverse=True)[1]
    n_people, random = person.max() + 1, np.random.RandomState(seed)
    draws = random.randint(n_people, size=(n_trees, n_people))
    in_bag = np.array([np.bincount(own, minlength=n_people)[person] for own in draws], np.int32)
    nodes = grow_trees(rows, truth, in_bag, min_leaf, random.randint(2**30), isqrt(rows.shape[1]))
    return GrownForest(Forest(laid_out(nodes, hard_votes=True), classes), in_bag, rows, y)


def select_features(importance: ArrayLike) -> NDArray[np.intp]:
    """Clark's rule: the features whose importance reaches the size of the most negative one.

    With none negative the bar is zero. The most important feature is always kept.
    """
    values = np.nan_to_num(np.asarray(importance, np.float64))
    return np.flatnonzero(values >= min(max(-values.min(), 0), values.max()))
