"""Which columns of a sheet hold the responses."""

import re
from collections import defaultdict
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..core.errors import InputError
from .cells import is_list, present, share, trimmed
from .names import ROLES, TIMES, is_aside, rank, spaced, task_in
from .request import Request
from .sheet import NoResponses, Sheet, is_unnamed

_BIN = re.compile(r"(.*?) ?\b(\d+)(?: s| secs?)? (?:to )?(\d+)(?: s| secs?| seconds)?")
_NUMBERED = re.compile(r"(.*?) ?\b(\d+)(?: (?:st|nd|rd|th)\b)? ?(\D*)")


class Block(NamedTuple):
    """The columns that together hold a list, in spoken order."""

    columns: tuple[str, ...]
    stem: str
    task: str | None = None
    binned: bool = False

    def __str__(self) -> str:
        first, last = self.columns[0], self.columns[-1]
        return f'"{first}"' if first == last else f'"{first}" to "{last}"'


def is_wordy(text: pa.StringArray) -> bool:
    """Whether cells are words, and not numbers, dates or codes."""
    text = text.filter(pc.invert(pc.match_substring_regex(text, r"^\s*-?(9+|88+|0|-\d)\s*$")))
    return share(text, r"(^|[^\pL\d])\pL{2,}([^\pL\d_]|_\pL|$)") > 0.5


def is_listy(text: pa.StringArray) -> bool:
    """Whether most cells hold several responses each."""
    return share(text, r"\pL.*[,;|\n\r]\s*\S*\s*\pL|(\pL\S*\s+){2}\S*\pL") >= 0.5


def cells_of(sheet: Sheet, block: Block) -> pa.StringArray:
    return pa.concat_arrays([present(sheet[name], 500) for name in block.columns])


def blocks_of(names: list[str]) -> list[Block]:
    """Columns gathered into series, such as word_1, word_2 or 0-15 s, 16-30 s."""
    series = defaultdict(list)
    for name in names:
        words = spaced(name)
        if is_unnamed(name):
            series[name, False].append((0, name))
        elif (span := _BIN.fullmatch(words)) and int(span[3]) - int(span[2]) in range(9, 31):
            series[span[1], True].append((int(span[2]), name))
        elif numbered := _NUMBERED.fullmatch(words):
            stem = f"{numbered[1]} {numbered[3]}".strip()
            series[stem, False].append((int(numbered[2]), name))
        else:
            series[words, False].append((0, name))
    blocks = []
    for (stem, binned), members in series.items():
        numbers, columns = zip(*sorted(members, key=lambda member: member[0]))
        binned = binned or (len(numbers) > 1 and all(n % 15 == 0 for n in numbers) and any(numbers))
        if len(columns) > 1 and not any(numbers):
            blocks += [Block((name,), stem) for name in columns]
        else:
            blocks.append(Block(columns, stem, None, binned))
    stems = {block.stem for block in blocks}
    # Only the two usual sets of letters are known from their bare names.
    letters = (
        {s for s in "fascl" if s in stems} if "f" in stems and not stems & {"b", "e"} else set()
    )
    return [
        b._replace(task=task_in(b.stem, b.stem in letters and len(letters) > 1)) for b in blocks
    ]


def find_blocks(sheet: Sheet, names: list[str], request: Request) -> list[Block]:
    """The responses: one block, or one for each task that the columns' names tell apart."""
    blocks = [block for block in blocks_of(names) if not is_aside(block.stem)]
    cells = {block: cells_of(sheet, block) for block in blocks}
    wordy = [block for block in blocks if is_wordy(cells[block])]
    empty = [block for block in blocks if not len(cells[block])]

    def by_name(among: list[Block]) -> list[Block]:
        sure = [b for b in among if b.task or rank(b.stem, "response") == 0]
        return sure or [b for b in among if b.binned or rank(b.stem, "response") is not None]

    lettered = [b for b in blocks if not b.task and share(cells[b], r"\pL") > 0.2]
    found = by_name(wordy) or by_name(lettered)
    if not found:
        roles = [role for role in ROLES if role != "date"]
        free = [b for b in wordy if all(rank(b.stem, role) is None for role in roles)]
        varied = [b for b in free if len(pc.unique(cells[b])) > min(4, len(cells[b]) // 2)]
        found = [b for b in varied if len(b.columns) > 2 or is_list(sheet[b.columns[0]])]
        if len(found) != 1:
            found = [block for block in free if request.fits(cells[block])]
        found = found or by_name(empty)[:1]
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
    tasks = [block.task for block in distinct]
    if len(distinct) > 1 and (None in tasks or len(set(tasks)) < len(tasks)):
        a, b = [b for b in distinct if b.task is None or tasks.count(b.task) > 1][:1] + distinct[:1]
        b = distinct[1] if a == b else b
        raise InputError(
            f"{sheet.source}: {a} and {b} could both hold the responses, and they differ."
            " Say which with --response-column."
        )
    return distinct


def _same_cells(sheet: Sheet, a: Block, b: Block) -> bool:
    return len(a.columns) == len(b.columns) and all(
        trimmed(sheet[x]).equals(trimmed(sheet[y])) for x, y in zip(a.columns, b.columns)
    )


def time_block(sheet: Sheet, names: list[str], block: Block) -> tuple[str, Block] | None:
    """The columns that give a time for each response, and the role that their name suggests."""
    for role in TIMES:
        for times in blocks_of(names):
            if (
                len(times.columns) == len(block.columns)
                and rank(times.stem, role) is not None
                and task_in(times.stem.partition(" ")[0]) in (None, block.task)
                and share(cells_of(sheet, times), r"^[\s\[]*-?[\d.,]") > 0.5
                and share(cells_of(sheet, times), r"\d[-/]\d+[-/]\d") < 0.5
            ):
                return role, times
    return None
