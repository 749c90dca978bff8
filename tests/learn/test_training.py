"""Training, saving and predicting as a user does."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import pyfluency as pf
from pyfluency.api.simulate import simulate_cohort
from pyfluency_kernels.container import root_index
from pyfluency_kernels.model import Root
from pyfluency_kernels.parts import open_part
from pyfluency_kernels.predict.features import History
from pyfluency_kernels.predict.visit import predict_scratch_bytes, predict_visit
from tests.studies import fit, load_cohort, scored_by

STUDY = {"outcome": "group", "positive": "impaired", "covariates": "education,sex"}
SMALL = {"raw": {"n_trees": 20}, "clark": {"n_trees": 20, "n_components": 4}}
SPANISH = ["perro", "gato", "caballo", "vaca", "oveja", "conejo", "pollo", "pajaro"]
ENGLISH = ["dog", "cat", "horse", "cow", "sheep", "rabbit", "hen", "bird"]


@pytest.fixture(scope="module")
def data():
    return simulate_cohort(60, ["animals", "clothing"], missing=0.2)


@pytest.fixture(scope="module")
def model(data):
    return pf.train(data, **STUDY, method="linear")


def visit(participant="new", education=12, sex="F", **lists):
    rows = [(task, word) for task, words in lists.items() for word in words or ["um"]]
    table = pd.DataFrame(rows, columns=["task", "response"])
    return table.assign(participant=participant, visit="1", education=education, sex=sex)


@pytest.mark.parametrize("method", ["count", "linear", "auto", "raw", "clark", "knn"])
def test_a_saved_model_is_reproducible_and_predicts_as_the_fit_did(method, data, tmp_path):
    cohort, options = load_cohort(data, **STUDY), SMALL.get(method, {})
    fitted = fit(cohort, method, history=True, method_options=options)
    pf.train(data, **STUDY, method=method, history=True, method_options=options).save(
        tmp_path / "m"
    )
    assert (tmp_path / "m").read_bytes() == bytes(pf.Scorer.from_parts(fitted.root()).file)
    table, expected = pf.load(tmp_path / "m").predict(data), fitted.predict(cohort)
    risks = table[["risk", "risk_animals", "risk_clothing"]].to_numpy()
    np.testing.assert_allclose(risks, np.column_stack([expected.risk, expected.task_risks]), 1e-9)
    assert (table["decision"] == "positive").tolist() == list(
        expected.risk >= fitted.predictor.threshold
    )


def test_one_visit_at_a_time_gives_the_batch_kernels_answer(data):
    animals = data[data["task"] == "animals"]
    scorer = pf.train(animals, **STUDY, method="clark", method_options=SMALL["clark"])
    cohort, model = scored_by(scorer, animals), scorer.file
    index, out = open_part(model, root_index(model), Root).predictor, np.empty(3)
    scratch = np.empty(predict_scratch_bytes(model, index), np.uint8)
    for row, risk in enumerate(scorer.predict(animals)["risk"][:5]):
        scores, covariates = cohort.scores["animals"][row], cohort.covariates[row]
        visits = History(scores, np.zeros(1, np.int32), covariates, 0, 0)
        assert predict_visit(model, index, visits, scratch, out) == (0, 0)
        assert out[0] == approx(risk, abs=1e-12)


def test_the_seed_changes_a_forest(data):
    options = {"method": "raw", "method_options": SMALL["raw"]}
    risks = [pf.train(data, **STUDY, **options, seed=s).predict(data)["risk"] for s in (0, 1)]
    assert not risks[0].equals(risks[1])


def test_the_model_holds_its_card_and_nothing_of_the_people(data, tmp_path):
    path = tmp_path / "ward_seven.csv"
    private = data.assign(participant="patient-" + data["participant"])
    private.loc[::7, "response"] = "smithington"
    private.to_csv(path, index=False)
    scorer = pf.train(path, **STUDY, method="clark", method_options=SMALL["clark"])
    assert not any(text in bytes(scorer.file) for text in (b"patient-", b"ward_", b"smithington"))
    card = json.loads(scorer.parts.card.tobytes())
    visits = data.groupby(["participant", "visit"])["group"].first()
    assert card["prevalence"] == approx((visits == "impaired").mean())
    assert card["data"]["participants"] == 60 and "research use" in card["notice"]


def test_an_empty_list_is_severe_and_an_unreadable_one_has_no_risk(model):
    table = model.predict(
        pd.concat(
            [
                visit("a", animals=ENGLISH),
                visit("b", animals=[]),
                visit("c", animals=SPANISH),
                visit("d", animals=ENGLISH, clothing=SPANISH),
                visit("e", animals=[*ENGLISH, "xqzt", "vrrk", "zzkw"]),
            ]
        )
    ).set_index("participant")
    assert table.loc["b", "risk"] > table.loc["a", "risk"] == approx(table.loc["a", "risk_animals"])
    assert table.loc["b", "contributors"].startswith("animals.sqrt_n_correct +")
    assert table.loc["c", ["risk", "decision", "contributors"]].isna().all()
    assert "language" in table.loc["c", "reason"]
    assert table.loc["d", "risk"] == table.loc["a", "risk"]
    assert table.loc["d", "reason"].startswith("clothing: the list is unreadable")
    assert table.loc["e", "risk"] == table.loc["a", "risk"] and "review" in table.loc["e", "reason"]


def test_a_blank_covariate_is_imputed_only_if_training_had_blanks(model, data):
    blank = visit(animals=ENGLISH, education=None)
    refused = model.predict(blank).iloc[0]
    assert np.isnan(refused["risk"]) and "education is blank" in refused["reason"]
    gaps = data.assign(education=data["education"].mask(data["participant"] == "P001"))
    imputed = pf.train(gaps, **STUDY, method="linear").predict(blank).iloc[0]
    assert 0 < imputed["risk"] < 1 and "imputed" in imputed["reason"]


def test_a_code_for_unknown_gives_no_risk(model):
    coded = pd.concat([visit(str(years), years, animals=ENGLISH) for years in (99, 999)])
    table = model.predict(coded)
    assert (
        table["risk"].isna().all() and table["reason"].str.contains("education is impossible").all()
    )


def test_the_reject_margin_abstains_near_the_threshold(data):
    scorer = pf.train(data, **STUDY, method="linear", reject=0.4)
    table, cut = scorer.predict(data), scorer.parts.predictor.threshold
    near = table["risk"].between(0.6 * cut, cut + 0.4 * (1 - cut))
    assert near.any() and (table["decision"] == "uncertain").tolist() == near.tolist()


def test_a_plain_table_trains_and_predicts_without_a_lexicon(data):
    table = data.groupby("participant").first().reset_index()
    table = table[["participant", "group", "mmse", "age", "sex"]]
    scorer = pf.train(table, outcome="group", positive="impaired")
    assert not scorer.tasks
    new = pd.DataFrame(
        {"participant": list("abc"), "mmse": [20, 30, None], "age": [70, None, None]}
    )
    risk = scorer.predict(new.assign(sex=["F", "M", None]))["risk"]
    assert risk[0] > 0.8 > 0.2 > risk[1] and np.isnan(risk[2])


@pytest.mark.parametrize(
    "new, message",
    [
        (visit(animals=ENGLISH).drop(columns="education"), 'no column "education"'),
        (visit(animals=ENGLISH, education="college"), '"education": "college" is not a number'),
        (visit(animals=ENGLISH, sex=2), "Use one of: F, M"),
        (visit(tools=["saw"]), "no list is of the task animals or clothing"),
    ],
)
def test_prediction_errors_say_what_to_mend(model, new, message):
    with pytest.raises(pf.InputError, match=message):
        model.predict(new)


def test_a_scoring_model_cannot_predict():
    with pytest.raises(pf.InputError, match="not trained"):
        pf.Scorer("animals").predict([ENGLISH])


@pytest.mark.parametrize(
    "options, message",
    [
        ({"method": "visit"}, "Use one of: auto"),
        ({"method": "linear", "method_options": {"n_trees": 5}}, 'no option "n_trees"'),
        ({"reject": 1}, "--reject"),
        ({"seed": -1}, "--seed"),
        ({"outcome": None, "positive": None}, "needs an outcome"),
        ({"covariates": "group"}, "cannot also be a covariate"),
        ({"history": True, "at_visit": 1}, "no change to learn from"),
    ],
)
def test_training_errors_say_what_to_mend(data, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.train(data, **STUDY | options)


def test_a_task_with_too_few_cases_is_named(data):
    sparse = data[(data["task"] == "animals") | (data["group"] == "control")]
    with pytest.raises(pf.InputError, match="Too few cases for the task clothing"):
        pf.train(sparse, **STUDY)
