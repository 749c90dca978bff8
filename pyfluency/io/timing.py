"""Which columns say when the words were said, and how long the test was."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from ..core.options import ReadOptions
from .cells import is_list, is_numeric, missing, present, share, trimmed
from .keys import chosen, count_groups
from .names import TIMES, named, rank, task_in, unit_of
from .responses import Block, blocks_of, cells_of
from .sheet import Sheet
from .times import time_since, time_values

TEST_LENGTHS = {30, 45, 60, 90, 120, 180, 300}


def timing(
    sheet: Sheet,
    options: ReadOptions,
    names: list[str],
    blocks: list[Block],
    keys: list[str | None],
    layout: str,
) -> tuple[dict[Block, tuple[str, Block]], str | None]:
    """Each block's times with their role, and the column of the tests' starts."""

    def is_fixed(name: str) -> bool:
        """One time for all of a list's words is when it began, or how long it took."""
        rows = sheet if rank(name, "start") is None else sheet.take(~missing(sheet[name]))
        return count_groups(rows, [*keys, name]) == count_groups(rows, keys) < len(sheet)

    timed = [n for n in names if any(rank(n, role) is not None for role in (*TIMES, "start"))]
    fixed = [*filter(is_fixed, timed)] if layout == "long" else []
    varying = [name for name in names if name not in fixed]
    times = {b: found for b in blocks if (found := _times(sheet, options, varying, b, layout))}
    if not times:
        return times, None
    role, own = next(iter(times.values()))
    starts = [name for name in (fixed if layout == "long" else timed) if name not in own.columns]
    return times, _start_column(sheet, options, starts, role, own)


def _times(
    sheet: Sheet, options: ReadOptions, names: list[str], block: Block, layout: str
) -> tuple[str, Block] | None:
    for role in ("onset", "interval"):
        if given := chosen(sheet, options, role):
            times = blocks_of(given)[0]
            if len(times.columns) != len(block.columns):
                raise InputError(
                    f"{sheet.source}: --{role}-column must name one column for each of {block}."
                )
            return role, times
    if options.onset_column or options.interval_column or block.seconds:
        return None
    found = _time_block(sheet, names, block)
    if found and layout == "cell" and _is_one_time(sheet[found[1].columns[0]]):
        return None  # It says when the list was given, or how long it took.
    return found


def _is_one_time(column: pa.Array) -> bool:
    return is_numeric(column) or share(present(column), r"^\S+[/.-]\d+[/.-]\S+[ T]\d+:") > 0.5


def _start_column(
    sheet: Sheet, options: ReadOptions, names: list[str], role: str, times: Block
) -> str | None:
    """A column of each test's start, on the same clock as the words' times."""
    if (given := chosen(sheet, options, "start")) is not None:
        return given[0] if given else None
    column, unit = sheet[times.columns[0]][:1000], unit_of(times.stem)
    if role not in ("onset", "time") or is_list(column):
        return None
    for name in named(names, "start"):
        alike = (share(present(column), ":.*:") > 0.5) == (
            share(present(sheet[name]), ":.*:") > 0.5
        )
        after = time_since(time_values(column, unit), sheet[name][:1000], name, unit)
        if alike and (after >= 0).sum() > 9 * (after < 0).sum():
            return name
    return None


def duration(sheet: Sheet, options: ReadOptions, names: list[str], blocks: list[Block]) -> float:
    """As time bins or a column of test lengths give it."""
    lengths = {float(block.seconds) for block in blocks if block.seconds}
    for name in named(names, "duration"):
        stated = set(time_values(present(pc.unique(trimmed(sheet[name]))), None))
        lengths |= stated if stated <= TEST_LENGTHS else set()
    if len(lengths) > 1 and not options.duration:
        raise InputError(
            f"{sheet.source}: the tests last from {min(lengths):g} to {max(lengths):g} seconds."
            " Score each length from a file of its own, or give --duration."
        )
    return max(lengths - {60.0}, default=np.nan)


def _time_block(sheet: Sheet, names: list[str], block: Block) -> tuple[str, Block] | None:
    """The columns that give a time for each response, and the role that their name suggests."""
    for role in TIMES:
        for times in blocks_of(names):
            if (
                len(times.columns) == len(block.columns)
                and rank(times.stem, role) is not None
                and task_in(times.stem.partition(" ")[0]) in (None, block.task)
                and share(cells_of(sheet, times), r"^[\s\[]*-?[\d.,]") > 0.5
                and share(cells_of(sheet, times), r"\d[-/]\d+[-/]\d+(.\d+:\d+)?$") < 0.5
            ):
                return role, times
    return None
