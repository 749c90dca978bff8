"""What scoring found, as a table of scores and a table of words, in the input's order."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa

from pyfluency_kernels import declarations as at
from pyfluency_kernels.arrays import F64, I32, I64

from ..core.lists import KEYS, Lists
from ..core.notices import tallied
from .audit import caution_column
from .scored import Scored, Wanted
from .task import TaskEngine

NORM_COLUMNS, CHANGE_COLUMNS = ("z_score", "percentile"), ("change_z", "reliable_decline")
ReadsAs = Callable[[TaskEngine, Lists, I32], pa.Array]


def score_table(
    pieces: Sequence[Scored], wanted: Wanted, reads_as: ReadsAs, keep: Sequence[str] = ()
) -> tuple[pa.Table, Counter[int]]:
    """A row for each list and total, and how many lists have each caution."""
    tables, tally = [], Counter[int]()
    for piece in pieces:
        if piece.letters and not wanted.totals:
            continue
        n, found, further = len(piece.lists), piece.cautions, dict[str, pa.Array]()
        for asked, compared, names in (
            (wanted.norms, piece.standings, NORM_COLUMNS),
            (wanted.change, piece.changes, CHANGE_COLUMNS),
        ):
            if asked and compared:
                found = found | compared.cautions
                further |= {k: _column(compared.columns[k], k == "reliable_decline") for k in names}
        nothing = pa.nulls(n, pa.string())
        columns = {}
        if wanted.totals:
            columns["letters"] = pa.repeat(pa.scalar(piece.letters, pa.string()), n)
        for place, values in piece.scores.items():
            measure = piece.engine.measures[place]
            if measure.group & (wanted.groups or 0) or place == at.UNREADABLE:
                columns[measure.name] = _column(values, measure.whole)
            if place == at.UNREADABLE:
                heard = nothing if piece.letters else reads_as(piece.engine, piece.lists, found)
                columns["cautions"] = caution_column(found)
                if piece.lists.unheard is not None:
                    columns["n_unheard"] = _column(piece.lists.unheard, True)
                columns["reads_as"] = heard
        columns |= further
        kept = {
            f"{name} (input)" if name in columns else name: piece.lists.column(name)
            for name in keep
            if name not in KEYS
        }
        keys = _keys(piece, piece.lists.table.select(KEYS[:2]))
        tables.append((2 * piece.places + bool(piece.letters), pa.table(keys | kept | columns)))
        if not piece.letters:
            tally += tallied(found)
    return _in_order(tables), tally


def word_table(pieces: Sequence[Scored]) -> pa.Table:
    """A row for each response."""
    tables = []
    for piece in pieces:
        if piece.words:
            starts, words = piece.words
            owners = np.repeat(np.arange(len(piece.lists)), np.diff(starts))
            keys = _keys(piece, piece.lists.table.select(KEYS[:2]).take(owners))
            columns = dict(zip(words.column_names, words.columns))
            tables.append((piece.places[owners], pa.table(keys | columns)))
    return _in_order(tables)


def _keys(piece: Scored, people: pa.Table) -> dict[str, pa.Array]:
    return dict(zip(KEYS, [*people.columns, pa.repeat(piece.name, len(people))]))


def _column(values: F64, whole: bool) -> pa.Array:
    undefined = np.isnan(values)
    with np.errstate(invalid="ignore"):
        own = values.astype(np.int64) if whole else values
    return pa.array(own, mask=undefined if undefined.any() else None)


def _in_order(tables: Sequence[tuple[I64, pa.Table]]) -> pa.Table:
    if len(tables) == 1:
        return tables[0][1]
    order = np.argsort(np.concatenate([places for places, _ in tables]), kind="stable")
    return pa.concat_tables([own for _, own in tables], promote_options="default").take(order)
