"""What this folder's routines share."""

from numba.extending import register_jitable

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.internals.linking import OPTIONS

# A kernel's options without its compiler, whose output only an entry can link, and no routine.
_OPTIONS = {name: value for name, value in OPTIONS.items() if name != "pipeline_class"}

# A step of a routine's hot loop. It cannot allocate, and so counts no references to its arrays.
step = register_jitable(**_OPTIONS)
# A step so short that handing it its arrays would cost more than its work.
short_step = register_jitable(forceinline=True, **_OPTIONS)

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
