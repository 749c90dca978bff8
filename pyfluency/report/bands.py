"""The clusters of a list as stretches of its words, read back from the audit trail."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple


class Band(NamedTuple):
    """The words from `first` to `last`, counted from 0, and what they have in common."""

    first: int
    last: int
    label: str


def bands(
    starts: Sequence[int | None], sets: Sequence[frozenset[str]], named: Callable[[str], str] = str
) -> Iterator[Band]:
    """A band for each cluster, given each word's `cluster_start` and subcategories."""
    for start, last in {start: last for last, start in enumerate(starts) if start}.items():
        own = [sets[i] for i in range(start - 1, last + 1) if starts[i]]
        shared = frozenset.intersection(*own)
        # A fluid cluster is a chain, whose ends may have nothing in common.
        links = (min(a & b, default="") for a, b in pairwise(own))
        label = (", " if shared else " → ").join(dict.fromkeys(map(named, sorted(shared) or links)))
        yield Band(start - 1, last, label if len(own) > 1 else "")
