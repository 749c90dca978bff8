"""Round limits for a variable, which give away no one person's value."""

import math

import numpy as np

from pyfluency_kernels.arrays import F64

FAR, TAIL = 2.5, 5


def round_step(size: float) -> float:
    """The largest of 1, 2 or 5 times a power of ten that is at most `size`."""
    power = 10.0 ** math.floor(math.log10(size))
    return max(step * power for step in (1, 2, 5) if step * power <= size * (1 + 1e-9))


def bounds(values: F64, margin: float, scale: float) -> tuple[float, float]:
    """Round numbers that are at least `margin` beyond values of this `scale`."""
    step = round_step(scale / 2)
    low, high = (values.min() - margin) / step, (values.max() + margin) / step
    return math.floor(low) * step, math.ceil(high) * step


def plausible_range(values: F64) -> tuple[float, float]:
    """Where another value may lie: FAR standard deviations beyond these, or more on a long tail.

    One of two values stays one of them, and what was never negative stays so.
    """
    ordered = np.sort(values[~np.isnan(values)])
    distinct, counts = np.unique(ordered, return_counts=True)
    if len(distinct) == 0:
        return -math.inf, math.inf
    if len(distinct) == 1 or len(distinct) == 2 and counts.min() >= TAIL:
        return float(distinct[0]), float(distinct[-1])
    inner = min(TAIL, len(ordered)) - 1
    tails = ordered[inner] - ordered[0], ordered[-1] - ordered[-1 - inner]
    margins = (FAR * max(ordered.std(), tail / 2) for tail in tails)
    low, high = (
        bounds(ordered, margin, ordered.std())[side] for side, margin in enumerate(margins)
    )
    return max(low, 0.0) if ordered[0] >= 0 else low, high
