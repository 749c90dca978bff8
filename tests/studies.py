"""The lower layers' functions, called with keywords as the API is."""

from pyfluency.cohort import loading
from pyfluency.cohort.scores import with_scores
from pyfluency.core.keywords import typed
from pyfluency.core.study_options import CohortOptions, FitOptions, OutcomeOptions, VisitOptions
from pyfluency.learn import fitting


def load_cohort(data, like=None, **keywords):
    options, design = typed(load_cohort, keywords, CohortOptions, OutcomeOptions)
    return loading.load_cohort(data, options, design if design.outcome else None, like)


def fit(cohort, method="auto", **keywords):
    return fitting.fit(cohort, method, *typed(fit, keywords, FitOptions))


def scored_by(model, data):
    """The visits that `model` would predict for, with all their scores."""
    return with_scores(loading.load_visits(data, model, VisitOptions()), training=False)
