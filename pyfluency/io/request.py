"""What a caller asks of the reader, and what the reader is lent to answer it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from ..core.lists import Lists
from ..core.options import ReadOptions
from .names import task_in, task_names
from .texts import lists_of_texts

if TYPE_CHECKING:
    from .rejects import Rejects


@dataclass(frozen=True)
class Request:
    """`share_correct` gives the share of the responses in some lists that a built-in task takes."""

    options: ReadOptions
    share_correct: Callable[[Lists], float] = lambda lists: 0.0
    rejects: "Rejects | None" = None
    keeps_others: bool = False  # the lists of tasks that were not asked for

    @cached_property
    def tasks(self) -> tuple[str, ...]:
        return task_names(self.options.task)

    @property
    def task(self) -> str | None:
        """The task, if just one is asked for."""
        return self.tasks[0] if len(self.tasks) == 1 else None

    def fits(self, text: pa.StringArray) -> bool:
        """Whether most of the words in some cells are answers to that task."""
        cells = text[:100].filter(pc.less(pc.binary_length(text[:100]), 2000))
        if self.task is None or task_in(self.task) != self.task or not len(cells):
            return False
        return self.share_correct(lists_of_texts(cells, self.task)) > 0.5
