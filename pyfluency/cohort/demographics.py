"""A separate table of demographics, joined to lists that are scored."""

from collections.abc import Sequence
from dataclasses import replace

import pyarrow as pa

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from ..core.notices import Notice
from ..core.options import NormOptions, ReadOptions
from ..scoring.norms import COLUMNS
from .joining import Unmatched, join, plain_rows, source_name


class Demographics:
    """Serves any number of batches. Call `check` after the last."""

    def __init__(self, norms: NormOptions, reading: ReadOptions, keep: Sequence[str] = ()) -> None:
        self.source, self.rows = source_name(norms.table), plain_rows(norms.table, reading, True)[0]
        self.needed = [
            *keep,
            *filter(None, [norms.date_column]),
            *(name for names in COLUMNS.values() for name in names),
        ]
        self.matched, self.refusal = False, InputError(f"{self.source}: there are no lists.")

    def added_to(self, lists: Lists) -> Lists:
        """Lists that the table lacks have blanks in its columns."""
        own = lists.table.drop_columns("task").to_pandas().astype("string")
        rows = self.rows.drop(columns="task", errors="ignore")
        try:
            both, notices = join(own, rows, self.needed, self.source)
            self.matched = True
        except Unmatched as error:
            both, notices = own.reindex(columns=own.columns.union(rows.columns)), []
            self.refusal = error
        facts = both[: len(lists)].drop(columns=["participant", "visit"]).astype("string")
        columns = {name: pa.array(cells, pa.string()) for name, cells in facts.items()}
        table = pa.table({key: lists.table[key] for key in KEYS} | columns)
        aged = (
            any(name.casefold() in COLUMNS["age"] for name in rows) and rows["visit"].isna().all()
        )
        if aged and own.drop_duplicates([*KEYS[:2]])["participant"].duplicated().any():
            words = "The table gives one age for all of a person's visits. If they are years apart,"
            notices.append(Notice("one_age", f"{words} give it a row for each.", (self.source,)))
        return replace(lists, table=table).noting(*notices)

    def check(self) -> None:
        if not self.matched:
            raise self.refusal


def with_demographics(
    lists: Lists, norms: NormOptions, reading: ReadOptions, keep: Sequence[str] = ()
) -> Lists:
    if norms.table is not None:
        table = Demographics(norms, reading, keep)
        lists = table.added_to(lists)
        table.check()
    return lists
