"""CSV and its kin. Arrow parses the regular stretches, and Python's csv module the untidy ones."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from .cells import as_array
from .headers import find_header, sheet_of_body
from .names import is_heading
from .rejects import Rejects
from .sheet import Chunk, Row, Sheet, unique_names
from .text import Piece, count_bytes, decode, pieces_of, title_of

OPEN_QUOTE = "a quote opens here and is never closed"


def delimiter_of(text: str) -> str:
    """The separator under which a header appears, or else the most rows have one width."""
    if stated := re.match(r'"?sep=(.)', text):
        return stated[1]

    def fit(delimiter: str) -> tuple[int, int, int]:
        lines = io.StringIO(text[:50_000], newline="")
        rows = [row for row in csv.reader(lines, delimiter=delimiter) if len(row) > 1][:200]
        headings = max((sum(map(is_heading, row)) for row in rows[:30]), default=0)
        if not rows or (
            delimiter == " "
            and (headings < 2 or "\t" in "".join(rows[0]) or len(set(map(len, rows))) > 1)
        ):
            return (-1, delimiter == ",", 0)
        return min(headings, 2), max(Counter(map(len, rows)).values()), len(rows)

    return max("\t;,| ", key=fit)


def split_rows(
    text: str,
    delimiter: str,
    source: str,
    first: int = 1,
    broken: dict[int, tuple[str, str]] | None = None,
) -> list[Row]:
    """The records of delimited text, each with the line on which it starts.

    A line with an open quote is refused, or else split at every separator and added to `broken`.
    """
    csv.field_size_limit(max(csv.field_size_limit(), min(len(text) + 9, 2**31 - 1)))
    # An open quote swallows this last line, which is how one is noticed.
    lines = [*io.StringIO(text, newline=""), "\0"]
    rows: list[Row] = []
    start = 1 if re.match(r'"?sep=', text) else 0
    spaced = delimiter == " " or f'{delimiter} "' in text
    while True:
        at = start
        reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=spaced)
        for cells in reader:
            after = start + reader.line_num
            if after == len(lines) or (after > at + 1 and _holds_rows(cells, delimiter, rows)):
                break
            rows.append((first + at, cells))
            at = after
        if at == len(lines) - 1:
            return rows
        if broken is None:
            raise InputError(f"{source}, line {first + at}: {OPEN_QUOTE}. Close or remove it.")
        rows.append((first + at, [cell.strip('"') for cell in lines[at].rstrip().split(delimiter)]))
        broken[first + at] = OPEN_QUOTE, lines[at].rstrip()
        start = at + 1


def _holds_rows(cells: list[str], delimiter: str, before: list[Row]) -> bool:
    """Whether a cell of several lines holds later rows, as when only a second quote ends it."""
    count = max(len(before[-1][1]) - 1, 1) if before else 1
    mark = re.escape(delimiter)
    starts_row = re.compile(
        rf"[\r\n][\w-]{{0,40}}\d[\w-]{{0,40}}{mark}(?! )([^\r\n{mark}]*{mark}){{{count - 1}}}"
    )
    return any(starts_row.search(cell) for cell in cells)


def delimited_chunks(path: Path, rejects: Rejects | None = None) -> Iterator[Chunk]:
    """The rows of a file in order. Any thread may load any chunk."""
    pieces, source = pieces_of(path, quoted=True), str(path)
    first = next(pieces)
    text = decode(first.data, path)
    delimiter = delimiter_of(text)
    broken = None if rejects is None else dict[int, tuple[str, str]]()
    header, body = find_header(split_rows(text, delimiter, source, 1, broken), source)
    head = replace(sheet_of_body(header, body, source, "line", title_of(path)), broken=broken or {})
    yield Chunk(lambda: head, first.progress)
    for piece in pieces:
        yield Chunk(partial(_parse, piece, head, header, delimiter, rejects), piece.progress)


def _parse(
    piece: Piece, head: Sheet, header: Row, delimiter: str, rejects: Rejects | None
) -> Sheet:
    if (regular := _parse_regular(piece, head, header[1], delimiter)) is not None:
        return regular
    broken = None if rejects is None else dict[int, tuple[str, str]]()
    rows = split_rows(decode(piece.data, head.source), delimiter, head.source, piece.line, broken)
    sheet = sheet_of_body(header, rows, head.source, head.unit, head.title)
    return replace(sheet, broken=broken or {})


def _parse_regular(piece: Piece, head: Sheet, header: list[str], delimiter: str) -> Sheet | None:
    """The rows of a piece in UTF-8 that has one on each line, all as wide as the header."""
    from pyarrow import csv as arrow_csv

    names, data = unique_names(header), piece.data
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(use_threads=False, block_size=len(data) + 1, column_names=names),
            arrow_csv.ParseOptions(
                delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
    except pa.ArrowInvalid:
        return None
    if len(table) != count_bytes(data, b"\n") + (not data.endswith(b"\n")):
        return None
    columns = {name: as_array(column) for name, column in zip(names, table.columns)}
    last = data[data.rfind(b"\n", 0, -1) + 1 :]
    again = pc.any(pc.equal(columns[names[-1]], header[-1])).as_py() and header[-1]
    if last.count(b'"') % 2 or again or (b'"' in data and f'{delimiter} "'.encode() in data):
        return None
    lines = np.arange(len(table)) + piece.line
    return replace(
        head, columns=columns, lines=lines, overflow=(), broken={}, notices=[], outside=()
    )
