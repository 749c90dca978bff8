"""`evaluate`: from a user's data and options to an `Evaluation`."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyfluency_kernels import __version__
from pyfluency_kernels.cautions import IMPUTED
from pyfluency_kernels.predict.visit import DECISIONS

from ..cohort import twins
from ..cohort.cohort import WAIT, Cohort
from ..cohort.loading import load_cohort
from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.notices import Notice, counted, listed
from ..core.options import Names
from ..core.study_options import CohortOptions, FitOptions, OutcomeOptions, Testing
from ..io.cells import Mask
from ..learn.guards import guarded
from ..learn.methods import method_named
from ..scoring.audit import caution_column
from ..stats import diagnostic
from ..stats.folds import assign_folds
from . import breakdown, heldout, measures
from .heldout import HeldOut, Recipes
from .measures import Judged
from .result import Evaluation

_MOST_SUBGROUPS = 6


def evaluated(
    data: Any,
    method: Names | Mapping[str, Any],
    options: CohortOptions,
    design: OutcomeOptions,
    fitting: FitOptions,
    testing: Testing,
) -> Evaluation:
    progression, subgroups = testing.progression, testing.subgroups
    reject, seed = fitting.reject, fitting.seed
    options.scoring.refuse_norms()
    cohort = training = guarded(load_cohort(data, options, design, aside=names_in(progression)))
    notices = list(training.notices)
    if testing.validation is not None:
        cohort = load_cohort(testing.validation, options, design, like=training)
        cohort = _apart(guarded(cohort), training)
        notices += [n._replace(words=f"Validation cohort: {n.words}") for n in cohort.notices]
    person = cohort.individual
    if progression and progression.casefold() in map(str.casefold, cohort.covariate_names):
        raise InputError(f'"{progression}" gives the outcome away. Take it out of --covariates.')
    reference = "count" if cohort.tasks else "linear"
    recipes, asked = _recipes(method, reference, fitting)
    if subgroups is None:
        subgroups = cohort.covariate_names if len(cohort.levels) <= _MOST_SUBGROUPS else ()
    parts = {n: breakdown.groups(cohort, n, cohort.labelled, 2) for n in names_in(subgroups)}
    progression = progression or (WAIT if WAIT in cohort.table else None)
    waits = breakdown.groups(cohort, progression, cohort.outcome == 1, 4) if progression else {}

    if testing.validation is not None:
        fold, results = None, heldout.validate(training, cohort, recipes)
    else:
        seeds = range(seed, seed + (10 if testing.nested else testing.repeats or 5))
        fold = np.array(
            [assign_folds(person, cohort.outcome, testing.folds or 10, s) for s in seeds]
        )
        results = heldout.cross_validate(cohort, fold, recipes, testing)
    judged = _judged_rows(cohort, results)
    if lost := (cohort.labelled & ~judged).sum():
        notices.append(
            Notice("no_risk", f"Left out {lost} visits that some model could give no risk.")
        )
    left_out = {**cohort.left_out, "no risk from some model": lost}
    left_out = {reason: n for reason, n in left_out.items() if n}
    capped = np.any([result.capped for result in results.values()], axis=0)[judged]
    if capped.any():
        text = f"{counted(capped.sum(), 'visit')} had a covariate outside the training range."
        notices.append(Notice("capped", f"{text} It was capped, however far out it lay."))

    samples, models = {}, {}
    for name, result in results.items():
        sample = Judged(cohort.outcome, person, result.risk, result.threshold, seed).where(judged)
        samples[name], recipe = sample, recipes[name]
        models[name] = {
            "method": recipe[0],
            "history": recipe[1].history,
            **_figures(sample, reject, testing.prevalence),
            **measures.stability(result.fits),
            "task_aucs": breakdown.by_task(
                sample.outcome, result.task_risks[:, judged], cohort.tasks
            ),
            "subgroups": {n: breakdown.by_group(sample, own, judged) for n, own in parts.items()},
            "by_time_to_progression": breakdown.by_group(sample, waits, judged),
            "risk_over_visits": breakdown.over_visits(cohort, result.risk, seed),
            "details": result.details,
        }
    summary = {
        "n_participants": len(np.unique(cohort.person[judged])),
        "n_visits": judged.sum(),
        "left_out": left_out,
        "n_positive": int(sample.outcome.sum()),
        "n_negative": int((1 - sample.outcome).sum()),
        "outcome": str(training.target),
        "tasks": cohort.tasks,
        "covariates": cohort.covariate_names,
        "scoring": cohort.model.card["scoring"] if cohort.model else None,
        "asked": asked,
        "primary": next((name for name in asked if name != reference), reference),
        "reference": reference,
        "design": {
            "kind": "validation" if fold is None else "cross-validation",
            "n_training_participants": training.person.max() + 1,
            "folds": None if fold is None else fold.max() + 1,
            "repeats": len(sample.risk),
            "nested": testing.nested,
            "baseline": fitting.baseline,
            "interval": "delong" if sample.independent else "bootstrap",
            "progression": progression,
            "prevalence": testing.prevalence,
            "seed": seed,
        },
        "models": models,
        "comparisons": [
            {"model": name, "versus": other}
            | measures.compare(
                samples[name], samples[other], None if fold is None else fold[:, judged]
            )
            for other, name in combinations(samples, 2)
        ],
        "notes": list(dict.fromkeys(notice.words for notice in notices)),
        "version": __version__,
    }
    return Evaluation(summary, _risk_table(cohort, judged, samples, fold, reject), notices)


def _recipes(
    method: Names | Mapping[str, Any], reference: str, fitting: FitOptions
) -> tuple[Recipes, list[str]]:
    """The reference, the baselines that history calls for, and then what was asked for."""
    if not isinstance(method, Mapping):
        method = {name: {} for name in names_in(method) or ["auto"]}
    plain = FitOptions(seed=fitting.seed)
    recipes = {reference: (reference, plain)}
    if fitting.history:
        recipes["visit"] = ("visit", plain)
        recipes["visit_history"] = ("visit", replace(plain, history=True))
    for name, given in method.items():
        own = dict(given)
        chosen = own.pop("method", name)
        if name in recipes and (chosen, own) != (recipes[name][0], {}):
            raise InputError(f'"{name}" is the name of a baseline. Give your model another.')
        known = method_named(chosen).settings
        shared = {k: v for k, v in fitting.settings().items() if k in known}
        past = {
            k: own.pop(k, getattr(fitting, k) and chosen not in ("count", "visit"))
            for k in ("history", "baseline")
        }
        recipes[name] = (chosen, replace(plain, method_options=shared | own, **past))
    taken = {name for chosen, _ in recipes.values() for name in method_named(chosen).settings}
    if unused := fitting.settings().keys() - taken:
        raise InputError(f'None of these methods has the option "{min(unused)}". Leave it out.')
    return recipes, list(method)


def _apart(cohort: Cohort, training: Cohort) -> Cohort:
    """A validation cohort, once it is known to share nobody with the training cohort."""
    if cohort.tasks != training.tasks:
        raise InputError(f"{cohort.source}: only one of the cohorts has word lists. Give both.")
    seen = set(twins.fingerprints(training)) - {None}
    again = np.array([data in seen for data in twins.fingerprints(cohort)])[cohort.person]
    if cohort.has_ids and training.has_ids:
        again |= cohort.table["participant"].isin(training.table["participant"]).to_numpy()
    if again.any():
        raise InputError(
            f"{cohort.source}: participants {listed(dict.fromkeys(cohort.participants[again]), 5)} "
            "have the same ID or the same data in the training cohort. Take them out of one, or, "
            "if they are different people, give them different IDs."
        )
    return replace(cohort, target=training.target)


def _judged_rows(cohort: Cohort, results: Mapping[str, HeldOut]) -> Mask:
    """Rows with an outcome and with a risk from every model, so that comparisons are paired."""
    unjudged = np.any([np.isnan(result.risk).any(axis=0) for result in results.values()], axis=0)
    judged = cohort.labelled & ~unjudged
    if len(np.unique(cohort.outcome[judged])) < 2:
        raise InputError(f"{cohort.source}: testing needs both cases and controls. Add some.")
    return judged


def _figures(sample: Judged, reject: float, prevalence: float | None) -> dict[str, Any]:
    figures = {
        **measures.discrimination(sample),
        "auc_by_repeat": sample.aucs,
        "brier": measures.brier(sample),
        "threshold": sample.threshold.mean(),
        **measures.rates(sample),
        "calibration": measures.calibration(sample),
        "roc": measures.mean_roc(sample),
        "coverage": [measures.abstaining(sample, tenths / 10) for tenths in range(10)],
    }
    decided = figures
    if reject:
        decided = figures["reject"] = measures.abstaining(sample, reject)
    prevalence = prevalence or float(sample.outcome.mean())
    after = diagnostic.post_test(decided["sensitivity"], decided["specificity"], prevalence)
    screened = diagnostic.ratio(after.screened_per_enrolment, decided["coverage"] if reject else 1)
    after = after._replace(screened_per_enrolment=screened)
    return figures | {"post_test": {"prevalence": prevalence, **after._asdict()}}


def _risk_table(
    cohort: Cohort, judged: Mask, samples: Mapping[str, Judged], fold: NDArray | None, reject: float
) -> pd.DataFrame:
    keys = cohort.table.loc[judged, ["participant", "visit"]]
    found = np.bitwise_or.reduce([np.zeros(len(cohort), np.int32), *cohort.cautions.values()])
    found |= IMPUTED * np.isnan(cohort.covariates).any(axis=1)
    tables = (
        keys.assign(
            model=name,
            repeat=repeat + 1,
            fold=1 if fold is None else fold[repeat, judged] + 1,
            outcome=sample.outcome.astype(int),
            risk=risk,
            decision=np.array(DECISIONS)[measures.decisions(risk, threshold, reject)],
            cautions=caution_column(found[judged]).to_pandas().array,
        )
        for name, sample in samples.items()
        for repeat, (risk, threshold) in enumerate(zip(sample.risk, sample.threshold))
    )
    return pd.concat(tables, ignore_index=True)
