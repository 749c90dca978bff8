"""From a study's files to a cohort: read, joined, labelled and scored."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfluency_kernels.declarations import UNREADABLE
from pyfluency_kernels.status import MESSAGES, NO_PREDICTOR
from pyfluency_kernels.strings import read_strings

from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.lists import Lists
from ..core.notices import Notice, counted
from ..core.options import ScoringOptions
from ..core.study_options import CohortOptions, OutcomeOptions, VisitOptions
from ..io.cells import as_array
from ..io.formats import paths_in
from ..io.reader import named_task
from ..scoring.model import Model, model_for
from ..scoring.reading import request_for
from . import joining, outcomes
from .cohort import WAIT, Cohort, take_words
from .columns import find_column, labels
from .covariates import all_covariates, with_covariates
from .outcomes import Outcome

NO_TASK = "none"


def load_cohort(
    data: Any,
    options: CohortOptions,
    design: OutcomeOptions | None = None,
    like: Cohort | None = None,
) -> Cohort:
    """A scored cohort, without its unreadable lists. With a `design`, it is labelled.

    With `like`, it is scored and its covariates are encoded as that cohort's were.
    """
    target = Outcome.of(design) if design else None
    names = list(like.covariate_names) if like else names_in(design.covariates if design else None)
    needed = [*names, target.outcome if target else ""]
    cohort = _visits(data, options, needed, like.model if like else None, options.scoring)
    cohort = with_scores(_with_outcome(cohort, target) if target else _with_lists(cohort), True)
    if target:
        cohort = _at_visit(_with_lists(cohort), target.at_visit)
        if target.covariates is None and not (cohort.tasks or like):
            cohort, names = all_covariates(cohort, names_in(target.exclude))
    return with_covariates(cohort, names, like.levels if like else None)


def load_visits(data: Any, model: Model, options: VisitOptions) -> Cohort:
    """A cohort for a trained model to predict for: not yet scored, and in the input's order."""
    predictor = model.parts.predictor
    if predictor is None:
        raise InputError(f"Cannot predict: {MESSAGES[NO_PREDICTOR]}. Use train first.")
    names = read_strings(predictor.covariates)
    levels = [None if known is None else tuple(read_strings(known)) for known in predictor.levels]
    return with_covariates(_with_lists(_visits(data, options, names, model)), names, levels)


def _visits(
    data: Any,
    options: VisitOptions,
    needed: list[str],
    model: Model | None,
    scoring: ScoringOptions | None = None,
) -> Cohort:
    """A row for each visit. With `scoring` they are sorted, so that no fit follows their order."""
    wanted = names_in(options.reading.task)
    if model and len(model.tasks) == 1:
        wanted = wanted or list(model.tasks)
    reading, notices = replace(options.reading, task=wanted), list[Notice]()
    if model and not model.tasks or wanted == [NO_TASK]:
        lists, tables = None, paths_in(data) or [data]
    else:
        lists, tables = joining.read_inputs(data, request_for(reading), bool(wanted or model))
    tables += [] if options.table is None else [options.table]
    joined = len(tables) + (lists is not None) > 1
    if lists is None:
        source, model = joining.source_name(tables[0]), None
        rows, has_ids = joining.plain_rows(tables.pop(0), reading, joined)
    else:
        source, has_ids, notices = lists.source, True, list(lists.notices)
        model = model or _model(lists, scoring or ScoringOptions(), options.overrides)
        tasks = as_array(named_task(lists, model.tasks).table["task"])
        for task in set(tasks.unique().to_pylist()) - set(model.tasks):
            raise model.no_such_task(task, f"{lists.place(tasks.to_pylist().index(task))}: ")
        rows = joining.list_rows(lists, tasks, needed)
        for name in () if tables else needed:
            if name.casefold() in map(str.casefold, lists.varying):
                lists.column(name)  # Raises, saying that the column changes within a list.
    for other in tables:
        extra, _ = joining.plain_rows(other, reading, joined)
        rows, found = joining.join(rows, extra, needed, joining.source_name(other))
        notices += found
    rows, problem = joining.in_visit_order(rows, source, sort_people=scoring is not None)
    index = {}
    for name in model.tasks if model else ():
        column = joining.LIST_OF + name
        places = rows.pop(column) if column in rows else pd.Series(np.nan, rows.index)
        index[name] = places.fillna(-1).to_numpy(np.intp, copy=True)
    cohort = Cohort(rows, np.full(len(rows), np.nan), np.empty((len(rows), 0)), model=model)
    return replace(
        cohort, list_index=index, lists=lists, source=source, order_problem=problem, has_ids=has_ids
    ).noting(*notices)


def _model(lists: Lists, scoring: ScoringOptions, overrides: Any) -> Model:
    named = sorted(filter(None, lists.table["task"].unique().to_pylist()))
    if not (named or scoring.scheme):
        raise InputError(
            f"{lists.source}: the task is not named. Give it, as in --task animals, or give --task "
            "none if this is a table of test results with no word lists."
        )
    return model_for(lists, named or None, scoring, overrides)


def _with_lists(cohort: Cohort) -> Cohort:
    has_list = np.any([cohort.present(task) for task in cohort.tasks], axis=0)
    return cohort.take(has_list) if cohort.tasks and not has_list.all() else cohort


def with_scores(cohort: Cohort, training: bool) -> Cohort:
    """With every score and the correct words of each list. Training leaves out the unreadable."""
    model, lists, scores, words = cohort.model, cohort.lists, {}, {}
    if model is None or lists is None:
        return cohort
    index, unreadable = dict(cohort.list_index), []
    for task in cohort.tasks:
        scores[task] = cohort.task_scores(task, range(len(model.score_names(task))))
        dropped = (scores[task][:, UNREADABLE] == 1) & training
        unreadable += index[task][dropped].tolist()
        scores[task][dropped], index[task] = np.nan, np.where(dropped, -1, index[task])
        own = model.engine(task).correct_words(cohort.task_lists(task))
        words[task] = take_words(
            own, np.where(index[task] < 0, -1, cohort.present(task).cumsum() - 1)
        )
    if unreadable:
        text = (
            f"Left out {counted(len(unreadable), 'list')} that the lexicon mostly fails to read "
            "(another language, or the wrong task?)."
        )
        cohort = cohort.noting(Notice("unreadable", text, tuple(map(lists.place, unreadable[:20]))))
    return replace(cohort, scores=scores, words=words, list_index=index).noting(
        *model.closing_notices()
    )


def _with_outcome(cohort: Cohort, target: Outcome) -> Cohort:
    rows, source = cohort.table, cohort.source
    target = replace(target, outcome=find_column(target.outcome, rows, source))
    if target.needs_order:
        cohort.require_order()
    if target.derive in ("rise", "fall"):
        outcome, wait = outcomes.later_change(rows, cohort.person, target, source)
    else:
        outcome, negative, notices = outcomes.classes(rows, target, source)
        target, cohort = replace(target, negative=negative), cohort.noting(*notices)
    if target.derive == "conversion":
        known = labels(rows[target.outcome]).notna().to_numpy()
        outcome, wait = outcomes.later_conversion(cohort.person, outcome, known)
    if target.derive:
        rows = rows.assign(**{WAIT: pd.Series(wait).astype("Int64").astype("string")})
    return replace(cohort, table=rows, outcome=outcome, target=target)


def _at_visit(cohort: Cohort, nth: int | str | None) -> Cohort:
    if isinstance(nth, int):
        cohort = replace(cohort, outcome=outcomes.only_visit(cohort.person, cohort.outcome, nth))
    everyone = cohort.table["participant"].nunique()
    used = np.unique(cohort.person[cohort.labelled])
    if not used.size:
        raise InputError(
            f"{cohort.source}: no visit has an outcome ({cohort.target}). Check the outcome "
            "options. A derived outcome needs participants who were seen again."
        )
    if len(used) < everyone:
        text = f"Left out {everyone - len(used)} of {everyone} participants with no outcome."
        cohort = cohort.noting(Notice("no_outcome", text))
    return cohort.take(np.isin(cohort.person, used))
