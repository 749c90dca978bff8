"""Nothing of one person can be found in a model, an evaluation's JSON or its report."""

import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.learn.ica import top_pairs
from pyfluency.learn.methods import TRAINABLE
from tests.doubts import INPUTS

OUTCOME = {"outcome": "group", "positive": "impaired", "negative": "control"}
QUICK = {"folds": 2, "repeats": 1}
SMALL = {"raw": {"n_trees": 20}, "clark": {"n_trees": 20}}
RARE = ["okapi", "pangolin", "quokka"]
OLDEST = 103.37


def written(data, method, tmp_path, **options):
    """The model, and all the bytes that training and evaluation write."""
    options |= SMALL.get(method, {})
    model = pf.train(data, method=method, **options)
    result = pf.evaluate(data, method=method, **options, **QUICK)
    result.save_report(tmp_path / "report.html")
    return model, model.file.tobytes() + result.to_json().encode() + (
        tmp_path / "report.html"
    ).read_bytes()


@pytest.mark.parametrize("method", [name for name in TRAINABLE if name != "count"])
def test_a_tables_ids_dates_and_notes_are_left_out(method, tmp_path):
    table = pd.read_csv(INPUTS / "table_with_notes.csv")
    table["participant"] = "planted" + table["participant"].astype(str)
    table["clinic"] = ["planted ward", *["north", "south"] * 39, "north"]
    table["free"] = [f"planted remark {i // 2}" for i in range(80)]
    table["when"] = 20240300 + np.arange(80) % 9 + 1
    table.loc[5, "dx"] = "planted diagnosis"
    model, held = written(table, method, tmp_path, outcome="dx", positive="AD", negative="NC")
    assert model.card["covariates"] == ["memory", "clinic"]
    for text in ("planted", "private note", "2024-03", "202403", str(table["record_number"].min())):
        assert text.encode() not in held
    assert model.predict(table)["cautions"].fillna("")[:2].tolist() == ["imputed", ""]
    with pytest.raises(pf.InputError, match='"seen" holds dates'):
        pf.train(table, outcome="dx", positive="AD", negative="NC", covariates="memory,seen")


@pytest.mark.parametrize("method", TRAINABLE)
def test_rare_words_and_extreme_values_are_left_out(method, tmp_path):
    data = pf.simulate_cohort(50, n_visits=2).astype({"age": float})
    data["participant"] = "planted" + data["participant"]
    data.loc[data["participant"] == "plantedP001", "age"] = OLDEST
    for who in ("plantedP001", "plantedP002"):
        data.loc[data.index[data["participant"] == who][:4], "response"] = [*RARE, "plantedword"]
    model, held = written(data, method, tmp_path, **OUTCOME, covariates="age")
    assert b"planted" not in held and str(OLDEST).encode() not in held
    assert not any(word in str(model.card) for word in RARE)

    predictor, task = model.parts.predictor, model.parts.tasks[0]
    limits = np.r_[predictor.features.highs, predictor.highest]
    assert not np.isclose(limits[:, None] - np.r_[0, predictor.features.scales], OLDEST).any()
    speakers = model.words(data).dropna(subset="word").groupby("word")["participant"].agg(set)
    for a, b, _ in sum(top_pairs(task.projection, model.entries(), 10**6)[:1], []):
        assert len(speakers[a] & speakers[b]) >= 3
    assert all(
        len(speakers[model.entries()[e]]) >= 3 for e in np.flatnonzero(task.projection.words >= 0)
    )


def test_the_evidence_of_a_rare_word_is_none():
    data = pf.simulate_cohort(200, n_visits=1, effect=0)
    said = data.groupby("participant").cumcount()
    data.loc[(said == 5) & (data["group"] == "impaired"), "response"] = "eland"
    data.loc[data.index[(said == 6) & (data["group"] == "impaired")][:2], "response"] = "quokka"
    model = pf.train(data, **OUTCOME)
    assert model.score_list(["eland"]).mean_word_evidence > 1
    assert model.score_list(["quokka"]).mean_word_evidence == 0
