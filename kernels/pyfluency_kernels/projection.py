"""A list's scores on the independent components of word proximities (Clark 2014)."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import F32, F64, I32, I64, U8, U64, as_int
from .jit import entry, inlined, kernel
from .parts import part
from .vectors import count_bits, load, widen, zeros

# Components are summed WIDTH at a time, in two vectors. The loadings end with WIDTH zeros, so
# that the last row can be read at full width.
WIDE, NARROW = 16, 4
WIDTH = WIDE + NARROW
MAX_COMPONENTS = 1_000
MAX_WORDS = 65_536


@part("PROJ")
class Projection(NamedTuple):
    """Loadings of the word pairs seen in training. docs/format/projection.md has the layout."""

    n_components: int
    n_words: int
    words: I32
    pairs: U64
    loadings: F32


NO_PROJECTION = Projection(
    0, 0, np.empty(0, np.int32), np.empty(0, np.uint64), np.zeros(WIDTH, np.float32)
)


@inlined
def _word(projection: Projection, entry: Any) -> int:
    known = entry < len(projection.words)
    return np.int64(projection.words[np.uint32(entry)]) if known else -1  # type: ignore


@inlined
def _loading_row(pairs: U64, a: int, b: int) -> int:
    """The row of the loadings for two different words: 0 if no training list held both."""
    high = max(a, b)
    pair = (high * (high - 1) >> 1) + min(a, b)
    group = pairs[np.uint64(pair >> 5)]
    # The pair's own bit goes to the top. A test of it would become a branch, often mispredicted.
    so_far = group << np.uint64(63 - (pair & 31))
    row = as_int(group >> np.uint64(32)) + as_int(count_bits(so_far)) - 1
    return row * as_int(so_far >> np.uint64(63))


@kernel
def project(
    projection: Projection, entries: I32, positions: I32, n: int, length: int, out: F64
) -> None:
    """Sum each pair's loadings times its proximity, 1 - |distance| / length, into `out`.

    Reads the first `n` entries, which are distinct, and writes `n_components` scores. Pairs with a
    word that training never saw are skipped; a list with no other pair scores 0.
    """
    loadings = projection.loadings
    for first in range(0, projection.n_components, WIDTH):
        head, tail = zeros(WIDE), zeros(NARROW)
        for i in range(1, n):
            a, position = _word(projection, entries[i]), np.int64(positions[i])
            if a < 0:
                continue
            for j in range(i):
                b = _word(projection, entries[j])
                if b >= 0 and b != a:
                    start = _loading_row(projection.pairs, a, b) * projection.n_components + first
                    closeness = np.float64(length - abs(position - positions[j]))
                    head = head + widen(load(loadings, start, WIDE)) * closeness
                    tail = tail + widen(load(loadings, start + WIDE, NARROW)) * closeness
        for k in range(min(WIDTH, projection.n_components - first)):
            out[first + k] = (head[k] if k < WIDE else tail[k - WIDE]) / max(length, 1)


@entry
def project_all(
    projection: Projection, starts: I64, entries: I32, positions: I32, lengths: I64, out: F64
) -> None:
    """`project` for each list, into the rows of `out`."""
    for i in range(len(lengths)):
        start, n = starts[i], starts[i + 1] - starts[i]
        project(projection, entries[start:], positions[start:], n, lengths[i], out[i])


@kernel
def valid_projection(model: U8, projection: Projection) -> bool:
    n_components, n_words = projection.n_components, projection.n_words
    if not (0 <= n_components <= MAX_COMPONENTS and 0 <= n_words <= MAX_WORDS):
        return False
    if len(projection.pairs) != (n_words * (n_words - 1) // 2 + 31) // 32:
        return False
    for i in range(len(projection.words)):
        if not -1 <= projection.words[i] < n_words:
            return False
    n_rows = 1
    for i in range(len(projection.pairs)):
        group = np.int64(projection.pairs[i])
        if group >> 32 != n_rows:
            return False
        n_rows += count_bits(group & 0xFFFFFFFF)
    for i in range(len(projection.loadings)):
        if not np.isfinite(projection.loadings[i]):
            return False
    return len(projection.loadings) == n_rows * n_components + WIDTH
