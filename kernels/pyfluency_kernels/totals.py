"""The sum of a visit's letters, as in F + A + S. A set of letters has a bit for each, from A."""

import math
from typing import NamedTuple

import numpy as np

from . import declarations as at
from .arrays import F64, I32, I64, U8
from .cautions import NO_SCORES, NO_STANDING, NOT_GIVEN
from .change import Change
from .jit import entry, kernel
from .norms import Norms
from .parts import Links, is_part, part

SUMMED = np.array([measure.name.startswith("n_") for measure in at.MEASURES], np.uint8)


def letter_set(letters: str) -> int:
    return sum({1 << ord(letter) - ord("a") for letter in letters})


# The usual forms of the test. A study may alternate between them.
FORMS = np.array([letter_set(form) for form in ("fas", "cfl", "prw", "bhr", "pmr")], np.int64)
UDS_FORM, LETTER_C = letter_set("fl"), letter_set("c")


@part("TOTL")
class Totals(NamedTuple):
    """Sets of letters, each with a link to the `Norms` and to the `Change` of its sum, or none."""

    letters: I64
    norms: Links
    changes: Links


@kernel
def valid_totals(model: U8, totals: Totals) -> bool:
    if not len(totals.letters) == len(totals.norms) == len(totals.changes):
        return False
    for k in range(len(totals.letters)):
        norms, change = totals.norms[k], totals.changes[k]
        if not (norms == -1 or is_part(model, norms, Norms)):
            return False
        if not (change == -1 or is_part(model, change, Change)):
            return False
    return True


@kernel
def is_whole(letters: int, known: int) -> bool:
    """Whether a visit has all its letters: those `known` to the model, or a usual form."""
    for form in FORMS:
        if letters == form:
            return True
    several = letters & (letters - 1) != 0
    return (letters == known and several) or (letters == UDS_FORM and not known & LETTER_C)


@kernel
def finish_total(total: F64, places: I32, n_measures: int, whole: bool, found: int) -> int:
    """Keep only the sums that mean something, given all the letters' cautions. Returns its own."""
    found |= 0 if whole else NOT_GIVEN
    for c in range(len(places)):
        if places[c] == at.UNREADABLE and not found & NO_SCORES:
            total[c] = found & NO_STANDING != 0
        elif found & NO_STANDING or places[c] >= n_measures or not SUMMED[places[c]]:
            total[c] = math.nan
    return found


@entry
def finish_totals(
    totals: F64, places: I32, n_measures: int, letters: I64, known: int, found: I32
) -> None:
    for i in range(len(letters)):
        whole = is_whole(letters[i], known)
        found[i] = finish_total(totals[i], places, n_measures, whole, int(np.int64(found[i])))
