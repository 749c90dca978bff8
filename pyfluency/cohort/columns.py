"""Columns of text as numbers and labels, and covariates as a matrix of floats."""

from collections.abc import Collection, Sequence
from decimal import Decimal, InvalidOperation
from difflib import get_close_matches

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pyfluency_kernels.predict.labels import BLANKS

from ..core.errors import InputError
from ..core.notices import listed
from ..io.cells import as_numbers

Levels = tuple[str, ...] | None
FEWEST_PEOPLE = 5  # who must share a label before a model or a report may hold it


def same_label(text: str) -> str:
    """A form that is equal for labels that differ only in case, or as 1 differs from 1.0."""
    try:
        return f"{Decimal(text).normalize():f}" if "e" not in text.lower() else _folded(text)
    except InvalidOperation:
        return _folded(text)


def same_labels(column: pd.Series) -> pd.Series:
    """`same_label` of each cell that is not missing."""
    codes, distinct = pd.factorize(column)
    forms = pd.array([same_label(text) for text in distinct.tolist()], "string")
    return pd.Series(forms.take(codes, allow_fill=True), column.index)


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())


def labels(column: pd.Series, keep: Sequence[str] = ()) -> pd.Series:
    """Trimmed text, missing where a cell is blank or says NA, unless that is a value to `keep`."""
    text = column.astype("string").str.strip()
    missing = set(BLANKS) - {same_label(value) for value in keep}
    return text.mask(text.str.lower().isin(missing))


def find_column(name: str, rows: pd.DataFrame, source: str) -> str:
    """The column of this name, in whatever letter case."""
    if name in rows:
        return name
    alike = [column for column in rows if _folded(column) == _folded(name)]
    if len(alike) == 1:
        return alike[0]
    near = get_close_matches(name, list(rows), 1)
    mend = f'Did you mean "{near[0]}"?' if near else f"Add it. There are: {listed(rows)}."
    raise InputError(f'{source}: there is no column "{name}" with one value per visit. {mend}')


def place(rows: pd.DataFrame, row: int, source: str) -> str:
    """Where a row is, for a message."""
    keys = ((key, rows[key].iloc[row]) for key in ("participant", "visit"))
    return ", ".join([source, *(f"{key} {value}" for key, value in keys if pd.notna(value))])


def numbers(rows: pd.DataFrame, name: str, source: str) -> NDArray[np.float64]:
    """A column that must hold numbers. NaN where it is blank."""
    return as_numbers(
        labels(rows[name]), lambda row: f'{place(rows, row, source)}, column "{name}"'
    )


def find_levels(column: pd.Series) -> Levels:
    """A categorical column's values, or None for a column that is mostly numbers."""
    text = labels(column).dropna()
    if np.isnan(as_numbers(text, strict=False, comma="decimal")).sum() <= len(text) / 2:
        return None
    spelling = {same_label(value): value for value in text.value_counts().index[::-1]}
    return tuple(spelling[key] for key in sorted(spelling))


def common_levels(column: pd.Series, person: NDArray) -> Levels:
    """`find_levels`, without the labels that so few people hold that they may point to one."""
    if (levels := find_levels(column)) is None:
        return None
    holders = pd.Series(person, column.index).groupby(same_labels(labels(column))).nunique()
    return tuple(level for level in levels if holders[same_label(level)] >= FEWEST_PEOPLE)


def encode(
    rows: pd.DataFrame,
    names: Sequence[str],
    levels: Sequence[Levels],
    source: str,
    lenient: Collection[str] = (),
    refuse: bool = True,
) -> NDArray[np.float64]:
    """[row, covariate]: numbers as they are, labels as indices into `levels`, NaN for blanks.

    A label that is not among the levels is refused, or is a blank in the `lenient` columns.
    Without `refuse`, what would be refused is infinite, which no model takes for a value.
    """
    matrix = np.empty((len(rows), len(names)))
    for index, (name, known) in enumerate(zip(names, levels)):
        strict, name = name not in lenient, find_column(name, rows, source)
        text = labels(rows[name])
        if known is None:
            matrix[:, index] = (
                numbers(rows, name, source) if refuse else as_numbers(text, strict=False)
            )
        else:
            code = {same_label(level): float(i) for i, level in enumerate(known)}
            cells, distinct = pd.factorize(text)
            coded = [code.get(same_label(label), np.nan) for label in distinct.tolist()]
            matrix[:, index] = np.append(coded, np.nan)[cells]
        unread = np.flatnonzero(np.isnan(matrix[:, index]) & text.notna().to_numpy() & strict)
        if not refuse:
            matrix[unread, index] = np.inf
        elif known is not None and unread.size:
            row = unread[0]
            raise InputError(
                f'{place(rows, row, source)}: "{name}" is "{text.iloc[row]}", which the model was '
                f"not trained on. Use one of: {listed(known)}."
            )
    return matrix
