"""Independent components of word proximities (Clark 2014), fitted without the dense matrix.

Every pair of training words is an observation and every list a variable. The pairs that no list
holds are all the same observation, so one row stands for them, weighted by their number.
"""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, eigsh
from sklearn.utils import check_random_state
from threadpoolctl import ThreadpoolController

from pyfluency_kernels.arrays import F64, I32, I64
from pyfluency_kernels.projection import MAX_COMPONENTS, MAX_WORDS, WIDTH, Projection, project_all

from ..core.errors import InputError
from ..io.cells import Mask, offsets_of
from ..scoring.audit import CorrectWords

TOLERANCE, MAX_ITERATIONS = 1e-4, 200
# A direction with less than this share of the first one's variance is rounding error.
RANK_TOLERANCE = 1e-10
FEW_LISTS = 100
FEWEST_SPEAKERS = 3


def shared_widely(things: np.ndarray, speakers: np.ndarray, n_things: int) -> Mask:
    """For each thing, whether enough different people said it for a model to hold it."""
    width = speakers.max(initial=0) + 1
    said = sparse.csr_array((np.ones(len(things)), (things, speakers)), (n_things, width))
    return np.diff(said.indptr) >= FEWEST_SPEAKERS


def fit_projection(
    words: CorrectWords, n_components: int = 20, random_state: Any = 0, person: I64 | None = None
) -> Projection:
    """FastICA (symmetric, logcosh) on the proximities of these lists.

    There are fewer components, perhaps none, if the lists span fewer dimensions. They come in
    order of the variance that they explain, each with its long tail positive. Given each list's
    `person`, a word or a pair that few people said is left out, so that a model cannot reveal it.
    """
    if not 1 <= n_components <= MAX_COMPONENTS:
        raise InputError(f"n_components is {n_components}. Use 1 to {MAX_COMPONENTS}.")
    starts, entries, positions, lengths = _typed(words)
    if person is not None:
        speakers = np.repeat(person, np.diff(starts))
        kept = shared_widely(entries, speakers, entries.max(initial=0) + 1)[entries]
        starts, entries, positions = offsets_of(kept)[starts], entries[kept], positions[kept]
    vocabulary, word = np.unique(entries, return_inverse=True)
    if len(vocabulary) > MAX_WORDS:
        raise InputError(f"The lists hold over {MAX_WORDS:,} different words. Fit ICA on fewer.")
    n_pairs = len(vocabulary) * (len(vocabulary) - 1) // 2
    pairs, proximities = _proximities(starts, word, positions, lengths)
    if person is not None:
        rows, lists = proximities.tocoo().coords
        kept = shared_widely(rows - 1, person[lists], len(pairs))
        pairs, proximities = pairs[kept], proximities[np.flatnonzero(np.r_[True, kept])]
    loadings = np.zeros((len(pairs) + 1, 0))
    if n_pairs > 1 and len(pairs):
        weights = np.r_[n_pairs - len(pairs), np.ones(len(pairs))] / n_pairs
        # With several threads, BLAS sums in an order that depends on their number.
        with thread_pools().limit(limits=1, user_api="blas"):
            white, variances = _whiten(proximities, weights, n_components)
            unmixing = _unmix(white, weights, check_random_state(random_state))
            loadings = white @ unmixing[np.argsort(-(unmixing**2 @ variances), kind="stable")].T
            loadings *= np.where(weights @ (loadings * loadings * loadings) < 0, -1, 1)

    numbers = np.full(entries.max(initial=-1) + 1, -1, np.int32)
    numbers[vocabulary] = np.arange(len(vocabulary))
    flat = np.concatenate([loadings.ravel(), np.zeros(WIDTH)]).astype(np.float32)
    return Projection(loadings.shape[1], len(vocabulary), numbers, _index(pairs, n_pairs), flat)


def project_lists(projection: Projection, words: CorrectWords) -> F64:
    """The scores of these lists, as [list, component]."""
    starts, entries, positions, lengths = _typed(words)
    scores = np.empty((len(lengths), projection.n_components))
    project_all(projection, starts, entries, positions, lengths, scores)
    return scores


def top_pairs(
    projection: Projection, names: Any, n: int = 10
) -> list[list[tuple[str, str, float]]]:
    """For each component, its `n` word pairs of largest absolute loading, with the loadings.

    `names` gives the word for each lexicon entry, as `Scorer.entries` does.
    """
    seen = projection.pairs.astype("<u4").view(np.uint8)
    pairs = np.flatnonzero(np.unpackbits(seen, bitorder="little"))
    firsts = np.arange(projection.n_words).cumsum() - np.arange(projection.n_words)
    high = np.searchsorted(firsts, pairs, side="right") - 1
    low = pairs - firsts[high]
    words = [names[entry] for entry in np.flatnonzero(projection.words >= 0)]
    loadings = projection.loadings[:-WIDTH].reshape(len(pairs) + 1, projection.n_components)[1:]
    return [
        [(words[low[i]], words[high[i]], float(column[i])) for i in _largest(np.abs(column), n)]
        for column in loadings.T
    ]


def _largest(values: np.ndarray, n: int) -> I64:
    """The places of the `n` largest values, from the top. Of equal ones, the earlier is first."""
    leaders = np.flatnonzero(values >= np.sort(values)[-n:].min(initial=np.inf))
    return leaders[np.argsort(-values[leaders], kind="stable")[:n]]


thread_pools = cache(ThreadpoolController)


def _typed(words: CorrectWords) -> tuple[I64, I32, I32, I64]:
    kinds = (np.int64, np.int32, np.int32, np.int64)
    starts, entries, positions, lengths = map(np.ascontiguousarray, words, kinds)
    used = slice(starts[0], starts[-1])
    return starts - starts[0], entries[used], positions[used], lengths


def _proximities(starts: I64, word: I64, positions: I32, lengths: I64) -> tuple[I64, Any]:
    """The numbers of the pairs seen, and their [pair, list] matrix below one empty row."""
    sizes = np.diff(starts)
    n_earlier = np.arange(len(word)) - np.repeat(starts[:-1], sizes)
    later = np.repeat(np.arange(len(word)), n_earlier)
    earlier = later - np.repeat(n_earlier.cumsum(), n_earlier) + np.arange(len(later))
    high, low = np.maximum(word[later], word[earlier]), np.minimum(word[later], word[earlier])
    rows, pairs = pd.factorize(high * (high - 1) // 2 + low, sort=True)
    n_pairs = sizes * (sizes - 1) // 2
    values = 1 - np.abs(positions[later] - positions[earlier]) / np.repeat(lengths, n_pairs)
    columns = np.r_[0, n_pairs.cumsum()]
    return pairs, sparse.csc_array((values, rows + 1, columns), (len(pairs) + 1, len(lengths)))


def _whiten(matrix: Any, weights: F64, n_components: int) -> tuple[F64, F64]:
    """The pairs' leading principal components at unit variance, and the variances they had."""
    n_lists, weight, transposed = matrix.shape[1], weights[1], matrix.T
    means = transposed @ weights
    if n_lists <= max(FEW_LISTS, 2 * n_components):
        covariance = (transposed @ matrix).toarray() * weight - np.outer(means, means)
        variances, axes = linalg.eigh(covariance)
    else:
        operator = LinearOperator(
            (n_lists, n_lists),
            lambda v: transposed @ (matrix @ v) * weight - means * (means @ v),
            dtype=np.float64,
        )
        variances, axes = eigsh(operator, n_components, tol=1e-12, rng=0)
    order = np.argsort(-variances, kind="stable")[:n_components]
    order = order[variances[order] > RANK_TOLERANCE * max(variances.max(), (means**2).max())]
    variances, axes = variances[order], axes[:, order]
    # scikit-learn's signs, so that one seed gives its FastICA and this one the same start.
    signs = np.sign(axes[(np.abs(axes) > 1e-8).argmax(axis=0), np.arange(len(order))])
    whitening = axes * signs / np.sqrt(variances)
    return matrix @ whitening - means @ whitening, variances


def _unmix(white: F64, weights: F64, random: np.random.RandomState) -> F64:
    """Iterate W <- orth(E[g(Wz) z'] - diag(E[g'(Wz)]) W), with g = tanh."""
    # The sums are single precision: three times as fast, and far finer than the tolerance.
    z, weight = white.astype(np.float32), weights.astype(np.float32)
    weighted, g = z * weight[:, None], np.empty_like(z)
    unmixing = _orthogonal(random.normal(size=(white.shape[1],) * 2))
    for _ in range(MAX_ITERATIONS):
        np.tanh(np.matmul(z, unmixing.T.astype(np.float32), out=g), out=g)
        moments = g.T @ weighted
        slopes = 1 - weight @ np.square(g, out=g)
        previous, unmixing = unmixing, _orthogonal(moments - slopes[:, None] * unmixing)
        if np.abs(np.abs((unmixing * previous).sum(axis=1)) - 1).max(initial=0) < TOLERANCE:
            break
    return unmixing


def _orthogonal(matrix: F64) -> F64:
    """(W W')^(-1/2) W, by a route that also holds when W is singular."""
    left, _, right = np.linalg.svd(matrix)
    return left @ right


def _index(pairs: I64, n_pairs: int) -> np.ndarray:
    """For every 32 pairs, a bit for each one seen and the loadings row of the first of those."""
    n_groups = (n_pairs + 31) // 32
    bits = np.bincount(pairs >> 5, 1 << (pairs & 31), n_groups).astype(np.int64)
    first_rows = 1 + np.searchsorted(pairs >> 5, np.arange(n_groups))
    return (first_rows << 32 | bits).astype(np.uint64)
