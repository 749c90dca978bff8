"""Spreadsheet files as sheets of the text that their cells show."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ..core.errors import InputError
from ..core.keywords import names_in
from .headers import find_header, sheet_of_body
from .request import Request
from .sheet import NoResponses, Row, Sheet
from .text import opening

Grid = list[tuple[int, list[Any]]]
LONGEST_TEST = timedelta(hours=5)  # when its minutes are taken for hours


def workbook_sheets(path: Path, request: Request) -> list[Sheet]:
    grids, sheets = workbook_rows(path), []
    for name, source, title in wanted_sheets(path, list(grids), request):
        sheet = sheet_of_body(*find_header(grids[name], source), source, "row", title)
        sheets.append(replace(sheet, tab=name))
    return sheets


def wanted_sheets(path: Path, names: list[str], request: Request) -> Iterator[tuple[str, str, str]]:
    """The name, source and title of each sheet to read."""
    wanted = request.options.sheet
    if not names:
        raise NoResponses(f"{path}: the file holds no table. Check that it was saved in full.")
    chosen = names
    if wanted is not None:
        chosen = [wanted] if wanted in names else names_in(wanted)
    for name in chosen:
        if name not in names:
            raise InputError(f'{path}: there is no sheet "{name}". Use: {", ".join(names)}.')
        yield (name, f"{path}, sheet {name}", name) if chosen[1:] else (name, str(path), path.stem)


def workbook_rows(path: Path) -> dict[str, list[Row]]:
    """The rows of each sheet that holds anything."""
    with opening(path, "a workbook"):
        exact = path.suffix.lower() in (".xlsx", ".xlsm") and _needs_care(path)
        grids = dict(_formatted_grids(path) if exact else _grids(path))
    return {name: rows for name, grid in grids.items() if (rows := _as_shown(grid))}


def _needs_care(path: Path) -> bool:
    """Whether a number format pads IDs with zeros, or a stray cell lies far from the data."""
    with ZipFile(path) as book:
        for name in book.namelist():
            if name.endswith("styles.xml") and re.search(rb'formatCode="00+"', book.read(name)):
                return True
            with book.open(name) as part:
                span = re.search(rb'dimension ref="\w+:([A-Z]+)(\d+)"', part.read(2000))
            if span and 26 ** (len(span[1]) - 1) * int(span[2]) > 10_000 + path.stat().st_size:
                return True
    return False


def _grids(path: Path) -> Iterator[tuple[str, Grid]]:
    """calamine is quick, but it hides number formats and fills in every blank."""
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_path(path)
    for name in book.sheet_names:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        yield name, list(enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0]))


def _formatted_grids(path: Path) -> Iterator[tuple[str, Grid]]:
    from openpyxl import load_workbook

    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = [
                (line, filled)
                for line, row in enumerate(sheet, 1)
                if (filled := {i: _padded(c) for i, c in enumerate(row) if c.value is not None})
            ]
            used = sorted({i for _, filled in rows for i in filled})
            yield sheet.title, [(line, [cells.get(i, "") for i in used]) for line, cells in rows]


def _padded(cell: Any) -> Any:
    whole = isinstance(cell.value, int | float) and cell.value % 1 == 0
    if whole and re.fullmatch("0+", cell.number_format or ""):
        return str(int(cell.value)).zfill(len(cell.number_format))
    return cell.value


def _as_shown(grid: Grid) -> list[Row]:
    columns = [_column(cells) for cells in zip(*(cells for _, cells in grid))]
    rows = zip((line for line, _ in grid), map(list, zip(*columns)))
    return list(rows) if any(map(any, columns)) else []


def _column(cells: Sequence[Any]) -> list[str]:
    """A spreadsheet takes a typed 0:05 for hours and minutes. It reads here as it was typed."""
    distinct = set(cells)
    if not distinct.isdisjoint((0, 1)):  # In a set, True would pass for 1.
        cells = [str(cell) if isinstance(cell, bool) else cell for cell in cells]
        distinct = set(cells)
    spans = {cell: _span(cell) for cell in distinct if isinstance(cell, time | timedelta)}
    typed = all(span < LONGEST_TEST and not span % timedelta(minutes=1) for span in spans.values())
    shown = {cell: _shown(cell) for cell in distinct}
    shown |= {cell: str(span)[: -3 if typed else None] for cell, span in spans.items()}
    return [shown[cell] for cell in cells]


def _span(cell: time | timedelta) -> timedelta:
    return datetime.combine(datetime.min, cell) - datetime.min if isinstance(cell, time) else cell


def _shown(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return str(value)
