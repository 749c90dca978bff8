"""What goes into an output besides the scores."""

from collections.abc import Sequence

import pyarrow as pa

from ..core.lists import KEYS, Lists


def with_kept(scores: pa.Table, lists: Lists, keep: Sequence[str]) -> pa.Table:
    """A table of scores with some of the input's columns after its keys."""
    at = sum(key in scores.column_names for key in KEYS)
    for name in reversed([name for name in dict.fromkeys(keep) if name not in KEYS]):
        label = f"{name} (input)" if name in scores.column_names else name
        scores = scores.add_column(at, label, lists.column(name))
    return scores


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """A table with the columns of a wider schema, null where it had none."""
    if table.schema == schema:
        return table
    return pa.concat_tables([schema.empty_table(), table], promote_options="default")
