"""From sequences to a network for everyone, or for each group, with its row of metrics."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.cautions import NO_STANDING, codes_of

from ..cohort.sequences import Groups, people_of
from ..core.errors import InputError
from ..core.network_options import GIVEN, NetworkOptions
from ..core.threads import Workers
from ..scoring.sequences import Sequences
from . import proximity
from .given import read_given
from .hierarchical import FEWEST_PEOPLE, hierarchical
from .metrics import WHOLE, Metrics, measure
from .planar import planar
from .tmfg import FEWEST_WORDS, tmfg
from .uinvite import Fit, Problem, likelihood
from .walks import Edges, Walks

MAX_WORDS, MAX_PLANAR_WORDS = 5_000, 1_000
CAUTIONS = {
    "lists_left_out": "some lists were not given or could not be read, and are not in the network",
    "no_words": "there is no network, since no word was kept",
    "one_person": "there is no network, since the hierarchical method needs several people",
    "few_words": "there are under four words, so all pairs that were said together are linked",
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


def walks_of(sequences: Sequences) -> Walks:
    people = people_of(sequences.lists).astype(np.int64)
    return Walks(sequences.starts, sequences.nodes, people, np.arange(len(sequences.words)))


def with_nodes(walks: Walks, options: NetworkOptions) -> Walks:
    """With only the words that will be nodes."""
    walks = walks.said_by(options.min_people or (2 if options.name == "tmfg" else 1))
    most = MAX_PLANAR_WORDS if options.name == "planar" else MAX_WORDS
    if len(walks.words) > most:
        raise InputError(
            f"There are {len(walks.words):,} different words, and {options.name} takes {most:,}."
            " Keep the common ones with --min-people."
        )
    return walks


def find_edges(walks: Walks, options: NetworkOptions, seed: int, threads: int | None = 1) -> Found:
    stationary = options.start_node != "uniform"
    if not len(walks.words):
        return Found(walks, None)
    match options.name:
        case "uinvite":
            fit = Problem(walks, stationary).fit(options.restarts, seed, threads)
            return Found(walks, fit.edges, fit)
        case "hierarchical" if len(np.unique(walks.people)) < FEWEST_PEOPLE:
            return Found(walks, None)
        case "hierarchical":
            people = hierarchical(walks, options.restarts, stationary, seed, threads)
            return Found(walks, people.group)
        case "conceptual":
            settings = {name: getattr(options, name) for name in ("window", "min_lists", "alpha")}
            given = {name: value for name, value in settings.items() if value is not None}
            return Found(walks, proximity.conceptual(walks, **given))
        case "planar":
            return Found(walks, planar(walks, seed))
        case "tmfg":
            return Found(walks, tmfg(walks))
    return Found(walks, getattr(proximity, options.name)(walks))


def check_usable(sequences: Sequences) -> None:
    if not len(sequences.nodes):
        found = codes_of(np.bitwise_or.reduce(sequences.cautions) & NO_STANDING)
        raise InputError(
            f"{sequences.lists.source}: no list has a word to use{f' ({found})' * bool(found)}."
            " Check --task and --language, or give --responses typed to use no lexicon."
        )


def estimates(
    sequences: Sequences, options: NetworkOptions, groups: Groups | None
) -> list[Estimate]:
    """One for each group, or one for all lists."""
    check_usable(sequences)
    everyone, words = walks_of(sequences), sequences.words
    rows = groups.rows() if groups else [np.arange(len(sequences.lists))]
    labels: list[Any] = groups.labels if groups else [None]
    said = everyone.lengths > 0
    parts = [everyone.take(each[said[each]]) for each in rows]
    if options.name == GIVEN:
        words, networks = read_given(options.given, sequences, groups)
        found = [_measured(*each, options) for each in zip(parts, networks)]
    elif options.name == "hierarchical" and (groups is None or groups.column == "participant"):
        found = _hierarchy(everyone.take(np.flatnonzero(said)), parts if groups else None, options)
    elif groups is None:
        found = [find_edges(with_nodes(parts[0], options), options, options.seed, options.threads)]
    else:
        parts = [with_nodes(each, options) for each in parts]
        with Workers(options.threads) as workers:
            found = list(workers.in_order(lambda w: find_edges(w, options, options.seed), parts))
    return [
        described(label, each, words, sequences, own, options)
        for label, each, own in zip(labels, found, rows)
    ]


def _measured(walks: Walks, given: tuple[I64, I64, I64], options: NetworkOptions) -> Found:
    """`given` has the numbers of a network's words, and of its edges' ends."""
    nodes, a, b = given
    words = np.union1d(walks.words, nodes)
    walks = with_nodes(
        walks._replace(nodes=words.searchsorted(walks.words)[walks.nodes], words=words), options
    )
    edges = Edges.between(words.searchsorted(a), words.searchsorted(b))
    return Found(walks, edges, likelihood(walks, edges, options.start_node != "uniform"))


def _hierarchy(walks: Walks, people: list[Walks] | None, options: NetworkOptions) -> list[Found]:
    """The network of the whole group, or else that of each of these people."""
    walks = with_nodes(walks, options)
    if len(np.unique(walks.people)) < FEWEST_PEOPLE:
        raise InputError("hierarchical needs the lists of several people. Give --method uinvite.")
    if people is None:
        return [find_edges(walks, options, options.seed, options.threads)]
    stationary = options.start_node != "uniform"
    fitted = hierarchical(walks, options.restarts, stationary, options.seed, options.threads)
    found = {own.people[0]: Found(own, fit.edges, fit) for own, fit in zip(*fitted[:2])}
    return [found[own.people[0]] if len(own.people) else Found(own, None) for own in people]


def described(
    label: str | None,
    found: Found,
    words: list[str],
    sequences: Sequences,
    rows: I64,
    options: NetworkOptions,
) -> Estimate:
    """`rows` are all the lists of the group, used or not."""
    walks, edges, fit = found
    bits = sequences.cautions[rows]
    out, n = bits & NO_STANDING != 0, len(walks.words)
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
    holds = {
        "lists_left_out": out.any(),
        "no_words": not n,
        "one_person": n and edges is None,
        "few_words": options.name == "tmfg" and 0 < n < FEWEST_WORDS,
        "no_edges": metrics.n_edges == 0,
        "disconnected": metrics.n_edges > 0 and metrics.n_components > 1,
        "rate_at_limit": row["repetition_rate"] > 0.99,
        "impossible": fitted == -math.inf,
    }
    own = codes_of(int(np.bitwise_or.reduce(bits if out.all() else bits[~out])))
    row["cautions"] = ";".join(filter(None, [own, *filter(holds.get, CAUTIONS)]))
    edges = Edges(walks.nodes[:0], walks.nodes[:0]) if edges is None else edges
    return Estimate(label, [words[k] for k in walks.words.tolist()], walks, edges, row)


def _labelled(groups: Groups | None, labels: Iterable[Any], columns: dict[str, Any]) -> pa.Table:
    first = {groups.heading(columns): pa.array(labels, pa.string())} if groups else {}
    return pa.table(first | columns)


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
    return _labelled(groups, (net.label for net in networks for _ in net.edges.a), columns)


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
    return _labelled(groups, (net.label for net in networks), columns)
