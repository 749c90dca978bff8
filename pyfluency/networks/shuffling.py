"""Random orders for compiled code."""

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.jit import step

MODULUS, MULTIPLIER = 2**31 - 1, 48271  # Park and Miller's generator


@step
def shuffle(order: I64, state: int) -> int:
    """Shuffle in place, and return the generator's next state. Threads share nothing."""
    state = state % (MODULUS - 1) + 1
    for i in range(len(order) - 1, 0, -1):
        state = state * MULTIPLIER % MODULUS
        j = state * (i + 1) >> 31
        order[i], order[j] = order[j], order[i]
    return state
