"""Reliable change."""

import numpy as np
import pandas as pd
import pytest

import pyfluency as pf
from benchmarks.change import held_out_shares
from tests.clinic import lists_of_counts, stable_people


@pytest.fixture(scope="module")
def normed():
    return pf.fit_norms(lists_of_counts(stable_people(300, 3, 0, drift=1)), adjust="none")


def judged(scorer, visits, counts, **options):
    table = pd.DataFrame({"id": "1", "task": "animals", "count": counts, **visits})
    return scorer.score(lists_of_counts(table), "change", **options)


@pytest.mark.parametrize(
    ("n_visits", "drift", "dated"), [(2, 0, False), (5, 0, False), (4, 1, True)]
)
def test_one_in_twenty_stable_people_is_flagged_in_spite_of_practice(n_visits, drift, dated):
    controls, others = (
        lists_of_counts(stable_people(n, n_visits, seed, drift=drift)).drop(
            columns=["date"] * (not dated)
        )
        for seed, n in enumerate([1500, 4000])
    )
    found = pf.fit_norms(controls, adjust="none").score(others, "change")
    assert found.reliable_decline.notna().sum() == 4000 * (n_visits - 1)
    assert 0.04 <= found.reliable_decline.mean() <= 0.06
    assert ((found.change_z < -1.645) == (found.reliable_decline == 1)).mean() > 0.999


def test_held_out_real_controls_are_rarely_flagged_and_patients_often(shared):
    shares = held_out_shares(shared / "data/ucsd/animals.csv", repeats=1)
    assert 0.03 <= shares["NC"] <= 0.07 and shares["ProbAD"] > 0.29


def test_the_same_fall_counts_for_less_after_longer_and_from_a_high_start(normed):
    def z(first, date):
        visits = {"visit": [1, 2], "date": ["2020-01-01", date]}
        return judged(normed, visits, [first, first - 4]).change_z[1]

    assert z(20, "2021-01-01") < z(20, "2023-06-01") and z(20, "2021-01-01") < z(30, "2021-01-01")


@pytest.mark.parametrize("labels", [["2020-01-15", "2021-06-20"], ["15/01/2020", "20/06/2021"]])
def test_dates_may_be_the_visits_labels_and_in_any_order(normed, labels):
    column = judged(normed, {"visit": [1, 2], "date": ["2020-01-15", "2021-06-20"]}, [20, 12])
    assert judged(normed, {"visit": labels[::-1]}, [12, 20]).change_z[0] == column.change_z[1]
    assert judged(normed, {"visit": [1, 2]}, [20, 12]).change_z[1] != column.change_z[1]


@pytest.mark.parametrize(
    ("visits", "options", "cautions"),
    [
        ({"visit": ["spring", "home"]}, {}, ["visit_order", "visit_order"]),
        ({"visit": [1, 2], "date": ["2021-01-01", "2020-01-01"]}, {}, ["visit_order"] * 2),
        ({"visit": ["2020-01-01", "2020-01-08"]}, {}, ["no_baseline", "outside_norms"]),
        ({"visit": [1, 2]}, {"duration": 90}, ["outside_norms", "outside_norms"]),
    ],
)
def test_a_row_with_no_change_says_why(normed, visits, options, cautions):
    found = judged(normed, visits, [20, 5], **options)
    assert found.cautions.tolist() == cautions and found.change_z.isna().all()


def test_a_test_that_was_not_given_is_no_baseline_and_no_decline(normed):
    words = lists_of_counts(
        pd.DataFrame({"id": "1", "visit": [2, 4], "task": "animals", "count": 20})
    )
    absent = pd.DataFrame({"id": "1", "visit": [1, 3], "task": "animals", "word": "refused"})
    found = normed.score(pd.concat([absent, words]), "change").set_index("visit").sort_index()
    assert found.cautions.fillna("").tolist() == [
        "not_given",
        "no_baseline",
        "not_given",
        "undated",
    ]
    assert found.change_z["4"] == judged(normed, {"visit": [1, 2]}, [20, 20]).change_z[1]
    assert np.isnan(found.reliable_decline["3"])


def test_change_needs_controls_who_came_back():
    words = lists_of_counts(stable_people(40, 1, 0))
    for scorer in (pf.Scorer(), pf.fit_norms(words, adjust="none")):
        with pytest.raises(pf.InputError, match="repeat visits"):
            scorer.score(words, "change")


@pytest.mark.parametrize(
    ("visits", "caution"),
    [
        ({"visit": [1, 2], "Date of Testing": ["03/04/2005", "06/04/2020"]}, "undated"),
        ({"visit": [1, 2], "VISDATE": [38445, 43927]}, "outside_norms"),
        ({"visit": ["baseline", "year 15"]}, "outside_norms"),
        ({"visit": [2005, 2020]}, "outside_norms"),
    ],
)
def test_fifteen_years_never_pass_for_the_usual_interval(normed, visits, caution):
    assert judged(normed, visits, [20, 10]).cautions[1] == caution


def test_a_doubt_about_the_first_test_reaches_the_later_ones(normed):
    words = ["cat, dog, cow, owl, hen, pt left early", "cat, dog"]
    found = normed.score(pd.DataFrame({"id": 1, "visit": [2020, 2021], "words": words}), "change")
    assert found.cautions.tolist() == ["note;no_baseline", "doubtful_history"]
