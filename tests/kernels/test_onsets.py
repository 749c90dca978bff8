import math
from itertools import combinations, pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pyfluency_kernels.cautions import LIMIT_UNSURE, ONSET_IGNORED
from pyfluency_kernels.text.onsets import settle_onsets
from tests.compiled import compiled

onsets = st.lists(st.sampled_from([math.nan, -20, *range(0, 100, 10)]), max_size=8)


def naive_rise(times):
    """The most onsets that are in order."""
    known = [time for time in times if time >= 0]
    sizes = range(len(known) + 1)
    return max(
        n
        for n in sizes
        for kept in combinations(known, n)
        if all(a <= b for a, b in pairwise(kept))
    )


def settled(times, limit=math.inf):
    values = np.array(times, float)
    n, last, found = compiled(settle_onsets)(values, len(values), limit, np.empty(8, np.int32))
    return values[:n], last, found


@given(onsets)
def test_the_fewest_onsets_are_set_aside(times):
    values, _, found = settled(times)
    kept, known = values[~np.isnan(values)], sum(time == time for time in times)
    if known > 2 and len({time for time in times if time == time}) == 1:
        assert len(kept) == 0 and found == ONSET_IGNORED
        return
    assert len(kept) == (naive_rise(times) if 2 * naive_rise(times) >= known else 0)
    assert (np.diff(kept) >= 0).all() and all(a == b or a != a for a, b in zip(values, times))
    assert bool(found & ONSET_IGNORED) == (len(kept) < known)


@given(onsets)
def test_the_limit_cuts_at_the_first_response_known_to_be_late(times):
    trusted = settled(times)[0].tolist()
    values, _, found = settled(times, 45.0)
    assert len(values) == next((i for i, time in enumerate(trusted) if time > 45), len(times))
    assert bool(found & LIMIT_UNSURE) == (len(values) > 0 and math.isnan(values[-1]))


def test_a_small_reversal_is_no_fault():
    values, last, found = settled([-0.2, 5, 4.6, 9])
    assert (values.tolist(), last, found) == ([0, 5, 5, 9], 9, 0)
