"""One pass over a set of lists, for all that is asked of them: scores, totals, norms and change."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import F64, I32, I64

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import NormOptions
from ..scoring.model import Model
from ..scoring.norms import standings_of
from ..scoring.scored import Wanted
from ..scoring.tables import score_table, word_table
from ..scoring.task import EVERY_GROUP
from ..scoring.totals import totals_of

if TYPE_CHECKING:
    from .timeline import Timeline


class Results:
    """With `reported`, the pass also takes what a report needs: words and the default groups."""

    def __init__(
        self,
        model: Model,
        lists: Lists,
        wanted: Wanted,
        options: NormOptions = NormOptions(),
        threads: int | None = None,
        with_words: bool = False,
        reported: bool = False,
    ) -> None:
        if wanted.change and not has_change(model):
            raise InputError(
                "Change is judged against healthy people's repeat visits, and this model has none."
                " Fit them with `pyfluency norms`, and give that model with --model."
            )
        usual = model.default_groups(lists) if wanted.groups is None or reported else 0
        groups = usual if wanted.groups is None else wanted.groups
        self.model, self.lists, self.options = model, lists, options
        self.wanted = wanted._replace(groups=groups)
        # A report's risks may read any score.
        self.shown = groups | usual
        needed = EVERY_GROUP if reported and model.parts.predictor else self.shown
        self.pieces = model.scored(lists, needed, threads, with_words or reported)
        if wanted.totals:
            self.pieces += totals_of(self.pieces, [*map(model.engine, model.tasks)])
        if wanted.norms:
            for piece in self.pieces:
                piece.standings = standings_of(piece, options)
        if wanted.change or (reported and has_change(model)):
            from .retests import changes_of

            for piece in self.pieces:
                piece.changes = changes_of(piece, self.timeline)

    @cached_property
    def timeline(self) -> "Timeline":
        from .timeline import timeline_of

        return timeline_of(self.lists, self.options)

    def scores(self, keep: Sequence[str] = ()) -> tuple[pa.Table, Counter[int]]:
        """The table of scores, and how many lists have each caution."""
        return score_table(self.pieces, self.wanted, self.model.reads_as, keep)

    def known_scores(self, task: str, places: Sequence[int], rows: I64) -> tuple[F64, I32]:
        """[place, row] of some lists of a task, and their cautions."""
        scores = np.empty((len(places), len(self.lists)))
        found = np.empty(len(self.lists), np.int32)
        for piece in (piece for piece in self.pieces if piece.name == task):
            scores[:, piece.places] = [piece.scores[place] for place in places]
            found[piece.places] = piece.cautions
        return scores[:, rows], found[rows]

    def words(self) -> pa.Table:
        return word_table(self.pieces)


def has_change(model: Model) -> bool:
    tasks = model.parts.tasks
    return any(task.change or (task.totals and any(task.totals.changes)) for task in tasks)
