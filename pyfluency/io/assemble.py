"""Turns the rows of a sheet into lists, following a plan. Nothing here loops over rows."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.cautions import NOT_GIVEN, NOT_VALID, ONSET_IGNORED
from pyfluency_kernels.status import (
    LIST_TOO_LONG,
    MAX_LIST_BYTES,
    MAX_RESPONSE_BYTES,
    MAX_RESPONSES,
    MESSAGES,
    RESPONSE_TOO_LONG,
)

from ..core.lists import KEYS, Lists
from ..core.options import SECONDS
from .accounting import check_columns, check_restarts, check_rows, check_stretches
from .cells import (
    Indices,
    Mask,
    as_text,
    blanks,
    is_list,
    lengths_of,
    list_array,
    mask,
    missing,
    offsets_of,
    owners_of,
    share,
    trimmed,
)
from .grouping import by_position, check_copies, grouped, in_order, one_row_each
from .keys import changes
from .names import named, rank, task_names, unit_of
from .plan import Plan
from .prepare import (
    EMPTY_LIST,
    filled_down,
    readable,
    rows_with_words,
    spoken_by,
    with_record_facts,
)
from .responses import Block
from .rulings import not_valid, rulings
from .sheet import Sheet, is_unnamed
from .texts import punctuated, split_texts
from .times import find_clock, onsets_of, time_since, time_values
from .wrapping import unwrapped


class Cells(NamedTuple):
    """The cells of some columns in spoken order, and where each row's start."""

    values: pa.Array
    offsets: Indices


def assemble(sheet: Sheet, plan: Plan) -> Lists:
    """The lists of a sheet, in order of first appearance. Raises BadRows for rows in the way."""
    for name in sheet.overflow:
        if name not in plan.columns and (extra := ~missing(sheet[name])).any():
            mend = "Put quotes around a cell that holds the separator"
            raise sheet.refuse(extra, "the row has more cells than the header", mend)
    check_rows(sheet, plan)
    check_columns(sheet, plan, [name for name in plan.unseen if name in sheet.columns])
    sheet = readable(sheet.cautioned(), plan.blocks)
    if plan.fill_down:
        sheet = filled_down(sheet, plan.keys)
    if plan.speaker:
        sheet = sheet.take(spoken_by(sheet, plan.speaker))
    if plan.markers and plan.participant:
        sheet = with_record_facts(
            sheet, plan.markers, [plan.participant, *named(plan.visits, "visit")], plan.columns
        )
    parts = [_lists(sheet, plan, block) for block in plan.blocks]
    lists = Lists.concat(parts)
    if len(parts) > 1 and lists.lines is not None:
        lists = lists.take(np.argsort(lists.lines, kind="stable"))
    lists = replace(lists, layout=str(plan), heeded=plan.heeded, duration=plan.duration)
    return lists.noting(*sheet.notices)


def _cells(sheet: Sheet, names: tuple[str, ...]) -> Cells:
    columns, rows = [sheet[name] for name in names], len(sheet)
    if is_list(columns[0]):
        return Cells(columns[0].flatten(), offsets_of(lengths_of(columns[0])))
    if len(columns) == 1:
        return Cells(columns[0], np.arange(rows + 1))
    across = np.arange(rows * len(columns)).reshape(len(columns), rows).T.ravel()
    values = pa.concat_arrays([as_text(column) for column in columns]).take(across)
    return Cells(values, np.arange(rows + 1) * len(columns))


def _all_of_each(column: pa.Array, starts: Indices) -> pa.Array:
    """Each list's different values between commas, since its words may be in several languages."""
    rows = np.flatnonzero(~missing(column))
    coded, owners = trimmed(column.take(rows)).dictionary_encode(), owners_of(starts)[rows]
    first = np.sort(np.unique(owners << 32 | coded.indices.to_numpy(), return_index=True)[1])
    offsets = np.searchsorted(owners[first], np.arange(len(starts)))
    return trimmed(pc.binary_join(list_array(offsets, coded.take(first).cast(pa.string())), ","))


def _facts(sheet: Sheet, starts: Indices, plan: Plan) -> tuple[dict[str, pa.Array], list[str]]:
    """The other columns that have one value for each list, and the names of those that vary."""
    facts, varying, roles = {}, [], set(plan.columns)
    for name, column in sheet.columns.items():
        if rank(name, "language") is not None and not is_list(column):
            facts[name] = _all_of_each(column, starts)
            continue
        if name in roles or is_unnamed(name):
            continue
        label = f"{name} (input)" if name in KEYS else name
        changed = changes([column], len(sheet))
        changed[starts[:-1]] = False
        if is_list(column):
            varying.append(label)
        elif not changed.any():
            facts[label] = trimmed(column.take(starts[:-1]))
        else:
            rows = np.flatnonzero(~missing(column))
            values, owners = trimmed(column.take(rows)), np.searchsorted(starts, rows, "right") - 1
            if (changes([values], len(rows))[1:] & (np.diff(owners) == 0)).any():
                varying.append(label)
            else:
                index = np.full(len(starts) - 1, -1)
                index[owners] = np.arange(len(rows))
                facts[label] = values.take(pa.array(index, mask=index < 0))
    return facts, varying


def _times(sheet: Sheet, starts: Indices, plan: Plan, block: Block) -> Cells:
    """The block's times as numbers. Settles the plan's clock."""
    role, times = plan.times[block]
    cells, offsets = _cells(sheet, times.columns)
    if plan.layout == "cell" and not is_list(sheet[times.columns[0]]):
        text = pc.utf8_trim(as_text(cells), "[] ")
        split = pc.split_pattern_regex(
            text, r"[,;]?\s+|;" if pc.any(pc.match_substring_regex(text, r"[\s;]")).as_py() else ","
        )
        cells, offsets = split.flatten(), offsets_of(lengths_of(split))[offsets]
    clocked = "s" if share(as_text(cells[:1000]), ":") > 0.5 else None
    unit = plan.options.time_unit or unit_of(times.stem) or clocked
    values = time_values(cells, unit)
    if plan.start:
        rows = ~missing(sheet[plan.start])
        rows[starts[:-1]] = True
        above = np.maximum.accumulate(np.arange(len(rows)) * rows)[owners_of(offsets)]
        values = time_since(values, sheet[plan.start].take(above), plan.start, unit)
    if np.isnan(values).any() and (wrong := np.isnan(values) & ~missing(cells)).any():
        sheet.cautions[owners_of(offsets)[wrong]] |= ONSET_IGNORED
    if plan.clock is None and not np.isnan(values).all():
        sortable = plan.layout == "long" and not plan.position
        plan.clock = find_clock(
            values, offsets[starts], role, unit, plan.options.start_seconds, sortable
        )
        if plan.clock.kind is None:
            sheet.note(
                "times_unused",
                f"The times in {times} do not read as times since the start, so timed scores are"
                " missing. For a clock's times, give --start-column or --start. For the gaps"
                " between words, give --interval-column.",
            )
    if plan.clock and plan.clock.kind is None:
        sheet.cautions[owners_of(offsets)[~np.isnan(values)]] |= ONSET_IGNORED
    return Cells(values, offsets)


def _check_limits(sheet: Sheet, starts: Indices, cells: Cells, offsets: Indices) -> None:
    sizes = pc.binary_length(cells.values).fill_null(0).to_numpy()
    longest, counts = int(sizes.max(initial=0)), np.diff(offsets)
    if longest > MAX_RESPONSE_BYTES:
        rows = np.diff(offsets_of(sizes > MAX_RESPONSE_BYTES)[cells.offsets]) > 0
        cause = MESSAGES[RESPONSE_TOO_LONG]
        raise sheet.refuse(rows, cause, "Check the row for a stray quote or pasted text")
    over = counts > MAX_RESPONSES
    if counts.max(initial=0) * longest > MAX_LIST_BYTES:
        over |= np.diff(offsets_of(sizes)[offsets]) > MAX_LIST_BYTES
    if over.any():
        mend = "If it is several lists, give --participant-column or --visit-column"
        raise sheet.refuse(over[owners_of(starts)], MESSAGES[LIST_TOO_LONG], mend)


def _lists(sheet: Sheet, plan: Plan, block: Block) -> Lists:
    sheet, starts, keys, moved = grouped(sheet, plan, block)
    lines = sheet.lines[starts[:-1]]
    facts, varying = _facts(sheet, starts, plan)
    given = np.ones(len(lines), bool)
    if plan.markers:
        absent = np.any([missing(sheet[name]) for name in plan.markers], axis=0)
        absent &= ~rows_with_words(sheet, plan.blocks)
        given = np.diff(offsets_of(~absent)[starts]) > 0
    if plan.position:
        sheet = by_position(sheet, starts, plan, block, keys[0])
    elif plan.layout != "long" and len(sheet) > len(lines):
        sheet = sheet.take(one_row_each(sheet, starts, plan, block, keys[0]))
        starts = np.arange(len(sheet) + 1)

    times = _times(sheet, starts, plan, block) if block in plan.times else None
    if times and plan.clock and plan.clock.kind == "order":
        sheet, values, _ = in_order(sheet, starts, times.values)
        times = times._replace(values=values)
    words, row_starts = _cells(sheet, block.columns)
    words, running = as_text(words), None
    if plan.layout == "long":
        check_copies(sheet, starts, plan, words, keys[0])
        check_stretches(sheet, plan, starts, moved)
    if plan.running and not is_list(sheet[block.columns[0]]):
        words, firsts, running = split_texts(
            unwrapped(words, plan.request, plan.tasks), row_starts[starts]
        )
        row_starts = firsts[row_starts]
    letter_n = "letter_n" in (*task_names(plan.options.task), *pc.unique(keys[2]).to_pylist())
    blank = blanks(words, letter_n)

    onsets: Any = None
    ends: Any = None
    if times and plan.clock and plan.clock.kind:
        onsets = onsets_of(
            _aligned(sheet, times, row_starts, plan), row_starts[starts], blank, plan.clock
        )
        if plan.clock.kind == "onset" and not plan.running:
            check_restarts(sheet, plan, starts, onsets)
        if plan.end and not plan.running:
            first, last = (
                time_values(sheet[n], plan.clock.unit)
                for n in (plan.times[block][1].columns[0], plan.end)
            )
            ends, running = (
                onsets + (last - first) * SECONDS[plan.clock.unit],
                np.ones(len(lines), bool),
            )
            words = punctuated(words, onsets, ends, blank)
    ruled: Any = rulings(sheet, plan, row_starts)
    if blank.any():
        words, row_starts = words.filter(~blank), offsets_of(~blank)[row_starts]
        onsets, ends, ruled = (None if v is None else v[~blank] for v in (onsets, ends, ruled))
    offsets = row_starts[starts]
    _check_limits(sheet, starts, Cells(words, row_starts), offsets)
    found = np.bitwise_or.reduceat(sheet.cautions, starts[:-1]) if len(sheet) else sheet.cautions
    if (empty := np.diff(offsets) == 0).any():
        shown = np.diff(offsets_of(_empty_lists(sheet[block.columns[0]]))[starts]) > 0
        found[empty & ~shown] |= NOT_GIVEN
    if (marked := not_valid(sheet)).any():
        found[np.diff(offsets_of(marked)[starts]) > 0] |= NOT_VALID
    table = pa.table(dict(zip(KEYS, keys)) | facts)
    responses = list_array(offsets, words)
    lists = Lists(table, responses, onsets, running, sheet.source, "", tuple(varying), lines, found)
    lists = replace(lists, ends=ends, rulings=ruled)
    return lists if given.all() else lists.take(np.flatnonzero(given))


def _empty_lists(column: pa.Array) -> Mask:
    """Which cells show that nothing was named, and are no mere blanks."""
    if is_list(column):
        return mask(pc.equal(pc.list_value_length(column), 0))
    return mask(pc.equal(trimmed(column), EMPTY_LIST))


def _aligned(sheet: Sheet, times: Cells, row_starts: Indices, plan: Plan) -> F64:
    """A time for each response. Where a row's numbers of each differ, its times are unknown."""
    if np.array_equal(times.offsets, row_starts):
        return times.values
    values = np.full(row_starts[-1], np.nan)
    counts, wanted = np.diff(times.offsets), np.diff(row_starts)
    if plan.layout == "long" and plan.clock and plan.clock.kind != "interval":
        values[row_starts[:-1]] = times.values  # A row's time is its first word's.
        return values
    matched = counts == wanted
    values[np.repeat(matched, wanted)] = times.values[np.repeat(matched, counts)]
    timed = np.diff(offsets_of(~np.isnan(times.values))[times.offsets]) > 0
    sheet.cautions[~matched & timed] |= ONSET_IGNORED
    return values
