"""A cohort as the predicting kernels take it, and the features that they derive."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I32, I64, U8
from pyfluency_kernels.container import root_index
from pyfluency_kernels.predict.batch import derive_features

from ..cohort.cohort import Cohort
from ..io.cells import as_array
from ..io.keys import changes


class VisitTables(NamedTuple):
    """A cohort as the kernels take it, with the row at which each row's participant starts."""

    firsts: I64
    scores: F64
    cautions: I32
    covariates: F64

    def block(self, start: int, end: int) -> "VisitTables":
        """These rows, of which the first must be a participant's first."""
        tables: Any = (t.reshape(len(self.firsts), -1)[start:end].ravel() for t in self[1:])
        return VisitTables(self.firsts[start:end] - start, *tables)


def as_tables(cohort: Cohort, matrices: Sequence[F64], cautions: Sequence[I32]) -> VisitTables:
    """`matrices` holds each task's scores. They are padded to the width of the widest."""
    width = max((matrix.shape[1] for matrix in matrices), default=0)
    scores = np.full((len(cohort), len(matrices), width), np.nan)
    for task, matrix in enumerate(matrices):
        scores[:, task, : matrix.shape[1]] = matrix
    starts = changes([as_array(cohort.table["participant"])], len(cohort))
    firsts = np.maximum.accumulate(np.arange(len(cohort), dtype=np.int64) * starts)
    return VisitTables(
        firsts,
        scores.ravel(),
        np.array(cautions, np.int32).T.flatten(),
        np.array(cohort.covariates, np.float64).ravel(),
    )


def derive(model: U8, visits: VisitTables, n_features: int) -> F64:
    """[row, feature] as the packed predictor's learners see them, NaN where missing."""
    out = np.empty((len(visits.firsts), n_features))
    derive_features(model, root_index(model), *visits, out)
    return out
