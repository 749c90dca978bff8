"""From a study's files to a trained model."""

import logging
from typing import Any

from ..cohort.loading import load_cohort
from ..core.notices import Notice
from ..core.study_options import CohortOptions, FitOptions, OutcomeOptions
from ..scoring.model import Model
from ..stats.folds import people_per_class
from .fitted import HOLDS_ROWS
from .fitting import fit
from .guards import guarded
from .methods import TRAINABLE, method_named

log = logging.getLogger("pyfluency")


def trained(
    data: Any, method: str, options: CohortOptions, design: OutcomeOptions, fitting: FitOptions
) -> tuple[Model, list[Notice]]:
    method_named(method, TRAINABLE)
    cohort = guarded(load_cohort(data, options, design))
    fitted = fit(cohort, method, fitting)
    cases, controls = people_per_class(cohort.person, cohort.outcome)
    log.info(
        "Trained %s on %d visits: %d participants with a positive one, %d with a negative one. "
        "The decision is positive from a risk of %.2f.",
        *(method, cohort.labelled.sum(), cases, controls, fitted.predictor.threshold),
    )
    notices = list(cohort.notices)
    if method == "count" and cohort.covariate_names:
        text = "The method count uses no covariates. Use linear or auto to include them."
        notices.append(Notice("covariates_unused", text))
    if fitted.holds_rows:
        notices.append(Notice("holds_rows", HOLDS_ROWS))
    return Model.from_parts(fitted.root()), notices
