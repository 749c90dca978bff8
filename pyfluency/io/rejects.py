"""Sets aside the rows that cannot be read, so that a run can go on without them."""

import csv
import io
from collections import deque
from collections.abc import Iterable

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import INCOMPLETE

from ..core.lists import Lists
from .assemble import assemble
from .cells import Mask, as_text, mask, missing
from .grouping import keys_of
from .keys import codes, identity
from .plan import Plan
from .prepare import filled_down
from .sheet import BadRows, Sheet

_SCHEMA = pa.schema(
    {"source": pa.string(), "line": pa.int64(), "cause": pa.string(), "row": pa.string()}
)


class Rejects:
    """Rejected rows, each with its source, line, cause and cells."""

    def __init__(self) -> None:
        # Threads add while another drains, which a deque allows.
        self._rows: deque[tuple[str, int | None, str, str]] = deque()

    def __len__(self) -> int:
        return len(self._rows)

    def add(self, source: str, rows: Iterable[tuple[int | None, str]], cause: str) -> None:
        self._rows += [(source, line, cause, text) for line, text in rows]

    def forget(self, source: str) -> None:
        """Drop the latest rows of a source that is about to be read again."""
        while self._rows and self._rows[-1][0] == source:
            self._rows.pop()

    def sift(self, sheet: Sheet, plan: Plan) -> Lists:
        """The sheet's lists without the rows in the way. A list that lost any is marked."""
        sheet = filled_down(sheet, plan.keys) if plan.fill_down else sheet
        bad = np.isin(sheet.lines, list(sheet.broken))
        for line in sheet.lines[bad].tolist():
            self.add(sheet.source, [(line, sheet.broken[line][1])], sheet.broken[line][0])
        while True:
            if bad.any():
                sheet = sheet.cautioned(_same_lists(sheet, plan, bad), INCOMPLETE).take(~bad)
            try:
                return assemble(sheet, plan)
            except BadRows as error:
                if not (bad := np.isin(sheet.lines, error.lines)).any():
                    raise
                cells = zip(*(as_text(c).to_pylist() for c in sheet.take(bad).columns.values()))
                rows = zip(sheet.lines[bad].tolist(), map(_joined, cells))
                self.add(sheet.source, rows, error.cause)

    def drain(self) -> pa.Table:
        """The rows so far, which are then forgotten."""
        rows = [self._rows.popleft() for _ in range(len(self._rows))]
        rows.sort(key=lambda row: (row[0], row[1] or 0))
        return pa.Table.from_pylist([dict(zip(_SCHEMA.names, row)) for row in rows], _SCHEMA)


def _same_lists(sheet: Sheet, plan: Plan, bad: Mask) -> Mask:
    """The rows of each list that a bad row may be part of."""
    if plan.layout != "long":
        return bad
    keys = identity(keys_of(sheet, plan))
    lists, people = codes(keys, len(sheet)), codes(keys[:1], len(sheet))
    keyless = np.any([missing(sheet[name], ("",)) for name in plan.keys] or [bad & False], axis=0)
    good = np.flatnonzero(~bad)
    # A row whose ID is blank, or may be another of its cells, is part of the lists beside it.
    shifted = plan.participant in sheet.names[1:] and ~np.isin(people, people[good])
    strays = np.flatnonzero(
        bad & (mask(keys[0].is_null()) | shifted & (np.bincount(lists)[lists] == 1))
    )
    near = np.searchsorted(good, strays)[:, None] + np.array([-1, 0])
    beside = good[near[(near >= 0) & (near < len(good))]]
    own = np.isin(lists, lists[np.r_[np.flatnonzero(bad), beside]])
    return own | np.isin(people, people[bad & keyless])


def _joined(cells: Iterable[str | None]) -> str:
    text = io.StringIO()
    csv.writer(text).writerow(cells)
    return text.getvalue().removesuffix("\r\n")
