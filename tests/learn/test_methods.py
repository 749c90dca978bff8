"""What each method learns, on cohorts whose truth is planted."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import pyfluency as pf
from pyfluency.api.simulate import simulate_cohort
from pyfluency.stats.folds import split
from tests.studies import fit, load_cohort

OUTCOME = {"outcome": "group", "positive": "impaired"}
FIVE_TASKS = ["animals", "clothing", "fruits_and_vegetables", "supermarket", "vegetables"]


def halves(cohort):
    return (cohort.take(rows) for rows in split(cohort.person, cohort.outcome, 2)[0])


def auc(fitted, cohort):
    return roc_auc_score(cohort.outcome, fitted.predict(cohort, explain=False).risk)


def table_cohort(n, width, log_odds):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, width))
    table = pd.DataFrame(X).add_prefix("x")
    table["group"] = np.where(rng.random(n) < expit(log_odds(X)), "impaired", "control")
    return load_cohort(table, **OUTCOME)


@pytest.fixture(scope="module")
def cohort():
    return load_cohort(simulate_cohort(160), **OUTCOME, covariates="age,sex,mmse")


def test_clark_finds_an_order_effect_that_raw_cannot():
    data = simulate_cohort(160, FIVE_TASKS, n_visits=1, effect=0, order_effect=1, missing=0.3)
    train, test = halves(load_cohort(data, **OUTCOME))
    assert not all(test.present(task).all() for task in FIVE_TASKS)
    clark = fit(train, "clark", n_trees=40)
    assert auc(clark, test) > 0.9
    assert auc(fit(train, "raw", n_trees=40), test) < 0.62
    assert set(clark.details["oob_error"]) == set(clark.details["components"]) == set(FIVE_TASKS)
    assert not max(clark.details["importance"], key=clark.details["importance"].get).endswith(
        ("n_correct", "n_repetitions", "n_intrusions")
    )


def test_auto_adds_measures_for_an_order_effect():
    data = simulate_cohort(240, n_visits=1, effect=0, order_effect=1)
    train, test = halves(load_cohort(data, **OUTCOME))
    fitted = fit(train, "auto")
    assert "measures" in fitted.details["added"]["animals"] and auc(fitted, test) > 0.8


def test_auto_learns_which_words_cases_say_and_the_saved_model_agrees():
    data = simulate_cohort(240, n_visits=1, effect=0)
    said = data.groupby("participant").cumcount()
    data.loc[(said == 5) & (data["group"] == "impaired"), "response"] = "okapi"
    data.loc[(said == 5) & (data["group"] == "control"), "response"] = "eland"
    whole = load_cohort(data, **OUTCOME)
    train, test = halves(whole)
    fitted = fit(train, "auto")
    assert "words" in fitted.details["added"]["animals"] and auc(fitted, test) > 0.9
    saved = pf.Scorer.from_parts(fitted.root())
    assert saved.predict(data)["risk"].to_numpy() == approx(fitted.predict(whole).risk)


def test_auto_adds_trees_only_where_a_line_will_not_do():
    train, test = halves(table_cohort(600, 3, lambda X: 5 * X[:, 0] * X[:, 1]))
    fitted = fit(train, "auto")
    assert fitted.details["added"] == {"covariates": ["trees"]} and auc(fitted, test) > 0.82
    train, test = halves(table_cohort(600, 3, lambda X: 2 * X[:, 0] - X[:, 1]))
    assert fit(train, "auto").predict(test).risk == approx(fit(train, "linear").predict(test).risk)


def test_a_wide_table_gets_a_sparse_model():
    train, test = halves(table_cohort(300, 150, lambda X: 2.5 * X[:, 7] - 2 * X[:, 9]))
    fitted = fit(train, "linear")
    assert {"x7", "x9"} <= set(fitted.feature_names) and len(fitted.feature_names) < 75
    assert auc(fitted, test) > 0.87


@pytest.mark.parametrize("method, options", [("linear", {}), ("raw", {"n_trees": 60})])
def test_risks_are_calibrated_on_other_people(method, options):
    train, test = halves(table_cohort(2400, 3, lambda X: 1.5 * X[:, 0] - X[:, 1] - 1))
    risk = fit(train, method, **options).predict(test, explain=False).risk
    truth = expit(test.covariates @ [1.5, -1, 0] - 1)
    for third in np.array_split(np.argsort(risk), 3):
        assert risk[third].mean() == approx(truth[third].mean(), abs=0.05)


def test_a_forest_selected_on_noise_is_not_confident():
    train, test = halves(table_cohort(200, 40, lambda X: 0 * X[:, 0]))
    assert fit(train, "raw", n_trees=60).predict(test).risk.std() < 0.1


def test_history_reads_no_later_visit_and_does_not_count_visits(cohort):
    fitted = fit(cohort, "linear", history=True)
    changes = {name for name in fitted.feature_names if name.endswith("_change")}
    assert changes == {"sqrt_n_correct_change", "n_repetitions_change", "mmse_change"}
    risk, early = fitted.predict(cohort).risk, cohort.earlier_visits < 2
    assert fitted.predict(cohort.take(early)).risk == approx(risk[early])
    third = cohort.earlier_visits == 2
    assert fitted.predict(cohort.take(third)).risk != approx(risk[third])
    again = fitted.predict(cohort.take([0, 0, 0, 0])).risk
    assert again == approx(np.full(4, risk[0]))


def test_the_baseline_design_sets_the_first_visit_beside_the_follow_up(cohort):
    second = replace(cohort, outcome=np.where(cohort.earlier_visits == 1, cohort.outcome, np.nan))
    fitted = fit(second, "clark", baseline=True, n_trees=20, method_options={"n_components": 2})
    assert {"n_correct", "n_correct_baseline", "ica_02_baseline"} <= set(
        fitted.details["importance"]
    )
    assert fitted.card()["data"]["visits"] == (cohort.earlier_visits == 1).sum()


def test_the_visit_baseline_knows_the_number_and_cannot_be_saved(cohort):
    late = replace(cohort, outcome=(cohort.earlier_visits > 0).astype(float))
    fitted = fit(late, "visit")
    assert auc(fitted, late) == 1
    with pytest.raises(pf.InputError, match="only a baseline"):
        pf.Scorer.from_parts(fitted.root())


def test_contributions_add_up_to_the_log_odds_of_a_linear_model(cohort):
    found = fit(cohort, "linear").predict(cohort)
    rest = np.log(found.risk / (1 - found.risk)) - found.contributions.sum(axis=1)
    assert np.ptp(rest) < 1e-6


def test_auto_on_real_lists_keeps_up_with_linear(shared):
    options = {"outcome": "group", "positive": "ProbAD", "negative": "NC", "covariates": "SEX,EDUC"}
    cohort = load_cohort(shared / "data/ucsd/animals.csv", **options)
    scores = {}
    for method in ("count", "linear", "auto"):
        risk = np.empty(len(cohort))
        for train, test in split(cohort.person, cohort.outcome, 10):
            risk[test] = fit(cohort.take(train), method).predict(cohort.take(test)).risk
        scores[method] = roc_auc_score(cohort.outcome[cohort.labelled], risk[cohort.labelled])
    assert scores["auto"] > max(scores["count"], scores["linear"] - 0.005, 0.91)
