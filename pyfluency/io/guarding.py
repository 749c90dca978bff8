"""Checking a run's outputs before it starts, so that none replaces what cannot be made again."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import ReadOptions
from .cells import trimmed
from .formats import BY_ENDING, contents, format_of, is_one_list
from .names import is_heading, task_in
from .output import table_kind
from .request import Request
from .reviews import is_edited, is_ruling
from .saving import PathLike, check_output, is_stream
from .sheet import NoResponses
from .text import kind_of, read_text

# Columns that mark a table as one of ours, which a run can write again.
WRITTEN = (
    {"participant", "task", "unreadable"},
    {"participant", "risk", "decision"},
    {"source", "line", "cause"},
    {"model", "auc"},
    {"analysis", "measure", "estimate"},
    {"variable", "communality"},
    {"n_participants", "primary"},
    {"n_lists", "cautions"},
    {"metric", "difference", "cautions"},
    {"permutations", "metrics"},
)
EDGES = r"(.*\n)*a\nb(\nweight)?"  # A network's header, as a whole: A and B may be letter tasks.


def check_outputs(
    tables: Sequence[PathLike | None],
    others: Sequence[PathLike | None],
    inputs: Sequence[Any],
    force: bool,
    reviewed: bool = False,
) -> None:
    """A run that is `reviewed` has overrides, and so may replace its own last words table."""
    named = [Path(path) for path in (*tables, *others) if path]
    if len({path.resolve() for path in named}) < len(named):
        raise InputError("Two outputs have the same name. Give each a file of its own.")
    for path in tables:
        table_kind(path)
    for path in named:
        check_output(path, inputs)
        if not force and not is_stream(path) and (held := _irreplaceable(path, reviewed)):
            raise InputError(
                f"{path}: this would replace {held}. Name another file, or give --force."
            )


def _irreplaceable(path: Path, reviewed: bool) -> str | None:
    if not path.is_file() or kind_of(path) not in BY_ENDING:
        return None
    request, chunks = Request(ReadOptions()), format_of(path).chunks
    try:
        if is_one_list(path, request.options):
            words = re.findall(r"\w+", read_text(path))
            return "a list" if len(words) > 2 and not _is_ours(words) else None
        found = (
            (chunk.load() for chunk in chunks(path, None)) if chunks else contents(path, request)
        )
        if isinstance(found, Lists):
            return "a transcript"
        for sheet in found:
            names = {name.casefold() for name in sheet.names}
            if "response" in names and names & {"word", "status"}:
                table = pa.table({name: trimmed(cells) for name, cells in sheet.columns.items()})
                if "as_scored" in names and sheet.names[-1] != "as_scored":
                    return "a reviewer's own columns"
                if (is_edited if reviewed else is_ruling)(table).any():
                    return "a reviewer's edits" if "position" in names else "lists or corrections"
            elif _is_ours(names) or re.fullmatch(EDGES, "\n".join(sheet.names)):
                return None
            elif len(sheet) > 1 or any(is_heading(name) or task_in(name) for name in names):
                return "lists or other data"
    except InputError as error:
        return None if isinstance(error, NoResponses) else "data that cannot be read"
    return None


def _is_ours(names: Iterable[str]) -> bool:
    return any(columns.issubset(names) for columns in WRITTEN)
