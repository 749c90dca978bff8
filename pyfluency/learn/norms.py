"""Norms for the count of correct words, fitted to one's own controls."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from pyfluency_kernels.model import Root
from pyfluency_kernels.norms import TERMS, Norms

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import NormOptions, as_code
from ..scoring.model import Model
from ..scoring.norms import codes_in, describe, people_of, performance
from ..scoring.task import TaskEngine

log = logging.getLogger("pyfluency")
FEWEST_CONTROLS = 20
AGE_BAND = 5


def with_norms(
    model: Model,
    lists: Lists,
    controls: Mapping[str, Any],
    adjust: Sequence[str],
    options: NormOptions,
) -> Root:
    """The model's parts, with norms from the lists that have the values in `controls`."""
    if unknown := set(adjust) - set(TERMS):
        raise InputError(f'Norms cannot adjust for "{min(unknown)}". Use: {", ".join(TERMS)}.')
    if options.female is not None and "sex" not in adjust:
        raise InputError("--female and --male do nothing unless --adjust has sex. Leave them out.")
    lists = controls_of(lists, controls)
    tasks = list(model.parts.tasks)
    for scoring, _, own in model.by_task(model.cautioned(lists)):
        norms = _fit(scoring, own, adjust, options)
        tasks[model.tasks.index(scoring.name)] = scoring.part._replace(norms=norms)
    return model.parts._replace(tasks=tasks)


def controls_of(lists: Lists, controls: Mapping[str, Any]) -> Lists:
    for name, value in controls.items():
        labels = codes_in(lists.column(name))
        if as_code(value) not in labels:
            found = ", ".join(sorted(set(filter(None, labels)))[:12])
            raise InputError(f'{lists.source}: no "{name}" is "{value}". Use one of: {found}.')
        lists = lists.take(np.flatnonzero(labels == as_code(value)))
    return lists


def _fit(scoring: TaskEngine, lists: Lists, terms: Sequence[str], options: NormOptions) -> Norms:
    """Least squares in which each person weighs the same, however many visits they made."""
    task = scoring.name
    counts, planned, seconds = performance(scoring, lists)
    used = np.array([term in terms for term in TERMS])
    people = people_of(lists, terms, options)
    kept = np.isfinite(counts + people[:, used].sum(axis=1)) & (seconds == planned)
    ids = lists.table["participant"].to_numpy()[kept]
    _, person, visits = np.unique(ids, return_inverse=True, return_counts=True)
    if len(visits) < FEWEST_CONTROLS:
        raise InputError(
            f"{lists.source}: only {len(visits)} controls have a readable {task} list of "
            f"{planned:g} seconds and every value to adjust for. Norms need {FEWEST_CONTROLS}. "
            "Add controls, or check their language, --duration and --adjust."
        )
    people, counts, root_weight = people[kept], counts[kept], visits[person] ** -0.5
    lowest, highest = np.floor(people.min(axis=0)), np.ceil(people.max(axis=0))
    # The oldest control's age is one person's value.
    lowest[0], highest[0] = lowest[0] // AGE_BAND * AGE_BAND, -(-highest[0] // AGE_BAND) * AGE_BAND
    varies = np.ptp(people, axis=0) > 0
    design = np.column_stack([np.ones(len(people)), people[:, varies]]) * root_weight[:, None]
    solution, squares, rank, _ = np.linalg.lstsq(design, counts * root_weight)
    if rank < design.shape[1] or squares[0] < 1e-9:
        raise InputError(
            f"{lists.source}: the controls' {task} counts or {', '.join(terms)} follow exactly "
            "from one another, so no norms can be fitted. Check those columns, or adjust for fewer."
        )
    weights, deviation = np.zeros(len(TERMS)), float(np.sqrt(squares[0] / (len(visits) - rank)))
    weights[varies] = solution[1:]
    source = f"{len(counts)} lists of {len(visits)} controls"
    text = np.frombuffer(source.encode(), np.uint8)
    norms = Norms(text, float(solution[0]), weights, lowest, highest, deviation, planned)
    log.info(f"{task}: norms from {source} ({(~kept).sum()} lists left out), {describe(norms)}.")
    return norms
