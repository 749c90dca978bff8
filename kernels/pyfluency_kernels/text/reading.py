"""One list, from its strings to judged words."""

from typing import NamedTuple

import numpy as np

from .. import cautions, status
from ..arrays import F64, I32, U8, as_int
from ..jit import as_index, kernel
from ..lexicon import FNV_PRIME, Masks
from ..model import Task
from ..parts import carve, open_part
from ..verdicts import DISTINCT, IGNORED, IS_ASIDE, is_doubted, verdict_on
from ..words import ASIDE, CORRECT, FORM, INTRUSION, OVERRIDE, SAME_ROOT, UNRECOGNIZED, Words
from .asides import holds_note, move_word, open_asides
from .clues import Evidence
from .doubts import doubts, not_given
from .judging import (
    any_fits,
    drop_superordinates,
    look_up_masks,
    mark_repetitions,
    mask_subcategories,
)
from .languages import settle_languages
from .names import find_names, literal_names
from .onsets import length_cautions, settle_onsets
from .responses import find_responses
from .scratch import (
    READING_BYTES,
    STATES_AT,
    Reading,
    Tallies,
    Vocabulary,
    open_reading,
    open_vocabulary,
)
from .tagger import CLASS_BITS, NOTED, SHORTHAND
from .talk import MAYBE_SPEECH, SPEECH, mark_talk, may_hold_talk
from .tokens import Folding, tokenise
from .turns import (
    CLOSES,
    COLON,
    DASH,
    part_at_dashes,
    read_gaps,
    set_notes_apart,
    set_others_apart,
    set_shorthand_apart,
)

# A `speaker` that asks for format 1's reading, in which nothing is talk.
NO_TALK = -1


class Batch(NamedTuple):
    """Lists of strings in Arrow's layout. `onsets`, `verdicts` and `cautions` may be empty."""

    text: U8
    string_starts: I32
    list_starts: I32
    onsets: F64  # seconds, for each string
    running: U8  # whether each list is a transcript; the last item serves for all later lists
    verdicts: U8  # for each byte of the text
    cautions: I32  # for each list, those that only its reader can know
    duration: float  # the tests' seconds; NaN unless stated
    speaker: int  # the key of the participant's label; 0 unless stated
    reviewed: bool  # whether lists without verdicts were reviewed too


@kernel
def check_list(batch: Batch, first: int, last: int) -> int:
    """Whether strings `first` to `last` are inside the batch and within the limits."""
    starts = batch.string_starts
    if not 0 <= first <= last < len(starts) or starts[first] < 0 or starts[last] > len(batch.text):
        return status.BAD_ARGUMENT
    shortest = longest = 0
    for i in range(np.uint64(first), np.uint64(last)):
        size = as_int(starts[i + np.uint64(1)]) - as_int(starts[i])
        shortest, longest = min(shortest, size), max(longest, size)
    if shortest < 0:
        return status.BAD_ARGUMENT
    if longest > status.MAX_RESPONSE_BYTES:
        return status.RESPONSE_TOO_LONG
    too_long = starts[last] - starts[first] > status.MAX_LIST_BYTES
    return status.LIST_TOO_LONG if too_long else status.OK


@kernel
def annotate(
    batch: Batch, first: int, words: Words, n: int, asides: Words
) -> tuple[int, int, bool]:
    """Add onsets and verdicts, and move the asides out.

    Returns the responses that remain, the asides, and whether anything has a verdict.
    """
    previous, kept, moved, ruled = -1, as_int(0), as_int(0), False
    for i in range(n):
        item = as_index(first + words.item[i])
        verdict, words.language[i] = 0, 0
        if len(batch.verdicts):
            verdict = verdict_on(batch.verdicts, words.start[i])
            verdict = verdict or verdict_on(batch.verdicts, words.end[i] - 1)
        ruled |= verdict != 0
        if verdict == IGNORED:
            continue
        # Only the first response in a string starts when the string does.
        timed = item < len(batch.onsets) and item != previous
        words.item[i], words.onset[i], previous = (
            item,
            batch.onsets[item] if timed else np.nan,
            item,
        )
        if verdict == IS_ASIDE or words.status[i] == ASIDE:
            words.entry[i], words.status[i], words.reason[i] = -1, ASIDE, 0
            move_word(words, i, asides, moved)
            moved += 1
            continue
        if 0 < verdict <= DISTINCT:
            words.reason[i] = OVERRIDE
            words.status[i] = CORRECT if verdict == DISTINCT else verdict - 1
            if verdict == DISTINCT:
                words.identity[i] += np.uint64(i + 1) * FNV_PRIME
        elif words.status[i] == INTRUSION and is_doubted(
            batch.verdicts, as_int(words.start[i]), as_int(words.end[i])
        ):
            words.entry[i], words.status[i], words.reason[i] = -1, UNRECOGNIZED, 0
        if kept < i:
            move_word(words, i, words, kept)
        kept += 1
    return kept, moved, ruled


@kernel
def read_names(
    vocabulary: Vocabulary, folding: Folding, batch: Batch, row: int, reading: Reading, n: int
) -> tuple[int, int]:
    """Group list `row`'s `n` tokens into names, and set its labels and notes apart.

    Returns the names (or minus a status), and the marks of its words: 0 if it holds no talk.
    """
    first, last = as_int(batch.list_starts[row]), as_int(batch.list_starts[row + 1])
    text, running = batch.text[: batch.string_starts[last]], is_running(batch, row)
    if running and len(vocabulary.tagger.keys):
        part_at_dashes(text, reading.tokens, n)
    n_names = find_names(vocabulary, reading, n, running)
    if len(vocabulary.tagger.keys) == 0 or not may_hold_talk(
        vocabulary, text, reading, n_names, running
    ):
        return n_names, 0
    onsets, begin = (
        batch.onsets[first : last if running else first],
        as_int(batch.string_starts[first]),
    )
    marks, code, labelled = (
        read_gaps(vocabulary.tagger, folding, text, begin, onsets, reading, n),
        0,
        False,
    )
    if marks & (COLON | CLOSES | DASH):
        code, labelled = set_others_apart(vocabulary, text, batch.speaker, reading, n)
        set_notes_apart(reading, n_names)
    if marks & SHORTHAND:
        set_shorthand_apart(vocabulary.tagger, reading, n_names)
    # A list that is ruled on throughout is in pieces, whose labels have done their work.
    ruled = verdict_on(batch.verdicts, begin) and verdict_on(batch.verdicts, len(text) - 1)
    return -code if code and not ruled else n_names, marks >> CLASS_BITS << CLASS_BITS | (
        SPEECH if running or labelled else MAYBE_SPEECH
    )


@kernel
def is_running(batch: Batch, row: int) -> bool:
    return bool(batch.running[min(row, len(batch.running) - 1)])


@kernel
def read_list(
    model: U8, task: Task, batch: Batch, row: int, scratch: U8, words: Words
) -> tuple[int, int, int]:
    """Fill `words` from list `row`. Returns its responses (or minus a status), asides, cautions."""
    first, last = as_int(batch.list_starts[row]), as_int(batch.list_starts[row + 1])
    code = check_list(batch, first, last)
    if code != status.OK:
        return -code, 0, 0
    found = as_int(batch.cautions[row]) if row < len(batch.cautions) else 0
    if found & cautions.NO_SCORES:
        return 0, 0, found
    vocabulary = open_vocabulary(model, task, batch.speaker != NO_TALK)
    lexicon, reading, running = vocabulary.lexicon, open_reading(scratch), is_running(batch, row)
    folded, tokens, names = reading[:3]

    folding, starts = open_part(model, task.folding, Folding), batch.string_starts[first : last + 1]
    n = tokenise(folding, batch.text, starts, running, tokens, folded)
    if n < 0:
        return -status.LIST_TOO_LONG, 0, 0
    evidence = Evidence(vocabulary.clues, tokens, n, folded)
    marks = as_int(0)
    if task.literal and not running:
        n = literal_names(lexicon, tokens, n, folded, names)
    else:
        n, marks = read_names(vocabulary, folding, batch, row, reading, n)
        if n < 0:
            return n, 0, 0
        if marks:
            mark_talk(vocabulary, reading, n, marks, batch.verdicts)
    n = find_responses(vocabulary, batch.text, reading, n, running, words)
    if n < 0:
        return -status.LIST_TOO_LONG, 0, 0
    asides = open_asides(scratch)
    said, n_asides, ruled = annotate(batch, first, words, n, asides)
    text = batch.text[starts[0] : starts[-1]]
    if last > first and not ruled and not_given(text, evidence, words, said):
        return 0, 0, found | cautions.NOT_GIVEN
    lengths, clues = carve(scratch, STATES_AT, Tallies, status.MAX_RESPONSES)
    n, latest, timing = settle_onsets(words.onset, said, task.time_limit, lengths)
    found |= timing | length_cautions(latest, batch.duration, task.time_limit, task.trained_seconds)
    if found & cautions.NO_SCORES:
        return 0, 0, found
    found |= cautions.UNREVIEWED if task.reviewed and not (batch.reviewed or ruled) else 0
    mark_repetitions(words, n, SAME_ROOT if lexicon.letter else FORM)
    if len(lexicon.broader):
        drop_superordinates(lexicon, words, n)
    if task.n_languages > 1:
        settle_languages(evidence, words, n, task.n_languages)
    found |= doubts(evidence, words, n, lexicon.letter != 0, task.n_languages, clues)
    if found & cautions.MACHINE_TRANSCRIBED and not any_fits(words, n):
        found |= cautions.NOT_HEARD  # Only a person can tell a score of 0 from a failure to hear.
    if task.masks >= 0:
        look_up_masks(open_part(model, task.masks, Masks).bits, words, n)
    elif not mask_subcategories(lexicon, words, n, scratch[STATES_AT:READING_BYTES]):
        return -status.LIST_TOO_VARIED, 0, 0
    cut, kept = words.start[n] if n < said else starts[-1], as_int(0)
    while kept < n_asides and asides.start[kept] < cut and not asides.onset[kept] > task.time_limit:
        if marks & NOTED and holds_note(evidence, reading, asides, kept, n):
            found |= cautions.NOTE
        kept += 1
    return n, kept, found
