"""Cuts a stream of rows into batches that hold whole lists."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from ..io.cells import as_array, mask
from ..io.grouping import keys_of
from ..io.keys import changes, identity
from ..io.plan import Plan
from ..io.prepare import filled_down
from ..io.sheet import Sheet, stack
from .seen import Seen, fingerprints

Portion = tuple[Sheet, float]
LISTS_PER_BUCKET = 20_000
_LONGEST_LIST = 4096
_LINE = "\0line"


def _whose(sheet: Sheet, plan: Plan, by_person: bool) -> list[pa.Array]:
    """Each row's list or person. A row with no ID stays with the list that it follows."""
    keys = identity(keys_of(sheet, plan))[: 1 if by_person else None]
    if not keys[0].null_count:
        return keys
    rows = np.maximum.accumulate(np.arange(len(sheet)) * mask(keys[0].is_valid()))
    return [key.take(rows) for key in keys]


def stitched(batches: Iterable[Portion], plan: Plan, by_person: bool) -> Iterator[Portion]:
    """Move the rows of each batch's last list or person to the next, where they may go on."""
    held, ready = None, list[Sheet]()
    for sheet, progress in batches:
        sheet = sheet if held is None else stack([held, sheet])
        if plan.fill_down:
            sheet = filled_down(sheet, plan.keys)
        end = sheet.take(slice(-_LONGEST_LIST, None))
        starts = np.flatnonzero(changes(_whose(end, plan, by_person), len(end)))
        cut = len(sheet) - len(end) + (starts[-1] if len(starts) else 0)
        held = sheet.take(slice(cut, None))
        if cut:
            yield from ((each, progress) for each in ready)
            ready = [sheet.take(slice(cut))]
    if held is not None and len(held):
        yield stack([*ready, held]), 1.0


def regrouped(
    batches: Iterable[Portion], plan: Plan, by_person: bool, folder: Path
) -> Iterator[Portion]:
    """Bring each list's rows together, wherever they are, by way of files in a folder.

    Lists go to numbered buckets as they first appear, so reading the buckets keeps that order.
    """
    per_bucket = LISTS_PER_BUCKET // (4 if by_person else 1)
    seen, overflow, broken = Seen(), set[str](), dict[int, tuple[str, str]]()
    for sheet, progress in batches:
        overflow.update(sheet.overflow)
        broken.update(sheet.broken)
        buckets = seen.numbers(fingerprints(_whose(sheet, plan, by_person))) // per_bucket
        order = np.argsort(buckets, kind="stable")
        rows = pa.record_batch(sheet.columns | {_LINE: sheet.lines}).take(order)
        numbers, starts, counts = np.unique(buckets[order], return_index=True, return_counts=True)
        for number, start, count in zip(numbers, starts, counts):
            path = folder / str(number)
            with path.open("ab") as file, pa.ipc.new_stream(file, rows.schema) as stream:
                stream.write(rows.slice(start, count))
        yield sheet.take(slice(0)), progress / 2

    total = -(-seen.count // per_bucket)
    for number in range(total):
        path, parts = folder / str(number), []
        stored = pa.BufferReader(path.read_bytes())
        path.unlink()
        while stored.tell() < stored.size():
            table = pa.ipc.open_stream(stored).read_all()
            columns = {name: as_array(table[name]) for name in table.column_names}
            lines = columns.pop(_LINE).to_numpy()
            extra = tuple(name for name in columns if name in overflow)
            parts.append(
                replace(sheet, columns=columns, lines=lines, overflow=extra, broken=broken)
            )
        yield stack(parts), (1 + (number + 1) / total) / 2
