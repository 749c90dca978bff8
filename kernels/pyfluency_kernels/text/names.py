"""Grouping tokens into names: the longest that the lexicon knows, spelled right or nearly."""

from typing import NamedTuple

import numpy as np

from ..arrays import I32, U8, U64, as_int
from ..jit import inlined, kernel
from ..lexicon import (
    FILLER,
    FNV_BASIS,
    KIND,
    MODIFIER,
    OUTSIDE,
    SOLID,
    Dictionary,
    Lexicon,
    entry_of,
    extend_key,
    is_word,
    look_up,
    with_reason,
)
from ..words import KIND_OF, MODIFIED, SPELLING
from .doubts import FOREIGN, Clues, marks_of
from .spelling import LONGEST_SPELLING, Spellings, correction
from .tokens import APART, ASIDE, Tokens

LONGEST_NAME = 6  # tokens


class Names(NamedTuple):
    """Name `k` is tokens `first[k]` to `first[k + 1]`. Fillers and asides are names too."""

    first: I32
    meaning: I32  # 0 if it is no word at all
    kind: U64  # the key of a word joined on before the entry ("redsquirrel"), or 0


class Vocabulary(NamedTuple):
    lexicon: Lexicon
    dictionary: Dictionary
    spellings: Spellings
    clues: Clues


@kernel
def is_known(vocabulary: Vocabulary, word: U8) -> bool:
    """Whether `word` is a name in the lexicon or a word of the language, but no mere filler."""
    key = extend_key(FNV_BASIS, word, as_int(0), len(word))
    meaning = look_up(vocabulary.lexicon, key)
    return meaning != FILLER and (meaning != 0 or is_word(vocabulary.dictionary, key))


@kernel
def names_a_kind(vocabulary: Vocabulary, before: U8, head_length: int) -> bool:
    """Whether letters joined on before an entry are a word, or two where compounds are usual."""
    if not vocabulary.lexicon.compounds:
        return min(len(before), head_length) >= 4 and is_known(vocabulary, before)
    for cut in range(4, len(before) - 3):
        if is_known(vocabulary, before[:cut]) and is_known(vocabulary, before[cut:]):
            return True
    return is_known(vocabulary, before)


@kernel
def split_joined(vocabulary: Vocabulary, word: U8) -> tuple[int, np.uint64]:
    """Read "cannedtomatoes" as a word and then an entry. Returns a meaning (or 0) and a kind."""
    for cut in range(3, len(word) - 2 if len(word) <= LONGEST_SPELLING else 0):
        head = look_up(vocabulary.lexicon, extend_key(FNV_BASIS, word, cut, len(word)))
        if entry_of(head) >= 0:
            key = extend_key(FNV_BASIS, word, as_int(0), cut)
            before = look_up(vocabulary.lexicon, key)
            if before & MODIFIER:
                return with_reason(head, MODIFIED), np.uint64(0)
            if before & KIND or names_a_kind(vocabulary, word[:cut], len(word) - cut):
                return with_reason(head, KIND_OF), key
    return 0, np.uint64(0)


@kernel
def mend(vocabulary: Vocabulary, word: U8) -> int:
    """The meaning of the entry that `word` misspells, or 0. A wrong initial is never mended.

    Nor is a foreign word under a letter, where nearly any is one edit from some rare English word.
    """
    letter = vocabulary.lexicon.letter
    if len(vocabulary.spellings.meanings) == 0 or (letter and word[0] != letter):
        return 0
    if (
        letter
        and marks_of(vocabulary.clues, extend_key(FNV_BASIS, word, as_int(0), len(word))) & FOREIGN
    ):
        return 0
    return correction(vocabulary.spellings, word)


@kernel
def mend_pair(vocabulary: Vocabulary, pair: U8, cut: int) -> int:
    """`mend` for two tokens ("polar baer"), unless both are real words."""
    first, second = pair[:cut], pair[cut:]
    if is_known(vocabulary, first) and is_known(vocabulary, second):
        return 0
    if look_up(vocabulary.lexicon, extend_key(FNV_BASIS, pair, cut, len(pair))) == FILLER:
        return 0
    return mend(vocabulary, pair)


@kernel
def read_stranger(vocabulary: Vocabulary, word: U8) -> tuple[int, np.uint64]:
    """The meaning and kind of a token that the lexicon lacks. A real word is never corrected."""
    if is_known(vocabulary, word):
        return OUTSIDE, np.uint64(0)
    corrected = mend(vocabulary, word)
    if corrected:
        return with_reason(corrected, SPELLING), np.uint64(0)
    if len(vocabulary.spellings.meanings) == 0 or vocabulary.lexicon.letter:
        return 0, np.uint64(0)
    return split_joined(vocabulary, word)


@inlined
def longest_name(
    lexicon: Lexicon, tokens: Tokens, n: int, folded: U8, first: int, running: bool
) -> tuple[int, int]:
    """The end and meaning of the longest key that starts at token `first`.

    "cat fish" alone in a cell is a catfish. In running text, where it would have been written
    as one word, it is a cat and a fish.
    """
    key, end = tokens.key[first], first + 1
    meaning = look_up(lexicon, key)
    all_entries = entry_of(meaning) >= 0 or meaning == FILLER
    for t in range(first + 1, min(n, first + LONGEST_NAME)):
        if tokens.flags[t] & APART:
            break
        key = extend_key(key, folded, tokens.bounds[t], tokens.bounds[t + 1])
        found, alone = look_up(lexicon, key), look_up(lexicon, tokens.key[t])
        all_entries &= entry_of(alone) >= 0 or alone == FILLER
        whole = tokens.flags[first] & APART and (t + 1 == n or tokens.flags[t + 1] & APART)
        if found and not (found & SOLID and all_entries and (running or not whole)):
            end, meaning = t + 1, found
    return end, meaning


@kernel
def find_names(
    vocabulary: Vocabulary, tokens: Tokens, n: int, folded: U8, running: bool, names: Names
) -> int:
    """Group `n` tokens into names and return their number."""
    count = t = as_int(0)
    while t < n:
        end, meaning = longest_name(vocabulary.lexicon, tokens, n, folded, t, running)
        kind = np.uint64(0)
        start, stop = as_int(tokens.bounds[t]), as_int(tokens.bounds[end])
        named = entry_of(meaning) >= 0
        if tokens.flags[t] & ASIDE and (vocabulary.lexicon.letter or not named):
            meaning = FILLER  # "[laughs]" is no word for L
        elif meaning != FILLER and end == t + 1:
            if end < n and not tokens.flags[end]:
                pair = mend_pair(vocabulary, folded[start : tokens.bounds[end + 1]], stop - start)
                if pair and not (named and running and pair & SOLID):
                    meaning, end = with_reason(pair, SPELLING), end + 1
            if meaning == 0:
                meaning, kind = read_stranger(vocabulary, folded[start:stop])
        names.first[count], names.meaning[count], names.kind[count] = t, meaning, kind
        count, t = count + 1, end
    names.first[count] = n
    return count


@kernel
def literal_names(lexicon: Lexicon, tokens: Tokens, n: int, folded: U8, names: Names) -> int:
    """SNAFU's reading: each string is one name, known only if the lexicon has exactly that."""
    count = t = as_int(0)
    while t < n:
        end = t + 1
        while end < n and tokens.item[end] == tokens.item[t]:
            end += 1
        key = extend_key(FNV_BASIS, folded, tokens.bounds[t], tokens.bounds[end])
        names.first[count], names.kind[count] = t, 0
        names.meaning[count] = look_up(lexicon, key) | OUTSIDE
        count, t = count + 1, end
    names.first[count] = n
    return count
