"""`predict_visit` gives what `predict` does."""

import math

import pandas as pd
import pytest

import pyfluency as pf
from benchmarks.specimens import SPECIMENS, cohort, trained


@pytest.mark.parametrize("method", ["linear", "auto", "clark", "knn"])
def test_each_visit_has_the_tables_risk(method):
    model, words = trained(method), cohort(SPECIMENS[method][0], seed=1)
    words = words[words.participant.isin(words.participant.unique()[:8])]
    rows = model.predict(words, contributors=1).set_index(["participant", "visit"])
    for who, own in words.groupby("participant"):
        earlier = []
        for visit, said in own.groupby("visit"):
            lists = (
                {task: [*rows.response] for task, rows in said.groupby("task")}
                if model.tasks
                else {}
            )
            facts = {name: said[name].iloc[0] for name in model.card["covariates"]}
            found, row = (
                model.predict_visit(lists, facts, earlier=earlier),
                rows.loc[who, str(visit)],
            )
            earlier.append((lists, facts))
            assert found.risk == pytest.approx(row.risk, abs=1e-12, nan_ok=True)
            assert found.cautions == ("" if pd.isna(row.cautions) else row.cautions)
            assert found.decision == (None if pd.isna(row.decision) else row.decision)
            if pd.notna(row.contributors):
                name, size = row.contributors.split()
                assert found.contributions[name] == pytest.approx(float(size), abs=0.0051)


def test_covariates_are_read_as_cells_are():
    predict, lists = trained("auto").predict_visit, {"Vegetables": "leek, um, kale and peas"}
    plain = predict(lists, {"age": 74, "sex": "F"})
    assert predict(lists, {"AGE": " 74.0", "sex": "f"}).risk == plain.risk
    assert plain.task_risks["vegetables"] > 0 and plain.reason
    for age in (None, "NA", math.nan, 740):
        found = predict(lists, {"age": age, "sex": "F"})
        assert math.isnan(found.risk) and found.decision is None and "covariate" in found.reason


def test_values_may_come_from_pandas():
    predict, facts = trained("auto").predict_visit, {"age": 74, "sex": "F"}
    said = pd.Series(["leek", pd.NA, "kale"], dtype="string")
    expected = predict({"vegetables": ["leek", "kale"]}, facts).risk
    assert predict({"vegetables": said}, pd.Series(facts)).risk == expected


def test_an_earlier_test_that_overran_is_no_history():
    words = pf.simulate_cohort(40)
    model = pf.train(words, method="linear", history=True, outcome="group", positive="impaired")
    now, before = {"animals": ["cat", "dog"]}, {"animals": ["cat", "dog", "cow", "pig"]}
    found = model.predict_visit(now, earlier=[(before, {}, {"animals": [1, 9, 70, 110]})])
    assert (found.risk, found.cautions) == (model.predict_visit(now).risk, "doubtful_history")
    assert model.predict_visit(now, earlier=[(before, {})]).risk != found.risk


def test_a_test_that_overran_or_was_not_given_has_no_risk():
    predict = trained("count").predict_visit
    assert (
        predict({"vegetables": ["leek", "kale"]}, onsets={"vegetables": [3, 170]}).cautions
        == "other_length"
    )
    assert math.isnan(predict({"vegetables": ["refused"]}).risk) and math.isnan(predict({}).risk)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({"boats": ["yacht"]},), "not in this model"),
        (({}, {"aeg": 70}), "no covariate"),
        (({}, {"sex": "x"}), "not trained on"),
        (({}, {"age": "old"}), "old"),
        (({}, {}, {"vegetables": [1.0]}), "no list"),
        (({"vegetables": 3.5},), "no list"),
        (({}, {"age": 70, "Age": 60}), "twice"),
        ((["leek"],), "by name"),
        (({}, {}, [1.0]), "by name"),
        (({}, {}, {}, ({"vegetables": ["leek"]}, {"age": 70})), "by name"),
    ],
)
def test_what_cannot_be_read_is_refused(arguments, message):
    with pytest.raises(pf.InputError, match=message):
        trained("auto").predict_visit(*arguments)
