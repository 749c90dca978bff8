"""Finds the table in a grid of cells, among the titles, notes and blank rows around it."""

import re
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from ..core.errors import InputError
from ..core.notices import Notice
from .names import is_heading, rank, spaced
from .sheet import Row, Sheet, unique_names
from .text import empty

_HEADER_WITHIN = 30


def find_header(rows: list[Row], source: str) -> tuple[Row, list[Row]]:
    """The header, or what stands in its place, and all other rows that hold data."""
    filled = [row for row in rows if _holds_data(row[1])]
    if not filled:
        raise empty(source)
    top = rows[: 4 * _HEADER_WITHIN]
    apart = {line for (line, _), (_, after) in zip(top, top[1:]) if not "".join(after).strip()}
    # Qualtrics puts the questions and their import IDs under the header.
    imported = [i for i, (_, cells) in enumerate(filled[2:9]) if '{"ImportId"' in "".join(cells)]
    start = imported[0] if imported else _header_index(filled[:_HEADER_WITHIN], apart)
    (line, header), body = filled[start], filled[start + 1 :]
    if imported:
        header = [
            label if rank(label, "participant") == 0 and re.match(r"Q\d", name) else name
            for name, label in zip_longest(header, body[0][1], fillvalue="")
        ]
        body = body[2:]
    elif body and ("ResponseId", "Response ID") in zip(header, body[0][1]):
        body = body[1:]
    # R's write.table gives its row numbers no heading.
    if len(body) > 1 and all(
        len(cells) == len(header) + 1 and cells[0] == str(number)
        for number, (_, cells) in enumerate(body, 1)
    ):
        header = ["", *header]
    return (line, header), filled[:start] + body


def sheet_of_body(header: Row, rows: list[Row], source: str, unit: str, title: str | None) -> Sheet:
    """Rows of any lengths as columns, without blank rows, repeated headers or closing notes."""
    line, headings = header
    outside = [row for row in rows[:_HEADER_WITHIN] if row[0] < line]
    body = [row for row in rows[len(outside) :] if _holds_data(row[1])]
    if any(map(is_heading, headings)):
        body = _without_headers(body, headings, f"{source}, {unit}")
    notices = []
    while len(body) > 1 and _is_note(body[-1][1], body[0][1]):
        outside.append(body.pop())
        place = f"{source}, {unit} {outside[-1][0]}"
        notices.append(
            Notice("footnote", "A row was left out as a note under the table.", (place,))
        )
    width = max([len(headings), *(len(cells) for _, cells in body)])
    typed = headings + [""] * (width - len(headings))
    names = unique_names(typed)
    columns = list(zip_longest(*(cells for _, cells in body), fillvalue=""))
    columns += [("",) * len(body)] * (width - len(columns))
    used = [i for i in range(width) if typed[i].strip() or "".join(columns[i]).strip()]
    return Sheet(
        {names[i]: pa.array(columns[i], pa.string()) for i in used},
        np.array([line for line, _ in body], np.int64),
        source,
        unit,
        title,
        (line, [typed[i] for i in used]),
        tuple(names[i] for i in used if i >= len(headings)),
        notices=notices,
        outside=outside,
    )


def _without_headers(rows: list[Row], headings: list[str], place: str) -> list[Row]:
    """Where files were joined, the header comes again. Another header starts another table."""

    def folded(cells: list[str]) -> list[str]:
        return [name for cell in cells if (name := cell.strip('\ufeff" ').casefold())]

    names, kept = folded(headings), []
    for line, cells in rows:
        first = cells[0].strip('\ufeff" ').casefold()
        if (first in names or not first) and folded(cells) == names:
            continue
        if (
            first in names
            and sum(is_heading(c) or c.strip().casefold() in names for c in cells) > 1
        ):
            raise InputError(
                f"{place} {line}: a second table starts here. Give it a file of its own."
            )
        kept.append((line, cells))
    return kept


def _holds_data(cells: list[str]) -> bool:
    """Unlike a blank row, or the fence around a table that was pasted from Markdown."""
    text = "".join(cells).strip()
    return bool(text) and not text.startswith("```")


def _count(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _weight(cell: str) -> int:
    """How strongly a cell marks its row as the header."""
    return is_heading(cell) * (2 if spaced(cell).endswith(" id") else 1)


def _header_index(rows: list[Row], apart: set[int]) -> int:
    """The first row that is not a title: one that is narrow and reads as prose or stands apart."""
    counts = [_count(cells) for _, cells in rows]
    # A few words, such as "time" and "item", are responses as well as headings.
    headings = [sum(map(_weight, cells)) for _, cells in rows]
    for index, (_, cells) in enumerate(rows[1:], 1):
        named = any(_weight(cell) > 1 for cell in cells) or is_heading(cells[0])
        headings[index] *= named or 4 * headings[index] >= counts[index]
    widest = max(counts)
    for index, (line, cells) in enumerate(rows[:-1]):
        first = next(cell.strip() for cell in cells if cell.strip())
        count, own = counts[index], headings[index]
        prose = " " in first and not is_heading(first)
        better = any(n > own for n in headings[index + 1 : index + 8])
        if not (
            (first.startswith("#") and len(first) > 1)
            or (count == 1 < widest and (better or prose or line in apart))
            or (better and not own and (prose or line in apart or 2 * count <= widest))
            or (better and count <= 2 and count < widest)
            or (count <= 2 and first.endswith(":") and any(headings[index + 1 : index + 8]))
            or (not cells[0].strip() and 2 * count <= widest and is_heading(rows[index + 1][1][0]))
            or (better and not own and max(headings[index + 1 : index + 3]) > 1)
            or (count < widest and prose and not own and line in apart)
        ):
            return index
    return len(rows) - 1


def _is_note(cells: list[str], model: list[str]) -> bool:
    """Whether a last row is prose or totals, which would pass for a participant with no words."""
    first = cells[0].strip()
    if re.fullmatch(
        r"(grand )?(totals?|sum|mean|average|count|median|sd|n|min|max):?", first, re.IGNORECASE
    ):
        return not re.search(r"[^\W\d]", "".join(cells[1:])) and (
            len(first) > 3 or bool(re.search(r"\d", model[0]))
        )
    has_ids = _count(model) > 1 and re.search(r"\d", model[0])
    longer = len(first.split()) > max(len(model[0].split()), 1)
    return bool(has_ids and longer and _count(cells) == 1)
