"""Prediction in bulk gives what the kernel gives for one visit at a time."""

import numpy as np
import pytest

import pyfluency as pf
from pyfluency.predict import running
from pyfluency.predict.features import as_tables
from pyfluency_kernels.strings import read_strings
from tests.studies import scored_by

STUDY = {"outcome": "group", "positive": "impaired", "covariates": "education,sex"}


@pytest.fixture(scope="module")
def data():
    return pf.simulate_cohort(40, ["animals", "clothing"], missing=0.2)


@pytest.fixture(scope="module")
def model(data):
    small = {"n_trees": 20, "n_components": 4}
    return pf.train(data, **STUDY, method="clark", history=True, method_options=small)


def test_blocks_threads_and_batched_forests_change_nothing(model, data, monkeypatch):
    monkeypatch.setattr(running, "ROWS_PER_BLOCK", 7)
    table = model.predict(data, contributors=2, threads=2)

    def nothing_known(model, predictor, forests, visits, explain):
        return np.full((len(visits.firsts), len(predictor.members)), np.nan)

    monkeypatch.undo()
    monkeypatch.setattr(running, "_forest_votes", nothing_known)
    cohort, predictor = scored_by(model, data), model.parts.predictor
    plain = running.run(
        predictor, cohort, as_tables(cohort, [*cohort.scores.values()], [*cohort.cautions.values()])
    )
    table = cohort.table[["participant", "visit"]].merge(table, validate="1:1")
    np.testing.assert_array_equal(table["risk"], plain.risk)
    names = read_strings(predictor.features.names)
    for text, sizes in zip(table["contributors"].fillna(""), plain.contributions, strict=True):
        largest = sorted(zip(names, sizes), key=lambda pair: -abs(pair[1]))[:2]
        assert text == "; ".join(f"{n} {size:+.2f}" for n, size in largest if abs(size) > 0.005)


def test_bare_lists_keep_their_order(data):
    model = pf.train(data, outcome="group", positive="impaired", task="animals", method="count")
    animals = model.entries()[:12]
    table = model.predict([animals[:n] for n in range(1, 13)])
    assert table["participant"].tolist() == [str(n) for n in range(1, 13)]
    assert table["risk"].is_monotonic_decreasing and table["risk"].is_unique
