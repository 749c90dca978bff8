"""Brings each list's rows together and into spoken order, or says which rows are in the way."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64
from pyfluency_kernels.cautions import SIMILAR_ID

from .cells import Indices, Mask, as_numbers, as_text, mask, offsets_of, owners_of, trimmed
from .keys import changes, codes, identity
from .names import task_name
from .plan import Plan
from .prepare import rows_with_words
from .responses import Block
from .sheet import Sheet

FEWEST_COPIED = 4  # different words. A patient may well say fewer twice over.


class Grouped(NamedTuple):
    """A sheet with each list's rows together. If any had to move, `rows` says where all were."""

    sheet: Sheet
    starts: Indices
    keys: list[pa.Array]
    rows: Indices | None


def keys_of(sheet: Sheet, plan: Plan, task: str | None = None) -> list[pa.Array]:
    """The participant, visit and task of each row, the last being `task` where none is named."""
    nothing = pa.nulls(len(sheet), pa.string())
    if plan.participant:
        *sites, participant = (trimmed(sheet[name]) for name in (*plan.within, plan.participant))
        if sites:
            participant = pc.binary_join_element_wise(*sites, participant, "/")
    elif plan.layout == "long" or (len(sheet) == 1 and sheet.title):
        participant = trimmed(nothing.fill_null(sheet.title or "1"))
    else:
        participant = as_text(np.arange(1, len(sheet) + 1))
    visits = [trimmed(sheet[name]) for name in plan.visits] or [nothing]
    visit = visits[0]
    if len(visits) > 1:
        visit = pc.binary_join_element_wise(*visits, "/", null_handling="replace")
    if not plan.task:
        return [participant, visit, nothing.fill_null(task) if task else nothing]
    labels = trimmed(sheet[plan.task]).dictionary_encode()
    names = [plan.labels.get(label, task_name(label)) for label in labels.dictionary.to_pylist()]
    return [participant, visit, pa.array(names, pa.string()).take(labels.indices)]


def grouped(sheet: Sheet, plan: Plan, block: Block) -> Grouped:
    if plan.participant or plan.layout == "long":
        heads = np.flatnonzero(changes([sheet[name] for name in plan.keys], len(sheet)))
    else:
        heads = np.arange(len(sheet))
    key_columns = replace(sheet, columns={name: sheet[name] for name in plan.keys})
    keys = keys_of(key_columns.take(heads), plan, block.task)
    starts = np.append(heads, len(sheet))
    if any(key.null_count for key, name in zip(keys, (True, plan.visits, plan.task)) if name):
        kept = _without_keyless(sheet, plan, block, keys, owners_of(starts))
        if not kept.all():
            return grouped(sheet.take(kept), plan, block)
    _check_letter_case(sheet, plan, keys[0], starts)
    lists, rows = codes(identity(keys), len(heads)), None
    if len(heads) and lists[-1] + 1 < len(heads):
        owners = np.repeat(lists, np.diff(starts))
        sheet = sheet.take(rows := np.argsort(owners, kind="stable"))
        starts = offsets_of(np.bincount(owners))
        first = np.unique(lists, return_index=True)[1]
        keys = [key.take(first) for key in keys]
    return Grouped(sheet, starts, keys, rows)


def _without_keyless(
    sheet: Sheet, plan: Plan, block: Block, keys: list[pa.Array], owners: Indices
) -> Mask:
    """Which rows to keep. One with a word must say whose it is, and of which of their lists."""
    worded = rows_with_words(sheet, [block])
    no_id, no_visit, no_task = (mask(key.is_null())[owners] for key in keys)
    no_task &= plan.task is not None
    people = codes(keys[:1], len(keys[0]))[owners]
    no_visit &= np.isin(people, people[~no_visit & worded])
    for rows, what in ((no_id, "ID"), (no_visit, "visit"), (no_task, "task")):
        if (rows & worded).any() and (plan.layout == "long" or what == "ID"):
            cause = f"the row has a response but no {what}"
            raise sheet.refuse(rows & worded, cause, f"Fill in the {what}, or delete the row")
    return worded | ~(no_id | no_visit | no_task)


def _check_letter_case(sheet: Sheet, plan: Plan, ids: pa.Array, starts: Indices) -> None:
    """IDs are taken as typed, so one that is typed in two ways would split a list."""
    lower = pc.utf8_lower(ids)
    if lower.equals(ids) or pc.count_distinct(lower) == pc.count_distinct(ids):
        return
    twins = changes([ids], len(ids)) & ~changes([lower], len(ids))
    if (within := twins & np.append(twins[1:], False)).any() and plan.layout == "long":
        at = int(within.argmax())
        cause = f'the IDs "{ids[at - 1]}" and "{ids[at]}" differ only in letter case'
        raise sheet.refuse(within[owners_of(starts)], cause, "Type the ID in one way")
    folded = codes([lower], len(ids))
    spellings = np.bincount(folded[np.unique(codes([ids], len(ids)), return_index=True)[1]])
    sheet.cautions[(spellings[folded] > 1)[owners_of(starts)]] |= SIMILAR_ID


def check_copies(sheet: Sheet, starts: Indices, plan: Plan, words: pa.Array, ids: pa.Array) -> None:
    """Refuse a list of a word per row that is there two or three times over, or row by row."""
    lengths, owners = np.diff(starts), []
    for copies in (2, 3):
        whole = np.flatnonzero((lengths % copies == 0) & (lengths >= FEWEST_COPIED * copies))
        for step in (lengths[whole] // copies, 1):
            ends = starts[whole], starts[whole + 1] - 1 - step
            first, last = (mask(pc.equal(words.take(at), words.take(at + step))) for at in ends)
            for k in whole[first & last]:
                said = words[starts[k] : starts[k + 1]].to_pylist()
                once, each = said[: len(said) // copies], said[::copies]
                copied = said == once * copies or said == [w for w in each for _ in range(copies)]
                owners += [k] * (copied and len(set(said)) >= FEWEST_COPIED)
    if owners:
        raise sheet.refuse(
            np.isin(owners_of(starts), owners),
            f"the rows of participant {ids[min(owners)]} are there twice or more, as in a copy",
            f"Delete the copies, or if they are another test, {plan.as_two}",
            kind="the list's rows are there twice or more",
        )


def in_order(sheet: Sheet, starts: Indices, order: F64) -> tuple[Sheet, F64, Mask]:
    """Sort each list's rows. Also gives the sorted values, and where one equals the next."""
    same_list = np.ones(len(sheet) + 1, bool)
    same_list[starts] = False
    same_list = same_list[1:-1]
    if (same_list & ~(np.diff(order) > 0)).any():
        rows = np.lexsort((order, owners_of(starts)))
        sheet, order = sheet.take(rows), order[rows]
    return sheet, order, same_list & (np.diff(order) == 0)


def by_position(sheet: Sheet, starts: Indices, plan: Plan, block: Block, ids: pa.Array) -> Sheet:
    assert plan.position
    order = as_numbers(sheet[plan.position], strict=False)
    if np.isnan(order).any() or plan.markers:
        worded = rows_with_words(sheet, [block])
        if (unplaced := np.isnan(order) & worded).any():
            cause = f'the response has no number in "{plan.position}"'
            raise sheet.refuse(unplaced, cause, "Fill it in, or give --position-column none")
    sheet, order, tied = in_order(sheet, starts, order)
    if tied.any():
        rows = np.flatnonzero(rows_with_words(sheet, [block]))
        owners = owners_of(starts)
        tied = (np.diff(order[rows]) == 0) & (np.diff(owners[rows]) == 0)
        if tied.any():
            a, b = rows[tied.argmax() :][:2]
            raise sheet.refuse(
                np.isin(owners, owners[rows[1:][tied]]),
                f"participant {ids[owners[a]]} has two words at position {order[a]:g}",
                "Renumber them, or give --position-column none to take the rows in order. If they"
                f" are from two lists, {plan.as_two}",
                (a, b),
                "the list has two words at one position",
            )
    return sheet


def one_row_each(sheet: Sheet, starts: Indices, plan: Plan, block: Block, ids: pa.Array) -> Indices:
    """The row that holds each list. Its other rows must be blank or copies."""
    rows, owners = starts[:-1].copy(), owners_of(starts)
    worded = np.flatnonzero(rows_with_words(sheet, [block]))
    again = np.diff(owners[worded]) == 0
    differs = changes([sheet[name].take(worded) for name in block.columns], len(worded))[1:]
    if (clash := again & differs).any():
        a, b = worded[clash.argmax() :][:2]
        raise sheet.refuse(
            np.isin(owners, owners[worded[1:][clash]]),
            f"participant {ids[owners[a]]} has two different lists and no visit to tell them apart",
            f"Correct the ID, or {plan.as_two}",
            (a, b),
            "the participant has two different lists for one visit and task",
        )
    if again.any():
        words = "The same list is entered twice. Each such list is read once."
        sheet.note("entered_twice", words, *worded[again.argmax() :][:2])
    rows[owners[worded[::-1]]] = worded[::-1]
    return rows
