"""U-INVITE (Zemla & Austerweil): the network under which censored random walks are likeliest."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..core.errors import InputError
from ..core.threads import Workers
from .censored import Paths, climb, factorize, paths_of, repetitions_in, state_of, total
from .proximity import conceptual, naive_walk
from .walks import Edges, Walks

MAX_LISTS, MAX_LENGTH, MAX_RESPONSES = 2_000, 300, 100_000
LOWEST_RATE, HIGHEST_RATE = 1e-6, 0.999
# A search costs about the sum of the cubes of the lists' lengths.
EFFORT, FEWEST_RESTARTS, MOST_RESTARTS = 1_000_000, 4, 64
CELLS_AT_ONCE = 1_000_000


class Fit(NamedTuple):
    """`rate` is the chance that a word is said again when the walk returns to it."""

    edges: Edges
    log_likelihood: float
    rate: float


def _likelihood(paths: Paths, edges: Edges, rate: float, stationary: bool) -> float:
    state = state_of(paths, edges, rate, stationary)
    return total(paths, state) if factorize(paths, state, False) else -math.inf


def _best_rate(parts: list[Paths], edges: Edges, stationary: bool) -> Fit:
    def at(rate: float) -> float:
        return sum(_likelihood(paths, edges, rate, stationary) for paths in parts)

    if not any(map(repetitions_in, parts)):
        return Fit(edges, at(0.0), 0.0)
    if at(0.5) == -math.inf:
        return Fit(edges, -math.inf, math.nan)
    from scipy.optimize import minimize_scalar

    bounds = math.log(LOWEST_RATE), math.log(HIGHEST_RATE)
    found = minimize_scalar(lambda log: -at(math.exp(log)), bounds=bounds, method="bounded")
    return Fit(edges, float(-found.fun), math.exp(found.x))


def likelihood(walks: Walks, edges: Edges, stationary: bool) -> Fit:
    """Of any network, at its best rate. NaN if no list has two different words."""
    batches = np.cumsum(walks.lengths**2) // CELLS_AT_ONCE
    bounds, parts = [*np.flatnonzero(np.diff(batches, prepend=-1)), len(batches)], []
    for first, end in pairwise(bounds):
        starts = walks.starts[first : end + 1]
        people, nodes = walks.people[first:end], walks.nodes[starts[0] : starts[-1]]
        parts.append(paths_of(Walks(starts - starts[0], nodes, people, walks.words)))
    parts = [paths for paths in parts if len(paths.ranks)]
    return _best_rate(parts, edges, stationary) if parts else Fit(edges, math.nan, math.nan)


class Problem:
    """One network's lists, made ready for any number of searches."""

    def __init__(self, walks: Walks, stationary: bool) -> None:
        lengths = walks.lengths.tolist() or [0]
        if len(lengths) > MAX_LISTS or max(lengths) > MAX_LENGTH or sum(lengths) > MAX_RESPONSES:
            raise InputError(
                f"For one network U-INVITE takes {MAX_LISTS:,} lists of up to {MAX_LENGTH} words,"
                f" and {MAX_RESPONSES:,} in all. Split them with --by, or give --method naive_walk."
            )
        self.walks, self.paths, self.stationary = walks, paths_of(walks), stationary
        # Only the lists' words matter here, and not whose they are.
        people = self.paths.slot_starts[1:]
        self.distinct = Walks(self.paths.slot_starts, self.paths.slot_nodes, people, walks.words)
        # Without a prior, an edge between words that share no list never helps.
        self.pairs = Edges.where(self.distinct.together() > 0)

    @property
    def work(self) -> int:
        return int((self.distinct.lengths**3).sum())

    def search(
        self, edges: Edges, rate: float, seed: int, pairs: Edges | None = None
    ) -> tuple[Fit, int]:
        """The optimum that a start leads to, and its toggles. `pairs` may have prior odds."""
        a, b, weights = pairs or self.pairs
        odds, toggles = np.ones(len(a)) if weights is None else weights, 0
        while True:
            state = state_of(self.paths, edges, rate, self.stationary)
            factorize(self.paths, state, True)
            more = climb(self.paths, state, a, b, odds, np.arange(len(a)), seed + toggles)
            edges, toggles = Edges.where(state.linked), toggles + more
            fit = Fit(edges, total(self.paths, state), rate)
            if not (more and rate):
                return fit, toggles
            refit = _best_rate([self.paths], edges, self.stationary)
            rate = max(fit, refit, key=lambda each: each.log_likelihood).rate

    def repaired(self, edges: Edges) -> Fit:
        """With, list by list, an edge for each step that would be impossible."""
        state = state_of(self.paths, edges, 0.5 * bool(repetitions_in(self.paths)), self.stationary)
        factorize(self.paths, state, True)
        return _best_rate([self.paths], Edges.where(state.linked), self.stationary)

    def fit(self, restarts: int | None, seed: int, threads: int | None = 1) -> Fit:
        """The best of searches from the naive walk and the conceptual network, in turn."""
        if not self.work:
            return Fit(self.pairs, math.nan, math.nan)
        count = restarts or min(max(EFFORT // self.work, FEWEST_RESTARTS), MOST_RESTARTS)
        starts = [self.repaired(naive_walk(self.walks))]
        if count > 1:
            starts.append(self.repaired(conceptual(self.distinct)))
        seeds = np.random.default_rng(seed).integers(2**31, size=count).tolist()

        def restart(k: int) -> Fit:
            return self.search(starts[k % 2].edges, starts[k % 2].rate, seeds[k])[0]

        with Workers(threads) as workers:
            fits = workers.in_order(restart, range(count))
            return max(fits, key=lambda fit: fit.log_likelihood)
