"""One list, from its strings to judged words."""

from typing import NamedTuple

import numpy as np

from .. import cautions, status
from ..arrays import F64, I32, U8, U16, as_int
from ..jit import inlined, kernel
from ..lexicon import FNV_PRIME, Dictionary, Lexicon
from ..model import Task
from ..parts import carve, open_part, scratch_bytes
from ..strings import count_strings
from ..words import CORRECT, FORM, OVERRIDE, SAME_ROOT, Words
from .doubts import Clues, Evidence, doubts, not_given
from .judging import MAX_SUBCATEGORIES, drop_superordinates, mark_repetitions, mask_subcategories
from .names import Names, Vocabulary, find_names, literal_names
from .onsets import length_cautions, settle_onsets
from .responses import Reading, find_responses
from .spelling import Spellings
from .tokens import LONGEST_FOLD, Folding, Tokens, tokenise

MAX_TOKENS = 5 * status.MAX_RESPONSES
FOLDED_BYTES = LONGEST_FOLD // 2 * status.MAX_LIST_BYTES + 8
NAMES_AT = scratch_bytes(Tokens, MAX_TOKENS + 1)
FOLDED_AT = NAMES_AT + scratch_bytes(Names, MAX_TOKENS + 1)
STATES_AT = FOLDED_AT + FOLDED_BYTES
READING_BYTES = STATES_AT + MAX_SUBCATEGORIES

# A reviewer's verdict on a string is 0 for none, 1 + a status, that it repeats nothing, or
# that it is no response.
DISTINCT, IGNORED = 5, 6


class Tallies(NamedTuple):
    """Scratch at STATES_AT, an item for each response."""

    lengths: I32
    marks: U16


class Batch(NamedTuple):
    """Lists of strings in Arrow's layout. `onsets`, `verdicts` and `cautions` may be empty."""

    text: U8
    string_starts: I32
    list_starts: I32
    onsets: F64  # seconds, for each string
    running: U8  # whether each list is a transcript; the last item serves for all later lists
    verdicts: U8  # for each string; empty if nobody reviewed the lists
    cautions: I32  # for each list, those that only its reader can know
    duration: float  # the tests' seconds; NaN unless stated


@inlined
def open_reading(scratch: U8) -> Reading:
    return Reading(
        scratch[FOLDED_AT:STATES_AT],
        carve(scratch, 0, Tokens, MAX_TOKENS + 1),
        carve(scratch, NAMES_AT, Names, MAX_TOKENS + 1),
    )


@kernel
def check_list(batch: Batch, first: int, last: int) -> int:
    """Whether strings `first` to `last` are inside the batch and within the limits."""
    starts = batch.string_starts
    if not 0 <= first <= last < len(starts) or starts[first] < 0 or starts[last] > len(batch.text):
        return status.BAD_ARGUMENT
    for i in range(first, last):
        if starts[i + 1] < starts[i]:
            return status.BAD_ARGUMENT
        if starts[i + 1] - starts[i] > status.MAX_RESPONSE_BYTES:
            return status.RESPONSE_TOO_LONG
    too_long = starts[last] - starts[first] > status.MAX_LIST_BYTES
    return status.LIST_TOO_LONG if too_long else status.OK


@kernel
def annotate(batch: Batch, first: int, words: Words, n: int) -> tuple[int, bool]:
    """Add onsets and verdicts. Returns the responses that remain, and whether any has a verdict."""
    previous, kept, ruled = -1, 0, False
    for i in range(n):
        item = first + words.item[i]
        verdict = batch.verdicts[item] if item < len(batch.verdicts) else 0
        ruled |= verdict != 0
        if verdict == IGNORED:
            continue
        if kept < i:
            move_response(words, i, kept)
        # Only the first response in a string starts when the string does.
        timed = item < len(batch.onsets) and item != previous
        words.item[kept], previous = item, item
        words.onset[kept] = batch.onsets[item] if timed else np.nan
        if 0 < verdict <= DISTINCT:
            words.reason[kept] = OVERRIDE
            words.status[kept] = CORRECT if verdict == DISTINCT else verdict - 1
            if verdict == DISTINCT:
                words.identity[kept] += np.uint64(i + 1) * FNV_PRIME
        kept += 1
    return kept, ruled


@kernel
def move_response(words: Words, source: int, to: int) -> None:
    words.entry[to], words.status[to] = words.entry[source], words.status[source]
    words.reason[to], words.identity[to] = words.reason[source], words.identity[source]
    words.start[to], words.end[to] = words.start[source], words.end[source]
    words.token[to] = words.token[source]


@inlined
def open_vocabulary(model: U8, task: Task) -> Vocabulary:
    dictionary = open_part(model, task.dictionary, Dictionary)
    lexicon = open_part(model, task.lexicon, Lexicon)
    clues = Clues(dictionary.fingerprints[:0], lexicon.subcategories[:0])
    if task.clues >= 0:
        clues = open_part(model, task.clues, Clues)
    return Vocabulary(lexicon, dictionary, open_part(model, task.spellings, Spellings), clues)


@kernel
def read_list(
    model: U8, task: Task, batch: Batch, row: int, scratch: U8, words: Words
) -> tuple[int, int]:
    """Fill `words` from list `row`. Returns the responses (or minus a status) and the cautions."""
    first, last = as_int(batch.list_starts[row]), as_int(batch.list_starts[row + 1])
    code = check_list(batch, first, last)
    if code != status.OK:
        return -code, 0
    found = as_int(batch.cautions[row]) if row < len(batch.cautions) else 0
    if found & cautions.NO_SCORES:
        return 0, found
    vocabulary = open_vocabulary(model, task)
    lexicon, reading = vocabulary.lexicon, open_reading(scratch)
    folded, tokens, names = reading
    running = batch.running[min(row, len(batch.running) - 1)] != 0

    folding, starts = open_part(model, task.folding, Folding), batch.string_starts[first : last + 1]
    n = tokenise(folding, batch.text, starts, running, tokens, folded)
    if n < 0:
        return -status.LIST_TOO_LONG, 0
    evidence = Evidence(vocabulary.clues, tokens, n, folded)
    if task.literal and not running:
        n = literal_names(lexicon, tokens, n, folded, names)
    else:
        n = find_names(vocabulary, tokens, n, folded, running, names)
    n = find_responses(vocabulary, reading, n, running, words)
    if n < 0:
        return -status.LIST_TOO_LONG, 0
    n, ruled = annotate(batch, first, words, n)
    if (
        last > first
        and not ruled
        and not_given(batch.text[starts[0] : starts[-1]], evidence, words, n)
    ):
        return 0, found | cautions.NOT_GIVEN
    lengths, marks = carve(scratch, STATES_AT, Tallies, status.MAX_RESPONSES)
    n, latest, timing = settle_onsets(words.onset, n, task.time_limit, lengths)
    found |= timing | length_cautions(latest, batch.duration, task.time_limit, task.trained_seconds)
    found |= cautions.UNREVIEWED if task.reviewed and len(batch.verdicts) == 0 else 0
    mark_repetitions(words, n, SAME_ROOT if lexicon.letter else FORM)
    if len(lexicon.broader):
        drop_superordinates(lexicon, words, n)
    found |= doubts(evidence, words, n, marks)
    few = count_strings(model, lexicon.subcategory_names) <= 64
    fits = mask_subcategories(lexicon, few, words, n, scratch[STATES_AT:READING_BYTES])
    return n if fits else -status.LIST_TOO_VARIED, found
