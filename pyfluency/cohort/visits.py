"""A person's visits in order of time, where their labels make that certain."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise
from math import nan
from typing import NamedTuple

from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.notices import listed
from ..core.options import Names
from .columns import same_label
from .dates import AS_NUMBER, NO_DATE, READINGS, Key, as_date, shared_readings

_NUMBER = re.compile(r"(?:(?<![\w-])-)?\d+(?:[.,]\d+)?")
_STAGES = {
    **dict.fromkeys(["screening", "screen", "scr", "sc"], -2),
    **dict.fromkeys(["baseline", "base", "bl", "pre", "pretest", "initial", "before"], -1),
    **dict.fromkeys(["followup", "fu", "post", "posttest", "retest", "after"], 1),
    **dict.fromkeys(["final", "last", "exit"], 2),
}
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_DAYS = {
    **dict.fromkeys(["d", "day", "days"], 1.0),
    **dict.fromkeys(["w", "wk", "week", "weeks"], 7.0),
    **dict.fromkeys(["m", "mo", "month", "months"], 30.4375),
    **dict.fromkeys(["y", "yr", "year", "years"], 365.25),
}
_PADDING = ("visit", "v", "test", "line", "assessment", "session")
_MEND = "Give --visit-order, number the visits, or write dates as 2024-03-31."


class Counted(NamedTuple):
    """A label such as 3, V10, baseline, month 6 or follow-up 2. `stem` is its other words."""

    stage: int
    stem: str
    numbers: tuple[float, ...]


def visit_orders(people: Sequence[Sequence[str]], given: Names = None) -> list[list[str] | str]:
    """For each participant, their labels in order, or else why that order is in doubt."""
    labels = {label for visits in people for label in visits}
    ranks = {same_label(label): rank for rank, label in enumerate(names_in(given))}
    if ranks and not ranks.keys() & set(map(same_label, labels)):
        raise InputError(f"--visit-order names no visit. Use those of: {listed(sorted(labels))}.")
    if all(len(visits) < 2 for visits in people):
        return [list(visits) for visits in people]
    usual = usual_readings(labels)
    orders: list[list[str] | str] = []
    for visits in people:
        try:
            orders.append(_in_order(visits, ranks, usual) if len(visits) > 1 else list(visits))
        except InputError as doubt:
            orders.append(f"{doubt}. {_MEND}")
    return orders


def usual_readings(labels: Iterable[str]) -> tuple[str, ...]:
    """Anyone's 31/12 shows that the file has the day first, unless another's 12/31 denies it."""
    dates = [keys for label in labels if (keys := as_date(label)) and AS_NUMBER not in keys]
    return tuple(shared_readings(dates, READINGS) or READINGS)


def _in_order(visits: Sequence[str], ranks: dict[str, int], usual: Sequence[str]) -> list[str]:
    if ranks:
        if unranked := [label for label in visits if same_label(label) not in ranks]:
            raise InputError(f'the visit "{unranked[0]}" is not in --visit-order')
        return sorted(visits, key=lambda label: ranks[same_label(label)])
    _check_labels(visits)
    dates = list(map(as_date, visits))
    if any(keys and AS_NUMBER not in keys for keys in dates) or all(dates):
        return _by_date(dict(zip(visits, dates)), usual)
    hyphens = {bool(re.search(r"[^\W\d]-\d", label)) for label in visits if re.search(r"\d", label)}
    counted = {label: _as_counted(label, signed=len(hyphens) > 1) for label in visits}
    order = sorted(visits, key=lambda b: sum(_is_before(a, counted[b]) for a in counted.values()))
    for one, other in pairwise(order):
        if not _is_before(counted[one], counted[other]):
            raise InputError(f'it is not clear whether visit "{one}" is before "{other}"')
    return order


def _check_labels(visits: Sequence[str]) -> None:
    for label in visits:
        others = [other for other in visits if other != label]
        large = any(re.fullmatch(r"-\d+|[5-9]\d|\d{3,}", other) for other in others)
        if NO_DATE.search(label) or (re.fullmatch("-?99+|-[49]", label) and not large):
            raise InputError(f'the visit "{label}" looks like a code for unknown')
        if re.search(r"\.[1-9]0$", label) and any(other[:-1] == label[:-2] for other in others):
            raise InputError(f'it is not clear whether visit "{label}" has a decimal point')


def _by_date(dates: dict[str, dict[str, Key]], usual: Sequence[str]) -> list[str]:
    fitting = shared_readings(dates.values(), READINGS)
    readings = [reading for reading in fitting if reading in usual] or fitting
    if len(readings) > 1 and not all(label.replace("-", "").isdecimal() for label in dates):
        readings = [reading for reading in readings if reading != "year first"]
    orders = {tuple(sorted(dates, key=lambda label: dates[label][r])) for r in readings}
    labels = listed(dates, 4)
    if len(orders) > 1:
        raise InputError(f"the visits {labels} fall in different orders {' and '.join(readings)}")
    if not orders or len({keys[readings[0]] for keys in dates.values()}) < len(dates):
        raise InputError(f"the visits {labels} are not different dates of one form")
    return list(orders.pop())


@lru_cache(65_536)
def _as_counted(label: str, signed: bool) -> Counted:
    """With `signed`, a hyphen after a word is a minus, as in Day-14 beside Day1."""
    text = re.sub(r"follow\W?up", "followup", label.casefold().replace("_", " ").replace("−", "-"))
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b|\barm \d+$", "", text.replace("end of study", "final"))
    text = re.sub(r"(?<=[^\W\d])-(?=\d)", " -", text) if signed else text
    words = re.findall(r"[^\W\d]+", text)
    numbers = [float(number.replace(",", ".")) for number in _NUMBER.findall(text)]
    numbers += [_ORDINALS.index(word) + 1 for word in words if word in _ORDINALS]
    stage = next((_STAGES[word] for word in words if word in _STAGES), 0)
    units = [_DAYS[word] for word in words if word in _DAYS]
    stem = [word for word in words if word not in (*_STAGES, *_ORDINALS, *_PADDING)]
    if len(units) == len(numbers) == 1:
        days = numbers[0] * units[0]
        return Counted(0, "time", (-abs(days) if stage < 0 else days,))
    years = [number for number in numbers if 1900 < number < 2100]
    return Counted(stage, " ".join(stem), (*years, *(n for n in numbers if n not in years)))


def days_in(label: str) -> float:
    """The time that a label such as "baseline" or "month 6" states, or NaN."""
    stage, stem, numbers = _as_counted(label, False)
    if stem == "time":
        return numbers[0]
    return 0.0 if (stage, stem, numbers) == (-1, "", ()) else nan


def _is_before(a: Counted, b: Counted) -> bool:
    """Whether `a` is certainly before `b`."""
    if a.stage == b.stage:
        if a.stem != b.stem or len(a.numbers) != len(b.numbers) or a.numbers >= b.numbers:
            return False
        later_year = 1900 < a.numbers[0] < b.numbers[0] < 2100
        return later_year or all(x <= y for x, y in zip(a.numbers, b.numbers))
    if a.stage and b.stage:
        return a.stage < b.stage and (
            a.stem == b.stem or a.stage < 0 < b.stage or b.stage == 2 and not b.stem
        )
    staged, plain = (a, b) if a.stage else (b, a)
    if not plain.numbers or staged.stem or staged.stage == 1:
        return False
    if plain is a:
        return staged.stage == 2 or staged.stage == -1 and plain.numbers[0] < 0
    return staged.stage < 0 < plain.numbers[0] or staged.stage == -2 and plain.numbers[0] == 0
