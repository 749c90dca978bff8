"""What holds for knn, svm and pmkl alike."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from sklearn.base import clone
from sklearn.metrics import roc_auc_score
from sklearn.utils.estimator_checks import check_estimator

import pyfluency as pf
from pyfluency_kernels.container import pack

QUICK = {
    "knn": pf.NeighboursClassifier(n_neighbors=(1, 5, 15), share=(0.3, 1.0), n_folds=3),
    "svm": pf.SVMClassifier(costs=(1, 10), gammas=(0.2, 4), n_imputations=3, n_folds=3),
    "pmkl": pf.PMKLClassifier(n_features=(2, 5), n_folds=3),
}


@pytest.fixture(params=QUICK)
def estimator(request):
    return clone(QUICK[request.param])


def patients(n, seed=0, missing=0.1):
    """A fifth are cases, and they score lower on three of seven tests."""
    random = np.random.default_rng(seed)
    y = (np.arange(n) % 5 == 0).astype(int)
    X = random.normal(size=(n, 7))
    X[:, :3] += 0.5 * random.normal(size=(n, 1)) - 1.5 * y[:, None]
    X[random.random(X.shape) < missing] = np.nan
    return X * [1, 10, 0.1, 1, 5, 100, 1] + 20, y


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_scikit_learns_own_checks_pass(estimator):
    results = check_estimator(estimator.set_params(n_folds=2), on_fail=None)
    assert [result for result in results if result["status"] == "failed"] == []


def test_risks_rank_new_people_and_are_calibrated(estimator):
    X, y = patients(6000, seed=9)
    fits = [clone(estimator).set_params(n_folds=5).fit(*patients(400, seed)) for seed in range(4)]
    risk = np.concatenate([fitted.predict_proba(X)[:, 1] for fitted in fits])
    y = np.tile(y, 4)
    assert roc_auc_score(y, risk) > 0.85
    for rows in np.array_split(np.argsort(risk), 4):
        assert risk[rows].mean() == pytest.approx(y[rows].mean(), abs=0.07)


def test_a_stated_prevalence_shifts_the_odds(estimator):
    X, y = patients(100)
    own, stated = (clone(estimator).set_params(prevalence=p).fit(X, y) for p in (None, 0.04))
    shift = logit(stated.predict_proba(X)[:, 1]) - logit(own.predict_proba(X)[:, 1])
    assert shift == pytest.approx(logit(0.04) - logit(0.2))


def test_noise_with_repeated_people_stays_at_chance_unless_they_are_split(estimator):
    people, by_person, by_row = np.tile(np.arange(200), 3), [], []
    for seed in range(4):
        X, y = patients(200, seed)
        X, y = X[people], np.random.default_rng(seed).permutation(y)[people]
        by_person.append(roc_auc_score(y, estimator.fit(X, y, groups=people).held_out_))
        by_row.append(roc_auc_score(y, estimator.fit(X, y).held_out_))
    assert np.mean(by_person) < 0.62 < np.mean(by_row)


def test_constant_empty_rare_and_dependent_columns_are_taken(estimator):
    X, y = patients(90)
    table = pd.DataFrame(X).add_prefix("t").eval("total = t0 + t1")
    table = table.assign(same=0.1, blank=np.nan, rare=np.arange(90) == 3, twin=table["t0"])
    table.loc[7, "once"], table.loc[[1, 2], "twice"] = 1.0, [1.0, 2.0]
    estimator.fit(table, np.array(["a", "b"])[y])
    assert roc_auc_score(y, estimator.predict_proba(table)[:, 1]) > 0.8
    assert not {"same", "blank", "once"} & set(estimator.details_["selected"])
    assert 0 < estimator.predict_proba(table[:1] * np.nan)[0, 1] < 1
    json.dumps(estimator.details_, allow_nan=False)


def test_two_of_each_class_and_more_columns_than_rows_are_enough(estimator):
    X = np.random.default_rng(0).normal(size=(4, 12))
    X[0, 0] = np.nan
    assert np.isfinite(estimator.fit(X, [0, 1, 0, 1]).predict_proba(X)).all()


def test_an_extreme_patient_does_not_look_average(estimator):
    X, y = patients(300, missing=0)
    extreme = X.mean(axis=0) - [1e6, 1e6, 1e6, 0, 0, 0, 0]
    assert estimator.fit(X, y).predict_proba(extreme[None])[0, 1] > 0.5


def test_the_same_seed_gives_the_same_bytes_and_rows_are_stored_by_content(estimator):
    X, y = patients(80)
    first, second = (clone(estimator).fit(X, y).to_part() for _ in range(2))
    assert pack(first).tobytes() == pack(second).tobytes()
    field = {"Neighbours": "points", "SupportVectors": "vectors", "MultipleKernels": "basis"}
    stored = getattr(first.classifier, field[type(first.classifier).__name__])
    last = stored[:, -1] if hasattr(first.classifier, "points") else stored[-1]
    assert (np.diff(last) >= 0).all()


def test_bad_input_is_named(estimator):
    X, y = patients(20)
    with pytest.raises(pf.InputError, match="not numbers: sex"):
        estimator.fit(pd.DataFrame({"a": X[:, 0], "sex": "F"}), y)
    with pytest.raises(pf.InputError, match="Too few cases"):
        estimator.fit(X, y, groups=y)
    with pytest.raises(pf.InputError, match="No feature varies"):
        estimator.fit(np.ones((20, 2)), y)
    with pytest.raises(pf.InputError, match="3 groups for 20 rows"):
        estimator.fit(X, y, groups=[1, 2, 3])
