"""Works out, once for a source, what each column is for."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ..core.errors import InputError
from ..core.options import LAYOUTS, ReadOptions
from .cells import is_list, is_numeric, mask, missing, present, share, trimmed
from .keys import (
    changes,
    chosen,
    count_groups,
    participant_column,
    scalar_names,
    speaker_filter,
    visit_columns,
)
from .names import is_aside, is_generic, named, rank, spaced, task_in, task_name
from .prepare import filled_down, readable, rows_with_words, spoken_by
from .request import Request
from .responses import Block, blocks_of, cells_of, find_blocks, is_listy, is_wordy, time_block
from .sheet import Sheet, is_unnamed
from .times import Clock

_SAMPLE, _SAMPLE_IDS = 50_000, 500


@dataclass
class Plan:
    """How to turn the rows of one source into lists.

    Attributes:
        layout: "long" where a list has many rows, else "wide" or "cell".
        running: Whether the response cells hold text with several responses each.
        labels: The task that each label in the task column means, where not the obvious one.
        speaker: The column that says who spoke, and its label for the participant.
        markers: Columns that are blank in the rows of other forms of a REDCap project.
        times: For each block that has times, the role that their name suggests and their columns.
        clock: How to read the times. The first rows that have any settle it.
    """

    layout: str
    blocks: list[Block]
    participant: str | None
    visits: list[str]
    task: str | None
    position: str | None
    times: dict[Block, tuple[str, Block]]
    running: bool
    markers: list[str]
    fill_down: bool
    labels: dict[str, str | None]
    speaker: tuple[str, str] | None
    options: ReadOptions
    clock: Clock | None = None

    @property
    def keys(self) -> list[str]:
        return [name for name in (self.participant, *self.visits, self.task) if name]

    @property
    def columns(self) -> list[str]:
        """Every column that has a role."""
        blocks = [*self.blocks, *(times for _, times in self.times.values())]
        cells = [name for block in blocks for name in block.columns]
        return [*self.keys, *cells, *([self.position] if self.position else [])]

    @property
    def heeded(self) -> frozenset[str]:
        roles = {role for role, _ in self.times.values()}
        acts = {
            "task_column": self.task,
            "position_column": self.position,
            "onset_column": "onset" in roles,
            "interval_column": "interval" in roles,
            "time_unit": roles,
            "layout": self.layout == self.options.layout,
            "speaker": self.speaker,
        }
        return frozenset(
            ["participant_column", "visit_column", "response_column", *filter(acts.get, acts)]
        )

    def __str__(self) -> str:
        roles = {
            "participant": self.participant,
            "visit": '" + "'.join(self.visits),
            "task": self.task,
            "order": self.position,
        }
        parts = [f'{role} "{name}"' for role, name in roles.items() if name]
        parts.append("responses " + ", ".join(map(str, self.blocks)))
        if self.clock and self.clock.kind:
            parts += [f"times {times} ({self.clock})" for _, times in self.times.values()]
        return f"{LAYOUTS[self.layout]}: {', '.join(parts)}"


def understand(whole: Sheet, request: Request) -> Plan:
    """The plan for a sheet. Raises InputError rather than choose between two readings."""
    sheet, options, tasks = whole.take(slice(_SAMPLE)), request.options, request.tasks
    names = scalar_names(sheet)
    participant = participant_column(sheet, options, names)
    if participant and len(whole) > _SAMPLE:
        # Only all of a participant's rows, wherever they lie, show what each column is for.
        ids = whole[participant].take(np.linspace(0, len(whole) - 1, _SAMPLE_IDS, dtype=np.int64))
        rows = np.flatnonzero(mask(pc.is_in(whole[participant], pc.unique(ids).drop_null())))
        if not _typed_once(sheet, participant, np.ones(_SAMPLE, bool)):
            sheet = whole.take(rows[: 5 * _SAMPLE])
            names = scalar_names(sheet)
    blocks = _blocks(sheet, request, participant)
    sheet = readable(sheet, blocks)
    worded = rows_with_words(sheet, blocks)
    fill_down = participant is not None and _typed_once(sheet, participant, worded)
    taken = {participant, *(name for block in blocks for name in block.columns)}
    names = [name for name in names if name not in taken]
    if fill_down:
        sheet = filled_down(sheet, [participant, *named(names, "visit"), *named(names, "task")])
    speaker = None
    if participant and count_groups(sheet, [participant, *named(names, "speaker")]) > count_groups(
        sheet, [participant]
    ):
        speaker = speaker_filter(sheet, options, names)
        worded &= spoken_by(sheet, speaker)
    everything, sheet = sheet, sheet.take(worded) if worded.any() else sheet

    task = _task_column(sheet, options, names, participant, tasks) if len(blocks) == 1 else None
    names = [name for name in names if name != task]
    listy = any(is_listy(cells_of(sheet, block)) for block in blocks)
    layout = _layout(sheet, options, blocks, names, [participant, task], listy)
    long = layout == "long"
    if participant is None and options.participant_column is None and not long:
        participant = _first_column_if_ids(sheet, names)
    names = [name for name in names if name != participant]
    visits = visit_columns(sheet, options, names, [participant, task], long)
    names = [name for name in names if name not in visits]
    keys = [participant, task, *visits]
    position = _position_column(sheet, options, names, keys) if long else None
    free = [name for name in sheet.names if name not in {*taken, *keys, position}]
    times = {b: found for b in blocks if (found := _times(sheet, options, free, b, layout))}

    plan = Plan(
        layout,
        blocks,
        participant,
        visits,
        task,
        position,
        times,
        (listy or layout == "cell" or blocks[0].binned) and options.layout not in ("long", "wide"),
        [
            name
            for name in names
            if re.search("_complete$|^redcap_repeat_instrument$", name)
            and worded.any()
            and not missing(sheet[name]).any()
        ],
        fill_down,
        _labels(everything, sheet, task, tasks),
        speaker,
        options,
    )
    if long:
        _check_for_hidden_lists(sheet, plan, [name for name in names if name != position])
    return plan


def _blocks(sheet: Sheet, request: Request, participant: str | None) -> list[Block]:
    options = request.options
    if given := chosen(sheet, options, "response"):
        blocks = blocks_of(given)
        named_tasks = {block.task for block in blocks} - {None}
        return blocks if len(blocks) in (1, len(named_tasks)) else [Block(tuple(given), "")]
    roles = ("visit", "task", "position", "onset", "interval")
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


def _typed_once(sheet: Sheet, participant: str, worded: np.ndarray) -> bool:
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
    labels = {name: pc.unique(present(sheet[name], _SAMPLE))[:50].to_pylist() for name in names}
    keys = [participant, *named(names, "visit")[:1]]

    def in_long_runs(name: str) -> bool:
        """Unlike a column of each word's subcategory."""
        runs = changes([sheet[key] for key in [*keys, name] if key], len(sheet)).sum()
        groups = count_groups(sheet, [*keys, name])
        return runs == groups or groups == count_groups(sheet, keys) or len(sheet) > 4 * groups

    for name in candidates:
        if any(task_in(label, True) or label in tasks for label in labels[name]):
            return name
    for name in names:
        known = sum(task_in(label) is not None for label in labels[name])
        if 2 * known > len(labels[name]):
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
        if listy and not block.binned and not options.response_column:
            raise InputError(
                f"{sheet.source}: the columns {block} each hold several responses, so they could be"
                " separate lists or parts of one. Name one of them, or all that make up one list,"
                " with --response-column."
            )
        return "cell" if block.binned or listy else "wide"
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
    """Where each row is a list, an unknown first column of distinct values names them."""
    name = sheet.names[0]
    if name in names and rank(name, "visit") is None and not missing(sheet[name]).any():
        return name if count_groups(sheet, [name]) == len(sheet) else None
    return None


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


def _times(
    sheet: Sheet, options: ReadOptions, names: list[str], block: Block, layout: str
) -> tuple[str, Block] | None:
    for role in ("onset", "interval"):
        if given := chosen(sheet, options, role):
            times = blocks_of(given)[0]
            if len(times.columns) != len(block.columns):
                raise InputError(
                    f"{sheet.source}: --{role}-column must name one column for each of {block}."
                )
            return role, times
    if options.onset_column or options.interval_column or block.binned:
        return None
    found = time_block(sheet, names, block)
    if found and layout == "cell" and is_numeric(sheet[found[1].columns[0]]):
        return None  # One number for a whole list is how long it took.
    return found


def _check_for_hidden_lists(sheet: Sheet, plan: Plan, names: list[str]) -> None:
    """Refuse to run several lists together when a column of unknown meaning tells them apart."""
    nameless = plan.participant is None and plan.options.participant_column is None
    if not nameless and (plan.position or plan.options.visit_column):
        return
    lists = count_groups(sheet, plan.keys)
    for name in names:
        parts_of_a_list = "bin|interval|quart|cluster|time|sec|half|minute|switch|onset"
        numbers_visits = spaced(name) == "time" and share(present(sheet[name]), r"^\d$") == 1
        if is_aside(name) or (re.search(parts_of_a_list, spaced(name)) and not numbers_visits):
            continue
        if (
            missing(sheet[name]).any()
            or (finer := count_groups(sheet, [*plan.keys, name])) == lists
        ):
            continue
        runs = changes([sheet[key] for key in [*plan.keys, name]], len(sheet)).sum()
        if (
            nameless
            and len(sheet) >= 2 * finer
            and (runs == finer or not plan.keys and name == sheet.names[0])
        ):
            role, whose = "participant", "participants"
        elif runs == finer and len(sheet) >= 4 * finer and finer >= 1.2 * lists:
            role, whose = "visit", "several lists of one participant"
        else:
            continue
        raise InputError(
            f'{sheet.source}: the column "{name}" may tell apart {whose}. If it does, give'
            f' --{role}-column "{name}", and if not, --{role}-column none.'
        )
