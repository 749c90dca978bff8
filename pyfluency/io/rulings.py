"""What an examiner decided, as a file gives it: rulings on responses, and tests not valid."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import U8
from pyfluency_kernels.verdicts import VERDICTS

from ..core.errors import InputError
from .cells import (
    MISSING,
    Indices,
    Mask,
    as_text,
    is_list,
    lengths_of,
    missing,
    offsets_of,
    owners_of,
)
from .names import named, rank
from .plan import Plan
from .sheet import Sheet

_SPELLINGS = VERDICTS | {"ignore": VERDICTS["ignored"]}
_NO = (*map(str.lower, MISSING), "0", "0.0", "false", "f", "no", "n", "none", "null", "unchecked")


def _plain(column: pa.Array) -> pa.Array:
    return pc.utf8_lower(pc.utf8_trim_whitespace(as_text(column)))


def is_marked(column: pa.Array) -> Mask:
    """The cells that say yes, or give a reason."""
    return ~missing(_plain(column), _NO)


def not_valid(sheet: Sheet) -> Mask:
    marked = np.zeros(len(sheet), bool)
    for name in named(sheet.names, "not_valid"):
        marked |= is_marked(sheet[name])
    return marked


def rulings(sheet: Sheet, plan: Plan, row_starts: Indices) -> U8 | None:
    """A verdict for each response, of which `row_starts` says where each row's start."""
    names = [name for name in sheet.names if rank(name.rstrip("0123456789"), "ruling") is not None]
    name = next(
        (name for name in names if is_list(sheet[name]) or not missing(sheet[name]).all()), None
    )
    if name is None:
        return None
    listed, counts = is_list(sheet[name]), np.diff(row_starts)
    cells = _plain(sheet[name].flatten() if listed else sheet[name])
    if (blank := missing(cells)).all():
        return None
    if len(plan.blocks) > 1 or len(names) > 1 or not (listed or plan.layout == "long"):
        raise InputError(
            f'{sheet.source}: the column "{name}" must rule on one response each. Give each'
            " response a row, or rename the column."
        )
    lengths = lengths_of(sheet[name]) if listed else np.ones(len(sheet), np.int64)
    owners = owners_of(offsets_of(lengths))
    ruled = np.bincount(owners[~blank], minlength=len(sheet)) > 0
    if listed and (uneven := ruled & (lengths != counts)).any():
        raise sheet.refuse(uneven, "rulings and responses differ in number", "Give one for each")
    found = pc.index_in(cells, pa.array([*_SPELLINGS])).fill_null(-1).to_numpy()
    if (unknown := (found < 0) & ~blank).any():
        rows = np.isin(np.arange(len(sheet)), owners[unknown])
        cause = f'"{cells[int(unknown.argmax())]}" in the column "{name}" is not a ruling'
        raise sheet.refuse(rows, cause, f"Rename the column, or use: {', '.join(VERDICTS)}")
    codes = np.array([*_SPELLINGS.values(), 0], np.uint8)[found]
    if not listed:
        return codes[owners_of(row_starts)]
    verdicts = np.zeros(row_starts[-1], np.uint8)
    verdicts[np.repeat(ruled, counts)] = codes[ruled[owners]]
    return verdicts
