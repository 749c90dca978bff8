"""What a model knows of pairs of entries, and of single entries."""

from typing import NamedTuple

import numpy as np

from .arrays import F32, I16, U8
from .jit import inlined, kernel
from .parts import Link, part

MAX_DIMENSIONS = 4096


@part("SIMI")
class Similarity(NamedTuple):
    """`pairs` holds two bytes for each pair of the first `n_paired` entries; 0 is unknown."""

    n_paired: int
    pairs: U8
    dimensions: int
    vectors: I16
    inverse_lengths: F32
    linked: float


@part("PROP")
class Properties(NamedTuple):
    """Named numbers for each entry, such as its frequency. NaN is unknown."""

    names: Link
    values: F32


@inlined
def pair_index(a: np.uint64, b: np.uint64) -> np.uint64:
    """Where a pair's path length is in `pairs`. Its relatedness follows."""
    high, low = np.uint64(max(a, b)), np.uint64(min(a, b))
    return high * high + high + low + low


@inlined
def cosine(similarity: Similarity, a: int, b: int) -> float:
    """The cosine of two entries' vectors, NaN if either has none. Integers keep it exact."""
    if min(a, b) < 0 or max(a, b) >= len(similarity.inverse_lengths):
        return np.nan
    width = np.uint64(similarity.dimensions)
    left, right, dot = np.uint64(a) * width, np.uint64(b) * width, np.int32(0)
    for k in range(width):
        product = np.int32(similarity.vectors[left + k]) * np.int32(similarity.vectors[right + k])
        dot = np.int32(dot + product)
    scale = np.float64(similarity.inverse_lengths[a]) * np.float64(similarity.inverse_lengths[b])
    return float(dot * scale)


@kernel
def valid_similarity(model: U8, similarity: Similarity) -> bool:
    n = similarity.n_paired
    return (
        0 <= n < 1 << 20
        and len(similarity.pairs) == n * (n + 1)
        and 0 <= similarity.dimensions <= MAX_DIMENSIONS
        and len(similarity.vectors) == similarity.dimensions * len(similarity.inverse_lengths)
    )
