"""Makes a wrong guess visible: responses that a plan leaves out, and lists that it merges."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64

from ..core.errors import InputError
from .cells import Indices, as_text, mask, missing, owners_of, present, share, trimmed
from .keys import changes, codes, count_groups
from .names import LIKE_FACTS, is_aside, rank, spaced
from .plan import Plan
from .request import Request, Tasks
from .responses import Block, blocks_of, cells_of, is_wordy
from .sheet import Sheet

FEWEST_IN_A_PART = 4  # responses, for part of a list to pass for a list of its own
_OF_A_RESPONSE = "categor|cluster|corrected|clean|lemma|spell|recod|translat|example|prev|next"
_OF_A_PART = "bin|interval|quart|cluster|time|sec|half|minute|switch|onset|page"


def check_left_out(cells: Sequence[str], place: str, request: Request, found: Tasks = ()) -> None:
    if request.holds_responses([cell for cell in cells if cell.strip()], found, 1):
        raise InputError(
            f"{place}: this looks like responses, but belongs to no list. Move them into one, or"
            " delete them."
        )


def check_rows(sheet: Sheet, plan: Plan) -> None:
    """Titles and closing notes hold no responses."""
    for line, cells in sheet.outside:
        check_left_out(cells, f"{sheet.source}, {sheet.unit} {line}", plan.request, plan.tasks)


def check_columns(sheet: Sheet, plan: Plan, names: list[str]) -> None:
    """Nor do other columns, unless their names or values show that they describe the responses."""
    if plan.options.response_column is not None:
        return
    for block in blocks_of(names):
        cells = cells_of(sheet, block)
        described = is_aside(block.stem) or re.search(_OF_A_RESPONSE, block.stem)
        fact = len(block.columns) == 1 and re.fullmatch("|".join(LIKE_FACTS.values()), block.stem)
        if described or fact or not is_wordy(cells) or _restates(sheet, plan, block):
            continue
        texts = cells.to_pylist()
        # A fact such as a town is given for everyone, and repeats.
        fewest = 3 if len(set(texts)) < len(texts) >= 0.8 * min(len(sheet), 500) else 1
        if plan.request.holds_responses(texts, plan.tasks, fewest) or _echoes(sheet, plan, texts):
            pair = plan.blocks[0].columns, block.columns
            longer, both = max(pair, key=len), ""
            if plan.layout != "long" or len(longer) > 1:
                whole = [name for name in sheet.names if name in sum(pair, ())]
                both = f', or both as one list: "{",".join(whole)}"'
            raise InputError(
                f"{sheet.source}: {plan.blocks[0]} and {block} could both hold responses. Say which"
                f' with --response-column, such as "{",".join(longer)}"{both}.'
            )


def _restates(sheet: Sheet, plan: Plan, block: Block) -> bool:
    """Whether a column gives each response again, or puts it in one of a few classes."""
    own = plan.blocks[0]
    if len(block.columns) != len(own.columns):
        return False
    said, other = (pc.utf8_lower(trimmed(sheet[b.columns[0]][:2000])) for b in (own, block))
    if (other.is_valid().to_numpy(False) & missing(said)).mean() > 0.1:
        return False
    same = mask(pc.equal(said, other)).sum()
    classes = plan.layout == "long" and 2 * len(pc.unique(other)) <= len(pc.unique(said))
    return bool(classes or 2 * same > len(other) - other.null_count)


def _echoes(sheet: Sheet, plan: Plan, texts: list[str]) -> bool:
    """With no built-in lexicon: whether most of some cells' words are among the responses."""
    if plan.request.built_in(plan.tasks):
        return False
    said = " ".join(cells_of(sheet, plan.blocks[0]).to_pylist())
    words, read = (set(re.findall(r"[^\W\d]{3,}", t.casefold())) for t in (" ".join(texts), said))
    return 2 * len(words & read) >= len(words) > 1


def check_ids(sheet: Sheet, plan: Plan) -> None:
    """In a table of words, a column that is only named like an ID must also act like one."""
    name = plan.participant
    if name is None or plan.layout != "long" or plan.options.participant_column:
        return
    lists = count_groups(sheet, plan.keys)
    runs = changes([sheet[key] for key in plan.keys], len(sheet)).sum()
    weak = rank(name, "participant") not in (0, 1) and not plan.position
    if lists == len(sheet) > FEWEST_IN_A_PART or (weak and runs > 1.5 * lists):
        raise InputError(
            f'{sheet.source}: the column "{name}" changes from word to word, so it may not hold'
            f' IDs. Name the column that does with --participant-column, even if it is "{name}",'
            " or give --participant-column none."
        )


def check_splits(sheet: Sheet, plan: Plan, names: list[str]) -> None:
    """Refuse to run several lists together when a column of unknown meaning tells them apart."""
    nameless = plan.participant is None and plan.options.participant_column is None
    if not nameless and (plan.position or plan.is_one_visit):
        return
    lists = codes([trimmed(sheet[key]) for key in plan.keys], len(sheet))
    for name in names:
        numbers_visits = spaced(name) == "time" and share(present(sheet[name]), r"^\d$") == 1
        of_a_word = is_aside(name) and not re.search("examiner|rater|tester", spaced(name))
        of_a_part = re.search(_OF_A_PART, spaced(name)) and not numbers_visits
        if of_a_word or of_a_part or missing(sheet[name]).any():
            continue
        parts = codes([pa.array(lists), as_text(sheet[name])], len(sheet))
        sizes, owners = np.bincount(parts), lists[np.unique(parts, return_index=True)[1]]
        sizes, split = sizes[np.bincount(owners)[owners] > 1], parts.max(initial=0) + 1
        in_runs = (np.diff(parts) != 0).sum() + 1 == split
        if not len(sizes):
            continue
        if nameless and sizes.mean() >= 2 and (in_runs or not plan.keys and name == sheet.names[0]):
            option = "--participant-column"
            mend = f'participants. If it does, give {option} "{name}", and if not, {option} none'
        elif in_runs and np.median(sizes) >= FEWEST_IN_A_PART:
            visits = ",".join([*plan.visits, name])
            people = f' If different people, --participant-column "{name},{plan.participant}".'
            mend = (
                f"lists with one ID.{people if plan.participant else ''} If visits,"
                f' --visit-column "{visits}".'
                f" If neither, {plan.as_one}"
            )
        else:
            continue
        raise InputError(f'{sheet.source}: the column "{name}" may tell apart {mend}.')


def check_stretches(sheet: Sheet, plan: Plan, starts: Indices, rows: Indices | None) -> None:
    """Two long stretches of rows with others' between them are two lists, unless numbered."""
    if rows is None or plan.position or plan.times or plan.is_one_visit:
        return
    heads = np.union1d(starts, np.flatnonzero(np.diff(rows) != 1) + 1)
    lists = np.searchsorted(starts, heads[:-1], "right") - 1
    short = np.bincount(lists, np.diff(heads) <= FEWEST_IN_A_PART)
    if (parted := (np.bincount(lists) > 1) & (short == 0)).any():
        first, second = heads[:-1][lists == parted.argmax()][:2]
        raise sheet.refuse(
            parted[owners_of(starts)],
            "two separate stretches of rows have one ID, and may be two lists",
            f"If they are, {plan.as_two}. If not, give {plan.as_one}",
            (first, second),
        )


def check_restarts(sheet: Sheet, plan: Plan, starts: Indices, onsets: F64) -> None:
    """So are rows whose clock starts again and runs on from there."""
    n = FEWEST_IN_A_PART
    if plan.layout != "long" or plan.position or plan.is_one_visit or len(onsets) < 2 * n:
        return
    drops = np.flatnonzero(onsets[n : 1 - n] < onsets[n - 1 : -n] / 4) + n
    drops = drops[~np.isin(drops, starts)]
    owners = np.searchsorted(starts, drops, "right") - 1
    steps = np.diff(onsets[drops[:, None] + np.arange(-n, n)])
    anew = (drops - n >= starts[owners]) & (drops + n <= starts[owners + 1])
    anew &= ((steps > 0).sum(1) == 2 * n - 2) & (onsets[drops + 2] < onsets[drops - 2])
    if anew.any():
        raise sheet.refuse(
            np.isin(owners_of(starts), owners[anew]),
            "the times start again here, as in a second list with the same ID",
            f"If it is one, {plan.as_two}. If not, give {plan.as_one}",
            (drops[anew][0],),
        )
