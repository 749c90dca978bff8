"""Foraging models, and response times around switches."""

from typing import TYPE_CHECKING, Any

import pyarrow as pa

from pyfluency_kernels.measures.clusters import CLUSTERINGS

from ..cohort.groups import Groups
from ..cohort.sequences import read_sequences
from ..core.errors import InputError
from ..core.keywords import typed
from ..core.network_options import ForagingOptions, SequenceOptions, SwitchOptions
from ..core.notices import tell
from ..core.options import Names
from ..foraging import marginal, models
from ..foraging.switches import BY_SIMILARITY, rule_of
from ..scoring.sequences import Sequences
from .sequences import flagged

if TYPE_CHECKING:
    import pandas as pd


def forage(
    data: Any, task: str | None = None, *, by: Names = None, **keywords: Any
) -> "pd.DataFrame":
    """Fit foraging models: a row for each list and model.

    Args:
        data: Word lists in any form that `read` takes.
        by: Fit all lists with one value of this column together, such as "participant".
        keywords: `SwitchOptions`, `ForagingOptions`, `SequenceOptions`, `ReadOptions` and
            `ScoringOptions`.
    """
    groups = SequenceOptions, SwitchOptions, ForagingOptions
    options, switching, asked = typed(forage, keywords | {"task": task}, *groups)
    models.models_of(asked)
    return model_table(*read(data, by, options, switching), switching, asked).to_pandas()


def marginal_value(
    data: Any, task: str | None = None, *, by: Names = None, **keywords: Any
) -> "pd.DataFrame":
    """The time that words take around a switch, against their list's mean: a row for each position.

    Args:
        data: Timed word lists in any form that `read` takes.
        by: Give rows for each value of this column.
        keywords: `SwitchOptions`, `SequenceOptions`, `ReadOptions` and `ScoringOptions`.
    """
    groups = SequenceOptions, SwitchOptions
    options, switching = typed(marginal_value, keywords | {"task": task}, *groups)
    options.refuse_scoring("properties")
    if (rule := rule_of(switching, options)) not in BY_SIMILARITY:
        options.refuse_scoring("vectors")
        if switching.semantic is not None:
            raise InputError(f"--semantic does not act on --switch {rule}. Leave it out.")
    return time_table(*read(data, by, options, switching), switching).to_pandas()


def read(
    data: Any, by: Names, options: SequenceOptions, switching: SwitchOptions
) -> tuple[Sequences, Groups | None, str]:
    """The sequences, their groups and the switch rule."""
    rule = rule_of(switching, options)
    if switching.semantic is not None:
        options.refuse_scoring("vectors")
    clusters = rule if rule in CLUSTERINGS else None
    sequences, groups, notices = read_sequences(data, options, "keep", by, clusters)
    tell(notices)
    return sequences, groups, rule


def model_table(
    sequences: Sequences,
    groups: Groups | None,
    rule: str,
    switching: SwitchOptions,
    asked: ForagingOptions,
) -> pa.Table:
    table = models.foraged(sequences, groups, rule, switching.semantic, asked)
    tell(flagged(table["cautions"].to_pylist(), models.CAUTIONS, "row"))
    return table


def time_table(
    sequences: Sequences, groups: Groups | None, rule: str, switching: SwitchOptions
) -> pa.Table:
    table = marginal.marginal_values(sequences, groups, rule, switching.semantic)
    tell(flagged(table["cautions"].to_pylist(), marginal.CAUTIONS, "position"))
    return table
