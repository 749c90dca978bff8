"""Foraging models, and response times around switches."""

from collections import Counter
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from pyfluency_kernels.measures.clusters import CLUSTERINGS

from ..cohort.sequences import Groups, groups_of, read_sequences
from ..core.errors import InputError
from ..core.keywords import typed
from ..core.network_options import ForagingOptions, SequenceOptions, SwitchOptions
from ..core.notices import Notice, counted, tell
from ..foraging.marginal import marginal_values
from ..foraging.models import CAUTIONS, foraged, models_of
from ..foraging.switches import BY_SIMILARITY, rule_of
from ..scoring.sequences import Sequences

if TYPE_CHECKING:
    import pandas as pd


def forage(
    data: Any, task: str | None = None, *, by: str | None = None, **keywords: Any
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
    models_of(asked)
    return model_table(*read(data, by, options, switching), switching, asked).to_pandas()


def marginal_value(
    data: Any, task: str | None = None, *, by: str | None = None, **keywords: Any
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
    return marginal_values(*read(data, by, options, switching), switching.semantic).to_pandas()


def read(
    data: Any, by: str | None, options: SequenceOptions, switching: SwitchOptions
) -> tuple[Sequences, Groups | None, str]:
    """The sequences, their groups and the switch rule."""
    rule = rule_of(switching, options)
    if switching.semantic is not None:
        options.refuse_scoring("vectors")
    sequences = read_sequences(data, options, "keep", by, rule if rule in CLUSTERINGS else None)
    groups = groups_of(sequences.lists, by) if by else None
    tell([*sequences.notices(), *(groups.notices if groups else ())])
    return sequences, groups, rule


def model_table(
    sequences: Sequences,
    groups: Groups | None,
    rule: str,
    switching: SwitchOptions,
    asked: ForagingOptions,
) -> pa.Table:
    table = foraged(sequences, groups, rule, switching.semantic, asked)
    tally = Counter(";".join(table["cautions"].drop_null().to_pylist()).split(";"))
    tell(
        Notice(code, f"Flagged {counted(tally[code], 'row')} as {code}: {words}.")
        for code, words in CAUTIONS.items()
        if tally[code]
    )
    return table
