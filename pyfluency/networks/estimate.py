"""From sequences to a network for everyone, or for each group."""

from typing import Any

import numpy as np

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.cautions import NO_STANDING, codes_of

from ..cohort.groups import Groups, people_of, rows_by, standard_order
from ..core.errors import InputError
from ..core.network_options import BY_SEARCH, GIVEN, NetworkOptions
from ..core.notices import Notice
from ..core.threads import Workers
from ..io.cells import as_array
from ..io.keys import codes
from ..scoring.sequences import Sequences
from . import proximity
from .given import read_given
from .hierarchical import FEWEST_PEOPLE, hierarchical
from .planar import planar
from .rows import Estimate, Found, described
from .tmfg import tmfg
from .uinvite import Problem, likelihood
from .walks import Edges, Walks

MAX_WORDS, MAX_PLANAR_WORDS = 5_000, 1_000


def walks_of(sequences: Sequences) -> Walks:
    people = people_of(sequences.lists).astype(np.int64)
    return Walks(sequences.starts, sequences.nodes, people, np.arange(len(sequences.words)))


def in_standard_order(sequences: Sequences) -> tuple[Walks, I64]:
    """All lists, and their order for what is drawn at random, so that the input's plays no part.

    People are numbered in that order.
    """
    walks, order = walks_of(sequences), standard_order(sequences.lists)
    people = np.empty_like(walks.people)
    people[order] = codes([as_array(walks.people[order])], len(order))
    return walks._replace(people=people), order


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
    if not len(walks.words):
        return Found(walks, None)
    match options.name:
        case "uinvite":
            fit = Problem(walks, options.stationary).fit(options.restarts, seed, threads)
            return Found(walks, fit.edges, fit)
        case "hierarchical" if len(np.unique(walks.people)) < FEWEST_PEOPLE:
            return Found(walks, None)
        case "hierarchical":
            people = hierarchical(walks, options.restarts, options.stationary, seed, threads)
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
    sequences: Sequences, options: NetworkOptions, groups: Groups | None, notices: list[Notice]
) -> list[Estimate]:
    """One for each group, or one for all lists."""
    check_usable(sequences)
    everyone, words = walks_of(sequences), sequences.words
    rows = rows_by(groups, sequences.lists)
    if options.name in BY_SEARCH:
        everyone, order = in_standard_order(sequences)
        ranks = order.argsort()
        rows = [own[ranks[own].argsort()] for own in rows]
    labels: list[Any] = groups.labels if groups else [None]
    said = everyone.lengths > 0
    parts = [everyone.take(each[said[each]]) for each in rows]
    if options.name == GIVEN:
        words, networks = read_given(options.given, sequences, groups, notices)
        found = [_measured(*each, options) for each in zip(parts, networks)]
    elif options.name == "hierarchical" and (groups is None or "participant" in groups.columns):
        used = np.concatenate(rows)
        found = _hierarchy(everyone.take(used[said[used]]), parts if groups else None, options)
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
    words, added = np.union1d(walks.words, nodes), not np.isin(walks.words, nodes).all()
    if not len(walks.words) and not len(nodes):
        return Found(walks, None)
    walks = with_nodes(
        walks._replace(nodes=words.searchsorted(walks.words)[walks.nodes], words=words), options
    )
    edges = Edges.between(words.searchsorted(a), words.searchsorted(b))
    return Found(walks, edges, likelihood(walks, edges, options.stationary), added)


def _hierarchy(walks: Walks, people: list[Walks] | None, options: NetworkOptions) -> list[Found]:
    """The network of the whole group, or else that of each of these people."""
    walks = with_nodes(walks, options)
    if len(np.unique(walks.people)) < FEWEST_PEOPLE:
        raise InputError("hierarchical needs the lists of several people. Give --method uinvite.")
    if people is None:
        return [find_edges(walks, options, options.seed, options.threads)]
    if sum(len(own.people) > 0 for own in people) > len(np.unique(walks.people)):
        raise InputError(
            "hierarchical gives one network for each person, and --by splits someone's lists. Give"
            " --by participant, or --method uinvite."
        )
    fitted = hierarchical(
        walks, options.restarts, options.stationary, options.seed, options.threads
    )
    found = {own.people[0]: Found(own, fit.edges, fit) for own, fit in zip(*fitted[:2])}
    return [found[own.people[0]] if len(own.people) else Found(own, None) for own in people]
