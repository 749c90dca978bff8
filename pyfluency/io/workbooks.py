"""Spreadsheet files as sheets of the text that their cells show."""

import re
import warnings
from datetime import datetime, time
from pathlib import Path
from typing import Any

from ..core.errors import InputError
from .headers import find_header, sheet_of_body
from .request import Request
from .sheet import Sheet
from .text import opening


def workbook_sheets(path: Path, request: Request) -> list[Sheet]:
    """The sheets of a workbook that hold anything, or the one that is wanted."""
    with opening(path, "a workbook"):
        grids = (_xlsx_grids if path.suffix.lower() in (".xlsx", ".xlsm") else _other_grids)(path)
    if (wanted := request.options.sheet) is not None:
        if wanted not in grids:
            raise InputError(f'{path}: there is no sheet "{wanted}". Use: {", ".join(grids)}.')
        grids = {wanted: grids[wanted]}
    grids = {name: grid for name, grid in grids.items() if any(map(any, grid))} or {"": []}
    sheets = []
    for name, grid in grids.items():
        source, title = (
            (f"{path}, sheet {name}", name) if len(grids) > 1 else (str(path), path.stem)
        )
        header, body = find_header(list(enumerate(grid, 1)), source)
        sheets.append(sheet_of_body(header, body, source, "row", title))
    return sheets


def _xlsx_grids(path: Path) -> dict[str, list[list[str]]]:
    # calamine is faster, but hides the number format under which the ID 7 shows as 007.
    from openpyxl import load_workbook

    grids = {}
    with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
        for sheet in load_workbook(file, read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            grids[sheet.title] = [[_shown(c.value, c.number_format) for c in row] for row in sheet]
    width = max((len(row) for grid in grids.values() for row in grid), default=0)
    return {name: [row + [""] * (width - len(row)) for row in grid] for name, grid in grids.items()}


def _other_grids(path: Path) -> dict[str, list[list[str]]]:
    from python_calamine import CalamineWorkbook

    book = CalamineWorkbook.from_path(path)
    return {
        name: [[*map(_shown, row)] for row in book.get_sheet_by_name(name).to_python(False)]
        for name in book.sheet_names
    }


def _shown(value: Any, number_format: str | None = None) -> str:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and re.fullmatch("0+", number_format or ""):
        return str(value).zfill(len(number_format or ""))
    if isinstance(value, datetime) and value.time() == time():
        value = value.date()
    return "" if value is None else str(value)
