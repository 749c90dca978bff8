"""Z-scores and percentiles of the count of correct words."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.cautions import NO_NORMS, OUTSIDE_NORMS
from pyfluency_kernels.norms import TERMS, Norms, Standing, standings

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import NormOptions, as_code
from ..io.cells import as_numbers, as_text
from .scored import Compared, Scored

COLUMNS = {
    "age": ("age", "age_years", "age_at_visit", "naccage"),
    "sex": ("sex", "gender"),
    "education": ("education", "educ", "edu", "education_years", "years_of_education"),
}
_SEXES = {"f": 1.0, "female": 1.0, "woman": 1.0, "m": 0.0, "male": 0.0, "man": 0.0}
# A number, or an initial that is not F, M or one for "other" or "unknown".
_CODE = re.compile(r"\d+|(?![fmoux])[a-z]")
# Beyond these a value is a code for "unknown", such as NACC's 99 years of education.
_POSSIBLE = np.array([[1, 0, 0], [120, 1, 36]])


def standings_of(piece: Scored, options: NormOptions) -> Compared:
    """Each list's `Standing`, and the age, sex and education that it is for."""
    n, norms = len(piece.lists), piece.norms
    values, people = np.full((len(Standing._fields), n), np.nan), np.full((n, len(TERMS)), np.nan)
    found = np.full(n, NO_NORMS, np.int32)
    if norms is not None:
        terms = [term for term, lowest in zip(TERMS, norms.lowest) if not np.isnan(lowest)]
        (counts, seconds), people = piece.performance, people_of(piece.lists, terms, options)
        standings(norms, counts, people, seconds, values)
        found[:] = OUTSIDE_NORMS * (np.isnan(values[0]) & ~np.isnan(counts))
    return Compared(dict(zip((*Standing._fields, *TERMS), (*values, *people.T))), found)


def describe(norms: Norms) -> str:
    """Which test and which people the norms cover."""
    limits = dict(zip(TERMS, zip(norms.lowest, norms.highest)))
    sexes = {(0, 0): "men", (1, 1): "women", (0, 1): "men and women"}
    covered = [f"{norms.seconds:g} seconds", sexes.get(limits.pop("sex"), "people")]
    ranges = [f"{term} {low:g} to {high:g}" for term, (low, high) in limits.items() if low <= high]
    return ", ".join([" by ".join(covered), *ranges])


def people_of(lists: Lists, terms: Sequence[str], options: NormOptions) -> F64:
    """Age, sex and education for each list. NaN where unknown, or not among `terms`."""
    people = np.full((len(lists), len(TERMS)), np.nan)
    for term in terms:
        column = _column(lists, term)
        people[:, TERMS.index(term)] = (
            _sex(column, lists, options) if term == "sex" else _years(column, lists, term)
        )
    return np.where((_POSSIBLE[0] <= people) & (people <= _POSSIBLE[1]), people, np.nan)


def _years(column: pa.ChunkedArray, lists: Lists, term: str) -> F64:
    """A cell that is no number is unknown. A column of them, such as of bands, is refused."""
    years, written = as_numbers(column, strict=False, comma="decimal"), codes_in(column) != ""
    if 2 * np.isnan(years[written]).sum() > written.sum():
        as_numbers(column, lambda row: f"The {term} for {lists.place(row)}")
    return years


def _sex(column: pa.ChunkedArray, lists: Lists, options: NormOptions) -> F64:
    labels, codes = codes_in(column), _SEXES
    if options.female is not None:
        codes = {as_code(options.female): 1.0, as_code(options.male): 0.0}
    else:
        # Beside "H" (hombre), even "M" (mujer) means something else. Beside both F and M, a
        # few codes are for unknown.
        unexplained = sorted(filter(_CODE.fullmatch, set(labels)))
        plain = {0.0, 1.0} <= {codes.get(label) for label in set(labels)}
        few = plain and 2 * np.isin(labels, unexplained).sum() <= len(labels)
        if unexplained and not few:
            code = unexplained[0]
            raise InputError(
                f'{lists.place(int((labels == code).argmax()))}: sex is "{code.upper()}", and such '
                "codes differ between studies. Say which is which, as in --female 2 --male 1."
            )
    return np.array([codes.get(label, np.nan) for label in labels], float)


def is_sex(name: str) -> bool:
    return name.casefold() in COLUMNS["sex"]


def _column(lists: Lists, term: str) -> pa.ChunkedArray:
    columns = {"_".join(name.casefold().split()): name for name in lists.table.column_names}
    return lists.column(next((columns[name] for name in COLUMNS[term] if name in columns), term))


def codes_in(column: pa.ChunkedArray) -> NDArray[np.object_]:
    coded = pc.dictionary_encode(pc.fill_null(as_text(column), ""))
    distinct = np.array([as_code(value) for value in coded.dictionary.to_pylist()], object)
    return distinct[coded.indices.to_numpy()]
