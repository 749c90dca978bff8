"""Clusters and switches by shared subcategory."""

import numpy as np

from .. import declarations as at
from ..arrays import F64, as_int
from ..jit import as_index, kernel
from ..words import CONTINUES, REPETITION, SWITCHES, UNDECIDED, Correct, Words

CLUSTERINGS = ("troyer", "fluid", "static")
TROYER, FLUID, STATIC = range(3)


@kernel
def troyer_clusters(words: Words, n: int, scores: F64) -> None:
    """Maximal runs that share a subcategory, which may overlap (Clark 2014).

    A switch is marked on the first word that the run before it does not hold.
    """
    clusters = total = start = 0
    shared = np.uint64(0)
    for i in range(n):
        mask, switch = words.subcategories[i], CONTINUES
        shared &= mask
        if not shared:
            # The new run reaches back over the words that it shares with the last.
            start, shared = i, mask
            while start and shared & words.subcategories[as_index(start - 1)]:
                shared, start = shared & words.subcategories[as_index(start - 1)], start - 1
            switch = SWITCHES if clusters else UNDECIDED
            clusters, total = clusters + 1, total + i - start - 1
        words.switch[i], words.cluster_start[i], total = switch, start, total + 1
    if clusters:
        scores[at.CLUSTER_SIZE], scores[at.N_SWITCHES] = total / clusters, clusters - 1


@kernel
def snafu_clusters(words: Words, n: int, static: bool, scores: F64) -> None:
    """A partition of the known words. Each must share a subcategory with the word before it
    (fluid) or with its whole cluster (static)."""
    clusters = known = start = 0
    active = np.uint64(0)
    for i in range(n):
        words.switch[i] = UNDECIDED
        if words.entry[i] >= 0 and words.status[i] <= REPETITION:
            mask = words.subcategories[i]
            joins = active & mask != 0
            if clusters:
                words.switch[i] = CONTINUES if joins else SWITCHES
            words.cluster_start[i] = start = start if joins else i
            active = active & mask if static and joins else mask
            clusters, known = clusters + (not joins), known + 1
    if clusters:
        scores[at.CLUSTER_SIZE], scores[at.N_SWITCHES] = known / clusters, clusters - 1


@kernel
def generalized_clusters(n: int, correct: Correct, m: int, scores: F64) -> None:
    """Mean proximity, 1 - distance / n, of related pairs and of unrelated pairs (Clark 2014)."""
    related = related_distance = distance = 0
    for j in range(m):
        later, mask = as_int(correct.positions[j]), correct.subcategories[j]
        tally = 0  # the related words, above the sum of their places
        for i in range(j):
            shares = correct.subcategories[i] & mask != 0
            tally += (1 << 32 | as_int(np.uint32(correct.positions[i]))) * shares
        related += tally >> 32
        related_distance += later * (tally >> 32) - (tally & 0xFFFFFFFF)
        distance += later * (2 * j - m + 1)
    unrelated = m * (m - 1) // 2 - related
    if related:
        scores[at.GENERALIZED_CLUSTERING] = 1 - related_distance / (related * n)
    if unrelated:
        scores[at.GENERALIZED_SWITCHING] = 1 - (distance - related_distance) / (unrelated * n)
