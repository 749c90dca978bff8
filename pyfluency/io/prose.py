"""Text files that are no tables: one list, or several under their IDs."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import NOT_GIVEN

from ..core.errors import InputError
from ..core.lists import Lists
from .accounting import check_left_out
from .names import is_heading, is_translated_header, spaced, task_in, task_name
from .recognisers import dialogue
from .request import Request
from .sheet import Sheet
from .spoken import keys_for
from .text import read_text, title_of
from .texts import lists_of_texts
from .wrapping import unwrapped

# A code that opens a line, and is not a time or the number of an item, as in "0-15" or "1.".
_ID = re.compile(
    r"(?im)^[ #]*(?:(?:participant|subject|patient|id)[ :#]*)?"
    r"(?!\d+(?:[-–:]\d|\s?s(?:ec\w*)?\b))((?:[^\W\d][\w-]*)?\d[\w-]*)(?::|\s+-)?(?:[ \t]+|$)"
)


def _is_visit(label: str) -> bool:
    return bool(re.fullmatch(r"(visit|trial|session) \d+", spaced(label[:60])))


def is_prose(text: str, suffix: str) -> bool:
    """Whether a text file is one list, with no header and no IDs, and so not a table."""
    rows = [re.split(r"[\t,;|]", line) for line in [*filter(str.strip, text.splitlines())][:200]]
    cells = [[cell.strip(' "') for cell in row if cell.strip(' "')] for row in rows]
    for row in filter(None, cells[:10]):
        names = row if row[1:] else row[0].split()
        if sum(map(is_heading, names)) > (1 if row[1:] else max(1, len(names) // 3)):
            return False
    if cells[0] and is_heading(cells[0][0]) and len(cells[0][0]) > 1 and not _is_visit(cells[0][0]):
        return False
    if cells[1:] and is_translated_header(cells[0], [row[-1] for row in cells[1:] if row]):
        return False
    several = [row for row in cells if len(row) > 1]
    if not several or spaced(several[0][0]).endswith(" id"):
        return not several
    if len(several) == len(cells) > 1 and all(
        len(row) == 2 and row[0].rstrip(".)") == str(n) for n, row in enumerate(cells, 1)
    ):
        return True
    if any(re.fullmatch(r"[\w-]{0,40}\d[\w-]{0,40}", row[0]) for row in several):
        return False
    return len(cells) == 1 or (
        suffix == ".txt" and not any("\t" in line.strip() for line in text.splitlines())
    )


def plain(path: Path, request: Request) -> Lists | list[Sheet]:
    text = re.sub(r'(?m)^"|"$|^```.*', "", read_text(path))
    title, _, rest = text.strip().partition("\n")
    task = task_in(title) if re.search(r"(?i)fluency|:\s*$", title) else None
    whole = request.options.layout == "list" or request.options.speaker
    if not whole and (
        sheet := _under_headings(text, path, request) or _under_ids(text, path, task or "")
    ):
        for line, said in zip(sheet.lines, sheet["responses"].to_pylist()):
            labels = [row.partition(":") for row in said.splitlines()]
            heads = [a for a, colon, _ in labels if _is_visit(a) or (colon and request.task_of(a))]
            if len(heads) > 1:
                raise InputError(
                    f'{path}, line {line}: "{heads[0]}" and "{heads[1]}" head several lists under'
                    " one. Give each person a file, or each list a row of a table."
                )
        return [sheet]
    if not request.options.layout and (spoken := dialogue(text, path, request)):
        return replace(spoken, table=keys_for(path, task=task))
    lines = (rest if task else text).strip().splitlines()
    check_left_out([line for line in lines if line.startswith("#")], f"{path}, after #", request)
    text = "\n".join(line for line in lines if not line.startswith("#"))
    lists = lists_of_texts(unwrapped(pa.array([text]), request, [task]))
    parts = re.split(r"\n\s*\n", text) if re.search(r"\n\s*\n", text) else text.splitlines()
    several = len(parts) > 1 and all(len(re.split(r"[,;\n]", part)) > 3 for part in parts)
    heads = [re.match(r"([A-Z]\w+\.? [A-Z]\w+) *\n", part) for part in parts]
    named = several and all(
        head and not request.holds_responses([head[1]], [task], 1) for head in heads
    )
    if not whole and (
        named or request.looks_like_several(lists, [task], several and not lists.running)
    ):
        raise InputError(
            f"{path}: by its names or repetitions, this may be several people's lists. If it is,"
            " start each with an ID such as P1, and if not, give --layout list."
        )
    lists = lists.cautioned(NOT_GIVEN * (not len(lists.responses.flatten())))
    return replace(
        lists,
        table=keys_for(path, task=task),
        source=str(path),
        layout="a list per text file",
        heeded=frozenset(["layout"]),
    )


def _under_headings(text: str, path: Path, request: Request) -> Sheet | None:
    """A row for each task or visit, if the text opens with one of several such headings."""
    lines = [
        (n, *line.partition(":")) for n, line in enumerate(text.splitlines(), 1) if line.strip()
    ]
    for role in ("task", "visit"):
        heads = [
            i
            for i, (_, label, _, _) in enumerate(lines)
            if (request.task_of(label, True) if role == "task" else _is_visit(label))
        ]
        labels = [lines[i][1].strip() for i in heads]
        asked = (
            role == "visit" or not request.tasks or set(map(task_name, labels)) & {*request.tasks}
        )
        if heads[:1] == [0] and len(set(labels)) == len(labels) > 1 and asked:
            said = [
                "\n".join([lines[a][3], *("".join(line[1:]) for line in lines[a + 1 : b])])
                for a, b in zip(heads, [*heads[1:], len(lines)])
            ]
            cells = {"participant": [title_of(path)] * len(said), role: labels, "responses": said}
            columns = {name: pa.array(column) for name, column in cells.items()}
            return Sheet(
                columns, np.array([lines[i][0] for i in heads]), str(path), "line", path.stem
            )
    return None


def _under_ids(text: str, path: Path, title: str) -> Sheet | None:
    """A row for each ID, if several each open a stretch of responses."""
    before, *parts = _ID.split(text)
    ids, said = parts[::2], [part.strip() for part in parts[1::2]]
    many = sum(bool(re.search(r"\w\s*[,;\n]\s*\w|(\w+\s+){2}\w", part)) for part in said)
    timed = all(each.isdigit() and int(each) % 15 == 0 for each in ids)
    if len(set(ids)) < max(2, len(ids)) or 2 * many <= len(ids) or timed:
        return None
    lines = np.array([text.count("\n", 0, found.start()) + 1 for found in _ID.finditer(text)])
    columns = {"participant": pa.array(ids), "responses": pa.array(said)}
    return Sheet(columns, lines, str(path), "line", title or path.stem, outside=[(1, [before])])
