"""Results for parts of a cohort: by subgroup, by time to progression, by task and by visit."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyfluency_kernels.arrays import F64

from ..cohort.cohort import WAIT, Cohort
from ..cohort.columns import FEWEST_PEOPLE, common_levels, encode, find_column
from ..cohort.covariates import unfit
from ..core.errors import InputError
from ..io.cells import Mask
from ..stats import roc, validity
from ..stats.bounds import round_step
from . import measures
from .measures import Judged

_MOST_VALUES = 6


def groups(cohort: Cohort, name: str, rows: Mask, n_bands: int) -> dict[str, Mask]:
    """Which of `rows` have each value of a column. Many different numbers are put in bands.

    A group of too few people to show is left out.
    """
    name = find_column(name, cohort.table, cohort.source)
    levels = common_levels(cohort.table[name], cohort.person)
    if (
        (problem := unfit(cohort, name))
        and name != WAIT
        and not (levels is None and "empty" in problem)
    ):
        raise InputError(f'{cohort.source}: "{name}" {problem}. Group its values first.')
    values = encode(cohort.table, [name], [levels], cohort.source, [name])[:, 0]
    values[~rows] = np.nan
    distinct = np.unique(values[~np.isnan(values)])
    if levels or len(distinct) <= _MOST_VALUES:
        parts = {levels[int(v)] if levels else f"{v:g}": values == v for v in distinct}
    else:
        # Rounded, so that no name of a band is one person's value.
        edges = np.nanquantile(values, np.linspace(0, 1, n_bands + 1)[1:-1], method="lower")
        step = round_step(np.nanstd(values) / 5)
        edges = np.unique(np.ceil(edges / step - 1e-9) * step)
        names = [
            f"up to {edges[0]:g}",
            *(f"over {a:g} to {b:g}" for a, b in pairwise(edges)),
            f"over {edges[-1]:g}",
        ]
        band = np.where(np.isnan(values), -1, np.searchsorted(edges, values))
        parts = {name: band == k for k, name in enumerate(names)}
    return {
        name: own
        for name, own in parts.items()
        if len(np.unique(cohort.person[own])) >= FEWEST_PEOPLE
    }


def by_group(sample: Judged, parts: dict[str, Mask], judged: Mask) -> list[dict[str, Any]]:
    """`parts` are masks over the cohort's rows, of which the sample holds those `judged`."""
    results = []
    for level, rows in parts.items():
        if not (rows := rows[judged]).any():
            continue
        part = sample.where(rows)
        size = {"level": level, "n_participants": part.people(), "n_visits": rows.sum()}
        size["n_positive_participants"] = part.people(part.outcome == 1)
        results.append(size | measures.discrimination(part) | measures.rates(part))
    return results


def by_task(outcome: F64, task_risks: F64, tasks: tuple[str, ...]) -> dict[str, float]:
    """Each task's own AUC, among the visits that have it. `task_risks` is [repeat, row, task]."""
    results = {}
    for task, risks in zip(tasks, np.moveaxis(task_risks, 2, 0)):
        if (given := ~np.isnan(risks).any(axis=0)).any():
            results[task] = float(np.mean([roc.auc(outcome[given], r[given]) for r in risks]))
    return results


def over_visits(cohort: Cohort, risk: F64, seed: int) -> dict[str, Any] | None:
    """Mean risk at each visit of those who are ever a case and of the rest, and its stability.

    `risk` is [repeat, row] for all the cohort's rows. None without visits in a known order.
    """
    if cohort.disordered.any() or not cohort.earlier_visits.any():
        return None
    case: NDArray = (np.bincount(cohort.person, cohort.outcome == 1) > 0)[cohort.person]
    rows = pd.DataFrame({"case": case, "visit": cohort.earlier_visits + 1, "risk": risk.mean(0)})
    means = rows.groupby(["case", "visit"])["risk"].agg(risk="mean", error="sem", n="count")
    means = means[means["n"] >= 3].reset_index()
    tables = [validity.by_visit(each, cohort.person) for each in risk]
    n, alpha, low, high, _ = np.mean([validity.cronbach_alpha(t, seed=seed) for t in tables], 0)
    return {
        "cases": means[means["case"]].drop(columns="case").to_dict("list"),
        "controls": means[~means["case"]].drop(columns="case").to_dict("list"),
        "alpha": alpha,
        "alpha_ci": [low, high],
        "alpha_visits": tables[0].shape[1],
        "alpha_participants": int(n),
    }
