"""Fitting each method without the people that it is tested on."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import joblib
import numpy as np
from joblib.parallel import LokyBackend, get_active_backend
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import Progress

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.cautions import CAPPED

from ..cohort.cohort import Cohort
from ..core.study_options import FitOptions, Testing
from ..io.cells import Mask
from ..learn.fitting import fit

Recipe = tuple[str, FitOptions]
Recipes = Mapping[str, Recipe]

_WORTH_WORKERS_SECONDS = 12  # Starting worker processes costs about a third of this.


class Tested(NamedTuple):
    """One fit, and what it said of the rows that it had not seen."""

    risk: F64
    task_risks: F64
    capped: Mask
    threshold: float
    influence: dict[str, float]
    details: dict[str, Any]


@dataclass(frozen=True)
class HeldOut:
    """A model's results for every row, each from a fit that did not see its participant.

    Attributes:
        risk, threshold: [repeat, row]. The threshold is the one that the row's fit had chosen.
        task_risks: [repeat, row, task].
        capped: The rows in which some fit capped a covariate.
        fits: Every fit that was tested.
        details: What a fit to all the training data says about itself.
    """

    risk: F64
    threshold: F64
    task_risks: F64
    capped: Mask
    fits: list[Tested]
    details: dict[str, Any]


def fit_and_test(training: Cohort, test: Cohort, recipe: Recipe, repeat: int = 0) -> Tested:
    method, options = recipe
    fitted = fit(training, method, replace(options, seed=options.seed + repeat))
    prediction = fitted.predict(test)
    judged = test.labelled & ~np.isnan(prediction.risk)
    size = np.abs(np.nan_to_num(prediction.contributions[judged])).sum(0) / max(judged.sum(), 1)
    influence = dict(zip(fitted.feature_names, size.tolist()))
    return Tested(
        prediction.risk,
        prediction.task_risks,
        prediction.cautions & CAPPED != 0,
        fitted.predictor.threshold,
        influence,
        fitted.details,
    )


def validate(training: Cohort, test: Cohort, recipes: Recipes) -> dict[str, HeldOut]:
    """Fit to one cohort and test on another."""
    results = {}
    for name, recipe in recipes.items():
        tested = fit_and_test(training, test, recipe)
        threshold = np.full((1, len(test)), tested.threshold)
        results[name] = HeldOut(
            tested.risk[None],
            threshold,
            tested.task_risks[None],
            tested.capped,
            [tested],
            tested.details,
        )
    return results


def cross_validate(
    cohort: Cohort, folds: NDArray, recipes: Recipes, testing: Testing
) -> dict[str, HeldOut]:
    """Test each fold of `folds`, [repeat, row], on models fitted to the rest."""
    tests = [(repeat, row == k) for repeat, row in enumerate(folds) for k in np.unique(row)]
    console = Console(stderr=True)
    hidden = not (testing.progress and console.is_terminal)
    with Progress(console=console, transient=True, disable=hidden) as bar:
        task = bar.add_task("Cross-validating", total=len(tests))
        details = {n: fit(cohort, *r).details for n, r in recipes.items()}
        calls = [(cohort, rows, recipes, repeat) for repeat, rows in tests]
        done = list(bar.track(_run(calls, testing.threads), total=len(tests), task_id=task))

    results = {}
    for name in recipes:
        fits = [fold[name] for fold in done]
        risk, threshold = np.empty((2, *folds.shape))
        capped = np.zeros(len(cohort), bool)
        task_risks = np.empty((*folds.shape, len(cohort.tasks)))
        for (repeat, rows), each in zip(tests, fits):
            risk[repeat, rows], threshold[repeat, rows] = each.risk, each.threshold
            task_risks[repeat, rows] = each.task_risks
            capped[rows] |= each.capped
        results[name] = HeldOut(risk, threshold, task_risks, capped, fits, details[name])
    return results


def _test_fold(cohort: Cohort, rows: NDArray, recipes: Recipes, repeat: int) -> dict[str, Tested]:
    training, test = cohort.take(~rows), cohort.take(rows)
    return {name: fit_and_test(training, test, recipe, repeat) for name, recipe in recipes.items()}


def _run(calls: list[tuple], jobs: int | None) -> Iterator[dict[str, Tested]]:
    """Each fold's results in order, through whichever joblib backend is active."""
    backend, configured = get_active_backend()
    jobs = jobs or configured
    if isinstance(backend, LokyBackend):
        # One fold here leaves every kernel compiled for the workers, and shows if they would pay.
        start = time.process_time()
        yield _test_fold(*calls[0])
        calls = calls[1:]
        if not jobs and (time.process_time() - start) * len(calls) < _WORTH_WORKERS_SECONDS:
            jobs = 1
    # Without max_nbytes, no data goes to disk.
    parallel = joblib.Parallel(jobs or -1, return_as="generator", max_nbytes=None)
    yield from parallel(joblib.delayed(_test_fold)(*call) for call in calls)
