"""Handing lists to the scoring kernel: buffers, scratch and threads."""

import threading
from array import array
from collections.abc import Callable, Iterator
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels import status
from pyfluency_kernels.arrays import F64, I32, U8
from pyfluency_kernels.parts import carve, scratch_bytes
from pyfluency_kernels.scoring import Results, score_batch, scoring_bytes
from pyfluency_kernels.text.reading import Batch
from pyfluency_kernels.text.tokens import Folding
from pyfluency_kernels.words import Words

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.threads import on_threads

LISTS_PER_CALL = 4096
NO_BYTES, NO_STARTS, NO_ONSETS = np.empty(0, np.uint8), np.empty(0, np.int32), np.empty(0)
Place = Callable[[int], str]

_local = threading.local()


def fixed(values: Any, dtype: Any) -> Any:
    """A read-only view. Numba would compile again for each mix of writable and read-only inputs."""
    view = np.ascontiguousarray(values, dtype).view()
    view.flags.writeable = False
    return view


UNTIMED, UNJUDGED = fixed((), np.float64), fixed((), np.uint8)
UNCAUTIONED = fixed((), np.int32)
RESPONSES, TRANSCRIPTS = fixed([False], np.uint8), fixed([True], np.uint8)


def string_buffers(strings: pa.StringArray) -> tuple[U8, I32]:
    """The text and offsets of an Arrow array, in place. Nulls become blanks."""
    strings = strings.fill_null("") if strings.null_count else strings
    _, offsets, text = strings.buffers()
    starts = np.frombuffer(offsets or bytes(4), np.int32, len(strings) + 1, 4 * strings.offset)
    return fixed(np.frombuffer(text or b"", np.uint8), np.uint8), fixed(starts, np.int32)


def batch_of(lists: Lists, folding: Folding, reviewed: bool = False) -> Batch:
    offsets = lists.responses.offsets.to_numpy()
    text, starts = string_buffers(lists.responses.flatten())
    verdicts = UNJUDGED
    if lists.rulings is not None:
        verdicts = np.repeat(np.insert(lists.rulings, 0, 0), np.diff(starts, prepend=0))
    return Batch(
        text,
        starts,
        fixed(offsets - offsets[0], np.int32),
        UNTIMED if lists.onsets is None else fixed(lists.onsets, np.float64),
        RESPONSES if lists.running is None else fixed(lists.running, np.uint8),
        fixed(verdicts, np.uint8),
        UNCAUTIONED if lists.cautions is None else fixed(lists.cautions, np.int32),
        float(lists.duration),
        label_key(lists.speaker, folding) if lists.speaker else 0,
        reviewed,
    )


def label_key(label: str, folding: Folding) -> int:
    from ..lexicon.folding import fold_as
    from ..lexicon.keys import hash_names

    return int(hash_names([fold_as(folding, label)])[0].view(np.int64)[0])


def batch_of_one(responses: Any, onsets: Any) -> Batch:
    """One list of strings, or one transcript, without the cost of Arrow."""
    running = isinstance(responses, str | bytes)
    try:
        responses = [responses] if running else list(responses)
    except TypeError:
        raise InputError(f"{responses!r} is no list. Give a list of strings.") from None
    try:
        strings = [*map(str.encode, responses)]
    except (TypeError, UnicodeError):
        strings = [*map(_encoded, responses)]
    if onsets is not None and len(onsets) != len(strings):
        raise InputError(f"There are {len(onsets)} onsets for {len(strings)} responses.")
    numbers = array("i", [0, len(strings), 0, *accumulate(map(len, strings))])
    starts = np.frombuffer(numbers.tobytes(), np.int32)
    return Batch(
        np.frombuffer(b"".join(strings), np.uint8),
        starts[2:],
        starts[:2],
        UNTIMED if onsets is None else fixed(onsets, np.float64),
        TRANSCRIPTS if running else RESPONSES,
        UNJUDGED,
        UNCAUTIONED,
        np.nan,
        0,
        False,
    )


def lists_of_one(batch: Batch) -> Lists:
    text, ends = batch.text.tobytes(), batch.string_starts
    strings = [text[a:b].decode(errors="replace") for a, b in pairwise(ends)]
    onsets = batch.onsets if len(batch.onsets) else None
    said = pa.array([strings], pa.list_(pa.string()))
    keys = pa.table(dict.fromkeys(KEYS, pa.nulls(1, pa.string())))
    return Lists(keys, said, onsets, batch.running.astype(bool), "The list")


def _encoded(response: Any) -> bytes:
    if isinstance(response, str):
        return response.encode(errors="surrogateescape")
    if isinstance(response, bytes):
        return response
    if response is None or str(response) in ("nan", "<NA>"):
        return b""
    raise InputError(f"The response {response!r} is not text. Give a list of strings.")


class Trail(NamedTuple):
    """All lists' words end to end, where each list starts among them, and its cautions."""

    starts: I32
    words: Words
    cautions: I32


class Call(NamedTuple):
    """Which scores of which task to compute."""

    model: U8
    link: int
    groups: int
    columns: I32
    n_scores: int

    def scratch(self) -> U8:
        """This thread's workspace."""
        size = scoring_bytes(self.n_scores)
        if len(getattr(_local, "scratch", NO_BYTES)) < size:
            _local.scratch = np.empty(size, np.uint8)
        return _local.scratch

    def run(self, batch: Batch, results: Results, place: Place, first: int = 0) -> int:
        """Returns the cautions of the last list."""
        model, link, groups = self[:3]
        code, row, _, found = score_batch(model, link, groups, batch, self.scratch(), results)
        if code:
            mend = "Check that lists have not run together."
            mend = "Name that label with --speaker." if code == status.UNKNOWN_SPEAKER else mend
            raise InputError(f"{place(first + row)}: {status.MESSAGES[code]}. {mend}")
        return found

    def scores(self, batch: Batch, place: Place, threads: int | None) -> tuple[F64, I32]:
        """[column, list], and each list's cautions."""
        n = len(batch.list_starts) - 1
        values, found = np.empty(len(self.columns) * n), np.empty(n, np.int32)

        def score(chunk: tuple[int, Batch]) -> None:
            first, lists = chunk
            results = Results(
                self.columns, values[first:], 1, n, NO_BYTES, NO_STARTS, found[first:]
            )
            self.run(lists, results, place, first)

        on_threads(score, list(_chunks(batch)), threads)
        return values.reshape(len(self.columns), n), found

    def words(self, batch: Batch, place: Place, scores: F64 | None = None) -> Trail:
        """Fills `scores`, which is [column, list], if it is given."""
        lengths, pieces, found = [], [], np.empty(len(batch.list_starts) - 1, np.int32)
        columns, values = (
            (NO_STARTS, NO_ONSETS) if scores is None else (self.columns, scores.ravel())
        )
        for first, lists in _chunks(batch):
            strings = lists.list_starts[[0, -1]]
            most = int(np.ptp(lists.string_starts[strings]) + np.ptp(strings)) // 2
            room = (most + status.MAX_RESPONSES + 8) // 8 * 8
            trail = np.empty(scratch_bytes(Words, room), np.uint8)
            starts = np.empty(len(lists.list_starts), np.int32)
            results = Results(columns, values[first:], 1, len(found), trail, starts, found[first:])
            self.run(lists, results, place, first)
            lengths.append(np.diff(starts))
            pieces.append([field[: starts[-1]].copy() for field in carve(trail, 0, Words, room)])
        starts = np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int32)
        return Trail(starts, Words(*map(np.concatenate, zip(*pieces))), found)


def _chunks(batch: Batch) -> Iterator[tuple[int, Batch]]:
    for first in range(0, max(len(batch.list_starts) - 1, 1), LISTS_PER_CALL):
        starts = batch.list_starts[first : first + LISTS_PER_CALL + 1]
        running = batch.running[min(first, len(batch.running) - 1) :]
        known = batch.cautions[first:]
        yield first, batch._replace(list_starts=starts, running=running, cautions=known)
