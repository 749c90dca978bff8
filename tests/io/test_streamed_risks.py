"""Risks of a file in batches, and on Dask, are those of the whole file."""

import dask.dataframe as dd
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pyfluency as pf
from pyfluency.archive import predict_dask, predict_files, risks, stream
from pyfluency.io import text


@pytest.fixture(scope="module")
def cohort():
    words = pf.simulate_cohort(40, ("vegetables", "clothing", "tools"), 0, n_visits=3, missing=0.2)
    words.loc[words.participant == words.participant[0], "age"] = 720
    return words


@pytest.fixture(scope="module")
def model(cohort):
    options = {"outcome": "group", "positive": "impaired", "covariates": "age,sex", "history": True}
    return pf.train(cohort, method="linear", task="vegetables,clothing", **options)


def in_order(table):
    return table.sort_values(["participant", "visit"], ignore_index=True).fillna(pd.NA)


@pytest.mark.parametrize("order", ["participant", "visit", "task"])
def test_batches_hold_whole_participants(model, cohort, order, tmp_path, monkeypatch, caplog):
    cohort.sort_values(order, kind="stable").to_csv(source := tmp_path / "in.csv", index=False)
    expected = model.predict(source)
    told = [record.message for record in caplog.records if record.levelname == "WARNING"]
    caplog.clear()
    for module in (risks, stream):
        monkeypatch.setattr(module, "LARGE_FILE", 1)
    monkeypatch.setattr(text, "HEAD_BYTES", 20_000)
    monkeypatch.setattr(text, "PIECE_BYTES", 30_000)
    predict_files(model, source, tmp_path / "out.parquet", response_column="response")
    assert_frame_equal(pd.read_parquet(tmp_path / "out.parquet"), expected, check_dtype=False)
    assert told == [record.message for record in caplog.records if record.levelname == "WARNING"]


def test_dask_gives_the_same_risks(model, cohort):
    frame = dd.from_pandas(cohort.sort_values("visit", kind="stable", ignore_index=True), 3)
    found = predict_dask(model, frame).compute(scheduler="sync")
    assert_frame_equal(in_order(found), in_order(model.predict(cohort)), check_dtype=False)
