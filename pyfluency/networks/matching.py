"""Sets of people within which a comparison may swap groups, and whose lists it cuts alike."""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import I64

from ..io.cells import Mask
from .walks import Walks


class Design(NamedTuple):
    """A unit is a person, or in the case of one who is in both groups, their lists in one."""

    rows: I64  # the lists that are used
    lengths: I64  # how many of their words are
    units: I64  # whose each is
    second: Mask  # for each unit, whether it is of the second group
    sets: I64  # for each unit, in rising order
    n_paired: int  # the people in both groups

    @property
    def balanced(self) -> bool:
        return not np.bincount(self.sets, 2.0 * self.second - 1).any()

    def shuffled(self, random: np.random.Generator) -> Mask:
        return self.second[np.argsort(self.sets + random.random(len(self.sets)) / 2)]


def design(walks: Walks, sides: I64, equate: bool, random: np.random.Generator) -> Design:
    """`sides` has each list's group: 0, 1, or -1 to leave it out.

    One who is in both groups is a set alone. To equate, the others are ranked within their group by
    their number and length of lists, and each of the smaller group makes a set with those of the
    same standing in the larger.
    """
    rows = np.flatnonzero((sides >= 0) & (walks.lengths > 0))
    keys, units = np.unique(2 * walks.people[rows] + sides[rows], return_inverse=True)
    second, lengths = keys % 2 == 1, walks.lengths[rows]
    paired = np.isin(keys ^ 1, keys)
    n_paired, sets = int(paired.sum()) // 2, np.full(len(keys), -1)
    sets[paired] = np.arange(2 * n_paired) // 2
    counts = np.bincount(units)
    ranked = np.lexsort((random.random(len(keys)), np.bincount(units, lengths), counts))
    others = [ranked[~paired[ranked] & (second[ranked] == side)] for side in (False, True)]
    if fewer := min(map(len, others)):
        for own in others:
            standing = (2 * np.arange(len(own)) + 1) * fewer // (2 * len(own))
            sets[own] = n_paired + standing * equate

    order = np.argsort(sets, kind="stable")[np.count_nonzero(sets < 0) :]
    numbers = np.full(len(keys), -1)
    numbers[order] = np.arange(len(order))
    by_unit = np.argsort(numbers[units], kind="stable")[np.count_nonzero(sets[units] < 0) :]
    rows, lengths, units = rows[by_unit], lengths[by_unit], numbers[units[by_unit]]
    second, sets = second[order], sets[order]
    if equate and len(rows):
        # A set's first lists are cut to the shortest of them, and so on while all have one.
        nth = np.arange(len(units)) - units.searchsorted(units)
        _, slots, holders = np.unique(sets[units] << 32 | nth, False, True, True)
        shortest = np.full(len(holders), lengths.max())
        np.minimum.at(shortest, slots, lengths)
        kept = holders[slots] == np.bincount(sets)[sets[units]]
        rows, lengths, units = rows[kept], shortest[slots][kept], units[kept]
    return Design(rows, lengths, units, second, sets, n_paired)
