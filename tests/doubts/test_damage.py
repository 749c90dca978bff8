"""Damage to one person's rows never gives a wrong number without a caution, nor touches others."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pyfluency as pf
from tests.doubts import STUDY

KEYS = ["participant", "visit"]


def blanks(draw, rows):
    note = draw(st.sampled_from(["", "NA", "-99", "999", "refused", "not done", "pt unwell", None]))
    return rows.assign(response=note)[: draw(st.sampled_from([1, len(rows)]))]


def codes(draw, rows):
    name, values = draw(
        st.sampled_from([("mmse", [-4, -1, 31, 88, 99, None]), ("age", [720, -9, 999, 7])])
    )
    return rows.assign(**{name: draw(st.sampled_from(values))})


def copies(draw, rows):
    start = draw(st.integers(0, len(rows) - 1))
    stretch = rows[start : start + draw(st.integers(1, len(rows)))]
    return draw(
        st.sampled_from([pd.concat([rows, stretch]), pd.concat([rows, stretch]).sort_index()])
    )


def onsets(draw, rows):
    wrong = rows["onset"].astype(object)
    at = draw(st.integers(1, len(rows) - 2))
    wrong.iloc[at] = draw(st.sampled_from([-5.0, 0.0, 600.0, "soon", wrong.iloc[at] * 1000]))
    return rows.assign(onset=wrong) if rows["onset"].iloc[at - 1] > 2 else rows


def relabels(draw, rows):
    return rows.assign(
        visit=draw(st.sampled_from(["unscheduled", "03/04/2020", "Spring", "week 2", "V?"]))
    )


@pytest.fixture(scope="module")
def clean():
    data = pf.simulate_cohort(60, seed=3)
    model = pf.train(data, **STUDY, history=True, covariates="age,mmse", time_limit=60)
    new = pf.simulate_cohort(6, seed=4).astype({"visit": str})
    return model, new, results(model, new)


def results(model, data):
    return model.score(data).set_index(KEYS), model.predict(data, contributors=0).set_index(KEYS)


@settings(max_examples=150)
@given(st.data(), st.sampled_from([blanks, codes, copies, onsets, relabels]))
def test_each_row_is_right_or_cautioned_or_empty(clean, data, damage):
    model, table, expected = clean
    lists = dict(iter(table.groupby(KEYS)))
    who, visit = key = data.draw(st.sampled_from([key for key in lists if len(lists[key]) > 3]))
    lists[key] = damage(data.draw, lists[key])
    try:
        found = results(model, pd.concat(lists.values()))
    except pf.InputError:
        assert damage is copies
        return
    for now, before in zip(found, expected):
        now = now.rename(
            index=lambda label: label if label in table["visit"].values else visit, level="visit"
        )
        assert sorted(now.index) == sorted(before.index)
        numbers = before.select_dtypes("number").columns
        same = np.isclose(
            now.loc[before.index, numbers].astype(float),
            before[numbers].astype(float),
            equal_nan=True,
        ).all(axis=1)
        cautioned = now.loc[before.index, "cautions"].fillna("") != before["cautions"].fillna("")
        own = before.index.get_level_values("participant") == who
        assert (same & ~cautioned)[~own].all()
        assert (same | cautioned)[own].all()
