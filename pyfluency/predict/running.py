"""A predictor run over many visits, a block at a time."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from pyfluency_kernels import forest, status
from pyfluency_kernels.arrays import F64, I64, U8
from pyfluency_kernels.cautions import VISIT_ORDER
from pyfluency_kernels.container import pack, root_index
from pyfluency_kernels.predict.batch import predict_visits
from pyfluency_kernels.predict.parts import CURRENT, Predictor
from pyfluency_kernels.predict.visit import DECISION, RISK, TASK_RISKS, predict_scratch_bytes

from ..cohort.cohort import Cohort
from ..core.threads import on_threads
from .features import VisitTables, derive
from .forest import Forest

ROWS_PER_BLOCK = 8192


class Prediction(NamedTuple):
    """An entry for each row of a cohort; NaN, and a status that says why, where there is no risk.

    `decision` indexes `DECISIONS`. `contributions` is [row, feature], in log-odds.
    """

    risk: F64
    decision: F64
    task_risks: F64
    contributions: F64
    status: I64
    cautions: I64


def reads_history(predictor: Predictor) -> bool:
    return bool((predictor.features.spans != CURRENT).any())


def run(
    predictor: Predictor,
    cohort: Cohort,
    visits: VisitTables,
    explain: bool = True,
    threads: int | None = 1,
) -> Prediction:
    model = pack(predictor)
    index, end = root_index(model), TASK_RISKS + predictor.n_tasks
    scratch_bytes = predict_scratch_bytes(model, index)
    out = np.empty((len(cohort), end + explain * len(predictor.features.inputs)))
    verdicts = np.empty((len(cohort), 2), np.int64)
    forests = {
        i: Forest(member.learner)
        for i, member in enumerate(predictor.members)
        if isinstance(member.learner, forest.Forest)
    }

    def assess(bounds: tuple[int, int]) -> None:
        block, rows = visits.block(*bounds), slice(*bounds)
        scratch = np.empty(scratch_bytes, np.uint8)
        known = _forest_votes(model, predictor, forests, block, explain)
        predict_visits(model, index, *block, known, scratch, out[rows], verdicts[rows])

    starts = np.unique(visits.firsts[::ROWS_PER_BLOCK]).tolist()
    on_threads(assess, list(pairwise([*starts, len(cohort)])), threads)
    if reads_history(predictor) and (doubtful := cohort.disordered).any():
        if doubtful.all() and not (cohort.lists and cohort.lists.partial):
            cohort.require_order()
        out[doubtful], verdicts[doubtful] = np.nan, (status.DOUBTFUL_TEST, VISIT_ORDER)
    return Prediction(
        out[:, RISK], out[:, DECISION], out[:, TASK_RISKS:end], out[:, end:], *verdicts.T
    )


def _forest_votes(
    model: U8, predictor: Predictor, forests: dict[int, Forest], visits: VisitTables, explain: bool
) -> F64:
    """The `known` of `predict_visits`, from the forests' batch kernel."""
    members = predictor.members
    falls_at = np.cumsum([len(members), *(len(member.columns) * explain for member in members)])
    known = np.full((len(visits.firsts), falls_at[-1]), np.nan)
    if forests:
        features = derive(model, visits, len(predictor.features.inputs))
        np.copyto(features, predictor.features.fills, where=np.isnan(features))
    for i, trees in forests.items():
        X = features.astype(np.float32).take(members[i].columns, axis=1)
        known[:, i] = votes = trees.predict_proba(X)[:, -1]
        for column in range(X.shape[1] * explain):
            values, X[:, column] = X[:, column].copy(), 0
            known[:, falls_at[i] + column] = votes - trees.predict_proba(X)[:, -1]
            X[:, column] = values
    return known
