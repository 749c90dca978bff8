"""Telling a reviewer's edits from the rest of a words table."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.words import OVERRIDE, REASONS

from .cells import Mask, as_array, mask


def as_scored(words: pa.Table) -> pa.Array:
    """Each row's status and word as one text. Written beside them, it shows a later edit."""
    status, word = (words[name].fill_null("") for name in ("status", "word"))
    return pc.utf8_rtrim(pc.binary_join_element_wise(status, word, ": "), ": ")


def is_edited(table: pa.Table) -> Mask:
    """Any row may be, in a table that does not say how it was scored."""
    table = table.rename_columns([name.strip().lower() for name in table.column_names])
    if not {"status", "word", "as_scored"} <= set(table.column_names):
        return np.ones(len(table), bool)
    now, then = map(pc.utf8_lower, (as_scored(table), table["as_scored"]))
    return mask(as_array(pc.not_equal(now, then)), null=True)


def is_ruling(table: pa.Table) -> Mask:
    """Which rows are edited, or carry an earlier round's edit."""
    names = [name for name in table.column_names if name.strip().lower() == "reason"]
    if not names:
        return np.ones(len(table), bool)
    return is_edited(table) | mask(
        as_array(pc.equal(pc.utf8_lower(table[names[0]]), REASONS[OVERRIDE]))
    )
