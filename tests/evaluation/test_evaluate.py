import json

import joblib
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.metrics import brier_score_loss, roc_auc_score

import pyfluency as pf
from pyfluency.learn import methods
from pyfluency.learn.fitted import Fitted
from pyfluency.stats import roc

OUTCOME = {"outcome": "group", "positive": "impaired"}
QUICK = {**OUTCOME, "folds": 3, "repeats": 1, "threads": 1}
SMALL_FORESTS = {name: {"n_trees": 40} for name in ("raw", "clark")}


@pytest.fixture(scope="module")
def cohort():
    return pf.simulate_cohort(60)


@pytest.fixture(scope="module")
def result(cohort):
    options = QUICK | {"repeats": 2, "covariates": "sex,age", "reject": 0.3, "prevalence": 0.3}
    return pf.evaluate(cohort, history=True, **options)


def permuted(cohort, seed):
    groups = cohort.groupby("participant")["group"].first()
    groups[:] = np.random.default_rng(seed).permutation(groups)
    return cohort.assign(group=cohort["participant"].map(groups))


def aucs(result):
    return {name: model["auc"] for name, model in result["models"].items()}


def test_figures_are_means_over_repeats_of_the_saved_risks(result):
    assert list(result["models"]) == ["count", "visit", "visit_history", "auto"]
    assert json.loads(result.to_json()) == result.to_dict() and result["n_participants"] == 60
    for name, risks in result.risks.groupby("model"):
        model, repeats = result["models"][name], [own for _, own in risks.groupby("repeat")]
        for key, measure in (("auc", roc_auc_score), ("brier", brier_score_loss)):
            assert model[key] == approx(np.mean([measure(r.outcome, r.risk) for r in repeats]))
        assert model["auc_ci"][0] < model["auc"] < model["auc_ci"][1]
        assert model["reject"]["coverage"] == approx((risks["decision"] != "uncertain").mean())
        assert (risks.groupby(["repeat", "participant"])["fold"].nunique() == 1).all()
    assert result["design"]["interval"] == "bootstrap" and aucs(result)["count"] > 0.75
    assert "plain word count" in " ".join(str(result).split())


def test_subgroups_are_judged_on_their_own_rows(result, cohort):
    women = cohort.loc[cohort["sex"] == "F", "participant"]
    risks = result.risks.query("model == 'auto' and participant in @women", local_dict=locals())
    expected = np.mean([roc_auc_score(r.outcome, r.risk) for _, r in risks.groupby("repeat")])
    part = result["models"]["auto"]["subgroups"]["sex"][0]
    assert (part["level"], part["n_participants"]) == ("F", women.nunique())
    assert part["auc"] == approx(expected)


def test_repeats_are_not_pooled_into_delong(cohort):
    result = pf.evaluate(cohort, at_visit=1, method="linear", **QUICK | {"repeats": 3})
    own = [r for _, r in result.risks.query("model == 'linear'").groupby("repeat")]
    expected = np.mean([roc.delong(r.outcome, r.risk)[1:3] for r in own], axis=0)
    assert result["design"]["interval"] == "delong"
    assert result["models"]["linear"]["auc_ci"] == approx(expected)


def test_no_fit_sees_the_people_that_it_is_tested_on(cohort, monkeypatch):
    seen, predict = [], Fitted.predict

    def spy(fitted, tested):
        seen.append((set(fitted.cohort.participants), set(tested.participants)))
        return predict(fitted, tested)

    monkeypatch.setattr(Fitted, "predict", spy)
    pf.evaluate(cohort, method="count", **QUICK)
    assert len(seen) == 3 and all(not a & b and len(a | b) == 60 for a, b in seen)


def test_every_method_is_at_chance_on_permuted_outcomes():
    everyone = {name: SMALL_FORESTS.get(name, {}) for name in methods.TRAINABLE}
    cohort = pf.simulate_cohort(160, n_visits=2)
    result = pf.evaluate(permuted(cohort, 0), method=everyone, covariates="age", **QUICK)
    # The standard error is about 0.045. Selecting features before splitting gives about 0.69.
    assert all(0.37 < auc < 0.61 for auc in aucs(result).values()), aucs(result)


@pytest.mark.parametrize("renamed", ["visit", "participant"])
def test_duplicating_rows_does_not_raise_the_auc_or_narrow_its_interval(renamed):
    cohort = permuted(pf.simulate_cohort(80, n_visits=1), 1).astype({"visit": str})
    copies = pd.concat(cohort.assign(**{renamed: cohort[renamed] + str(n)}) for n in range(3))
    options = QUICK | {"method": SMALL_FORESTS | {"auto": {}}, "covariates": "age,education"}
    once, thrice = (pf.evaluate(data, **options) for data in (cohort, copies))
    assert thrice["n_visits"] == 3 * once["n_visits"]
    # Refitting moves each AUC a little either way. Split by row, the forests would score near 1.
    assert np.mean([*aucs(thrice).values()]) < np.mean([*aucs(once).values()]) + 0.04
    for model in thrice["models"].values():
        assert model["auc_ci"][0] < 0.5 and np.ptp(model["auc_ci"]) > 0.2


def test_clark_finds_an_order_effect_that_raw_cannot():
    tasks = ["animals", "clothing", "fruits", "tools", "vehicles"]
    cohort = pf.simulate_cohort(90, tasks, n_visits=1, effect=0, order_effect=1, missing=0.2)
    assert cohort.groupby("participant")["task"].nunique().min() < 5
    result = pf.evaluate(cohort, method=SMALL_FORESTS, **QUICK)
    assert aucs(result)["clark"] > 0.85 and aucs(result)["raw"] < 0.65
    assert result["comparisons"][-1]["p"] < 0.001
    assert list(result["models"]["clark"]["task_aucs"]) == tasks


def test_a_validation_cohort_gets_the_trained_models_risks(cohort):
    other = pf.simulate_cohort(30, seed=1)
    with pytest.raises(pf.InputError, match="P001.* same ID"):
        pf.evaluate(cohort, validation=other, **OUTCOME)
    with pytest.raises(pf.InputError, match="same data"):
        pf.evaluate(cohort, validation=cohort.replace("^P", "Q", regex=True), **OUTCOME)
    other["participant"] = "site2-" + other["participant"]
    result = pf.evaluate(cohort, validation=other, covariates="sex", **OUTCOME)
    expected = pf.train(cohort, covariates="sex", **OUTCOME).predict(other)["risk"]
    assert result.risks.query("model == 'auto'")["risk"].tolist() == approx(expected.tolist())


def test_a_table_gets_nested_tests_and_results_by_time_to_progression(cohort):
    table = cohort.groupby(["participant", "visit"])[["mmse", "age"]].first().reset_index()
    options = {"outcome": "mmse", "derive": "fall", "by": 1, "covariates": "age", "threads": 1}
    result = pf.evaluate(table, method="visit", at_visit="all", nested=True, **options)
    assert result["reference"] == "linear" and result.risks["repeat"].max() == 10
    assert 0 < result["comparisons"][0]["fold_tests"]["balanced_accuracy"]["p"] <= 1
    waits = result["models"]["linear"]["by_time_to_progression"]
    assert [part["level"] for part in waits] == ["1", "2"]
    assert sum(part["n_visits"] for part in waits) == result["n_positive"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"folds": 30}, "Too few cases for 30 folds: 24 participants are positive"),
        ({"method": "forest"}, "Use one of: auto"),
        ({"covariates": ["group"]}, "cannot also be a covariate"),
        ({"prevalence": 30}, "between 0 and 1"),
        ({"nested": True}, "10 repeats of 10 folds"),
    ],
)
def test_bad_options_say_how_to_mend_them(cohort, options, message):
    with pytest.raises(pf.InputError, match=message):
        pf.evaluate(cohort, **QUICK | options)


def test_dask_workers_give_the_same_results(cohort):
    from dask.distributed import Client, LocalCluster

    expected = pf.evaluate(cohort, **QUICK)
    cluster = LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client, joblib.parallel_config(backend="dask"):
        result = pf.evaluate(cohort, **QUICK | {"threads": None})
        assert sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert result.to_json() == expected.to_json()
