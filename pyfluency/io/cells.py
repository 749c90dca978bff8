"""Columns of cells as text, as numbers, or as blanks."""

import re
import unicodedata
from collections.abc import Callable
from typing import Any, Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..core.errors import InputError

Mask = NDArray[np.bool_]
Indices = NDArray[np.int64]

MISSING = (
    "",
    "NA",
    "na",
    "N/A",
    "n/a",
    "N/a",
    "#N/A",
    "#NV",
    "#N/D",
    "NaN",
    "<NA>",
    "-",
    "--",
    "–",
    "—",
    ".",
)
# Programs write these for a missing value, but they are also answers to the letter N.
MISSING_OR_WORDS = ("nan", "Nan", "NAN", "null", "Null", "NULL", "None", "none", "NONE")
# The apostrophe with which a CSV file of ours keeps a cell from running as a formula.
FORMULA_GUARD = r"^'(\s*[=+@-])"
_MANY_CELLS = 2000
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"


def as_array(column: Any) -> pa.Array:
    """One Arrow array from a chunked array, a pandas or NumPy column, or a sequence."""
    if not isinstance(column, pa.Array | pa.ChunkedArray):
        try:
            column = pa.array(column, from_pandas=True)
        except (pa.ArrowInvalid, pa.ArrowTypeError, OverflowError, UnicodeError):
            column = mixed_column(list(column))
    if isinstance(column, pa.ChunkedArray):
        column = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    if pa.types.is_string_view(column.type):
        column = column.cast(pa.string())
    elif is_list(column) and pa.types.is_string_view(column.type.value_type):
        column = column.cast(pa.list_(pa.string()))
    elif pa.types.is_dictionary(column.type):
        column = as_text(column.dictionary).take(column.indices)
    return column


def mixed_column(values: list[Any]) -> pa.Array:
    """Python values of any types as text, or as lists of text if any of them is a list."""
    import pandas as pd

    def text(value: Any) -> str | None:
        if isinstance(value, str):
            return value if value.isascii() else value.encode(errors="replace").decode()
        value = int(value) if isinstance(value, float) and value.is_integer() else value
        return None if value is None or pd.isna(value) is True else str(value)

    sequences = (list, tuple, np.ndarray)
    if not any(isinstance(value, sequences) for value in values):
        return pa.array(map(text, values), pa.string())
    lists = [[*map(text, v if isinstance(v, sequences) else [v])] for v in values]
    return pa.array(lists, pa.list_(pa.string()))


def is_list(column: pa.Array) -> bool:
    return isinstance(column, pa.ListArray | pa.LargeListArray | pa.FixedSizeListArray)


def as_text(column: Any) -> pa.StringArray:
    """A column as text. Whole numbers have no decimal point, and NaN is null."""
    column = as_array(column)
    if pa.types.is_nested(column.type):
        return pa.array([v if v is None else str(v) for v in column.to_pylist()], pa.string())
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        whole = pc.and_(pc.equal(pc.floor(column), column), pc.less(pc.abs(column), 2.0**62))
        digits = pc.if_else(whole, column, None).cast(pa.int64()).cast(pa.string())
        return pc.if_else(pc.is_nan(column), None, pc.coalesce(digits, text))
    if pa.types.is_timestamp(column.type):
        return pc.replace_substring_regex(text, r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    return text


def trimmed(column: Any) -> pa.StringArray:
    """A column as text in Unicode's NFC, without space around it, and null where blank."""
    text = pc.utf8_trim_whitespace(as_text(column))
    if pc.all(pc.string_is_ascii(text)).as_py() is False:
        distinct = text.dictionary_encode()
        composed = [unicodedata.normalize("NFC", each) for each in distinct.dictionary.to_pylist()]
        text = pa.array(composed, pa.string()).take(distinct.indices)
    return pc.if_else(pc.equal(text, ""), None, text)


def mask(flags: pa.BooleanArray, null: bool = False) -> Mask:
    return (flags.fill_null(null) if flags.null_count else flags).to_numpy(zero_copy_only=False)


def missing(column: Any, spellings: tuple[str, ...] = MISSING + MISSING_OR_WORDS) -> Mask:
    """Which cells are empty or spell out a missing value."""
    text, known = as_text(column), pa.array([*spellings, None], pa.string())
    if len(text) < _MANY_CELLS or text.null_count or not text.buffers()[2]:
        return mask(pc.is_in(pc.utf8_trim_whitespace(text), known))
    # Nearly all of a long column is ruled out by its first byte, in a third of the time.
    starts = np.frombuffer(text.buffers()[1], np.int32, len(text) + 1, 4 * text.offset)
    suspect = np.ones(256, bool)
    suspect[33:127] = False
    suspect[[spelling.encode()[0] for spelling in spellings if spelling]] = True
    found = suspect.take(np.frombuffer(text.buffers()[2], np.uint8).take(starts[:-1], mode="clip"))
    rows = np.flatnonzero(found | (starts[1:] == starts[:-1]))
    found[rows] = mask(pc.is_in(pc.utf8_trim_whitespace(text.take(rows)), known))
    return found


def blanks(cells: pa.Array, letter_n: bool = False) -> Mask:
    """Which cells hold no response."""
    codes = ("0", "99", "999", "-9", "-99", "-999", "[]")
    return missing(cells, MISSING + codes + (() if letter_n else MISSING_OR_WORDS))


def present(column: pa.Array, limit: int = 2000) -> pa.StringArray:
    """The first cells that are not missing, for judging what a column holds."""
    text = as_text((column.flatten() if is_list(column) else column).drop_null()[: 100 * limit])
    return text.filter(~missing(text))[:limit]


def matches(text: pa.StringArray, pattern: str) -> Mask:
    """Where a regular expression is found."""
    if r"\pL" in pattern and pc.all(pc.string_is_ascii(text)).as_py() is not False:
        # Compiling the class of all letters takes longer than searching most columns.
        pattern = re.sub(r"\\pL(?=(\\\w|_)*\])", "A-Za-z", pattern).replace(r"\pL", "[A-Za-z]")
    return mask(pc.match_substring_regex(text, pattern))


def share(text: pa.StringArray, pattern: str) -> float:
    """The share of cells in which a regular expression is found, or 0 of no cells."""
    return float(matches(text, pattern).mean()) if len(text) else 0.0


def as_numbers(
    column: Any,
    place: str | Callable[[int], str] = "the input",
    *,
    strict: bool = True,
    comma: Literal["decimal", "thousands"] | None = None,
) -> NDArray[np.float64]:
    """A column as floats, NaN where missing. Takes decimal commas and the usual spellings of NA.

    Args:
        place: Where the column is, or a function from an index to where that cell is, for errors.
        strict: Whether a cell that is not a number is an InputError. Otherwise it is NaN.
        comma: What "1,234" means if no other cell of the column settles it.
    """
    column = as_array(column)
    try:
        numbers = column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
        if not np.isinf(numbers).any():
            return np.array(numbers)
    except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
        pass

    typed = as_text(column)

    def refusal(wrong: Mask, cause: str) -> InputError:
        row = int(wrong.argmax())
        where = place if isinstance(place, str) else place(row)
        return InputError(f'{where}: "{typed[row].as_py()}" {cause}.')

    text = pc.replace_substring(pc.utf8_trim_whitespace(pc.utf8_normalize(typed, "NFKC")), "−", "-")
    text = pc.replace_substring_regex(text, r"(\d)[ '’](\d{3})", r"\1\2")
    commas = matches(text, r"^[-+\d.]*,[\d.,eE+-]+$")
    if commas.any():
        grouped = matches(text, r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$")
        if (commas & ~grouped).any():
            comma = "decimal"
        elif share(text, r"\d\.\d|,\d{3},"):
            comma = "thousands"
        elif comma is None and strict:
            raise refusal(commas, "may have a decimal or a thousands comma. Write it without one")
        if comma == "thousands":
            text = pc.replace_substring(text, ",", "")
        else:
            text = pc.if_else(commas, pc.replace_substring_regex(text, r"\.(\d{3})", r"\1"), text)
            text = pc.replace_substring(text, ",", ".")
    valid = matches(text, _NUMBER)
    if strict and (wrong := ~valid & ~missing(typed)).any():
        raise refusal(wrong, "is not a number. Correct it, or leave the cell empty")
    return np.array(pc.if_else(valid, text, None).cast(pa.float64()).to_numpy(zero_copy_only=False))


def is_numeric(column: Any) -> bool:
    """Whether every cell is a number or missing."""
    return bool((~np.isnan(as_numbers(column, strict=False)) | missing(column)).all())


def offsets_of(lengths: Any) -> Indices:
    """Where each of some consecutive runs starts, and then where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def owners_of(offsets: Indices) -> Indices:
    """For each element, the run that it is in."""
    return np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))


def lengths_of(lists: pa.Array) -> Indices:
    return pc.list_value_length(lists).fill_null(0).to_numpy().astype(np.int64)


def list_array(offsets: Indices, values: pa.Array) -> pa.ListArray:
    return pa.ListArray.from_arrays(pa.array(offsets.astype(np.int32)), values)
