"""What may make a model of a cohort look better than it is."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from ..cohort.cohort import Cohort
from ..cohort.twins import distinct_people
from ..core.notices import Notice
from ..stats import roc
from ..stats.folds import people_per_class

_SUSPECT_AUC = 0.98
_FEW_PEOPLE = 20


def guarded(cohort: Cohort) -> Cohort:
    """With copies of a participant counted as one, and a notice of each danger."""
    same_as, notices = distinct_people(cohort), list(_giveaways(cohort))
    if copies := cohort.person.max() - same_as.max():
        text = (
            f"{copies} participants have exactly the data of another, or their ID in other letters."
        )
        notices.append(
            Notice("copies", f"{text} Folds and intervals treat such copies as one person.")
        )
    if (fewest := min(people_per_class(same_as, cohort.outcome))) < _FEW_PEOPLE:
        text = f"With only {fewest} participants in one class, all figures are rough."
        notices.append(Notice("few_people", text))
    return replace(cohort, same_as=same_as).noting(*notices)


def _giveaways(cohort: Cohort) -> Iterator[Notice]:
    outcome = cohort.outcome[cohort.labelled]
    columns = cohort.covariates[cohort.labelled].T
    for name, levels, values in zip(cohort.covariate_names, cohort.levels, columns):
        if levels:
            values = pd.Series(outcome).groupby(values).transform("mean").to_numpy()
        known = ~np.isnan(values)
        aucs = np.array([roc.auc(outcome, known), roc.auc(outcome[known], values[known])])
        auc = 0.5 + np.nan_to_num(np.abs(aucs - 0.5)).max()
        if auc >= _SUSPECT_AUC and len(outcome) >= 30:
            text = f'"{name}" alone has an AUC of {auc:.3f}. If the outcome was decided from it,'
            yield Notice("giveaway", f"{text} leave it out.")
