"""Running a trained model on new visits, and saying why a visit has no risk."""

from collections import Counter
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
from pyfluency_kernels.cautions import (
    BAD_COVARIATE,
    CAPPED,
    DOUBTFUL_HISTORY,
    IMPUTED,
    OTHER_LANGUAGE,
    VISIT_ORDER,
    cautions_in,
)
from pyfluency_kernels.container import pack, root_index
from pyfluency_kernels.predict.batch import covariate_cautions
from pyfluency_kernels.predict.parts import Predictor
from pyfluency_kernels.predict.visit import (
    DECISIONS,
)

from ..cohort.cohort import Cohort, Scores
from ..cohort.columns import place
from ..cohort.loading import load_visits
from ..core.errors import InputError
from ..core.notices import Notice, caution_notices, tallied
from ..core.study_options import VisitOptions
from ..io.cells import Mask, list_array, offsets_of
from ..scoring.audit import caution_column
from ..scoring.languages import as_advice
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


def assess(
    model: Model, cohort: Cohort, explain: bool, threads: int | None, known: Scores | None = None
) -> Assessment:
    """`known` gives the scores of the cohort's lists, if they have been scored already."""
    predictor, visits = _scored(model.parts.predictor, cohort, threads, known)
    found = run(predictor, cohort, visits, explain, threads)
    features = partial(
        derive, pack(predictor._replace(members=())), visits, len(predictor.features.inputs)
    )
    return Assessment(cohort, found, _reasons(predictor, cohort, found, visits), features)


def _scored(
    predictor: Predictor, cohort: Cohort, threads: int | None, known: Scores | None
) -> tuple[Predictor, VisitTables]:
    """Only the scores that the predictor reads, and the predictor renumbered to find them."""
    if not cohort.tasks:
        return predictor, as_tables(cohort, [], [])
    inputs, width = predictor.features.inputs, predictor.n_tasks * predictor.n_scores
    always = [predictor.responses_score]
    read = {
        t: sorted(
            {i % predictor.n_scores for i in inputs if i // predictor.n_scores == t} - {*always}
        )
        for t in range(predictor.n_tasks)
    }
    scored = [
        cohort.task_scores(task, [*always, *read[t]], threads, known)
        for t, task in enumerate(cohort.tasks)
    ]
    matrices, found = zip(*scored)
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
        unreadable_score=0,
        features=predictor.features._replace(inputs=np.array(inputs)),
    )
    return renumbered, as_tables(cohort, matrices, found)


class Risks(NamedTuple):
    """A row for each participant and visit: risks, the decision, and what drove them.

    `tally` counts the cautions of the visits with a risk, and `first_refused` names one without.
    """

    table: pd.DataFrame
    notices: Sequence[Notice]
    tally: Counter[int]
    n_refused: int
    first_refused: tuple[str, ...]


def risk_notices(model: Model, risks: Risks, n_visits: int) -> list[Notice]:
    """What there is to say once every visit has been judged."""
    text = f"{risks.n_refused} of {n_visits} visits have no risk; the column `reason` says why."
    refused = [Notice("no_risk", text, risks.first_refused)] * bool(risks.n_refused)
    return [
        *risks.notices,
        *model.closing_notices(),
        *refused,
        *caution_notices(risks.tally, "risk"),
    ]


def risks_of(
    model: Model, data: Any, options: VisitOptions, contributors: int, threads: int | None
) -> Risks:
    if contributors < 0:
        raise InputError(f"--contributors is {contributors}. Use 0 or more.")
    cohort, found, reasons, _ = assess(
        model, load_visits(data, model, options), contributors > 0, threads
    )
    table = cohort.table[["participant", "visit"]].assign(risk=found.risk)
    for task, risks in zip(model.tasks, found.task_risks.T):
        table[f"risk_{task}"] = risks
    table["decision"] = joined(DECISIONS, np.nan_to_num(found.decision[:, None], nan=-1))
    table["cautions"] = pd.array(caution_column(found.cautions).to_pandas(), "string")
    table["reason"] = reasons
    if contributors:
        table["contributors"] = joined(*as_texts(model, found.contributions, contributors))
    refused = np.flatnonzero(found.status != status.OK)
    first = tuple(place(cohort.table, row, cohort.source) for row in refused[:1])
    tally = tallied(found.cautions[found.status == status.OK])
    return Risks(table, cohort.notices, tally, len(refused), first)


def _reasons(
    predictor: Predictor, cohort: Cohort, found: Prediction, visits: VisitTables
) -> ExtensionArray:
    """Each visit's cautions in words that name the task or the covariate."""
    rows = np.flatnonzero(found.cautions)
    notes: dict[str, Mask] = {}
    lists = visits.cautions.reshape(len(cohort), -1)[rows]
    for task, own in zip(cohort.tasks, lists.T):
        for each in cautions_in(np.bitwise_or.reduce(own, initial=0)):
            notes[f"{task}: " * (len(cohort.tasks) > 1) + each.words] = own & each.bit != 0
        if cohort.model and (own & OTHER_LANGUAGE).any():
            present, every = (
                cohort.present(task),
                visits.cautions.reshape(len(cohort), -1)[:, cohort.tasks.index(task)],
            )
            codes = np.full(len(cohort), None)
            engine = cohort.model.engine(task)
            codes[present] = cohort.model.reads_as(
                engine, cohort.task_lists(task), every[present]
            ).to_pylist()
            for code in sorted(set(codes) - {None}):
                notes[f"{task} is in {as_advice(code)}"] = codes[rows] == code
    unlisted = ~np.any([cohort.present(task)[rows] for task in cohort.tasks] or [rows >= 0], axis=0)
    notes[status.MESSAGES[status.NO_LIST]] = unlisted
    values, model = cohort.covariates[rows], pack(predictor._replace(members=()))
    judged = np.empty(values.shape, np.int32)
    if values.size:
        covariate_cautions(model, root_index(model), values.ravel(), judged.ravel())
    has_risk = found.status[rows] == status.OK
    for name, own, value in zip(cohort.covariate_names, judged.T, values.T):
        bad, blank = own == BAD_COVARIATE, np.isnan(value) | np.isin(value, predictor.codes)
        notes[f"{name} is blank, and the model needs it"] = bad & blank
        notes[f"{name} cannot be read"] = bad & np.isinf(value)
        notes[f"{name} is impossible, or far outside the training range"] = (
            bad & ~blank & ~np.isinf(value)
        )
        notes[f"{name} is blank and was imputed"] = (own == IMPUTED) & has_risk
        notes[f"{name} is outside the training range and was capped"] = (own == CAPPED) & has_risk
    notes["every covariate is blank"] = (judged == IMPUTED).all(axis=1) & (not cohort.tasks)
    for each in cautions_in(VISIT_ORDER | DOUBTFUL_HISTORY):
        notes[each.words] = found.cautions[rows] & each.bit != 0
    chosen = np.where(np.column_stack(list(notes.values())), np.arange(len(notes)), -1)
    places = np.full(len(cohort), -1)
    places[rows] = np.arange(len(rows))
    return joined(list(notes), chosen).take(places, allow_fill=True)


def joined(texts: Sequence[str], chosen: NDArray) -> ExtensionArray:
    """The texts that each row of `chosen` names, where -1 names none. Missing if there are none."""
    used = chosen >= 0
    counts, pieces = used.sum(axis=1), pa.array(texts, pa.string()).take(chosen[used].astype(int))
    joined = pc.binary_join(list_array(offsets_of(counts), pieces), "; ")
    return pd.array(pc.if_else(counts > 0, joined, None).to_pandas(), "string")
