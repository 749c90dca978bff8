"""The table of input formats. A new one is a function that reads it, and a line here."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from pyfluency_kernels.status import LIST_TOO_LONG, MAX_LIST_BYTES, MESSAGES

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import ReadOptions
from .chat import chat
from .datasets import dataset, r_data
from .delimited import delimited_chunks
from .frames import parquet_chunks
from .output import SIDECAR
from .prose import is_prose
from .recognisers import captions, segments_in, whisper
from .recordings import ENDINGS, each_test_once, recording
from .records import json_lines_chunks, json_sheet, json_values
from .rejects import Rejects
from .request import Request
from .sheet import Chunk, Sheet, stack
from .text import kind_of, opening, read_text
from .transcripts import textgrid
from .workbooks import workbook_sheets

Chunks = Callable[[Path, Rejects | None], Iterator[Chunk]]


class Format(NamedTuple):
    """A file gives one person's lists, or tables. One with `chunks` is a table that can stream.

    A text file of another ending is of this format if it starts with the `signature`.
    """

    endings: str
    load: Callable[[Path, Request], Lists | list[Sheet]] | None = None
    chunks: Chunks | None = None
    signature: str = ""


def _json(path: Path, request: Request) -> Lists | list[Sheet]:
    values = json_values(read_text(path), path)
    if (segments := segments_in([value for _, value in values])) is not None:
        return whisper(segments, path, request)
    return [json_sheet(values, path)]


TEXT = Format(".csv .tsv .tab .txt", chunks=delimited_chunks)
FORMATS = (
    TEXT,
    Format(".parquet .pq", chunks=parquet_chunks),
    Format(".jsonl .ndjson", chunks=json_lines_chunks),
    Format(".xlsx .xlsm .xls .xlsb .ods", workbook_sheets),
    Format(".sav .zsav .por .dta .sas7bdat .xpt", dataset),
    Format(".rds .rdata .rda", r_data),
    Format(".json", _json, signature=r'(\[\s*)?\{\s*"|\[\s*\[?\s*"'),
    Format(".srt .vtt", captions, signature=r"WEBVTT|\d+\s+[\d:,.]+ -->"),
    Format(".textgrid", textgrid, signature='File type = "ooTextFile'),
    Format(".cha", chat, signature="@(UTF8|Begin)"),
    Format(ENDINGS, recording),
)
BY_ENDING = {ending: each for each in FORMATS for ending in each.endings.split()}


def format_of(path: Path) -> Format:
    found = BY_ENDING.get(kind_of(path), TEXT)
    if found.chunks not in (delimited_chunks, json_lines_chunks) or not path.is_file():
        return found
    start = _ascii(_start(path, 200)).lstrip()
    if found is not TEXT:  # A recogniser's segments are one list, and cannot stream.
        return BY_ENDING[".json"] if re.search(r'"end":.*"text":', start) else found
    return next((f for f in FORMATS if f.signature and re.match(f.signature, start)), TEXT)


def _start(path: Path, size: int) -> bytes:
    with opening(path, "text"), pa.input_stream(path) as file:
        return file.read(size)


def _ascii(start: bytes) -> str:
    """A file's start may end inside a character, and only its ASCII matters here."""
    return start.replace(b"\0", b"").decode("ascii", "ignore")


def is_workbook(path: Path) -> bool:
    return format_of(path).load in (workbook_sheets, r_data)


def contents(path: Path, request: Request) -> Lists | list[Sheet]:
    """The whole of a file."""
    _, load, chunks, _ = format_of(path)
    if load:
        return load(path, request)
    assert chunks
    return [stack([chunk.load() for chunk in chunks(path, request.rejects)])]


def files_in(path: Path) -> list[Path]:
    """A file, or the files of known kinds in a folder and its subfolders."""
    if not path.is_dir():
        return [path]
    if not (found := files_under(path)):
        raise InputError(f"{path}: the folder has no file that ends in {', '.join(BY_ENDING)}.")
    return found


def files_among(paths: Iterable[Path]) -> list[Path]:
    """The files to read for some inputs, each once."""
    return each_test_once([*dict.fromkeys(file for path in paths for file in files_in(path))])


def files_under(path: Path) -> list[Path]:
    hidden = (".", "~$", "__MACOSX")
    return sorted(
        file
        for file in path.rglob("*")
        if kind_of(file) in BY_ENDING
        and file.is_file()
        and not any(part.startswith(hidden) for part in file.relative_to(path).parts)
        and not file.name.endswith(SIDECAR)
        and file.stem.lower() != "readme"
    )


def paths_in(data: Any) -> list[Path] | None:
    """The paths that `data` is, if it is any."""
    if isinstance(data, str | os.PathLike):
        return [Path(data)]
    if not isinstance(data, list | tuple) or not data or not isinstance(data[0], str | os.PathLike):
        return None
    paths = [Path(item) for item in data if isinstance(item, str | os.PathLike)]
    if len(paths) == len(data) and (
        not isinstance(data[0], str) or kind_of(paths[0]) in BY_ENDING or os.path.exists(paths[0])  # noqa: PTH110
    ):
        return paths
    raise InputError(
        f'the input: "{data[0]}" is neither a file nor a list of words. Give a list of lists, such'
        ' as [["cat", "dog"]].'
    )


def is_one_list(path: Path, options: ReadOptions) -> bool:
    """Whether a file is the text of a list, and not a table. Refuses one that is too long."""
    tabular = options.layout or options.response_column or options.participant_column
    if not path.is_file() or format_of(path) is not TEXT or tabular:
        return options.layout == "list" and format_of(path) is TEXT
    if len(start := _start(path, 2 * MAX_LIST_BYTES + 2)) <= 2 * MAX_LIST_BYTES:
        return is_prose(read_text(path), kind_of(path))
    if (text := _ascii(start)).strip() and is_prose(text, kind_of(path)):
        raise InputError(f"{path}: {MESSAGES[LIST_TOO_LONG]}. If it is a table, give it a header.")
    return False
