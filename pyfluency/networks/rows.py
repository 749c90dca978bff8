"""A network with its row of counts, metrics and cautions, and the tables of several."""

import math
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.cautions import NO_STANDING

from ..cohort.groups import Groups, labelled
from ..core.network_options import BY_OVERLAP, GIVEN, NetworkOptions
from ..scoring.sequences import Sequences
from .metrics import WHOLE, Metrics, measure
from .tmfg import FEWEST_WORDS
from .uinvite import Fit
from .walks import Edges, Walks

ENOUGH_LISTS = 10  # for correlations and cosines to take more than a few values
CAUTIONS = {
    "lists_left_out": "some lists were not given or could not be read, and are not in the network",
    "no_words": "there is no network, since no word was kept",
    "one_person": "there is no network, since the hierarchical method needs several people",
    "one_list": "the network is of one list, so its metrics tell little but that list's length",
    "many_ties": "words are compared over under ten lists or people, so ties decide many edges",
    "few_words": "there are under four words, so all pairs that were said together are linked",
    "words_added": "the given network lacks words of the lists, which count as nodes with no edge",
    "no_edges": "the method found no edge",
    "disconnected": "some words have no path between them, and paths are averaged over the rest",
    "rate_at_limit": "every step is taken as spoken, so the rate of repetition tells nothing",
    "impossible": "a walk on this network cannot give these lists, so there is no likelihood",
}


class Estimate(NamedTuple):
    """A network whose node `k` is `words[k]`. `row` has its counts, metrics and cautions."""

    label: str | None
    words: list[str]
    walks: Walks
    edges: Edges
    row: dict[str, Any]


class Found(NamedTuple):
    walks: Walks
    edges: Edges | None
    fit: Fit | None = None
    words_added: bool = False  # to a given network


def described(
    label: str | None,
    found: Found,
    words: list[str],
    sequences: Sequences,
    rows: I64,
    options: NetworkOptions,
) -> Estimate:
    """`rows` are all the lists of the group, used or not."""
    walks, edges, fit, words_added = found
    n = len(walks.words)
    metrics = Metrics() if edges is None else measure(edges, n, options.seed)
    row: dict[str, Any] = {
        "task": sequences.task,
        "method": options.name,
        "n_people": len(set(walks.people.tolist())),
        "n_lists": len(walks.people),
        "n_lists_left_out": len(rows) - len(walks.people),
        "n_responses": len(walks.nodes),
        **metrics._asdict(),
    }
    fitted = fit.log_likelihood if fit else math.nan
    row["log_likelihood"] = fitted if fitted > -math.inf else math.nan
    row["repetition_rate"] = fit.rate if fit and sequences.has_repetitions else math.nan
    samples = len((walks.by_person() if options.name == "tmfg" else walks).people)
    estimated = options.name != GIVEN and metrics.n_edges > 0
    holds = {
        "lists_left_out": (sequences.cautions[rows] & NO_STANDING).any(),
        "no_words": not n,
        "one_person": n and edges is None,
        "one_list": estimated and row["n_lists"] == 1,
        "many_ties": estimated and options.name in BY_OVERLAP and samples < ENOUGH_LISTS,
        "few_words": options.name == "tmfg" and 0 < n < FEWEST_WORDS,
        "words_added": words_added,
        "no_edges": metrics.n_edges == 0,
        "disconnected": metrics.n_edges > 0 and metrics.n_components > 1,
        "rate_at_limit": row["repetition_rate"] > 0.99,
        "impossible": fitted == -math.inf,
    }
    own = sequences.cautions_of(rows)
    row["cautions"] = ";".join(filter(None, [own, *filter(holds.get, CAUTIONS)]))
    edges = Edges(walks.nodes[:0], walks.nodes[:0]) if edges is None else edges
    return Estimate(label, [words[k] for k in walks.words.tolist()], walks, edges, row)


def edge_table(networks: list[Estimate], groups: Groups | None) -> pa.Table:
    columns: dict[str, Any] = {
        end: pa.array(
            [net.words[k] for net in networks for k in getattr(net.edges, end).tolist()],
            pa.string(),
        )
        for end in "ab"
    }
    if weights := [net.edges.weights for net in networks if net.edges.weights is not None]:
        columns["weight"] = np.concatenate(weights)
    return labelled(pa.table(columns), groups, (net.label for net in networks for _ in net.edges.a))


def metric_table(networks: list[Estimate], groups: Groups | None) -> pa.Table:
    columns = {}
    for name in networks[0].row:
        values = [net.row[name] for net in networks]
        if name in ("task", "method", "cautions"):
            columns[name] = pa.array([value or None for value in values], pa.string())
        else:
            whole = name in WHOLE or name.startswith("n_")
            columns[name] = pa.array(
                values, pa.int64() if whole else pa.float64(), from_pandas=True
            )
    return labelled(pa.table(columns), groups, (net.label for net in networks))
