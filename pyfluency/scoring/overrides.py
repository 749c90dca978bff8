"""A reviewer's corrections: the table that `--words` wrote, edited and read back."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import I32, I64, U8
from pyfluency_kernels.cautions import ONSET_IGNORED, OTHER_LENGTH, OVERRAN
from pyfluency_kernels.verdicts import DISTINCT, IGNORED, IS_ASIDE, NO_ASIDE, VERDICTS
from pyfluency_kernels.words import ASIDE, SOUND_ALIKE, STATUSES, UNRECOGNIZED

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.notices import Notice
from ..io.cells import FORMULA_GUARD
from ..io.names import named, task_name
from ..io.reader import read_table
from ..io.reviews import is_ruling
from ..io.texts import numbered
from .audit import with_columns
from .engine import Trail
from .recorded import lasting

IGNORE = "ignore"
_VERDICT_OF_STATUS = VERDICTS | {IGNORE: IGNORED}
# Reads lists with or without telling talk from responses.
Reader = Callable[[Lists, bool], tuple[Trail, pa.Table]]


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

    @property
    def place(self) -> tuple[str | None, ...]:
        return self.participant, self.visit, self.task, self.position


class Change(NamedTuple):
    """A word of the audit trail, the text to score in its place, and the verdict on that."""

    word: int
    text: str
    verdict: int
    override: Override
    renamed: bool


class Reviewed(NamedTuple):
    """Lists with overrides applied. `typed` is what each changed string was, null for the rest."""

    lists: Lists
    typed: pa.Array


def _plain(text: str) -> str:
    return " ".join(text.lower().split()).lstrip("'").rstrip(",")


def _disagree(a: Override, b: Override) -> bool:
    pairs = (a.word, b.word), (a.status, b.status)
    return any(x and y and _plain(x) != _plain(y) for x, y in pairs)


def _split_further(a: Override, b: Override) -> Override | None:
    """The rows of a response that was split in an earlier round, as one again."""
    parts = a.position and a.place == b.place and a.row + 1 + (a.word or "").count(",") == b.row
    if not parts or not (a.word and b.word) or a.word == b.word:
        return None
    status = a.status if a.status == b.status else "correct"
    kept = [each.word for each in (a, b) if each.word and each.status not in (IGNORE, "aside")]
    return a._replace(word=", ".join(kept), status=status)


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
        for key in KEYS:
            if key not in columns and (names := named(list(columns), key)):
                columns[key] = columns[names[0]]
        self._from_format_1 = "position" in columns and "as_scored" not in columns
        rulings = is_ruling(table).tolist()
        cells = [columns.get(name, [None] * len(table)) for name in Override._fields[1:]]
        self._by_response: dict[tuple[str | None, str], list[Override]] = defaultdict(list)
        self._unmatched: dict[int, Override] = {}
        self._moved: dict[int, Override] = {}  # rows of format 1, at their words' present places
        for row, values in enumerate(zip(*cells), 2):
            override = self._checked(
                Override(
                    row, *(re.sub(FORMULA_GUARD, r"\1", v or "").strip() or None for v in values)
                )
            )
            if not rulings[row - 2]:
                override = override._replace(word=None, status=None)
            alike = self._by_response[override.participant, _plain(override.response or "")]
            if alike and (whole := _split_further(alike[-1], override)) and rulings[row - 2]:
                alike[-1] = self._unmatched[whole.row] = whole
                continue
            for other in alike:
                if other.place == override.place and _disagree(other, override):
                    raise InputError(
                        f"{self.source}, rows {other.row} and {row}: they rule differently on"
                        f' "{override.response}". Delete one.'
                    )
            alike.append(override)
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

    def _matches(
        self, lists: Lists, task: str, starts: I32, words: pa.Table
    ) -> Iterator[tuple[int, dict[str, Any], Override]]:
        """Each word that a row applies to: its number, its fields and the row."""
        distinct = pc.unique(words["response"]).to_pylist()
        named = pa.array([r for r in distinct if _plain(r) in self._responses], pa.string())
        candidates = np.flatnonzero(pc.is_in(words["response"], named).to_numpy())
        owners = np.searchsorted(starts, candidates, "right") - 1
        keys = lists.table.select(["participant", "visit"]).take(owners).to_pylist()
        for i, key, word in zip(candidates.tolist(), keys, words.take(candidates).to_pylist()):
            yield from ((i, word, override) for override in self._find(key | {"task": task}, word))

    def _changes(
        self, lists: Lists, task: str, read: Reader, now: Trail, words: pa.Table
    ) -> Iterator[Change]:
        """What the rows ask. A table of release 0.1.0 counts talk among the responses."""
        placed = set()
        if self._from_format_1:
            (starts, then, _), old = read(lists, False)
            for i, word, override in self._matches(lists, task, starts, old):
                if override.participant and override.position:
                    placed.add(override)
                    at = int(np.searchsorted(now.words.start, then.start[i], "right")) - 1
                    text, verdict = _change(override, word)
                    held = at >= 0 and then.start[i] < now.words.end[at] and text is not None
                    if held and not (verdict == IGNORED and now.words.status[at] == ASIDE):
                        position, response = (
                            words[n][at].as_py() for n in ("position", "response")
                        )
                        self._moved[override.row] = override._replace(
                            position=str(position), response=response
                        )
                        yield Change(at, str(text), verdict, override, text != word["response"])
        for i, word, override in self._matches(lists, task, now.starts, words):
            if override in placed:
                continue
            if word["status"] == "aside" and override.status not in (None, "aside", IGNORE):
                override = override._replace(word=override.word or self._named_in(override, read))
            text, verdict = _change(override, word)
            if text is not None:
                yield Change(i, text, verdict, override, text != word["response"])

    def apply(self, lists: Lists, task: str, read: Reader) -> Reviewed | None:
        """Rewrite the lists, if any row changes how `read` reads them."""
        if lists.rulings is None:
            given, shown = np.zeros(len(lists.responses.flatten()), np.uint8), None
        else:
            given = lists.rulings
            shown = np.where(given == IGNORED, NO_ASIDE, given).astype(np.uint8)
        trail, words = read(replace(lists, rulings=shown), True)
        ruled = lasting(given, trail.words)
        words = with_columns(words, status=pc.if_else(ruled == IGNORED, IGNORE, words["status"]))
        texts = {i: words["response"][i].as_py() for i in np.flatnonzero(ruled == IGNORED).tolist()}
        corrections: dict[str, Override] = {}
        verdicts = np.where(trail.words.status == ASIDE, IS_ASIDE, NO_ASIDE).astype(np.uint8)
        # Alone in a cell, it would be taken for the member that it sounds like.
        uncredited = (trail.words.reason == SOUND_ALIKE) & (trail.words.entry < 0)
        verdicts[uncredited] = VERDICTS["intrusion"]
        verdicts = np.where(ruled, ruled, verdicts)
        for i, text, verdict, override, renamed in self._changes(lists, task, read, trail, words):
            texts[i], verdicts[i] = text, verdict or NO_ASIDE
            if renamed:
                corrections[text] = override if verdict else override._replace(status=None)
        if not texts:
            return None
        self._check_corrections(corrections, read)
        timed = lists.cautioned(trail.cautions & (ONSET_IGNORED | OVERRAN | OTHER_LENGTH))
        return _rewrite(timed, trail.starts, words, texts, verdicts)

    def _named_in(self, override: Override, read: Reader) -> str:
        """The one member, or else the one word, in an aside that is ruled to be a response."""
        said = pa.array([[override.response, " I"]], pa.list_(pa.string()))
        words = read(Lists(numbered(1, None), said, running=np.ones(1, bool)), False)[1].to_pylist()
        named = {w["word"] for w in words} - {None, "i"} or {w["response"] for w in words}
        if len(named) != 1:
            raise InputError(
                f"{self.source}, row {override.row}: which word of this aside is the response?"
                " Write it in the column word."
            )
        return str(named.pop())

    def _check_corrections(self, corrections: dict[str, Override], read: Reader) -> None:
        # Beside a first person, no word is taken for an examiner's note.
        said = pa.array([[text, "I"] for text in corrections], pa.list_(pa.string()))
        (starts, trail, _), _ = read(Lists(numbered(len(said), None), said), False)
        for (text, override), start, end in zip(corrections.items(), starts, starts[1:]):
            statuses = trail.status[start:end][trail.item[start:end] % 2 == 0].tolist()
            if (
                len(statuses) != 1 + text.count(",")
                or UNRECOGNIZED in statuses
                and not override.status
            ):
                raise InputError(
                    f'{self.source}, row {override.row}: the lexicon does not read "{text}" as one'
                    " word. Correct its spelling, put commas between several, or rule on the"
                    " response in the column status."
                )

    def rulings(self) -> list[Override]:
        """The rows that rule on something, for a reviewer to carry into the next round."""
        rows = sorted(row for alike in self._by_response.values() for row in alike)
        placed = (
            self._moved.get(row.row)
            if self._from_format_1 and row.participant and row.position
            else row
            for row in rows
        )
        return [row for row in placed if row and (row.word or row.status)]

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


def no_overrides() -> Overrides:
    return Overrides(pa.table({"response": [""], "status": [""]})[:0])


def _change(override: Override, word: dict[str, Any]) -> tuple[str | None, int]:
    """The text to score instead (None to leave the response alone) and the verdict on it."""
    status = override.status if override.status != word["status"] else None
    renamed = override.word and _plain(override.word) != word["word"]
    text = override.word if renamed else word["response"]
    if override.status in (IGNORE, "aside"):
        return status and word["response"], _VERDICT_OF_STATUS[override.status]
    # The kernel finds repetitions itself, unless the reviewer rules on this very response.
    if status == "correct" and word["status"] == "repetition":
        if override.position and override.participant and not renamed:
            return text, DISTINCT
        status = None
    if status in (None, "unrecognized") or (renamed and status == "repetition"):
        return (text, 0) if renamed else (None, 0)
    return text, VERDICTS[status]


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
        ends=None,
        confidences=None,
        rulings=verdicts,
    )
    rows: I64 = np.arange(len(lists))
    rows[np.searchsorted(starts, list(texts), "right") - 1] += len(lists)

    offsets = lists.responses.offsets.to_numpy()
    both = [
        pa.ListArray.from_arrays(
            offsets - offsets[0], pa.nulls(offsets[-1] - offsets[0], typed.type)
        ),
        pa.ListArray.from_arrays(starts, pc.if_else(changed, typed, None)),
    ]
    return Reviewed(
        Lists.concat([lists, rewritten]).take(rows), pa.concat_arrays(both).take(rows).flatten()
    )
