"""The audit trail as a table: what became of each response, and why."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64, I32, I64, U8
from pyfluency_kernels.cautions import codes_of
from pyfluency_kernels.model import Task
from pyfluency_kernels.strings import read_strings
from pyfluency_kernels.text.reading import Batch
from pyfluency_kernels.text.suggesting import is_doubtful, suggest_entries
from pyfluency_kernels.words import (
    REASONS,
    REPETITION,
    STATUSES,
    UNDECIDED,
    Words,
)

from .engine import Call, Place, Trail, string_buffers


class Word(NamedTuple):
    """A response or an aside. `switch` is 1 where a cluster starts, and None for the first word."""

    position: int
    response: str
    word: str | None
    status: str
    switch: int | None
    subcategories: str | None
    reason: str | None
    suggestion: str | None
    onset: float | None
    drop_switch: int | None
    delta_switch: int | None
    slope_switch: int | None
    cluster_start: int | None
    repeats: str | None
    language: str | None


class CorrectWords(NamedTuple):
    """List `i` has `entries[starts[i] : starts[i + 1]]` among its `lengths[i]` responses."""

    starts: I32
    entries: I32
    positions: I32
    lengths: I32


class Labels:
    """The text that goes with each entry of a task."""

    def __init__(self, task: Task) -> None:
        self._lexicon = task.lexicon
        self.languages = read_strings(task.languages) if task.languages else []

    def codes(self, languages: U8) -> pa.Array:
        known = pa.array(languages, mask=languages >= len(self.languages))
        return pa.array(self.languages, pa.string()).take(known)

    @cached_property
    def words(self) -> pa.Array:
        return pa.array(read_strings(self._lexicon.names), pa.string())

    @cached_property
    def subcategories(self) -> pa.Array:
        names = pa.array(read_strings(self._lexicon.subcategory_names), pa.string())
        starts = self._lexicon.subcategory_starts.astype(np.int32)
        own = pa.ListArray.from_arrays(starts, names.take(self._lexicon.subcategories))
        return pc.binary_join(own, "; ")


def audit(
    call: Call, labels: Labels, batch: Batch, place: Place, scores: F64 | None = None
) -> tuple[Trail, pa.Table]:
    """The words, and a row of `Word`'s fields for each."""
    starts, words, _ = trail = call.words(batch, place, scores)
    responses = _as_typed(batch, words)
    if batch.running.any():
        responses = pc.utf8_rtrim(responses, ", ")
    entries = pa.array(words.entry, mask=words.entry < 0)
    opening = np.repeat(starts[:-1], np.diff(starts))
    repeated = (words.status == REPETITION) & (opening + words.first < np.arange(starts[-1]))
    columns = {
        "position": np.arange(starts[-1]) - opening + 1,
        "response": responses,
        "word": labels.words.take(entries),
        "status": pa.array(STATUSES).take(words.status),
        "switch": _codes(words.switch),
        "subcategories": labels.subcategories.take(entries),
        "reason": pa.array([reason or None for reason in REASONS]).take(words.reason),
        "suggestion": labels.words.take(_suggestions(call, batch, words)),
        "onset": pa.array(words.onset, from_pandas=True),
        "drop_switch": _codes(words.drop_switch),
        "delta_switch": _codes(words.delta_switch),
        "slope_switch": _codes(words.slope_switch),
        "cluster_start": pa.array(words.cluster_start + np.int64(1), mask=words.cluster_start < 0),
        "repeats": responses.take(pa.array(opening + words.first, mask=~repeated)),
        "language": labels.codes(words.language),
    }
    return trail, pa.table(columns)


def with_other_rows(
    starts: I32, table: pa.Table, before: I64, owners: I64, rows: pa.Table
) -> tuple[I32, pa.Table]:
    """Put `rows`, which are no responses, before these rows of the table and in these lists."""
    merged = starts + np.searchsorted(owners, np.arange(len(starts))).astype(np.int32)
    places = np.arange(len(table)) + np.searchsorted(before, np.arange(len(table)), "right")
    positions = np.arange(merged[-1]) - np.repeat(merged[:-1], np.diff(merged)) + 1
    opening = pc.add(table["cluster_start"], np.repeat(starts[:-1], np.diff(starts)) - 1)
    table = with_columns(table, cluster_start=pa.array(positions[places]).take(opening))
    order = np.argsort(np.concatenate([places, before + np.arange(len(before))]))
    table = pa.concat_tables([table, rows], promote_options="default").take(order)
    return merged, with_columns(table, position=pa.array(positions))


def sharing_positions(starts: I32, table: pa.Table) -> pa.Table:
    """The parts of a response that a reviewer has `split` all keep its position."""
    opening = np.repeat(starts[:-1], np.diff(starts))
    before = np.r_[0, np.cumsum(~table["split"].fill_null(False).to_numpy())]
    positions = pa.array(before[1:] - before[opening])
    clusters = positions.take(pc.add(table["cluster_start"], opening - 1))
    return with_columns(table.drop_columns("split"), position=positions, cluster_start=clusters)


def with_columns(table: pa.Table, **columns: pa.Array) -> pa.Table:
    """A table in which these columns are replaced or added."""
    return pa.table({name: table[name] for name in table.column_names} | columns)


def caution_column(bits: I32 | I64) -> pa.Array:
    """Codes joined by semicolons, and null where there are none."""
    coded = pa.array(bits).dictionary_encode()
    codes = [codes_of(each) or None for each in coded.dictionary.to_pylist()]
    return pa.array(codes, pa.string()).take(coded.indices)


def _codes(switches: Any) -> pa.Array:
    return pa.array(switches.astype(np.int64), mask=switches == UNDECIDED)


def _as_typed(batch: Batch, words: Words) -> pa.Array:
    """Each response's whole string if it has one to itself, or else its own stretch of the text."""
    left, right = batch.string_starts[words.item], batch.string_starts[words.item + 1]
    alone = (np.bincount(words.item)[words.item] == 1) & (words.end <= right)
    alone[1:] &= words.end[:-1] <= left[1:]
    start, end = np.where(alone, left, words.start), np.where(alone, right, words.end)
    typed = _spans(batch, start, end)
    try:
        return typed.cast(pa.string())
    except pa.ArrowInvalid:
        return pa.array([text.decode(errors="replace") for text in typed.to_pylist()])


def _spans(batch: Batch, start: I32, end: I32) -> pa.Array:
    # Every other string of this array is the gap between two responses.
    bounds = np.append(np.column_stack([start, end]).ravel(), end[-1:] if len(end) else 0)
    buffers = [None, pa.py_buffer(bounds.astype(np.int32)), pa.py_buffer(batch.text)]
    spans = pa.Array.from_buffers(pa.binary(), 2 * len(start), buffers)
    return spans.take(np.arange(0, len(spans), 2))


def _suggestions(call: Call, batch: Batch, words: Words) -> pa.Array:
    entries = np.full(len(words.status), -1, np.int32)
    unrecognized = is_doubtful(words.status, words.reason, words.entry)
    if unrecognized.any():
        spans = _spans(batch, words.start[unrecognized], words.end[unrecognized])
        distinct = spans.dictionary_encode()
        nearest = np.empty(len(distinct.dictionary), np.int32)
        text, starts = string_buffers(distinct.dictionary)
        suggest_entries(call.model, call.link, text, starts, call.scratch(), nearest)
        entries[unrecognized] = nearest[distinct.indices.to_numpy()]
    return pa.array(entries, mask=entries < 0)
