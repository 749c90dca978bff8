"""Z-scores and percentiles of the count of correct words."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pyfluency_kernels import declarations as at
from pyfluency_kernels.arrays import F64, I32
from pyfluency_kernels.cautions import NO_NORMS, NO_STANDING, OTHER_LENGTH, OUTSIDE_NORMS, OVERRAN
from pyfluency_kernels.norms import TERMS, Norms, standings
from pyfluency_kernels.text.onsets import planned_seconds

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import Names, NormOptions, as_code
from ..io.cells import as_numbers, as_text
from .task import TaskEngine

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


def without_norms(measures: Names) -> tuple[Names, bool]:
    """The groups that the kernels compute, and whether "norms" was asked for beside them."""
    if measures is None:
        return None, False
    names = measures.split(",") if isinstance(measures, str) else list(measures)
    others = [name for name in names if name.strip().lower() != "norms"]
    return others, len(others) < len(names)


def check_wanted(options: NormOptions, measures: Names, keep: Names = None) -> None:
    if options.table is not None and not (without_norms(measures)[1] or keep):
        raise InputError("--table is for norms or --keep. Add --measures norms, or leave it out.")
    if options.female is not None and not without_norms(measures)[1]:
        raise InputError(
            "--female and --male are for norms. Add --measures norms, or leave them out."
        )


def norm_columns(
    task: TaskEngine, lists: Lists, options: NormOptions
) -> tuple[dict[str, F64], I32]:
    """The z-score and percentile of each list, and the cautions that say why it has none."""
    norms, scores = task.part.norms, np.full((len(lists), 2), np.nan)
    found = np.full(len(lists), NO_NORMS, np.int32)
    if norms is not None:
        terms = [term for term, lowest in zip(TERMS, norms.lowest) if not np.isnan(lowest)]
        counts, _, seconds = performance(task, lists)
        standings(norms, counts, people_of(lists, terms, options), seconds, scores)
        found[:] = OUTSIDE_NORMS * (np.isnan(scores[:, 0]) & ~np.isnan(counts))
    return dict(zip(("z_score", "percentile"), scores.T)), found


def describe(norms: Norms) -> str:
    """Which test and which people the norms cover."""
    limits = dict(zip(TERMS, zip(norms.lowest, norms.highest)))
    sexes = {(0, 0): "men", (1, 1): "women", (0, 1): "men and women"}
    covered = [f"{norms.seconds:g} seconds", sexes.get(limits.pop("sex"), "people")]
    ranges = [f"{term} {low:g} to {high:g}" for term, (low, high) in limits.items() if low <= high]
    return ", ".join([" by ".join(covered), *ranges])


def performance(task: TaskEngine, lists: Lists) -> tuple[F64, float, F64]:
    """Each list's count (NaN if it is no test), the test's length, and each list's own length."""
    (counts,), found = task.scores(lists, [at.N_CORRECT], 1)
    planned = float(
        planned_seconds(lists.duration, task.part.time_limit, task.part.trained_seconds)
    )
    seconds = np.where(found & (OVERRAN | OTHER_LENGTH), np.nan, planned)
    return np.where(found & NO_STANDING, np.nan, counts), planned, seconds


def people_of(lists: Lists, terms: Sequence[str], options: NormOptions) -> F64:
    """Age, sex and education for each list. NaN where unknown, or not among `terms`."""
    people = np.full((len(lists), len(TERMS)), np.nan)

    def place(term: str, row: int) -> str:
        return f"The {term} for {lists.place(row)}"

    for term in terms:
        column = _column(lists, term)
        values = (
            _sex(column, lists, options)
            if term == "sex"
            else as_numbers(column, partial(place, term))
        )
        people[:, TERMS.index(term)] = values
    return np.where((_POSSIBLE[0] <= people) & (people <= _POSSIBLE[1]), people, np.nan)


def _sex(column: pa.ChunkedArray, lists: Lists, options: NormOptions) -> F64:
    labels, codes = codes_in(column), _SEXES
    if options.female is not None:
        codes = {as_code(options.female): 1.0, as_code(options.male): 0.0}
    else:
        # Beside "H" (hombre), even "M" (mujer) means something else.
        for code in sorted(filter(_CODE.fullmatch, set(labels))):
            raise InputError(
                f'{lists.place(int((labels == code).argmax()))}: sex is "{code.upper()}", and such '
                "codes differ between studies. Say which is which, as in --female 2 --male 1."
            )
    return np.array([codes.get(label, np.nan) for label in labels], float)


def _column(lists: Lists, term: str) -> pa.ChunkedArray:
    columns = {"_".join(name.casefold().split()): name for name in lists.table.column_names}
    return lists.column(next((columns[name] for name in COLUMNS[term] if name in columns), term))


def codes_in(column: pa.ChunkedArray) -> NDArray[np.object_]:
    coded = pc.dictionary_encode(pc.fill_null(as_text(column), ""))
    distinct = np.array([as_code(value) for value in coded.dictionary.to_pylist()], object)
    return distinct[coded.indices.to_numpy()]
