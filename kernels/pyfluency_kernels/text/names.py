"""Grouping tokens into names: the longest that the lexicon knows, spelled right or nearly."""

import numpy as np

from ..arrays import I32, U8, U64, as_int
from ..jit import inlined, kernel
from ..lexicon import (
    FILLER,
    FNV_BASIS,
    KIND,
    MODIFIER,
    OUTSIDE,
    REASON_SHIFT,
    SOLID,
    Lexicon,
    entry_of,
    extend_key,
    is_word,
    look_up,
    may_open_name,
    with_reason,
)
from ..words import COMPOUND, KIND_OF, MAY_BE_TWO, MODIFIED, SPELLING
from .doubts import FOREIGN, marks_of
from .scratch import Names, Reading, Vocabulary
from .spelling import LONGEST_SPELLING, correction, first_word_correction
from .tagger import FUNCTION, KNOWN, PROPER, SPEAKER
from .tokens import APART, OPTIONAL, Tokens

LONGEST_NAME = 6  # tokens


@inlined
def is_mere_modifier(lexicon: Lexicon, meaning: int, entry: int) -> bool:
    """A colour has both roles: it makes a kind of heron, but not of dog."""
    if meaning & KIND and 0 <= entry < len(lexicon.colourless):
        return bool(meaning & MODIFIER and lexicon.colourless[entry])
    return meaning & MODIFIER != 0


@kernel
def is_known(vocabulary: Vocabulary, word: U8) -> bool:
    """Whether `word` is a name in the lexicon or a word of the language, but no mere filler."""
    key = extend_key(FNV_BASIS, word, as_int(0), len(word))
    meaning = look_up(vocabulary.lexicon, key)
    return meaning != FILLER and (meaning != 0 or is_word(vocabulary.dictionary, key))


@inlined
def is_everyday(vocabulary: Vocabulary, key: np.uint64) -> bool:
    """A quick test that most words of the dictionary pass."""
    return len(vocabulary.tagger.keys) > 0 and look_up(vocabulary.tagger, key) & KNOWN != 0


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
            if is_mere_modifier(vocabulary.lexicon, before, entry_of(head)):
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
def mend_pair(vocabulary: Vocabulary, pair: U8, cut: int, rows: I32) -> int:
    """`mend` for two tokens ("polar baer"), unless both are real words.

    A non-word before a member may be two edits off ("gunie pig").
    """
    opens_well = is_known(vocabulary, pair[:cut])
    if opens_well and is_known(vocabulary, pair[cut:]):
        return 0
    second = look_up(vocabulary.lexicon, extend_key(FNV_BASIS, pair, cut, len(pair)))
    if second == FILLER:
        return 0
    found = mend(vocabulary, pair)
    if found or opens_well or entry_of(second) < 0 or len(vocabulary.tagger.keys) == 0:
        return found
    if vocabulary.lexicon.letter or mend(vocabulary, pair[:cut]):
        return 0
    return first_word_correction(vocabulary.spellings, pair, cut, rows)


@kernel
def is_compound(vocabulary: Vocabulary, word: U8) -> bool:
    """Whether `word` is two everyday words, as the dictionary has "place mat"."""
    for cut in range(4, len(word) - 2 if 6 < len(word) <= LONGEST_SPELLING else 0):
        first = look_up(vocabulary.tagger, extend_key(FNV_BASIS, word, as_int(0), cut))
        second = (
            look_up(vocabulary.tagger, extend_key(FNV_BASIS, word, cut, len(word))) if first else 0
        )
        if second and not (first | second) & (PROPER | SPEAKER | FUNCTION):
            return not marks_of(vocabulary.clues, extend_key(FNV_BASIS, word, as_int(0), len(word)))
    return False


@kernel
def read_stranger(vocabulary: Vocabulary, word: U8) -> tuple[int, np.uint64]:
    """The meaning and kind of a token that the lexicon lacks. A real word is never corrected."""
    if is_known(vocabulary, word):
        return OUTSIDE, np.uint64(0)
    corrected = mend(vocabulary, word)
    if corrected:
        return with_reason(corrected, SPELLING), np.uint64(0)
    if vocabulary.lexicon.letter:
        return OUTSIDE | COMPOUND << REASON_SHIFT if is_compound(
            vocabulary, word
        ) else 0, np.uint64(0)
    if len(vocabulary.spellings.meanings) == 0:
        return 0, np.uint64(0)
    return split_joined(vocabulary, word)


@kernel
def joined_meaning(
    vocabulary: Vocabulary, keys: U64, meaning: int, running: bool, whole: bool
) -> int:
    """The `meaning` that words make together, or 0. They are `whole` between punctuation."""
    if whole and not running:
        return meaning
    entries = fillers = flags = 0
    tagged = running and len(vocabulary.tagger.keys) > 0
    for key in keys:
        alone = look_up(vocabulary.lexicon, key)
        entries, fillers = entries + (entry_of(alone) >= 0), fillers + (alone == FILLER)
        flags |= look_up(vocabulary.tagger, key) if tagged else 0
    if meaning & SOLID and (entries + fillers == len(keys) or flags & FUNCTION):
        return 0
    doubtful = tagged and not whole and entries == len(keys) and entry_of(meaning) >= 0
    return with_reason(meaning, MAY_BE_TWO) if doubtful else meaning


@inlined
def longest_name(
    vocabulary: Vocabulary, tokens: Tokens, n: int, folded: U8, first: int, running: bool
) -> tuple[int, int]:
    """The end and meaning of the longest key that starts at token `first`.

    "cat fish" alone in a cell is a catfish. In running text, where it would have been written
    as one word, it is a cat and a fish, and "go at" is no goat.
    """
    lexicon, key, end = vocabulary.lexicon, tokens.key[first], first + 1
    meaning = look_up(lexicon, key)
    for t in range(first + 1, min(n, first + LONGEST_NAME)):
        if tokens.flags[t] & APART or not may_open_name(lexicon, key):
            break
        key = extend_key(key, folded, tokens.bounds[t], tokens.bounds[t + 1])
        found = look_up(lexicon, key)
        if found:
            whole = tokens.flags[first] & APART != 0 and (
                t + 1 == n or tokens.flags[t + 1] & APART != 0
            )
            joined = joined_meaning(vocabulary, tokens.key[first : t + 1], found, running, whole)
            if joined:
                end, meaning = t + 1, joined
    return end, meaning


@kernel
def find_names(vocabulary: Vocabulary, reading: Reading, n: int, running: bool) -> int:
    """Group `n` tokens into names and return their number."""
    folded, tokens, names = reading[:3]
    count = t = as_int(0)
    while t < n:
        end, meaning = longest_name(vocabulary, tokens, n, folded, t, running)
        kind = np.uint64(0)
        start, stop = as_int(tokens.bounds[t]), as_int(tokens.bounds[end])
        named = entry_of(meaning) >= 0
        if tokens.flags[t] & OPTIONAL and (
            vocabulary.lexicon.letter or vocabulary.lexicon.open_class or not named
        ):
            meaning = FILLER  # "[laughs]" is no word for L
        elif meaning != FILLER and end == t + 1:
            known = meaning != 0 or is_everyday(vocabulary, tokens.key[t])
            if (
                end < n
                and not tokens.flags[end]
                and not (known and is_everyday(vocabulary, tokens.key[end]))
            ):
                initial = running and stop - start == 1 and len(vocabulary.tagger.keys) > 0
                both = folded[start : tokens.bounds[end + 1]]
                pair = (
                    0 if initial else mend_pair(vocabulary, both, stop - start, reading.distances)
                )
                if pair and not (named and running and pair & SOLID):
                    meaning, end = with_reason(pair, SPELLING), end + 1
            if meaning == 0 and known:
                meaning = OUTSIDE
            elif meaning == 0:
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
