"""Random orders for compiled code."""

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.draws import draw_below, seeded
from pyfluency_kernels.jit import step


@step
def shuffle(order: I64, state: int) -> int:
    """Shuffle in place, and return the generator's next state."""
    state = seeded(state)
    for i in range(len(order) - 1, 0, -1):
        j, state = draw_below(i + 1, state)
        order[i], order[j] = order[j], order[i]
    return state
