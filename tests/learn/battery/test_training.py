"""The battery methods through train, the model file and predict."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import pyfluency as pf
from pyfluency.api.simulate import simulate_cohort


def clinic(n=120, seed=0):
    random = np.random.default_rng(seed)
    ill = np.arange(n) % 3 == 0
    table = pd.DataFrame(random.normal(size=(n, 4)), columns=["recall", "naming", "vol_l", "vol_r"])
    table[["recall", "naming"]] -= 1.5 * ill[:, None]
    table = table.mask(random.random(table.shape) < 0.1)
    return table.assign(
        participant=[f"secret{i:03}" for i in range(n)],
        apoe=random.choice(["e2", "e3", "e4"], n),
        site=1,
        dx=np.where(ill, "AD", "NC"),
    )


@pytest.mark.parametrize("method", ["knn", "svm", "pmkl"])
def test_a_saved_model_predicts_for_new_people_and_says_what_it_holds(method, tmp_path, caplog):
    pf.train(clinic(300), outcome="dx", positive="AD", method=method).save(tmp_path / "m.pfm")
    assert "transformed rows" in caplog.text
    assert b"secret" not in (tmp_path / "m.pfm").read_bytes()
    model, new = pf.load(tmp_path / "m.pfm"), clinic(300, seed=1)
    assert "transformed rows" in json.loads(model.parts.card.tobytes())["notice"]
    assert roc_auc_score(new["dx"] == "AD", model.predict(new)["risk"]) > 0.85


@pytest.mark.parametrize(
    ("method", "kind"),
    [("knn", pf.NeighboursClassifier), ("svm", pf.SVMClassifier), ("pmkl", pf.PMKLClassifier)],
)
def test_the_model_file_gives_the_estimators_risks_with_cells_missing(method, kind):
    columns, table, new = ["recall", "naming", "vol_l", "vol_r"], clinic(), clinic(seed=1)
    model = pf.train(table, outcome="dx", positive="AD", covariates=columns, method=method)
    estimator = kind().fit(table[columns], table["dx"] == "AD")
    expected = estimator.predict_proba(new[columns])[:, 1]
    assert model.predict(new)["risk"].to_numpy() == pytest.approx(expected, abs=1e-3)


def test_a_source_can_be_trained_alone():
    options = {"outcome": "dx", "positive": "AD", "method_options": {"sources": "mri=vol_*,apoe"}}
    card = json.loads(pf.train(clinic(), method="pmkl:mri", **options).parts.card.tobytes())
    assert all(name.startswith(("vol_", "apoe=")) for name in card["details"]["selected"])
    with pytest.raises(pf.InputError, match='no option "sources"'):
        pf.train(clinic(), method="knn", **options)


def test_word_lists_join_the_battery():
    cohort = simulate_cohort(60)
    options = {"outcome": "group", "positive": "impaired", "covariates": ["age", "sex", "mmse"]}
    model = pf.train(cohort, method="pmkl", method_options={"n_features": None}, **options)
    selected = json.loads(model.parts.card.tobytes())["details"]["selected"]
    assert {"n_correct", "mmse"} <= set(selected)
    assert model.predict(cohort)["risk"].between(0, 1).all()
