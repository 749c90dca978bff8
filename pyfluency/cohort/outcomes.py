"""Outcomes: read from a column, or derived from what happens at later visits."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyfluency_kernels.arrays import F64

from ..core.errors import InputError
from ..core.keywords import option_group
from ..core.notices import Notice, listed
from ..core.study_options import OutcomeOptions
from .columns import FEWEST_PEOPLE, labels, numbers, same_label

DERIVED = ("conversion", "rise", "fall")


@option_group
class Outcome(OutcomeOptions):
    """What is predicted, with its options checked and in one form."""

    outcome: str = ""

    @classmethod
    def of(cls, options: OutcomeOptions) -> "Outcome":
        """From a user's options, checked. Derived outcomes default to the first visit."""
        positive, negative = options.positive, options.negative
        derive, by, at_visit = options.derive, options.by, options.at_visit
        if not options.outcome:
            raise InputError("A model needs an outcome. Name its column with --outcome.")
        if derive not in (None, *DERIVED):
            raise InputError(f'--derive "{derive}" is not known. Use one of: {listed(DERIVED)}.')
        if derive in ("rise", "fall"):
            if positive is not None or negative is not None:
                raise InputError(f"--derive {derive} takes --by, not --positive or --negative.")
            if by is not None and not by > 0:
                raise InputError(f"--by is the size of the {derive}: give a number above 0.")
        elif by is not None:
            raise InputError("--by goes with --derive rise or --derive fall.")
        usual = 1 if derive else "all"
        at = str(usual if at_visit is None else at_visit)
        if at != "all" and not (at.isdecimal() and int(at) > 0):
            raise InputError(f'--at-visit "{at}" is not known. Use 1, 2, ... or all.')
        at_visit = at if at == "all" else int(at)
        values = replace(options, positive=_values(positive), negative=_values(negative))
        return cls(**vars(replace(values, at_visit=at_visit)))

    @property
    def needs_order(self) -> bool:
        return self.derive is not None or self.at_visit != "all"

    def __str__(self) -> str:
        positive, negative = " or ".join(self.positive), " or ".join(self.negative)
        when = "" if self.at_visit == "all" else f", judged at visit {self.at_visit}"
        if self.derive in ("rise", "fall"):
            size = f" of {self.by:g} or more" if self.by else ""
            return f"a later {self.derive}{size} in {self.outcome}{when}"
        if self.derive:
            return f"later conversion of {self.outcome} from {negative} to {positive}{when}"
        return f"{self.outcome} {positive} against {negative}{when}"


def _values(given: Any) -> tuple[str, ...]:
    many = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(str(value) for value in (given if many else [given]) if value is not None)


def classes(
    rows: pd.DataFrame, outcome: Outcome, source: str
) -> tuple[F64, tuple[str, ...], list[Notice]]:
    """1, 0 or NaN for each row, and the values that were taken as negative."""
    values = labels(rows[outcome.outcome], keep=outcome.positive + outcome.negative)
    found = {same_label(value): value for value in values.value_counts().index[::-1]}
    where = f'{source}, column "{outcome.outcome}"'
    choices = listed(sorted(found.values()))

    def keys(given: tuple[str, ...]) -> set[str]:
        # A comma separates values, unless it is part of one.
        parts = [p for v in given for p in ([v] if same_label(v) in found else v.split(","))]
        for part in parts:
            if same_label(part) not in found:
                raise InputError(f'{where}: no row has the value "{part}". Use one of: {choices}.')
        return {same_label(part) for part in parts}

    if not outcome.positive:
        raise InputError(f"{where}: say which value marks a case with --positive: {choices}.")
    positive = keys(outcome.positive)
    negative = keys(outcome.negative) or set(found) - positive
    if positive & negative:
        raise InputError(f"{where}: --positive and --negative name the same value. Change one.")
    if not negative:
        raise InputError(f"{where}: every row is positive. A model needs controls too.")
    if not outcome.negative and len(negative) > 1:
        raise InputError(
            f"{where}: there are {len(found)} values ({choices}). Say which marks a control with "
            "--negative; rows with other values are then left out."
        )
    code = dict.fromkeys(positive, 1.0) | dict.fromkeys(negative, 0.0)
    coded = values.map(same_label, na_action="ignore").map(code).to_numpy(float, na_value=np.nan)
    notices = []
    if not outcome.derive and (others := values[np.isnan(coded)]).size:
        others = others.fillna("blank")
        # A label that few people hold may be a note, or point to one of them.
        holders = rows["participant"][others.index].groupby(others).transform("nunique")
        counts = others.where(
            (holders >= FEWEST_PEOPLE) | (others == "blank"), "others"
        ).value_counts()
        kinds = listed(f"{value} ({count})" for value, count in counts.items())
        text = f"Left out {len(others)} of {len(rows)} rows whose {outcome.outcome} is neither"
        notices = [Notice("other_outcome", f"{text} positive nor negative: {kinds}.")]
    return coded, tuple(sorted(found[key] for key in negative)), notices


def later_conversion(person: NDArray, status: F64, known: NDArray[np.bool_]) -> tuple[F64, F64]:
    """Whether each negative visit is followed by a positive one, and after how many visits.

    A visit has no outcome if its participant was positive before, was not seen again, or was
    last seen with some third diagnosis (`known`, but neither class).
    """
    outcome, wait = np.full((2, len(person)), np.nan)
    for rows in _series(person):
        cases, seen = rows[status[rows] == 1], rows[known[rows]]
        controls = rows[status[rows] == 0]
        if cases.size:
            before = controls[controls < cases[0]]
            outcome[before], wait[before] = 1, cases[0] - before
        elif controls.size and controls[-1] == seen[-1]:
            outcome[controls[:-1]] = 0
    return outcome, wait


def later_change(
    rows: pd.DataFrame, person: NDArray, outcome: Outcome, source: str
) -> tuple[F64, F64]:
    """Whether a later visit's score has risen or fallen far enough, and after how many visits."""
    score = numbers(rows, outcome.outcome, source) * (1 if outcome.derive == "rise" else -1)
    changed, wait = np.full((2, len(person)), np.nan)
    for series in _series(person):
        scored = series[~np.isnan(score[series])]
        for row in scored[:-1]:
            later = scored[scored > row]
            change = np.round(score[later] - score[row], 9)  # 0.3 - 0.1 is 0.2
            events = later[change >= outcome.by if outcome.by else change > 0]
            changed[row] = events.size > 0
            wait[row] = events[0] - row if events.size else np.nan
    return changed, wait


def only_visit(person: NDArray, outcome: F64, nth: int) -> F64:
    """The outcome of each participant's nth visit that has one. All others become NaN."""
    labelled = ~np.isnan(outcome)
    count = pd.Series(labelled).groupby(person).cumsum().to_numpy()
    return np.where(labelled & (count == nth), outcome, np.nan)


def _series(person: NDArray) -> list[NDArray]:
    """Each participant's rows, which are adjacent and in visit order."""
    return np.split(np.arange(len(person)), np.flatnonzero(np.diff(person)) + 1)
