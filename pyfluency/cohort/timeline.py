"""When each list was given: its visit's place among the person's, and its date."""

import re
from datetime import date
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyfluency_kernels.arrays import F64, I64

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.options import NormOptions
from ..io.cells import as_text
from ..io.keys import visit_codes
from ..io.names import spaced
from .dates import AS_NUMBER, DATE_ORDERS, NO_DATE, as_date, shared_readings
from .joining import VISIT_DATE, in_visit_order
from .visits import days_in

_DATE = "date"
_SERIAL_ZERO = date(1899, 12, 30).toordinal()


class Timeline(NamedTuple):
    """An item for each list.

    Attributes:
        step: Rises with the participant, and then with each of their visits.
        doubts: Why the participant's visits may be out of order, or None.
        day: The date's ordinal or the days since baseline, or NaN.
    """

    person: I64
    step: I64
    doubts: NDArray
    day: F64

    def take(self, rows: I64) -> "Timeline":
        return Timeline._make(field[rows] for field in self)


def timeline_of(lists: Lists, options: NormOptions) -> Timeline:
    """Dates come from the column for them, or else from labels that are dates or times."""
    rows = lists.table.select(KEYS[:2]).to_pandas().astype("string")
    visit = visit_codes(lists.table)
    if name := _date_column(lists, options.date_column):
        rows[_DATE] = as_text(lists.column(name)).to_pandas().astype("string")
    visits = rows.groupby(visit).first().assign(number=lambda own: own.index)
    visits, doubts = in_visit_order(visits.reset_index(drop=True), options.visit_order, False)
    days = _days(visits[_DATE], serials=True) if name else np.full(len(visits), np.nan)
    if not (name or options.date_column):
        days = _days(visits["visit"], serials=False)
        if np.isnan(days).all():
            days = visits["visit"].fillna("").map(days_in).to_numpy(float)
    if options.date_column and name and np.isnan(days).all():
        raise InputError(
            f'{lists.source}: "{name}" holds no clear dates. Write them as 2024-03-31.'
        )
    step = np.argsort(visits["number"].to_numpy())[visit]
    return Timeline(pd.factorize(visits["participant"])[0][step], step, doubts[step], days[step])


def _date_column(lists: Lists, given: str | None) -> str | None:
    if given:
        return None if given.casefold() == "none" else given
    names = (name for name in lists.table.column_names if re.fullmatch(VISIT_DATE, spaced(name)))
    return next(names, None)


def _days(labels: pd.Series, serials: bool) -> F64:
    """NaN unless every way of reading the whole column gives a label the same day.

    A bare year is its middle. With `serials`, a spreadsheet's number of a day is that day.
    """
    cells, distinct = pd.factorize(labels.str.strip())
    keys = [{} if NO_DATE.search(label) else as_date(label) for label in distinct.tolist()]
    keys = [{} if AS_NUMBER in each else each for each in keys]
    usual = shared_readings([*filter(None, keys)], DATE_ORDERS) or DATE_ORDERS
    # 01/02/20 could be in 2001, but nobody means that.
    readings = [r for r in usual if r != "year first"] or usual
    found = [{date(*map(int, (*each[r], 1)[:3])) for r in readings if r in each} for each in keys]
    days = [own.pop().toordinal() if len(own) == 1 else np.nan for own in found]
    for i, label in enumerate(distinct.tolist()):
        if re.fullmatch(r"(19[5-9]|20\d)\d", label):
            days[i] = date(int(label), 7, 1).toordinal()
        elif serials and re.fullmatch(r"[2-5]\d{4}(\.\d+)?", label):
            days[i] = _SERIAL_ZERO + int(label[:5])
    return np.array([*days, np.nan])[cells]
