"""From any input to the sequences of one task, and to the groups that a column makes of them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow.compute as pc

from pyfluency_kernels.arrays import I64
from pyfluency_kernels.measures.clusters import CLUSTERINGS

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.network_options import SequenceOptions
from ..core.notices import Notice, counted, listed
from ..core.options import NormOptions
from ..io.cells import as_array, as_text
from ..io.keys import codes
from ..io.names import task_in
from ..io.reader import named_task, read_lists
from ..scoring.model import Model, check_timed, model_to_fit
from ..scoring.reading import built_in, request_for
from ..scoring.sequences import Sequences, clean


class Groups(NamedTuple):
    """`numbers` has each list's place in `labels`, or -1 if its label is blank."""

    column: str
    labels: list[str]
    numbers: I64
    notices: list[Notice]

    def heading(self, taken: Iterable[str]) -> str:
        """The name of the labels' column in a table that has these others."""
        return f"by_{self.column}" if self.column in taken else self.column

    def rows(self) -> list[I64]:
        """The lists of each group."""
        order = np.argsort(self.numbers, kind="stable")
        return np.split(order, np.searchsorted(self.numbers[order], range(len(self.labels))))[1:]


def given_model(model: Any, overrides: Any = None) -> Model:
    """From a file, or a scorer."""
    if not isinstance(model, Model):
        return Model.load(model, overrides)
    return model if overrides is None else Model(model.file, overrides)


def read_sequences(
    data: Any,
    options: SequenceOptions,
    repetitions: str,
    column: str | None = None,
    clusters: str | None = None,
) -> Sequences:
    """`repetitions` is the default. `column` will group the lists. `clusters` finds switches."""
    reading = options.reading
    options.scoring.refuse_norms()
    model = None if options.model is None else given_model(options.model, options.overrides)
    if model and reading.task is None and len(model.tasks) == 1:
        reading = replace(reading, task=model.tasks)
    lists = read_lists(data, request_for(reading, None, model or options.scoring))
    if not len(lists):
        raise InputError(f"{lists.source}: there are no lists. Check the input.")
    task, *others = pc.unique(lists.table["task"]).to_pylist()
    if others:
        tasks = listed(name or "(blank)" for name in (task, *others))
        raise InputError(f"{lists.source}: there are several tasks: {tasks}. Give --task one.")
    if options.table is not None:
        from .demographics import with_demographics

        if column is None:
            raise InputError("--table has nothing to act on without a column of groups to read.")
        lists = with_demographics(lists, NormOptions(options.table), reading, [column])
    check_timed(lists.onsets is not None, options.scoring, lists.source)
    if options.responses == "typed":
        model = built_in(task) if task and task_in(task) == task else None
    else:
        model = model or model_to_fit(lists, reading.task, options.scoring, options.overrides)
        engine = model.engine(task, f"{lists.source}: ")
        lists = named_task(lists, (engine.name,))
        if clusters and CLUSTERINGS.index(clusters) != engine.part.clustering:
            model = model.with_tasks([engine.part._replace(clustering=CLUSTERINGS.index(clusters))])
    keeps = (options.repetitions or repetitions) == "keep"
    return clean(lists, model, options.responses or "members", keeps)


def people_of(lists: Lists) -> I64:
    """A number for each list's participant."""
    return codes([as_array(lists.table["participant"])], len(lists))


def groups_of(lists: Lists, column: str) -> Groups:
    """Labels that differ only in case, or as 1 from 1.0, are one group. IDs are taken as typed."""
    from .columns import labels, same_labels

    cells = as_text(lists.column(column)).to_pandas()
    column = next(n for n in (column, *lists.table.column_names) if _is_named(lists, n, column))
    if column != "participant":
        cells = labels(cells)
    numbers = (cells if column == "participant" else same_labels(cells)).factorize()[0]
    if not (numbers >= 0).any():
        raise InputError(f'{lists.source}: the column "{column}" is blank. Name another.')
    found, firsts = np.unique(numbers, return_index=True)
    blank = np.flatnonzero(numbers < 0)
    words = f'Left out {counted(len(blank), "list")} with no "{column}".'
    notices = [Notice("no_group", words, (lists.place(row),)) for row in blank[:1]]
    return Groups(column, cells.iloc[firsts[found >= 0]].tolist(), numbers, notices)


def _is_named(lists: Lists, name: str, typed: str) -> bool:
    return name in lists.table.column_names and name.casefold() == typed.casefold()
