"""Which columns of a cohort are its covariates."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.errors import InputError
from ..core.notices import Notice, listed
from .cohort import WAIT, Cohort
from .columns import Levels, encode, find_column, find_levels, is_identifier, labels, place

log = logging.getLogger("pyfluency")


def all_covariates(cohort: Cohort, exclude: list[str]) -> tuple[Cohort, list[str]]:
    assert cohort.target is not None
    rows, n_people = cohort.table, cohort.table["participant"].nunique()
    apart = {"participant", "visit", WAIT, cohort.target.outcome}
    apart |= {find_column(name, rows, cohort.source) for name in exclude}
    names = [name for name in rows if name not in apart]
    useless = [
        name
        for name in names
        if labels(rows[name]).isna().all() or is_identifier(find_levels(rows[name]), n_people)
    ]
    if useless:
        text = f"Left out columns that are empty or look like identifiers: {listed(useless)}."
        cohort = cohort.noting(Notice("columns_left_out", text))
    if not (names := [name for name in names if name not in useless]):
        raise InputError(f"{cohort.source}: there are no word lists and no covariates. Add some.")
    log.info("Covariates (choose with --covariates or --exclude): %s.", ", ".join(names))
    return cohort, names


def with_covariates(cohort: Cohort, names: list[str], levels: Sequence[Levels] | None) -> Cohort:
    rows, source, target = cohort.table, cohort.source, cohort.target
    if levels is None:
        names = list(dict.fromkeys(find_column(name, rows, source) for name in names))
        levels = [find_levels(rows[name]) for name in names]
        for name, found in zip(names, levels):
            if target and name in (target.outcome, WAIT):
                raise InputError(
                    f'"{name}" is the outcome, so it cannot also be a covariate: the model would '
                    "be given the answer. Take it out of --covariates."
                )
            if name == "participant" or is_identifier(found, rows["participant"].nunique()):
                raise InputError(
                    f'{source}: "{name}" has so many different labels that it identifies people. '
                    "Take it out of --covariates, or group its labels."
                )
            if labels(rows[name]).isna().all():
                raise InputError(f'{source}: "{name}" is empty. Take it out of --covariates.')
    matrix = encode(rows, names, levels, source)
    if (blank := np.isnan(matrix)).any():
        columns, first = listed(np.array(names)[blank.any(0)]), int(blank.any(1).argmax())
        text = f"{blank.any(1).sum()} of {len(rows)} rows have a blank in {columns}."
        cohort = cohort.noting(Notice("blank_covariates", text, (place(rows, first, source),)))
    return replace(cohort, covariates=matrix, covariate_names=tuple(names), levels=tuple(levels))
