"""Slow and obvious twins, straight from the definitions. Nothing here imports the product."""

import math
from fractions import Fraction
from itertools import combinations

import networkx as nx
import numpy as np
from scipy.stats import beta


def pairs(edges):
    return set(map(frozenset, zip(edges["a"], edges["b"])))


def walk_likelihood(lists, graph, rate=0.0, stationary=True):
    """Each next word is where an absorbing Markov chain ends."""
    total, degree = 0.0, graph.degree
    for said in (said for said in lists if len(set(said)) > 1):
        while said[0] == said[1]:
            said = said[1:]
        if not degree[said[0]]:
            return -math.inf
        total += math.log(degree[said[0]] / (2 * graph.size()) if stationary else 1 / len(graph))
        for k in range(1, len(said)):
            seen, word = list(dict.fromkeys(said[:k])), said[k]
            if not any(graph.has_edge(other, word) for other in seen):
                return -math.inf
            moves = np.array(
                [[graph.has_edge(a, b) / degree[a] for b in [*seen, word]] for a in seen]
            )
            ends = np.linalg.solve(np.eye(len(seen)) - (1 - rate) * moves[:, :-1], moves[:, -1])
            total += math.log(ends[seen.index(said[k - 1])] * (rate if word in seen else 1))
    return total


def toggled(graph, a, b):
    other = graph.copy()
    (other.remove_edge if graph.has_edge(a, b) else other.add_edge)(a, b)
    return other


def pathfinder(lists):
    """An edge stays unless shorter ones join its ends."""
    distances = {}
    for a, b in combinations(sorted(set().union(*lists)), 2):
        gaps = [Fraction(abs(s.index(a) - s.index(b)), len(s)) for s in lists if a in s and b in s]
        if gaps:
            distances[a, b] = sum(gaps) * len(lists) / len(gaps) ** 2
    kept = set()
    for (a, b), distance in distances.items():
        shorter = nx.Graph([pair for pair, other in distances.items() if other < distance])
        if not (a in shorter and b in shorter and nx.has_path(shorter, a, b)):
            kept.add(frozenset((a, b)))
    return kept


def conceptual(lists, window, least, alpha):
    n, length, kept = len(lists), np.mean([len(s) for s in lists]), set()
    for a, b in combinations(set().union(*lists), 2):
        near = sum(a in s and b in s and abs(s.index(a) - s.index(b)) <= window for s in lists)
        if near >= least:
            chance = sum(a in s for s in lists) * sum(b in s for s in lists) / n**2
            chance *= 2 * (window * length - window * (window + 1) / 2) / (length * (length - 1))
            if chance < beta.ppf(alpha / 2, near, n - near + 1):
                kept.add(frozenset((a, b)))
    return kept


def planar_subgraph(edges):
    graph = nx.Graph()
    for a, b in edges:
        graph.add_edge(a, b)
        if not nx.is_planar(graph):
            graph.remove_edge(a, b)
    return set(map(frozenset, graph.edges))


def tmfg(similarity):
    strengths = [sum(s for s in row if s > similarity.mean()) for row in similarity]
    ranked = sorted(range(len(similarity)), key=lambda word: -strengths[word])
    faces, unused = list(combinations(ranked[:4], 3)), sorted(ranked[4:])
    edges = set(map(frozenset, combinations(ranked[:4], 2)))
    while unused:
        choices = [(face, word) for face in range(len(faces)) for word in unused]
        face, word = max(choices, key=lambda c: sum(similarity[v, c[1]] for v in faces[c[0]]))
        x, y, z = faces[face]
        edges |= {frozenset((v, word)) for v in (x, y, z)}
        faces[face] = x, y, word
        faces += [(x, z, word), (y, z, word)]
        unused.remove(word)
    return edges


def foraging_likelihood(said, switches, model, betas, frequency, semantic, phonological):
    within, at_switch = {
        "static": ("s", "s"),
        "dynamic": ("s", ""),
        "pstatic": ("sp", "sp"),
        "pdynamic_local": ("sp", ""),
        "pdynamic_global": ("sp", "p"),
        "pdynamic_switch": ("s", "p"),
    }[model]
    total = 0.0
    for k, word in enumerate(said):
        weights, cues = (
            frequency ** betas[0],
            "" if k == 0 else at_switch if switches[k] else within,
        )
        for cue, matrix, weight in zip("sp", (semantic, phonological), betas[1:]):
            if cue in cues:
                weights = weights * np.where(matrix > 0, matrix, 0.0001)[said[k - 1]] ** weight
        total += math.log(weights[word] / weights.sum())
    return total
