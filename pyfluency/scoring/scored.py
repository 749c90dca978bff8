"""What scoring found for the lists of one task, and what is asked of a run."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels import declarations as at
from pyfluency_kernels.arrays import F64, I32, I64
from pyfluency_kernels.change import Change
from pyfluency_kernels.norms import Norms, comparables
from pyfluency_kernels.text.onsets import planned_seconds

from ..core.keywords import refuse_any
from ..core.lists import Lists
from ..core.options import Names, NormOptions
from .recorded import with_suggestions
from .task import TaskEngine, group_bits


class Wanted(NamedTuple):
    """`groups` are the bits of those that the kernels compute, or None for the default ones."""

    groups: int | None = None
    norms: bool = False
    change: bool = False
    totals: bool = False

    @classmethod
    def of(cls, measures: Names, totals: bool = False, named_norms: object = None) -> "Wanted":
        if measures is None:
            return cls(None, bool(named_norms), False, totals)
        given = measures.split(",") if isinstance(measures, str) else measures
        names = [name.strip().lower() for name in given]
        groups = group_bits([name for name in names if name not in ("norms", "change")])
        return cls(groups, "norms" in names or bool(named_norms), "change" in names, totals)

    @property
    def joins_lists(self) -> bool:
        """Whether a row depends on the person's other lists."""
        return self.change or self.totals

    def check(self, options: NormOptions, keep: Names = None) -> None:
        """Refuse the options that would do nothing to a table of scores."""
        problems = {
            "--table is for norms or --keep. Add --measures norms, or leave it out.": (
                options.table is not None and not (self.norms or self.change or keep)
            ),
            "--female and --male are for norms. Add --measures norms, or leave them out.": (
                options.female is not None and not self.norms
            ),
            "--visit-order and --date-column are for --report or --measures change. Add one, or"
            " leave them out.": (options.visit_order or options.date_column) and not self.change,
        }
        refuse_any(problems)


class Compared(NamedTuple):
    """Columns that compare each count with other people's, and the cautions that explain gaps."""

    columns: dict[str, F64]
    cautions: I32


@dataclass
class Scored:
    """The lists of one task in one language, or the totals of one set of letters.

    Attributes:
        rows: Their places in the input, or None for all of it. A total's is its last letter's.
        scores: By their place. `n_correct` and `unreadable` are always among them.
        words: Where each list's rows start, and the audit trail.
        letters: Those of a total, as in "F+A+S".
    """

    name: str
    engine: TaskEngine
    rows: I64 | None
    lists: Lists
    scores: dict[int, F64]
    cautions: I32
    norms: Norms | None
    change: Change | None
    words: tuple[I32, pa.Table] | None = None
    letters: str | None = None
    standings: Compared | None = None
    changes: Compared | None = None

    @classmethod
    def of(
        cls,
        engine: TaskEngine,
        rows: I64 | None,
        lists: Lists,
        groups: int,
        threads: int | None,
        with_words: bool,
    ) -> "Scored":
        always, part, words = (at.N_CORRECT, at.UNREADABLE), engine.part, None
        places = [i for i, m in enumerate(engine.measures) if m.group & groups or i in always]
        if with_words:
            values, found, starts, table = engine.scores_and_words(lists, places)
            words = starts, with_suggestions(table, engine.labels.words)
        else:
            values, found = engine.scores(lists, places, threads)
        scores = dict(zip(places, values))
        return cls(engine.name, engine, rows, lists, scores, found, part.norms, part.change, words)

    @property
    def places(self) -> I64:
        return np.arange(len(self.lists)) if self.rows is None else self.rows

    @property
    def planned_seconds(self) -> float:
        part = self.engine.part
        return float(planned_seconds(self.lists.duration, part.time_limit, part.trained_seconds))

    @cached_property
    def performance(self) -> F64:
        """The counts, NaN where a list is no test, and the seconds, NaN unless as planned."""
        found = np.empty((2, len(self.lists)))
        comparables(self.scores[at.N_CORRECT], self.cautions, self.planned_seconds, found)
        return found
