"""Visits in the order that people mean: 2 before 10, dates by the calendar, baseline first."""

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise, takewhile

from ..core.errors import InputError

Key = tuple[float, ...]

_NUMBER = re.compile(r"(?:^-)?\d+(?:[.,]\d+)?")
_STAGES = {
    **dict.fromkeys(["screening", "screen", "scr", "sc"], -2),
    **dict.fromkeys(["baseline", "base", "bl", "pre", "pretest", "initial", "before"], -1),
    **dict.fromkeys(["followup", "fu", "post", "posttest", "retest", "after"], 1),
    **dict.fromkeys(["final", "last", "end", "exit"], 2),
}
_ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"]
_DAYS = {
    **dict.fromkeys(["d", "day", "days"], 1.0),
    **dict.fromkeys(["w", "wk", "week", "weeks"], 7.0),
    **dict.fromkeys(["m", "mo", "month", "months"], 30.0),
    **dict.fromkeys(["y", "yr", "year", "years"], 360.0),
}
# With the separators made spaces. Each group is one reading, which must fit every label.
_UNAMBIGUOUS = ["%Y %m %d", "%Y %m", "%m %Y"] + [
    form.replace("M", month)
    for form in ("%d M %Y", "M %d %Y", "%Y M %d", "M %Y", "%d M %y", "%dM%Y")
    for month in ("%b", "%B")
]
_READINGS = [["%d %m %Y", "%d %m %y"], ["%m %d %Y", "%m %d %y"], ["%y %m %d"]]
_CLOCK = re.compile(r"[ T](\d\d?):(\d\d)(?::(\d\d))?[\d.]*(?:Z|[+-][\d:]+)?$")
_MEND = "Number the visits, or write dates as 2024-03-31."


def visit_ranks(people: Sequence[Sequence[str]]) -> dict[str, int]:
    """The rank of each visit label, given each participant's labels.

    Raises InputError where the labels leave the order of some participant's visits in doubt.
    """
    series = [labels for labels in people if len(labels) > 1]
    labels = sorted({label for labels in series for label in labels})
    # Someone seen only once needs no order, but their date may settle which part is the day.
    everyone = sorted({label for visits in people for label in visits})
    readings = _as_dates(everyone) or _as_dates(labels) or [_as_counted(labels)]
    keys = readings[0]
    for visits in series:
        orders = [sorted(visits, key=reading.__getitem__) for reading in readings]
        if any(order != orders[0] for order in orders):
            raise InputError(
                f"the visits {', '.join(visits[:4])} fall in different orders with the day first "
                f"and with the month first. {_MEND}"
            )
        for earlier, later in pairwise(orders[0]):
            if keys[earlier] == keys[later]:
                raise InputError(f'a participant has both visit "{earlier}" and "{later}". {_MEND}')
    rank = {key: index for index, key in enumerate(sorted(set(keys.values())))}
    return {label: rank[key] for label, key in keys.items()}


def _as_dates(labels: list[str]) -> list[dict[str, Key]]:
    """Every way to read all the labels as dates."""
    readings = []
    for forms in _READINGS:
        dates = list(takewhile(bool, (_date(label, forms + _UNAMBIGUOUS) for label in labels)))
        if len(dates) == len(labels):
            readings.append(dict(zip(labels, dates)))
    # Two-digit years come first only where nothing else fits.
    return readings[:2] if len(readings) == 3 else readings


def _date(label: str, forms: list[str]) -> Key:
    clock = _CLOCK.search(label)
    day = re.sub(r"[-/.,\s]+", " ", label[: clock.start()] if clock else label).strip()
    for form in forms:
        try:
            ordinal = datetime.strptime(day, form).toordinal()
        except ValueError:
            continue
        return (ordinal, *(int(part or 0) for part in (clock.groups() if clock else ())))
    return ()


def _as_counted(labels: list[str]) -> dict[str, Key]:
    """Labels such as 3, V10, baseline, month 6 or follow-up 2."""
    keys: dict[str, Key] = {}
    kinds: dict[tuple[int, str], str] = {}
    for label in labels:
        numbers = [float(number.replace(",", ".")) for number in _NUMBER.findall(label)]
        text = re.sub(r"follow\W?up", "followup", label.casefold().replace("_", " "))
        words = re.findall(r"[^\W\d]+", re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", text))
        numbers += [_ORDINALS.index(word) + 1 for word in words if word in _ORDINALS]
        stage = next((_STAGES[word] for word in words if word in _STAGES), 0)
        unit = next((_DAYS[word] for word in words if word in _DAYS), None)
        stem = [w for w in words if w not in (*_STAGES, *_ORDINALS, "visit", "v", "test", "line")]
        if unit and len(numbers) == 1:
            numbers, stem, stage = [numbers[0] * unit], ["time"], min(stage, 0)
        elif len(numbers) > 1 and not words or not (numbers or stage):
            raise InputError(f'the visit "{label}" has no clear place in time. {_MEND}')
        keys[label] = (stage, *numbers)
        if stage in (0, 1):
            kinds.setdefault((stage, " ".join(stem) if numbers else ""), label)
    if len(kinds) > 1:
        one, other = list(kinds.values())[:2]
        raise InputError(f'it is not clear whether visit "{one}" is before "{other}". {_MEND}')
    return keys
