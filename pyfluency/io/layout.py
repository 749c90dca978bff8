"""Works out, once for a source, what each column is for."""

import re

import numpy as np
import pyarrow.compute as pc

from ..core.errors import InputError
from ..core.options import ReadOptions
from .accounting import check_columns, check_ids, check_splits
from .cells import as_numbers, is_list, is_numeric, missing, present, share, trimmed
from .keys import (
    changes,
    chosen,
    count_groups,
    participant_columns,
    scalar_names,
    speaker_filter,
    visit_columns,
)
from .names import LIKE_FACTS, is_aside, is_generic, named, rank, task_in, task_name
from .plan import Plan
from .prepare import filled_down, readable, rows_with_words, spoken_by
from .request import Request
from .responses import (
    Block,
    blocks_of,
    cells_of,
    find_blocks,
    is_listy,
    is_wordy,
    with_tasks,
)
from .sheet import Sheet, is_unnamed
from .timing import duration, timing

SAMPLE = 50_000  # rows
_MARKER = re.compile(r"(?i)_complete$|^complete\?|^(redcap.)?repeat.instrument$")


def understand(sample: Sheet, request: Request) -> Plan:
    """The plan for some rows. Raises InputError rather than choose between two readings."""
    sheet, options, tasks = sample, request.options, request.tasks
    names = scalar_names(sheet)
    within = participant_columns(sheet, request, names)
    participant = within.pop() if within else None
    blocks = _blocks(sheet, request, participant)
    sheet = readable(sheet, blocks)
    worded = rows_with_words(sheet, blocks)
    fill_down = participant is not None and is_typed_once(sheet, participant, worded)
    taken = {participant, *within, *(name for block in blocks for name in block.columns)}
    names = [name for name in names if name not in taken]
    if fill_down:
        sheet = filled_down(sheet, [participant, *named(names, "visit"), *named(names, "task")])
    speaker, people = None, [participant, *within]
    if count_groups(sheet, [*people, *named(names, "speaker")]) > count_groups(sheet, people):
        speaker = speaker_filter(sheet, request, names)
        worded &= spoken_by(sheet, speaker)
    everything, sheet = sheet, sheet.take(worded) if worded.any() else sheet

    task = _task_column(sheet, options, names, participant, tasks) if len(blocks) == 1 else None
    names = [name for name in names if name != task]
    listy = any(is_listy(cells_of(sheet, block)) for block in blocks)
    layout = _layout(sheet, options, blocks, names, [*people, task], listy)
    long = layout == "long"
    if participant is None and options.participant_column is None and not long:
        participant = _first_column_if_ids(sheet, names)
    names = [name for name in names if name != participant]
    visits = visit_columns(sheet, options, names, [participant, *within, task], long)
    names = [name for name in names if name not in visits]
    keys = [participant, *within, task, *visits]
    position = _position_column(sheet, options, names, keys) if long else None
    free = [name for name in sheet.names if name not in {*taken, *keys, position}]
    times, start = timing(sheet, options, free, blocks, keys, layout)
    by_word = long and times and not share(cells_of(sheet, blocks[0]), r"\S[\s_]\S")
    labels = _labels(everything, sheet, task, tasks)
    found_tasks = [block.task for block in blocks] + [task_in(sheet.tab or sheet.title or "")]
    found_tasks += map(task_name, pc.unique(present(sheet[task]))[:50].to_pylist()) if task else []

    several = listy or layout == "cell" or blocks[0].seconds > 0
    markers = [name for name in names if _MARKER.search(name) and worded.any()]
    ends = named(free, "end") if by_word and times[blocks[0]][0] == "onset" else []
    plan = Plan(
        layout=layout,
        blocks=blocks,
        participant=participant,
        visits=visits,
        task=task,
        position=position,
        times=times,
        running=several and options.layout not in ("long", "wide"),
        markers=[name for name in markers if not missing(sheet[name]).any()],
        fill_down=fill_down,
        labels=labels,
        speaker=speaker,
        request=request,
        within=within,
        tasks=[*filter(None, found_tasks)],
        start=start,
        end=ends[0] if ends else None,
        duration=duration(sheet, options, free, blocks),
        unseen=[name for name in free if name not in names and not is_list(sheet[name])],
        sample=sample,
    )
    unused = [name for name in everything.names if name not in (*plan.columns, *sheet.overflow)]
    check_columns(everything, plan, unused)
    check_ids(sheet, plan)
    if long:
        check_splits(sheet, plan, [name for name in names if name != position])
    return plan


def _blocks(sheet: Sheet, request: Request, participant: str | None) -> list[Block]:
    options = request.options
    if given := chosen(sheet, options, "response"):
        blocks = with_tasks(sheet, blocks_of(given), request)
        named_tasks = {block.task for block in blocks} - {None}
        return blocks if len(blocks) in (1, len(named_tasks)) else [Block(tuple(given), "")]
    roles = ("visit", "task", "position", "onset", "interval", "start", "participant")
    taken = {participant, *(name for role in roles for name in chosen(sheet, options, role) or ())}
    names = [name for name in sheet.names if name not in taken]
    blocks = find_blocks(sheet, names, request)
    # Words may run on under blank headings, as when only the first of their columns is named.
    after = sheet.names[sheet.names.index(blocks[-1].columns[-1]) + 1 :]
    if after and all(map(is_unnamed, after)) and participant:
        longer = blocks[-1]._replace(columns=(*blocks[-1].columns, *after))
        visits = named(sheet.names, "visit") + named(sheet.names, "task")
        if count_groups(sheet, [participant, *visits]) == len(sheet) and is_wordy(
            cells_of(sheet, Block(tuple(after), ""))
        ):
            blocks[-1] = longer
    return blocks


def is_typed_once(sheet: Sheet, participant: str, worded: np.ndarray) -> bool:
    """Whether each ID stands only in the first row of its list, as in merged cells."""
    typed = trimmed(sheet[participant]).is_valid().to_numpy(zero_copy_only=False)
    if not len(typed) or not typed[0] or (worded & ~typed).sum() <= typed.sum():
        return False
    return not (typed & ~changes([sheet[participant]], len(sheet))).any()


def _task_column(
    sheet: Sheet,
    options: ReadOptions,
    names: list[str],
    participant: str | None,
    tasks: tuple[str, ...],
) -> str | None:
    if (given := chosen(sheet, options, "task")) is not None:
        return given[0] if given else None
    candidates = named(names, "task")
    labels = {name: pc.unique(present(sheet[name], SAMPLE))[:50].to_pylist() for name in names}
    keys = [participant, *named(names, "visit")[:1]]

    def in_long_runs(name: str) -> bool:
        """Unlike a column of each word's subcategory."""
        runs = changes([sheet[key] for key in [*keys, name] if key], len(sheet)).sum()
        groups = count_groups(sheet, [*keys, name])
        return runs == groups or groups == count_groups(sheet, keys) or len(sheet) > 4 * groups

    for name in candidates:
        own = {task_in(label, True) or label in tasks for label in labels[name]} - {False}
        if own - LIKE_FACTS.keys() or (own and in_long_runs(name)):
            return name
    for name in names:
        known = [task for label in labels[name] if (task := task_in(label))]
        if 2 * len(known) > len(labels[name]) and {*known} - (LIKE_FACTS.keys() - tasks):
            return name
    for name in candidates:
        splits = count_groups(sheet, [*keys, name]) > count_groups(sheet, keys)
        if in_long_runs(name) and (splits or not tasks):
            return name
    return None


def _labels(
    everything: Sheet, worded: Sheet, task: str | None, tasks: tuple[str, ...]
) -> dict[str, str | None]:
    """A label under which nobody answers, such as "instructions", is no task. If one label is left
    and is generic, such as "fluency", the caller's task names it."""
    if task is None:
        return {}
    used = set(pc.unique(trimmed(worded[task])).to_pylist())
    labels: dict[str, str | None] = {
        label: None
        for label in pc.unique(trimmed(everything[task])).drop_null().to_pylist()
        if label not in used and not task_in(label, True) and task_name(label) not in tasks
    }
    if len(used) == len(tasks) == 1 and (label := used.pop()) and is_generic(label):
        labels[label] = tasks[0]
    return labels


def _layout(
    sheet: Sheet,
    options: ReadOptions,
    blocks: list[Block],
    names: list[str],
    keys: list[str | None],
    listy: bool,
) -> str:
    block = max(blocks, key=lambda block: len(block.columns))
    if len(block.columns) > 1:
        if listy and not block.seconds and not options.response_column:
            raise InputError(
                f"{sheet.source}: the columns {block} each hold several responses, so they could be"
                " separate lists or parts of one. Name one of them, or all that make up one list,"
                " with --response-column."
            )
        return "cell" if block.seconds or listy else "wide"
    if is_list(sheet[block.columns[0]]):
        return "cell"
    if options.layout in ("long", "cell"):
        return options.layout
    ordered = any(rank(name, role) == 0 for name in names for role in ("position", "onset"))
    repeated = count_groups(sheet, [*keys, *named(names, "visit")]) < len(sheet)
    if listy:
        return "long" if ordered and repeated else "cell"
    spaced_words = share(cells_of(sheet, block), r"\pL[\s,;]+\pL")
    timed = ordered or any(named(names, role) for role in ("time", "latency"))
    return "long" if repeated or timed or spaced_words < 0.3 else "cell"


def _first_column_if_ids(sheet: Sheet, names: list[str]) -> str | None:
    """Where each row is a list, an unknown first column of distinct codes names them."""
    name = sheet.names[0]
    if name not in names or missing(sheet[name]).any() or count_groups(sheet, [name]) < len(sheet):
        return None
    if is_aside(name) or any(rank(name, role) is not None for role in ("visit", "date", "fact")):
        return None
    rising = len(sheet) > 2 and (np.diff(as_numbers(sheet[name], strict=False)) > 0).all()
    if rising or is_unnamed(name) or share(present(sheet[name]), r"^0\d|\pL.*\d") > 0.5:
        return name
    raise InputError(
        f'{sheet.source}: the column "{name}" may hold the IDs. If it does, give'
        f' --participant-column "{name}", and if not, --participant-column none.'
    )


def _position_column(
    sheet: Sheet, options: ReadOptions, names: list[str], keys: list[str | None]
) -> str | None:
    if (given := chosen(sheet, options, "position")) is not None:
        return given[0] if given else None
    for name in named(names, "position") + named(names, "counter"):
        if rank(name, "position") == 0:
            if share(present(sheet[name]), r"^\s*\d") > 0.5 and (
                count_groups(sheet, [*keys, name]) > count_groups(sheet, keys)
            ):
                return name
        elif (
            is_numeric(sheet[name])
            and not missing(sheet[name]).any()
            and count_groups(sheet, [*keys, name]) > 0.9 * len(sheet)
        ):
            return name
    return None
