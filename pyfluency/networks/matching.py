"""Who may swap groups in a comparison, and how the groups' lists are made alike in size."""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import I64

from ..io.cells import Mask
from .walks import Walks


class Design(NamedTuple):
    """A unit is a person, or in the case of one who is in both groups, their lists in one."""

    rows: I64  # the lists that are used, by unit
    lengths: I64  # how many of their words are
    units: I64  # whose each is
    second: Mask  # for each unit, whether it is of the second group
    blocks: I64  # for each unit, in rising order. Groups are swapped within a block.
    n_paired: int  # the people in both groups, each of whom is a block

    @property
    def balanced(self) -> bool:
        return not np.bincount(self.blocks, 2.0 * self.second - 1).any()

    def shuffled(self, random: np.random.Generator) -> "Design":
        order = np.argsort(self.blocks + random.random(len(self.blocks)) / 2)
        return self._replace(second=self.second[order])

    def equated(self, random: np.random.Generator) -> "Design":
        """With people's last lists dropped, and then lists' last words, until the groups match."""
        nth = np.arange(len(self.units)) - self.units.searchsorted(self.units)
        kept = nth < _levelled(np.bincount(self.units), self.second, random)[self.units]
        lengths = _levelled(self.lengths[kept], self.second[self.units[kept]], random)
        return self._replace(rows=self.rows[kept], lengths=lengths, units=self.units[kept])

    def capped(self) -> "Design":
        """With no list past the median length.

        Where a time limit set one group's lengths, its longest lists are of another kind than the
        other group's longest, and would weigh most.
        """
        return self._replace(lengths=np.minimum(self.lengths, max(int(np.median(self.lengths)), 2)))


def _levelled(values: I64, second: Mask, random: np.random.Generator) -> I64:
    """Each value, lowered to the least of those with the same standing in either group."""
    order = np.argsort(values + random.random(len(values)) / 2)
    groups = order[~second[order]], order[second[order]]
    fewer, standings = min(map(len, groups)), np.empty(len(values), np.int64)
    for own in groups:
        standings[own] = np.arange(1, 2 * len(own), 2) * fewer // (2 * len(own))
    least = np.full(fewer, values[order[-1]])
    np.minimum.at(least, standings, values)
    return least[standings]


def design(walks: Walks, sides: I64) -> Design:
    """`sides` has each list's group: 0, 1, or -1 to leave it out.

    Those who are in one group only make one block. If they are all of the same, none can swap,
    and they are left out.
    """
    rows = np.flatnonzero((sides >= 0) & (walks.lengths > 0))
    keys = 2 * walks.people[rows] + sides[rows]
    alone = ~np.isin(keys ^ 1, keys)
    if len(np.unique(keys[alone] % 2)) < 2:
        rows, keys, alone = rows[~alone], keys[~alone], alone[~alone]
    keys += alone * 2 * (walks.people.max() + 1)
    order = np.argsort(keys, kind="stable")
    found, units = np.unique(keys[order], return_inverse=True)
    n_paired = len(np.unique(keys[~alone])) // 2
    blocks = np.minimum(np.arange(len(found)) // 2, n_paired)
    return Design(rows[order], walks.lengths[rows[order]], units, found % 2 == 1, blocks, n_paired)
