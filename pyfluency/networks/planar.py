"""The planar correlation network, with Brandes's left-right test of planarity.

The test runs once for nearly every pair of words, which takes NetworkX minutes.
"""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.jit import routine, step

from .walks import Edges, Walks

NONE = -1
LEFT_LOW, LEFT_HIGH, RIGHT_LOW, RIGHT_HIGH = range(4)


def planar(walks: Walks, seed: int) -> Edges:
    """Pairs by falling correlation across lists, while no edges must cross. The weight is r."""
    n_lists, shared = len(walks.people), walks.together()
    counts = shared.diagonal()
    spreads = np.sqrt(counts * (n_lists - counts))
    a, b, _ = Edges.where(np.outer(spreads > 0, spreads > 0))
    with np.errstate(invalid="ignore"):
        r = (n_lists * shared - np.outer(counts, counts)) / np.outer(spreads, spreads)
    # Alphabetical ties would make hubs of the first words.
    order = np.lexsort((np.random.default_rng(seed).random(len(a)), -r[a, b].round(12)))
    return Edges.between(*planar_subgraph(a[order], b[order], len(walks.words)), r)


class Graph(NamedTuple):
    """Edge `e` has the halves `2e` and `2e + 1`, which are chained from the node they leave."""

    first: I64
    after: I64
    target: I64


class Search(NamedTuple):
    """A depth-first search. The first four are for nodes, and the rest for edges."""

    height: I64
    parent: I64  # the edge that leads to it
    cursor: I64
    leading: I64  # its least nested edge
    source: I64
    sink: I64
    low: I64  # the lowest height that it returns to
    second_low: I64
    following: I64  # the next edge of its nesting depth, and later of its source
    by_depth: I64
    bottom: I64  # the height of the stack when it was entered
    below: I64  # the next back edge of its interval


def planar_subgraph(a: I64, b: I64, n: int) -> tuple[I64, I64]:
    """Each of these edges in turn that leaves the graph planar."""
    room = 3 * n + 3
    graph = Graph(np.full(n, NONE), np.zeros(2 * room, np.int64), np.zeros(2 * room, np.int64))
    search = Search(*np.zeros((len(Search._fields), room), np.int64))
    linked = len(np.union1d(a, b))
    most = 3 * linked - 6 if linked > 2 else 1
    kept = 2 * _add_edges(a, b, most, graph, search, np.zeros((room, 4), np.int64))
    return graph.target[:kept:2], graph.target[1:kept:2]


@routine
def _add_edges(a: I64, b: I64, most: int, graph: Graph, search: Search, stack: I64) -> int:
    first, after, target = graph
    kept = 0
    for k in range(len(a)):
        if kept == most:
            break
        u, v, half = a[k], b[k], 2 * kept
        after[half], target[half], first[u] = first[u], v, half
        after[half + 1], target[half + 1], first[v] = first[v], u, half + 1
        if after[half] != NONE and after[half + 1] != NONE:
            _orient(graph, kept + 1, search)
            if not _can_be_sided(len(first), search, stack):
                first[u], first[v] = after[half], after[half + 1]
                continue
        kept += 1
    return kept


@step
def _orient(graph: Graph, n_edges: int, s: Search) -> None:
    """Direct the edges by a search, and chain those of each node by their depth of nesting."""
    n = len(graph.first)
    for v in range(n):
        s.height[v] = s.parent[v] = s.leading[v] = s.by_depth[2 * v] = s.by_depth[2 * v + 1] = NONE
        s.cursor[v] = graph.first[v]
    for e in range(n_edges):
        s.source[e] = NONE
    for root in range(n):
        if s.height[root] != NONE:
            continue
        v, s.height[root] = root, 0
        while s.cursor[v] != NONE or v != root:
            half = s.cursor[v]
            if half == NONE:
                e = s.parent[v]
                v = s.source[e]
            else:
                e, w, s.cursor[v] = half >> 1, graph.target[half], graph.after[half]
                if s.source[e] != NONE:
                    continue
                s.source[e], s.sink[e], s.second_low[e] = v, w, s.height[v]
                if s.height[w] == NONE:
                    s.low[e], s.parent[w], s.height[w] = s.height[v], e, s.height[v] + 1
                    v = w
                    continue
                s.low[e] = s.height[w]
            low, second, up = s.low[e], s.second_low[e], s.parent[v]
            depth = 2 * low + (second < s.height[v])
            s.following[e], s.by_depth[depth] = s.by_depth[depth], e
            if up != NONE and low < s.low[up]:
                s.low[up], s.second_low[up] = low, min(s.low[up], second)
            elif up != NONE:
                s.second_low[up] = min(s.second_low[up], low if low > s.low[up] else second)
    for depth in range(2 * n - 1, -1, -1):
        e = s.by_depth[depth]
        while e != NONE:
            v, later = s.source[e], s.following[e]
            s.following[e], s.leading[v] = s.leading[v], e
            s.cursor[v], e = e, later


@step
def _can_be_sided(n: int, s: Search, stack: I64) -> bool:
    """Whether each back edge can go left or right. `stack` holds pairs of opposed intervals."""
    for root in range(n):
        v, top = root, 0
        while s.parent[root] == NONE and (s.cursor[v] != NONE or v != root):
            e = s.cursor[v]
            if e == NONE:
                e = s.parent[v]
                v = s.source[e]
                top = _trim(v, s, stack, top)
            else:
                s.bottom[e], s.below[e] = top, NONE
                if s.parent[s.sink[e]] == e:
                    v = s.sink[e]
                    continue
                stack[top, LEFT_LOW] = stack[top, LEFT_HIGH] = NONE
                stack[top, RIGHT_LOW] = stack[top, RIGHT_HIGH] = e
                top += 1
            s.cursor[v] = s.following[e]
            if s.low[e] < s.height[v] and e != s.leading[v]:
                top = _constrain(e, s.parent[v], s, stack, top)
                if top == NONE:
                    return False
    return True


@step
def _trim(v: int, s: Search, stack: I64, top: int) -> int:
    """Take the back edges that end at `v` off the stack, and return its height."""
    while top:
        pair = stack[top - 1]
        for low, high in ((LEFT_LOW, LEFT_HIGH), (RIGHT_LOW, RIGHT_HIGH)):
            while pair[high] != NONE and s.sink[pair[high]] == v:
                pair[high] = s.below[pair[high]]
            if pair[high] == NONE:
                pair[low] = NONE
        if pair[LEFT_HIGH] != NONE or pair[RIGHT_HIGH] != NONE:
            break
        top -= 1
    return top


@step
def _constrain(e: int, up: int, s: Search, stack: I64, top: int) -> int:
    """Merge the back edges of `e` on one side, and those that they cross on the other.

    Returns the stack's height, or NONE if that cannot be done.
    """
    left_low = left_high = right_low = right_high = NONE
    while top:
        pair, own = stack[top - 1], top > s.bottom[e]
        left, right = pair[LEFT_HIGH], pair[RIGHT_HIGH]
        on_left = left != NONE and (own or s.low[left] > s.low[e])
        on_right = right != NONE and (own or s.low[right] > s.low[e])
        if on_left and on_right:
            return NONE
        if not (on_left or on_right):
            break
        top -= 1
        side = LEFT_LOW if on_left else RIGHT_LOW
        low, high, other = pair[side], pair[side + 1], RIGHT_LOW - side
        if not own:
            if left_low == NONE:
                left_high = high
            else:
                s.below[left_low] = high
            left_low, low, high = low, pair[other], pair[other + 1]
        if low != NONE and (not own or s.low[low] > s.low[up]):
            if right_low == NONE:
                right_high = high
            else:
                s.below[right_low] = high
            right_low = low
    stack[top, LEFT_LOW], stack[top, LEFT_HIGH] = left_low, left_high
    stack[top, RIGHT_LOW], stack[top, RIGHT_HIGH] = right_low, right_high
    return top + (left_low != NONE or right_low != NONE)
