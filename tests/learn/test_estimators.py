import numpy as np
import pytest
from pytest import approx
from sklearn.impute import SimpleImputer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import pyfluency as pf
from pyfluency.api.simulate import simulate_cohort


@pytest.fixture(scope="module")
def study():
    people = simulate_cohort(90, n_visits=1, effect=1.5).groupby("participant")
    return people["response"].agg(list).tolist(), people["group"].first().to_numpy(str)


@pytest.mark.filterwarnings("ignore")
def test_the_table_classifier_keeps_scikit_learns_contract():
    results = check_estimator(pf.TableClassifier("linear"), on_fail=None)
    assert [result["check_name"] for result in results if result["status"] == "failed"] == []


def test_lists_go_through_pipelines_and_cross_validation(study):
    steps = make_pipeline(
        pf.FluencyScores(measures=["counts"]), SimpleImputer(), pf.TableClassifier("linear")
    )
    for estimator in (steps, pf.FluencyClassifier(method="linear")):
        assert cross_val_score(estimator, *study, cv=3, scoring="roc_auc").mean() > 0.8


def test_scores_keep_their_names():
    scores = pf.FluencyScores(measures=["counts"]).set_output(transform="pandas")
    table = scores.fit_transform([["dog", "cat", "dog"], []])
    assert table[["n_correct", "n_repetitions"]].to_numpy().tolist() == [[2, 1], [0, 0]]


def test_a_fitted_classifier_saves_and_refuses_an_unreadable_list(study):
    lists, groups = study
    foreign = ["perro", "gato", "caballo", "oveja", "conejo"]
    fitted = pf.FluencyClassifier(method="count").fit([*lists, foreign], [*groups, "control"])
    assert fitted.fitted_.card()["data"]["visits"] == len(lists)
    risk = fitted.predict_proba([*lists[:3], foreign])[:, 1]
    assert fitted.to_scorer().predict(lists[:3])["risk"].to_numpy() == approx(risk[:3])
    assert np.isnan(risk[3])
    with pytest.raises(pf.InputError, match="Row 0 of X"):
        fitted.predict([foreign])
