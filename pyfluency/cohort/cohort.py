"""A study's data as models see it: a row per participant and visit."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from pyfluency_kernels.arrays import F64, I32

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice
from ..scoring.audit import CorrectWords
from ..scoring.model import Model
from .columns import Levels
from .outcomes import Outcome

WAIT = "visits_to_progression"
# From a task, places among its scores and rows of the lists, to [place, row] and the cautions.
Scores = Callable[[str, Sequence[int], NDArray], tuple[F64, I32]]


@dataclass(frozen=True)
class Cohort:
    """Rows are sorted by participant, then by visit. Those with a NaN outcome are history only.

    Attributes:
        table: `participant`, `visit` and the input's other columns, as text.
        outcome: 1 for a case, 0 for a control, NaN for neither.
        covariates: [row, covariate]. A label is its index in `levels`, and a blank is NaN.
        levels: Each covariate's labels, or None for a number.
        scores: For each task, [row, score] as `model.score_names(task)`. NaN rows have no list.
        words: For each task, its correct words, with an empty list where absent.
        list_index: For each task, each row's place in `lists`, or -1.
        target: How `outcome` was defined.
        cautions: For each task, those of each row's list.
        order_doubts: For each row, why its participant's visits may be out of order, or None.
        same_as: Each row's `person`, with one code for those whose data are copies.
        rare_labels: The covariates that had labels held by too few people to keep.
        codes: Each covariate's codes for unknown, by its name.
        has_ids: False where a table had no ID column, so that its rows were numbered.
        left_out: How many of the input's visits are not learned from, for each reason.
        notices: The caveats of reading, joining and scoring it.
    """

    table: pd.DataFrame
    outcome: F64
    covariates: F64
    covariate_names: tuple[str, ...] = ()
    levels: tuple[Levels, ...] = ()
    model: Model | None = None
    scores: Mapping[str, F64] = field(default_factory=dict)
    words: Mapping[str, CorrectWords] = field(default_factory=dict)
    list_index: Mapping[str, NDArray[np.intp]] = field(default_factory=dict)
    lists: Lists | None = None
    target: Outcome | None = None
    source: str = "the input"
    cautions: Mapping[str, I32] = field(default_factory=dict)
    order_doubts: NDArray | None = None
    same_as: NDArray[np.intp] | None = None
    rare_labels: tuple[str, ...] = ()
    codes: Mapping[str, list[float]] = field(default_factory=dict)
    has_ids: bool = True
    left_out: Mapping[str, int] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()

    def __len__(self) -> int:
        return len(self.outcome)

    @property
    def tasks(self) -> tuple[str, ...]:
        return tuple(self.list_index)

    @property
    def participants(self) -> NDArray:
        return self.table["participant"].to_numpy(object)

    @property
    def visits(self) -> NDArray:
        return self.table["visit"].to_numpy(object, na_value=None)

    @cached_property
    def person(self) -> NDArray[np.intp]:
        """Each row's participant, as a code from 0."""
        return pd.factorize(self.table["participant"])[0]

    @property
    def individual(self) -> NDArray[np.intp]:
        """Who must stay in one fold, and counts as one person."""
        return self.person if self.same_as is None else self.same_as

    @property
    def disordered(self) -> NDArray[np.bool_]:
        if self.order_doubts is None:
            return np.zeros(len(self), bool)
        return self.order_doubts.astype(bool)

    @property
    def labelled(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.outcome)

    @property
    def earlier_visits(self) -> NDArray[np.intp]:
        """How many rows of the same participant come before each."""
        self.require_order()
        return pd.Series(self.person).groupby(self.person).cumcount().to_numpy()

    def require_order(self) -> None:
        """Call this before relying on the order of visits. Most analyses need none."""
        if self.order_doubts is not None and self.disordered.any():
            row = int(self.disordered.argmax())
            who = f"{self.source}, participant {self.participants[row]}"
            raise InputError(f"{who}: {self.order_doubts[row]}")

    def present(self, task: str) -> NDArray[np.bool_]:
        """Which rows have a list for this task."""
        return self.list_index[task] >= 0

    def noting(self, *notices: Notice) -> "Cohort":
        return replace(self, notices=(*self.notices, *notices))

    def score_names(self, task: str | None) -> list[str]:
        return self.model.score_names(task) if self.model and task else []

    def task_lists(self, task: str) -> Lists:
        """The lists of the rows that have one for this task."""
        assert self.lists is not None
        index = self.list_index[task][self.present(task)]
        if np.array_equal(index, np.arange(len(self.lists))):
            return self.lists
        return self.lists.take(index)

    def task_scores(
        self, task: str, places: Sequence[int], threads: int | None = 1, known: Scores | None = None
    ) -> tuple[F64, I32]:
        """[row, place] of a task's scores, NaN in the rows that have no list; and the cautions."""
        assert self.model is not None
        scores, found = np.full((len(self), len(places)), np.nan), np.zeros(len(self), np.int32)
        if known:
            values, own = known(task, places, self.list_index[task][self.present(task)])
        else:
            values, own = self.model.engine(task).scores(self.task_lists(task), places, threads)
        scores[self.present(task)], found[self.present(task)] = values.T, own
        return scores, found

    def take(self, rows: ArrayLike) -> "Cohort":
        """These rows, given as ascending indices or as a mask."""
        rows = np.arange(len(self))[np.asarray(rows)]
        return replace(
            self,
            table=self.table.iloc[rows].reset_index(drop=True),
            outcome=self.outcome[rows],
            covariates=self.covariates[rows],
            scores={task: scores[rows] for task, scores in self.scores.items()},
            words={task: take_words(words, rows) for task, words in self.words.items()},
            cautions={task: found[rows] for task, found in self.cautions.items()},
            order_doubts=None if self.order_doubts is None else self.order_doubts[rows],
            same_as=None if self.same_as is None else self.same_as[rows],
            list_index={task: index[rows] for task, index in self.list_index.items()},
        )


def take_words(words: CorrectWords, rows: NDArray) -> CorrectWords:
    """The correct words of these lists, where -1 stands for an empty one."""
    counts = np.append(np.diff(words.starts), 0)[rows]
    starts = np.concatenate([[0], np.cumsum(counts)]).astype(words.starts.dtype)
    items = np.repeat(words.starts[rows] - starts[:-1], counts) + np.arange(starts[-1])
    lengths = np.append(words.lengths, 0)[rows].astype(words.lengths.dtype)
    return CorrectWords(starts, words.entries[items], words.positions[items], lengths)
