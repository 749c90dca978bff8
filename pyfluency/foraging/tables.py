"""A user's own frequencies and similarity matrices."""

import os
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.arrays import F64

from ..core.errors import InputError
from ..io.cells import as_array, as_numbers, as_text, is_numeric
from ..io.reader import read_table
from ..scoring.sequences import plain_words

MAX_WORDS = 5_000
FLOOR = 0.0001  # what forager puts for a similarity that has no logarithm


class Table(NamedTuple):
    """`values` has an item, or a row and a column, for each of `words`."""

    source: str
    words: list[str]
    values: F64

    def places(self, words: list[str]) -> list[int]:
        numbers = {word: number for number, word in enumerate(self.words)}
        for word in words:
            if word not in numbers:
                raise InputError(
                    f'{self.source}: "{word}" is missing. Give every word of the others.'
                )
        return [numbers[word] for word in words]


def _cells(given: Any, name: str) -> tuple[str, list[str], list[str], list[Any]]:
    """A table's name for messages, the words of its first column, and its other columns."""
    source = str(given) if isinstance(given, str | os.PathLike) else f"The {name} table"
    if isinstance(given, Mapping):
        table = pa.table({"word": [*map(str, given)], name: [*given.values()]})
    elif hasattr(given, "iloc"):
        frame = given.to_frame(name) if given.ndim == 1 else given
        if all(kind.kind == "f" for kind in frame.dtypes):
            columns = [*map(pa.array, np.ascontiguousarray(frame.to_numpy(float).T))]
        else:
            columns = [as_array(column) for _, column in frame.items()]
        index = [] if frame.index.dtype.kind in "iu" else [as_array(frame.index)]
        table = pa.table(index + columns, names=[""] * len(index) + [*map(str, frame.columns)])
    elif isinstance(given, np.ndarray | list):
        raise InputError(f"{source} does not name its words. Give a DataFrame with them as index.")
    else:
        table = read_table(given)
    if table.num_columns < 2 or not len(table) or is_numeric(table[0]):
        raise InputError(f"{source}: give a header, then rows of a word and its numbers.")
    words = plain_words(as_text(table[0]).to_pylist())
    for word, count in Counter(words).items():
        if not word:
            raise InputError(f"{source}: a row has no word. Give it one, or delete it.")
        if count > 1:
            raise InputError(f'{source}: {count} rows have the word "{word}". Give each word one.')
    return source, words, table.column_names[1:], table.columns[1:]


def _numbers(column: Any, place: str) -> F64:
    """NaN for what is no number, which the caller refuses by its word."""
    try:
        return (column if column.type == pa.float64() else column.cast(pa.float64())).to_numpy()
    except pa.ArrowException:
        return as_numbers(column, place, strict=is_numeric(column))


def read_frequencies(given: Any) -> Table:
    source, words, names, columns = _cells(given, "frequency")
    named = [k for k, name in enumerate(names) if name.casefold() == "frequency"]
    if len(names) > 1 and not named:
        raise InputError(f'{source}: there are several columns. Head one "frequency".')
    if len(names) == 1 and names[0] and is_numeric(pa.array(names)):
        raise InputError(f'{source}: its first row has a number. Add the header "word,frequency".')
    values = _numbers(columns[named[0] if named else 0], source)
    for row in np.flatnonzero(~((values > 0) & np.isfinite(values)))[:1]:
        raise InputError(f'{source}: "{words[row]}" has no frequency above 0. Give it one.')
    return Table(source, words, values)


def read_matrix(given: Any, name: str) -> Table:
    """Row `a` has the similarity of each word to a latest word `a`, with FLOOR for 0 or less."""
    source, words, names, columns = _cells(given, name)
    check_size(source, words)
    if sorted(plain_words(names)) != sorted(words):
        raise InputError(f"{source}: give the same words along the top and down the first column.")
    order = Table(source, plain_words(names), np.empty(0)).places(words)
    values = np.array([_numbers(columns[k], f'{source}, column "{names[k]}"') for k in order]).T
    if not np.isfinite(values).all():
        a, b = np.argwhere(~np.isfinite(values))[0]
        raise InputError(f'{source}: "{words[a]}" and "{words[b]}" have no number. Fill it in.')
    return Table(source, words, floored(values))


def floored(similarities: F64) -> F64:
    """In place."""
    similarities[similarities <= 0] = FLOOR
    return similarities


def check_size(source: str, words: list[str]) -> None:
    if len(words) > MAX_WORDS:
        raise InputError(
            f"{source}: a vocabulary may have {MAX_WORDS:,} words, and this has {len(words):,}."
            " Keep those of the category."
        )
