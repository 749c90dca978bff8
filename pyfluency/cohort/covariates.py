"""Which columns of a cohort are its covariates. None may identify a person."""

import logging
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.errors import InputError
from ..core.notices import Notice, listed
from ..io.cells import as_numbers
from ..io.names import rank, spaced
from ..io.sheet import is_unnamed
from .cohort import WAIT, Cohort
from .columns import (
    FEWEST_PEOPLE,
    Levels,
    common_levels,
    encode,
    find_column,
    find_levels,
    labels,
    place,
    same_label,
    same_labels,
)
from .dates import holds_dates

log = logging.getLogger("pyfluency")
_PERSONAL = re.compile(
    r"\b(notes?|comments?|remarks?|dob|(?<!up )date|dates|address|phone|email|initials|ssn|zip"
    r"|postcode|(first|last|full|sur|fore) ?name)\b|(?<!up)(?<!candi)(?<!vali)date$"
)
_SPELLED_OUT = ("male", "female", "yes", "no", "true", "false", "left", "right")
_NUMBERING = re.compile(r"(id|\bno|\bnr|\bnum|number|code|key|index|\brow|\bmrn)$")


def unfit(cohort: Cohort, name: str) -> str | None:
    """Why a column may not be a covariate, if so."""
    text, n_people = labels(cohort.table[name]), cohort.person.max() + 1
    known, words = text.notna().to_numpy(), spaced(name)
    if len(np.unique(cohort.person[known])) < min(FEWEST_PEOPLE, n_people):
        return f"is empty, or has a value for fewer than {FEWEST_PEOPLE} people"
    if _PERSONAL.search(words) or holds_dates(text[known]):
        return "holds dates, names or notes"
    if (levels := common_levels(text, cohort.person)) is not None:
        common = same_labels(text[known]).isin(map(same_label, levels)).mean()
        few = len(levels) < 2 and len(find_levels(text) or ()) > len(levels)
        return (
            f"has labels that fewer than {FEWEST_PEOPLE} people hold"
            if few or common < 0.5
            else None
        )
    values = np.unique(as_numbers(text[known], strict=False))
    if name == "participant" or len(values) > max(n_people / 2, 15) and (values % 1 == 0).all():
        in_turn = len(values) >= n_people >= 30 and np.ptp(values) < 1.1 * len(values)
        named = (
            _NUMBERING.search(words) or rank(name, "participant") is not None or is_unnamed(name)
        )
        if named or in_turn or np.median(values) >= 1e7:
            return "numbers people or their records"
    return None


def all_covariates(cohort: Cohort, exclude: list[str]) -> tuple[Cohort, list[str]]:
    rows = cohort.table
    apart = {"participant", "visit", *(find_column(name, rows, cohort.source) for name in exclude)}
    names = [name for name in rows if name not in apart]
    if useless := [name for name in names if unfit(cohort, name)]:
        text = f"Left out columns that are empty or may identify people: {listed(useless)}."
        cohort = cohort.noting(Notice("columns_left_out", text))
    if not (names := [name for name in names if name not in useless]):
        raise InputError(f"{cohort.source}: there are no word lists and no covariates. Add some.")
    log.info("Covariates (choose with --covariates or --exclude): %s.", ", ".join(names))
    return cohort, names


def with_covariates(cohort: Cohort, names: list[str]) -> Cohort:
    """With these covariates of a labelled cohort. A label that few people hold becomes a blank."""
    rows, source, target = cohort.table, cohort.source, cohort.target
    names = list(dict.fromkeys(find_column(name, rows, source) for name in names))
    for name in names:
        if target and name in (target.outcome, WAIT):
            raise InputError(
                f'"{name}" is the outcome, so it cannot also be a covariate: the model would be '
                "given the answer. Take it out of --covariates."
            )
        if problem := unfit(cohort, name):
            raise InputError(
                f'{source}: "{name}" {problem}, and a model must not identify people.'
                " Take it out of --covariates, or group its values."
            )
    for name in names:
        known = set(map(same_label, find_levels(rows[name]) or ()))
        for word in _SPELLED_OUT:
            if {word, word[0]} <= known:
                raise InputError(
                    f'{source}: "{name}" has both "{word[0]}" and "{word}". Write it one way.'
                )
    levels = [common_levels(rows[name], cohort.person) for name in names]
    if rare := tuple(name for name, own in zip(names, levels) if own != find_levels(rows[name])):
        text = (
            f"Took labels that fewer than {FEWEST_PEOPLE} people hold for blank in {listed(rare)}."
        )
        cohort = cohort.noting(Notice("rare_labels", text))
    return encoded(cohort, names, levels, rare)


def encoded(
    cohort: Cohort,
    names: Sequence[str],
    levels: Sequence[Levels],
    rare: Sequence[str],
    refuse: bool = True,
) -> Cohort:
    rows, source = cohort.table, cohort.source
    matrix = encode(rows, names, levels, source, rare, refuse)
    if (blank := np.isnan(matrix)).any() and cohort.target:
        columns, first = listed(np.array(names)[blank.any(0)]), int(blank.any(1).argmax())
        text = f"{blank.any(1).sum()} of {len(rows)} rows have a blank in {columns}."
        cohort = cohort.noting(Notice("blank_covariates", text, (place(rows, first, source),)))
    return replace(
        cohort,
        covariates=matrix,
        covariate_names=tuple(names),
        levels=tuple(levels),
        rare_labels=tuple(rare),
    )
