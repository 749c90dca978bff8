"""A fitted method: it predicts for scored cohorts at once, and becomes a model file on demand."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pyfluency_kernels.model import Root
from pyfluency_kernels.predict.battery import Battery
from pyfluency_kernels.predict.parts import Predictor
from pyfluency_kernels.strings import read_strings

from ..cohort.codes import possible_range
from ..cohort.cohort import Cohort
from ..core.errors import InputError
from ..core.model_file import make_root
from ..predict.running import Prediction, run
from ..stats.folds import people_per_class
from .design import learned_visits
from .word_scores import WordScores

VISIT_BASELINE = "visit"
LARGEST = np.finfo(float).max
NOTICE = (
    "For research use only; not a diagnostic device. Risks hold for people like those that the "
    "model was trained on, and at their prevalence."
)
HOLDS_ROWS = (
    "This model holds transformed rows of its training data, without IDs or their order. Share "
    "it only with those who may see the data."
)


def with_visit_number(cohort: Cohort) -> Cohort:
    return replace(
        cohort,
        covariates=np.column_stack([cohort.covariates, cohort.earlier_visits]),
        covariate_names=(*cohort.covariate_names, "earlier_visits"),
        levels=(*cohort.levels, None),
    )


@dataclass(frozen=True)
class Fitted:
    """`details` is what the method found (coefficients, importance...), fit for JSON."""

    cohort: Cohort
    predictor: Predictor
    learned: Mapping[str, WordScores]
    settings: Mapping[str, Any]
    details: dict[str, Any]

    @property
    def feature_names(self) -> list[str]:
        return read_strings(self.predictor.features.names)

    @property
    def holds_rows(self) -> bool:
        return any(isinstance(member.learner, Battery) for member in self.predictor.members)

    def predict(self, cohort: Cohort, explain: bool = True) -> Prediction:
        """A result for each row, by the kernels that run the saved model.

        Blank covariates are imputed and extreme ones capped, since a fold may have met none.
        """
        if self.settings["method"] == VISIT_BASELINE:
            cohort = with_visit_number(cohort)
        columns = [cohort.covariate_names.index(name) for name in self.cohort.covariate_names]
        cohort = replace(cohort, covariates=cohort.covariates[:, columns])
        return run(self.predictor, cohort, learned_visits(cohort, self.learned), explain)

    def card(self) -> dict[str, Any]:
        """How the model was made and on what, with nothing that identifies a person or a file."""
        cohort = self.cohort
        rows, outcome = cohort.labelled, cohort.outcome
        cases, controls = people_per_class(cohort.person, outcome)
        return as_json(
            {
                **self.settings,
                "outcome": str(cohort.target) if cohort.target else None,
                "covariates": cohort.covariate_names,
                "rare_labels": cohort.rare_labels,
                "two_valued": [
                    name
                    for name, values in zip(cohort.covariate_names, cohort.covariates.T)
                    if len(np.unique(values[~np.isnan(values)])) == 2
                ],
                "data": {
                    "participants": len(np.unique(cohort.person[rows])),
                    "positive_participants": cases,
                    "negative_participants": controls,
                    "visits": rows.sum(),
                    "lists": {task: (rows & cohort.present(task)).sum() for task in cohort.tasks},
                },
                "prevalence": outcome[rows].mean(),
                "threshold": self.predictor.threshold,
                "reject": self.predictor.reject,
                "features": self.feature_names,
                "details": self.details,
                "notes": list(dict.fromkeys(notice.words for notice in cohort.notices)),
                "notice": f"{NOTICE} {HOLDS_ROWS}" if self.holds_rows else NOTICE,
            }
        )

    def root(self) -> Root:
        """The whole model: lexicons, learned scores, predictor and card."""
        if self.settings["method"] == VISIT_BASELINE:
            raise InputError("The visit number is only a baseline for evaluate. Use --history.")
        cohort, card, tasks = self.cohort, {}, []
        if cohort.model and cohort.tasks:
            card = cohort.model.card
            parts = dict(zip(cohort.model.tasks, cohort.model.parts.tasks))
            tasks = [self.learned[task].added_to(parts[task]) for task in cohort.tasks]
            tasks = [task._replace(reviewed=cohort.model.overrides is not None) for task in tasks]
        # Beside word lists, a covariate may be blank only if the model has met blanks in it.
        optional = np.isnan(cohort.covariates[cohort.labelled]).any(axis=0) | (not tasks)
        ranges = np.array([self._range(i) for i in range(len(cohort.levels))]).reshape(-1, 2)
        codes = [
            (i, code)
            for i, name in enumerate(cohort.covariate_names)
            for code in cohort.codes.get(name, ())
        ]
        predictor = self.predictor._replace(
            optional=np.asarray(optional, np.uint8),
            lowest=ranges[:, 0],
            highest=ranges[:, 1],
            code_owners=np.array([owner for owner, _ in codes], np.int32),
            codes=np.array([code for _, code in codes]),
        )
        return make_root(tasks, card | self.card(), predictor)

    def _range(self, covariate: int) -> tuple[float, float]:
        """The values of a covariate that get a risk: any, where the model does not read it."""
        cohort, predictor = self.cohort, self.predictor
        if (
            cohort.levels[covariate]
            or predictor.n_tasks * predictor.n_scores + covariate not in predictor.features.inputs
        ):
            return -LARGEST, LARGEST
        return possible_range(
            cohort.covariate_names[covariate], cohort.covariates[cohort.labelled, covariate]
        )


def as_json(value: Any) -> Any:
    """Nested values as JSON has them, with null for what is undefined."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [as_json(item) for item in value]
    return None if isinstance(value, float) and not np.isfinite(value) else value
