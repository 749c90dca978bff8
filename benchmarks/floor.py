"""The floor: the least work that scoring a list can be, as one compiled loop.

It looks up each clean word by its hash and visits each pair once, adding up a projection of 24
numbers, a test for a shared subcategory and two similarities. It folds no text, corrects nothing,
finds no clusters and writes no table. Its tables are random, since only its time is used.
"""

import numpy as np
import pyarrow as pa
from numba import njit, uint32, uint64

from pyfluency.scoring.engine import string_buffers
from pyfluency_kernels.arrays import F32, I32, U8, U32, U64
from pyfluency_kernels.lexicon import FNV_BASIS, FNV_PRIME

from .timing import Work

COMPONENTS, LAST_SLOT = 24, np.uint64(2**13 - 1)


@njit(inline="always")
def _slot(text: U8, start: int, end: int, keys: U64) -> tuple[np.uint64, np.uint64]:
    key = FNV_BASIS
    for at in range(uint32(start), uint32(end)):
        key = (key ^ uint64(text[at])) * FNV_PRIME
    slot = key & LAST_SLOT
    while keys[slot] != key and keys[slot] != 0:
        slot = (slot + uint64(1)) & LAST_SLOT
    return slot, key


@njit
def _enter(text: U8, starts: I32, keys: U64, numbers: U32) -> None:
    for word in range(len(starts) - 1):
        slot, key = _slot(text, starts[word], starts[word + 1], keys)
        keys[slot], numbers[slot] = key, word


@njit(error_model="numpy")
def _visit_pairs(
    text: U8,
    starts: I32,
    lists: I32,
    keys: U64,
    numbers: U32,
    rows: U32,
    loadings: F32,
    scores: F32,
    kinds: U64,
    out: F32,
) -> None:
    words, sums = np.empty(1024, np.uint32), np.empty(COMPONENTS, np.float32)
    for k in range(len(lists) - 1):
        first, n = lists[k], lists[k + 1] - lists[k]
        for i in range(n):
            at = uint32(first + i)
            words[uint32(i)] = numbers[_slot(text, starts[at], starts[at + uint32(1)], keys)[0]]
        sums[:] = 0
        shared = similar = related = np.float32(0)
        step = np.float32(1 / n)
        for i in range(n):
            a = words[uint32(i)]
            for j in range(i + 1, n):
                b, near = words[uint32(j)], np.float32(1) - step * np.float32(j - i)
                row = rows[a, b]
                for c in range(COMPONENTS):
                    sums[c] += near * loadings[row, c]
                shared += near * np.float32(kinds[a] & kinds[b] != 0)
                similar, related = similar + scores[a, b, 0], related + scores[a, b, 1]
        out[k, :COMPONENTS] = sums
        out[k, COMPONENTS], out[k, COMPONENTS + 1], out[k, COMPONENTS + 2] = (
            shared,
            similar,
            related,
        )


def floor_of(lists: pa.ListArray) -> Work:
    """One pass over these lists, compiled and ready to be timed."""
    coded, random = lists.flatten().dictionary_encode(), np.random.default_rng(0)
    n, starts = len(coded.dictionary), lists.offsets.to_numpy()
    keys, numbers = np.zeros(LAST_SLOT + 1, np.uint64), np.zeros(LAST_SLOT + 1, np.uint32)
    _enter(*string_buffers(coded.dictionary), keys, numbers)
    # As in a fitted projection, only the pairs that were said together have loadings.
    together = np.zeros((n, n), bool)
    for own in {tuple(own) for own in pa.ListArray.from_arrays(starts, coded.indices).to_pylist()}:
        together[np.ix_(own, own)] = True
    rows = np.cumsum(np.triu(together), dtype=np.uint32).reshape(n, n) * np.triu(together)
    tables = (
        np.maximum(rows, rows.T),
        random.random((rows.max() + 1, COMPONENTS), np.float32),
        random.random((n, n, 2), np.float32),
        2 ** random.integers(0, 20, n, np.uint64),
        np.empty((len(lists), COMPONENTS + 3), np.float32),
    )
    text = string_buffers(lists.flatten())

    def run() -> None:
        _visit_pairs(*text, starts, keys, numbers, *tables)

    run()
    return run
