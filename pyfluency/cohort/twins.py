"""Participants who are in the data twice, under different IDs or under none."""

import re

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..core.errors import InputError
from ..io.cells import is_numeric
from ..io.names import spaced
from .codes import limits_of
from .cohort import Cohort
from .columns import labels, same_label, same_labels
from .dates import holds_dates

_TELLING_WORDS = 8
_FEWEST_KINDS = 20
_MOST_VISITS = 20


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
    """`cohort.person`, with one code for participants whose IDs or data are copies."""
    first: dict[object, int] = {}
    codes = [first.setdefault(data or code, code) for code, data in enumerate(fingerprints(cohort))]
    folded = pd.factorize(cohort.table["participant"].astype(str).str.casefold())[0]
    first_row = np.unique(folded, return_index=True)[1]
    return pd.factorize(np.array(codes)[cohort.person[first_row[folded]]])[0]


def _rarely_equal(rows: NDArray) -> bool:
    """Whether a row would have less than a 1% chance of a match, were the columns independent."""
    if len(np.unique(rows, axis=0)) < _FEWEST_KINDS:
        return False
    shares = (np.unique(column, return_counts=True)[1] / len(rows) for column in rows.T)
    return bool(np.prod([share @ share for share in shares]) * len(rows) < 0.01)


def check_repeats(cohort: Cohort, outcome: str) -> None:
    """Refuse a cohort of single visits in which another column seems to say who came again."""
    rows = cohort.table
    if cohort.person.max() + 1 < len(rows):
        return
    names = [name for name in rows if name not in ("participant", "visit") and name[0] != "\0"]
    values = {name: pd.factorize(same_labels(labels(rows[name])))[0] for name in names}
    for name, own in values.items():
        groups = own.max() + 1
        if (own < 0).any() or not max(8, len(rows) / _MOST_VISITS) <= groups <= len(rows) - 4:
            continue
        dated = holds_dates(labels(rows[name])) and not re.search("dob|birth", spaced(name))
        if dated or np.isfinite(limits_of(name)[1]):
            continue
        order = np.argsort(own, kind="stable")
        pairs = np.column_stack([order[:-1], order[1:]])[np.diff(own[order]) == 0]
        fixed = [other for other in names if other != name and _stays(values[other], pairs)]
        together = (np.diff(pairs) == 1).mean() > 0.9
        plain = labels(rows[name]).str.fullmatch(r"[\w-]+").all()
        outcome_stays = same_label(outcome) in map(same_label, fixed)
        # A good test's score holds the outcome fixed too.
        signs = len(fixed) + together + (outcome_stays and not _is_score(rows[name]))
        if (plain and fixed and signs >= 2) or _seems_id(name, together):
            raise InputError(
                f'{cohort.source}: rows with the same "{name}" look like one person\'s visits,'
                f' which must stay in one fold. Give --participant-column "{name}", or if each'
                " row is another person, the column of their IDs or none."
            )


def _is_score(column: pd.Series) -> bool:
    """Whether some numbers are far commoner than most, as no person's visits are."""
    counts = column.value_counts()
    return is_numeric(labels(column)) and counts.max() > 2 * counts.median()


def _stays(codes: NDArray, pairs: NDArray) -> bool:
    """Whether a column is equal within nearly all these pairs of rows, far beyond chance."""
    from scipy.stats import binom

    shares = np.bincount(codes + 1) / len(codes)
    chance, equal = shares @ shares, np.mean(codes[pairs[:, 0]] == codes[pairs[:, 1]])
    return bool(
        1 - equal <= (1 - chance) / 5
        and binom.sf(equal * len(pairs) - 1, len(pairs), chance) < 1e-5
    )


def _seems_id(name: str, together: bool) -> bool:
    return (
        together
        and bool(re.search(r"id$|\b(no|nr|num|number|key)$", spaced(name)))
        and not re.search("site|cent|fam|apoe", spaced(name))
    )
