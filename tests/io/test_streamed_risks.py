"""Risks of a file in batches, and on Dask, are those of the whole file."""

import dask.dataframe as dd
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyfluency as pf
from pyfluency.archive import cluster, predict_dask, predict_files, risks, stream
from pyfluency.io import sampling, text


@pytest.fixture(scope="module")
def cohort():
    words = pf.simulate_cohort(40, ("vegetables", "clothing", "tools"), 0, n_visits=3, missing=0.2)
    words.loc[words.participant == words.participant[0], "age"] = 720
    return words


@pytest.fixture(scope="module")
def model(cohort):
    options = {"outcome": "group", "positive": "impaired", "covariates": "age,sex", "history": True}
    return pf.train(cohort, method="linear", task="vegetables,clothing", **options)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    for module in (risks, stream):
        monkeypatch.setattr(module, "LARGE_FILE", 1)
    monkeypatch.setattr(text, "HEAD_BYTES", 20_000)
    monkeypatch.setattr(text, "PIECE_BYTES", 20_000)


def in_order(table):
    return table.sort_values(["participant", "visit"], ignore_index=True).fillna(pd.NA)


@pytest.mark.parametrize("order", ["participant", "visit", "task"])
def test_batches_hold_whole_participants(model, cohort, order, tmp_path, caplog):
    cohort.sort_values(order, kind="stable").to_csv(source := tmp_path / "in.csv", index=False)
    expected = model.predict(source)
    told = [record.message for record in caplog.records if record.levelname == "WARNING"]
    caplog.clear()
    predict_files(model, source, tmp_path / "out.parquet", response_column="response")
    assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), expected, check_dtype=False)
    assert told == [record.message for record in caplog.records if record.levelname == "WARNING"]


def test_dask_gives_the_same_risks(model, cohort):
    frame = dd.from_pandas(cohort.sort_values("visit", kind="stable", ignore_index=True), 3)
    found = predict_dask(model, frame).compute(scheduler="sync")
    assert_frame_equal(in_order(found), in_order(model.predict(cohort)), check_dtype=False)


def late(words):
    """The rows of the last three participants."""
    return words.participant >= sorted(set(words.participant))[-3]


def dated(words, late_form):
    early = "0" + words.visit.astype(str) + "/0" + (5 - words.visit).astype(str) + "/2020"
    return words.assign(visit=early.mask(late(words), words.visit.map(late_form.format)))


CHANGES_LATE = {
    "other tasks first": lambda w: w[(w.task == "tools") | (w.participant > "P020")],
    "other tasks last": lambda w: w[(w.task == "tools") | ~late(w)],
    "doubtful order": lambda w: w.assign(
        visit=w.visit.astype(str).mask(late(w), w.visit.map({1: "V1", 2: "month 6", 3: "V3"}))
    ),
    "day first": lambda w: dated(w, "25/0{}/2020"),
    "long tests": lambda w: w.assign(onset=(2 * w.onset).where(late(w))),
    "an examiner": lambda w: w.assign(
        speaker=(late(w) & (w.index % 3 == 0)).map({False: "PAR", True: "INV"})
    ),
    "visits by date": lambda w: (
        w.assign(date="202" + w.visit.astype(str) + "-03-01")[(w.visit == 1) | late(w)]
        .drop(columns=["visit", "onset", "mmse"])
        .assign(age=70)
    ),
}


@pytest.mark.parametrize("change", CHANGES_LATE)
def test_what_only_late_rows_show_is_heeded(model, cohort, change, tmp_path, monkeypatch):
    words = CHANGES_LATE[change](cohort).reset_index(drop=True)
    words.to_csv(source := tmp_path / "in.csv", index=False)
    expected = model.predict(source)
    for module in (sampling, cluster):
        monkeypatch.setattr(module, "SAMPLE_IDS", 1)
    monkeypatch.setattr(sampling, "SAMPLE", 300)
    predict_files(model, source, tmp_path / "out.parquet")
    assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), expected, check_dtype=False)
    assert_frame_equal(model.predict(source), expected)
    for parts in (1, 8) if change != "day first" else ():
        found = predict_dask(model, dd.from_pandas(words, parts)).compute(scheduler="sync")
        assert_frame_equal(in_order(found), in_order(expected), check_dtype=False)


def test_a_late_change_of_length_is_refused(model, cohort, tmp_path):
    words = cohort.assign(duration=60 - 30 * late(cohort)).drop(columns="onset")
    words.to_csv(source := tmp_path / "in.csv", index=False)
    with pytest.raises(pf.InputError, match="last from 30 to 60"):
        model.predict(source)
    with pytest.raises(pf.InputError, match="last from 30 to 60"):
        predict_files(model, source, tmp_path / "out.csv")
