"""The groups that a column makes of lists, and whose each list is."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import I64

from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.lists import Lists
from ..core.notices import Notice, counted
from ..core.options import Names
from ..io.cells import as_array, as_text
from ..io.keys import codes


@dataclass(frozen=True)
class Groups:
    """A group's label is its cells, joined by a slash.

    Attributes:
        cells: For each label, its value in each of `columns`.
        numbers: Each list's place in `labels`, or -1 if a cell of its own is blank.
    """

    columns: list[str]
    cells: dict[str, tuple[str, ...]]
    numbers: I64
    notices: list[Notice]

    @property
    def column(self) -> str:
        return ",".join(self.columns)

    @cached_property
    def labels(self) -> list[str]:
        return list(self.cells)

    def rows(self) -> list[I64]:
        """The lists of each group."""
        order = np.argsort(self.numbers, kind="stable")
        return np.split(order, np.searchsorted(self.numbers[order], range(len(self.labels))))[1:]

    def find(self, label: object) -> int:
        """The number of a group, or -1, from its label or a tuple of its cells in any spelling."""
        if not isinstance(label, tuple):
            label = self.cells.get(str(label)) or (*str(label).split("/", len(self.columns) - 1),)
        return self._numbers.get(self._key(label), -1) if len(label) == len(self.columns) else -1

    @cached_property
    def _numbers(self) -> dict[tuple[str, ...], int]:
        return {self._key(own): number for number, own in enumerate(self.cells.values())}

    def _key(self, cells: Sequence[object]) -> tuple[str, ...]:
        from .columns import same_label

        named = zip(self.columns, map(str, cells))
        return tuple(cell if name == "participant" else same_label(cell) for name, cell in named)


def rows_by(groups: Groups | None, lists: Lists) -> list[I64]:
    """The lists of each group, or all as one."""
    return groups.rows() if groups else [np.arange(len(lists))]


def labelled(table: pa.Table, groups: Groups | None, labels: Iterable[str | None]) -> pa.Table:
    """With the groups' columns first, if there are groups. `labels` has one for each row."""
    if groups is None:
        return table
    rows = pc.index_in(pa.array(labels, pa.string()), pa.array(groups.labels))
    for place, (name, cells) in enumerate(zip(groups.columns, zip(*groups.cells.values()))):
        heading = "by_" * (name in table.column_names) + name
        table = table.add_column(place, heading, pa.array(cells).take(rows))
    return table


def people_of(lists: Lists) -> I64:
    """A number for each list's participant."""
    return codes([as_array(lists.table["participant"])], len(lists))


def standard_order(lists: Lists) -> I64:
    """The lists by ID, and each person's by visit, or as they came if that order is in doubt."""
    from .visits import visit_orders

    people: dict[str, list[int]] = {}
    for row, person in enumerate(lists.table["participant"].to_pylist()):
        people.setdefault(person or "", []).append(row)
    rows = [people[person] for person in sorted(people, key=lambda person: (len(person), person))]
    visits = [visit or "" for visit in lists.table["visit"].to_pylist()]
    for own, order in zip(rows, visit_orders([[visits[row] for row in own] for own in rows])):
        if isinstance(order, list):
            own.sort(key=lambda row: order.index(visits[row]))
    return np.concatenate(rows)


def columns_in(by: Names, lists: Lists) -> list[str]:
    """A name with a comma is several, unless the lists have such a column."""
    whole = isinstance(by, str) and by.casefold() in map(str.casefold, lists.table.column_names)
    return [str(by)] if whole else names_in(by)


def groups_of(lists: Lists, columns: list[str]) -> Groups:
    """Labels that differ only in case, or as 1 from 1.0, are one group. IDs are taken as typed."""
    import pandas as pd

    from .columns import labels, same_labels

    shown, same = pd.DataFrame(), pd.DataFrame()
    for typed in columns:
        cells = as_text(lists.column(typed)).to_pandas()
        name = next(n for n in (typed, *lists.table.column_names) if _is_named(lists, n, typed))
        shown[name] = cells if name == "participant" else labels(cells)
        same[name] = cells if name == "participant" else same_labels(shown[name])
        shown[name] = shown[name].groupby(same[name]).transform("first")
    column = ",".join(shown)
    numbers = same.groupby(list(same), sort=False).ngroup().fillna(-1).to_numpy(np.int64)
    if not (numbers >= 0).any():
        raise InputError(f'{lists.source}: the column "{column}" is blank. Name another.')
    found, firsts = np.unique(numbers, return_index=True)
    blank = np.flatnonzero(numbers < 0)
    words = f'Left out {counted(len(blank), "list")} with no "{column}".'
    notices = [Notice("no_group", words, (lists.place(row),)) for row in blank[:1]]
    named = {"/".join(own): tuple(own) for own in shown.iloc[firsts[found >= 0]].to_numpy()}
    if len(named) <= numbers.max():
        raise InputError(
            f'{lists.source}: two groups of "{column}" have one label once their cells are joined'
            " by a slash. Take the slashes out of the cells."
        )
    return Groups(list(shown), named, numbers, notices)


def _is_named(lists: Lists, name: str, typed: str) -> bool:
    return name in lists.table.column_names and name.casefold() == typed.casefold()
