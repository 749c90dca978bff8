import numpy as np
import pytest
from pytest import approx
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from pyfluency.stats.calibration import choose_threshold, platt, task_gains
from pyfluency.stats.folds import split
from pyfluency.stats.logistic import clearly_better, fit_path, row_weights


def sample(n=300):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 6))
    return X, (rng.random(n) < expit(X[:, :3] @ [1.5, -1, 0.3] - 0.7)).astype(float)


@pytest.mark.parametrize("lasso, ridge", [(0, 0.01), (0.04, 0.02)])
def test_the_solver_agrees_with_scikit_learn_on_all_rows_and_in_each_fold(lasso, ridge):
    X, y = sample()
    folds = split(np.arange(len(y)), y, 3)
    fits, held_out = fit_path(
        X, y, np.ones(len(y)), folds, *np.outer([lasso, ridge], [1] * 6)[..., None]
    )

    def reference(rows):
        C, ratio = 1 / (len(rows) * (lasso + ridge)), lasso / (lasso + ridge)
        model = LogisticRegression(C=C, l1_ratio=ratio, solver="saga", tol=1e-8, max_iter=5000)
        return model.fit(X[rows], y[rows])

    whole = reference(np.arange(len(y)))
    assert fits[:, 0] == approx([*whole.intercept_, *whole.coef_[0]], abs=2e-3)
    assert ((fits[1:, 0] == 0) == (whole.coef_[0] == 0)).all()
    for train, test in folds:
        assert held_out[test, 0] == approx(reference(train).decision_function(X[test]), abs=5e-3)


def test_many_visits_count_for_less_than_many_people_and_the_prevalence_is_kept():
    y, person = np.array([0.0, 0, 0, 0, 1]), np.array([0, 0, 0, 1, 2])
    assert row_weights(y, person) == approx([0.8, 0.8, 0.8, 1.6, 1])


def test_platt_recovers_a_distortion_and_never_reverses():
    X, y = sample(20_000)
    truth = X[:, :3] @ [1.5, -1, 0.3] - 0.7
    assert platt(3 + truth / 2, y, len(y)) == approx((-6, 2), rel=0.05)
    intercept, slope = platt(-truth, y, len(y))
    assert slope > 0 and expit(intercept - slope * truth).mean() == approx(y.mean(), abs=0.005)


def test_a_perfect_split_of_few_people_is_not_certainty():
    y = np.array([0.0, 0, 0, 1, 1, 1])
    intercept, slope = platt(y, y, 6)
    assert 0.8 < expit(intercept + slope) < 0.97


@pytest.mark.parametrize("shared, worth", [(0.0, 3), (0.5, 1.5), (1.0, 1)])
def test_tasks_are_worth_more_together_as_far_as_they_are_independent(shared, worth):
    rng = np.random.default_rng(0)
    y = (rng.random(20_000) < 0.3).astype(float)
    noise = shared**0.5 * rng.normal(size=(len(y), 1))
    noise = noise + (1 - shared) ** 0.5 * rng.normal(size=(len(y), 3))
    evidence = (y[:, None] + noise - 0.5).mean(axis=1)
    gains = task_gains(evidence, np.full(len(y), 3), y, 3)
    assert gains[0] == 1 and gains[2] == approx(worth, rel=0.1)


def test_the_threshold_of_calibrated_risks_is_the_prevalence():
    X, y = sample(20_000)
    risk = expit(X[:, :3] @ [1.5, -1, 0.3] - 0.7)
    assert choose_threshold(risk, y) == approx(y.mean(), abs=0.01)
    assert choose_threshold(np.array([0.1, 0.6, 0.8]), np.array([0, 0, 1])) == approx(0.7)
    assert choose_threshold(np.full(4, 0.3), np.array([0, 0, 0, 1])) == 0.25


def test_one_persons_many_visits_are_not_a_clear_gain():
    y, old = np.ones(40), np.full(40, logit(0.5))
    new = np.where(np.arange(40) < 20, logit(0.9), logit(0.49))
    assert clearly_better(new, old, y, np.arange(40))
    assert not clearly_better(new, old, y, np.maximum(np.arange(40), 19))
