"""A forest's predictions for many rows, bit-sliced.

A set of rows is one vector with a bit for each row of a block. For every threshold, the set of
rows at or below it is built once. A node then divides all the rows that reach it with one AND.
"""

from typing import Any, NamedTuple

import numpy as np

from .arrays import F32, F64, U8, U32, U64, as_int
from .forest import MAX_KEY, Forest, input_of, key_of
from .jit import entry, inlined, kernel
from .parts import carve, scratch_bytes
from .vectors import load, store

# Row r is bit r // BYTES of byte r % BYTES, so that a shift and a mask give a byte for each row.
WORDS = 8
BYTES = 8 * WORDS
ROWS = 8 * BYTES
LOW_BITS = np.uint64(0x0101010101010101)
EVERY_BIT = np.uint64(0xFFFFFFFFFFFFFFFF)
BYTE_MAX = 255
BLOCK = WORDS * (BYTE_MAX + 1)


class Block(NamedTuple):
    """Scratch of a fixed size."""

    values: F32
    ranks: U32
    codes: U64
    planes: U64
    shares: F64


class Totals(NamedTuple):
    sums: F64  # [class // 2, row, class % 2], since two classes are added at once
    votes: U64  # [class, row], a byte each
    voters: U64  # a set for each class


class Tree(NamedTuple):
    reach: U64  # a set for each node
    splits: U32
    leaves: U32


class Sets(NamedTuple):
    words: U64


class Slices(NamedTuple):
    below: U64  # for each threshold, the rows that are not above it
    eligible: U64  # for each input, all rows but the missing ones that it sends right


@kernel
def _lengths(forest: Forest) -> tuple[int, Any, int, int]:
    """The lengths of the arrays of `Totals` and `Tree`, of `below` and of `eligible`."""
    largest = np.int64(0)
    for tree in range(len(forest.tree_starts) - 1):
        largest = max(largest, np.int64(forest.tree_starts[tree + 1] - forest.tree_starts[tree]))
    n_sums, n_inputs = (forest.n_classes + 1) * ROWS, 2 * forest.n_features + 2
    return n_sums, WORDS * largest, WORDS * len(forest.thresholds), WORDS * n_inputs


@entry
def batch_scratch_bytes(forest: Forest) -> int:
    """The scratch that `predict_rows` needs."""
    totals, tree, below, eligible = _lengths(forest)
    size = scratch_bytes(Block, BLOCK) + scratch_bytes(Totals, totals) + scratch_bytes(Tree, tree)
    return size + scratch_bytes(Sets, below + eligible)


@inlined
def _get(sets: U64, index: Any) -> Any:
    return load(sets, index * WORDS, WORDS)


@inlined
def _put(sets: U64, index: Any, rows: Any) -> None:
    store(sets, index * WORDS, rows)


@kernel
def _fill(words: U64, start: Any, count: Any, value: np.uint64) -> None:
    for i in range(count):
        words[np.uint64(start + i)] = value


@inlined
def _flip(sets: U64, index: Any, row: int) -> None:
    bit = (row & 7) * 8 + (row >> 6)
    sets[np.uint64(index * WORDS + (row >> 3 & WORDS - 1))] ^= np.uint64(1) << np.uint64(bit)


@kernel
def _slice_rows(forest: Forest, rows: F32, n: int, block: Block, slices: Slices) -> None:
    values, ranks, thresholds = block.values, block.ranks, forest.thresholds
    below, eligible = slices
    _fill(eligible, 0, len(eligible), EVERY_BIT)
    for feature in range(forest.n_features):
        start = np.int64(forest.feature_starts[feature])
        span = count = forest.feature_starts[feature + 1] - start
        for row in range(n):
            values[row], ranks[row] = rows[np.uint64(row * forest.n_features + feature)], start
            if np.isnan(values[row]):
                _flip(eligible, 2 * feature + 3, row)
        while span > 1:
            half = span >> 1
            for row in range(n):
                above = thresholds[np.uint64(ranks[row] + half - 1)] < values[row]
                ranks[row] += half * np.int64(above)
            span -= half
        _fill(below, start * WORDS, count * WORDS, np.uint64(0))
        for row in range(n):
            _flip(below, np.int64(ranks[row]), row)
        so_far = _get(below, start)
        for threshold in range(start + 1, start + count):
            so_far = so_far | _get(below, threshold)
            _put(below, threshold, so_far)


@kernel
def _descend(nodes: U64, feature_starts: U32, slices: Slices, tree: Tree) -> int:
    """List one tree's leaves and find the rows that reach each node. Returns how many leaves."""
    n_splits = 0
    for at in range(len(nodes)):
        tree.splits[np.uint64(n_splits)] = tree.leaves[np.uint64(at - n_splits)] = at
        n_splits += input_of(nodes[at]) != 0
    _fill(tree.reach, 0, WORDS, EVERY_BIT)
    for i in range(n_splits):
        node, here = nodes[tree.splits[i]], _get(tree.reach, np.int64(tree.splits[i]))
        source, rank = np.int64(input_of(node)), MAX_KEY - np.int64(key_of(node))
        below = _get(slices.below, feature_starts[np.uint64((source >> 1) - 1)] + rank)
        left = here & below & _get(slices.eligible, source)
        _put(tree.reach, 2 * i + 1, left)
        _put(tree.reach, 2 * i + 2, here ^ left)
    return n_splits + 1


@inlined
def _sum_index(c: int, row: int) -> np.uint64:
    return np.uint64((c >> 1) * 2 * ROWS + 2 * row + (c & 1))


@kernel
def _add_shares(
    forest: Forest, nodes: U64, leaves: U32, reach: U64, block: Block, sums: F64
) -> None:
    """Add to each row the shares of whichever of up to 255 leaves it reached, if any."""
    codes, planes, shares = block.codes, block.planes, block.shares
    # Leaf i has the code i + 1. The sets at odd places make each row's lowest bit, and merging
    # neighbours brings down the next.
    _fill(codes, 0, ROWS // 8, np.uint64(0))
    _fill(planes, 0, WORDS, np.uint64(0))
    for i in range(len(leaves)):
        _put(planes, i + 1, _get(reach, np.int64(leaves[i])))
    size, bit = len(leaves) + 1, 0
    while size > 1:
        _fill(planes, size * WORDS, (size & 1) * WORDS, np.uint64(0))
        size, odd = (size + 1) >> 1, _get(planes, 1)
        for i in range(size):
            odd = odd | _get(planes, 2 * i + 1)
            _put(planes, i, _get(planes, 2 * i) | _get(planes, 2 * i + 1))
        for k in range(8):
            _put(codes, k, _get(codes, k) | (odd >> k & LOW_BITS) << bit)
        bit += 1

    code_of, n_classes = codes.view(np.uint8), forest.n_classes
    shares[0] = shares[1] = 0
    for c in range(0, n_classes, 2):
        for i in range(len(leaves)):
            start = np.int64(key_of(nodes[leaves[i]])) * n_classes
            shares[2 * i + 2] = forest.shares[np.uint64(start + c)]
            shares[2 * i + 3] = forest.shares[np.uint64(start + min(c + 1, n_classes - 1))]
        for row in range(ROWS):
            at = c * ROWS + 2 * row
            store(sums, at, load(sums, at, 2) + load(shares, 2 * as_int(code_of[row]), 2))


@kernel
def _add_votes(n_classes: int, nodes: U64, n_leaves: int, tree: Tree, totals: Totals) -> None:
    _fill(totals.voters, 0, n_classes * WORDS, np.uint64(0))
    for i in range(n_leaves):
        leaf = np.int64(tree.leaves[i])
        vote = np.int64(key_of(nodes[leaf]))
        _put(totals.voters, vote, _get(totals.voters, vote) | _get(tree.reach, leaf))
    for c in range(n_classes):
        for k in range(8):
            votes = _get(totals.voters, c) >> k & LOW_BITS
            _put(totals.votes, 8 * c + k, _get(totals.votes, 8 * c + k) + votes)


@kernel
def _sum_trees(forest: Forest, slices: Slices, block: Block, tree: Tree, totals: Totals) -> None:
    n_trees, n_classes = len(forest.tree_starts) - 1, forest.n_classes
    votes = totals.votes.view(np.uint8)
    for i in range(len(totals.sums)):
        totals.sums[i] = votes[i] = 0
    for t in range(n_trees):
        nodes = forest.nodes[forest.tree_starts[t] : forest.tree_starts[t + 1]]
        n_leaves = _descend(nodes, forest.feature_starts, slices, tree)
        if len(forest.shares):
            for first in range(0, n_leaves, BYTE_MAX):
                leaves = tree.leaves[first : min(first + BYTE_MAX, n_leaves)]
                _add_shares(forest, nodes, leaves, tree.reach, block, totals.sums)
            continue
        _add_votes(n_classes, nodes, n_leaves, tree, totals)
        if (n_trees - 1 - t) % BYTE_MAX == 0:
            for c in range(n_classes):
                for row in range(ROWS):
                    totals.sums[_sum_index(c, row)] += votes[np.uint64(c * ROWS + row)]
                    votes[np.uint64(c * ROWS + row)] = 0


@inlined
def worth_slicing(forest: Forest, n_rows: int) -> bool:
    """Whether `predict_rows` beats `predict_row`. A block visits every node, even for one row."""
    return min(n_rows, ROWS) * (len(forest.tree_starts) - 1) > len(forest.nodes) // 4


@entry
def predict_rows(forest: Forest, rows: F32, scratch: U8, out: F64) -> None:
    """What `predict_row` gives for each row of the flat matrix `rows`, into the flat `out`.

    `scratch` is 8-aligned (64-aligned is faster) and `batch_scratch_bytes` long.
    """
    n_features, n_classes = forest.n_features, forest.n_classes
    n_rows, n_trees = len(rows) // n_features, len(forest.tree_starts) - 1
    n_totals, n_tree, n_below, n_eligible = _lengths(forest)
    block, used = carve(scratch, 0, Block, BLOCK), scratch_bytes(Block, BLOCK)
    totals, used = carve(scratch, used, Totals, n_totals), used + scratch_bytes(Totals, n_totals)
    tree, used = carve(scratch, used, Tree, n_tree), used + scratch_bytes(Tree, n_tree)
    sets = carve(scratch, used, Sets, n_below + n_eligible).words
    slices = Slices(sets[:n_below], sets[n_below:])
    for start in range(0, n_rows, ROWS):
        n = min(ROWS, n_rows - start)
        _slice_rows(forest, rows[start * n_features :], n, block, slices)
        _sum_trees(forest, slices, block, tree, totals)
        for row in range(n):
            for c in range(n_classes):
                out[(start + row) * n_classes + c] = totals.sums[_sum_index(c, row)] / n_trees
