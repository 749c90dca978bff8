"""Park and Miller's random numbers. The caller holds the state, so threads share nothing."""

from .jit import inlined

MODULUS, MULTIPLIER = 2**31 - 1, 48271


@inlined
def seeded(seed: int) -> int:
    return seed % (MODULUS - 1) + 1


@inlined
def draw_below(n: int, state: int) -> tuple[int, int]:
    """A number from 0 to n - 1, and the next state."""
    state = state * MULTIPLIER % MODULUS
    return state * n >> 31, state
