"""Probabilistic multiple kernel learning, for two classes (Korolev 2016)."""

import math
from typing import NamedTuple

import numpy as np

from ..arrays import F32, F64, I32, U8
from ..jit import kernel
from ..parts import part

LINEAR, POLYNOMIAL, GAUSSIAN = range(3)
MAX_KERNELS = 1024


@part("PMKL")
class MultipleKernels(NamedTuple):
    """Kernels over ranges of the inputs, and a Gaussian posterior of the basis rows' weights."""

    kinds: U8
    starts: I32
    stops: I32
    scales: F64
    shares: F64
    basis: F32  # [input x basis row]
    weights: F64  # one for each basis row, then the constant's
    spread: F32  # a lower-triangular R by columns; the weights' covariance is R'R


@kernel
def pmkl_work(pmkl: MultipleKernels) -> int:
    return 3 * len(pmkl.weights)


@kernel
def _add_kernel(pmkl: MultipleKernels, s: int, z: F64, work: F64, k: F64) -> None:
    """Add kernel s between z and each basis row b. Every kind is 1 where z = b.

    With a = scale, the Gaussian is exp(-a |z - b|^2), the linear is
    (1 + a z.b) / sqrt((1 + a z.z) (1 + a b.b)), and the polynomial is the square of that.
    """
    size, kind, a = len(pmkl.weights) - 1, pmkl.kinds[s], pmkl.scales[s]
    zz, zb, bb = 0.0, work[:size], work[size:]
    for b in range(size):
        zb[b], bb[b] = 0.0, 0.0
    for i in range(pmkl.starts[s], pmkl.stops[s]):
        value, column = z[i], pmkl.basis[i * size : (i + 1) * size]
        zz += value * value
        for b in range(size):
            other = np.float64(column[b])
            zb[b] += value * other
            bb[b] += other * other
    for b in range(size):
        if kind == GAUSSIAN:
            value = math.exp(-a * (zz - 2.0 * zb[b] + bb[b]))
        else:
            value = (1.0 + a * zb[b]) / math.sqrt((1.0 + a * zz) * (1.0 + a * bb[b]))
        k[b] += pmkl.shares[s] * (value * value if kind == POLYNOMIAL else value)


@kernel
def pmkl_score(pmkl: MultipleKernels, z: F64, work: F64) -> float:
    """The probit of the posterior predictive: w.k sqrt(2 / (1 + |Rk|^2)).

    The other class's weights are -w, with the same covariance.
    """
    size = len(pmkl.weights)
    k, sums = work[:size], work[size:]
    for b in range(size):
        k[b] = 0.0
    k[size - 1] = 1.0
    for s in range(len(pmkl.kinds)):
        _add_kernel(pmkl, s, z, sums, k)
    for b in range(size):
        sums[b] = 0.0
    mean, variance, at = 0.0, 1.0, 0
    for b in range(size):
        value, column, below = k[b], pmkl.spread[at : at + size - b], sums[b:size]
        for i in range(len(column)):
            below[i] += value * column[i]
        mean += pmkl.weights[b] * value
        variance += sums[b] * sums[b]
        at += size - b
    return mean * math.sqrt(2.0 / variance)


@kernel
def pmkl_inputs(pmkl: MultipleKernels) -> int:
    """The number of inputs, or -1 if the part is inconsistent."""
    size, n = len(pmkl.weights) - 1, len(pmkl.kinds)
    if not 0 < size < 1 << 20 or len(pmkl.basis) % size or not 0 < n <= MAX_KERNELS:
        return -1
    if len(pmkl.spread) != (size + 1) * (size + 2) // 2:
        return -1
    if not len(pmkl.starts) == len(pmkl.stops) == len(pmkl.scales) == len(pmkl.shares) == n:
        return -1
    n_inputs = len(pmkl.basis) // size
    for s in range(n):
        if not 0 <= pmkl.starts[s] < pmkl.stops[s] <= n_inputs:
            return -1
    return n_inputs
