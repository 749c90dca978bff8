"""Tables of different batches under one schema."""

import pyarrow as pa


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """A table with the columns of a wider schema, null where it had none."""
    if table.schema == schema:
        return table
    return pa.concat_tables([schema.empty_table(), table], promote_options="default")
