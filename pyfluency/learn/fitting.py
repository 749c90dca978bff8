"""Fitting a named method. All that a model learns is learned here, from one cohort alone."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.special import expit, logit

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.predict.battery import Battery
from pyfluency_kernels.predict.parts import Linear, Member, Predictor
from pyfluency_kernels.predict.visit import stretch

from ..cohort.cohort import Cohort
from ..core.errors import InputError
from ..core.keywords import nearest
from ..core.study_options import FitOptions
from ..stats.calibration import choose_threshold, platt, task_gains
from .design import Feature, bare_predictor
from .experts import Expert, Problem
from .fitted import VISIT_BASELINE, Fitted, as_json, with_visit_number
from .ica import thread_pools
from .methods import method_named

VOTE_SOFTNESS = 0.03


def fit(cohort: Cohort, method: str, options: FitOptions) -> Fitted:
    """Fit `method` to the rows that have an outcome. The others serve only as history."""
    chosen, (name, _, design) = method_named(method), method.partition(":")
    _check_cohort(cohort, method, options.history or options.baseline)
    settings = options.settings() | ({"design": design} if design else {})
    if unknown := settings.keys() - chosen.settings:
        setting = min(unknown)
        mend = nearest(setting, chosen.settings) if chosen.settings else "Leave it out."
        raise InputError(f'The method {name} has no option "{setting}". {mend}')
    seen = _as_seen_by(name, cohort)

    problems = [Problem(seen, task, options, settings) for task in seen.tasks or [None]]
    # Sums split over threads round differently, and the same seed must give the same bytes.
    with thread_pools().limit(limits=1):
        fits = list(map(chosen.fit, problems))
        learned = {task: expert.learned for task, expert in zip(seen.tasks, fits)}
        features, members = _members(fits)
        predictor = bare_predictor(seen, learned, features)._replace(
            members=members, reject=float(options.reject)
        )
        predictor = _calibrated(predictor, problems, fits)
    card = {"method": method, **{k: getattr(options, k) for k in ("history", "baseline", "seed")}}
    return Fitted(seen, predictor, learned, card, as_json(_details(seen, fits)))


def _check_cohort(cohort: Cohort, method: str, past: bool) -> None:
    if method == "count" and not cohort.tasks:
        raise InputError(f"{cohort.source}: the method count needs word lists. Use auto or linear.")
    if not cohort.tasks and not cohort.covariate_names:
        raise InputError(f"{cohort.source}: there are no word lists and no covariates. Add some.")
    if past and not cohort.earlier_visits[cohort.labelled].any():
        raise InputError(
            f"{cohort.source}: no visit with an outcome has an earlier visit, so there is no "
            "change to learn from. Leave out --history and --baseline, or check the visit column."
        )


def _as_seen_by(method: str, cohort: Cohort) -> Cohort:
    if method == "count":
        return replace(cohort, covariates=cohort.covariates[:, :0], covariate_names=(), levels=())
    return with_visit_number(cohort) if method == VISIT_BASELINE else cohort


def _members(fits: Sequence[Expert]) -> tuple[list[Feature], tuple[Member, ...]]:
    """The features that any learner reads, each once, and the learners as members."""
    index: dict[Feature, int] = {}
    members = []
    for task, expert in enumerate(fits):
        for learner, columns, weight in expert.ensemble.votes:
            places = [index.setdefault(expert.features[column], len(index)) for column in columns]
            members.append(Member(task, float(weight), np.array(places, np.int32), learner))
    return list(index), tuple(members)


def _calibrated(
    predictor: Predictor, problems: Sequence[Problem], fits: Sequence[Expert]
) -> Predictor:
    """Calibrate each task and their mean, and choose the threshold, all on held-out outputs."""
    cohort = problems[0].cohort
    outputs = np.full((len(cohort), len(fits)), np.nan)
    for task, (problem, expert) in enumerate(zip(problems, fits)):
        outputs[problem.rows, task] = expert.ensemble.held_out
    judged = ~np.isnan(outputs).all(axis=1)
    outputs, y, person = outputs[judged], cohort.outcome[judged], cohort.individual[judged]

    softness = 0.0 if fits[0].calibrated else VOTE_SOFTNESS
    stretched = np.vectorize(lambda output: stretch(output, softness), otypes=[float])
    known = ~np.isnan(outputs)
    counts, means = known.sum(axis=1), stretched(np.nanmean(outputs, axis=1))
    outputs[known] = stretched(outputs[known])

    def scaling(columns: F64) -> tuple[float, float]:
        if fits[0].calibrated:
            return 0.0, 1.0
        rows = np.nonzero(~np.isnan(columns))[0]
        return platt(columns[~np.isnan(columns)], y[rows], len(np.unique(person[rows])))

    per_task = np.array([scaling(outputs[:, [task]]) for task in range(predictor.n_tasks)])
    intercept, slope = scaling(outputs)
    prior = logit(y.mean())
    evidence = intercept + slope * means - prior
    gains = task_gains(evidence, counts, y, len(fits))
    return predictor._replace(
        softness=softness,
        task_intercepts=per_task.reshape(-1, 2)[:, 0].copy(),
        task_slopes=per_task.reshape(-1, 2)[:, 1].copy(),
        intercepts=prior + gains * (intercept - prior),
        slopes=gains * slope,
        threshold=choose_threshold(expit(prior + gains[counts - 1] * evidence), y),
    )


def _details(cohort: Cohort, fits: Sequence[Expert]) -> dict[str, Any]:
    """What the fits found. Importance and selection are by feature, and the rest is by task."""
    if isinstance(fits[0].ensemble.votes[0].learner, Battery) and len(fits) == 1:
        return fits[0].ensemble.details
    details: dict[str, Any] = {}
    for task, expert in zip(cohort.tasks or ["covariates"], fits):
        for key, value in (expert.ensemble.details | _coefficients(cohort, expert)).items():
            details.setdefault(key, {})[task] = value
    if "importance" in details:
        details["importance"] = _mean_by_key(list(details["importance"].values()))
        details["selected"] = list(dict.fromkeys(sum(details["selected"].values(), [])))
    return details


def _coefficients(cohort: Cohort, expert: Expert) -> dict[str, Any]:
    """Log-odds for one unit of each feature of the linear learners."""
    found = {
        expert.features[column].name(cohort): share * weight / expert.features[column].scale
        for learner, columns, share in expert.ensemble.votes
        if isinstance(learner, Linear)
        for column, weight in zip(columns, learner.weights)
    }
    return {"coefficients": found} if found else {}


def _mean_by_key(tables: Sequence[Mapping[str, float]]) -> dict[str, float]:
    keys = dict.fromkeys(key for table in tables for key in table)
    return {key: float(np.mean([table[key] for table in tables if key in table])) for key in keys}
