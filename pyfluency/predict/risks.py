"""Running a trained model on new visits, and saying why a visit has no risk."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pandas.api.extensions import ExtensionArray

from pyfluency_kernels import status
from pyfluency_kernels.arrays import F64
from pyfluency_kernels.container import pack
from pyfluency_kernels.declarations import N_UNRECOGNIZED
from pyfluency_kernels.predict.parts import CURRENT, Predictor
from pyfluency_kernels.predict.visit import (
    DECISIONS,
)

from ..cohort.cohort import Cohort
from ..cohort.columns import place
from ..cohort.loading import load_visits
from ..core.errors import InputError
from ..core.notices import Notice
from ..core.study_options import VisitOptions
from ..io.cells import Mask, list_array, offsets_of
from ..scoring.model import Model
from .contributors import as_texts
from .features import VisitTables, as_tables, derive
from .running import Prediction, run


class Assessment(NamedTuple):
    """A model's findings for a cohort, and the features that they rest on, when asked for."""

    cohort: Cohort
    found: Prediction
    reasons: ExtensionArray
    features: Callable[[], F64]


def assess(model: Model, cohort: Cohort, explain: bool, threads: int | None) -> Assessment:
    predictor, visits, doubtful = _scored(model.parts.predictor, cohort, threads)
    found = run(predictor, cohort, visits, explain, threads)
    features = partial(
        derive, pack(predictor._replace(members=())), visits, len(predictor.features.inputs)
    )
    return Assessment(cohort, found, _reasons(predictor, cohort, found, doubtful), features)


def _scored(
    predictor: Predictor, cohort: Cohort, threads: int | None
) -> tuple[Predictor, VisitTables, Mask]:
    """Only the scores that the predictor reads, and the predictor renumbered to find them.

    The mask marks, as [row, task], the lists of which a quarter or more is unrecognized.
    """
    if not cohort.tasks:
        return predictor, as_tables(cohort, []), np.empty((len(cohort), 0), bool)
    inputs, width = predictor.features.inputs, predictor.n_tasks * predictor.n_scores
    always = [predictor.responses_score, predictor.unreadable_score, N_UNRECOGNIZED]
    read = {
        t: sorted(
            {i % predictor.n_scores for i in inputs if i // predictor.n_scores == t} - {*always}
        )
        for t in range(predictor.n_tasks)
    }
    matrices = [
        cohort.task_scores(task, [*always, *read[t]], threads)
        for t, task in enumerate(cohort.tasks)
    ]
    kept = max(matrix.shape[1] for matrix in matrices)
    moved = {
        t * predictor.n_scores + place: t * kept + i
        for t, places in read.items()
        for i, place in enumerate([*always, *places])
    }
    inputs = [moved.get(i, i - width + predictor.n_tasks * kept) for i in inputs]
    renumbered = predictor._replace(
        n_scores=kept,
        responses_score=0,
        unreadable_score=1,
        features=predictor.features._replace(inputs=np.array(inputs)),
    )
    doubtful = np.transpose([4 * m[:, 2] >= np.maximum(m[:, 0], 1) for m in matrices])
    return renumbered, as_tables(cohort, matrices), doubtful


def risk_table(
    model: Model, data: Any, options: VisitOptions, contributors: int, threads: int | None
) -> tuple[pd.DataFrame, list[Notice]]:
    """A row for each participant and visit: risks, the decision, and what drove them."""
    if contributors < 0:
        raise InputError(f"--contributors is {contributors}. Use 0 or more.")
    cohort, found, reasons, _ = assess(
        model, load_visits(data, model, options), contributors > 0, threads
    )
    table = cohort.table[["participant", "visit"]].assign(risk=found.risk)
    for task, risks in zip(model.tasks, found.task_risks.T):
        table[f"risk_{task}"] = risks
    table["decision"] = joined(DECISIONS, np.nan_to_num(found.decision[:, None], nan=-1))
    table["reason"] = reasons
    if contributors:
        table["contributors"] = joined(*as_texts(model, found.contributions, contributors))
    notices = [*cohort.notices, *model.closing_notices()]
    if len(refused := np.flatnonzero(found.status != status.OK)):
        text = f"{len(refused)} of {len(table)} visits have no risk; the column `reason` says why."
        notices.append(Notice("no_risk", text, (place(cohort.table, refused[0], cohort.source),)))
    return table, notices


def _reasons(
    predictor: Predictor, cohort: Cohort, found: Prediction, doubtful: Mask
) -> ExtensionArray:
    """Why a visit has no risk, or what its risk had to do without."""
    refusals = found.status != status.OK
    caveats, notes = ~refusals, {"": np.zeros(len(cohort), bool)}

    def note(among: Mask, rows: Mask, text: str) -> None:
        if (rows := among & rows).any():
            notes[text] = notes.get(text, rows) | rows

    for code in (status.UNREADABLE_LIST, status.NO_LIST):
        note(refusals, found.status == code, status.MESSAGES[code])
    for task, risks, doubts in zip(cohort.tasks, found.task_risks.T, doubtful.T):
        note(caveats, cohort.present(task) & np.isnan(risks), f"the {task} list is unreadable")
        review = f"a quarter or more of the {task} list is unrecognized: review it"
        note(caveats, doubts & ~np.isnan(risks), review)
    for name, values, optional in zip(
        cohort.covariate_names, cohort.covariates.T, predictor.optional
    ):
        if not optional:
            note(refusals, np.isnan(values), f"{name} is blank, and the model needs it")
    note(
        refusals,
        (found.status == status.BAD_COVARIATE) & predictor.optional.all(),
        "every covariate is blank",
    )

    features, first = predictor.features, predictor.n_tasks * predictor.n_scores
    for i in np.flatnonzero((features.inputs >= first) & (features.spans == CURRENT)):
        column = features.inputs[i] - first
        name, values = cohort.covariate_names[column], cohort.covariates[:, column]
        note(caveats, np.isnan(values), f"{name} is blank and was imputed")
        if features.levels[i] < 0:
            outside = (values < features.lows[i]) | (values > features.highs[i])
            note(caveats, outside, f"{name} is far outside the training range and was capped")
    applies = np.column_stack(list(notes.values()))
    return joined(list(notes), np.where(applies, np.arange(len(notes)), -1))


def joined(texts: Sequence[str], chosen: NDArray) -> ExtensionArray:
    """The texts that each row of `chosen` names, where -1 names none. Missing if there are none."""
    used = chosen >= 0
    counts, pieces = used.sum(axis=1), pa.array(texts, pa.string()).take(chosen[used].astype(int))
    joined = pc.binary_join(list_array(offsets_of(counts), pieces), "; ")
    return pd.array(pc.if_else(counts > 0, joined, None).to_pandas(), "string")
