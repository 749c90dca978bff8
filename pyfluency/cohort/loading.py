"""From a study's files to a cohort: read, joined, labelled and scored."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pyfluency_kernels.status import MESSAGES, NO_PREDICTOR
from pyfluency_kernels.strings import read_strings

from ..core.errors import InputError
from ..core.keywords import flag, names_in, refuse_any
from ..core.lists import Lists
from ..core.notices import Notice
from ..core.options import ScoringOptions
from ..core.study_options import CohortOptions, OutcomeOptions, VisitOptions
from ..io.cells import as_array
from ..io.formats import paths_in
from ..io.reader import named_task
from ..scoring.model import Model, check_timed, model_to_fit
from ..scoring.reading import request_for
from . import joining, outcomes
from .codes import without_codes, without_declared
from .cohort import WAIT, Cohort
from .columns import find_column, labels
from .covariates import all_covariates, encoded, with_covariates
from .outcomes import Outcome
from .scores import with_lengths, with_scores
from .twins import check_repeats

NO_TASK = "none"


def load_cohort(
    data: Any,
    options: CohortOptions,
    design: OutcomeOptions | None = None,
    like: Cohort | None = None,
    numbers: Sequence[str] = (),
    aside: Sequence[str] = (),
) -> Cohort:
    """A scored cohort, without the lists that can have no risk. With a `design`, it is labelled.

    With `like`, it is scored and its covariates are encoded as that cohort's were. `numbers` are
    further columns that will be analysed, and those `aside` are no covariates by default.
    """
    target = Outcome.of(design) if design else None
    names = list(like.covariate_names) if like else names_in(design.covariates if design else None)
    needed = [*names, *numbers, *aside, target.outcome if target else ""]
    cohort = _visits(data, options, needed, like.model if like else None, options.scoring)
    _check_acted_on(cohort, options, target)
    cohort = cohort if like else with_lengths(cohort)
    if target is None:
        columns = [
            name for name in numbers if name not in cohort.score_names((*cohort.tasks, None)[0])
        ]
        return without_codes(with_scores(_with_lists(cohort), True), columns, options.missing)
    if not (cohort.tasks or like) and target.covariates is None:
        cohort, names = all_covariates(cohort, [target.outcome, *aside, *names_in(target.exclude)])
    changing = [target.outcome] * (target.derive in ("rise", "fall"))
    if options.reading.participant_column is None:
        check_repeats(cohort, target.outcome)
    cohort = _with_outcome(without_codes(cohort, names + changing, options.missing), target)
    listed = _with_lists(with_scores(cohort, True))
    chosen = _at_visit(listed, target.at_visit)
    remaining = [len(cohort), *(each.labelled.sum() for each in (cohort, listed, chosen))]
    reasons = "no outcome", "no list that can be used", "another place among the person's visits"
    cohort = replace(chosen, left_out=dict(zip(reasons, (-np.diff(remaining)).tolist())))
    if like:
        return encoded(cohort, names, like.levels, like.rare_labels)
    return with_covariates(cohort, names)


def load_visits(data: Any, model: Model, options: VisitOptions, refuse: bool = True) -> Cohort:
    """A cohort for a trained model to predict for: not yet scored, and in the input's order.

    Without `refuse`, a covariate that cannot be read costs only its own visit a risk.
    """
    predictor = model.parts.predictor
    if predictor is None:
        raise InputError(f"Cannot predict: {MESSAGES[NO_PREDICTOR]}. Use train first.")
    names = read_strings(predictor.covariates)
    levels = [None if known is None else tuple(read_strings(known)) for known in predictor.levels]
    problems = {
        "--table does nothing for a model with no covariates. Leave it out.": (
            options.table is not None and not names
        ),
        "--overrides and --duration do nothing for a model with no word lists. Leave them out.": (
            not model.tasks and (model.overrides or options.reading.duration)
        ),
    }
    refuse_any(problems)
    cohort = _visits(data, options, names, model)
    if cohort.tasks and not (listed := cohort.table.pop(joining.LISTED).notna()).all():
        cohort = cohort.take(listed.to_numpy())
    cohort = without_declared(cohort, names, options.missing)
    return encoded(cohort, names, levels, model.card.get("rare_labels", ()), refuse)


def _check_acted_on(cohort: Cohort, options: CohortOptions, target: Outcome | None) -> None:
    if cohort.lists is not None:
        check_timed(cohort.lists.onsets is not None, options.scoring, cohort.source)
    for_lists = [*options.scoring.card(), *["overrides"] * (options.overrides is not None)]
    for name in (
        ()
        if cohort.tasks
        else [*for_lists, *filter(vars(options.reading).get, ["blank", "duration"])]
    ):
        raise InputError(f"{cohort.source}: {flag(name)} is for word lists, and there are none.")
    if target and target.exclude and (cohort.tasks or target.covariates is not None):
        raise InputError(
            "--exclude is for a table whose columns are all covariates by default. Leave it out,"
            " and name the covariates with --covariates."
        )


def _visits(
    data: Any,
    options: VisitOptions,
    needed: list[str],
    model: Model | None,
    scoring: ScoringOptions | None = None,
) -> Cohort:
    """A row for each visit. With `scoring` they are sorted, so that no fit follows their order."""
    wanted = names_in(options.reading.task)
    wanted = wanted or list(model.tasks if model else ())
    reading, notices = replace(options.reading, task=wanted), list[Notice]()
    request = replace(request_for(reading, None, model or scoring), keeps_others=scoring is None)
    if model and not model.tasks or wanted == [NO_TASK]:
        lists, tables = None, paths_in(data) or [data]
    else:
        lists, tables = joining.read_inputs(data, request, bool(wanted or model))
    tables += [] if options.table is None else [options.table]
    joined = len(tables) + (lists is not None) > 1
    if lists is None:
        source, model = joining.source_name(tables[0]), None
        rows, has_ids = joining.plain_rows(tables.pop(0), reading, joined)
    else:
        source, has_ids, notices = lists.source, True, list(lists.notices)
        model = model or _model(lists, scoring or ScoringOptions(), options.overrides)
        lists = model.cautioned(lists)
        for task in set(request.tasks) - set(model.tasks):
            raise model.no_such_task(task, f"{source}: ")
        tasks = as_array(named_task(lists, model.tasks).table["task"])
        if tasks.null_count:
            raise model.no_such_task(None, f"{lists.place(tasks.to_pylist().index(None))}: ")
        rows = joining.list_rows(lists, tasks, request.tasks or model.tasks, needed)
        for name in () if tables else needed:
            if name.casefold() in map(str.casefold, lists.varying):
                lists.column(name)  # Raises, saying that the column changes within a list.
    for other in tables:
        extra, _ = joining.plain_rows(other, reading, joined)
        rows, found = joining.join(rows, extra, needed, joining.source_name(other))
        notices += found
    rows, doubts = joining.in_visit_order(rows, options.visit_order, scoring is not None)
    index = {}
    for name in model.tasks if model else ():
        column = joining.LIST_OF + name
        places = rows.pop(column) if column in rows else pd.Series(np.nan, rows.index)
        index[name] = places.fillna(-1).to_numpy(np.intp, copy=True)
    cohort = Cohort(rows, np.full(len(rows), np.nan), np.empty((len(rows), 0)), model=model)
    return replace(
        cohort, list_index=index, lists=lists, source=source, order_doubts=doubts, has_ids=has_ids
    ).noting(*notices)


def _model(lists: Lists, scoring: ScoringOptions, overrides: Any) -> Model:
    named = sorted(filter(None, lists.table["task"].unique().to_pylist()))
    if not (named or scoring.scheme):
        raise InputError(
            f"{lists.source}: the task is not named. Give it, as in --task animals, or give --task "
            "none if this is a table of test results with no word lists."
        )
    return model_to_fit(lists, named or None, scoring, overrides)


def _with_lists(cohort: Cohort) -> Cohort:
    has_list = np.any([cohort.present(task) for task in cohort.tasks], axis=0)
    cohort = replace(cohort, table=cohort.table.drop(columns=joining.LISTED, errors="ignore"))
    return cohort.take(has_list) if cohort.tasks and not has_list.all() else cohort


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
    if not everyone:
        raise InputError(
            f"{cohort.source}: no list can be used, as when all are in another language than the"
            " model. The cautions of `pyfluency score` say why."
        )
    if not used.size:
        raise InputError(
            f"{cohort.source}: no visit has an outcome ({cohort.target}). Check the outcome "
            "options. A derived outcome needs participants who were seen again."
        )
    if len(used) < everyone:
        text = f"Of {everyone} participants, {len(used)} have a visit with an outcome."
        cohort = cohort.noting(Notice("no_outcome", text))
    return cohort.take(np.isin(cohort.person, used))
