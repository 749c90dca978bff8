"""Whether two groups' networks differ by more than they do when people swap groups."""

import logging
import math
import time
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import F64, I64

from ..cohort.columns import FEWEST_PEOPLE
from ..cohort.groups import Groups
from ..core.errors import InputError
from ..core.network_options import BY_OVERLAP, BY_SEARCH, GIVEN, ComparisonOptions, NetworkOptions
from ..core.notices import Notice, counted, listed
from ..core.options import Names
from ..core.threads import Workers
from ..scoring.sequences import Sequences
from .estimate import check_usable, find_edges, in_standard_order, with_nodes
from .matching import Design, design
from .metrics import measure
from .rows import Estimate, Found, described
from .walks import Walks

TESTED = ("aspl", "clustering", "modularity")
PERMUTATIONS, AT_ONCE = 1_000, 10
ENOUGH_PEOPLE, LITTLE, TIED = 10, 0.25, 1e-9
MAX_LISTS = 20_000
CAUTIONS = {
    "undefined": "a network has no edge, so there is no test",
    "some_undefined": "permutations in which a network has no edge were passed over",
    "few_people": "a group has under ten people, so that only a large difference can show",
    "little_kept": "equating kept under a quarter of the words, so the test sees little of them",
    "paired": "some people are in both groups, and only their own lists were swapped",
    "not_equated": "the groups' lists were not equated, so a difference may be one of length alone",
    "no_group": "lists with a blank label were left out",
}


class Compared(NamedTuple):
    """`tests` has a row for each of TESTED."""

    networks: list[Estimate]
    tests: list[dict[str, Any]]
    permutations: int
    notices: list[Notice]

    def table(self) -> pa.Table:
        columns = {name: [row[name] for row in self.tests] for name in self.tests[0]}
        text = ("metric", "first", "second", "cautions")
        kinds = {name: pa.string() if name in text else pa.float64() for name in columns}
        return pa.table(columns, pa.schema(kinds))


def _sides(groups: Groups, wanted: Names, source: str) -> tuple[list[str], I64]:
    """The two labels, and each list's place among them or -1."""
    labels, count = listed(sorted(groups.labels)), len(groups.labels)
    if wanted is None and count != 2:
        raise InputError(
            f'{source}: "{groups.column}" has {counted(count, "group")}: {labels}. A'
            " comparison is of two. Name another column, or two of its labels with --between A,B."
        )
    chosen = [*map(groups.find, wanted or sorted(groups.labels, key=str.casefold))]
    if min(chosen) < 0 or chosen[0] == chosen[1]:
        raise InputError(
            f'{source}: give --between two of the labels of "{groups.column}": {labels}.'
        )
    sides = np.select([groups.numbers == number for number in chosen], [0, 1], -1)
    return [groups.labels[number] for number in chosen], sides


def _networks(walks: Walks, plan: Design, options: NetworkOptions, seed: int) -> list[Found]:
    second = plan.second[plan.units]
    parts = [walks.take(plan.rows[own], plan.lengths[own]) for own in (~second, second)]
    parts = [with_nodes(part, options) for part in parts]
    if options.name in BY_OVERLAP:
        # Their edges are fixed at 3n - 6, so both get the same words.
        common = np.bincount(np.concatenate([part.words for part in parts])) == 2
        parts = [part.keeping(common[part.words][part.nodes]) for part in parts]
    return [find_edges(part, options, seed) for part in parts]


def _values(found: Found, seed: int) -> list[float]:
    if found.edges is None:
        return [math.nan] * len(TESTED)
    metrics = measure(found.edges, len(found.walks.words), seed)
    return [getattr(metrics, name) for name in TESTED]


def _permuted(walks: Walks, plan: Design, options: NetworkOptions, count: int, equate: bool) -> F64:
    """[permutation, metric]: the first group's value less the second's.

    Each permutation is equated afresh. Swapping only lists of equal length would leave out how
    far the groups' fluency differs by chance, which shows in the words too, and make p too small.
    """

    def differences(first: int) -> list[F64]:
        random, found = np.random.default_rng([options.seed, first + 1]), []
        for seed in random.integers(2**31, size=min(AT_ONCE, count - first)).tolist():
            own = plan.shuffled(random)
            a, b = _networks(walks, own.equated(random) if equate else own, options, seed)
            found.append(np.subtract(_values(a, seed), _values(b, seed)))
        return found

    start, rows = time.perf_counter(), differences(0)
    if (seconds := (time.perf_counter() - start) * count / AT_ONCE) > 90:
        logging.getLogger("pyfluency").info(
            "The permutations will take about %.0f minutes of one core.", seconds / 60
        )
    # Quick methods spend their time in Python, where threads only wait for each other.
    slow = options.name in ("planar", *BY_SEARCH) or len(walks.words) > 500
    with Workers(options.threads if slow else 1) as workers:
        for more in workers.in_order(differences, range(AT_ONCE, count, AT_ONCE)):
            rows += more
    return np.array(rows)


def p_values(observed: F64, permuted: F64, balanced: bool) -> tuple[F64, F64, F64]:
    """For each metric: the difference to expect, its two-sided p, and p adjusted for all of them.

    The observed difference counts as a permutation. The adjustment is Westfall and Young's max-T.
    """
    both = np.vstack([observed, permuted])
    known = ~np.isnan(both) & ~np.isnan(observed)
    counts = np.where(known[0], known.sum(axis=0), np.nan)
    expected = np.where(known, both, 0).sum(axis=0) / counts * (not balanced) + 0.0
    distances = np.where(known, np.abs(both - expected), 0)
    spread = np.sqrt((distances**2).sum(axis=0) / counts)
    scores = np.where(known, distances / np.maximum(spread, TIED), -np.inf)
    p = (scores >= scores[0] - TIED).sum(axis=0) / counts
    return expected, p, (scores.max(axis=1)[:, None] >= scores[0] - TIED).sum(axis=0) / counts


def compared(
    sequences: Sequences, groups: Groups, options: NetworkOptions, asked: ComparisonOptions
) -> Compared:
    source = sequences.lists.source
    if options.name == GIVEN:
        raise InputError("--compare estimates its own networks. Leave out --given.")
    check_usable(sequences)
    if options.name in BY_SEARCH:
        options = replace(options, restarts=options.restarts or 1)
    labels, sides = _sides(groups, asked.between, source)
    everyone, order = in_standard_order(sequences)
    everyone = everyone.take(order)
    plan = design(everyone, sides[order])
    sizes = np.bincount(plan.second, minlength=2)
    if sizes.min() < FEWEST_PEOPLE:
        raise InputError(
            f"{source}: {labels[0]} and {labels[1]} have {sizes[0]} and {sizes[1]} people whose"
            f" lists can be compared, and a test needs {FEWEST_PEOPLE} in each. Add people, or"
            " describe the groups with --by."
        )
    if len(plan.rows) > MAX_LISTS:
        raise InputError(f"{source}: a comparison takes up to {MAX_LISTS:,} lists. Give a sample.")
    whole = plan
    if equate := not asked.whole_lists:
        plan = plan.equated(np.random.default_rng(options.seed)).capped()
    found = _networks(everyone, plan, options, options.seed)
    networks = [
        described(label, own, sequences.words, sequences, np.flatnonzero(sides == side), options)
        for side, (label, own) in enumerate(zip(labels, found))
    ]
    values = np.array([[net.row[name] for name in TESTED] for net in networks])
    observed, count = values[0] - values[1], asked.permutations or PERMUTATIONS
    defined = np.isfinite(observed).any()
    permuted = _permuted(everyone, plan, options, count, equate) if defined else values[:0]
    expected, p, adjusted = p_values(observed, permuted, plan.balanced)

    theirs = ";".join(net.row["cautions"] for net in networks).split(";")
    tests = []
    for k, name in enumerate(TESTED):
        holds = {
            "undefined": np.isnan(observed[k]),
            "some_undefined": np.isnan(permuted[:, k]).any(),
            "few_people": sizes.min() < ENOUGH_PEOPLE,
            "little_kept": plan.lengths.sum() < LITTLE * whole.lengths.sum(),
            "paired": plan.n_paired,
            "not_equated": asked.whole_lists,
            "no_group": (groups.numbers < 0).any(),
        }
        numbers = {
            "first_value": values[0, k],
            "second_value": values[1, k],
            "expected": expected[k],
            "difference": observed[k] - expected[k],
            "p": p[k],
            "p_adjusted": adjusted[k],
        }
        codes = dict.fromkeys(filter(None, [*filter(holds.get, CAUTIONS), *theirs]))
        row: dict[str, Any] = {"metric": name, "first": labels[0], "second": labels[1]}
        row |= {key: None if np.isnan(value) else float(value) for key, value in numbers.items()}
        tests.append(row | {"cautions": ";".join(codes) or None})
    return Compared(networks, tests, count, _notices(sequences, groups, sides, whole, plan))


def _notices(
    sequences: Sequences, groups: Groups, sides: I64, whole: Design, plan: Design
) -> list[Notice]:
    """`whole` is the design before equating."""
    notices = []
    if others := int(np.count_nonzero((sides < 0) & (groups.numbers >= 0))):
        notices.append(
            Notice("other_groups", f"Left out {counted(others, 'list')} of other groups.")
        )
    if plan.n_paired:
        words = f"Paired {counted(plan.n_paired, 'participant')} whose lists are in both groups."
        notices.append(Notice("paired", words))
    if lone := int(np.count_nonzero(np.diff(sequences.starts)[sides >= 0])) - len(whole.rows):
        words = f"Left out {counted(lone, 'list')} of people with none in the other group."
        notices.append(Notice("unpaired", words))
    if plan.lengths.sum() < whole.lengths.sum():
        words = (
            f"Equating the groups kept {len(plan.rows):,} of {counted(len(whole.rows), 'list')} and"
            f" {plan.lengths.sum():,} of {counted(whole.lengths.sum(), 'word')}."
        )
        notices.append(Notice("equated", words))
    return notices
