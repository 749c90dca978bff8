"""Pakhomov's indices of similarity and relatedness, and means of word properties."""

import math

import numpy as np

from .. import declarations as at
from ..arrays import F32, F64, I32, as_int
from ..jit import kernel
from ..similarity import Similarity, cosine, pair_index

PATH_SIMILARITY = np.array([0.0] + [1 / nodes for nodes in range(1, 256)])
RELATEDNESS_STEPS = 254
# A known pair is counted above its steps, so that one sum does for both.
TALLIED_STEPS = np.array([0] + [1 << 32 | steps for steps in range(RELATEDNESS_STEPS + 1)])


@kernel
def write_mean(scores: F64, place: int, total: float, count: int) -> None:
    if count:
        scores[place] = total / count
        scores[place + 1] = math.log(total / count) if total > 0 else np.nan


@kernel
def write_relatedness(scores: F64, place: int, tally: int) -> None:
    write_mean(scores, place, (tally & 0xFFFFFFFF) / RELATEDNESS_STEPS, tally >> 32)


@kernel
def semantic_indices(similarity: Similarity, entries: I32, m: int, scores: F64) -> None:
    """Means over all pairs and over neighbours (Pakhomov 2012), without the unknown pairs."""
    path = neighbour_path = 0.0
    gloss = neighbour_gloss = paths = neighbour_paths = 0
    pairs, n_paired = similarity.pairs, np.uint64(similarity.n_paired)
    for j in range(np.uint64(m)):
        b, nodes, steps = np.uint64(entries[j]), as_int(0), as_int(0)
        for i in range(j if b < n_paired else np.uint64(0)):
            a, nodes, steps = np.uint64(entries[i]), as_int(0), as_int(0)
            if a < n_paired:
                pair = pair_index(a, b)
                nodes, steps = as_int(pairs[pair]), as_int(pairs[pair + np.uint64(1)])
            path, paths = path + PATH_SIMILARITY[np.uint64(nodes)], paths + (nodes > 0)
            gloss += TALLIED_STEPS[np.uint64(steps)]
        neighbour_path += PATH_SIMILARITY[nodes]
        neighbour_paths += nodes > 0
        neighbour_gloss += TALLIED_STEPS[steps]
    write_mean(scores, at.CUMULATIVE_SIMILARITY, path, paths)
    write_mean(scores, at.SEQUENTIAL_SIMILARITY, neighbour_path, neighbour_paths)
    write_relatedness(scores, at.CUMULATIVE_RELATEDNESS, gloss)
    write_relatedness(scores, at.SEQUENTIAL_RELATEDNESS, neighbour_gloss)


@kernel
def vector_relatedness(meaning: Similarity, entries: I32, m: int, scores: F64) -> None:
    """The same means of relatedness from word vectors, for a vocabulary too large for a table."""
    total = neighbour_total = 0.0
    pairs = neighbours = 0
    for j in range(m):
        for i in range(j):
            related = cosine(meaning, as_int(entries[i]), as_int(entries[j]))
            if not math.isnan(related):
                total, pairs = total + related, pairs + 1
                if i == j - 1:
                    neighbour_total, neighbours = neighbour_total + related, neighbours + 1
    write_mean(scores, at.CUMULATIVE_RELATEDNESS, total, pairs)
    write_mean(scores, at.SEQUENTIAL_RELATEDNESS, neighbour_total, neighbours)


@kernel
def property_mean(values: F32, entries: I32, m: int) -> float:
    """The mean of a property over the correct words that have it."""
    total, count = 0.0, 0
    for i in range(m):
        value = values[entries[i]]
        if not np.isnan(value):
            total, count = total + float(value), count + 1
    return total / count if count else np.nan
