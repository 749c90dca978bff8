"""Measures of a network, without its weights. A comparison needs them thousands of times."""

import math
from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import I64, U64
from pyfluency_kernels.jit import routine, step

from .louvain import louvain
from .walks import Edges

ONE = np.uint64(1)


class Metrics(NamedTuple):
    """NaN where undefined. docs/networks.md defines them."""

    n_nodes: float = math.nan
    n_edges: float = math.nan
    n_components: float = math.nan
    density: float = math.nan
    mean_degree: float = math.nan
    clustering: float = math.nan
    aspl: float = math.nan
    diameter: float = math.nan
    betweenness: float = math.nan
    modularity: float = math.nan
    small_world: float = math.nan


WHOLE = ("n_nodes", "n_edges", "n_components", "diameter")
TRIANGLES, DISTANCES, REACH, FARTHEST, COMPONENT = range(5)


def measure(edges: Edges, n: int, seed: int) -> Metrics:
    m = len(edges.a)
    if not m:
        return Metrics(n, 0, n, 0.0 if n > 1 else math.nan, 0.0 if n else math.nan)
    tally = np.zeros((5, n), np.int64)
    _explore(edges.a, edges.b, np.zeros((2, n, (n + 63) // 64), np.uint64), tally)
    degrees = np.bincount(edges.a, minlength=n) + np.bincount(edges.b, minlength=n)
    clustering = tally[TRIANGLES] / np.maximum(degrees * (degrees - 1), 1)
    distances, pairs = int(tally[DISTANCES].sum()), int(tally[REACH].sum()) - n

    largest = tally[COMPONENT] == tally[COMPONENT, tally[REACH].argmax()]
    size, small_world = int(tally[REACH].max()), math.nan
    if (degree := int(degrees[largest].sum()) / size) > 1:
        path = int(tally[DISTANCES, largest].sum()) / (size * (size - 1))
        chance_path = math.log(size) / math.log(degree)
        small_world = float(clustering[largest].sum()) / degree / (path / chance_path)
    return Metrics(
        n,
        m,
        int(np.count_nonzero(tally[COMPONENT] == np.arange(n))),
        2 * m / (n * (n - 1)),
        2 * m / n,
        float(clustering.sum()) / n,
        distances / pairs,
        int(tally[FARTHEST].max()),
        # A shortest path of d steps passes through d - 1 nodes.
        (distances - pairs) / (n * (n - 1) * (n - 2)) if n > 2 else math.nan,
        louvain(edges, n, seed)[1],
        small_world,
    )


@step
def _bits(word: np.uint64) -> int:
    count = 0
    while word:
        word, count = word & (word - ONE), count + 1
    return count


@routine
def _explore(a: I64, b: I64, sets: U64, tally: I64) -> None:
    """Search from all nodes at once: each has the set of those within so many steps, as bits."""
    within, wider, n, width = sets[0], sets[1], sets.shape[1], sets.shape[2]
    for v in range(n):
        within[v, v >> 6] = wider[v, v >> 6] = ONE << np.uint64(v & 63)
        tally[REACH, v], tally[COMPONENT, v] = 1, v
    steps, growing = 0, True
    while growing:
        steps, growing = steps + 1, False
        for e in range(len(a)):
            u, w = np.uint64(a[e]), np.uint64(b[e])
            for k in range(width):
                wider[u, k] |= within[w, k]
                wider[w, k] |= within[u, k]
            lowest = min(tally[COMPONENT, u], tally[COMPONENT, w])
            tally[COMPONENT, u] = tally[COMPONENT, w] = lowest
        for node in range(n):
            new = 0
            for k in range(width):
                new += _bits(wider[node, k] ^ within[node, k])
                within[node, k] = wider[node, k]
            if new:
                tally[REACH, node] += new
                tally[DISTANCES, node] += new * steps
                tally[FARTHEST, node], growing = steps, True
        for e in range(len(a) if steps == 1 else 0):
            common = -2  # each of the two is in its own set
            for k in range(width):
                common += _bits(within[a[e], k] & within[b[e], k])
            tally[TRIANGLES, a[e]] += common
            tally[TRIANGLES, b[e]] += common
