"""Visit labels as dates, in each way that they can be read."""

import re
from collections.abc import Collection, Sequence
from datetime import datetime
from functools import lru_cache

import numpy as np
import pandas as pd
from dateutil import parser
from numpy.typing import NDArray

Key = tuple[float, ...]
DATE_ORDERS, AS_NUMBER = ("day first", "month first", "year first"), "as a number"
READINGS = (*DATE_ORDERS, AS_NUMBER)
NO_DATE = re.compile(r"^(1899|1900|9999)[-/.]|[-/.](1899|1900|9999)\b")
_QUARTER = re.compile(r"(?i)(?:q([1-4])\W*(\d{4})|(\d{4})\W*q([1-4]))")
_THREE_NUMBERS = re.compile(r"(\d{1,4})([-/. ])(\d{1,2})\2(\d{1,4})\b(.*)")
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 1)
_DATE = (
    r"^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|^(?:19|20)\d\d[01]\d[0-3]\d$"
    r"|(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d{2}"
)


def holds_dates(text: pd.Series) -> bool:
    return bool(text.str.contains(_DATE).mean() > 0.5)


@lru_cache(65_536)
def as_date(label: str) -> dict[str, Key]:
    """A key for each of READINGS under which the label is a date."""
    if quarter := _QUARTER.fullmatch(label):
        month, year = 3 * int(quarter[1] or quarter[4]), int(quarter[2] or quarter[3])
        return dict.fromkeys(DATE_ORDERS, (year, month))
    if label.isdecimal():
        return _run_together(label)
    if numbers := _THREE_NUMBERS.fullmatch(label):
        a, _, b, c, clock = numbers.groups()
        return _each_way(
            {"day first": (c, b, a), "month first": (c, a, b), "year first": (a, b, c)}, clock
        )
    if re.fullmatch(r"-?[\d.,]+", label):
        return {}
    key = _parsed(label)
    return dict.fromkeys(DATE_ORDERS, key) if key else {}


def _run_together(digits: str) -> dict[str, Key]:
    """20200115 or 150120, perhaps without the zero that a spreadsheet takes off."""
    if not 5 < len(digits) < 9:
        return {}
    d, year = digits.zfill(len(digits) + len(digits) % 2), len(digits) // 7 * 2 + 2
    ways = {
        "day first": (d[4:], d[2:4], d[:2]),
        "month first": (d[4:], d[:2], d[2:4]),
        "year first": (d[:year], d[year:-2], d[-2:]),
    }
    return _each_way(ways, "") | ({AS_NUMBER: (int(digits),)} if year == 2 else {})


def _each_way(ways: dict[str, tuple[str, str, str]], clock: str) -> dict[str, Key]:
    keys = {}
    for reading, (year, month, day) in ways.items():
        if len(year) in (2, 4) and len(day) < 3 and 0 < int(month) < 13:
            year = str(parser.parserinfo().convertyear(int(year)))
            keys[reading] = (
                _parsed(f"{year}-{month}-{day}{clock}") if year[:2] in ("19", "20") else ()
            )
    keys = {reading: key for reading, key in keys.items() if key}
    # A year of four digits that comes first leaves no doubt, whatever the other labels are.
    sure = len(ways["year first"][0]) == 4 and list(keys) == ["year first"]
    return dict.fromkeys(DATE_ORDERS, keys["year first"]) if sure else keys


def _parsed(text: str) -> Key:
    """Nothing unless the text gives a year and a month."""
    try:
        one, other = (parser.parse(text, default=day, ignoretz=True) for day in _DEFAULTS)
    except (ValueError, OverflowError):
        return ()
    return one.timetuple()[:6] if one == other else ()


def shared_readings(dates: Collection[dict[str, Key]], among: Sequence[str]) -> list[str]:
    """The readings that all these results of `as_date` allow."""
    return [reading for reading in among if all(reading in keys for keys in dates)]


def runs_backwards(dates: pd.Series, person: NDArray) -> NDArray[np.bool_]:
    """Which rows are dated before their person's row above, however the dates are read."""
    cells, distinct = pd.factorize(dates)
    keys = [as_date(label) for label in distinct.tolist()]
    found = []
    for reading in shared_readings([*filter(None, keys)], DATE_ORDERS):
        ranks = {key: i for i, key in enumerate(sorted({each[reading] for each in keys if each}))}
        order = np.array([*(ranks.get(each.get(reading, ()), np.nan) for each in keys), np.nan])
        found.append(np.r_[False, (np.diff(order[cells]) < 0) & (np.diff(person) == 0)])
    return np.all(found, axis=0) if found else np.zeros(len(person), bool)
