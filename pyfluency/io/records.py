"""JSON and Python records as sheets."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import InputError
from .cells import mixed_column
from .names import is_heading, named, task_in
from .rejects import Rejects
from .sheet import Chunk, Sheet
from .text import Piece, decode, pieces_of, title_of


def json_values(text: str, source: object, first: int = 1) -> list[tuple[int, Any]]:
    """Each JSON value of a text with its line. Numbers stay as typed."""
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)
    values, at, line, counted = [], 0, first, 0
    start = re.compile(r"[^\s\ufeff]")
    while found := start.search(text, at):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        try:
            value, at = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            early = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
            cause = "the JSON ends early" if early else f"the JSON is not valid ({error.msg})"
            raise InputError(
                f"{source}, line {first - 1 + error.lineno}: {cause}. Export or copy it again."
            ) from None
        except RecursionError:
            raise InputError(f"{source}, line {line}: the JSON is nested too deeply.") from None
        values.append((line, value))
    return values


def json_sheet(values: list[tuple[int, Any]], path: Path) -> Sheet:
    """JSON Lines, an array of records, or an object that maps IDs to lists."""
    unit = "line"
    if len(values) == 1:
        whole = values[0][1]
        if isinstance(whole, dict) and not any(map(is_heading, whole)):
            tables = [
                v for v in whole.values() if v and isinstance(v, list) and isinstance(v[0], dict)
            ]
            first = tables[0][0] if len(tables) == 1 else {}
            flat = first and len(whole) == 1 and "{" not in str([*first.values()])
            if flat or sum(map(is_heading, first)) >= min(2, len(whole)) > 0:
                whole = tables[0]
            elif all(isinstance(value, list) for value in whole.values()) and not tables:
                whole = [{"participant": key, "responses": v} for key, v in whole.items()]
            if (
                isinstance(whole, dict)
                and not any(map(task_in, whole))
                and not named([*whole], "response")
            ):
                raise InputError(
                    f"{path}: this JSON, with {', '.join([*whole][:6])}, is of no known shape. Save"
                    ' a record for each list, such as {"id": "007", "responses": ["cat", "dog"]}.'
                )
        if isinstance(whole, list) and not all(isinstance(value, str) for value in whole):
            values, unit = list(enumerate(whole, 1)), "record"
    return sheet_of_records(values, str(path), unit, title_of(path))


def sheet_of_records(
    records: Iterable[tuple[int, Any]], source: str, unit: str, title: str | None = None
) -> Sheet:
    """A row for each record. A list of objects becomes one list for each of their fields."""
    lines, rows, records = [], [], list(records)
    objects = (record.items() for _, record in records if isinstance(record, dict))
    worded = {key for items in objects for key, value in items if _holds_words(value)}
    for line, record in records:
        if isinstance(record, list):
            record = {"responses": record}
        if not isinstance(record, dict):
            raise InputError(f"{source}, {unit} {line}: expected an object with named fields.")
        lines.append(line)
        rows.append(_flat(_with_words(record, worded) if worded else record))
    names = dict.fromkeys(name for row in rows for name in row)
    # An empty list of objects shows none of their fields, and leaves each of those empty.
    lists = {name for row in rows for name, value in row.items() if isinstance(value, list)}
    for row in rows:
        if any(isinstance(value, list) and not value for value in row.values()):
            row |= {name: [] for name in lists - row.keys() if is_heading(name)}
    columns = {name: mixed_column([row.get(name) for row in rows]) for name in names}
    return Sheet(columns, np.array(lines, np.int64), source, unit, title)


def _holds_words(value: Any) -> bool:
    """Whether a list's responses are objects."""
    return (
        isinstance(value, list)
        and bool(value)
        and isinstance(value[-1], dict)
        and "word" in value[-1]
    )


def _with_words(record: dict[Any, Any], keys: set[Any]) -> dict[Any, Any]:
    """The record with its plain responses under those keys as objects."""
    record = dict(record)
    for key in keys:
        if isinstance(said := record.get(key), list) and not _holds_words(said):
            record[key] = [{"word": each} if isinstance(each, str) else each for each in said]
    return record


def _flat(record: dict[Any, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    nested: dict[tuple[str, str], Any] = {}
    for key, value in record.items():
        key = str(key).strip()
        if isinstance(value, dict):
            nested |= {(key, inner): v for inner, v in _flat(value).items()}
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            items = [item if isinstance(item, dict) else {"word": item} for item in value]
            for inner in dict.fromkeys(inner for item in items for inner in item):
                nested[key, inner] = [item.get(inner) for item in items]
        else:
            flat[key] = value
    for (key, inner), value in nested.items():
        if inner in flat or (is_heading(f"{key} {inner}") and not isinstance(value, list)):
            inner = f"{key}.{inner}"
        elif is_heading(key) and re.fullmatch(r"Q\d+|value", inner):
            inner = key if key not in flat else f"{key}.{inner}"
        flat[inner] = value
    return flat


def json_lines_chunks(path: Path, rejects: Rejects | None) -> Iterator[Chunk]:
    for piece in pieces_of(path):
        yield Chunk(partial(_parse_lines, piece, path, rejects), piece.progress)


def _parse_lines(piece: Piece, path: Path, rejects: Rejects | None) -> Sheet:
    text = decode(piece.data, path)
    broken = {}
    if rejects is None:
        values = json_values(text, path, piece.line)
    else:
        values = []
        for line, record in enumerate(re.split("\r\n?|\n", text), piece.line):
            try:
                values += json_values(record, path, line)
            except InputError:
                broken[line] = "the JSON is not valid", record
                values.append((line, {}))
    if piece.line == 1 and len(values) == 1 and not broken:
        return json_sheet(values, path)
    return replace(sheet_of_records(values, str(path), "line", title_of(path)), broken=broken)
