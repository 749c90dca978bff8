"""Finding the names that are talk, and no responses."""

import numpy as np

from ..arrays import U8, as_int
from ..jit import as_index, inlined, kernel
from ..lexicon import (
    FILLER,
    IN_CELLS,
    KIND,
    MODIFIER,
    OUTSIDE,
    REASON_SHIFT,
    SUGGESTED,
    entry_of,
    look_up,
    sound_alike,
)
from ..verdicts import IS_ASIDE, verdict_on
from . import tagger as net
from .clues import FOREIGN, marks_of
from .scratch import Reading, Vocabulary
from .tagger import (
    CLASS_BITS,
    CLAUSE,
    FUNCTION,
    GLOSSED,
    HESITATION,
    LINKING,
    PROPER,
    REACH,
    SHORTHAND,
    Line,
    is_talk,
    shape_of,
)
from .tokens import APART, OPTIONAL
from .turns import COLON, COMMA, QUESTION, STOP

TALK = FILLER | 1 << REASON_SHIFT  # the meaning that a name takes
# How a list's strings stand to each other: as answers; as clauses; or as words of running speech.
ANSWERS, CLAUSES, WORDS = range(3)
# Among the marks of a list's words: it may hold talk; it is a transcript or has speakers' labels;
# some of them do not fit the task.
MAYBE_SPEECH, SPEECH, STRAYS = 1, 2, 4


@inlined
def is_filler(meaning: int) -> bool:
    return meaning & FILLER != 0 and entry_of(meaning) < 0


@kernel
def may_hold_talk(
    vocabulary: Vocabulary, text: U8, reading: Reading, n_names: int, running: bool
) -> bool:
    """False for most lists, and quickly: those of members, and of errors in cells of their own."""
    tokens, names = reading.tokens, reading.names
    for k in range(n_names):
        meaning, first, end = names.meaning[k], as_index(names.first[k]), names.first[k + 1]
        after = as_index(tokens.end[as_index(end - 1)])
        if tokens.flags[first] & OPTIONAL or (after < len(text) and text[after] in (58, 93)):
            return True
        if entry_of(meaning) < 0 or meaning & FILLER:
            alone = tokens.flags[first] == APART and (k + 1 == n_names or tokens.flags[end] & APART)
            if running or not alone or end > first + 1:
                return True
            if look_up(vocabulary.tagger, tokens.key[first]) & (CLAUSE | SHORTHAND):
                return True
    return running and vocabulary.lexicon.open_class != 0


@kernel
def kind_of_cells(reading: Reading, n_names: int, open_class: bool) -> int:
    """CLAUSES if a cell has a clause's word among others; WORDS if several have one alone.

    Several is two, or three where such a word may be a response. Saying "and" again counts too.
    """
    tokens, names, tags = reading.tokens, reading.names, reading.tags
    lone, clause, stray, size, link = 0, False, False, 0, np.uint64(0)
    for k in range(n_names):
        first, end, outside = names.first[k], names.first[k + 1], entry_of(names.meaning[k]) < 0
        if tokens.flags[first] & APART:
            clause, stray, size = False, False, 0
        if not tags.apart[first]:
            for t in range(first, end if outside else first + 1):
                clause |= tags.word[t] & CLAUSE != 0 and (outside or end == first + 1)
            stray |= outside and not tags.word[first] & HESITATION
            size += end - first
            if clause and stray and size > 1:
                return CLAUSES
            lone += (clause and stray) or (open_class and tokens.key[first] == link)
            link = tokens.key[first] if tags.word[first] & LINKING else link
    return WORDS if lone >= 2 + open_class else ANSWERS


@kernel
def kind_of_name(vocabulary: Vocabulary, reading: Reading, k: int, seen: bool) -> int:
    """`seen` is whether its entry may have come before."""
    meanings = reading.names.meaning
    entry = entry_of(as_int(meanings[k]))
    if entry < 0:
        alike = sound_alike(vocabulary.lexicon, reading.tokens.key[reading.names.first[k]])
        if alike and not alike & (IN_CELLS | SUGGESTED):
            return net.MEMBER
        described = meanings[k] & (MODIFIER | KIND)
        return net.DESCRIPTIVE if described else net.OTHER_WORD if meanings[k] else net.NO_WORD
    if vocabulary.lexicon.excluded[entry]:
        return net.REJECTED
    for earlier in range(k if seen else 0):
        if entry_of(meanings[earlier]) == entry:
            return net.SAID_BEFORE
    return net.MEMBER


@inlined
def put(line: Line, at: int, name: int, shape: int, word: int) -> None:
    line.name[at], line.shape[at], line.word[at] = name, shape, word % (1 << CLASS_BITS)


@kernel
def line_up(vocabulary: Vocabulary, reading: Reading, n_names: int, cells: int) -> int:
    """Write the participant's words for the network. Returns the place after the last."""
    tokens, names, tags, line = reading.tokens, reading.names, reading.tags, reading.line
    open_class, seen = vocabulary.lexicon.open_class != 0, np.uint64(0)
    at, before = REACH, net.AFTER_STOP
    for k in range(n_names + 1):
        kind, first, entry = net.EDGE, as_int(names.first[k]), -1
        if k < n_names:
            entry = entry_of(as_int(names.meaning[k]))
            bit = np.uint64(entry >= 0) << np.uint64(entry & 63)
            kind, seen = kind_of_name(vocabulary, reading, k, seen & bit != 0), seen | bit
        for t in range(first, names.first[k + 1] if k < n_names else first + 1):
            gap = tags.gap[t]
            if t == first or entry < 0:
                apart = gap & COMMA or (cells != WORDS and k < n_names and tokens.flags[t] & APART)
                stop = net.AFTER_STOP if gap & (STOP | COLON) else net.AFTER_COMMA if apart else 0
                before = max(before, net.AFTER_QUESTION if gap & QUESTION else stop)
            if tags.apart[t] or (entry < 0 and tags.word[t] & HESITATION):
                before = max(before, net.AFTER_HESITATION)
            else:
                own = net.CONTINUED if t > first and entry >= 0 else kind
                before = max(before, net.AFTER_STOP) if k == n_names else before
                put(
                    line,
                    at,
                    k if t == first and k < n_names else -1,
                    shape_of(own, before, open_class),
                    tags.word[t],
                )
                at, before = at + 1, net.NO_BREAK
    edge = shape_of(net.EDGE, net.NO_BREAK, open_class)
    for i in range(REACH):
        put(line, i, -1, edge, 0)
        put(line, at - 1 + max(i, 1), -1, edge, 0)
    return at - 1


@inlined
def is_typed_alone(reading: Reading, k: int, n_names: int) -> bool:
    """Whether a name has a cell to itself, with no word such as "no" next to take it back."""
    flags, end = reading.tokens.flags, reading.names.first[k + 1]
    followed = (
        k + 1 < n_names
        and is_filler(reading.names.meaning[k + 1])
        and reading.tags.word[end] & FUNCTION
    )
    closed = k + 1 == n_names or (flags[end] & APART and not followed)
    return bool(flags[reading.names.first[k]] & APART and closed)


@kernel
def is_clause_alone(reading: Reading, k: int, n_names: int) -> bool:
    """Whether a name has only linking words with it between punctuation, and is no question."""
    tags, t, end = reading.tags, reading.names.first[k], reading.names.first[k + 1]
    if tags.gap[end] & QUESTION or not (k + 1 == n_names or tags.gap[end] & (COMMA | STOP)):
        return False
    while t > 0 and not tags.gap[t] & (COMMA | STOP | QUESTION):
        t -= 1
        if not tags.word[t] & (LINKING | HESITATION):
            return False
    return True


@kernel
def is_judged_talk(vocabulary: Vocabulary, reading: Reading, at: int, marks: int) -> bool:
    """Whether the name at this place of the line is talk, in a list whose words have `marks`.

    Without a function word there is no talk, and without a clause no member of a category is. Nor
    is a foreign word, so that another language cannot pass for a list of nothing, nor a surname.
    """
    k = reading.line.name[at]
    first, meaning = reading.names.first[k], reading.names.meaning[k]
    word = reading.tags.word[first]
    if is_filler(meaning) or (meaning == OUTSIDE and word & CLAUSE):
        return bool(word & CLAUSE and not reading.tokens.flags[first] & OPTIONAL)
    if not marks & (FUNCTION if entry_of(meaning) < 0 or vocabulary.lexicon.open_class else CLAUSE):
        return False
    follows = (
        k > 0 and entry_of(reading.names.meaning[k - 1]) >= 0 and not reading.tokens.flags[first]
    )
    if vocabulary.lexicon.letter and follows and word & PROPER and entry_of(meaning) < 0:
        return False
    if vocabulary.lexicon.open_class and not (marks & STRAYS or word & LINKING):
        return False
    if (
        meaning == 0
        and word == 0
        and marks_of(vocabulary.clues, reading.tokens.key[first]) & FOREIGN
    ):
        return False
    return is_talk(vocabulary.tagger, reading.line, at)


@kernel
def mark_talk(
    vocabulary: Vocabulary, reading: Reading, n_names: int, marks: int, verdicts: U8
) -> None:
    """Give the meaning TALK to what is set apart and, in speech, to what the network finds.

    A reviewer's verdict comes before all else.
    """
    tokens, names, tags, line = reading.tokens, reading.names, reading.tags, reading.line
    open_class = vocabulary.lexicon.open_class != 0
    for k in range(n_names if open_class else 0):
        if entry_of(names.meaning[k]) < 0 and not tags.word[names.first[k]] & HESITATION:
            marks |= STRAYS
    cells = CLAUSES if marks & SPEECH else kind_of_cells(reading, n_names, open_class)
    typed, begun = cells == CLAUSES and not marks & SPEECH, False
    for at in range(REACH, line_up(vocabulary, reading, n_names, cells) if cells else 0):
        k = as_int(line.name[at])
        if k < 0 or verdict_on(verdicts, tokens.start[names.first[k]]):
            continue
        kept = typed and not is_filler(names.meaning[k]) and is_typed_alone(reading, k, n_names)
        # Through a gloss the network is less sure, so it may not take a plain answer away.
        if begun and tags.word[names.first[k]] & GLOSSED:
            kept |= is_clause_alone(reading, k, n_names)
        if not kept and is_judged_talk(vocabulary, reading, at, marks):
            names.meaning[k] = TALK
        begun |= entry_of(names.meaning[k]) >= 0
    for k in range(n_names):
        verdict = verdict_on(verdicts, tokens.start[names.first[k]])
        if verdict == IS_ASIDE or (tags.apart[names.first[k]] and not verdict):
            names.meaning[k] = TALK
