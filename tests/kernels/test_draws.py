from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from pyfluency_kernels.draws import draw_below, seeded
from tests.compiled import compiled

PRIME = 2147483647


@given(st.integers(0, 2**62), st.integers(1, 10**6))
def test_a_draw_is_the_next_states_share_of_the_range(seed, n):
    state = compiled(seeded)(seed)
    after = 48271 * state % PRIME
    assert 0 < state < PRIME
    assert compiled(draw_below)(n, state) == (int(Fraction(after, 2**31) * n), after)


def test_the_ten_thousandth_state_is_that_of_minstd_rand_in_the_cpp_standard():
    state = 1
    for _ in range(10_000):
        _, state = draw_below(1, state)
    assert state == 399268537
