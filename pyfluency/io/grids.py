"""Sheets with no row of column names: a column, or a bare row, for each participant."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa

from pyfluency_kernels.status import LIST_TOO_LONG, MAX_RESPONSES, MESSAGES

from ..core.errors import InputError
from .cells import as_numbers, as_text, missing, present, share, trimmed
from .names import is_aside, is_heading, is_translated_header, rank, spaced, task_in
from .request import Request
from .responses import begins_with, blocks_of, cells_of, is_wordy
from .sheet import Sheet, is_unnamed

_SECONDS = r"\d+[.,]\d+"


def _counts_up(cells: pa.Array) -> bool:
    """Whether cells read 1, 2, 3 or 0, 1, 2, perhaps after a label such as "word"."""
    text = [
        re.sub(r"^(word|item|response)\W?_?", "", c or "", flags=re.I) for c in cells.to_pylist()
    ]
    numbers = as_numbers(pa.array(text, pa.string()), strict=False)
    return len(numbers) > 0 and numbers[0] in (0, 1) and bool((np.diff(numbers) == 1).all())


def _is_timed_word(cells: list[str]) -> bool:
    """Whether a row is times and then a label, as Audacity and ELAN write it."""
    times = [cell for cell in cells if re.fullmatch(_SECONDS, cell)]
    return len(times) > 1 and any(map(str.isalpha, cells[-1])) and not is_heading(cells[-1])


def _has_people_across(sheet: Sheet) -> bool:
    """Whether a series such as P01, P02 names people: its lists end down the columns."""
    for block in blocks_of(sheet.names):
        cells = cells_of(sheet, block) if block.columns[1:] else pa.array([], pa.string())
        people = rank(block.stem, "participant") == 0 or block.stem == "p"
        if not people or not is_wordy(cells) or begins_with(cells, block.stem):
            continue
        blank = np.array([missing(sheet[name]) for name in block.columns])
        down, across = ((b[:-1] & ~b[1:]).any() for b in (blank.T, blank))
        if not down and not across:
            raise InputError(
                f"{sheet.source}: {block} may be participants or the places in a list. Say which"
                " with --layout columns or --layout wide."
            )
        return not down
    return False


def grid_layout(sheet: Sheet, request: Request) -> str | None:
    """ "columns" or "rows" for a sheet whose first row is not a row of names."""
    options = request.options
    if options.layout or options.response_column or options.participant_column:
        return options.layout if options.layout in ("columns", "rows") else None
    corner, *names = sheet.names
    if sheet.header and _is_timed_word(sheet.header[1]):
        return "rows"
    if _has_people_across(sheet):
        return "columns"
    if is_translated_header(sheet.names, names):
        return None
    if not names or any(
        is_heading(name) or spaced(name).endswith(" id") or task_in(name) or is_aside(name)
        for name in names
    ):
        return None
    top = pa.array([name for name in names if not is_unnamed(name)], pa.string())
    side = present(sheet[corner])
    body = pa.concat_arrays([present(sheet[name], 50) for name in names[:200]])
    if len(body) and not is_wordy(body):
        return None
    if share(top, r"\d") == 1:
        series = blocks_of(top.to_pylist())
        if any(
            task_in(b.stem) or b.seconds or rank(b.stem, "response") is not None for b in series
        ):
            return None
        if rank(corner, "participant") is not None:
            labels = _counts_up(side) and not _counts_up(top) and len(side) > 2
            return (
                "columns"
                if labels and len(series) == 1 and len(top) > 1 and not series[0].stem
                else None
            )
        if not re.fullmatch(r"([VX]|column_?)?[01]", corner, re.I):
            if is_wordy(side) and re.search(r"\d", corner) and not is_unnamed(corner):
                return "columns"
            if rank(corner, "position") is not None:
                return "columns"
            if not _counts_up(side):
                return None
            if not _counts_up(top) and not re.fullmatch(r"[VX]\d+", top[0].as_py()):
                return "columns"
        elif not is_wordy(side):
            return None
    elif is_heading(corner) or not is_wordy(top):
        if rank(corner, "position") is None:
            return None
        return (
            "columns" if len(names) > 1 and not request.fits(top) and request.fits(body) else None
        )
    elif sheet.header and re.search(r"\d", corner) and not is_unnamed(corner):
        return "rows" if not len(side) or share(side, r"\d") > 0.5 else None
    elif not is_wordy(side) and len(side):
        return None
    elif request.fits(top):
        if sheet.header and not request.fits(pa.array([corner, *side.to_pylist()])):
            return "rows"
    elif request.task is not None:
        each = (present(sheet[name]) for name in sheet.names[:50])
        return (
            "columns"
            if request.fits(body) and all(request.share(c) > 0.1 for c in each if len(c))
            else None
        )
    else:
        return None
    raise InputError(
        f"{sheet.source}: there is no header and there are no IDs, so the lists could be the rows"
        " or the columns. Add IDs, or say which with --layout rows or --layout columns."
    )


def _with_header_row(sheet: Sheet) -> Sheet:
    """The sheet with the row that was taken for its header put back."""
    if sheet.header is None:
        return sheet
    line, cells = sheet.header
    columns = {
        name: pa.concat_arrays([pa.array([cell], pa.string()), sheet[name]])
        for name, cell in zip(sheet.names, cells)
    }
    return replace(sheet, columns=columns, lines=np.r_[line, sheet.lines], header=None, overflow=())


def from_rows(sheet: Sheet, request: Request) -> Sheet:
    """Give names to the columns of rows that hold an ID, if any, and then words."""
    # Audacity gives a label's frequencies in a row that starts with a backslash.
    timed = sheet.header and _is_timed_word(sheet.header[1])
    sheet = _with_header_row(sheet)
    sheet = sheet.take(~missing(sheet[sheet.names[0]], ("\\",))) if timed else sheet
    first, *rest = columns = list(sheet.columns.values())
    if timed:
        times = [c for c in columns if share(present(c), f"^{_SECONDS}$") > 0.5]
        times += [pa.nulls(len(sheet), pa.string())] * 2
        tiers = {"speaker": first} if first is not times[0] and len(first.unique()) > 1 else {}
        return replace(
            sheet, columns=tiers | {"onset (s)": times[0], "end": times[1], "word": rest[-1]}
        )
    has_ids = not is_wordy(present(first)) or (request.task and not request.fits(present(first)))
    named = {"participant": first} if has_ids else {}
    words = rest if has_ids else columns
    if len(words) == 2 and len(present(words[1])) and not is_wordy(present(words[1])):
        return replace(sheet, columns=named | {"word": words[0], "time": words[1]})
    return replace(sheet, columns=named | {f"text {n}": c for n, c in enumerate(words, 1)})


def from_columns(sheet: Sheet, request: Request) -> Sheet:
    """Turn a column for each participant into a row for each."""
    if len(sheet) > MAX_RESPONSES:
        raise InputError(f"{sheet.source}: {MESSAGES[LIST_TOO_LONG]}. Give another --layout.")
    names, side = sheet.names, trimmed(sheet[sheet.names[0]])
    labels = [label or "" for label in side.to_pylist()]
    numbered = share(side.drop_null(), r"\d") > 0.5 or not is_wordy(side.drop_null())
    labelled = side.null_count < len(side) and (
        numbered or rank(names[0], "participant") is not None
    )
    names = [n for n in names[labelled:] if rank(n.partition(" (")[0], "time") is None]
    typed = dict(zip(sheet.names, sheet.header[1] if sheet.header else sheet.names))
    ids = pa.array([typed[name] for name in names], pa.string())
    if share(ids, r"\d") < 0.5 and (request.task is None or request.fits(ids)) and sheet.header:
        sheet, ids, labels = (
            _with_header_row(sheet),
            as_text(np.arange(1, len(names) + 1)),
            ["", *labels],
        )
    cells = pa.concat_arrays(
        [as_text(sheet[name]) for name in names] or [pa.array([], pa.string())]
    )
    columns = {"participant": ids}
    for row, label in enumerate(labels):
        name = label if labelled and rank(label, "fact") is not None else f"text {row + 1}"
        columns[name] = cells.take(np.arange(len(names)) * len(sheet) + row)
    places = np.array([sheet.names.index(name) + 1 for name in names], np.int64)
    return Sheet(columns, places, sheet.source, "column", sheet.title)
