"""A conditional logit of three cues, and Newton's method for its weights.

P(word) is proportional to exp(betas . log cues). The negative log-likelihood is convex. Its
gradient is the cues' mean less the chosen words' cues, and its Hessian is their covariance.
"""

import math
from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from pyfluency_kernels.arrays import F64, I64, as_int
from pyfluency_kernels.jit import routine

FITTED, COLLINEAR, SEPARATED, NOT_CONVERGED = range(4)
N_CUES, ITERATIONS, HALVINGS = 3, 100, 40
CONSTANT = 1e-10  # a cue's variance, below which it tells no words apart
VANISHED = 1e-9  # the share of its first curvature, below which a weight is running off
SETTLED = 1e-6
RANGE = 42.0  # A word this far below the likeliest adds nothing to a sum of doubles.


class Contexts(NamedTuple):
    """What a model must choose in: an item for each latest word and set of active cues."""

    rows: I64  # of the latest word in the matrices
    semantic: F64  # 1 where the cue is active, or else 0
    phonological: F64
    counts: F64  # how many words were chosen in it
    chosen: F64  # each cue's sum over all chosen words


# Every number here is finite, and sums over the vocabulary are vectorized only if they may reorder.
@register_jitable(fastmath=True, error_model="numpy")
def _moments(f: F64, s: F64, p: F64, bf: float, bs: float, bp: float, out: F64) -> float:
    """The log of the sum of weights. `out` gets the cues' means in row 3, and their products'."""
    whole = as_int(bf * f[0] + bs * s[0] + bp * p[0])
    for v in range(len(f)):  # Only a maximum of integers is vectorized.
        whole = max(whole, as_int(bf * f[v] + bs * s[v] + bp * p[v]))
    top = whole + 1.0
    total = mf = ms = mp = ff = fs = fp = ss = sp = pp = 0.0
    for v in range(len(f)):
        # The library's exp takes one number at a time. This is exp(x / 64) ** 64, to 12 digits.
        x = bf * f[v] + bs * s[v] + bp * p[v] - top
        x = ((x if x > -RANGE else -RANGE) + RANGE / 2) / 64
        x2, x4 = x * x, x * x * (x * x)
        low = 1 + x + x2 * (1 / 2 + x / 6)
        middle = 1 / 24 + x / 120 + x2 * (1 / 720 + x / 5040)
        high = 1 / 40320 + x / 362880 + x2 * (1 / 3628800 + x / 39916800)
        w = low + x4 * (middle + x4 * high)
        for _ in range(6):
            w *= w
        wf, ws, wp = w * f[v], w * s[v], w * p[v]
        total, mf, ms, mp = total + w, mf + wf, ms + ws, mp + wp
        ff, fs, fp = ff + wf * f[v], fs + wf * s[v], fp + wf * p[v]
        ss, sp, pp = ss + ws * s[v], sp + ws * p[v], pp + wp * p[v]
    out[0, 0], out[0, 1], out[0, 2] = ff / total, fs / total, fp / total
    out[1, 0], out[1, 1], out[1, 2] = fs / total, ss / total, sp / total
    out[2, 0], out[2, 1], out[2, 2] = fp / total, sp / total, pp / total
    out[3, 0], out[3, 1], out[3, 2] = mf / total, ms / total, mp / total
    return math.log(total) + top - RANGE / 2


@routine
def evaluate(
    frequency: F64, semantic: F64, phonological: F64, contexts: Contexts, betas: F64, out: F64
) -> float:
    """The negative log-likelihood. The rows of `out` are the Hessian, the gradient and scratch."""
    value, moments = 0.0, out[4:]
    for i in range(N_CUES):
        value -= betas[i] * contexts.chosen[i]
        out[0, i] = out[1, i] = out[2, i] = 0.0
        out[3, i] = -contexts.chosen[i]
    for c in range(len(contexts.rows)):
        row, count = contexts.rows[c], contexts.counts[c]
        active = (1.0, contexts.semantic[c], contexts.phonological[c])
        bs, bp = betas[1] * active[1], betas[2] * active[2]
        value += count * _moments(
            frequency, semantic[row], phonological[row], betas[0], bs, bp, moments
        )
        for i in range(N_CUES):
            out[3, i] += count * active[i] * moments[3, i]
            for j in range(N_CUES):
                covariance = moments[i, j] - moments[3, i] * moments[3, j]
                out[i, j] += count * active[i] * active[j] * covariance
    return value


@register_jitable(error_model="numpy")
def _solve(system: F64, curvatures: F64) -> bool:
    """Sweep a Hessian into its inverse, and the gradient below it into Newton's step.

    A cue whose first curvature is 0 is passed over. False if another's has vanished.
    """
    for k in range(N_CUES):
        pivot = system[k, k]
        if curvatures[k] == 0:
            continue
        if not pivot > VANISHED * curvatures[k]:
            return False
        system[k, k] = 1.0
        for i in range(N_CUES + 1):
            system[i, k] /= pivot
        for j in range(N_CUES):
            if j != k:
                factor, system[k, j] = system[k, j], 0.0
                for i in range(N_CUES + 1):
                    system[i, j] -= factor * system[i, k]
    return True


@routine
def fit(
    frequency: F64, semantic: F64, phonological: F64, contexts: Contexts, betas: F64, errors: F64
) -> tuple[int, float]:
    """A status and the negative log-likelihood. `betas` start at 0. An idle cue's error is NaN."""
    work = np.empty((11, N_CUES))
    system, curvatures, step, trial = work[:8], work[8], work[9], work[10]
    value, n = evaluate(frequency, semantic, phonological, contexts, betas, system), 0.0
    for count in contexts.counts:
        n += count
    for k in range(N_CUES):
        curvatures[k] = system[k, k] if system[k, k] > CONSTANT * n else 0.0
    for iteration in range(ITERATIONS):
        if not _solve(system, curvatures):
            return SEPARATED if iteration else COLLINEAR, math.nan
        settled = True
        for k in range(N_CUES):
            step[k] = system[3, k] if curvatures[k] else 0.0
            settled &= abs(step[k]) < SETTLED * (1 + abs(betas[k]))
        if settled:
            for k in range(N_CUES):
                betas[k] -= step[k]
                errors[k] = math.sqrt(system[k, k]) if curvatures[k] else math.nan
            return FITTED, value
        before = value
        for _ in range(HALVINGS):
            for k in range(N_CUES):
                trial[k], step[k] = betas[k] - step[k], step[k] / 2
            value = evaluate(frequency, semantic, phonological, contexts, trial, system)
            if value <= before + 1e-12 * (n + abs(before)):
                break
        for k in range(N_CUES):
            betas[k] = trial[k]
    return NOT_CONVERGED, math.nan


def negative_log_likelihood(logs: tuple[F64, F64, F64], contexts: Contexts, betas: F64) -> float:
    return evaluate(*logs, contexts, betas, np.empty((8, N_CUES)))
