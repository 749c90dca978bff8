"""Which columns of a sheet hold the responses."""

import re
from collections import defaultdict
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from .cells import blanks, is_list, matches, present, share, trimmed
from .names import LIKE_FACTS, is_aside, rank, spaced, task_in
from .request import Request
from .sheet import NoResponses, Sheet, is_unnamed

_BIN = re.compile(r"(.*?) ?\b(\d+)(?: s| secs?)? (?:to )?(\d+)(?: s| secs?| seconds)?")
_FIVE_WORDS = r"(\pL+\PL+){4}\pL"


class Block(NamedTuple):
    """The columns that together hold a list, in spoken order. Time bins span some `seconds`."""

    columns: tuple[str, ...]
    stem: str
    task: str | None = None
    seconds: int = 0

    def __str__(self) -> str:
        first, last = self.columns[0], self.columns[-1]
        return f'"{first}"' if first == last else f'"{first}" to "{last}"'


def is_wordy(text: pa.StringArray) -> bool:
    """Whether cells are words, and not numbers, dates or codes."""
    text = text.filter(~matches(text, r"^\s*-?(9+|88+|0|-\d)\s*$"))
    return share(text, r"(^|[^\pL\d])\pL{2,}([^\pL\d_]|_\pL|$)") > 0.5


def is_listy(text: pa.StringArray) -> bool:
    """Whether most cells hold several responses each."""
    return share(text, r"\pL.*[,;|\n\r]\s*\S*\s*\pL|(\pL\S*\s+){2}\S*\pL") >= 0.5


def is_sex(text: pa.StringArray) -> bool:
    return len(text) > 1 and share(text, r"(?i)^\s*(f|m|(fe)?male)\s*$") == 1


def cells_of(sheet: Sheet, block: Block) -> pa.StringArray:
    return pa.concat_arrays([present(sheet[name], 500) for name in block.columns])


def _time_bins(names: list[str]) -> list[Block]:
    """Columns named for spans that follow each other, such as 0-15 s, 16-30 s."""
    series = defaultdict(list)
    for name in names:
        if (span := _BIN.fullmatch(spaced(re.sub(r"\b(4[56]) ?s?\+$", r"\1-60", name)))) and int(
            span[3]
        ) - int(span[2]) in range(9, 31):
            series[span[1]].append((int(span[2]), int(span[3]), name))
    blocks = []
    for stem, spans in series.items():
        starts, ends, columns = zip(*sorted(spans))
        if spans[1:] and all(start - end in (0, 1) for start, end in zip(starts[1:], ends)):
            blocks.append(Block(columns, stem, None, 5 * round(ends[-1] / 5)))
    return blocks


def blocks_of(names: list[str]) -> list[Block]:
    """Columns gathered into series. In Q1_1, Q1_2 the number that varies most gives the order."""
    blocks, shapes, series = _time_bins(names), defaultdict(list), defaultdict(list)
    binned = {name for block in blocks for name in block.columns}
    for name in (name for name in names if name not in binned):
        parts = (
            [name] if is_unnamed(name) else re.split(r"(\d+)(?: (?:st|nd|rd|th)\b)?", spaced(name))
        )
        shapes[tuple(parts[::2])].append(([*map(int, parts[1::2])] or [0], name))
    for texts, members in shapes.items():
        variety = [len(set(place)) for place in zip(*(numbers for numbers, _ in members))]
        at = max(range(len(variety)), key=lambda place: (variety[place], place))
        stem = " ".join(" ".join(texts).split())
        for numbers, name in members:
            series[stem, (*numbers[:at], *numbers[at + 1 :])].append((numbers[at], name))
    for (stem, _), numbered in series.items():
        order, columns = zip(*sorted(numbered, key=lambda member: member[0]))
        timed = order[1:] and all(n % 15 == 0 for n in order)
        seconds = order[-1] + order[1] * (order[0] == 0) if timed else 0
        groups = [columns] if any(order) else [(name,) for name in columns]
        blocks += [Block(group, stem, None, seconds) for group in groups]
    return sorted(blocks, key=lambda block: names.index(block.columns[0]))


def begins_with(cells: pa.StringArray, letter: str) -> bool:
    """Whether a label is one letter, and most cells begin with it."""
    return bool(re.fullmatch("[A-Za-z]", letter)) and share(cells, rf"(?i)^\W*{letter}") > 0.5


def with_tasks(sheet: Sheet, blocks: list[Block], request: Request) -> list[Block]:
    """Each with the task that its name gives. The cells must bear out a bare letter, or "jobs"."""

    def task(block: Block) -> str | None:
        if (own := task_in(block.stem, True)) in LIKE_FACTS and "fluency" not in block.stem:
            several = len(block.columns) > 4 or share(cells_of(sheet, block), _FIVE_WORDS) >= 0.5
            asked = own in request.tasks and task_in(block.stem)
            return own if several or asked else None
        lettered = len(block.stem) == 1 and is_wordy(cells := cells_of(sheet, block))
        return request.task_of(block.stem, lettered and begins_with(cells, block.stem))

    return [block._replace(task=task(block)) for block in blocks]


def _narrowed(sheet: Sheet, block: Block, request: Request) -> Block:
    """A series such as Q1, Q2 without the questions around the test."""
    cells = [
        each.filter(~blanks(each)) for each in (present(sheet[name]) for name in block.columns)
    ]
    shares = [request.share(each) for each in cells] if cells[1:] else []
    if max(shares, default=0) <= 0.5:
        return block

    def is_foreign(i: int) -> bool:
        if shares[i] > 0.1 or not len(cells[i]):
            return is_sex(cells[i])
        own, before = (blanks(sheet[block.columns[k]]) for k in (i, max(i - 1, 0)))
        full, stray = len(own) > 2 and not own.any(), bool((before & ~own).any())
        return full or stray or is_sex(cells[i]) or is_listy(cells[i]) or not is_wordy(cells[i])

    first = next((i for i, each in enumerate(shares) if each > 0.5 and not is_sex(cells[i])), 0)
    end = next(filter(is_foreign, range(first, len(cells))), None)
    kept = block._replace(columns=block.columns[first * any(map(is_foreign, range(first))) : end])
    # In another language, a column or two may fit by chance.
    text = cells_of(sheet, kept)
    return kept if (kept.columns[1:] or is_listy(text)) and request.share(text) > 0.75 else block


def find_blocks(sheet: Sheet, names: list[str], request: Request) -> list[Block]:
    """The responses: one block, or one for each task that the columns' names tell apart."""
    blocks = with_tasks(sheet, [b for b in blocks_of(names) if not is_aside(b.stem)], request)
    cells = {block: cells_of(sheet, block) for block in blocks}
    wordy = [block for block in blocks if is_wordy(cells[block])]
    empty = [block for block in blocks if not len(cells[block])]

    def by_name(among: list[Block]) -> list[Block]:
        sure = [b for b in among if b.task or rank(b.stem, "response") == 0]
        likely = [b for b in among if b.seconds or rank(b.stem, "response") is not None]
        return sure or [b if b.seconds else _narrowed(sheet, b, request) for b in likely]

    lettered = [b for b in blocks if not b.task and share(cells[b], r"\pL") > 0.2]
    found = by_name(wordy) or by_name(lettered)
    if tasks := {block.task for block in found} - {None}:
        # A task that few people were given has a column of codes, and few words.
        rare = [b for b in blocks if b.task and b.task not in tasks]
        found += [b for b in rare if share(cells[b], r"\pL{3}|^\[\]$")]
    if not found:
        keys = ("participant", "visit", "task", "speaker", "fact")
        free = [
            b for b in blocks if b.columns[1:] or all(rank(b.stem, key) is None for key in keys)
        ]
        varied = [
            b for b in free if b in wordy and len(pc.unique(cells[b])) > min(4, len(cells[b]) // 2)
        ]
        found = [_narrowed(sheet, b, request) for b in free if share(cells[b], r"\pL\pL")]
        found = [block for block in found if request.fits(cells_of(sheet, block))]
        found = [
            b for b in found if request.holds_responses(cells_of(sheet, b).to_pylist())
        ] or found
        series = [b for b in varied if len(b.columns) > 2 or is_list(sheet[b.columns[0]])]
        found = found or (series if len(series) == 1 else by_name(empty)[:1])
        if not found:
            could = " or ".join(map(str, varied[:4]))
            raise NoResponses(
                f"{sheet.source}: no column is known to hold the responses. If {could} does, name"
                " it with --response-column."
                if could
                else f"{sheet.source}: no column holds words, only counts, numbers or labels"
                f" ({sheet.listing()}). Scoring needs the responses themselves: export them, or"
                " name their column with --response-column."
            )
    distinct: list[Block] = []
    for block in found:
        if not any(block.task == b.task and _same_cells(sheet, block, b) for b in distinct):
            distinct.append(block)
    named = [block.task for block in distinct]
    if len(distinct) > 1 and (None in named or len(set(named)) < len(named)):
        a, b = [b for b in distinct if b.task is None or named.count(b.task) > 1][:1] + distinct[:1]
        b = distinct[1] if a == b else b
        raise InputError(
            f"{sheet.source}: {a} and {b} could both hold the responses, and they differ."
            " Say which with --response-column, or list there all the columns of one list."
        )
    return distinct


def _same_cells(sheet: Sheet, a: Block, b: Block) -> bool:
    return len(a.columns) == len(b.columns) and all(
        trimmed(sheet[x]).equals(trimmed(sheet[y])) for x, y in zip(a.columns, b.columns)
    )
