"""Lists that are already in memory, as Python, pandas or Arrow holds them."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import NOT_GIVEN

from ..core.errors import InputError
from ..core.lists import Lists
from .cells import as_array, as_text, blanks, is_list, lengths_of, list_array, mask, offsets_of
from .frames import frame_sheet
from .names import is_heading, named
from .records import sheet_of_records
from .request import Request
from .sheet import Sheet
from .texts import numbered

IN_MEMORY = "lists in memory"


def memory_sheet(data: Any) -> Sheet | None:
    """A sheet for anything in memory that has column names or IDs."""
    if isinstance(data, Mapping):
        if named([*map(str, data)], "response") or any(is_heading(str(key)) for key in data):
            return frame_sheet({str(name): as_array(v) for name, v in data.items()})
        data = {"participant": [*map(str, data)], "responses": list(data.values())}
        return frame_sheet({name: as_array(column) for name, column in data.items()})
    if hasattr(data, "to_frame") and not isinstance(data, pa.Array | pa.ChunkedArray):
        return frame_sheet(data.to_frame("responses"))
    if hasattr(data, "columns"):
        return frame_sheet(data)
    if isinstance(data, list | tuple) and data and isinstance(data[0], Mapping):
        return sheet_of_records(enumerate(data, 1), "the input", "record")
    return None


def bare_lists(data: Any, request: Request) -> Lists:
    """Lists of words with no IDs, without a copy where they already are `list<string>`."""
    wanted = pa.list_(pa.string())
    if not isinstance(data, pa.Array | pa.ChunkedArray):
        if not isinstance(data, Iterable) or isinstance(data, bytes):
            raise InputError(f"the input: a {type(data).__name__} is not a path, table or list.")
        data = data.tolist() if isinstance(data, np.ndarray) else list(data)
        # Arrow would take a string for a list of its letters.
        if str in set(map(type, data)):
            raise InputError(
                'the input: give each list as a list of words, such as ["cat", "dog"].'
            )
        try:
            data = pa.array(data, wanted, from_pandas=True)
        except (pa.ArrowInvalid, pa.ArrowTypeError, UnicodeError) as error:
            raise InputError(f"the input: each list must hold only text ({error}).") from None
    data = as_array(data)
    if not is_list(data):
        raise InputError(f"the input: the array holds {data.type}. Give one of list<string>.")
    absent = mask(data.is_null()) if data.null_count else None
    if data.type != wanted or data.null_count:
        data = list_array(offsets_of(lengths_of(data)), as_text(data.flatten()))
    if request.options.blank == "zero":
        kept = ~blanks(data.flatten(), request.task == "letter_n")
        data = list_array(
            offsets_of(kept)[offsets_of(lengths_of(data))], data.flatten().filter(kept)
        )
    lists = Lists(numbered(len(data), request.task), data, layout=IN_MEMORY)
    return lists if absent is None else lists.cautioned(absent * NOT_GIVEN)
