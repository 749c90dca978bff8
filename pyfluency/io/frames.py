"""Typed tables as sheets: Parquet files and DataFrames."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from .cells import as_array
from .rejects import Rejects
from .sheet import Chunk, Sheet, sheet_of_table
from .text import opening

PARQUET_ROWS = 150_000


def parquet_chunks(path: Path, rejects: Rejects | None) -> Iterator[Chunk]:
    from pyarrow.parquet import ParquetFile

    with opening(path, "Parquet"), ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as file:
        schema, total, done = file.schema_arrow, file.metadata.num_rows, 0
        # A row holds a whole list where there are nested or many columns.
        wide = len(schema) > 20 or any(map(pa.types.is_nested, schema.types))
        batches = file.iter_batches(PARQUET_ROWS // (10 if wide else 1), use_threads=False)
        for batch in batches if total else [schema.empty_table()]:
            load = partial(sheet_of_table, pa.table(batch), str(path), done + 1, title=path.stem)
            done += len(batch)
            yield Chunk(load, done / max(total, 1))


def frame_sheet(frame: Any) -> Sheet:
    """A pandas or polars DataFrame, or anything else that Arrow takes as a table."""
    if not hasattr(frame, "iloc"):
        return sheet_of_table(pa.table(frame), "the table")
    if any(frame.index.names) or frame.index.dtype.kind not in "iu":
        frame = frame.rename_axis([name or "" for name in frame.index.names])
        frame = frame.reset_index(allow_duplicates=True)
    columns = [as_array(column) for _, column in frame.items()]
    return sheet_of_table(pa.table(columns, names=[*map(str, frame.columns)]), "the table")
