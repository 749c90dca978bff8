"""Who is speaking, and what is a transcriber's note: all that the marks between words tell."""

import numpy as np

from .. import status
from ..arrays import F64, U8, as_int
from ..jit import kernel
from ..lexicon import FNV_BASIS, entry_of, extend_key, is_word, look_up
from . import tokens as folds
from .scratch import Reading, Vocabulary
from .tagger import CLASS_BITS, EXAMINER, HESITATION, PARTICIPANT, SPEAKER, Tagger
from .tokens import Folding

COMMA, STOP, QUESTION, COLON, OPENS, CLOSES, SPACED, DASH = (1 << bit for bit in range(8))
PUNCTUATION = SPACED - 1
PAUSE = 1.5  # seconds from one word's onset to the next's
HEADING = 1  # the role of a label that is nobody's, as in "Asia: tiger"
LONGEST_LABEL, LONGEST_BRACKET = 3, 30  # tokens


@kernel
def read_gaps(
    tagger: Tagger, folding: Folding, text: U8, begin: int, onsets: F64, reading: Reading, n: int
) -> int:
    """Tag the `n` tokens of `text[begin:]`, and its end. A pause counts as a comma.

    Returns all the marks that were found, of words and of gaps.
    """
    tokens, tags, found = reading.tokens, reading.tags, 0
    for t in range(n + 1):
        gap = 0
        for at in range(tokens.end[t - 1] if t else begin, tokens.start[t] if t < n else len(text)):
            byte = text[np.uint64(at)]
            fold = folding.ascii[byte & 127]
            if byte == 32:
                gap |= SPACED
            elif byte == 63 or byte == 58:
                gap |= QUESTION if byte == 63 else COLON
            elif byte == 10 or byte == 33 or byte == 46:
                gap |= STOP | SPACED | COMMA * (byte != 46)
            elif byte == 45 or byte == 0x93 or byte == 0x94:
                gap |= DASH
            elif byte < 128 and folds.COMMA <= fold <= folds.CLOSES:
                gap |= COMMA if fold == folds.COMMA else OPENS if fold == folds.OPENS else CLOSES
        if 0 < t < n and tokens.item[t] < len(onsets):
            gap |= COMMA * (onsets[tokens.item[t]] - onsets[tokens.item[t - 1]] > PAUSE)
        tags.word[t] = look_up(tagger, tokens.key[t]) if t < n else 0
        tags.gap[t], tags.apart[t] = gap, False
        found |= as_int(tags.word[t]) >> CLASS_BITS << CLASS_BITS | gap
    return found


@kernel
def set_notes_apart(reading: Reading, n_names: int) -> None:
    """Brackets hold a note, unless all in them are members: "(points to the cat)", not "(cat)"."""
    names, tags = reading.names, reading.tags
    opened, note = -1, False
    for k in range(n_names + 1):
        t = as_int(names.first[k])
        if tags.gap[t] & CLOSES:
            if opened >= 0 and note and t - opened <= LONGEST_BRACKET:
                for inside in range(opened, t):
                    tags.apart[inside] = True
            opened = -1
        if tags.gap[t] & OPENS:
            opened, note = t, False
        if k < n_names and entry_of(names.meaning[k]) < 0 and not tags.word[t] & HESITATION:
            note |= reading.folded[reading.tokens.bounds[t]] > 57


@kernel
def is_broken(reading: Reading, t: int) -> bool:
    """Whether punctuation comes before a token, other than the stop of a short title."""
    titled = t > 0 and reading.tokens.bounds[t] - reading.tokens.bounds[t - 1] <= 3
    if (
        titled
        and reading.tags.gap[t] & PUNCTUATION == STOP
        and reading.tags.word[t - 1] & (EXAMINER | SPEAKER)
    ):
        return bool(reading.tokens.item[t] != reading.tokens.item[t - 1])
    return bool(reading.tokens.flags[t] & folds.APART or reading.tags.gap[t] & PUNCTUATION)


@kernel
def label_before(vocabulary: Vocabulary, text: U8, reading: Reading, end: int) -> tuple[int, int]:
    """The first token of a speaker's label that ends before token `end`, and its role, or 0.

    A label is a role, as in "Examiner 2:", "[Patient]" or "Nurse -"; a title and a name; or a
    name or code that opens a stretch and has a colon.
    """
    tokens, tags, first = reading.tokens, reading.tags, end - 1
    numbered = reading.folded[tokens.bounds[first]] <= 57 and not is_broken(reading, first)
    first -= first > 0 and numbered
    role, key = as_int(tags.word[first]) & (PARTICIPANT | EXAMINER), tokens.key[first]
    letters, gap = tokens.bounds[first + 1] - tokens.bounds[first], tags.gap[end]
    member = entry_of(look_up(vocabulary.lexicon, key)) >= 0 and letters > 1
    capital, opens = 65 <= text[tokens.start[first]] <= 90, is_broken(reading, first)
    if not gap & COLON:
        dashed = gap & DASH and gap & SPACED and opens and capital and not member
        return first, role if letters > 2 and (
            dashed or (tags.gap[first] & OPENS and gap & CLOSES)
        ) else 0
    for start in range(max(0, end - LONGEST_LABEL), first):
        title = tags.word[start] & (PARTICIPANT | EXAMINER | SPEAKER)
        joined = not (is_broken(reading, start + 1) or is_broken(reading, first))
        if (
            title
            and capital
            and joined
            and is_broken(reading, start)
            and 65 <= text[tokens.start[start]] <= 90
        ):
            return start, role or as_int(title) & (PARTICIPANT | EXAMINER) or SPEAKER
    named = tags.word[first] & SPEAKER or (capital and not is_word(vocabulary.dictionary, key))
    alone = opens and not member and not tags.gap[first] & COLON and gap & SPACED
    return first, role or (SPEAKER if named else HEADING * bool(capital)) * bool(alone)


@kernel
def set_others_apart(
    vocabulary: Vocabulary, text: U8, speaker: int, reading: Reading, n: int
) -> tuple[int, bool]:
    """Set apart the labels, and others' turns. Returns a status, and whether there are labels.

    The participant is the label whose key is `speaker`, unless that is 0; or else one whose role
    says so; or else the only one with no role. With none, only the labels are set apart.
    """
    tokens, tags = reading.tokens, reading.tags
    roles, unknown, several = 0, 0, False
    for deciding in range(2):
        other = False
        for end in range(1, n + 1):
            tags.apart[end - 1] |= other
            if not tags.gap[end] & (COLON | CLOSES | DASH):
                continue
            first, role = label_before(vocabulary, text, reading, end)
            if role <= HEADING:
                tags.apart[first] |= role
                continue
            whole = extend_key(FNV_BASIS, reading.folded, tokens.bounds[first], tokens.bounds[end])
            key = as_int(whole)
            if speaker:
                role = PARTICIPANT if speaker in (key, as_int(tokens.key[end - 1])) else SPEAKER
            if deciding:
                own = PARTICIPANT if roles & PARTICIPANT else roles & SPEAKER
                other = own != 0 and role != own
                for t in range(first, end):
                    tags.apart[t] = True
            elif role == SPEAKER:
                several, unknown = several or (unknown != 0 and key != unknown), key
            roles |= role
        if roles and not roles & PARTICIPANT and (several or speaker):
            return status.UNKNOWN_SPEAKER, True
        if not roles:
            break
    return status.OK, roles != 0
