"""The groups that a column makes of lists, and whose each list is."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import I64

from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.lists import Lists
from ..core.notices import Notice, counted
from ..core.options import Names
from ..io.cells import as_array, as_text
from ..io.keys import codes


class Groups(NamedTuple):
    """`numbers` has each list's place in `labels`, or -1 if its label is blank."""

    column: str
    labels: list[str]
    numbers: I64
    notices: list[Notice]

    def rows(self) -> list[I64]:
        """The lists of each group."""
        order = np.argsort(self.numbers, kind="stable")
        return np.split(order, np.searchsorted(self.numbers[order], range(len(self.labels))))[1:]


def rows_by(groups: Groups | None, lists: Lists) -> list[I64]:
    """The lists of each group, or all as one."""
    return groups.rows() if groups else [np.arange(len(lists))]


def labelled(table: pa.Table, groups: Groups | None, labels: Iterable[Any]) -> pa.Table:
    """With a first column of labels, if there are groups."""
    if groups is None:
        return table
    heading = "by_" * (groups.column in table.column_names) + groups.column
    return table.add_column(0, heading, pa.array(labels, pa.string()))


def people_of(lists: Lists) -> I64:
    """A number for each list's participant."""
    return codes([as_array(lists.table["participant"])], len(lists))


def columns_in(by: Names, lists: Lists) -> list[str]:
    """A name with a comma is several, unless the lists have such a column."""
    whole = isinstance(by, str) and by.casefold() in map(str.casefold, lists.table.column_names)
    return [str(by)] if whole else names_in(by)


def groups_of(lists: Lists, columns: list[str]) -> Groups:
    """Labels that differ only in case, or as 1 from 1.0, are one group. IDs are taken as typed.

    The labels of several columns are joined by a slash.
    """
    import pandas as pd

    from .columns import labels, same_labels

    shown, same = pd.DataFrame(), pd.DataFrame()
    for typed in columns:
        cells = as_text(lists.column(typed)).to_pandas()
        name = next(n for n in (typed, *lists.table.column_names) if _is_named(lists, n, typed))
        shown[name] = cells if name == "participant" else labels(cells)
        same[name] = cells if name == "participant" else same_labels(shown[name])
    column = ",".join(shown)
    numbers = same.groupby(list(same), sort=False).ngroup().fillna(-1).to_numpy(np.int64)
    if not (numbers >= 0).any():
        raise InputError(f'{lists.source}: the column "{column}" is blank. Name another.')
    found, firsts = np.unique(numbers, return_index=True)
    blank = np.flatnonzero(numbers < 0)
    words = f'Left out {counted(len(blank), "list")} with no "{column}".'
    notices = [Notice("no_group", words, (lists.place(row),)) for row in blank[:1]]
    names = [*map("/".join, shown.iloc[firsts[found >= 0]].to_numpy())]
    return Groups(column, names, numbers, notices)


def _is_named(lists: Lists, name: str, typed: str) -> bool:
    return name in lists.table.column_names and name.casefold() == typed.casefold()
