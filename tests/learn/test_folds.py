import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from pyfluency import InputError
from pyfluency.stats.folds import assign_folds, inner_split, people_per_class, split

rows = st.lists(st.tuples(st.integers(0, 30), st.sampled_from([0, 1, np.nan])), min_size=20)


@given(rows, st.integers(2, 4), st.integers(0, 99))
def test_folds_keep_people_whole_and_hold_both_classes(rows, n_folds, seed):
    person, outcome = np.array(rows).T
    assume(min(people_per_class(person, outcome)) >= n_folds)
    folds = split(person, outcome, n_folds, seed)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(rows)))
    for training, test in folds:
        assert not set(person[training]) & set(person[test])
        assert {0, 1} <= set(outcome[test])
    doubled = assign_folds(np.tile(person, 2), np.tile(outcome, 2), n_folds, seed)
    assert (doubled[: len(rows)] == assign_folds(person, outcome, n_folds, seed)).all()


def test_folds_have_about_the_same_rows_of_each_class():
    person = np.repeat(np.arange(100), np.random.default_rng(0).integers(1, 15, 100))
    outcome = person % 3 == 0
    fold = assign_folds(person, outcome, 10)
    assert np.ptp(np.bincount(fold, outcome) / np.bincount(fold)) < 0.12


def test_too_few_cases_are_counted_in_people():
    person, outcome = np.r_[np.repeat([0, 1, 2], 10), 3:33], np.repeat([1, 0], 30)
    with pytest.raises(InputError, match="Too few cases for 10 folds: 3 .* --folds 3"):
        split(person, outcome, 10)
    assert len(inner_split(person, outcome, 10)) == 3
