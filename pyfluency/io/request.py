"""What a caller asks of the reader, and what the task's words tell it of some text."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64

from ..core.lists import Lists
from ..core.options import ReadOptions
from .names import LIKE_FACTS, task_in, task_names, unpadded
from .texts import lists_of_texts

if TYPE_CHECKING:
    from .rejects import Rejects
    from .transcripts import Transcript

Tasks = Iterable[str | None]


class Counts(NamedTuple):
    """For each of some lists, under a built-in task."""

    correct: F64
    repetitions: F64
    responses: F64


@dataclass(frozen=True)
class Request:
    """`count` and `transcriber` are lent by the scorer, which the reader cannot import."""

    options: ReadOptions
    count: Callable[[Lists, str], Counts] = lambda lists, task: Counts(*np.zeros((3, len(lists))))
    rejects: "Rejects | None" = None
    keeps_others: bool = False  # the lists of tasks that were not asked for
    transcriber: "Callable[[Path, str | None], Transcript] | None" = None

    @cached_property
    def tasks(self) -> tuple[str, ...]:
        return task_names(self.options.task)

    @property
    def task(self) -> str | None:
        """The task, if just one is asked for."""
        return self.tasks[0] if len(self.tasks) == 1 else None

    def task_of(self, label: str, letters: bool = False) -> str | None:
        """The task, asked for or built in, that a label means."""
        own = (task for task in self.tasks if unpadded(task) == unpadded(label) != "")
        return task_in(label, letters) or next(own, None)

    def task_named(
        self, title: str, is_letter: Callable[[str], bool] = lambda label: False
    ) -> str | None:
        """The one task that the name of a file or sheet is or holds."""
        if whole := self.task_of(title, is_letter(title)):
            return whole
        found = {self.task_of(part, is_letter(part)) for part in re.split(r"[\W_]+", title)}
        tasks = found - {None, *LIKE_FACTS} or found - {None}
        return tasks.pop() if len(tasks) == 1 else None

    def is_participant(self, label: str) -> bool:
        wanted = re.escape(self.options.speaker or "") or "par|participant|patient|subject"
        return bool(re.fullmatch(wanted, label, re.IGNORECASE))

    def built_in(self, found: Tasks = ()) -> list[str]:
        """The built-in tasks among those asked for, or else among those `found` in the input."""
        tasks = self.tasks or [*dict.fromkeys(filter(None, found))] or ["animals"]
        return [task for task in tasks if task_in(task) == task]

    def share(self, text: pa.StringArray) -> float:
        """The share of the responses in some cells that fit a task that was asked for."""
        lists = lists_of_texts(pc.utf8_slice_codeunits(text[:100], 0, 1000))
        counts = [self.count(lists, task) for task in self.built_in() if self.tasks]
        return max((c.correct.sum() / max(c.responses.sum(), 1) for c in counts), default=0.0)

    def fits(self, text: pa.StringArray) -> bool:
        return self.share(text) > 0.5

    def holds_responses(self, cells: Sequence[str], found: Tasks = (), fewest: int = 3) -> bool:
        """Whether most different cells are answers, and three at least; or all, and the `fewest`.

        Nearly any word is an answer to some letter, so there it always takes three.
        """
        texts = [cell[:1000] for cell in dict.fromkeys(cells) if not task_in(cell)][:100]
        if not texts:
            return False
        lists = lists_of_texts(pa.array(texts, pa.string()))
        for task in self.built_in(found):
            correct, _, responses = map(np.sum, self.count(lists, task))
            few = fewest <= correct == responses and not task.startswith(("letter_", "verbs"))
            if few or (correct >= 3 and 2 * correct > responses):
                return True
        return False

    def looks_like_several(self, lists: Lists, found: Tasks = (), in_parts: bool = False) -> bool:
        """Whether a list repeats more than one person would, for its length or `in_parts`."""
        for task in self.built_in(found):
            correct, repetitions, responses = self.count(lists, task)
            many = (repetitions >= 2) if in_parts else (correct >= 25)
            if (many & (5 * repetitions >= responses)).any():
                return True
        return False
