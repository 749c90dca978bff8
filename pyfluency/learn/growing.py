"""Growing classification trees by Gini impurity (Breiman 2001).

scikit-learn sorts a node's rows anew for each candidate feature, and sets up each tree in Python.
Here each feature is sorted once for the whole forest, which is ten times as fast on a cohort.
"""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F32, F64, I32, I64, U64
from pyfluency_kernels.draws import draw_below, seeded
from pyfluency_kernels.jit import routine, short_step, step
from pyfluency_kernels.vectors import count_bits

from ..predict.forest import Nodes


class Cases(NamedTuple):
    """Each feature's values in order, NaN last; the row at each place; and each row's place."""

    values: F32
    rows: I32
    places: I32
    truth: I32


class Scratch(NamedTuple):
    bits: U64
    order: I32
    left: F64
    missing: F64


def grow_trees(
    X: F32, truth: I64, in_bag: I32, min_leaf: int, seed: int, n_candidates: int
) -> Nodes:
    """A tree for each row of `in_bag`, which says how often it drew each row of `X`."""
    rows = np.ascontiguousarray(np.argsort(X.T, axis=1), np.int32)
    values = np.ascontiguousarray(np.take_along_axis(X.T, rows, axis=1))
    cases = Cases(values, rows, np.argsort(rows, axis=1).astype(np.int32), truth.astype(np.int32))
    room = 2 * np.count_nonzero(in_bag)
    left, right, feature, missing_left = np.empty((4, room), np.int64)
    shares = np.empty((room, truth.max() + 1))
    nodes = Nodes(
        np.empty(len(in_bag), np.int64),
        left,
        right,
        feature,
        np.empty(room),
        missing_left,
        shares,
        X.shape[1],
    )
    used = _grow(cases, in_bag, min_leaf, n_candidates, seeded(seed), nodes)
    return Nodes._make([nodes.sizes, *(field[:used] for field in nodes[1:-1]), X.shape[1]])


@short_step
def _in_order(places: I32, own: I32, scratch: Scratch) -> None:
    """The places of a node's rows, rising. A bit for each place sorts many without comparing."""
    bits, order, one = scratch.bits, scratch.order, np.uint64(1)
    if len(own) ** 2 < 8 * len(bits):
        for i, row in enumerate(own):
            at = i
            while at and order[at - 1] > places[row]:
                order[at], at = order[at - 1], at - 1
            order[at] = places[row]
        return
    for row in own:
        place = np.uint64(places[np.uint32(row)])
        bits[place >> np.uint64(6)] |= one << (place & np.uint64(63))
    filled = np.uint64(0)
    for k in range(len(bits)):
        word, bits[k] = bits[k], 0
        while word:
            order[filled] = 64 * k + count_bits(~word & (word - one))
            word, filled = word & (word - one), filled + one


@step
def _best_split(
    cases: Cases, feature: int, own: I32, weights: I32, totals: F64, min_leaf: int, scratch: Scratch
) -> tuple[float, float, bool]:
    """The purity after a feature's best split, or 0; its threshold; and whether NaN goes left.

    Purity is the sum over both sides of the classes' squared weights, over the side's weight.
    """
    _in_order(cases.places[feature], own, scratch)
    values, rows, order = cases.values[feature], cases.rows[feature], scratch.order
    left, missing, n = scratch.left, scratch.missing, len(own)
    known, whole = n, 0.0
    for c in range(len(totals)):
        missing[c], whole = 0, whole + totals[c]
    while known and np.isnan(values[order[known - 1]]):
        known -= 1
        missing[cases.truth[rows[order[known]]]] += weights[rows[order[known]]]
    best, threshold, missing_left = 0.0, 0.0, False
    for with_missing in range(1 + (known < n)):
        weight = left_squares = right_squares = 0.0
        for c in range(len(totals)):
            left[c] = missing[c] * with_missing
            weight, left_squares = weight + left[c], left_squares + left[c] * left[c]
            right_squares += (totals[c] - left[c]) * (totals[c] - left[c])
        for i in range(min(known - with_missing, n - 1)):
            place = np.uint32(order[np.uint64(i)])
            row = np.uint32(rows[place])
            own_class, w = np.uint32(cases.truth[row]), float(weights[row])
            left_squares += w * (2 * left[own_class] + w)
            right_squares -= w * (2 * (totals[own_class] - left[own_class]) - w)
            left[own_class], weight = left[own_class] + w, weight + w
            purity = left_squares / weight + right_squares / (whole - weight)
            if purity > best:
                low, high = values[place], values[np.uint32(order[np.uint64(i + 1)])]
                n_left = i + 1 + (n - known) * with_missing
                if low != high and min_leaf <= n_left <= n - min_leaf:
                    best, threshold = purity, np.inf if i + 1 == known else (float(low) + high) / 2
                    missing_left = with_missing == 1 if known < n else 2 * n_left > n
    return best, threshold, missing_left


@routine
def _grow(
    cases: Cases, in_bag: I32, min_leaf: int, n_candidates: int, state: int, nodes: Nodes
) -> int:
    """Fill `nodes`, and return how many there are. A child's number counts from its tree's root."""
    (n_features, n_rows), n_classes = cases.values.shape, nodes.shares.shape[1]
    bits, order = np.zeros(n_rows // 64 + 1, np.uint64), np.empty(n_rows, np.int32)
    scratch = Scratch(bits, order, np.empty(n_classes), np.empty(n_classes))
    features, members = np.arange(n_features), np.empty(n_rows, np.int32)
    starts, ends = np.empty(2 * n_rows, np.int64), np.empty(2 * n_rows, np.int64)
    root = 0
    for tree in range(len(in_bag)):
        weights, starts[0], ends[0], size, at = in_bag[tree], 0, 0, 1, 0
        for row in range(n_rows):
            members[ends[0]] = row
            ends[0] += weights[row] > 0
        while at < size:
            node, own = root + at, members[starts[at] : ends[at]]
            totals, kinds, best = nodes.shares[node], 0, 0.0
            totals[:] = 0
            for row in own:
                totals[np.uint32(cases.truth[np.uint32(row)])] += weights[np.uint32(row)]
            for total in totals:
                kinds += total > 0
            # Past the candidates, features are drawn only until one can split the node.
            for k in range(n_features if kinds > 1 and len(own) >= 2 * min_leaf else 0):
                if k >= n_candidates and best > 0:
                    break
                drawn, state = draw_below(n_features - k, state)
                drawn += k
                features[k], features[drawn] = features[drawn], features[k]
                split = _best_split(cases, features[k], own, weights, totals, min_leaf, scratch)
                if split[0] > best:
                    best, nodes.threshold[node], nodes.missing_left[node] = split
                    nodes.feature[node] = features[k]
            nodes.left[node] = nodes.right[node] = -1
            if best > 0:
                middle = starts[at] + _partition(cases, own, nodes, node)
                nodes.left[node], starts[size], ends[size] = size, starts[at], middle
                nodes.right[node], starts[size + 1], ends[size + 1] = size + 1, middle, ends[at]
                size += 2
            at += 1
        nodes.sizes[tree], root = size, root + size
    return root


@step
def _partition(cases: Cases, own: I32, nodes: Nodes, node: int) -> int:
    """Put the rows that go left first, and return how many they are."""
    values, places = cases.values[nodes.feature[node]], cases.places[nodes.feature[node]]
    threshold, missing_left, n_left = nodes.threshold[node], nodes.missing_left[node] != 0, 0
    for i in range(len(own)):
        value = values[np.uint32(places[np.uint32(own[i])])]
        own[i], own[n_left] = own[n_left], own[i]
        n_left += (value <= threshold) | (np.isnan(value) & missing_left)
    return n_left
