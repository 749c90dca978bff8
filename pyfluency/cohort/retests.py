"""Each test beside the person's first, and whether it has reliably declined from it."""

from typing import NamedTuple

import numpy as np

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.cautions import (
    DOUBTFUL_HISTORY,
    NO_BASELINE,
    NO_NORMS,
    OUTSIDE_NORMS,
    UNDATED,
    UNREVIEWED,
    VISIT_ORDER,
)
from pyfluency_kernels.change import Verdict, judge_changes

from ..scoring.scored import Compared, Scored
from .timeline import Timeline


class Retests(NamedTuple):
    """The lists that follow a first test. `earlier` counts the tests before each."""

    rows: I64
    first_rows: I64
    earlier: F64
    days: F64


def retests_of(piece: Scored, timeline: Timeline, seconds: float) -> Retests:
    """Only readable tests of this length count, and only in visits whose order is certain."""
    (counts, lengths), when = piece.performance, timeline.take(piece.places)
    rows = np.flatnonzero(~np.isnan(counts) & (lengths == seconds) & ~when.doubts.astype(bool))
    rows = rows[np.argsort(when.step[rows])]
    opens = np.diff(when.person[rows], prepend=-1) != 0
    first = np.maximum.accumulate(np.arange(len(rows)) * opens)
    earlier, own, firsts = np.arange(len(rows)) - first, rows[~opens], rows[first[~opens]]
    return Retests(own, firsts, earlier[~opens].astype(float), when.day[own] - when.day[firsts])


def changes_of(piece: Scored, timeline: Timeline) -> Compared:
    """Each list's `Verdict`, and the first count that it rests on."""
    n, names = len(piece.lists), (*Verdict._fields, "first_count")
    values, found = np.full((len(names), n), np.nan), np.full(n, NO_NORMS, np.int32)
    if piece.change is not None:
        counts, seconds = piece.performance
        rows, firsts, earlier, days = retests_of(piece, timeline, piece.change.seconds)
        tests = np.array([counts[rows], seconds[rows], counts[firsts], earlier, days])
        judge_changes(piece.change, tests, verdicts := np.empty((len(Verdict._fields), len(rows))))
        values[:, rows] = *verdicts, counts[firsts]
        found[:] = np.where(seconds == piece.change.seconds, NO_BASELINE, OUTSIDE_NORMS)
        found[timeline.doubts[piece.places].astype(bool)] = VISIT_ORDER
        found[np.isnan(counts)] = 0
        undated = UNDATED * (np.isnan(days) & (len(piece.change.dated) > 0))
        doubtful = DOUBTFUL_HISTORY * (piece.cautions[firsts] & ~UNREVIEWED != 0)
        found[rows] = np.where(np.isnan(verdicts[0]), OUTSIDE_NORMS, undated | doubtful)
    return Compared(dict(zip(names, values)), found)
