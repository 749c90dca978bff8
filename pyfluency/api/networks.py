"""Semantic networks, and comparisons of two groups' networks."""

from typing import Any, overload

from ..cohort.sequences import read_sequences
from ..core.errors import InputError
from ..core.keywords import typed
from ..core.network_options import ComparisonOptions, NetworkOptions, SequenceOptions
from ..core.notices import Notice, tell
from ..core.options import Names
from ..io.formats import paths_in
from ..networks import compare
from ..networks.estimate import estimates
from ..networks.rows import CAUTIONS, Estimate
from .network_results import Comparison, Network, Networks, Run
from .sequences import flagged


@overload
def network(data: Any, task: str | None = None, *, by: None = None, **keywords: Any) -> Network: ...
@overload
def network(
    data: Any, task: str | None = None, *, by: str | list[str], **keywords: Any
) -> Networks: ...
def network(
    data: Any, task: str | None = None, *, by: Names = None, **keywords: Any
) -> Network | Networks:
    """Estimate a semantic network from word lists: a `Network`, or with `by`, `Networks`.

    Args:
        data: Word lists in any form that `read` takes.
        by: A network for each value of this column, such as "participant", or of several.
        keywords: `NetworkOptions`, `SequenceOptions`, `ReadOptions` and `ScoringOptions`.
    """
    options, asked = typed(network, keywords | {"task": task}, SequenceOptions, NetworkOptions)
    run, found = estimated(data, by, options, asked)
    return Networks(run, found) if run.groups else Network(run, found[0])


def compare_networks(data: Any, by: str, task: str | None = None, **keywords: Any) -> Comparison:
    """Test whether two groups' networks differ, by permuting participants.

    Args:
        data: Word lists in any form that `read` takes.
        by: The column of groups.
        keywords: `ComparisonOptions`, and those of `network`.
    """
    groups = SequenceOptions, NetworkOptions, ComparisonOptions
    options, asked, testing = typed(compare_networks, keywords | {"task": task}, *groups)
    return Comparison(*compared(data, by, options, asked, testing))


def _read(data: Any, by: Names, options: SequenceOptions, asked: NetworkOptions) -> Run:
    options.refuse_scoring("clusters", "vectors", "properties")
    if options.repetitions == "keep":
        asked.check_acts("repetitions")
    sequences, groups, notices = read_sequences(data, options, "drop", by)
    tell(notices)
    inputs = [*(paths_in(data) or ()), *options.files(), asked.given]
    return Run(sequences, groups, asked, notices, inputs)


def estimated(
    data: Any, by: Names, options: SequenceOptions, asked: NetworkOptions
) -> tuple[Run, list[Estimate]]:
    run = _read(data, by, options, asked)
    notices: list[Notice] = []
    found = estimates(run.sequences, asked, run.groups, notices)
    tell([*notices, *flagged((each.row["cautions"] for each in found), CAUTIONS, "network")])
    return run._replace(notices=[*run.notices, *notices]), found


def compared(
    data: Any, by: str, options: SequenceOptions, asked: NetworkOptions, testing: ComparisonOptions
) -> tuple[Run, compare.Compared]:
    run = _read(data, by, options, asked)
    if run.groups is None:
        raise InputError("A comparison needs the name of a column of groups.")
    found = compare.compared(run.sequences, run.groups, asked, testing)
    tell(found.notices)
    return run._replace(notices=[*run.notices, *found.notices]), found
