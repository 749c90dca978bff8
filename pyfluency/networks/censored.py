"""The likelihood of a censored random walk, and the search for the edges that raise it.

The walk reports each word at its first visit, and at a later one with probability `rate`. Let
M = degrees - (1 - rate) adjacency on a list's words in spoken order, M = L D L', W = inverse(L),
and G the inverse of M's first k rows and columns. With k words said, and x the latest,

    P(the new word k) = W[k, x] / (1 - rate)
    P(y again)        = (degree(y) G[x, y] - [x = y]) rate / (1 - rate)

G[x, y] is the sum over j < k of W[j, x] W[j, y] / D[j], so one W scores the whole list. An edge
changes M by a matrix of rank two, whose effect Woodbury's identity gives in one pass over it.
"""

import math
from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I64, as_int
from pyfluency_kernels.jit import routine, short_step, step

from ..io.cells import Mask, offsets_of
from .shuffling import shuffle
from .walks import Edges, Walks

STRANDED = 1e-9  # a factor so small is a rounded zero
IMPROVEMENT = 1 + 1e-9


class Paths(NamedTuple):
    """Lists of two or more different words. A slot is one word of one list."""

    slot_starts: I64  # for each list
    slot_nodes: I64  # in order of first mention
    slot_lists: I64
    step_starts: I64  # for each list
    ranks: I64  # each response's place among its list's slots
    seen: I64  # how many different words came before it
    mention_starts: I64  # for each node
    mentions: I64  # its slots
    cell_starts: I64  # for each list, where its W starts


class State(NamedTuple):
    """A network, and what is kept of it for each list."""

    linked: Mask
    degrees: F64
    rate: float
    stationary: bool
    inverse: F64  # W by rows, with a last column of zeros that stands for an absent word
    scales: F64  # for each slot, 1 / D
    chances: F64  # for each response, its probability without the factors of `rate`
    alone: F64  # for each slot, the factors of one edge more or less to a word outside its list
    near: I64  # scratch


def paths_of(walks: Walks) -> Paths:
    """A list's first word said twice over counts once, since the walk has nowhere to hide."""
    owners, n = walks.owners, len(walks.words)
    keys = owners * n + walks.nodes
    order = keys.argsort(kind="stable")
    first = order[keys[order].searchsorted(keys)]
    new = first == np.arange(len(first))
    before = offsets_of(new)
    bounds = before[walks.starts]
    sizes, opening = bounds[1:] - bounds[:-1], bounds[owners]
    seen, usable = before[:-1] - opening, sizes > 1
    kept = usable[owners] & (new | (seen > 1))
    sizes, nodes = sizes[usable], walks.nodes[kept & new]
    return Paths(
        offsets_of(sizes),
        nodes,
        np.arange(len(sizes)).repeat(sizes),
        offsets_of(np.bincount(owners[kept], minlength=len(usable))[usable]),
        (before[first] - opening)[kept],
        seen[kept],
        offsets_of(np.bincount(nodes, minlength=n)),
        nodes.argsort(kind="stable"),
        offsets_of(sizes * (sizes + 1)),
    )


def state_of(paths: Paths, edges: Edges, rate: float, stationary: bool) -> State:
    n, slots = len(paths.mention_starts) - 1, len(paths.slot_nodes)
    return State(
        edges.matrix(n),
        np.bincount(edges.a, minlength=n) + np.bincount(edges.b, minlength=n).astype(float),
        float(rate),
        stationary,
        np.zeros(paths.cell_starts[-1]),
        np.zeros(slots),
        np.ones(len(paths.ranks)),
        np.zeros(2 * slots),
        np.zeros(n, np.int64),
    )


def repetitions_in(paths: Paths) -> int:
    return len(paths.ranks) - len(paths.slot_nodes)


@short_step
def _green(inverse: F64, scales: F64, width: int, k: int, x: int, y: int) -> float:
    """G[x, y] once k words are said."""
    found = 0.0
    for j in range(max(x, y), k):
        row = np.uint64(j * width)
        found += inverse[row + np.uint64(x)] * inverse[row + np.uint64(y)] * scales[np.uint64(j)]
    return found


@step
def _factorize(paths: Paths, state: State, i: int, start: int) -> int:
    """Redo list `i` from its word `start`. Returns its first impossible response, or 0."""
    slot, end = paths.slot_starts[i], paths.slot_starts[i + 1]
    nodes, scales = paths.slot_nodes[slot:end], state.scales[slot:end]
    inverse, width, hidden = state.inverse[paths.cell_starts[i] :], len(nodes) + 1, 1 - state.rate
    for k in range(start, len(nodes)):
        row, links, count = inverse[k * width :], state.linked[nodes[k]], 0
        for j in range(k):
            row[j], state.near[count] = 0.0, j
            count += links[nodes[j]]
        near = state.near[:count]
        # All terms are positive, so an impossible step comes out as an exact zero.
        for j in range(near[0] if count else k, k):
            earlier, weight = inverse[j * width :], 0.0
            for neighbour in near:
                weight += earlier[np.uint64(neighbour)]
            weight *= hidden * scales[j]
            for column in range(np.uint64(j + 1)):
                row[column] += weight * earlier[column]
        row[k], pivot = 1.0, state.degrees[nodes[k]]
        for neighbour in near:
            pivot -= hidden * row[neighbour]
        scales[k] = 1 / pivot
    for place in range(2 * slot, 2 * end):
        state.alone[place] = math.nan
    for t in range(paths.step_starts[i] + 1, paths.step_starts[i + 1]):
        k, x, y = paths.seen[t], paths.ranks[t - 1], paths.ranks[t]
        if y == k:
            state.chances[t] = inverse[k * width + x]
        else:
            green = _green(inverse, scales, width, k, x, y)
            state.chances[t] = state.degrees[nodes[y]] * green - (x == y)
        if not state.chances[t] > 0:
            return t
    return 0


@short_step
def _change(paths: Paths, state: State, i: int, a: int, b: int, sign: float) -> float:
    """The factor in list `i`'s likelihood of an edge more (sign 1) or less between words `a < b`.

    `b` is past the list's end for a word that is not in it.
    """
    slot, end = paths.slot_starts[i], paths.slot_starts[i + 1]
    nodes, scales = paths.slot_nodes[slot:end], state.scales[slot:end]
    inverse, width, hidden = state.inverse[paths.cell_starts[i] :], len(nodes) + 1, 1 - state.rate
    ratio = 1 + sign / state.degrees[nodes[0]] if a == 0 and state.stationary else 1.0
    if state.rate == 0:  # The change is then of rank one, which is three times less work.
        chances, determinant = state.chances[paths.step_starts[i] :], 1.0
        latest = inverse[a * width + a] - inverse[a * width + b]
        for word in range(np.uint64(a + 1), np.uint64(len(nodes))):
            row = word * np.uint64(width)
            scaled = sign * latest * scales[word - np.uint64(1)]
            determinant += scaled * latest
            latest = inverse[row + np.uint64(a)] - inverse[row + np.uint64(b)]
            factor = 1 - scaled * latest / (determinant * chances[word])
            if determinant < STRANDED or factor < STRANDED:
                return 0.0
            ratio *= factor
        return ratio
    leak, j = 1 - hidden * hidden, a
    aa = ab = bb = xa = xb = 0.0  # entries of G
    for response in range(paths.step_starts[i] + max(a, 1), paths.step_starts[i + 1]):
        t = np.uint64(response)
        k, x, y = paths.seen[t], paths.ranks[np.uint64(response - 1)], paths.ranks[t]
        if j < k:
            wa, wb = inverse[np.uint64(j * width + a)], inverse[np.uint64(j * width + b)]
            xa, xb = wa * scales[np.uint64(j)], wb * scales[np.uint64(j)]
            aa, ab, bb, j = aa + xa * wa, ab + xa * wb, bb + xb * wb, j + 1
        else:
            xa, xb = (
                _green(inverse, scales, width, k, x, a),
                _green(inverse, scales, width, k, x, b),
            )
        if y == k:
            ya, yb = inverse[np.uint64(k * width + a)], inverse[np.uint64(k * width + b)]
        else:
            ya, yb = (
                _green(inverse, scales, width, k, y, a),
                _green(inverse, scales, width, k, y, b),
            )
        determinant = 1 + sign * (aa + bb - 2 * hidden * ab) + leak * (aa * bb - ab * ab)
        loss = xa * ya * (sign + leak * bb) + xb * yb * (sign + leak * aa)
        loss -= (xa * yb + xb * ya) * (sign * hidden + leak * ab)
        chance = state.chances[t]
        if y == k:
            factor = 1 - loss / (determinant * chance)
        else:
            degree = state.degrees[nodes[y]]
            green = (chance + (x == y)) / degree - loss / determinant
            factor = ((degree + sign * ((y == a) | (y == b))) * green - (x == y)) / chance
        if determinant < STRANDED or factor < STRANDED:
            return 0.0
        ratio *= factor
    return ratio


@short_step
def _ratio(paths: Paths, state: State, u: int, v: int) -> float:
    """The factor in the likelihood of toggling an edge, but for that of the sum of the degrees."""
    removes = state.linked[u, v]
    sign, found = -1.0 if removes else 1.0, 1.0
    p, p_end = paths.mention_starts[u], paths.mention_starts[u + 1]
    q, q_end = paths.mention_starts[v], paths.mention_starts[v + 1]
    while (p < p_end or q < q_end) and found > 0:
        own = paths.mentions[p] if p < p_end else len(paths.mentions)
        other = paths.mentions[q] if q < q_end else len(paths.mentions)
        slot, later = min(own, other), max(own, other)
        i = paths.slot_lists[slot]
        start, end = paths.slot_starts[i], paths.slot_starts[i + 1]
        p, q = p + (own < end), q + (other < end)
        change = math.nan if later < end else state.alone[2 * slot + removes]
        if math.isnan(change):
            change = _change(paths, state, i, slot - start, min(later, end) - start, sign)
            if later >= end:
                state.alone[2 * slot + removes] = change
        found *= change
    return found


@short_step
def _bars(paths: Paths, state: State, ends: float) -> tuple[float, float]:
    """What an addition and a removal must exceed, as they change each first word's chance."""
    power = float(len(paths.slot_starts) - 1) if state.stationary else 0.0
    return (1 + 2 / ends) ** power * IMPROVEMENT, (1 - 2 / ends) ** power * IMPROVEMENT


@step
def _toggle(state: State, u: int, v: int) -> float:
    sign = -1.0 if state.linked[u, v] else 1.0
    state.linked[u, v] = state.linked[v, u] = sign > 0
    state.degrees[u] += sign
    state.degrees[v] += sign
    return sign


@step
def _refresh(paths: Paths, state: State, u: int, v: int) -> bool:
    """Redo the lists with either word, and say whether all are still possible."""
    possible, p, q = True, paths.mention_starts[u], paths.mention_starts[v]
    p_end, q_end = paths.mention_starts[u + 1], paths.mention_starts[v + 1]
    while p < p_end or q < q_end:
        own = paths.mentions[p] if p < p_end else len(paths.mentions)
        other = paths.mentions[q] if q < q_end else len(paths.mentions)
        i = paths.slot_lists[min(own, other)]
        p, q = p + (own < paths.slot_starts[i + 1]), q + (other < paths.slot_starts[i + 1])
        possible &= _factorize(paths, state, i, min(own, other) - paths.slot_starts[i]) == 0
    return possible


@routine
def total(paths: Paths, state: State) -> float:
    """The log-likelihood of lists that are factorized and possible."""
    n_lists, ends, found = len(paths.slot_starts) - 1, 0.0, 0.0
    for degree in state.degrees:
        ends += degree if state.stationary else 1.0
    for slot in paths.slot_starts[:n_lists]:
        found += math.log((state.degrees[paths.slot_nodes[slot]] if state.stationary else 1) / ends)
    for chance in state.chances:
        found += math.log(chance)
    repeats = len(paths.ranks) - len(paths.slot_nodes)
    found += repeats * math.log(state.rate) if repeats else 0.0
    return found - (len(paths.ranks) - n_lists) * math.log1p(-state.rate)


@routine
def factorize(paths: Paths, state: State, repair: bool) -> bool:
    """Whether all lists are possible. `repair` first links the words of each step that is not."""
    repaired = True
    while repaired:
        repaired = False
        for i in range(len(paths.slot_starts) - 1):
            nodes = paths.slot_nodes[paths.slot_starts[i] :]
            while True:
                t = _factorize(paths, state, i, as_int(0))
                if t == 0:
                    break
                u, v = nodes[paths.ranks[t - 1]], nodes[paths.ranks[t]]
                if not repair or u == v or state.linked[u, v]:
                    return False
                _toggle(state, u, v)
                repaired = True
    return True


@routine
def climb(paths: Paths, state: State, a: I64, b: I64, odds: F64, order: I64, seed: int) -> int:
    """Toggle the pairs in random order until none helps, and return how many toggles were kept.

    The lists must be factorized. `odds` has each pair's prior odds of being an edge.
    """
    ends, toggles, unchanged = 0.0, 0, 0
    for degree in state.degrees:
        ends += degree
    to_add, to_remove = _bars(paths, state, ends)
    shuffle(order, seed)
    while unchanged < len(order):
        for pair in order:
            u, v, unchanged = a[pair], b[pair], unchanged + 1
            bar = to_remove * odds[pair] if state.linked[u, v] else to_add / odds[pair]
            if _ratio(paths, state, u, v) > bar:
                # Rounding may hide that a removal strands a walk. Then it is undone.
                for attempt in range(2):
                    ends += 2 * _toggle(state, u, v)
                    if _refresh(paths, state, u, v) and attempt == 0:
                        toggles, unchanged = toggles + 1, 0
                        to_add, to_remove = _bars(paths, state, ends)
                        break
            if unchanged >= len(order):
                break
    return toggles
