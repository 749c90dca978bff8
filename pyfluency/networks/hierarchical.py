"""Hierarchical U-INVITE: each person's network is refitted under a prior from everyone else's."""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I32

from ..core.threads import Workers
from .uinvite import Fit, Problem
from .walks import Edges, Walks

FEWEST_PEOPLE = 2


class People(NamedTuple):
    """Each person's lists and fit, and the edges that the group as a whole makes likely."""

    walks: list[Walks]
    fits: list[Fit]
    group: Edges


def _odds(presences: I32, chances: I32) -> F64:
    """Zemla and Austerweil's prior, b / (a / 2 + b) with a = 2 + absences and b = 1 + presences."""
    return (1 + presences) / (1 + (chances - presences) / 2)


def hierarchical(
    walks: Walks, restarts: int | None, stationary: bool, seed: int, threads: int | None
) -> People:
    """People come in the order of their numbers.

    The prior is that of an urn, so each change raises one joint posterior and the rounds end.
    """
    order = np.argsort(walks.people, kind="stable")
    local = walks._replace(words=np.arange(len(walks.words)))
    rows = np.split(order, np.flatnonzero(np.diff(walks.people[order])) + 1)
    own = [local.take(each) for each in rows]
    problems = [Problem(each, stationary) for each in own]
    with Workers(threads) as workers:
        fits = list(workers.in_order(lambda problem: problem.fit(restarts, seed), problems))

    # A person has a say on the pairs of the words that their walks reach.
    reached = [np.diff(problem.paths.mention_starts) > 0 for problem in problems]
    pairs = [Edges.where(np.outer(each, each)) for each in reached]
    chances, presences = np.zeros((2, len(walks.words), len(walks.words)), np.int32)

    def count(totals: I32, person: int, edges: Edges, by: int) -> None:
        totals[own[person].words[edges.a], own[person].words[edges.b]] += by

    for person, fit in enumerate(fits):
        count(chances, person, pairs[person], 1)
        count(presences, person, fit.edges, 1)
    random, changed = np.random.default_rng(seed), True
    while changed:
        changed = False
        for person in random.permutation(np.flatnonzero([p.work for p in problems])):
            count(presences, person, fits[person].edges, -1)
            cells = own[person].words[pairs[person].a], own[person].words[pairs[person].b]
            odds = _odds(presences[cells], chances[cells] - 1)
            edges, _, rate = fits[person]
            fits[person], toggles = problems[person].search(
                edges, rate, int(random.integers(2**31)), pairs[person]._replace(weights=odds)
            )
            count(presences, person, fits[person].edges, 1)
            changed |= toggles > 0
    a, b = np.divmod(np.flatnonzero(presences >= FEWEST_PEOPLE), max(len(walks.words), 1))
    odds = _odds(presences[a, b], chances[a, b])
    group = Edges(a[odds > 1], b[odds > 1], (odds / (1 + odds))[odds > 1])
    return People([each._replace(words=walks.words[each.words]) for each in own], fits, group)
