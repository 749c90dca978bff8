"""Networks from how near each other words are said. The definitions are SNAFU's."""

import numpy as np

from .walks import Edges, Walks

TIED = 1e-12  # Sums of fractions that are equal may differ by rounding.


def first_edge(walks: Walks) -> Edges:
    """Each list's first two words."""
    firsts = walks.starts[:-1][walks.lengths > 1]
    return Edges.between(walks.nodes[firsts], walks.nodes[firsts + 1])


def naive_walk(walks: Walks) -> Edges:
    """All neighbours."""
    owners = walks.owners
    within = owners[1:] == owners[:-1]
    return Edges.between(walks.nodes[:-1][within], walks.nodes[1:][within])


def pathfinder(walks: Walks) -> Edges:
    """The union of the minimum spanning trees of Chan's distance, which is the weight."""
    from scipy.cluster.hierarchy import cophenet, single
    from scipy.spatial.distance import squareform

    if len(walks.words) < 2:
        return Edges.where(np.zeros((0, 0), bool), np.zeros((0, 0)))
    n_lists, shared = len(walks.people), walks.together()
    distances = walks.together(gaps=True) * n_lists / np.maximum(shared, 1) ** 2
    pairs = squareform(np.where(shared > 0, distances, 2.0 * n_lists), checks=False)
    # Single linkage joins two words at the longest step of the best path between them.
    on_a_tree = squareform(pairs <= cophenet(single(pairs)) * (1 + TIED))
    return Edges.where(on_a_tree & (shared > 0), distances)


def conceptual(walks: Walks, window: int = 2, min_lists: int = 2, alpha: float = 0.05) -> Edges:
    """Pairs that are near in more lists than by chance (Goñi). The weight is that count."""
    from scipy.special import betaincinv

    counts = walks.together(window)
    edges, n_lists = Edges.where(counts >= min_lists, counts), len(walks.people)
    if not len(edges.a):
        return edges
    length, shares = len(walks.nodes) / n_lists, counts.diagonal() / n_lists
    reach = min(window, length)  # Past that the formula would fall again, though all are near.
    near = reach * (2 * length - reach - 1) / (length * (length - 1))
    found, which = np.unique(counts[edges.a, edges.b], return_inverse=True)
    least = betaincinv(found, n_lists - found + 1, alpha / 2)[which]
    kept = (shares[edges.a] * shares[edges.b] * near < least) | (alpha == 1)
    return Edges.between(edges.a[kept], edges.b[kept], counts)
