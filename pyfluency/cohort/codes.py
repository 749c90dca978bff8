"""Numbers that stand for "unknown": those that a user declares, and those that cannot be values."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from pyfluency_kernels.arrays import F64

from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.notices import Notice, counted
from ..io.cells import Mask
from ..io.names import spaced
from ..stats.bounds import plausible_range
from .cohort import Cohort
from .columns import find_column, find_levels, labels, numbers, place, same_label, same_labels

# What well-known variables can be, by a pattern for their names.
LIMITS = {
    r"(nacc)?age(years|atvisit)?": (0, 120),
    r"(pt)?(edu|educ|educat|education|yearsofeducation)(years|yrs)?": (0, 36),
    r"(nacc)?(mmse|mms|moca)(total|tot|tots|score)?": (0, 30),
    r"drs(total)?": (0, 144),
    r"cdr(global|glob)?": (0, 3),
    r"cdr(sb|sum)": (0, 18),
}
_USUAL_CODE = re.compile(r"-([1-9]|([789])\2+)|9[5-9]|([789])\3+(\.\3+)?|9+[5-8]")
_FAR, _LONELY = 2, 5  # standard deviations beyond all the other values


def limits_of(name: str) -> tuple[float, float]:
    key = spaced(name).replace(" ", "")
    return next((ends for p, ends in LIMITS.items() if re.fullmatch(p, key)), (-np.inf, np.inf))


def possible_range(name: str, values: F64) -> tuple[float, float]:
    """Where a covariate with these training values may lie in someone else."""
    (low, high), (lowest, highest) = plausible_range(values), limits_of(name)
    if (values < lowest).any() or (values > highest).any():
        return low, high
    return max(low, lowest), min(high, highest)


def without_declared(cohort: Cohort, names: Sequence[str], missing: Any) -> Cohort:
    """Blank the codes of `--missing` in the named columns, and keep them for the model."""
    if missing is None:
        return cohort
    table, source, codes = cohort.table.copy(), cohort.source, defaultdict[str, list[float]](list)
    names = [find_column(name, table, source) for name in names]
    for column, values in _declarations(missing):
        for name in [find_column(column, table, source)] if column else names:
            if name in names:
                table[name] = table[name].mask(
                    same_labels(labels(table[name])).isin(map(same_label, values))
                )
                codes[name] += [float(v) for v in values if re.fullmatch(r"-?\d+(\.\d*)?", v)]
    if not codes:
        raise InputError("--missing names no column that is used. Give it for a covariate.")
    return replace(cohort, table=table, codes=dict(codes))


def _declarations(missing: Any) -> Iterator[tuple[str, list[str]]]:
    if isinstance(missing, Mapping):
        missing = [f"{name}={','.join(map(str, np.ravel(v)))}" for name, v in missing.items()]
    for text in map(str, np.ravel(np.array(missing, object))):
        column, _, values = text.rpartition("=")
        yield column.strip(), names_in(values)


def without_codes(cohort: Cohort, names: Sequence[str], missing: Any) -> Cohort:
    """Also blank what is impossible, or is a usual code and lies apart from the other values."""
    cohort = without_declared(cohort, names, missing)
    table, notices = cohort.table.copy(), []
    for name in dict.fromkeys(find_column(name, table, cohort.source) for name in names):
        if find_levels(table[name]) is None:
            wrong = _impossible(numbers(table, name, cohort.source), *limits_of(name))
            table[name] = table[name].mask(wrong)
            if wrong.any():
                text = f'Took {counted(wrong.sum(), "impossible value")} of "{name}" for blank.'
                first = place(table, int(wrong.argmax()), cohort.source)
                notices.append(Notice("codes", text, (first,)))
    return replace(cohort, table=table).noting(*notices)


def _impossible(values: F64, lowest: float, highest: float) -> Mask:
    outside = (values < lowest) | (values > highest)
    if 2 * outside.sum() > np.isfinite(values).sum() or (values[values < 0] % 1 != 0).sum() > 2:
        outside[:] = False  # The column is on another scale, such as months or z-scores.
    distinct = np.unique(values[~outside & ~np.isnan(values)])
    # On a scale of a few points, 7, 8 and 9 are codes too; and 0 is, far below all other values.
    few = set(distinct) <= {0, 1, 2, 3, 4, 8, 9} or set(distinct) <= {0, 1, 2, 7, 8, 9}
    rest = values[~outside & (values > 0)]
    lonely = len(rest) > 2 and distinct[0] == 0 and rest.min() > _LONELY * rest.std() > 0
    usual = [
        _USUAL_CODE.fullmatch(f"{v:g}") or (few and v > 6) or (lonely and v == 0) for v in distinct
    ]
    suspects = distinct[np.array(usual, bool)]
    others = values[~outside & ~np.isnan(values) & ~np.isin(values, suspects)]
    if len(np.unique(others)) < 2:
        return outside
    margin, whole = _FAR * others.std(), (others % 1 == 0).all()
    apart = (suspects < others.min() - margin) | (
        suspects > others.max() + max(margin, others.max() / 2)
    )
    # Below a count or a score that is otherwise never negative.
    apart |= (suspects < -1) & (others.min() >= 0) & whole & ~np.isin(suspects + 1, distinct)
    return outside | np.isin(values, suspects[apart])
