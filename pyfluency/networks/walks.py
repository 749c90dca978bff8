"""Sequences of node numbers, and what they say of pairs of words."""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.jit import routine

from ..io.cells import Mask, offsets_of


class Walks(NamedTuple):
    """List `i` is `nodes[starts[i] : starts[i + 1]]`, said by `people[i]`.

    Node `k` is word number `words[k]` of the whole input.
    """

    starts: I64
    nodes: I64
    people: I64
    words: I64

    @property
    def lengths(self) -> I64:
        return self.starts[1:] - self.starts[:-1]

    @property
    def owners(self) -> I64:
        """The list of each of `nodes`."""
        return np.arange(len(self.people)).repeat(self.lengths)

    def take(self, rows: I64, lengths: I64 | None = None) -> "Walks":
        """These lists, or their first `lengths` words, with only the nodes that they hold."""
        lengths = self.starts[rows + 1] - self.starts[rows] if lengths is None else lengths
        starts = offsets_of(lengths)
        places = (self.starts[rows] - starts[:-1]).repeat(lengths) + np.arange(starts[-1])
        return self._renumbered(starts, self.nodes[places], self.people[rows])

    def keeping(self, kept: Mask) -> "Walks":
        """Without the other responses."""
        return self._renumbered(offsets_of(kept)[self.starts], self.nodes[kept], self.people)

    def _renumbered(self, starts: I64, nodes: I64, people: I64) -> "Walks":
        used = np.bincount(nodes, minlength=len(self.words)) > 0
        return Walks(starts, (used.cumsum() - 1)[nodes], people, self.words[used])

    def by_person(self) -> "Walks":
        """Each person's different words as one list. A lone person's lists stay apart."""
        people, owners = np.unique(self.people, return_inverse=True)
        if len(people) == 1:
            people, owners = self.people, np.arange(len(self.people))
        n = max(len(self.words), 1)
        keys = _distinct(owners.repeat(self.lengths) * n + self.nodes)
        return Walks(
            keys.searchsorted(np.arange(len(people) + 1) * n), keys % n, people, self.words
        )

    def said_by(self, least: int) -> "Walks":
        """With only the words of at least so many people, or of a lone person's lists."""
        if least <= 1:
            return self
        return self.keeping((np.bincount(self.by_person().nodes) >= least)[self.nodes])

    def together(self, window: int = 2**31, gaps: bool = False) -> F64:
        """For lists without repetitions, how many hold each pair at most `window` apart.

        The diagonal counts the lists with each word. With `gaps`, a list counts as the pair's
        distance over its length.
        """
        totals = np.zeros((len(self.words), len(self.words)))
        _add_pairs(self.starts, self.nodes, int(window), gaps, totals)
        return totals


def _distinct(keys: I64) -> I64:
    """As np.unique, which takes several times as long on short arrays."""
    keys, new = np.sort(keys), np.ones(len(keys), bool)
    new[1:] = keys[1:] != keys[:-1]
    return keys[new]


@routine
def _add_pairs(starts: I64, nodes: I64, window: int, gaps: bool, totals: F64) -> None:
    for i in range(len(starts) - 1):
        start, end = starts[i], starts[i + 1]
        for j in range(start, end):
            row = totals[nodes[j]]
            for k in range(max(start, j - window), min(end, j + window + 1)):
                row[nodes[k]] += abs(k - j) / (end - start) if gaps else 1.0


class Edges(NamedTuple):
    """Pairs of nodes with `a < b`, in order. `weights` is None for a method that has none."""

    a: I64
    b: I64
    weights: F64 | None = None

    @staticmethod
    def between(a: I64, b: I64, weights: F64 | None = None) -> "Edges":
        """From pairs in any order, which may repeat. `weights` is a matrix."""
        keys = _distinct((np.minimum(a, b) << 32 | np.maximum(a, b))[a != b])
        a, b = keys >> 32, keys & 0xFFFFFFFF
        return Edges(a, b, None if weights is None else weights[a, b])

    @staticmethod
    def where(linked: Mask, weights: F64 | None = None) -> "Edges":
        """From a symmetric matrix."""
        a, b = np.divmod(linked.ravel().nonzero()[0], max(len(linked), 1))
        upper = a < b
        a, b = a[upper], b[upper]
        return Edges(a, b, None if weights is None else weights[a, b])

    def matrix(self, n: int) -> Mask:
        linked = np.zeros((n, n), bool)
        linked[self.a, self.b] = linked[self.b, self.a] = True
        return linked
