"""Norms for the count of correct words and for its change, fitted to one's own controls."""

import logging
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from pyfluency_kernels.change import Change
from pyfluency_kernels.model import Root
from pyfluency_kernels.norms import TERMS, Norms
from pyfluency_kernels.totals import Totals, letter_set

from ..cohort.demographics import with_demographics
from ..cohort.timeline import Timeline, timeline_of
from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice
from ..core.options import NormOptions, ReadOptions, ScoringOptions, as_code
from ..io.reader import read_lists
from ..scoring.model import Model, check_timed, model_to_fit
from ..scoring.norms import codes_in, describe, people_of
from ..scoring.reading import request_for
from ..scoring.scored import Scored
from ..scoring.totals import letter_bit, totals_of
from .change import FEWEST_RETESTED, fit_change

log = logging.getLogger("pyfluency")
FEWEST_CONTROLS = 20
AGE_BAND = 5


def normed(
    data: Any,
    base: Model | ScoringOptions,
    controls: Mapping[str, Any],
    adjust: Sequence[str],
    reading: ReadOptions,
    options: NormOptions,
    overrides: Any = None,
) -> tuple[Model, list[Notice]]:
    """A model with norms from the lists that have the values in `controls`.

    `overrides` go with scoring options. A model has its own.
    """
    lists = read_lists(data, request_for(reading, scoring=base))
    lists = with_demographics(lists, options, reading, [*controls])
    if not isinstance(base, Model):
        check_timed(lists.onsets is not None, base, lists.source)
    healthy = _controls_of(lists, controls)
    if not isinstance(base, Model):
        base = model_to_fit(healthy, reading.task, base, overrides)
    model = Model.from_parts(_with_norms(base, healthy, adjust, options), base.overrides)
    return model, [*lists.notices, *base.closing_notices()]


def _with_norms(model: Model, lists: Lists, adjust: Sequence[str], options: NormOptions) -> Root:
    adjust = [term for term in adjust if term != "none"]
    if unknown := set(adjust) - set(TERMS):
        raise InputError(f'Norms cannot adjust for "{min(unknown)}". Use: {", ".join(TERMS)}.')
    if options.female is not None and "sex" not in adjust:
        raise InputError("--female and --male do nothing unless --adjust has sex. Leave them out.")
    lists = model.cautioned(lists)
    pieces = [Scored.of(*own, 0, None, False) for own in model.by_task(lists)]
    timeline, engines = timeline_of(lists, options), [*map(model.engine, model.tasks)]
    totals = totals_of(pieces, engines) if sum(map(letter_bit, engines)).bit_count() > 1 else []
    fitted = {}
    for total in totals:
        with suppress(_TooFew):
            letters = letter_set(str(total.letters).lower().replace("+", ""))
            fitted[letters] = _fit(total, adjust, options), _fit_change(total, timeline)
    tasks = dict(zip(model.tasks, model.parts.tasks))
    for piece in pieces:
        own = [(key, *fits) for key, fits in fitted.items() if key & letter_bit(piece.engine)]
        tasks[piece.name] = piece.engine.part._replace(
            norms=_fit(piece, adjust, options),
            change=_fit_change(piece, timeline),
            totals=Totals._make(zip(*own)) if own else None,
        )
    return model.parts._replace(tasks=[*tasks.values()])


class _TooFew(InputError):
    """An error for a task. A set of letters that few controls were given just has no norms."""


def _fit_change(piece: Scored, timeline: Timeline) -> Change | None:
    change, name = fit_change(piece, timeline), piece.letters or piece.name
    if change:
        dates = "with" if len(change.dated) else "without"
        log.info(f"{name}: change from {change.source.tobytes().decode()}, {dates} dates.")
    else:
        log.info(f"{name}: no change, which needs {FEWEST_RETESTED} controls who came back.")
    return change


def _controls_of(lists: Lists, controls: Mapping[str, Any]) -> Lists:
    for name, value in controls.items():
        labels = codes_in(lists.column(name))
        if as_code(value) not in labels:
            found = ", ".join(sorted(set(filter(None, labels)))[:12])
            raise InputError(f'{lists.source}: no "{name}" is "{value}". Use one of: {found}.')
        lists = lists.take(np.flatnonzero(labels == as_code(value)))
    return lists


def _fit(piece: Scored, terms: Sequence[str], options: NormOptions) -> Norms:
    """Least squares in which each person weighs the same, however many visits they made."""
    task, lists, planned = piece.letters or piece.name, piece.lists, piece.planned_seconds
    counts, seconds = piece.performance
    used = np.array([term in terms for term in TERMS])
    people = people_of(lists, terms, options)
    kept = np.isfinite(counts + people[:, used].sum(axis=1)) & (seconds == planned)
    ids = lists.table["participant"].to_numpy()[kept]
    _, person, visits = np.unique(ids, return_inverse=True, return_counts=True)
    if len(visits) < FEWEST_CONTROLS:
        raise _TooFew(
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
