"""Who is speaking, and what is a transcriber's note: all that the marks between words tell."""

import numpy as np

from .. import status
from ..arrays import F64, U8, as_int
from ..jit import inlined, kernel
from ..lexicon import FNV_BASIS, entry_of, extend_key, is_word, look_up
from . import tokens as folds
from .scratch import Reading, Vocabulary
from .tagger import (
    CLASS_BITS,
    EXAMINER,
    HESITATION,
    KNOWN,
    PARTICIPANT,
    PROPER,
    SHORTHAND,
    SPEAKER,
    Tagger,
)
from .tokens import Folding, Tokens

COMMA, STOP, QUESTION, COLON, OPENS, CLOSES, SPACED, DASH = (1 << bit for bit in range(8))
PUNCTUATION = SPACED - 1
PAUSE = 1.5  # seconds from one word's onset to the next's
HEADING = 1  # the role of a label that is nobody's, as in "Asia: tiger"
LONGEST_LABEL, LONGEST_BRACKET = 3, 30  # tokens


@inlined
def is_shouted_role(text: U8, reading: Reading, t: int) -> bool:
    if not reading.tags.word[t] & (PARTICIPANT | EXAMINER):
        return False
    last = reading.tokens.end[t] - 1
    return bool(last > reading.tokens.start[t] + 1 and 65 <= text[last] <= 90)


@kernel
def read_gaps(
    tagger: Tagger, folding: Folding, text: U8, begin: int, onsets: F64, reading: Reading, n: int
) -> int:
    """Tag the `n` tokens of `text[begin:]`, and its end. A pause counts as a comma.

    Returns all the marks that were found, of words and of gaps. "EXAMINER" counts as a colon,
    and a slash as shorthand.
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
        found |= COLON * is_shouted_role(text, reading, t)
        found |= SHORTHAND * (0 < t < n and text[tokens.start[t] - 1] == 47)
        found |= as_int(tags.word[t]) >> CLASS_BITS << CLASS_BITS | gap
    return found


@kernel
def set_notes_apart(reading: Reading, n_names: int) -> None:
    """Brackets hold a note or a gloss: "(points to the cat)", "kiwi (bird)", not "dog, (cat)"."""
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
            beside = k > 0 and reading.tokens.item[t] == reading.tokens.item[t - 1]
            opened = t
            note = (
                beside and not tags.gap[t] & (COMMA | STOP) and entry_of(names.meaning[k - 1]) >= 0
            )
        if k < n_names and entry_of(names.meaning[k]) < 0 and not tags.word[t] & HESITATION:
            note |= not is_number(reading, t)


@inlined
def is_number(reading: Reading, t: int) -> bool:
    return bool(reading.folded[reading.tokens.bounds[t]] <= 57)


@inlined
def is_capital(text: U8, at: int) -> bool:
    return bool(65 <= text[at] <= 90)


@kernel
def part_at_dashes(text: U8, tokens: Tokens, n: int) -> None:
    """No name spans a mark that has a space on either side: "tiger - shark"."""
    for t in range(1, n):
        end, start = tokens.end[t - 1], tokens.start[t]
        if start - end > 2 and text[end] == text[start - 1] == 32 != text[end + 1]:
            tokens.flags[t] |= folds.APART


@kernel
def set_shorthand_apart(tagger: Tagger, reading: Reading, n_names: int) -> None:
    """Such as "DK", "D/K" and "15 sec". A member is shorthand only after a number."""
    tokens, names, tags = reading.tokens, reading.names, reading.tags
    for k in range(n_names):
        t = as_int(names.first[k])
        follows = t > 0 and not tokens.flags[t] & folds.APART
        if tags.word[t] & SHORTHAND:
            tags.apart[t] |= entry_of(names.meaning[k]) < 0 or (
                follows and is_number(reading, t - 1)
            )
        elif t > 0 and tokens.bounds[t + 1] - tokens.bounds[t - 1] == 2:
            both = extend_key(FNV_BASIS, reading.folded, tokens.bounds[t - 1], tokens.bounds[t + 1])
            if tokens.start[t] - tokens.end[t - 1] == 1 and look_up(tagger, both) & SHORTHAND:
                tags.apart[t - 1] = tags.apart[t] = True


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


@inlined
def is_time(reading: Reading, t: int, n: int) -> bool:
    """Whether token `t` follows the colon of a time, as in 0:05."""
    inside = 0 < t < n and reading.tags.gap[t] == COLON
    return inside and is_number(reading, t) and is_number(reading, t - 1)


@kernel
def has_colon(reading: Reading, end: int, n: int) -> bool:
    """Whether a colon comes before token `end`, or after a bracket there: "Patient (laughs):"."""
    gaps = reading.tags.gap
    bracketed = gaps[end] & (OPENS | COLON) == OPENS
    for t in range(end + 1, min(n, end + 2 * LONGEST_LABEL) + 1 if bracketed else 0):
        if gaps[t] & CLOSES:
            return bool(gaps[t] & COLON and not gaps[end] & (COMMA | STOP))
    return bool(gaps[end] & COLON and not is_time(reading, end, n))


@kernel
def label_before(
    vocabulary: Vocabulary, text: U8, reading: Reading, end: int, n: int
) -> tuple[int, int]:
    """The first token of a speaker's label that ends before token `end`, and its role, or 0.

    A label is a role, as in "Examiner 2:", "[Patient]", "Nurse -", "EXAMINER" or "Speaker 1 0:05";
    a title and a name; or a name or code that opens a stretch and has a colon.
    """
    tokens, tags, first = reading.tokens, reading.tags, end - 1
    numbered = first > 0 and is_number(reading, first) and not is_broken(reading, first)
    first -= numbered
    role, key = as_int(tags.word[first]) & (PARTICIPANT | EXAMINER), tokens.key[first]
    letters, gap = tokens.bounds[first + 1] - tokens.bounds[first], tags.gap[end]
    member = entry_of(look_up(vocabulary.lexicon, key)) >= 0 and letters > 1
    capital, opens = is_capital(text, tokens.start[first]), is_broken(reading, first)
    named = tags.word[first] & SPEAKER
    if not has_colon(reading, end, n):
        plain = opens and capital and letters > 2 and (numbered or not member)
        if plain and is_time(reading, end + 1, n) and not gap & COLON:
            return first, role or as_int(named)
        shouted = is_capital(text, tokens.end[first] - 1) and (end == n or is_broken(reading, end))
        marked = plain and (shouted or gap & DASH and gap & SPACED)
        return first, role * bool(
            marked or letters > 2 and tags.gap[first] & OPENS and gap & CLOSES
        )
    start = first
    for t in range(first - 1, max(0, end - LONGEST_LABEL) - 1, -1):
        title = as_int(tags.word[t]) & (PARTICIPANT | EXAMINER | SPEAKER)
        if is_broken(reading, t + 1):
            break
        if title and capital and is_broken(reading, t) and is_capital(text, tokens.start[t]):
            start, role = t, role or title & (PARTICIPANT | EXAMINER) or SPEAKER
    if tags.gap[start] & OPENS and not gap & CLOSES and role != PARTICIPANT:
        return start, 0  # "(Examiner: go on)" is a note, and begins no turn.
    spaced = gap & SPACED or (end < n and tokens.item[end] != tokens.item[first])
    free = not member or (named and vocabulary.lexicon.open_class)
    if role or not (opens and free and not tags.gap[first] & COLON and spaced):
        return start, role
    named |= capital and not is_word(vocabulary.dictionary, key)
    return first, SPEAKER if named else HEADING * capital


@kernel
def field_end(vocabulary: Vocabulary, text: U8, reading: Reading, start: int, n: int) -> int:
    """Where the code or name ends that fills in a form's field, as in "Examiner: JB"; or 0."""
    tokens, tags = reading.tokens, reading.tags
    for t in range(start, min(n, start + LONGEST_LABEL)):
        last, known = tokens.end[t] - 1, tags.word[t]
        coded = text[last] <= 57 or is_capital(text, last) and not known & KNOWN
        named = is_capital(text, tokens.start[t]) and known & (PROPER | SPEAKER | EXAMINER)
        if not (coded or named) or entry_of(look_up(vocabulary.lexicon, tokens.key[t])) >= 0:
            break
        if t + 1 == n or is_broken(reading, t + 1):
            return 0 if tags.gap[t + 1] & COLON else t + 1
    return 0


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
        other = begun = False
        for end in range(1, n + 1):
            tags.apart[end - 1] |= other
            labelled = tags.gap[end] & (COLON | OPENS | CLOSES | DASH) or is_time(
                reading, end + 1, n
            )
            if not (labelled or is_shouted_role(text, reading, end - 1)):
                continue
            first, role = label_before(vocabulary, text, reading, end, n)
            if not role:
                continue
            field = (
                0
                if begun or not tags.gap[end] & COLON
                else field_end(vocabulary, text, reading, end, n)
            )
            for t in range(first, max(end, field)):
                tags.apart[t] = True
            whole = extend_key(FNV_BASIS, reading.folded, tokens.bounds[first], tokens.bounds[end])
            key = as_int(whole)
            chosen = speaker != 0 and speaker in (key, as_int(tokens.key[end - 1]))
            if field or (role == HEADING and not chosen):
                continue
            role, begun = PARTICIPANT if chosen else SPEAKER if speaker else role, True
            if deciding:
                own = PARTICIPANT if roles & PARTICIPANT else roles & SPEAKER
                other = own != 0 and role != own
            elif role == SPEAKER:
                several, unknown = several or (unknown != 0 and key != unknown), key
            roles |= role
        if roles and not roles & PARTICIPANT and (several or speaker):
            return status.UNKNOWN_SPEAKER, True
        if not roles:
            break
    return status.OK, roles != 0
