"""Whether fluency measures agree with other tests, stay stable, and foretell decline."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from pyfluency_kernels.arrays import F64

from ..cohort.cohort import Cohort
from ..cohort.columns import encode, find_column, find_levels, numbers
from ..cohort.loading import load_cohort
from ..core.errors import InputError
from ..core.keywords import names_in, refuse_any
from ..core.notices import Notice
from ..core.study_options import Analyses, CohortOptions
from ..stats import validity as stats
from ..stats.validity import Finding
from .breakdown import groups

MEASURES = (
    "n_correct",
    "n_repetitions",
    "n_intrusions",
    "cluster_size",
    "n_switches",
    "log_cumulative_similarity",
    "log_sequential_similarity",
    "log_cumulative_relatedness",
    "log_sequential_relatedness",
)


def findings(
    data: Any, options: CohortOptions, asked: Analyses
) -> tuple[pd.DataFrame, list[Notice]]:
    """A row per finding: its estimate, 95% interval, p, and p after Holm's correction.

    Correlations and group differences use each participant's first list only, so that people
    count once. Cronbach's alpha over visits is given whenever people came back.
    """
    options.scoring.refuse_norms()
    columns = [
        name for names in (asked.measures, asked.against, asked.adjust) for name in names_in(names)
    ]
    cohort = load_cohort(
        data, options, numbers=[*columns, *filter(None, [asked.decline, asked.time])]
    )
    problems = {
        "--adjust is for --against, --group and --decline. Give one, or leave it out.": (
            asked.adjust and not (asked.against or asked.group or asked.decline)
        ),
        "--time is the time axis of --decline. Give that, or leave it out.": (
            asked.time and not asked.decline
        ),
        "--alpha-visits needs people who came back. Check the visit column.": (
            asked.alpha_visits and cohort.person.max() + 1 == len(cohort)
        ),
    }
    refuse_any(problems)
    if not cohort.tasks and not asked.measures:
        raise InputError(f"{cohort.source} has no word lists. Name its columns with --measures.")
    if asked.alpha_visits is not None and asked.alpha_visits < 2:
        raise InputError("--alpha-visits must be 2 or more.")
    cohort.require_order()
    rows = []
    for task in cohort.tasks or (None,):
        own = _readable(cohort, task)
        measures = {name: _values(own, task, name) for name in names_in(asked.measures) or MEASURES}
        others = {name: _values(own, task, name) for name in names_in(asked.against)}
        controls = {name: _controls(own, task, name) for name in names_in(asked.adjust)}
        for name, values in measures.items():
            held = [matrix for other, matrix in controls.items() if other != name]
            adjustment = np.column_stack(held) if held else None
            analyses = [
                *_correlations(own, values, others, adjustment),
                *_differences(own, values, asked.group, adjustment),
                *_stability(own, values, asked.alpha_visits, asked.seed),
                *_decline(own, values, asked.decline, asked.time, adjustment),
            ]
            rows += [(analysis, task, name, versus, *found) for analysis, versus, found in analyses]
    if not rows:
        raise InputError("There is nothing to analyse. Give --against, --group or --decline.")
    table = pd.DataFrame(rows, columns=["analysis", "task", "measure", "versus", *Finding._fields])
    table["p_holm"] = table.dropna(subset="p").groupby("analysis")["p"].transform(_holm)
    return table.sort_values("analysis", kind="stable", ignore_index=True), list(cohort.notices)


Findings = Iterator[tuple[str, str, Finding]]


def _correlations(
    cohort: Cohort, values: F64, others: dict[str, F64], adjustment: F64 | None
) -> Findings:
    first = cohort.earlier_visits == 0
    for name, other in others.items():
        yield "correlation", name, stats.correlation(values[first], other[first])
        if adjustment is not None:
            found = stats.correlation(values[first], other[first], adjustment[first])
            yield "partial_correlation", name, found


def _differences(
    cohort: Cohort, values: F64, group: str | None, adjustment: F64 | None
) -> Findings:
    parts = groups(cohort, group, cohort.earlier_visits == 0, 2) if group else {}
    for one, other in combinations(parts, 2):
        found = stats.cohens_d(values[parts[one]], values[parts[other]])
        yield "cohens_d", f"{one} less {other}", found
        if adjustment is not None:
            rows = parts[one] | parts[other]
            found = stats.adjusted_d(values[rows], parts[one][rows], adjustment[rows])
            yield "adjusted_d", f"{one} less {other}", found


def _stability(cohort: Cohort, values: F64, n_visits: int | None, seed: int) -> Findings:
    if cohort.earlier_visits.any():
        table = stats.by_visit(values, cohort.person, n_visits)
        yield "alpha", f"{table.shape[1]} visits", stats.cronbach_alpha(table, seed=seed)


def _decline(
    cohort: Cohort, values: F64, test: str | None, time: str | None, adjustment: F64 | None
) -> Findings:
    if not test:
        return
    if not cohort.earlier_visits.any():
        raise InputError(
            f"{cohort.source}: --decline needs several visits. Check the visit column."
        )
    first = np.arange(len(cohort)) - cohort.earlier_visits
    clock = _values(cohort, None, time) if time else cohort.earlier_visits.astype(float)
    score = _values(cohort, None, test)
    at_first = None if adjustment is None else adjustment[first]
    found = stats.decline(score, clock - clock[first], cohort.person, values[first], at_first)
    yield "decline", f"{test} per {time or 'visit'}", found


def _readable(cohort: Cohort, task: str | None) -> Cohort:
    """From each participant's first readable list on. Later visits may lack one."""
    if task is None:
        return cohort
    begun = pd.Series(cohort.present(task)).groupby(cohort.person).cummax()
    return cohort.take(begun.to_numpy())


def _score(cohort: Cohort, task: str | None, name: str) -> F64 | None:
    names = cohort.score_names(task)
    return cohort.scores[task][:, names.index(name)] if task and name in names else None


def _values(cohort: Cohort, task: str | None, name: str) -> F64:
    if (score := _score(cohort, task, name)) is not None:
        return score
    return numbers(cohort.table, find_column(name, cohort.table, cohort.source), cohort.source)


def _controls(cohort: Cohort, task: str | None, name: str) -> F64:
    """A number as it is, or a column for each label but the first."""
    if (score := _score(cohort, task, name)) is not None:
        return score
    levels = find_levels(cohort.table[find_column(name, cohort.table, cohort.source)])
    values = encode(cohort.table, [name], [levels], cohort.source)
    if levels is None:
        return values
    return np.where(np.isnan(values), np.nan, values == np.arange(1, len(levels)))


def _holm(p: pd.Series) -> F64:
    from statsmodels.stats.multitest import multipletests

    return multipletests(p, method="holm")[1]
