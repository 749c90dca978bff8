"""A reviewer's corrections: the table that `--words` wrote, edited and read back."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import I32, I64, U8
from pyfluency_kernels.cautions import ONSET_IGNORED, OTHER_LENGTH, OVERRAN
from pyfluency_kernels.text.reading import DISTINCT, IGNORED
from pyfluency_kernels.words import STATUSES, UNRECOGNIZED

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice
from ..io.names import task_name
from ..io.reader import read_table
from ..io.reviews import is_ruling
from ..io.texts import numbered
from .engine import Trail

IGNORE = "ignore"
Reader = Callable[[Lists], tuple[Trail, pa.Table]]


class Override(NamedTuple):
    """A row of the file. Blank cells are None: they match anything, or change nothing."""

    row: int
    participant: str | None
    visit: str | None
    task: str | None
    position: str | None
    response: str | None
    word: str | None
    status: str | None


class Reviewed(NamedTuple):
    """Lists with overrides applied. `typed` is what each changed string was, null for the rest."""

    lists: Lists
    verdicts: U8
    typed: pa.Array


def _plain(text: str) -> str:
    return " ".join(text.lower().split()).lstrip("'")


class Overrides:
    """Changes to one response, where a row names its participant, or else to all like it."""

    def __init__(self, source: Any) -> None:
        table = read_table(source)
        self.source = "the overrides" if hasattr(source, "columns") else str(source)
        columns = {name.strip().lower(): table[name].to_pylist() for name in table.column_names}
        if "response" not in columns or not {"word", "status"} & columns.keys():
            raise InputError(
                f'{self.source}: expected the columns "response" and "word" or "status". Edit the'
                " table that --words writes."
            )
        rulings = is_ruling(table).tolist()
        cells = [columns.get(name, [None] * len(table)) for name in Override._fields[1:]]
        self._by_response: dict[tuple[str | None, str], list[Override]] = defaultdict(list)
        self._unmatched: dict[int, Override] = {}
        for row, values in enumerate(zip(*cells), 2):
            override = self._checked(Override(row, *((v or "").strip() or None for v in values)))
            if not rulings[row - 2]:
                override = override._replace(word=None, status=None)
            self._by_response[override.participant, _plain(override.response or "")].append(
                override
            )
            self._unmatched[row] = override
        self._responses = {response for _, response in self._by_response}

    def _checked(self, override: Override) -> Override:
        status = override.status and override.status.lower()
        if status not in (None, IGNORE, *STATUSES):
            raise InputError(
                f'{self.source}, row {override.row}: "{override.status}" is not a status. Use one'
                f" of: {', '.join(STATUSES)}, {IGNORE}."
            )
        if not override.response:
            raise InputError(f"{self.source}, row {override.row}: give the response as typed.")
        return override._replace(
            status=status,
            task=override.task and task_name(override.task),
            position=override.position and override.position.removesuffix(".0"),
        )

    def _find(self, keys: dict[str, Any], word: dict[str, Any]) -> list[Override]:
        """The rows that apply to a response, those about this very participant last."""
        response, found = _plain(word["response"]), []
        for participant in dict.fromkeys([None, keys["participant"]]):
            for override in self._by_response.get((participant, response), ()):
                if (
                    override.task in (None, keys["task"])
                    and override.visit in (None, keys["visit"])
                    and (participant is None or override.position in (None, str(word["position"])))
                ):
                    self._unmatched.pop(override.row, None)
                    found.append(override)
        return found

    def apply(self, lists: Lists, task: str, read: Reader) -> Reviewed | None:
        """Rewrite the lists, if any row changes how `read` reads them."""
        (starts, _, found), words = read(lists)
        distinct = pc.unique(words["response"]).to_pylist()
        named = pa.array([r for r in distinct if _plain(r) in self._responses], pa.string())
        candidates = np.flatnonzero(pc.is_in(words["response"], named).to_numpy())
        owners = np.searchsorted(starts, candidates, "right") - 1
        texts: dict[int, str] = {}
        corrections: dict[str, Override] = {}
        verdicts = np.zeros(len(words), np.uint8)
        keys = lists.table.select(["participant", "visit"]).take(owners).to_pylist()
        for i, key, word in zip(candidates.tolist(), keys, words.take(candidates).to_pylist()):
            for override in self._find(key | {"task": task}, word):
                text, verdict = _change(override, word)
                if text is not None:
                    texts[i], verdicts[i] = text, verdict
                    if text != word["response"]:
                        corrections[text] = override if verdict else override._replace(status=None)
        if not texts:
            return None
        self._check_corrections(corrections, read)
        timed = lists.cautioned(found & (ONSET_IGNORED | OVERRAN | OTHER_LENGTH))
        return _rewrite(timed, starts, words, texts, verdicts)

    def _check_corrections(self, corrections: dict[str, Override], read: Reader) -> None:
        # Beside a first person, no word is taken for an examiner's note.
        said = pa.array([[text, "I"] for text in corrections], pa.list_(pa.string()))
        (starts, trail, _), _ = read(Lists(numbered(len(said), None), said))
        for (text, override), start, end in zip(corrections.items(), starts, starts[1:]):
            statuses = trail.status[start:end][trail.item[start:end] % 2 == 0].tolist()
            if len(statuses) != 1 or statuses == [UNRECOGNIZED] and not override.status:
                raise InputError(
                    f'{self.source}, row {override.row}: the lexicon does not read "{text}" as one'
                    " word. Correct its spelling, or rule on the response in the column status."
                )

    def unmatched(self) -> Iterator[Notice]:
        """Call when all lists are scored. A row about one response must have found it."""
        for row, override in self._unmatched.items():
            place = f"{self.source}, row {row}"
            if override.participant:
                raise InputError(
                    f'{place}: no response "{override.response}" is at that place in the lists of'
                    f" participant {override.participant}."
                    " Mend or delete the row; edit word and status, never response."
                )
            yield Notice(
                "override_unused",
                "An override matches no response.",
                (f'{place}: "{override.response}"',),
            )


def _change(override: Override, word: dict[str, Any]) -> tuple[str | None, int]:
    """The text to score instead (None to leave the response alone) and the verdict on it."""
    status = override.status if override.status != word["status"] else None
    renamed = override.word and _plain(override.word) != word["word"]
    text = override.word if renamed else word["response"]
    if status == IGNORE:
        return word["response"], IGNORED
    # The kernel finds repetitions itself, unless the reviewer rules on this very response.
    if status == "correct" and word["status"] == "repetition":
        if override.position and override.participant and not renamed:
            return text, DISTINCT
        status = None
    if status in (None, "unrecognized") or (renamed and status == "repetition"):
        return (text, 0) if renamed else (None, 0)
    return text, 1 + STATUSES.index(status)


def _rewrite(
    lists: Lists, starts: I32, words: pa.Table, texts: dict[int, str], verdicts: U8
) -> Reviewed:
    """A changed list becomes a string for each response. The others stay as they were."""
    changed = np.zeros(len(words), bool)
    changed[list(texts)] = True
    typed = words["response"].combine_chunks()
    responses = pc.replace_with_mask(typed, changed, pa.array([texts[i] for i in sorted(texts)]))
    rewritten = replace(
        lists,
        responses=pa.ListArray.from_arrays(starts, responses),
        onsets=words["onset"].to_numpy(),
        running=None,
    )
    rows: I64 = np.arange(len(lists))
    rows[np.searchsorted(starts, list(texts), "right") - 1] += len(lists)

    def chosen(values: pa.Array) -> pa.Array:
        offsets = lists.responses.offsets.to_numpy()
        blank = pa.nulls(offsets[-1] - offsets[0], values.type)
        both = [
            pa.ListArray.from_arrays(offsets - offsets[0], blank),
            pa.ListArray.from_arrays(starts, values),
        ]
        return pa.concat_arrays(both).take(rows).flatten()

    return Reviewed(
        Lists.concat([lists, rewritten]).take(rows),
        chosen(pa.array(verdicts)).fill_null(0).to_numpy(),
        chosen(pc.if_else(changed, typed, None)),
    )
