"""A table that knows where its rows came from."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ..core.errors import InputError
from ..core.notices import Notice
from .cells import Indices, as_array

Row = tuple[int, list[str]]


class NoResponses(InputError):
    """The input is a table, but none of its columns holds word lists."""


class BadRows(InputError):
    """Rows that cannot be read. The others could be, if these were set aside."""

    def __init__(self, message: str, lines: Any = (), cause: str = "") -> None:
        super().__init__(message)
        self.lines, self.cause = lines, cause


@dataclass(frozen=True)
class Sheet:
    """Named columns of one length.

    Attributes:
        lines: The number of each row in its source, and `unit` what the source calls it.
        title: The name of the file or worksheet, which may be a participant's ID or a task.
        tab: The worksheet's own name, which may be a task.
        outside: The titles and notes around the table.
        header: The line and cells of the header as typed, where it may prove to be data.
        overflow: Columns to the right of the header's last cell.
        broken: The cause and text of each line that was read only to tell whose it is.
        cautions: For each row, those that it gives its list.
        notices: What has been found so far. The sheets that are made from this one share them.
    """

    columns: dict[str, pa.Array]
    lines: Indices
    source: str = "the input"
    unit: str = "row"
    title: str | None = None
    header: Row | None = None
    overflow: tuple[str, ...] = ()
    broken: Mapping[int, tuple[str, str]] = field(default_factory=dict)
    cautions: Any = None
    notices: list[Notice] = field(default_factory=list)
    tab: str | None = None
    outside: Sequence[Row] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, name: str) -> pa.Array:
        return self.columns[name]

    @property
    def names(self) -> list[str]:
        return list(self.columns)

    def take(self, rows: Any) -> "Sheet":
        """The rows at these indices, under this mask or in this slice."""
        if isinstance(rows, slice):
            columns = {name: column[rows] for name, column in self.columns.items()}
        else:
            rows = np.flatnonzero(rows) if rows.dtype == bool else rows
            columns = {name: column.take(rows) for name, column in self.columns.items()}
        cautions = None if self.cautions is None else self.cautions[rows]
        return replace(self, columns=columns, lines=self.lines[rows], cautions=cautions)

    def place(self, *rows: int) -> str:
        """Where one or two rows are, for a message."""
        lines = " and ".join(map(str, sorted(self.lines[row] for row in rows)))
        return f"{self.source}, {self.unit}{'s' * (len(rows) > 1)} {lines}"

    def cautioned(self, rows: Any = (), bits: int = 0) -> "Sheet":
        """A copy that has its own notices and cautions, with these for some rows."""
        own = np.zeros(len(self), np.int32) if self.cautions is None else self.cautions.copy()
        if bits:
            own[rows] |= bits
        return replace(self, cautions=own, notices=list(self.notices))

    def note(self, code: str, words: str, *rows: int) -> None:
        self.notices.append(Notice(code, words, (self.place(*rows) if rows else self.source,)))

    def refuse(
        self, rows: Any, cause: str, mend: str, at: tuple[int, ...] = (), kind: str = ""
    ) -> BadRows:
        """The error for the rows under a mask. It names the first of them, or those `at`.

        `kind` is the cause of all the rows, where `cause` is only that of those named.
        """
        place = self.place(*(at or [int(rows.argmax())]))
        return BadRows(f"{place}: {cause}. {mend}.", self.lines[rows], kind or cause)

    def find(self, name: str, option: str) -> str:
        """The column that an option names, in any letter case."""
        alike = [other for other in self.columns if other.casefold() == name.strip().casefold()]
        if name in self.columns or len(alike) == 1:
            return name if name in self.columns else alike[0]
        raise InputError(
            f'{self.source}: there is no column "{name}". Give {option} one of: {self.listing()}.'
        )

    def listing(self) -> str:
        more = ", ..." if len(self.columns) > 30 else ""
        return ", ".join(name[:60] for name in self.names[:30]) + more


def sheet_of_table(table: pa.Table, source: str, first: int = 1, **about: Any) -> Sheet:
    """A sheet of typed columns. A struct, or a list of structs, becomes a column per field."""
    names, columns = [], []
    for name, column in zip(table.flatten().column_names, table.flatten().columns):
        column = as_array(column)
        if hasattr(column, "offsets") and pa.types.is_struct(column.type.value_type):
            for inner, values in zip(column.type.value_type, column.values.flatten()):
                names.append(inner.name)
                columns.append(type(column).from_arrays(column.offsets, as_array(values)))
        else:
            names.append(name)
            columns.append(column)
    lines = np.arange(first, first + len(table))
    return Sheet(dict(zip(unique_names(names), columns)), lines, source, **about)


def unique_names(cells: list[str]) -> list[str]:
    """Column names from a header's cells, which may be blank or repeated."""
    names: dict[str, None] = {}
    for number, cell in enumerate(cells, 1):
        name = base = " ".join(cell.replace("\ufeff", "").split()) or f"(column {number})"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base} ({copy})"
        names[name] = None
    return list(names)


def is_unnamed(name: str) -> bool:
    return bool(re.fullmatch(r"\(column \d+\)|Unnamed: \d+|\.\.\.\d+|__index_level_\d+__", name))


def stack(sheets: Sequence[Sheet]) -> Sheet:
    """Sheets of one source as one. A column that a sheet lacks is null in its rows."""
    if len(sheets) == 1:
        return sheets[0]
    columns = {}
    for name in dict.fromkeys(name for sheet in sheets for name in sheet.columns):
        found = [sheet.columns.get(name) for sheet in sheets]
        kinds = {c.type for c in found if c is not None and c.null_count < len(c)} or {pa.string()}
        if len(kinds) > 1:
            raise InputError(f'{sheets[0].source}: "{name}" holds both lists and single values.')
        kind = kinds.pop()
        columns[name] = pa.concat_arrays(
            [
                column if column is not None and column.type == kind else pa.nulls(len(sheet), kind)
                for column, sheet in zip(found, sheets)
            ]
        )
    lines = np.concatenate([sheet.lines for sheet in sheets])
    overflow = tuple(dict.fromkeys(name for sheet in sheets for name in sheet.overflow))
    notices = list(dict.fromkeys(notice for sheet in sheets for notice in sheet.notices))
    broken = {line: why for sheet in sheets for line, why in sheet.broken.items()}
    return replace(
        sheets[0],
        columns=columns,
        lines=lines,
        overflow=overflow,
        broken=broken,
        notices=notices,
        outside=[row for sheet in sheets for row in sheet.outside],
    )


class Chunk(NamedTuple):
    """Rows that are yet to be parsed, and the share of their file that ends with them."""

    load: Callable[[], Sheet]
    progress: float
