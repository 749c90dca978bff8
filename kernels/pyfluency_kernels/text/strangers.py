"""Reading words that the lexicon lacks: misspellings, compounds and other words."""

import numpy as np

from ..arrays import I32, U8, as_int
from ..jit import inlined, kernel
from ..lexicon import (
    FILLER,
    FNV_BASIS,
    KIND,
    MODIFIER,
    OUTSIDE,
    REASON_SHIFT,
    Lexicon,
    entry_of,
    extend_key,
    is_word,
    look_up,
    with_reason,
)
from ..words import COMPOUND, KIND_OF, MODIFIED, SPELLING
from .clues import FOREIGN, marks_of
from .scratch import Vocabulary
from .spelling import LONGEST_SPELLING, correction, first_word_correction
from .tagger import (
    FUNCTION,
    KNOWN,
    PROPER,
    SPEAKER,
)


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
        shortest = 3 if vocabulary.lexicon.joins else 4
        return min(len(before), head_length) >= shortest and is_known(vocabulary, before)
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
