import math
from itertools import combinations, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pyfluency_kernels.cautions import LIMIT_UNSURE, ONSET_IGNORED
from pyfluency_kernels.text.onsets import settle_onsets
from tests.compiled import compiled

onsets = st.lists(st.sampled_from([math.nan, -20, 9999, *range(0, 100, 10)]), max_size=8)


def longest_rises(times):
    """Each way to keep the most onsets in order, with no pause of over ten minutes."""
    known = [time for time in times if time >= 0]
    choices = (kept for n in range(len(known) + 1) for kept in combinations(known, n))
    rises = [kept for kept in choices if all(0 <= b - a <= 600 for a, b in pairwise(kept))]
    return [kept for kept in rises if len(kept) == len(rises[-1])]


def settled(times, limit=math.inf):
    values = np.array(times, float)
    n, last, found = compiled(settle_onsets)(values, len(values), limit, np.empty(8, np.int32))
    return values[:n], last, found


@given(onsets)
def test_the_fewest_onsets_are_set_aside(times):
    values, _, found = settled(times)
    kept, known = values[~np.isnan(values)], sum(time == time for time in times)
    assert tuple(kept) in [
        () if 2 * len(rise) < known or (len(rise) > 2 and rise[0] == rise[-1]) else rise
        for rise in longest_rises(times)
    ]
    assert all(a == b or a != a for a, b in zip(values, times))
    assert bool(found & ONSET_IGNORED) == (len(kept) < known)


@given(onsets)
def test_the_limit_cuts_at_the_first_response_known_to_be_late(times):
    trusted = settled(times)[0].tolist()
    values, _, found = settled(times, 45.0)
    assert len(values) == next((i for i, time in enumerate(trusted) if time > 45), len(times))
    assert bool(found & LIMIT_UNSURE) == (len(values) > 0 and math.isnan(values[-1]))


@given(st.lists(st.floats(0.4, 20), min_size=3, max_size=8), st.sampled_from([1000, 0.001]))
def test_onsets_in_another_unit_are_not_used(gaps, factor):
    values, _, found = settled(np.cumsum(gaps) * factor)
    assert np.isnan(values).all() and found == ONSET_IGNORED


def test_a_code_after_the_last_onset_costs_no_response():
    values, last, found = settled([2, 5, 9, 999], 60.0)
    assert (len(values), last, found) == (4, 9, ONSET_IGNORED | LIMIT_UNSURE)


def test_a_small_reversal_is_no_fault():
    values, last, found = settled([-0.2, 5, 4.6, 9])
    assert (values.tolist(), last, found) == ([0, 5, 5, 9], 9, 0)
