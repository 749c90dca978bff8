"""Communities by Louvain's method (Blondel et al. 2008)."""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.jit import routine, step

from .shuffling import shuffle
from .walks import Edges


class Level(NamedTuple):
    """Scratch for each block: at first a node, and then a community of the level before."""

    starts: I64  # of its links to other blocks
    degrees: I64
    community: I64
    order: I64
    totals: I64  # the degrees of the community with its number
    shared: I64  # the links of one block to that community
    touched: I64


def louvain(edges: Edges, n: int, seed: int) -> tuple[I64, float]:
    """Each node's community, and their modularity. There must be an edge."""
    blocks, links = np.arange(n), np.zeros(2 * len(edges.a), np.int64)
    scratch = np.zeros((len(Level._fields), n + 1), np.int64)
    return blocks, _merge(edges.a, edges.b, blocks, links, scratch, int(seed))


@step
def _link_blocks(a: I64, b: I64, blocks: I64, n: int, links: I64, level: Level) -> int:
    """List each block's neighbours, once for each edge. Returns the edges within blocks."""
    starts, inside = level.starts, 0
    for block in range(n + 1):
        starts[block] = level.degrees[block] = 0
    for e in range(len(a)):
        u, v = blocks[a[e]], blocks[b[e]]
        level.degrees[u] += 1
        level.degrees[v] += 1
        starts[u] += u != v
        starts[v] += u != v
        inside += u == v
    for block in range(n):
        starts[block + 1] += starts[block]
        level.community[block] = level.order[block] = block
        level.totals[block] = level.degrees[block]
    for e in range(len(a)):
        u, v = blocks[a[e]], blocks[b[e]]
        if u != v:
            starts[u], starts[v] = starts[u] - 1, starts[v] - 1
            links[starts[u]], links[starts[v]] = v, u
    return inside


@step
def _move_blocks(n: int, links: I64, level: Level) -> bool:
    """Move each block once, to the community that gains most. Integers keep that exact."""
    community, totals, shared, moved = level.community, level.totals, level.shared, False
    for block in level.order[:n]:
        own, degree, count = community[block], level.degrees[block], 0
        for neighbour in links[level.starts[block] : level.starts[block + 1]]:
            other = community[np.uint64(neighbour)]
            level.touched[np.uint64(count)] = other
            count += shared[np.uint64(other)] == 0
            shared[np.uint64(other)] += 1
        totals[own] -= degree
        best, most = own, shared[own] * len(links) - totals[own] * degree
        for other in level.touched[:count]:
            gain = shared[np.uint64(other)] * len(links) - totals[np.uint64(other)] * degree
            shared[np.uint64(other)] = 0
            if gain > most:
                best, most = other, gain
        totals[best] += degree
        community[block], moved = best, moved or best != own
    return moved


@routine
def _merge(a: I64, b: I64, blocks: I64, links: I64, rows: I64, seed: int) -> float:
    level, n = Level(rows[0], rows[1], rows[2], rows[3], rows[4], rows[5], rows[6]), len(blocks)
    while True:
        inside, passes = _link_blocks(a, b, blocks, n, links, level), 0
        seed = shuffle(level.order[:n], seed)
        while _move_blocks(n, links, level):
            passes += 1
        if not passes:
            break
        numbers = level.order
        for block in range(n):
            numbers[block] = -1
        n = 0
        for node in range(len(blocks)):
            community = level.community[blocks[node]]
            if numbers[community] < 0:
                numbers[community], n = n, n + 1
            blocks[node] = numbers[community]
    modularity = inside / len(a)
    for block in range(n):
        modularity -= (level.degrees[block] / len(links)) ** 2
    return modularity
