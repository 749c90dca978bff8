"""The growing of trees, against trying every split and against scikit-learn."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.ensemble import RandomForestClassifier

from pyfluency.learn.growing import grow_trees
from pyfluency.learn.importance import grow_forest


def purity(sides, y, weights):
    counts = [np.bincount(y[side], weights[side]) for side in sides]
    return sum((own**2).sum() / own.sum() for own in counts)


def every_split(X, rows, min_leaf):
    for column in X[rows].T:
        for threshold in np.unique(column[~np.isnan(column)]):
            for left in (column <= threshold, ~(column > threshold)):
                if min_leaf <= left.sum() <= len(rows) - min_leaf:
                    yield rows[left], rows[~left]


@given(st.integers(0, 10**6), st.sampled_from([2, 9, 30, 400]), st.integers(1, 3), st.booleans())
def test_each_node_takes_the_best_split_that_there_is(seed, n, min_leaf, gaps):
    random = np.random.default_rng(seed)
    X, y = random.integers(0, 6, (n, 3)).astype(np.float32), random.integers(0, 3, n)
    X[(random.random(X.shape) < 0.2) & gaps] = np.nan
    weights = (random.integers(1, 4, n) * (np.arange(n) % max(n // 20, 1) == 0)).astype(np.int32)
    nodes = grow_trees(X, y, weights[None], min_leaf, seed, 3)
    waiting = [(0, np.flatnonzero(weights))]
    for node, rows in waiting:
        assert nodes.shares[node] == approx(np.bincount(y[rows], weights[rows], y.max() + 1))
        best = max((purity(own, y, weights) for own in every_split(X, rows, min_leaf)), default=0)
        assert (nodes.left[node] < 0) == (len(set(y[rows])) == 1 or not best)
        if nodes.left[node] >= 0:
            values = X[rows, nodes.feature[node]]
            left = np.where(
                np.isnan(values), nodes.missing_left[node] == 1, values <= nodes.threshold[node]
            )
            assert purity([rows[left], rows[~left]], y, weights) == approx(best)
            waiting += [(nodes.left[node], rows[left]), (nodes.right[node], rows[~left])]
    assert len(waiting) == nodes.sizes[0]


def test_a_forest_votes_much_as_scikit_learns_does():
    X = np.random.default_rng(0).normal(size=(600, 9))
    y = X[:, 0] + X[:, 1] * X[:, 2] + np.roll(X[:, 3], 1) > 0
    ours = grow_forest(X[:300], y[:300], n_trees=300).forest.predict_proba(X[300:])[:, 1]
    one, other = (
        RandomForestClassifier(300, random_state=seed)
        .fit(X[:300], y[:300])
        .predict_proba(X[300:])[:, 1]
        for seed in (0, 1)
    )
    assert np.std(ours - one) < 1.2 * np.std(other - one)
