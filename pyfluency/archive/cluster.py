"""Runs a function of word lists over a Dask DataFrame."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.notices import tell
from ..io.assemble import assemble
from ..io.cells import trimmed
from ..io.frames import frame_sheet
from ..io.names import task_names
from ..io.plan import Plan
from ..io.reader import as_stated, check_heeded, plan_for, select
from ..io.request import Request
from ..io.sampling import SAMPLE_IDS, traits
from .seen import fingerprints
from .tables import conformed

_ROW, _PERSON = "__row__", "__person__"
Work = Callable[[Lists], pa.Table]


def mapped_frame(frame: Any, request: Request, shuffle: bool, work: Work, keep_others: bool) -> Any:
    """With `keep_others`, the work also gets the lists of tasks that were not asked for."""

    def scores(lists: Lists) -> pa.Table:
        tell(lists.notices)  # Nothing but a table returns from a lazy frame's worker.
        return work(as_stated(lists, request.options))

    tasks = request.tasks
    heads = (frame.partitions[index].compute() for index in range(frame.npartitions))
    head = next((part for part in heads if len(part)), None)
    if head is None:
        raise InputError("the table: there are no rows.")
    _, plan, grid = plan_for(frame_sheet(head), request)
    if grid or plan.fill_down or plan.participant not in frame.columns:
        raise InputError(
            "the table: each row needs its participant's ID in a column. Name it with"
            " participant_column, after reset_index() if it is the index."
        )
    participant = str(plan.participant)
    # Only whole lists show what each column is for, and theirs may be in any partition.
    ids = list(head[participant].dropna().unique()[:SAMPLE_IDS])
    head = frame.map_partitions(partial(_telling, _light(plan), ids), meta=head.iloc[:0]).compute()
    _, plan, _ = plan_for(frame_sheet(head), request)
    if shuffle:
        meta = _marked(head.iloc[:0], participant, {"number": 0})
        frame = frame.map_partitions(_marked, participant, meta=meta).shuffle(_PERSON)
    check_heeded(
        request.options,
        as_stated(assemble(frame_sheet(head), plan), request.options).heeded,
        "the table",
    )
    # A list of each task shows which columns the result has.
    example = assemble(frame_sheet(head), plan).take([0] * len(tasks))
    table = example.table.set_column(KEYS.index("task"), "task", pa.array(tasks))
    example = replace(example, table=table)
    schema = scores(example).schema
    score = partial(_score, scores, _light(plan), schema, keep_others)
    return frame.map_partitions(score, meta=schema.empty_table().to_pandas(), clear_divisions=True)


def _light(plan: Plan) -> Plan:
    """Without its sample, which every worker would be sent."""
    return replace(plan, sample=plan.sample.take(np.arange(0)))


def _telling(plan: Plan, ids: list[Any], part: Any) -> Any:
    """The rows of these participants, and of the first in whom a column shows each trait."""
    owners, sheet = part[plan.participant], frame_sheet(part.reset_index(drop=True))
    bare = replace(plan, visits=[], task=None, position=None, times={})
    rows = [*traits(plan, sheet).values(), *traits(bare, sheet).values()]
    return part[owners.isin([*ids, *owners.iloc[rows]])]


def _marked(part: Any, participant: str, partition_info: Any = None) -> Any:
    """A shuffle loses the order of the rows, so note it."""
    number = partition_info["number"] if partition_info else 0
    rows = (number << 32) + np.arange(len(part))
    return part.assign(**{_ROW: rows, _PERSON: fingerprints([trimmed(part[participant])])})


def _score(scores: Work, plan: Plan, schema: pa.Schema, keep_others: bool, part: Any) -> Any:
    if _ROW in part.columns:
        part = part.sort_values(_ROW).drop(columns=[_ROW, _PERSON])
    sheet = replace(frame_sheet(part.reset_index(drop=True)), source="a partition of the table")
    lists = select(assemble(sheet, plan), task_names(plan.options.task), keep=keep_others)
    return (conformed(scores(lists), schema) if len(lists) else schema.empty_table()).to_pandas()
