"""One reader for every input: paths, DataFrames, Arrow and plain Python."""

import difflib
import logging
import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.cautions import NOT_GIVEN

from ..core.errors import InputError
from ..core.keywords import flag
from ..core.lists import KEYS, Lists
from ..core.notices import Notice, counted, listed
from ..core.options import LAYOUTS, ReadOptions
from .assemble import assemble
from .cells import (
    as_array,
    mask,
    missing,
    present,
    trimmed,
)
from .formats import contents, files_among, is_one_list, is_workbook, paths_in
from .frames import frame_sheet
from .grids import from_columns, from_rows, grid_layout
from .keys import codes, identity
from .memory import IN_MEMORY, bare_lists, memory_sheet
from .names import is_heading, named, task_in
from .plan import Plan
from .prose import plain
from .recordings import BadRecording, not_heard
from .rejects import Rejects
from .request import Request
from .responses import begins_with
from .sampling import planned
from .sheet import NoResponses, Sheet
from .spoken import unchecked
from .text import title_of

log = logging.getLogger("pyfluency")


def read_lists(data: Any, request: Request) -> Lists:
    tasks, options = request.tasks, request.options
    if isinstance(data, Lists):
        lists = replace(data, notices=(), heeded=frozenset())
    elif (paths := paths_in(data)) is not None:
        lists = read_files(files_among(paths), request)
    elif (sheet := memory_sheet(data)) is not None:
        lists = lists_of_sheet(sheet, request)
    else:
        lists = bare_lists(data, request)
    lists = as_stated(lists, options)
    check_heeded(options, lists.heeded, lists.source)
    lists = select(lists, tasks, required=True, keep=request.keeps_others)
    if lists.layout and not isinstance(data, Lists) and lists.layout != IN_MEMORY:
        log.info("%s: %s; %s.", lists.source, counted(len(lists), "list"), lists.layout)
    return lists


def as_stated(lists: Lists, options: ReadOptions) -> Lists:
    """With what the options say of the tests: their start, length, blanks and speakers."""
    timed = lists.onsets is not None or lists.ends is not None
    if options.end is not None and timed:
        lists = replace(lists.until(options.end_seconds), heeded=lists.heeded | {"end"})
    if options.start is not None and timed:
        lists = replace(lists.since(options.start_seconds), heeded=lists.heeded | {"start"})
    if options.speaker and "speaker" not in lists.heeded:
        labelled = pc.any(
            pc.match_substring_regex(lists.responses.flatten(), r"\w\W?:(\D|$)|\pL.*\d:\d\d")
        ).as_py()
        heeded = lists.heeded | {"speaker"} if labelled else lists.heeded
        lists = replace(lists, speaker=options.speaker, heeded=heeded)
    if options.blank == "zero" and lists.cautions is not None:
        lists = replace(lists, cautions=lists.cautions & ~NOT_GIVEN)
    if options.machine_transcribed:
        lists = unchecked(lists)
    return replace(lists, duration=options.duration or lists.duration)


def check_heeded(options: ReadOptions, heeded: Collection[str], source: str) -> None:
    for name, value in vars(options).items():
        said = value is not None and str(value).casefold() != "none"
        if said and name not in (*heeded, "task", "blank", "duration", "machine_transcribed"):
            raise InputError(f"{source}: {flag(name)} has nothing to act on here. Leave it out.")


def read_table(data: Any, sheet: str | None = None) -> pa.Table:
    """Any table, from a file or a DataFrame, as columns of text that are null where blank."""
    if isinstance(data, str | os.PathLike):
        found = contents(Path(data), Request(ReadOptions(sheet=sheet)))
        if isinstance(found, Lists):
            raise InputError(f"{data}: this is a transcript. Give a table with named columns.")
        first, *others = found
        if not is_workbook(Path(data)):
            check_heeded(ReadOptions(sheet=sheet), (), str(data))
        facts = [
            each
            for each in found
            if named(each.names, "fact") and not named(each.names, "response")
        ]
        first, others = (facts[0], []) if len(facts) == 1 else (first, others)
        if others:
            names = ", ".join(str(each.title) for each in (first, *others))
            raise InputError(f"{data}: there are several sheets. Give --sheet one of: {names}.")
    else:
        first = frame_sheet(data)
    if first.overflow:
        longer = ~missing(first[first.overflow[0]], ("",))
        mend = "Put quotes around a cell that holds the separator"
        raise first.refuse(longer, "the row has more cells than the header", mend)
    return pa.table({name: trimmed(column) for name, column in first.columns.items()})


def named_task(lists: Lists, tasks: tuple[str, ...]) -> Lists:
    """Lists that name no task are of the caller's, if there is just one."""
    if len(tasks) != 1 or not lists.table["task"].null_count:
        return lists
    column = lists.table["task"].fill_null(tasks[0])
    return replace(lists, table=lists.table.set_column(KEYS.index("task"), "task", column))


def select(
    lists: Lists, tasks: tuple[str, ...], required: bool = False, keep: bool = False
) -> Lists:
    """The lists of some tasks, or with `keep` all. With `required`, there must be some."""
    if not tasks:
        return lists
    lists = named_task(lists, tasks)
    column = as_array(lists.table["task"])
    wanted = mask(pc.is_in(column, pa.array([*tasks, None], pa.string())))
    if wanted.all():
        return lists
    others = pc.unique(column.filter(~wanted)).to_pylist()
    if required and not (wanted.any() or lists.partial):
        raise no_such_task(lists.source, tasks, others)
    for label in others:
        if not task_in(label) and (
            meant := difflib.get_close_matches(label.lower(), tasks, 1, 0.8)
        ):
            raise InputError(
                f'{lists.place(column.index(label).as_py())}: "{label}" may be a slip for'
                f' "{meant[0]}". Correct it, or give that task a more distinct name.'
            )
    if required:
        lists = lists.noting(left_out_notice(int((~wanted).sum()), lists.source, others))
    return lists if keep else lists.take(np.flatnonzero(wanted))


def left_out_notice(n_lists: int, source: str, tasks: Iterable[str]) -> Notice:
    words = f"Left out {counted(n_lists, 'list')} of other tasks."
    return Notice("other_tasks", words, (f"{source}: {listed(tasks)}",))


def no_such_task(source: str, tasks: tuple[str, ...], present: Iterable[str]) -> InputError:
    return InputError(
        f"{source}: no list is of the task {' or '.join(tasks)}. The tasks here are:"
        f" {', '.join(list(present)[:20])}. Give --task one of them, or --task-column none."
    )


def plan_for(sheet: Sheet, request: Request) -> tuple[Sheet, Plan, str | None]:
    """The sheet with a row of names, its plan, and its layout if it had no such row."""
    if not sheet.columns:
        raise NoResponses(f"{sheet.source}: the table is empty. Check that it was saved in full.")
    if grid := grid_layout(sheet, request):
        sheet = (from_rows if grid == "rows" else from_columns)(sheet, request)
        request = replace(request, options=replace(request.options, layout=None))
    return sheet, planned(sheet, request), grid


def lists_of_sheet(sheet: Sheet, request: Request) -> Lists:
    (sheet, plan, grid), rejects = plan_for(sheet, request), request.rejects
    if not len(sheet) and sheet.title:
        raise NoResponses(f"{sheet.source}: there is a header but no rows. Check the export.")
    lists = assembled(sheet, plan, rejects)
    if sheet.title and len(sheet) > 2 and not len(lists.responses.flatten()) and not rejects:
        raise NoResponses(
            f"{sheet.source}: every cell of {plan.blocks[0]} is blank. Check the export, or name"
            " the column of responses with --response-column."
        )
    nameless = plan.layout == "long" and not (plan.participant or plan.options.participant_column)
    if nameless and request.looks_like_several(lists, plan.tasks):
        raise InputError(
            f"{sheet.source}: there are no IDs, and so much is said twice that this may be several"
            " people's lists. If it is, add a column of IDs, and if not, --participant-column none."
        )
    return replace(lists, layout=LAYOUTS[grid], heeded=lists.heeded | {"layout"}) if grid else lists


def assembled(sheet: Sheet, plan: Plan, rejects: Rejects | None) -> Lists:
    return assemble(sheet, plan) if rejects is None else rejects.sift(sheet, plan)


def read_files(paths: list[Path], request: Request, several: bool = False) -> Lists:
    """The lists of every task in some files. One of `several` may be rejected as a whole.

    A bad recording among others keeps its row, since those may have taken hours.
    """
    parts = []
    for path in paths:
        try:
            parts += [named_task(lists, request.tasks) for lists in _read_file(path, request)]
        except InputError as error:
            if request.rejects is not None and several:
                request.rejects.add(str(path), [(None, "")], str(error))
            elif isinstance(error, BadRecording) and (several or len(paths) > 1):
                parts.append(not_heard(path, request, error))
            else:
                raise
    if len(parts) < 2:
        return parts[0] if parts else Lists.none()
    if len({str(part.duration) for part in parts}) > 1 and not request.options.duration:
        raise InputError(
            f"{paths[0]}: the tests differ in length. Score each length apart, or give --duration."
        )
    others = f" and {counted(len(paths) - 1, 'other file')}" if len(paths) > 1 else ""
    lists = Lists.concat(parts, f"{paths[0]}{others}")
    numbers = codes(identity(lists.table.select(KEYS).columns), len(lists))
    if (again := np.flatnonzero(numbers != np.arange(len(lists)))).size:
        ends = np.cumsum([len(part) for part in parts])
        a, b = np.searchsorted(ends, [numbers[again[0]], again[0]], "right")
        raise in_both(parts[a].source, parts[b].source, lists.table["participant"][again[0]])
    layouts = Counter(part.layout for part in parts)
    return replace(lists, layout=" | ".join(layout for layout, _ in layouts.most_common(3)))


def in_both(first: str, second: str, participant: object) -> InputError:
    return InputError(
        f"{first} and {second}: participant {participant} has a list in both, and no visit to tell"
        " them apart. Add a visit column, or read one at a time (--sheet picks a sheet). Where a"
        " file's name is the ID, give each its own."
    )


def _read_file(path: Path, request: Request) -> list[Lists]:
    found = plain(path, request) if is_one_list(path, request.options) else contents(path, request)
    if isinstance(found, Lists):
        return [titled(found, request, title_of(path))]
    if len(found) > 1:
        return _read_workbook(found, request)
    lists = titled(lists_of_sheet(found[0], request), request, found[0].tab, found[0].title)
    return [replace(lists, heeded=lists.heeded | {"sheet"}) if is_workbook(path) else lists]


def _read_workbook(sheets: list[Sheet], request: Request) -> list[Lists]:
    """The lists of each sheet that has any. A sheet may be named for a task or a participant."""
    found, refusals = {}, []
    for sheet in sheets:
        try:
            found[sheet.title] = _named_by(lists_of_sheet(sheet, request), request, sheet.tab)
        except InputError as error:
            if isinstance(error, NoResponses) or not _may_hold_lists(sheet, request.options):
                refusals.append(error)
            else:
                raise
    if not found:
        raise refusals[0]
    with_ids = {
        t: lists for t, lists in found.items() if lists.table["participant"].to_pylist() != [t]
    }
    found = with_ids or found
    tasks = [
        task for lists in found.values() for task in pc.unique(lists.table["task"]).to_pylist()
    ]
    for sheet in (sheet for sheet in sheets if sheet.title not in found):
        if any(
            request.holds_responses(present(c).to_pylist(), tasks) for c in sheet.columns.values()
        ):
            raise InputError(
                f"{sheet.source}: this holds responses, but not as the other sheets do. Lay it out"
                f' alike, or leave it out with --sheet "{",".join(map(str, found))}".'
            )
    words = "A sheet that holds no participants' lists was left out."
    unread = [Notice("sheet", words, (s.source,)) for s in sheets if s.title not in found]
    return [
        replace(each, heeded=each.heeded | {"sheet"}).noting(*unread) for each in found.values()
    ]


def _may_hold_lists(sheet: Sheet, options: ReadOptions) -> bool:
    """Unlike a cover page or a codebook."""
    columns = {name.casefold() for name in sheet.names}
    wanted = options.participant_column or options.response_column
    return str(wanted).casefold() in columns if wanted else any(map(is_heading, sheet.names))


def titled(lists: Lists, request: Request, *titles: str | None) -> Lists:
    """Where nothing else names the task, the name of the sheet or file may."""
    if request.options.task_column is not None and request.task:
        return lists
    renamed = lists
    for title in titles:
        renamed = _named_by(renamed, request, title)
    if (
        len(request.tasks) != 1
        or renamed is lists
        or request.task in renamed.table["task"][:1].to_pylist()
    ):
        return renamed
    # Against the caller's task, the words must bear the name out.
    words = lists.responses.flatten()
    other = replace(
        request, options=replace(request.options, task=renamed.table["task"][0].as_py())
    )
    return (
        renamed if request.built_in() and other.fits(words) and not request.fits(words) else lists
    )


def _named_by(lists: Lists, request: Request, title: str | None) -> Lists:
    if not title or not lists.table["task"].null_count:
        return lists
    task = request.task_named(title, partial(begins_with, lists.responses.flatten()[:500]))
    return named_task(lists, (task,) if task else ())
