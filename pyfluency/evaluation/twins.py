"""Participants who are in the data twice, under different IDs."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..cohort.cohort import Cohort

_TELLING_WORDS = 8
_FEWEST_KINDS = 20


def fingerprints(cohort: Cohort) -> list[frozenset[bytes] | None]:
    """Each participant's data, or None where two real people could well have the same."""
    rows = [b"" if cohort.tasks else row.tobytes() for row in cohort.covariates]
    telling = np.full(len(cohort), not cohort.tasks and _rarely_equal(cohort.covariates))
    for task, words in cohort.words.items():
        lists = np.split(words.entries, words.starts[1:-1])
        rows = [row + task.encode() + entries.tobytes() for row, entries in zip(rows, lists)]
        long = np.diff(words.starts) >= _TELLING_WORDS
        openings = words.entries[words.starts[:-1][long, None] + np.arange(_TELLING_WORDS)]
        telling |= long & _rarely_equal(openings)
    return [
        frozenset(rows[row] for row in own) if telling[own].any() else None
        for own in pd.Series(cohort.person).groupby(cohort.person).indices.values()
    ]


def distinct_people(cohort: Cohort) -> NDArray[np.intp]:
    """`cohort.person`, with one code for participants whose data are copies of each other's."""
    first: dict[object, int] = {}
    codes = [first.setdefault(data or code, code) for code, data in enumerate(fingerprints(cohort))]
    return pd.factorize(np.array(codes)[cohort.person])[0]


def _rarely_equal(rows: NDArray) -> bool:
    """Whether a row would have less than a 1% chance of a match, were the columns independent."""
    if len(np.unique(rows, axis=0)) < _FEWEST_KINDS:
        return False
    shares = (np.unique(column, return_counts=True)[1] / len(rows) for column in rows.T)
    return bool(np.prod([share @ share for share in shares]) * len(rows) < 0.01)
