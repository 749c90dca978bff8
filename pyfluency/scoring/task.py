"""Scoring lists that are all of one task."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels import declarations as at
from pyfluency_kernels.arrays import F64, I32, U8
from pyfluency_kernels.cautions import OTHER_LANGUAGE, codes_of
from pyfluency_kernels.model import Task
from pyfluency_kernels.scoring import Results
from pyfluency_kernels.text.reading import NO_TALK, Batch
from pyfluency_kernels.verdicts import IGNORED
from pyfluency_kernels.words import ASIDE, CORRECT, NO_LANGUAGE, OVERRIDE, REASONS

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.model_file import measures_of
from ..core.options import Names
from ..io.cells import mask, offsets_of
from ..io.reviews import as_scored
from .audit import (
    CorrectWords,
    Labels,
    Word,
    audit,
    caution_column,
    sharing_positions,
    with_columns,
    with_other_rows,
)
from .engine import NO_BYTES, NO_STARTS, Call, Trail, batch_of, batch_of_one, lists_of_one
from .overrides import IGNORE, Overrides, Reviewed, no_overrides

EVERY_GROUP = sum(at.GROUPS.values())


def group_bits(measures: Names) -> int:
    """The bits of groups named in a list or by commas. None is all of them."""
    if measures is None:
        return EVERY_GROUP
    return _group_bits(measures if isinstance(measures, str) else tuple(measures))


@lru_cache
def _group_bits(measures: str | tuple[str, ...]) -> int:
    known, bits = at.GROUPS | {"all": EVERY_GROUP}, 0
    for name in measures.split(",") if isinstance(measures, str) else measures:
        if name.strip().lower() not in known:
            raise InputError(
                f'"{name}" is not a group of measures. Use: {", ".join(known)}, norms, change.'
            )
        bits |= known[name.strip().lower()]
    return bits


class ListScore:
    """One list's scores, as attributes or by name, NaN where undefined.

    Attributes:
        cautions: Their codes, joined by semicolons. Empty if there are none.
        words: The audit trail.
    """

    def __init__(self, task: "TaskEngine", source: Batch | Lists, values: F64, bits: int) -> None:
        self._task, self._source, self._values, self._bits = task, source, values, bits

    @property
    def cautions(self) -> str:
        return codes_of(self._bits)

    def __getitem__(self, name: str) -> Any:
        if name == "cautions":
            return self.cautions
        place = self._task.places[name]
        value = self._values.item(place)
        return int(value) if self._task.measures[place].whole and value == value else value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._task.places:
            raise AttributeError(f"there is no score named '{name}'")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*self._task.places, "cautions", "to_dict", "words"]

    def __repr__(self) -> str:
        note = f"cautions={self.cautions!r}, " if self._bits else ""
        shown = (m.name for m in self._task.measures if m.group & (at.COUNTS | at.CLUSTERS))
        return f"ListScore({', '.join(f'{name}={self[name]:.3g}' for name in shown)}, {note}...)"

    def to_dict(self) -> dict[str, Any]:
        scores = {name: self[name] for name in self._task.places}
        return scores | {"cautions": self.cautions} if self._bits else scores

    @cached_property
    def words(self) -> list[Word]:
        if isinstance(self._source, Lists):
            table = self._task.words(self._source)[1]
        else:
            table = audit(self._task.everything, self._task.labels, self._source, _the_list)[1]
        return [Word(**row) for row in table.select(Word._fields).to_pylist()]


def _the_list(_: int) -> str:
    return "The list"


class TaskEngine:
    def __init__(
        self, name: str, model: U8, link: int, task: Task, overrides: Overrides | None
    ) -> None:
        self.name, self.labels, self.overrides = name, Labels(task), overrides
        self.part, self.measures = task, measures_of(task)
        self.language = ",".join(self.labels.languages[: task.n_languages])
        self.places = {measure.name: place for place, measure in enumerate(self.measures)}
        columns = np.arange(len(self.measures), dtype=np.int32)
        self.everything = Call(model, link, EVERY_GROUP, columns, len(columns))

    def score_list(self, responses: Any, onsets: Any, groups: int) -> ListScore:
        values = np.empty(len(self.measures))
        source, found = self.score_into(values, responses, onsets, groups)
        return ListScore(self, source, values, found)

    def score_into(
        self, values: F64, responses: Any, onsets: Any, groups: int
    ) -> tuple[Batch | Lists, int]:
        """Write one list's scores. Returns the list as it was read, and its cautions."""
        model, link, _, columns, n_scores = self.everything
        batch, call = batch_of_one(responses, onsets), Call(model, link, groups, columns, n_scores)
        if self.overrides is not None:
            lists = lists_of_one(batch)
            scores, found = call.scores(self._reviewed(lists)[0], _the_list, 1)
            values[:n_scores] = scores[:, 0]
            return lists, int(found[0])
        results = Results(columns, values, 0, 1, NO_BYTES, NO_STARTS, NO_STARTS)
        return batch, call.run(batch, results, _the_list)

    def scores(self, lists: Lists, places: Sequence[int], threads: int | None) -> tuple[F64, I32]:
        """[place, list], and the cautions. Only the groups that hold these places are computed."""
        groups = sum({self.measures[place].group for place in places})
        call = self.everything._replace(groups=groups, columns=np.array(places, np.int32))
        return call.scores(self._reviewed(lists)[0], lists.place, threads)

    def words(self, lists: Lists) -> tuple[I32, pa.Table]:
        """Where each list's rows start, and a row for each response and each that is ignored."""
        return self.scores_and_words(lists, [])[2:]

    def scores_and_words(
        self, lists: Lists, places: Sequence[int]
    ) -> tuple[F64, I32, I32, pa.Table]:
        """What `scores` and `words` give, from one pass."""
        call = self.everything._replace(columns=np.array(places, np.int32))
        scores = np.empty((len(places), len(lists)))
        # Only rewritten lists keep the places of their ignored responses.
        ignores = lists.rulings is not None and IGNORED in lists.rulings
        batch, reviewed = self._reviewed(
            lists, self.overrides or (no_overrides() if ignores else None)
        )
        (starts, words, found), table = audit(call, self.labels, batch, lists.place, scores)
        if reviewed is not None:
            typed, rulings = reviewed.typed, reviewed.lists.rulings
            own = typed.take(words.item)
            ignored = np.flatnonzero((rulings == IGNORED) & mask(typed.is_valid()))
            split = mask(own.is_valid()) & (np.diff(words.item, prepend=-1) == 0)
            reasons = pc.if_else(own.is_valid(), REASONS[OVERRIDE], table["reason"])
            table = with_columns(
                table,
                response=pc.coalesce(own, table["response"]),
                reason=reasons,
                split=pa.array(split),
            )
            rows = {
                "response": typed.take(ignored),
                "status": pa.repeat(IGNORE, len(ignored)),
                "reason": pa.repeat(REASONS[OVERRIDE], len(ignored)),
                "onset": pa.array(batch.onsets[ignored], from_pandas=True),
            }
            owners = np.searchsorted(batch.list_starts, ignored, "right") - 1
            before = np.searchsorted(words.item, ignored)
            starts, table = with_other_rows(starts, table, before, owners, pa.table(rows))
            table = sharing_positions(starts, table)
        each = caution_column(np.repeat(found, np.diff(starts)))
        return scores, found, starts, with_columns(table, cautions=each, as_scored=as_scored(table))

    def correct_words(self, lists: Lists) -> CorrectWords:
        call = self.everything._replace(groups=at.COUNTS)
        starts, words, _ = call.words(self._reviewed(lists)[0], lists.place)
        owners = np.repeat(np.arange(len(lists)), np.diff(starts))
        kept = np.flatnonzero((words.status == CORRECT) & (words.entry >= 0))
        kept = np.sort(
            kept[np.unique(owners[kept] << 32 | words.entry[kept], return_index=True)[1]]
        )
        before = offsets_of(words.status != ASIDE).astype(np.int32)
        return CorrectWords(
            np.searchsorted(kept, starts).astype(np.int32),
            words.entry[kept],
            before[kept] - before[starts[owners[kept]]],
            np.diff(before[starts]),
        )

    def reads_as(self, lists: Lists, found: I32) -> pa.Array:
        """The language of each list that has the caution other_language, where it is known."""
        rows = np.flatnonzero(found & OTHER_LANGUAGE)
        if not len(rows):
            return pa.nulls(len(found), pa.string())
        call, flagged = self.everything._replace(groups=at.COUNTS), lists.take(rows)
        starts, words, _ = call.words(self._reviewed(flagged)[0], flagged.place)
        languages = np.full(len(found), NO_LANGUAGE, np.uint8)
        other = words.language >= self.part.n_languages
        np.minimum.at(languages, np.repeat(rows, np.diff(starts))[other], words.language[other])
        return self.labels.codes(languages)

    def _reviewed(
        self, lists: Lists, overrides: Overrides | None = None
    ) -> tuple[Batch, Reviewed | None]:
        """The batch to score once overrides are applied, and what its changed strings were."""
        overrides = overrides or self.overrides
        reviewed = overrides.apply(lists, self.name, self._unreviewed) if overrides else None
        own = reviewed.lists if reviewed else lists
        return batch_of(own, self.part.folding, self.overrides is not None), reviewed

    def _unreviewed(self, lists: Lists, with_talk: bool) -> tuple[Trail, pa.Table]:
        call, batch = self.everything._replace(groups=at.COUNTS), batch_of(lists, self.part.folding)
        batch = batch if with_talk else batch._replace(speaker=NO_TALK)
        return audit(call, self.labels, batch, lists.place)
