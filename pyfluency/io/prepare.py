"""Clears away what survey tools and typists leave around the responses."""

import ast
import json
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.notices import Notice
from .cells import (
    Mask,
    as_text,
    blanks,
    is_list,
    lengths_of,
    mask,
    matches,
    missing,
    offsets_of,
    share,
    trimmed,
)
from .keys import codes
from .names import spaced
from .responses import Block
from .sheet import Sheet

EMPTY_LIST = "[]"
_PREVIEWS = {
    "status": ("1", "2", "17", "Survey Preview", "Survey Test", "Offline Survey Preview"),
    "distributionchannel": ("preview", "test"),
}


def rows_with_words(sheet: Sheet, blocks: Sequence[Block]) -> Mask:
    worded = np.zeros(len(sheet), bool)
    for column in (sheet[name] for block in blocks for name in block.columns):
        if is_list(column):
            before = offsets_of(~blanks(column.flatten()))
            worded |= np.diff(before[offsets_of(lengths_of(column))]) > 0
        else:
            worded |= ~blanks(column)
    return worded


def readable(sheet: Sheet, blocks: Sequence[Block]) -> Sheet:
    """The sheet without jsPsych's other trials and Qualtrics's previews, with JSON unwrapped."""
    if "trial_type" in sheet.columns:
        typing = matches(as_text(sheet["trial_type"]), "survey-(text|html)")
        sheet = sheet.take(typing) if typing.any() else sheet
    names = {spaced(name).replace(" ", ""): name for name in sheet.names}
    previews = [key for key in _PREVIEWS if key in names and "responseid" in names]
    for key in previews:
        tried = missing(sheet[names[key]], _PREVIEWS[key]) & ~missing(sheet[names[key]])
        if tried.any() and not tried.all():
            words = "The survey's previews and tests were left out."
            sheet = replace(
                sheet.take(~tried),
                notices=[*sheet.notices, Notice("preview", words, (sheet.source,))],
            )
    columns = dict(sheet.columns)
    for name in (name for block in blocks for name in block.columns):
        if not is_list(columns[name]) and share(
            as_text(columns[name][:1000]), r"""^(\{["']|\[["'\]])"""
        ):
            columns[name] = pa.array(map(_unwrapped, columns[name].to_pylist()), pa.string())
    return replace(sheet, columns=columns)


def _unwrapped(cell: str | None) -> str | None:
    if not cell or cell[0] not in "[{" or cell == EMPTY_LIST:
        return cell
    try:
        # Python writes a list that is put in a cell with single quotes.
        value = ast.literal_eval(cell) if cell[1:2] == "'" else json.loads(cell)
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return cell
    values = value.values() if isinstance(value, dict) else value
    if not all(item is None or isinstance(item, str) for item in values):
        return cell
    return "\n".join(filter(None, values))


def filled_down(sheet: Sheet, keys: Sequence[str | None]) -> Sheet:
    """Repeat each key in the blank cells under it, as far as the next participant."""
    names = [name for name in keys if name]
    starts = trimmed(sheet[names[0]]).is_valid()
    columns = dict(sheet.columns)
    for name in names:
        cells = trimmed(sheet[name])
        columns[name] = pc.fill_null_forward(pc.if_else(starts, cells.fill_null(""), cells))
    return replace(sheet, columns=columns)


def with_record_facts(
    sheet: Sheet, markers: Sequence[str], keys: Sequence[str], skip: Sequence[str]
) -> Sheet:
    """REDCap gives facts such as age a row of their own. Copy them to that visit's rows."""
    other_form = np.any([missing(sheet[name]) for name in markers], axis=0)
    if not other_form.any():
        return sheet
    records = codes([trimmed(sheet[key]) for key in keys], len(sheet))
    columns = dict(sheet.columns)
    for name in columns.keys() - {*markers, *skip}:
        blank = missing(sheet[name])
        if is_list(sheet[name]) or (~blank & ~other_form).any():
            continue
        source = np.full(len(sheet), -1)
        source[records[~blank]] = np.flatnonzero(~blank)
        rows = np.where(blank & (source[records] >= 0), source[records], np.arange(len(sheet)))
        columns[name] = sheet[name].take(rows)
    return replace(sheet, columns=columns)


def spoken_by(sheet: Sheet, speaker: tuple[str, str] | None) -> Mask:
    if speaker is None:
        return np.ones(len(sheet), bool)
    return mask(pc.equal(trimmed(sheet[speaker[0]]), speaker[1]))
