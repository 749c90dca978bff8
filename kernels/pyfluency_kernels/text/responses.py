"""Grouping names into responses: an entry with the words that describe it, or a stray phrase."""

from typing import NamedTuple

import numpy as np

from ..arrays import U8, as_int
from ..jit import inlined, kernel
from ..lexicon import (
    FILLER,
    FNV_BASIS,
    FNV_PRIME,
    KIND,
    MODIFIER,
    entry_of,
    extend_key,
    is_word,
    reason_of,
)
from ..status import MAX_RESPONSES
from ..words import (
    CORRECT,
    FIRST_WORD,
    INTRUSION,
    KIND_OF,
    MODIFIED,
    SPELLING,
    UNRECOGNIZED,
    WRONG_LETTER,
    Words,
)
from .names import Names, Vocabulary
from .tokens import APART, Tokens

LONGEST_PHRASE = 3  # names that one cell may spend on one response


class Reading(NamedTuple):
    """The scratch in which one list's text is read."""

    folded: U8
    tokens: Tokens
    names: Names


@inlined
def is_filler(meaning: int) -> bool:
    return meaning & FILLER != 0 and entry_of(meaning) < 0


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
def head_of_phrase(vocabulary: Vocabulary, reading: Reading, start: int, end: int) -> int:
    """`head_of_cell`, where a letter task's first word decides and a "dog house" is no dog."""
    lexicon, meaning = vocabulary.lexicon, reading.names.meaning[start]
    if lexicon.letter:
        return start if entry_of(meaning) >= 0 else end
    described = meaning & (MODIFIER | KIND)
    if not described and is_word(vocabulary.dictionary, key_of_names(reading, start, end)):
        return end
    return head_of_cell(reading.names, start, end, lexicon.compounds != 0)


@kernel
def describe(reading: Reading, start: int, head: int, end: int) -> tuple[np.uint64, bool]:
    """The kind that the names around `head` make of it (0 if none), and whether all are words."""
    kind, known = np.uint64(0), True
    for k in range(start, end):
        known &= reading.names.meaning[k] != 0
        if k != head and not reading.names.meaning[k] & MODIFIER:
            kind += key_of_names(reading, k, k + 1)
    return kind, known


@kernel
def find_responses(
    vocabulary: Vocabulary, reading: Reading, n_names: int, running: bool, words: Words
) -> int:
    """Write a word for each response and return their number, or -1 if there are too many.

    Every mention of an entry is left CORRECT: repetitions are found once the list is whole.
    """
    lexicon, (folded, tokens, names) = vocabulary.lexicon, reading
    n = start = phrase = as_int(0)
    while start < n_names:
        if is_filler(names.meaning[start]):
            start += 1
            continue
        if n == MAX_RESPONSES:
            return -1
        head = as_int(-1)
        if start >= phrase:
            phrase = phrase_end(names, tokens.flags, start, n_names)
            if not running and 1 < phrase - start <= LONGEST_PHRASE:
                head = head_of_phrase(vocabulary, reading, start, phrase)
        end = phrase
        if head < 0:
            head = head_of_running(names, start, phrase)
            end = head + 1

        meaning = as_int(names.meaning[head]) if head < end else 0
        entry, reason, known = entry_of(meaning), reason_of(meaning), meaning != 0
        kind = names.kind[head] if head < end else np.uint64(0)
        if end - start > 1:
            described, known = describe(reading, start, head, end)
            kind += described
            reason = reason if reason == SPELLING else KIND_OF if kind else MODIFIED
            reason = FIRST_WORD if lexicon.letter else reason
        first, last = names.first[start], names.first[end] - 1
        if entry < 0:
            words.identity[n] = key_of_names(reading, start, end)
            words.status[n] = INTRUSION if known else UNRECOGNIZED
            wrong = known and lexicon.letter and folded[tokens.bounds[first]] != lexicon.letter
            reason = WRONG_LETTER if wrong else 0
        else:
            words.identity[n] = kind * FNV_PRIME + np.uint64(np.uint32(lexicon.same_as[entry]))
            words.status[n] = INTRUSION if lexicon.excluded[entry] else CORRECT
            reason = as_int(lexicon.excluded[entry]) or reason
        words.entry[n], words.reason[n], words.item[n] = entry, reason, tokens.item[first]
        words.start[n], words.end[n], words.token[n] = tokens.start[first], tokens.end[last], first
        n, start = n + 1, end
    return n
