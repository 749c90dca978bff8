"""Columns of times as seconds from the start of the task."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.text.onsets import LONGEST_PAUSE

from ..core.options import SECONDS
from .cells import Indices, Mask, as_numbers, as_text, mask, owners_of, share
from .names import unit_of

_LONGEST_TASK, _HALF_A_DAY = 3600.0, 43_200
_CLOCK = (
    r"^\s*(?:(?:[\d/.-]{6,}[T ])?(?P<h>\d+):)?(?P<m>\d+):(?P<s>[\d.,]+)"
    r"\s*(?i:[ap]m|z|utc|[+-][\d:]+)?\s*$"
)


class Clock(NamedTuple):
    """How to read a column of times. `kind` is "onset", "order" (onsets that also give the order
    of the rows), "interval", or None where the times cannot be used."""

    kind: str | None
    unit: str

    def __str__(self) -> str:
        since = "the previous word" if self.kind == "interval" else "the start"
        return f"{self.unit} since {since}" + ", giving the order" * (self.kind == "order")


def time_values(column: pa.Array, unit: str | None) -> F64:
    """Numbers, or the seconds in 1:05.5 or a time of day. NaN where a cell is neither."""
    if pa.types.is_duration(column.type):
        return as_numbers(column.cast(pa.duration("ns")).cast(pa.int64())) / 1e9
    if pa.types.is_temporal(column.type):
        column = column.cast(pa.string())
    if not pa.types.is_string(column.type) and not pa.types.is_large_string(column.type):
        return as_numbers(column, strict=False)
    head = column[:1000]
    if share(head, r"\d\s*(ms|s|sec)\s*$"):
        column = pc.replace_substring_regex(column, r"\s*(ms|s|sec)\s*$", "")
    if unit == "ms" and share(head, r"^\d{1,3}\.\d{3}$") and not share(head, r"\d{4}|\.\d?\d?$"):
        column = pc.replace_substring(column, ".", "")
    values = as_numbers(column, strict=False, comma="thousands" if unit == "ms" else "decimal")
    if np.isnan(values).any() and mask(pc.match_substring(column, ":")).any():
        parts = pc.extract_regex(column, _CLOCK)
        h, m, s = (as_numbers(part, strict=False, comma="decimal") for part in parts.flatten())
        values = np.where(np.isnan(values), np.nan_to_num(h) * 3600 + m * 60 + s, values)
    return values


def time_since(values: F64, starts: pa.Array, name: str, unit: str | None) -> F64:
    """Each time less its start. A time of day may have passed noon or midnight."""
    own = unit_of(name) or unit
    passed = values - time_values(starts, own) * (
        SECONDS[own] / SECONDS[unit] if own and unit else 1
    )
    if share(as_text(starts[:1000]), ":.*:"):
        return np.where(passed < _LONGEST_TASK - _HALF_A_DAY, passed % _HALF_A_DAY, passed)
    return passed


def find_clock(
    values: F64, offsets: Indices, role: str, unit: str | None, start: float, sortable: bool
) -> Clock:
    """Onsets rise through a list and intervals do not; a gap between words is seconds long."""
    known = ~np.isnan(values)
    owners, values = owners_of(offsets)[known], values[known]
    steps = np.diff(values)[np.diff(owners) == 0]
    rising = float((steps >= 0).mean()) if len(steps) else 1.0
    kind: str | None = role
    if role == "latency":
        kind = "onset" if rising >= 0.9 and (steps > 0).sum() >= 5 else "interval"
    elif role == "time":
        kind = "onset" if rising >= 0.75 else None
    elif role == "onset" and rising < 0.75 and sortable and len(steps) >= 8:
        kind = "order"
    gaps = values if kind == "interval" or not len(steps) else np.abs(steps)
    gaps = gaps[gaps > 0]
    unit = unit or ("ms" if len(gaps) and np.median(gaps) > 100 else "s")
    if not len(values) or np.median(values) * SECONDS[unit] - start > _LONGEST_TASK:
        kind = None
    return Clock(kind, unit)


def onsets_of(values: F64, offsets: Indices, blank: Mask, clock: Clock) -> F64:
    """Seconds from the start. After an unknown interval, a list's onsets are unknown."""
    if clock.kind == "interval":
        lengths = np.diff(offsets)

        def running_sum(terms: NDArray) -> Indices:
            sums = np.concatenate([[0], np.cumsum(terms, dtype=np.int64)])
            return sums[1:] - np.repeat(sums[offsets[:-1]], lengths)

        # Sums of whole numbers do not depend on the lists that come before.
        unknown = ~(np.abs(values) * SECONDS[clock.unit] < LONGEST_PAUSE)
        total = running_sum(np.rint(np.where(unknown, 0, values) * 1e6)) / 1e6
        values = np.where(running_sum(unknown & ~blank) > 0, np.nan, total)
    return values / (1 / SECONDS[clock.unit])
