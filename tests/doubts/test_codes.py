"""Codes, notes and clocks that would pass for a test, a visit or a value."""

import pandas as pd
import pytest

import pyfluency as pf
from pyfluency.cohort.visits import visit_orders
from tests.doubts import STUDY

SAID = ["cat", "dog", "cow", "pig", "hen"]


@pytest.mark.parametrize(
    "task, said, onsets, expected",
    [
        ("animals", ["NT"], None, "not_given"),
        ("animals", ["D/C"], None, "not_given"),
        ("animals", ["[recording failed]"], None, "not_given"),
        ("animals", ["ox"], None, ""),
        ("letter_a", ["aphasia"], None, "note"),
        ("animals", SAID, [0.001, 0.002, 0.004, 0.009, 0.02], "onset_ignored"),
        ("animals", SAID, [55, 62, 70, 81, 99], "late_start"),
    ],
)
def test_a_list_that_is_no_plain_test(task, said, onsets, expected):
    scorer = pf.Scorer(task, time_limit=onsets and 60)
    assert scorer.score_list(said, onsets).cautions.split(";")[0] == expected


@pytest.mark.parametrize(
    "labels", [["1", "2", "99"], ["2020-01-05", "1900-01-01"], ["1.9", "1.10"]]
)
def test_a_visit_that_may_be_a_code_has_no_place(labels):
    assert "--visit-order" in visit_orders([labels])[0]


def test_dates_that_contradict_the_visits_are_refused(models):
    data = pd.DataFrame({"id": 1, "visit": [1, 2], "date": ["2021-03-20", "2020-03-20"]})
    with pytest.raises(pf.InputError, match="visits in another order"):
        pf.load(models["history"]).predict(data.assign(responses="cat, dog, cow"))


def test_one_label_in_two_spellings_is_refused(cohort):
    mixed = cohort["sex"].mask((cohort["sex"] == "M") & (cohort["participant"] > "P040"), "male")
    with pytest.raises(pf.InputError, match='both "m" and "male"'):
        pf.train(cohort.assign(sex=mixed), covariates="sex", **STUDY)
