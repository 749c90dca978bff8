"""Each compiled routine against its twin."""

import math
from itertools import combinations

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from pyfluency.networks import proximity
from pyfluency.networks.hierarchical import hierarchical
from pyfluency.networks.louvain import louvain
from pyfluency.networks.metrics import measure
from pyfluency.networks.planar import planar_subgraph
from pyfluency.networks.tmfg import triangulated
from pyfluency.networks.uinvite import Problem, likelihood
from pyfluency.networks.walks import Edges, Walks

from . import naive

SEEDS = st.integers(0, 10_000)


def word_lists(unique=True, shortest=1):
    """Lists of the numbers from 0 up, with none unused."""

    def renumbered(lists):
        words = sorted(set().union(*lists))
        return [[words.index(word) for word in said] for said in lists]

    said = st.lists(st.integers(0, 6), min_size=shortest, max_size=7, unique=unique)
    return st.lists(said, min_size=2, max_size=5).map(renumbered)


def walks_of(lists):
    starts, nodes = np.cumsum([0, *map(len, lists)]), np.concatenate(lists)
    return Walks(starts, nodes, np.arange(len(lists)), np.arange(nodes.max() + 1))


def edges_of(graph):
    return Edges.between(*np.array(list(graph.edges), np.int64).reshape(-1, 2).T)


def graph_of(edges, nodes):
    graph = nx.empty_graph(nodes)
    graph.add_edges_from((nodes[a], nodes[b]) for a, b in zip(edges.a, edges.b))
    return graph


def pairs(a, b, *_):
    return set(map(frozenset, zip(a, b)))


@given(word_lists())
def test_pathfinder_is_the_union_of_minimum_spanning_trees(lists):
    assert pairs(*proximity.pathfinder(walks_of(lists))) == naive.pathfinder(lists)


@given(word_lists(shortest=3), st.integers(1, 3), st.integers(1, 2), st.sampled_from([0.05, 0.9]))
def test_conceptual_edges_are_nearer_than_by_chance(lists, window, least, alpha):
    edges = proximity.conceptual(walks_of(lists), window, least, alpha)
    assert pairs(*edges) == naive.conceptual(lists, window, least, alpha)


@settings(max_examples=30)
@given(st.integers(2, 15), SEEDS)
def test_the_planar_filter_keeps_what_networkx_would(n, seed):
    edges = np.random.default_rng(seed).permutation(list(combinations(range(n), 2)))
    assert pairs(*planar_subgraph(*edges.T.copy(), n + 1)) == naive.planar_subgraph(edges)


@given(st.integers(4, 14), st.sampled_from([3, 1000]), SEEDS)
def test_tmfg_breaks_ties_by_face_and_then_by_word(n, levels, seed):
    similarity = np.random.default_rng(seed).integers(levels, size=(n, n)).astype(float)
    similarity += similarity.T
    assert pairs(*triangulated(similarity)) == naive.tmfg(similarity)


@settings(max_examples=25)
@given(st.sampled_from([3, 9, 64, 70]), st.floats(0.4, 3), SEEDS)
def test_metrics_are_those_of_networkx(n, edges_per_node, seed):
    graph = nx.gnm_random_graph(n, int(n * edges_per_node), seed)
    found, edges = measure(edges_of(graph), n, seed), edges_of(graph)
    paths = [d for _, own in nx.shortest_path_length(graph) for d in own.values() if d]
    assert (found.aspl, found.diameter) == (approx(np.mean(paths)), max(paths))
    assert found.n_components == nx.number_connected_components(graph)
    assert (found.density, found.clustering) == approx(
        (nx.density(graph), nx.average_clustering(graph))
    )
    assert found.betweenness == approx(np.mean([*nx.betweenness_centrality(graph).values()]))
    blocks = louvain(edges, n, seed)[0]
    communities = [np.flatnonzero(blocks == k) for k in set(blocks)]
    assert found.modularity == approx(nx.community.modularity(graph, communities))
    theirs = nx.community.louvain_communities(graph, seed=seed)
    assert found.modularity > nx.community.modularity(graph, theirs) - 0.07
    part = graph.subgraph(max(nx.connected_components(graph), key=len))
    size, degree, index = len(part), 2 * part.size() / len(part), math.nan
    if degree > 1:
        path = nx.average_shortest_path_length(part) * math.log(degree) / math.log(size)
        index = nx.average_clustering(part) * size / degree / path
    assert found.small_world == approx(index, nan_ok=True)


@given(word_lists(unique=False, shortest=3), st.booleans(), SEEDS)
def test_the_likelihood_is_that_of_an_absorbing_chain(lists, stationary, seed):
    walks = walks_of(lists)
    graph = nx.gnp_random_graph(len(walks.words), 0.8, seed)
    _, found, rate = likelihood(walks, edges_of(graph), stationary)
    if max(len(set(said)) for said in lists) == 1:
        assert math.isnan(found)
    elif math.isnan(rate):
        assert found == naive.walk_likelihood(lists, graph, 0.5, stationary) == -math.inf
    else:
        assert found == approx(naive.walk_likelihood(lists, graph, rate, stationary))
        for other in (0.05, 0.3, 0.9):
            assert found >= naive.walk_likelihood(lists, graph, other, stationary) - 1e-6


@settings(max_examples=50)
@given(word_lists(shortest=2) | word_lists(unique=False, shortest=4), st.booleans(), SEEDS)
def test_no_single_edge_improves_on_uinvite(lists, stationary, seed):
    lists = [*lists, [0, max(map(max, lists)) + 1]]
    walks = walks_of(lists)
    edges, found, rate = Problem(walks, stationary).fit(2, seed)
    graph = graph_of(edges, range(len(walks.words)))
    assert found == approx(naive.walk_likelihood(lists, graph, rate, stationary))
    for a, b in {pair for said in lists for pair in combinations(sorted(set(said)), 2)}:
        other = naive.toggled(graph, a, b)
        assert naive.walk_likelihood(lists, other, rate, stationary) <= found + 1e-6


@settings(max_examples=15)
@given(word_lists(shortest=2), SEEDS)
def test_no_single_edge_improves_a_persons_posterior(lists, seed):
    people = hierarchical(walks_of(lists), 2, True, seed, 1)
    graphs = [graph_of(fit.edges, own.words) for own, fit in zip(people.walks, people.fits)]

    def odds(a, b, among):
        votes = [graph.has_edge(a, b) for graph in among if a in graph and b in graph]
        return (1 + sum(votes)) / (0.5 * (2 + len(votes) - sum(votes)))

    for said, graph, fit in zip(lists, graphs, people.fits):
        assert fit.log_likelihood == approx(naive.walk_likelihood([said], graph))
        for a, b in combinations(said, 2):
            prior = math.log(odds(a, b, [other for other in graphs if other is not graph]))
            gain = naive.walk_likelihood([said], naive.toggled(graph, a, b)) - fit.log_likelihood
            assert gain + (-prior if graph.has_edge(a, b) else prior) < 1e-6
    assert pairs(*people.group) == {
        frozenset((a, b))
        for a, b in combinations(range(7), 2)
        if odds(a, b, graphs) > 1 and sum(graph.has_edge(a, b) for graph in graphs) > 1
    }
