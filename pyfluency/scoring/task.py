"""Scoring lists that are all of one task."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels import declarations as at
from pyfluency_kernels.arrays import F64, I32, U8
from pyfluency_kernels.model import Task
from pyfluency_kernels.scoring import Results
from pyfluency_kernels.text.reading import Batch
from pyfluency_kernels.words import CORRECT, OVERRIDE, REASONS

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.model_file import measures_of
from ..core.options import Names
from .audit import CorrectWords, Labels, Word, audit
from .engine import NO_BYTES, NO_STARTS, Call, batch_of, batch_of_one
from .overrides import Overrides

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
                f'"{name}" is not a group of measures. Use: {", ".join(known)}, norms.'
            )
        bits |= known[name.strip().lower()]
    return bits


class ListScore:
    """One list's scores, as attributes or by name, NaN where undefined; and its `words`."""

    def __init__(self, task: "TaskEngine", batch: Batch, values: F64) -> None:
        self._task, self._batch, self._values = task, batch, values

    def __getitem__(self, name: str) -> Any:
        place = self._task.places[name]
        value = self._values.item(place)
        return int(value) if self._task.measures[place].whole and value == value else value

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._task.places:
            raise AttributeError(f"there is no score named '{name}'")
        return self[name]

    def __dir__(self) -> list[str]:
        return [*self._task.places, "to_dict", "words"]

    def __repr__(self) -> str:
        shown = (m.name for m in self._task.measures if m.group & (at.COUNTS | at.CLUSTERS))
        return f"ListScore({', '.join(f'{name}={self[name]:.3g}' for name in shown)}, ...)"

    def to_dict(self) -> dict[str, Any]:
        return {name: self[name] for name in self._task.places}

    @cached_property
    def words(self) -> list[Word]:
        """The audit trail."""
        table = audit(self._task.everything, self._task.labels, self._batch, _the_list)[2]
        return [Word(**row) for row in table.select(Word._fields).to_pylist()]


def _the_list(_: int) -> str:
    return "The list"


class TaskEngine:
    def __init__(
        self, name: str, model: U8, link: int, task: Task, overrides: Overrides | None
    ) -> None:
        self.name, self.labels, self.overrides = name, Labels(task), overrides
        self.part, self.measures = task, measures_of(task)
        self.places = {measure.name: place for place, measure in enumerate(self.measures)}
        columns = np.arange(len(self.measures), dtype=np.int32)
        self.everything = Call(model, link, EVERY_GROUP, columns, len(columns))

    def score_list(self, responses: Any, onsets: Any, groups: int) -> ListScore:
        model, link, _, columns, n_scores = self.everything
        batch, call = batch_of_one(responses, onsets), Call(model, link, groups, columns, n_scores)
        values = np.empty(call.n_scores)
        call.run(batch, Results(call.columns, values, 0, 1, NO_BYTES, NO_STARTS), _the_list)
        return ListScore(self, batch, values)

    def columns(self, lists: Lists, groups: int, threads: int | None) -> dict[int, F64]:
        """The scores of `groups`, by their place. Any choice of groups includes `unreadable`."""
        places = [i for i, m in enumerate(self.measures) if m.group & groups or i == at.UNREADABLE]
        return dict(zip(places, self.scores(lists, places, threads)))

    def scores(self, lists: Lists, places: Sequence[int], threads: int | None) -> F64:
        """[place, list]. Only the groups that hold these places are computed."""
        groups = sum({self.measures[place].group for place in places})
        call = self.everything._replace(groups=groups, columns=np.array(places, np.int32))
        return call.scores(self._reviewed(lists)[0], lists.place, threads)

    def table(self, lists: Lists, groups: int, threads: int | None) -> pa.Table:
        columns = {}
        for place, values in self.columns(lists, groups, threads).items():
            measure, undefined = self.measures[place], np.isnan(values)
            if measure.whole:
                with np.errstate(invalid="ignore"):
                    values = values.astype(np.int64)
            columns[measure.name] = pa.array(values, mask=undefined if undefined.any() else None)
        return pa.table(columns)

    def words(self, lists: Lists) -> tuple[I32, pa.Table]:
        """Where each list's words start, and a row for each."""
        batch, typed = self._reviewed(lists)
        starts, words, table = audit(self.everything, self.labels, batch, lists.place)
        if typed is not None:
            typed = typed.take(words.item)
            changes = {
                "response": pc.coalesce(typed, table["response"]),
                "reason": pc.if_else(typed.is_valid(), REASONS[OVERRIDE], table["reason"]),
            }
            table = pa.table({n: changes.get(n, table[n]) for n in table.column_names})
        return starts, table

    def correct_words(self, lists: Lists) -> CorrectWords:
        call = self.everything._replace(groups=at.COUNTS)
        starts, words = call.words(self._reviewed(lists)[0], lists.place)
        owners = np.repeat(np.arange(len(lists)), np.diff(starts))
        kept = np.flatnonzero((words.status == CORRECT) & (words.entry >= 0))
        kept = np.sort(
            kept[np.unique(owners[kept] << 32 | words.entry[kept], return_index=True)[1]]
        )
        return CorrectWords(
            np.searchsorted(kept, starts).astype(np.int32),
            words.entry[kept],
            (kept - starts[owners[kept]]).astype(np.int32),
            np.diff(starts),
        )

    def _reviewed(self, lists: Lists) -> tuple[Batch, pa.Array | None]:
        """The batch to score once overrides are applied, and what its changed strings were."""
        batch = batch_of(lists)
        if self.overrides is not None:
            call = self.everything._replace(groups=at.COUNTS)
            starts, _, table = audit(call, self.labels, batch, lists.place)
            if reviewed := self.overrides.apply(lists, self.name, starts, table):
                return batch_of(reviewed.lists, reviewed.verdicts), reviewed.typed
        return batch, None
