"""Grouping names into responses: an entry with the words that describe it, or a stray phrase."""

import numpy as np

from ..arrays import U8, as_int
from ..jit import as_index, inlined, kernel
from ..lexicon import (
    FNV_BASIS,
    FNV_PRIME,
    IN_CELLS,
    KIND,
    MODIFIER,
    SUGGESTED,
    Lexicon,
    entry_of,
    extend_key,
    is_word,
    look_up,
    reason_of,
    sound_alike,
)
from ..status import MAX_RESPONSES
from ..words import (
    ASIDE,
    COMPOUND,
    CORRECT,
    FIRST_WORD,
    INTRUSION,
    KIND_OF,
    MODIFIED,
    PROPER_NOUN,
    SOUND_ALIKE,
    SPELLING,
    UNRECOGNIZED,
    WRONG_LETTER,
    Words,
)
from .scratch import Names, Reading, Vocabulary
from .strangers import is_mere_modifier
from .tagger import PROPER
from .talk import TALK, is_filler
from .tokens import APART

LONGEST_PHRASE = 3  # names that one cell may spend on one response


@kernel
def phrase_end(names: Names, flags: U8, start: int, n: int) -> int:
    """Where the names from `start` meet a filler or punctuation."""
    end = start + 1
    while end < n and not (flags[names.first[end]] & APART or is_filler(names.meaning[end])):
        end += 1
    return end


@kernel
def head_of_cell(names: Names, start: int, end: int, compounds: bool) -> int:
    """For a short phrase typed as a response: the name that says what it is.

    Returns `end` if no name is an entry, and -1 if the phrase is several responses.
    """
    head, n_entries = end, 0
    for k in range(start, end):
        meaning = names.meaning[k]
        if entry_of(meaning) >= 0:
            head = k
            n_entries += k == end - 1 or not meaning & (MODIFIER | KIND)
    if compounds:
        return head if n_entries <= 2 else -1
    return head if head >= end - 1 and n_entries <= 1 else -1


@inlined
def head_of_running(names: Names, start: int, end: int) -> int:
    """In running text: the entry that words like "big" and "red" lead up to, or else `start`."""
    for k in range(start, min(end, start + LONGEST_PHRASE + 1)):
        if entry_of(names.meaning[k]) >= 0:
            return k
        if not names.meaning[k] & (MODIFIER | KIND):
            break
    return start


@kernel
def key_of_names(reading: Reading, start: int, end: int) -> np.uint64:
    bounds, first = reading.tokens.bounds, reading.names.first
    return extend_key(FNV_BASIS, reading.folded, bounds[first[start]], bounds[first[end]])


@kernel
def head_of_phrase(
    vocabulary: Vocabulary, reading: Reading, start: int, end: int, running: bool, n_names: int
) -> int:
    """`head_of_cell`, where a letter task's first word decides and a "dog house" is no dog.

    In running text, only two other words between punctuation are one response ("pine tree").
    """
    lexicon, meaning = vocabulary.lexicon, reading.names.meaning[start]
    if running:
        flags, first = reading.tokens.flags, reading.names.first
        closed = flags[first[start]] & APART and (end == n_names or flags[first[end]] & APART)
        strays = entry_of(max(meaning, reading.names.meaning[end - 1])) < 0 and end == start + 2
        return (
            end
            if closed and strays and end - start < n_names and len(vocabulary.tagger.keys)
            else -1
        )
    if lexicon.letter:
        return start if entry_of(meaning) >= 0 else end
    described = meaning & (MODIFIER | KIND)
    if not described and is_word(vocabulary.dictionary, key_of_names(reading, start, end)):
        return end
    return head_of_cell(reading.names, start, end, lexicon.compounds != 0)


@kernel
def describe(
    lexicon: Lexicon, reading: Reading, start: int, head: int, end: int
) -> tuple[np.uint64, bool]:
    """The kind that the names around `head` make of it (0 if none), and whether all are words."""
    kind, known, meanings = np.uint64(0), True, reading.names.meaning
    entry = entry_of(as_int(meanings[head])) if head < end else -1
    for k in range(start, end):
        known &= meanings[k] != 0
        if k != head and not is_mere_modifier(lexicon, as_int(meanings[k]), entry):
            kind += key_of_names(reading, k, k + 1)
    return kind, known


@kernel
def is_full_name(
    vocabulary: Vocabulary, text: U8, reading: Reading, start: int, running: bool
) -> bool:
    """Under a letter, whether a word and the next are one proper name: "Frank Sinatra"."""
    tokens, first, second = (
        reading.tokens,
        reading.names.first[start],
        reading.names.first[start + 1],
    )
    if len(vocabulary.tagger.keys) == 0 or entry_of(reading.names.meaning[start + 1]) >= 0:
        return False
    if 65 <= text[tokens.start[first]] <= 90 and 65 <= text[tokens.start[second]] <= 90:
        if reading.names.meaning[start + 1] == 0:
            return True
    elif running:
        return False
    return look_up(vocabulary.tagger, tokens.key[second]) & PROPER != 0


@kernel
def talk_end(reading: Reading, start: int, n_names: int, running: bool) -> int:
    """Where the aside that takes in name `start` ends; `start` if its clause is mere fillers."""
    names, flags, end, talk = reading.names, reading.tokens.flags, start, False
    for k in range(start, n_names):
        if k > start and flags[names.first[k]] & APART:
            items = reading.tokens.item[names.first[k]], reading.tokens.item[names.first[start]]
            if end == start or not (running or items[0] == items[1]):
                break
            talk = False
        if not is_filler(names.meaning[k]):
            break
        talk |= names.meaning[k] == TALK
        end = k + 1 if talk else end
    return end


@kernel
def response_at(
    vocabulary: Vocabulary, text: U8, reading: Reading, start: int, n_names: int, running: bool
) -> tuple[int, int, bool]:
    """The head and end of the response that name `start` opens, and whether it is a full name.

    The head is the end if no name in it is an entry.
    """
    names, flags, head = reading.names, reading.tokens.flags, as_int(-1)
    end = phrase_end(names, flags, start, min(n_names, start + LONGEST_PHRASE + 1))
    opens = start == 0 or flags[names.first[start]] & APART or is_filler(names.meaning[start - 1])
    if opens and 1 < end - start <= LONGEST_PHRASE:
        head = head_of_phrase(vocabulary, reading, start, end, running, n_names)
    lettered = vocabulary.lexicon.letter and start + 1 < end and entry_of(names.meaning[start]) >= 0
    if lettered and is_full_name(vocabulary, text, reading, start, running):
        return start, end if head >= 0 else start + 2, True
    if head >= 0:
        return head, end, False
    head = head_of_running(names, start, end)
    return head, head + 1, False


@kernel
def judge_stranger(
    lexicon: Lexicon, reading: Reading, start: int, end: int, known: bool, words: Words, n: int
) -> None:
    """Give a status and a reason to a response that names no entry."""
    first, reason = reading.names.first[start], words.reason[n]
    words.identity[n] = key_of_names(reading, start, end)
    if known and lexicon.letter and reading.folded[reading.tokens.bounds[first]] != lexicon.letter:
        words.status[n], words.reason[n] = INTRUSION, WRONG_LETTER
    elif reason == COMPOUND:
        words.status[n] = CORRECT
    else:
        words.status[n] = INTRUSION if known else UNRECOGNIZED
        words.reason[n] = reason if reason == SOUND_ALIKE else 0


@kernel
def find_responses(
    vocabulary: Vocabulary, text: U8, reading: Reading, n_names: int, running: bool, words: Words
) -> int:
    """Write a word for each response or aside and return their number, or -1 for too many.

    Every mention of an entry is left CORRECT: repetitions are found once the list is whole.
    """
    lexicon, tokens, names = vocabulary.lexicon, reading.tokens, reading.names
    n = start = as_int(0)
    while start < n_names:
        n, start = as_index(n), as_index(start)
        head, end, named = start, start + 1, False
        aside = is_filler(names.meaning[start])
        if aside:
            end = talk_end(reading, start, n_names, running)
            if end == start:
                start += 1
                continue
        elif end < n_names and not tokens.flags[as_index(names.first[end])] & APART:
            head, end, named = response_at(vocabulary, text, reading, start, n_names, running)
        if n == MAX_RESPONSES:
            return -1

        head, end = as_index(head), as_index(end)
        meaning = as_int(names.meaning[head]) if head < end else 0
        first, last = as_index(names.first[start]), as_index(names.first[end] - 1)
        entry, reason, known = entry_of(meaning), reason_of(meaning), meaning != 0
        kind = names.kind[head] if head < end else np.uint64(0)
        if end - start > 1 and not aside:
            described, known = describe(lexicon, reading, start, head, end)
            kind += described
            reason = reason if reason == SPELLING else KIND_OF if kind else MODIFIED
            reason = FIRST_WORD if lexicon.letter else reason
        elif entry < 0 and first == last and not aside:
            alike = sound_alike(lexicon, tokens.key[first])
            if alike:
                itself = alike & SUGGESTED or (running and alike & IN_CELLS)
                entry, reason = -1 if itself else entry_of(alike), SOUND_ALIKE
        words.entry[n], words.reason[n], words.item[n] = entry, reason, tokens.item[first]
        words.start[n], words.end[n], words.token[n] = tokens.start[first], tokens.end[last], first
        if entry >= 0:
            excluded = PROPER_NOUN if named else as_int(lexicon.excluded[entry])
            words.identity[n] = kind * FNV_PRIME + np.uint64(np.uint32(lexicon.same_as[entry]))
            words.status[n], words.reason[n] = (
                INTRUSION if excluded else CORRECT,
                excluded or reason,
            )
        elif aside:
            words.status[n] = ASIDE
        else:
            judge_stranger(lexicon, reading, start, end, known, words, n)
        n, start = n + 1, end
    return n
