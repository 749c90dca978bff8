"""Tables as CSV, Parquet, Excel and JSON Lines."""

import csv
import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from .cells import as_array, as_text
from .saving import PathLike, whole_file

SIDECAR = ".meta.json"
Write = Callable[[pa.Table], None]
Metadata = Mapping[str, str]
_EXCEL_ROWS = 1_048_576


def table_kind(path: PathLike | None) -> str:
    suffix = Path(path).suffix.lower() if path else ""
    if suffix not in _FORMATS:
        known = ", ".join(filter(None, _FORMATS))
        raise InputError(f"{path}: cannot write this kind of file. End its name with: {known}.")
    return suffix


@contextmanager
def table_writer(
    path: PathLike | None, inputs: Iterable[Any] = (), metadata: Metadata | None = None
) -> Iterator[Write]:
    """Yield a function that appends tables with the same columns to one whole file.

    The name's ending picks the format, and None is CSV on standard output. Parquet and Excel files
    hold `metadata` themselves; beside a text file it goes to NAME.meta.json. It may be
    filled in up to the first write.
    """
    suffix, inputs = table_kind(path), list(inputs)
    beside = metadata is not None and suffix not in ("", ".parquet", ".xlsx")
    metadata = {} if metadata is None else metadata
    with ExitStack() as stack:
        sidecar = stack.enter_context(whole_file(f"{path}{SIDECAR}", inputs)) if beside else None
        with whole_file(path, inputs) as partial, partial.open("wb") as file:
            with _FORMATS[suffix](file, metadata) as write:
                yield lambda table: write(_without_nan(table))
            if sidecar:
                sidecar.write_text(json.dumps(dict(metadata), indent=2) + "\n", "utf-8")


def write_table(
    table: Any, path: PathLike | None, inputs: Iterable[Any] = (), metadata: Metadata | None = None
) -> None:
    """Write an Arrow table or a DataFrame. See `table_writer`."""
    with table_writer(path, inputs, metadata) as write:
        write(as_table(table))


def as_table(table: Any) -> pa.Table:
    if hasattr(table, "iloc"):
        return pa.table([as_array(c) for _, c in table.items()], names=[*map(str, table.columns)])
    return table


def _without_nan(table: pa.Table) -> pa.Table:
    columns = []
    for column in table.columns:
        if pa.types.is_floating(column.type) and pc.any(nan := pc.is_nan(column)).as_py():
            column = pc.if_else(nan, None, column)
        columns.append(column)
    return pa.table(columns, names=table.column_names)


def _is_plain(kind: pa.DataType) -> bool:
    return pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind)


def _inert(text: pa.Array) -> pa.Array:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. Numbers need none."""
    formula = pc.match_substring_regex(text, r"^(\s*[=+@-]|[\t\r])")
    if not pc.any(formula).as_py():
        return text
    formula = pc.and_not(formula, pc.match_substring_regex(text, r"^[+-][\d.,]*$"))
    return pc.if_else(formula, pc.binary_join_element_wise("'", text, ""), text)


def _delimited(delimiter: str) -> Callable[[IO[bytes], Metadata], Any]:
    @contextmanager
    def writer(file: IO[bytes], metadata: Metadata) -> Iterator[Write]:
        from pyarrow.csv import WriteOptions, write_csv

        def write(table: pa.Table) -> None:
            if not file.tell():
                header = io.StringIO()
                names = _inert(pa.array(table.column_names, pa.string())).to_pylist()
                csv.writer(header, delimiter=delimiter, lineterminator="\n").writerow(names)
                file.write(header.getvalue().encode())
            columns = [c if _is_plain(c.type) else _inert(as_text(c)) for c in table.columns]
            quoted = any(
                pc.any(pc.match_substring_regex(column, f'["\r\n{delimiter}]')).as_py()
                for column in columns
                if not _is_plain(column.type)
            )
            style = "needed" if quoted else "none"
            options = WriteOptions(include_header=False, delimiter=delimiter, quoting_style=style)
            # Arrow writes stale bytes for a chunk of no rows.
            for batch in pa.table(columns, names=table.column_names).to_batches():
                if len(batch):
                    write_csv(batch, file, options)

        yield write

    return writer


@contextmanager
def _parquet(file: IO[bytes], metadata: Metadata) -> Iterator[Write]:
    from pyarrow.parquet import ParquetWriter

    with ExitStack() as stack:
        writers: list[ParquetWriter] = []

        def write(table: pa.Table) -> None:
            if not writers:
                schema = table.schema.with_metadata(dict(metadata))
                # Nearly all fractional scores differ, so a dictionary of them only costs time.
                repeats = [field.name for field in schema if not pa.types.is_floating(field.type)]
                writers.append(
                    stack.enter_context(ParquetWriter(file, schema, use_dictionary=repeats))
                )
            writers[0].write_table(table)

        yield write


@contextmanager
def _json_lines(file: IO[bytes], metadata: Metadata) -> Iterator[Write]:
    def write(table: pa.Table) -> None:
        for batch in table.to_batches(10_000):
            rows = (json.dumps(row, ensure_ascii=False, default=str) for row in batch.to_pylist())
            file.write("".join(f"{row}\n" for row in rows).encode())

    yield write


@contextmanager
def _excel(file: IO[bytes], metadata: Metadata) -> Iterator[Write]:
    from xlsxwriter import Workbook

    # In memory, so that no copy of the data is left among the system's temporary files.
    packed = io.BytesIO()
    book = Workbook(packed, {"in_memory": True, "nan_inf_to_errors": True})
    sheet, row = book.add_worksheet("Results"), 1
    sheet.freeze_panes(1, 0)

    def write(table: pa.Table) -> None:
        nonlocal row
        if row + len(table) > _EXCEL_ROWS:
            raise InputError(f"An Excel sheet holds {_EXCEL_ROWS:,} rows. Write .parquet or .csv.")
        for index, (name, column) in enumerate(zip(table.column_names, table.columns)):
            sheet.write_string(0, index, name)
            plain = _is_plain(column.type)
            put = sheet.write if plain else sheet.write_string
            for at, value in enumerate((column if plain else as_text(column)).to_pylist(), row):
                if value is not None:
                    put(at, index, value)
        row += len(table)

    yield write
    for name, value in metadata.items():
        book.set_custom_property(name, str(value)[:255], "text")
    book.close()
    file.write(packed.getbuffer())


_FORMATS = {
    "": _delimited(","),
    ".csv": _delimited(","),
    ".tsv": _delimited("\t"),
    ".txt": _delimited("\t"),
    ".parquet": _parquet,
    ".xlsx": _excel,
    ".jsonl": _json_lines,
}
