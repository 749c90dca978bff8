"""Out-of-bag statistics against their definitions, computed with scikit-learn's own trees."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn.ensemble import RandomForestClassifier

import pyfluency as pf
from pyfluency.learn.importance import GrownForest, grow_forest, select_features


def cases(seed, n_rows=50, n_classes=2, missing=0.1):
    """Only the first of five features tells the classes apart."""
    rng = np.random.default_rng(seed)
    y, X = np.arange(n_rows) % n_classes, rng.normal(size=(n_rows, 5))
    X[:, 0] += 2 * y
    X[rng.random(X.shape) < missing] = np.nan
    return X, y


def both_forests(X, y, seed):
    theirs = RandomForestClassifier(30, oob_score=True, random_state=seed).fit(X, y)
    in_bag = [np.bincount(drawn, minlength=len(y)) for drawn in theirs.estimators_samples_]
    trees = [(tree, np.flatnonzero(n == 0)) for tree, n in zip(theirs.estimators_, in_bag)]
    return GrownForest(pf.Forest.from_sklearn(theirs, hard_votes=True), in_bag, X, y), theirs, trees


@settings(max_examples=6)
@given(st.integers(0, 1000), st.integers(2, 3))
def test_statistics_follow_their_definitions(seed, n_classes):
    X, y = cases(seed, n_classes=n_classes)
    ours, theirs, trees = both_forests(X, y, seed)
    shares = theirs.oob_decision_function_
    assert ours.oob_votes() == approx(shares)

    winners = [np.flatnonzero(row == row.max()) for row in shares]
    assert ours.oob_error() == approx(1 - np.mean([np.mean(w == c) for w, c in zip(winners, y)]))

    others = [[k for k in range(n_classes) if k != c] for c in y]
    rival = np.array([max(classes, key=row.__getitem__) for classes, row in zip(others, shares)])
    margins = [row[c] - row[r] for row, c, r in zip(shares, y, rival)]
    votes = [(tree.predict(X[out]), out) for tree, out in trees]
    spreads = [np.std(1.0 * (vote == y[out]) - (vote == rival[out])) for vote, out in votes]
    assert ours.tree_correlation() == approx(np.var(margins) / np.mean(spreads) ** 2)

    rng, losses = np.random.default_rng(seed), np.zeros((len(trees), 5))
    for t, (tree, out) in enumerate(trees):
        donors = rng.permutation(out)
        for f in range(5):
            shuffled = X[out]
            shuffled[:, f] = X[donors, f]
            losses[t, f] = np.mean(votes[t][0] == y[out]) - np.mean(
                tree.predict(shuffled) == y[out]
            )
    assert ours.importance(seed) == approx(losses.mean(axis=0))


def test_a_grown_forest_finds_the_signal_and_repeats_itself():
    X, y = cases(0, 200)
    grown = grow_forest(X, y, n_trees=60)
    assert grown.oob_error() < 0.3
    assert grown.importance()[0] > 5 * np.abs(grown.importance()[1:]).max()
    assert (grown.in_bag.sum(axis=1) == 200).all()
    assert np.array_equal(grow_forest(X, y, n_trees=60).forest.part.nodes, grown.forest.part.nodes)
    assert not np.array_equal(grow_forest(X, y, n_trees=60, seed=1).in_bag, grown.in_bag)


def test_being_missing_can_be_learned():
    y = np.arange(40) % 2
    X = np.where(y, np.nan, np.arange(40.0))[:, None]
    assert grow_forest(X, y, n_trees=20).oob_error() == 0


def test_drawing_participants_keeps_repeated_visits_from_flattering_the_error():
    rng, people = np.random.default_rng(0), np.repeat(np.arange(80), 4)
    X, y = rng.normal(size=(80, 5))[people], people % 2
    assert grow_forest(X, y, n_trees=50).oob_error() < 0.05
    assert grow_forest(X, y, people.astype(str), n_trees=50).oob_error() > 0.35


def test_statistics_are_missing_when_nothing_is_out_of_bag():
    grown = grow_forest(*cases(0), groups=np.zeros(50), n_trees=3)
    statistics = [grown.oob_error(), grown.tree_correlation(), *grown.importance()]
    assert np.isnan(statistics).all() and np.isnan(grown.oob_votes()).all()


@pytest.mark.parametrize(
    ("importance", "kept"),
    [
        ([0.3, -0.1, 0.05, 0.1], [0, 3]),
        ([0.3, 0.0, 0.1], [0, 1, 2]),
        ([0.01, -0.2, 0.02], [2]),
        ([-0.3, -0.1], [1]),
    ],
)
def test_clarks_rule(importance, kept):
    assert select_features(importance).tolist() == kept


def test_bad_training_data_is_refused():
    X, y = cases(0)
    with pytest.raises(pf.InputError, match="each row"):
        grow_forest(X, y[1:])
    with pytest.raises(pf.InputError, match="outcome is missing"):
        grow_forest(X, np.where(y, 1, np.nan))
    X[3, 2] = np.inf
    with pytest.raises(pf.InputError, match="Column 2"):
        grow_forest(X, y)
