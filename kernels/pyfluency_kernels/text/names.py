"""Grouping tokens into names: the longest that the lexicon knows, spelled right or nearly."""

import numpy as np

from ..arrays import U8, U64, as_int
from ..jit import as_index, inlined, kernel
from ..lexicon import (
    FILLER,
    FNV_BASIS,
    OUTSIDE,
    SOLID,
    WHOLE,
    Lexicon,
    entry_of,
    extend_key,
    is_word,
    look_up,
    may_open_name,
    reason_of,
    with_reason,
)
from ..words import KIND_OF, MAY_BE_TWO, MODIFIED, SPELLING
from .scratch import Names, Reading, Vocabulary
from .strangers import is_everyday, is_mere_modifier, mend_pair, read_stranger
from .tagger import (
    CLAUSE,
    FOLLOWS,
    FUNCTION,
    HESITATION,
    LEADS,
    LINK,
    LINKING,
)
from .tokens import APART, OPTIONAL, Tokens

LONGEST_NAME = 6  # tokens


@kernel
def joined_meaning(
    vocabulary: Vocabulary, keys: U64, meaning: int, running: bool, whole: bool
) -> int:
    """The `meaning` that words make together, or 0. They are `whole` between punctuation."""
    if whole and not running:
        return meaning
    if not whole and meaning & WHOLE and entry_of(meaning) >= 0:
        return 0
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


@kernel
def spells_by_chance(
    vocabulary: Vocabulary, second: np.uint64, both: np.uint64, meaning: int
) -> bool:
    """Whether a member, after a filler, only happens to make one word: "a rã" is no "ara"."""
    if len(vocabulary.tagger.keys) == 0 or vocabulary.lexicon.open_class:
        return False
    member = entry_of(look_up(vocabulary.lexicon, second)) >= 0
    return member and (meaning & SOLID != 0 or is_word(vocabulary.dictionary, both))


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
            if (
                t == first + 1
                and meaning == FILLER
                and spells_by_chance(vocabulary, tokens.key[t], key, found)
            ):
                continue
            joined = joined_meaning(vocabulary, tokens.key[first : t + 1], found, running, whole)
            if joined:
                end, meaning = t + 1, joined
    return end, meaning


@kernel
def stands_in_list(vocabulary: Vocabulary, tokens: Tokens, n: int, t: int) -> bool:
    """Whether a token has only punctuation, members, hesitations and linking words beside it."""
    if len(vocabulary.tagger.keys) == 0:
        return True
    opens = tokens.flags[t] & APART != 0
    for at, parted in ((t - 1, opens), (t + 1, t + 1 == n or tokens.flags[t + 1] & APART != 0)):
        if not parted and entry_of(look_up(vocabulary.lexicon, tokens.key[at])) < 0:
            # "Tenía un perro" opens a clause.
            allowed = HESITATION | FOLLOWS | LINKING * (not opens)
            if not look_up(vocabulary.tagger, tokens.key[at]) & allowed:
                return False
    return True


@kernel
def with_followers(
    vocabulary: Vocabulary,
    reading: Reading,
    n: int,
    first: int,
    end: int,
    entry: int,
    running: bool,
) -> tuple[int, np.uint64]:
    """Where nouns come first: where the words that describe a name end, and the kind they make.

    They are known adjectives, a linked word ("tortuga de río"), any one word that ends a
    cell, or one unknown word that ends a phrase between punctuation.
    """
    (folded, tokens), kind = reading[:2], np.uint64(0)
    leads = look_up(vocabulary.tagger, tokens.key[first]) & LEADS
    opens = tokens.flags[first] & APART or (first > 0 and tokens.flags[first - 1] & APART)
    while end < min(n, first + LONGEST_NAME) and not tokens.flags[end]:
        linked = look_up(vocabulary.tagger, tokens.key[end]) & LINK != 0
        at = end + linked
        if at == n or tokens.flags[at]:
            break
        word = look_up(vocabulary.tagger, tokens.key[at])
        stop, meaning = longest_name(vocabulary, tokens, n, folded, at, running)
        closes = at + 1 == n or tokens.flags[at + 1] & APART != 0
        named, known = entry_of(meaning) >= 0, word & FOLLOWS != 0
        if (
            stop > at + 1
            or word & (FUNCTION | CLAUSE | HESITATION)
            or (meaning & FILLER and not known)
        ):
            break
        if named and not (closes and (linked or known or not running)):
            break
        if not (known or leads and (linked or closes and opens and not (running and word))):
            break
        if not (known and is_mere_modifier(vocabulary.lexicon, meaning, entry)):
            kind += tokens.key[at]
        end = at + 1
    return end, kind


@kernel
def linked_end(vocabulary: Vocabulary, reading: Reading, n: int, first: int, end: int) -> int:
    """Past a link and a name that end a cell, if there are: "leche de vaca" is one intrusion."""
    folded, tokens = reading[:2]
    if (
        not tokens.flags[first] & APART
        or end + 1 >= n
        or tokens.flags[end]
        or tokens.flags[end + 1]
    ):
        return end
    if not look_up(vocabulary.tagger, tokens.key[end]) & LINK:
        return end
    stop = longest_name(vocabulary, tokens, n, folded, end + 1, False)[0]
    return stop if stop == n or tokens.flags[stop] & APART else end


@kernel
def find_names(vocabulary: Vocabulary, reading: Reading, n: int, running: bool) -> int:
    """Group `n` tokens into names and return their number."""
    folded, tokens, names = reading[:3]
    count = t = as_int(0)
    while t < n:
        end, meaning = longest_name(vocabulary, tokens, n, folded, t, running)
        end = as_index(end)
        kind = np.uint64(0)
        start, stop = as_int(tokens.bounds[t]), as_int(tokens.bounds[end])
        named = entry_of(meaning) >= 0
        if tokens.flags[t] & OPTIONAL and (
            vocabulary.lexicon.letter or vocabulary.lexicon.open_class or not named
        ):
            meaning = FILLER  # "[laughs]" is no word for L
        elif named and meaning & WHOLE and end == t + 1:
            meaning = meaning if stands_in_list(vocabulary, tokens, n, t) else FILLER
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
        if vocabulary.lexicon.head_first and entry_of(meaning) >= 0 and end < n:
            described = end
            end, more = with_followers(vocabulary, reading, n, t, end, entry_of(meaning), running)
            if end > described and reason_of(meaning) != SPELLING:
                meaning = with_reason(meaning, KIND_OF if more else MODIFIED)
            kind += more
        elif vocabulary.lexicon.head_first and meaning == OUTSIDE and not running:
            end = linked_end(vocabulary, reading, n, t, end)
        names.first[count], names.meaning[count], names.kind[count] = t, meaning, kind
        count, t = as_index(count + 1), as_index(end)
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
