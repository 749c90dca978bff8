"""Which columns say whose list a row belongs to, and the grouping of rows by them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..core.errors import InputError
from ..core.keywords import flag
from ..core.lists import KEYS
from ..core.options import ReadOptions
from .cells import (
    Indices,
    Mask,
    as_array,
    as_text,
    is_list,
    is_numeric,
    mask,
    present,
    share,
    trimmed,
)
from .names import named, rank, spaced
from .request import Request
from .sheet import Sheet, sheet_of_table


def changes(columns: Sequence[pa.Array], length: int) -> Mask:
    """Which rows differ from the row before. The first does."""
    changed = np.zeros(length, bool)
    changed[:1] = True
    for column in columns:
        if column.null_count or pa.types.is_nested(column.type):
            column = as_text(column).fill_null("")
        changed[1:] |= mask(pc.not_equal(column[1:], column[:-1]))
    return changed


def codes(columns: Sequence[pa.Array], length: int) -> Indices:
    """For each row, the number of its combination of values, in order of first appearance."""
    every = (pc.dictionary_encode(column, null_encoding="encode") for column in columns)
    varying = [encoded for encoded in every if len(encoded.dictionary) > 1]
    combined = varying[0].indices.to_numpy() if varying else np.zeros(length)
    for encoded in varying[1:]:
        both = combined.astype(np.int64) * len(encoded.dictionary) + encoded.indices.to_numpy()
        combined = pc.dictionary_encode(both).indices.to_numpy()
    return combined.astype(np.int64)


def identity(keys: Sequence[Any]) -> list[pa.Array]:
    """What tells lists apart. "Baseline" and "baseline", or 1 and 1.0, are one visit."""
    participant, visit, task = map(as_array, keys)
    labels = visit.dictionary_encode()
    folded = pc.replace_substring_regex(
        pc.utf8_lower(pc.utf8_normalize(labels.dictionary, "NFKC")), r"\.0+$", ""
    )
    return [participant, folded.take(labels.indices), task]


def visit_codes(table: pa.Table) -> NDArray[np.int64]:
    """Each list's participant and visit as one code, from 0 in the order of first appearance."""
    person, visit = (
        key.dictionary_encode(null_encoding="encode").indices.to_numpy()
        for key in identity(table.select(KEYS).columns)[:2]
    )
    both = pa.array(person.astype(np.int64) << 32 | visit)
    return both.dictionary_encode().indices.to_numpy().astype(np.int64)


def count_groups(sheet: Sheet, names: Sequence[str | None]) -> int:
    """How many combinations of values some columns hold."""
    columns = [trimmed(sheet[name]) for name in names if name]
    return int(codes(columns, len(sheet)).max(initial=-1)) + 1


def chosen(sheet: Sheet, options: ReadOptions, role: str) -> list[str] | None:
    """The columns that the caller named for a role, or None if the choice is ours."""
    option = f"{role}_column"
    value = getattr(options, option)
    if value is None:
        return None
    if isinstance(value, str):
        if value in sheet.columns:
            return [value]
        if value.casefold() in ("", "none"):
            return []
        value = value.split(",")
    names = []
    for name in (name for name in value if name.strip().casefold() != "none"):
        prefix, star, suffix = name.strip().casefold().partition("*")
        folded = {other: other.casefold() for other in sheet.names}
        matches = [o for o, f in folded.items() if f.startswith(prefix) and f.endswith(suffix)]
        names += matches if star and matches else [sheet.find(name, flag(option))]
    return names


def scalar_names(sheet: Sheet) -> list[str]:
    """The columns that hold one value a row, and hold any."""
    return [
        name
        for name, column in sheet.columns.items()
        if not is_list(column) and (not len(sheet) or trimmed(column).null_count < len(sheet))
    ]


def participant_columns(sheet: Sheet, request: Request, names: list[str]) -> list[str]:
    """The column of IDs, after any within which they are unique."""
    if (given := chosen(sheet, request.options, "participant")) is not None:
        return given
    speakers = [
        n for n in named(names, "speaker") if any(map(request.is_participant, _labels(sheet, n)))
    ]
    found = [name for name in named(names, "participant") if name not in speakers]
    if not found:
        others = ("visit", "task", "counter", "position")
        found = [
            name
            for name in names
            if spaced(name).endswith(" id")
            and all(rank(name, role) is None for role in others)
            and rank(spaced(name).removesuffix(" id"), "response") is None
            and not spaced(name).startswith(("site", "examiner", "rater", "group", "internal"))
        ]
    rivals = [name for name in found if rank(name, "participant") == rank(found[0], "participant")]
    if len(rivals) > 1 and any(
        count_groups(sheet, [name]) != count_groups(sheet, rivals) for name in rivals
    ):
        raise InputError(
            f'{sheet.source}: "{rivals[0]}" and "{rivals[1]}" could both hold the participants\''
            " IDs, and they differ. Say which with --participant-column."
        )
    return found[:1]


def _labels(sheet: Sheet, name: str) -> list[str]:
    return pc.unique(trimmed(sheet[name])).drop_null().to_pylist()


def visit_columns(
    sheet: Sheet, options: ReadOptions, names: list[str], keys: list[str | None], long: bool
) -> list[str]:
    """The column named as a visit, and any others that tell apart more of a person's lists."""
    if (given := chosen(sheet, options, "visit")) is not None:
        return given
    visits = named(names, "visit")[:1]
    count = count_groups(sheet, [*keys, *visits])
    for name in [*named(names, "visit")[1:], *named(names, "counter"), *named(names, "date")]:
        cells = present(sheet[name])
        # In a table of words, a clock time or a value that changes at most rows is the word's own.
        if long and (share(cells, r"\d:\d") or (spaced(name) == "time" and is_numeric(cells))):
            continue
        finer = count_groups(sheet, [*keys, *visits, name])
        if finer > count and (not long or len(sheet) >= 2 * finer):
            visits.append(name)
            count = finer
    return visits


def speaker_filter(sheet: Sheet, request: Request, names: list[str]) -> tuple[str, str] | None:
    """The column that says who spoke, if it names several people, and the participant's label."""
    for name in named(names, "speaker"):
        labels = _labels(sheet, name)
        found = [*filter(request.is_participant, labels)]
        if len(found) == 1 and len(labels) > 1:
            return name, found[0]
        if len(labels) > 1:
            raise InputError(
                f'{sheet.source}: the column "{name}" names several speakers. Give --speaker the'
                f" participant's label, one of: {', '.join(labels[:10])}."
            )
    return None


def find_keys(table: pa.Table, source: str, given: ReadOptions) -> tuple[str | None, str | None]:
    """The names of a table's participant and visit columns, None where it has none."""
    sheet = sheet_of_table(table, source)
    names = scalar_names(sheet)
    within = participant_columns(sheet, Request(given), names)
    participant = within.pop() if within else None
    if within:
        raise InputError(f"{source}: a table without lists needs its IDs in one column. Join them.")
    visits = visit_columns(sheet, given, names, [participant], long=False) if participant else []
    return participant, visits[0] if visits else None
