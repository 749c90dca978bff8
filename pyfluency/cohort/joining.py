"""Word lists and plain tables joined into one row per participant and visit."""

import logging
import re
from collections.abc import Collection, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.lists import Lists
from ..core.notices import Notice, counted, listed
from ..core.options import Names, ReadOptions
from ..io.cells import as_array, as_text, list_array, mask, offsets_of, trimmed
from ..io.formats import paths_in
from ..io.keys import codes, find_keys
from ..io.names import named as names_for
from ..io.names import spaced
from ..io.reader import check_heeded, read_lists, read_table
from ..io.request import Request
from ..io.rulings import is_marked
from ..io.sheet import NoResponses
from .columns import labels, place, same_label, same_labels
from .dates import runs_backwards
from .visits import visit_orders

log = logging.getLogger("pyfluency")

# Working columns. No header can hold a NUL, so they cannot meet a user's.
_VISIT, _NTH, LIST_OF = "\0visit", "\0nth", "\0list of "
_OCCASION = "(vis|visit|test|testing|tested|exam|assessment|session|interview|fluency|seen)"
VISIT_DATE = rf"({_OCCASION} ?)?date( (of )?{_OCCASION})?|{_OCCASION} dt"
LISTED = "\0listed"  # in the rows that came from lists, of whatever task


class Unmatched(InputError):
    """No row of a table is of anyone in the other inputs."""


def source_name(data: Any) -> str:
    return str(data) if isinstance(data, str | PathLike) else "the table"


def read_inputs(
    data: Any, request: Request, lists_expected: bool
) -> tuple[Lists | None, list[Any]]:
    """The word lists among the inputs, and those inputs that are plain tables."""
    try:
        return read_lists(data, request), []
    except NoResponses:
        paths = paths_in(data) or []
        if len(paths) > 1:
            tables = [path for path in paths if not _holds_lists(path, request)]
        else:
            tables = paths or [data]
        rest = [path for path in paths if path not in tables]
        if lists_expected and not rest or any(path.is_dir() for path in paths if path in tables):
            raise
    return read_lists(rest, request) if rest else None, tables


def _holds_lists(path: Path, request: Request) -> bool:
    try:
        read_lists(path, request)
    except InputError as error:
        # Any other fault is reported when the lists are read together, if it is one then.
        return not isinstance(error, NoResponses)
    return True


def plain_rows(data: Any, reading: ReadOptions, joined: bool) -> tuple[pd.DataFrame, bool]:
    """A table with its ID and visit columns renamed, and whether it had an ID column."""
    source = source_name(data)
    table = read_table(data, None if joined else reading.sheet)
    parts = names_in(reading.participant_column)
    if len(parts) > 1 and set(parts) <= set(table.column_names):
        ids = pc.binary_join_element_wise(*table.select(parts).columns, "/")
        table = table.drop_columns(parts[-1]).append_column(str(reading.participant_column), ids)
    for name in names_for(table.column_names, "not_valid"):
        if is_marked(table[name]).any():
            raise InputError(
                f'{source}: the column "{name}" is read only beside word lists. Move it to their'
                " file, or delete the rows that it marks."
            )
        table = table.drop_columns(name)
    # Beside word lists the options describe those, whose headers need not be this table's.
    named = {
        option: name
        for option in ("participant_column", "visit_column")
        if (name := getattr(reading, option)) and (name in table.column_names or not joined)
    }
    participant, visit = find_keys(table, source, ReadOptions(**named))
    rows = table.to_pandas().astype("string")
    if rows.empty:
        raise InputError(f"{source}: the table has no rows. Check that it was saved in full.")
    if participant is None and joined:
        raise InputError(
            f"{source}: no column identifies the participant, so the table cannot be joined to "
            f'the other inputs. Head one "participant". There are: {listed(rows)}.'
        )
    if not joined:
        check_heeded(reading, ["participant_column", "visit_column", "sheet"], source)
    if participant is None:
        log.info("%s has no ID column: each row is taken as one person.", source)
    ids = rows.pop(participant) if participant else [str(n + 1) for n in range(len(rows))]
    visits = rows.pop(visit) if visit else None
    keys = pd.DataFrame({"participant": ids, "visit": visits}, rows.index, dtype="string")
    for row in np.flatnonzero(keys["participant"].isna())[:1]:
        raise InputError(f"{source}, data row {row + 1}: the ID is blank. Fill it in.")
    return pd.concat([keys, rows.drop(columns=list(keys), errors="ignore")], axis=1), bool(
        participant
    )


def list_rows(
    lists: Lists, tasks: pa.Array, wanted: Sequence[str], needed: Collection[str]
) -> pd.DataFrame:
    """A row per visit, with the index of its list for each wanted task. `tasks` are the lists'."""
    names = [name for name in lists.table.column_names if name not in ("participant", "task")]
    columns = {name: trimmed(lists.table[name]) for name in names}
    table = pa.table({"participant": lists.table["participant"], **columns})
    each = table.to_pandas(use_threads=False).astype("string")
    each[LISTED] = 1.0
    for name in wanted:
        each[LIST_OF + name] = np.where(mask(pc.equal(tasks, name)), np.arange(len(each)), np.nan)
    visit = codes([as_array(table["participant"]), as_array(_visit_keys(each))], len(each))
    if visit.max(initial=-1) + 1 == len(each):
        return each
    each[_VISIT] = visit
    # Lists that share participant, visit and task stay apart, in the order of the file.
    each[_NTH] = each.groupby([visit, codes([tasks], len(each))]).cumcount()
    return _merged(each, [_VISIT, _NTH], needed, lists.source).drop(columns=[_VISIT, _NTH])


def join(
    rows: pd.DataFrame, table: pd.DataFrame, needed: Collection[str], source: str
) -> tuple[pd.DataFrame, list[Notice]]:
    """Add a table's columns. Its visits that `rows` lacks are kept: they may give outcomes."""
    by_visit = table["visit"].notna().any() and rows["visit"].notna().any()
    keys = ["participant", _VISIT] if by_visit else ["participant"]
    rows, table = (frame.assign(**{_VISIT: _visit_keys(frame)}) for frame in (rows, table))
    table = _merged(table, keys, needed, source)
    both = rows.merge(table, "left", keys, suffixes=("", "\0"), indicator="\0found")
    lacking = both.pop("\0found") == "left_only"
    if lacking.all():
        raise Unmatched(
            f"{source}: no row matches the other inputs, which have for example "
            f"{place(rows, 0, '')[2:]}, where this has {place(table, 0, '')[2:]}. "
            "Spell IDs and visits alike in both: 007 is not 7."
        )
    text = f"The joined table has no row for {counted(lacking.sum(), 'visit')}."
    notices = [
        Notice("not_in_table", text, (place(both, row, source),))
        for row in np.flatnonzero(lacking)[:1]
    ]
    for name in [name for name in rows if name + "\0" in both]:
        other = both.pop(name + "\0")
        if _is_needed(name, needed):
            for row in np.flatnonzero((_alike(both[name]) != _alike(other)).fillna(False))[:1]:
                raise InputError(
                    f'{place(both, row, source)}: "{name}" is "{other.iloc[row]}" here but '
                    f'"{both[name].iloc[row]}" in the other input. Keep the column in one file.'
                )
        if name not in ("visit", _VISIT):
            both[name] = both[name].where(labels(both[name]).notna(), other)
    if by_visit:
        seen = pd.MultiIndex.from_frame(table[keys]).isin(pd.MultiIndex.from_frame(rows[keys]))
        extra = table[~seen & table["participant"].isin(rows["participant"])]
        both = pd.concat([both, extra], ignore_index=True)
    return both.drop(columns=_VISIT), notices


def in_visit_order(
    rows: pd.DataFrame, given: Names, sort_people: bool
) -> tuple[pd.DataFrame, NDArray]:
    """Rows by participant and then by visit, and for each why that order is in doubt, or None."""
    person = pd.factorize(rows["participant"], sort=sort_people)[0]
    visit, names = pd.factorize(rows["visit"].fillna("").str.strip())
    by_person = np.argsort(person, kind="stable")
    starts = offsets_of(np.bincount(person))
    # People with the same labels are put in order once.
    series = pc.binary_join(list_array(starts, as_text(visit[by_person])), " ").dictionary_encode()
    names = names.tolist()
    people = [[names[int(code)] for code in text.split()] for text in series.dictionary.to_pylist()]
    ranks, problems = [], []
    for own, order in zip(people, visit_orders(people, given)):
        if len(own) > 1 and (len(set(own)) < len(own) or "" in own):
            order = (
                "this participant has several rows, and their visits do not tell them apart. Give"
                " each its own visit, or name the column: --visit-column."
            )
        problems.append(order if isinstance(order, str) else None)
        ranks.append([*range(len(own))] if problems[-1] else [*map(own.index, order)])
    places = pa.array(ranks, pa.list_(pa.int64())).take(series.indices).flatten().to_numpy()
    order = by_person[places + np.repeat(starts[:-1], np.diff(starts))]
    doubts = np.array(problems, object)[series.indices.to_numpy()][person[order]]
    rows, person = rows.iloc[order].reset_index(drop=True), person[order]
    for name in [n for n in rows if re.fullmatch(VISIT_DATE, spaced(n)) and not given]:
        against = np.isin(person, person[runs_backwards(rows[name], person)])
        doubts[against] = (
            f'"{name}" has the visits in another order. Mend it, or give --visit-order.'
        )
    return rows, doubts


def _visit_keys(rows: pd.DataFrame) -> pd.Series:
    return same_labels(rows["visit"].fillna(""))


def _alike(column: pd.Series) -> pd.Series:
    return same_labels(labels(column))


def _is_needed(name: str, needed: Collection[str]) -> bool:
    return same_label(name) in map(same_label, needed)


def _merged(
    rows: pd.DataFrame, keys: list[str], needed: Collection[str], source: str
) -> pd.DataFrame:
    """One row for each value of `keys`. Rows that are merged must agree where it matters."""
    if not rows.duplicated(keys).any():
        return rows
    for name in [name for name in rows if _is_needed(name, needed)]:
        values = _alike(rows[name]).groupby([rows[key] for key in keys], dropna=False)
        for row in np.flatnonzero(values.transform("nunique") > 1)[:1]:
            raise InputError(
                f'{place(rows, row, source)}: "{name}" has more than one value. Give it one value '
                "per participant and visit, with a visit column in every input."
            )
    return rows.groupby(keys, sort=False, dropna=False, as_index=False).first()
