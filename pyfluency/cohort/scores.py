"""Scoring a cohort to learn from: only its lists that are whole tests of their task."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.cautions import NO_RISK, codes_of
from pyfluency_kernels.text.onsets import GRACE_SECONDS, planned_seconds

from ..core.lists import Lists
from ..core.notices import Notice, caution_notices, tallied
from ..io.cells import lengths_of, offsets_of, owners_of
from .cohort import Cohort, take_words

LENGTH_STEP = 30.0  # seconds


def with_scores(cohort: Cohort, training: bool) -> Cohort:
    """With each list's scores and correct words. Training leaves out those with no risk."""
    model, lists, scores, words, found = cohort.model, cohort.lists, {}, {}, {}
    if model is None or lists is None:
        return cohort
    index, notices, kept = dict(cohort.list_index), [], Counter[int]()
    for task in cohort.tasks:
        scores[task], found[task] = cohort.task_scores(task, range(len(model.score_names(task))))
        dropped = (found[task] & NO_RISK != 0) & training
        # Each list is told once: under its first reason, or else among the visits with no outcome.
        reasons = found[task] & NO_RISK * (dropped & (cohort.labelled | (cohort.target is None)))
        for notice in caution_notices(tallied(reasons & -reasons), f"{task} list", "Left out"):
            concerned = [
                row for row in np.flatnonzero(reasons) if notice.code in codes_of(reasons[row])
            ]
            notices.append(
                notice._replace(places=tuple(map(lists.place, index[task][concerned[:20]])))
            )
        kept += tallied(found[task][~dropped])
        scores[task][dropped], index[task] = np.nan, np.where(dropped, -1, index[task])
        own = model.engine(task).correct_words(cohort.task_lists(task))
        words[task] = take_words(
            own, np.where(index[task] < 0, -1, cohort.present(task).cumsum() - 1)
        )
    cohort = replace(cohort, scores=scores, words=words, list_index=index, cautions=found)
    return cohort.noting(
        *notices, *caution_notices(kept, "list", "Kept, but flagged"), *model.closing_notices()
    )


def with_lengths(cohort: Cohort) -> Cohort:
    """With a model that knows how long its tests are: as stated, or as most lists' onsets show."""
    if cohort.model is None:
        return cohort
    tasks = []
    for name, task in zip(cohort.tasks, cohort.model.parts.tasks):
        lists = cohort.task_lists(name)
        seconds = planned_seconds(lists.duration, task.time_limit, 0.0)
        ends, unknown = _last_onsets(lists), np.isnan(lists.duration) and task.time_limit == np.inf
        if unknown and len(ends) and np.median(ends) > seconds + GRACE_SECONDS:
            seconds = np.ceil((np.quantile(ends, 0.75) - GRACE_SECONDS) / LENGTH_STEP) * LENGTH_STEP
            text = f"By their onsets, the {name} tests lasted {seconds:g} seconds."
            cohort = cohort.noting(Notice("test_length", f"{text} If not, give --duration."))
        tasks.append(task._replace(trained_seconds=float(seconds)))
    assert cohort.model is not None
    return replace(cohort, model=cohort.model.with_tasks(tasks))


def _last_onsets(lists: Lists) -> F64:
    if lists.onsets is None:
        return np.empty(0)
    owners = owners_of(offsets_of(lengths_of(lists.responses)))
    return pd.Series(lists.onsets).groupby(owners).max().dropna().to_numpy()
