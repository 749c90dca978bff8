"""Stratified folds that never part one participant's rows."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from ..core.errors import InputError

Rows = NDArray[np.intp]


def people_per_class(person: NDArray, outcome: NDArray) -> tuple[int, int]:
    """How many participants have a positive row, and how many a negative one."""
    return len(np.unique(person[outcome == 1])), len(np.unique(person[outcome == 0]))


def assign_folds(person: NDArray, outcome: NDArray, n_folds: int, seed: int = 0) -> Rows:
    """Each row's fold, from its participant's code and its outcome (1, 0 or NaN).

    Participants are shuffled and dealt out in rounds, one to a fold: first those who change
    class, then the positive, then the negative. Within a round they go where they best even out
    each class's rows. So every fold holds both classes at about the same prevalence, without
    which each fit would lean away from its test fold and the AUC would come out too low.
    """
    if n_folds < 2:
        raise InputError(f"Cross-validation needs at least 2 folds, not {n_folds}.")
    cases, controls = people_per_class(person, outcome)
    if (fewest := min(cases, controls)) < n_folds:
        mend = f"Use --folds {fewest}, or add" if fewest >= 2 else "Add"
        raise InputError(
            f"Too few cases for {n_folds} folds: {cases} participants are positive and "
            f"{controls} negative, and each fold needs one of each. {mend} more participants."
        )
    people, code = np.unique(person, return_inverse=True)
    rows = np.column_stack([np.bincount(code, outcome == label) for label in (1, 0)])
    stratum = 2 * (rows[:, 0] == 0) + (rows[:, 1] == 0)
    # Those with few rows tend to come last, when they can fill the gaps that are left.
    jitter = np.random.default_rng(seed).uniform(1, 2, len(people))
    shuffled = np.argsort(-rows.sum(axis=1) * jitter, kind="stable")
    weights = rows.sum(axis=0)[::-1] ** 2  # The classes count alike, however rare one is.
    fold, load = np.empty(len(people), np.intp), np.zeros((n_folds, 2))
    for kind in range(4):
        own = shuffled[stratum[shuffled] == kind]
        for start in range(0, len(own), n_folds):
            dealt = own[start : start + n_folds]
            fold[dealt] = linear_sum_assignment((rows[dealt] * weights) @ load.T)[1]
            load[fold[dealt]] += rows[dealt]
    return fold[code]


def split(
    person: NDArray, outcome: NDArray, n_folds: int, seed: int = 0
) -> list[tuple[Rows, Rows]]:
    """Each fold's training and test rows. Rows with no outcome go with their participant."""
    fold = assign_folds(person, outcome, n_folds, seed)
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_folds)]


def inner_split(
    person: NDArray, outcome: NDArray, n_folds: int, seed: int = 0
) -> list[tuple[Rows, Rows]]:
    """`split` for tuning inside a fit: fewer folds are used where the cases are few."""
    cases, controls = people_per_class(person, outcome)
    if min(cases, controls) < 2:
        raise InputError(
            f"Too few cases to fit a model: {cases} of the training participants are positive "
            f"and {controls} negative, and tuning needs two of each. Add more participants."
        )
    return split(person, outcome, min(n_folds, cases, controls), seed)
