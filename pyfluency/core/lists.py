"""Word lists in memory, in the layout that the kernels read without copying."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from .errors import InputError
from .notices import Notice

KEYS = ("participant", "visit", "task")
PER_RESPONSE = ("onsets", "ends", "confidences", "rulings")


@dataclass(frozen=True)
class Lists:
    """Any number of word lists, each with the facts that its source gave about it.

    Attributes:
        table: A row per list: `participant`, `visit` and `task` as text (the last two null where
            the source has none), then the source's other columns that hold one value per list.
        responses: Arrow `list<string>`: each list's responses as typed, in spoken order.
        onsets: Seconds from the start for each of `responses.flatten()`, NaN where unknown.
        running: For each list, whether it is a transcript: running text, whose strings may each
            hold many responses or part of one.
        source: The file that the lists came from, for messages.
        layout: One line on how the source was understood.
        varying: The source's columns that `table` lacks because they vary within a list.
        lines: The line or row of the source at which each list starts.
        cautions: For each list, the bits of those cautions that only its reader can know.
        duration: The tests' length in seconds, NaN unless it was stated.
        speaker: The participant's label within the text, if it was stated.
        heeded: The reading options that had something to act on.
        notices: What the reader has to say of the source.
        ends: Beside `onsets`, when each string ends, if a recogniser or an annotator says.
        confidences: Likewise, how sure a recogniser is of each, from 0 to 1.
        rulings: Likewise, the code of an examiner's ruling on each, or 0.
        unheard: For each list of a recording, how many stretches of its speech gave no words.
        partial: Whether these are one batch of a larger input, which may have what they all lack.
    """

    table: pa.Table
    responses: pa.ListArray
    onsets: NDArray[np.float64] | None = None
    running: NDArray[np.bool_] | None = None
    source: str = "the input"
    layout: str = ""
    varying: tuple[str, ...] = ()
    lines: NDArray[np.int64] | None = None
    cautions: NDArray[np.int32] | None = None
    duration: float = np.nan
    speaker: str | None = None
    heeded: frozenset[str] = frozenset()
    notices: tuple[Notice, ...] = ()
    ends: NDArray[np.float64] | None = None
    confidences: NDArray[np.float64] | None = None
    rulings: NDArray[np.uint8] | None = None
    unheard: NDArray[np.float64] | None = None
    partial: bool = False

    def __len__(self) -> int:
        return len(self.responses)

    def take(self, rows: ArrayLike) -> "Lists":
        """The lists at these indices."""
        rows = np.asarray(rows, np.int64)
        offsets = self.responses.offsets.to_numpy()
        each = {
            name: pa.ListArray.from_arrays(offsets - offsets[0], values)
            .take(rows)
            .flatten()
            .to_numpy()
            for name, values in self._per_response().items()
        }
        return replace(
            self,
            table=self.table.take(rows),
            responses=self.responses.take(rows),
            running=None if self.running is None else self.running[rows],
            lines=None if self.lines is None else self.lines[rows],
            cautions=None if self.cautions is None else self.cautions[rows],
            unheard=None if self.unheard is None else self.unheard[rows],
            **each,
        )

    def _per_response(self) -> dict[str, Any]:
        return {
            name: values for name in PER_RESPONSE if (values := getattr(self, name)) is not None
        }

    def since(self, start: float) -> "Lists":
        """With times that count from `start`, and without what had ended before it."""
        onsets, ends = (self._per_response().get(name, np.nan) for name in ("onsets", "ends"))
        times = self._carried(np.fmax(np.nextafter(ends, -np.inf), onsets))
        kept = self._only(~(times < start), "before --start. Give an earlier one")
        each = kept._per_response()
        return replace(kept, **{n: each[n] - start for n in ("onsets", "ends") if n in each})

    def until(self, end: float) -> "Lists":
        """Without what began at `end` or later."""
        onsets, ends = (self._per_response().get(name, np.nan) for name in ("onsets", "ends"))
        times = self._carried(np.fmin(onsets, ends))
        return self._only(~(times >= end), "after --end. Give a later one")

    def _carried(self, times: NDArray[np.float64]) -> NDArray[np.float64]:
        """A string of unknown time goes with the one before it."""
        offsets, known = self.responses.offsets.to_numpy(), ~np.isnan(times)
        known[(offsets - offsets[0])[:-1][np.diff(offsets) > 0]] = True
        return times[np.maximum.accumulate(np.arange(len(times)) * known)]

    def _only(self, kept: NDArray[np.bool_], otherwise: str) -> "Lists":
        """With some of the strings, of which each list must keep any."""
        offsets = self.responses.offsets.to_numpy()
        starts = np.r_[0, np.cumsum(kept)][offsets - offsets[0]].astype(np.int32)
        if (emptied := (np.diff(starts) == 0) & (np.diff(offsets) > 0)).any():
            raise InputError(f"{self.place(int(emptied.argmax()))}: every word is {otherwise}.")
        each = {name: values[kept] for name, values in self._per_response().items()}
        responses = pa.ListArray.from_arrays(starts, self.responses.flatten().filter(kept))
        return replace(self, responses=responses, **each)

    def cautioned(self, bits: ArrayLike) -> "Lists":
        """With these further cautions: the same for all lists, or some for each."""
        own = np.zeros(len(self), np.int32) if self.cautions is None else self.cautions
        return replace(self, cautions=own | np.asarray(bits, np.int32))

    def noting(self, *notices: Notice) -> "Lists":
        return replace(self, notices=(*self.notices, *notices))

    @staticmethod
    def none() -> "Lists":
        """No lists at all."""
        table = pa.table(dict.fromkeys(KEYS, pa.array([], pa.string())))
        return Lists(table, pa.array([], pa.list_(pa.string())))

    @staticmethod
    def concat(parts: Sequence["Lists"], source: str | None = None) -> "Lists":
        """Several sets of lists as one. A column that a set lacks is null for its lists."""
        if len(parts) == 1:
            return parts[0]
        varying = tuple(dict.fromkeys(name for part in parts for name in part.varying))
        table = pa.concat_tables([part.table for part in parts], promote_options="default")
        table = table.select([name for name in table.column_names if name not in varying])

        def joined(field: str, default: object) -> NDArray | None:
            values = [getattr(part, field) for part in parts]
            if all(value is None for value in values):
                return None
            sizes = [len(p.responses.flatten() if field in PER_RESPONSE else p) for p in parts]
            return np.concatenate(
                [np.full(n, default) if v is None else v for n, v in zip(sizes, values)]
            )

        return Lists(
            table.combine_chunks(),
            pa.concat_arrays([part.responses for part in parts]),
            onsets=joined("onsets", np.nan),
            running=joined("running", False),
            source=source or parts[0].source,
            layout=" | ".join(dict.fromkeys(part.layout for part in parts)),
            varying=varying,
            lines=joined("lines", 0),
            cautions=joined("cautions", np.int32(0)),
            duration=parts[0].duration,
            speaker=parts[0].speaker,
            heeded=frozenset().union(*(part.heeded for part in parts)),
            notices=tuple(dict.fromkeys(notice for part in parts for notice in part.notices)),
            ends=joined("ends", np.nan),
            confidences=joined("confidences", np.nan),
            rulings=joined("rulings", np.uint8(0)),
            unheard=joined("unheard", np.nan),
        )

    def column(self, name: str) -> pa.ChunkedArray:
        """A column of `table`, in any letter case, or an InputError that says why there is none."""
        names = self.table.column_names
        alike = [other for other in names if other.casefold() == name.casefold()]
        if name in names or len(alike) == 1:
            return self.table[name if name in names else alike[0]]
        if name.casefold() in map(str.casefold, self.varying):
            raise InputError(
                f'{self.source}: the column "{name}" changes within a list. Give it one value per'
                " list, or name the column that tells the lists apart with --visit-column."
            )
        raise InputError(
            f'{self.source}: there is no column "{name}". Use one of: {", ".join(names)}.'
        )

    def place(self, row: int) -> str:
        """Where a list is, for a message."""
        keys = ((key, self.table[key][row].as_py()) for key in KEYS)
        return ", ".join([self.source, *(f"{key} {value}" for key, value in keys if value)])
