import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from pyfluency.stats import roc


def naive_auc(outcome, score):
    cases = [s for s, y in zip(score, outcome) if y]
    controls = [s for s, y in zip(score, outcome) if not y]
    return np.mean([(a > b) + (a == b) / 2 for a in cases for b in controls])


@pytest.fixture(scope="module")
def asah(shared):
    table = pd.read_csv(shared / "data/battery/asah.csv")
    return table.assign(case=table["outcome"] == "Poor")


@pytest.mark.parametrize(
    ("marker", "expected"),
    [
        ("wfns", (0.823678861789, 0.748534887819, 0.898822835758, 0.00146991470882363)),
        ("s100b", (0.731368563686, 0.630118211762, 0.832618915610, 0.00266868245717244)),
        ("ndka", (0.611957994580, 0.501244999272, 0.722670989888, 0.0031908105493913)),
    ],
)
def test_delong_matches_proc(asah, marker, expected):
    assert roc.delong(asah["case"], asah[marker]) == approx(expected, abs=1e-11)


@pytest.mark.parametrize(
    ("first", "second", "z", "p"),
    [
        ("wfns", "s100b", 2.20898359144091, 0.0271757822291882),
        ("wfns", "ndka", 2.79777591868904, 0.00514557970691098),
        ("ndka", "s100b", -1.39077002573558, 0.164295175223054),
    ],
)
def test_paired_test_matches_proc(asah, first, second, z, p):
    test = roc.normal_test(*roc.delong_difference(asah["case"], asah[first], asah[second]))
    assert (test.statistic, test.p) == approx((z, p), abs=1e-11)


@given(st.lists(st.integers(0, 5), min_size=1), st.lists(st.integers(0, 5), min_size=1))
def test_auc_is_the_share_of_pairs_won(cases, controls):
    outcome, score = [1] * len(cases) + [0] * len(controls), cases + controls
    expected = naive_auc(outcome, score)
    assert roc.auc(outcome, score) == approx(expected)
    assert roc.delong(outcome, score).value == approx(expected)


def test_undefined_figures_are_missing():
    assert np.isnan(roc.auc([1, 1], [0.2, 0.4]))
    assert np.isnan(roc.delong([1, 0, 0], [3, 2, 1]).low)
    assert roc.normal_test(*roc.delong_difference([1, 1, 0, 0], [3, 1, 2, 0], [6, 2, 4, 0])).p == 1


def test_bootstrap_agrees_with_delong_and_is_not_narrowed_by_repeated_rows():
    rng = np.random.default_rng(0)
    outcome = np.arange(150) % 3 == 0
    score, person = (outcome + rng.normal(size=150)).round(1), np.arange(150)
    once = roc.bootstrap_aucs(outcome, score, person)
    assert once.var() == approx(roc.delong(outcome, score).variance, rel=0.1)
    assert once.mean() == approx(roc.auc(outcome, score), abs=0.005)
    repeated = roc.bootstrap_aucs(*(np.tile(column, 5) for column in (outcome, score, person)))
    assert repeated == approx(once)
