"""The plan for a long table: made from a sample, and revised where other rows show more."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .cells import Mask, is_list, mask, missing, trimmed
from .keys import changes, participant_columns, scalar_names
from .layout import SAMPLE, is_typed_once, understand
from .names import rank
from .plan import Plan, Trait
from .prepare import filled_down
from .request import Request
from .sheet import Sheet, stack
from .times import time_values
from .timing import TEST_LENGTHS

SAMPLE_IDS = 500
_MOST_SPEAKERS = 10


def planned(whole: Sheet, request: Request) -> Plan:
    if len(whole) <= SAMPLE:
        return understand(whole, request)
    sample = whole.take(slice(SAMPLE))
    for name in participant_columns(sample, request, scalar_names(sample))[-1:]:
        if not is_typed_once(sample, name, np.ones(SAMPLE, bool)):
            # Only all of a participant's rows, wherever they lie, show what each column is for.
            ids = whole[name].take(np.linspace(0, len(whole) - 1, SAMPLE_IDS, dtype=np.int64))
            sample = whole.take(np.flatnonzero(_among(whole[name], ids))[: 5 * SAMPLE])
    return revised(understand(sample, request), whole)


def revised(plan: Plan, sheet: Sheet) -> Plan:
    """The same plan, unless these further rows of its source are to be read in another way."""
    if not plan.traits:
        plan.traits.update(traits(plan, plan.sample))
    new = {trait: row for trait, row in traits(plan, sheet).items() if trait not in plan.traits}
    if not new:
        return plan
    both = [filled_down(s, plan.keys) if plan.fill_down else s for s in (plan.sample, sheet)]
    earlier, later = (_owners(plan, each) for each in both)
    whose = later.take([*new.values()])
    sample = stack([both[0].take(~_among(earlier, whose)), both[1].take(_among(later, whose))])
    other = replace(understand(sample, plan.request), fill_down=plan.fill_down)
    if other.reading == plan.reading:
        plan.traits.update(new)
        return plan
    return replace(other, traits={*plan.traits, *new})


def traits(plan: Plan, sheet: Sheet) -> dict[Trait, int]:
    """What could give a role to each column that has none, and the first row that shows it."""
    found, roles = dict[Trait, int](), set(plan.columns)
    names = [name for name in sheet.names if name not in roles and not is_list(sheet[name])]
    if not names or not len(sheet):
        return found
    within = ~changes([sheet[key] for key in plan.keys], len(sheet))
    for name in names:
        for trait, rows in _signs(name, sheet[name], within):
            if rows.any():
                found[name, trait] = int(rows.argmax())
    return found


def _signs(name: str, column: pa.Array, within: Mask) -> Iterable[tuple[object, Mask]]:
    opening = ~missing(column[:1])
    yield "filled", opening if opening.any() else ~missing(column)
    yield "varies", within & changes([column], len(column))
    if rank(name, "speaker") is not None:
        for label in pc.unique(labels := trimmed(column)).drop_null()[:_MOST_SPEAKERS]:
            yield label.as_py(), mask(pc.equal(labels, label))
    if rank(name, "duration") is not None:
        seconds = time_values(column, None)
        yield from ((length, seconds == length) for length in TEST_LENGTHS)


def _owners(plan: Plan, sheet: Sheet) -> pa.Array:
    return trimmed(sheet[plan.participant]) if plan.participant else pa.array(sheet.lines)


def _among(column: pa.Array, values: pa.Array) -> Mask:
    return mask(pc.is_in(column, pc.unique(values).drop_null()))
