"""A task's vocabulary: which texts name which entries, and what is known of each entry."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import I32, U8, U16, U32, U64, as_int
from .jit import entry, inlined, kernel
from .parts import NO_ITEMS, Link, part
from .strings import count_strings
from .words import REASONS

# A meaning packs an entry, the reason to show when the key is not its plain name, and roles.
FILLER, MODIFIER, KIND, OUTSIDE, SOLID = 1, 2, 4, 8, 16
WHOLE = OUTSIDE  # Beside an entry: it is a name only where it stands as in a list.
# Those of a sound-alike: it earns credit only in a cell of its own, or never.
IN_CELLS, SUGGESTED = 1, 2
REASON_SHIFT, ENTRY_SHIFT = 5, 11

FNV_BASIS, FNV_PRIME = np.uint64(14695981039346656037), np.uint64(1099511628211)
ALIKE = 126  # the byte that follows a sound-alike in its key
MAX_PROBES = 64
NEAR = 32
MAX_BROADER = 64
MAX_ENTRY_SUBCATEGORIES = 64
N_REASONS = len(REASONS)


@part("LEXI")
class Lexicon(NamedTuple):
    names: Link
    keys: U64
    meanings: U32
    same_as: I32
    excluded: U8
    subcategory_names: Link
    subcategory_starts: U32
    subcategories: U16
    broader_starts: U32
    broader: I32
    compounds: int
    letter: int
    open_class: int = 0
    colourless: U8 = NO_ITEMS
    openings: U8 = NO_ITEMS
    head_first: int = 0
    joins: int = 0


@part("MASK")
class Masks(NamedTuple):
    """With 64 subcategories at most, each entry's as bits: quicker than the lexicon's rows."""

    bits: U64


@part("DICT", shared=True)
class Dictionary(NamedTuple):
    """The words of the language, as sorted fingerprints."""

    fingerprints: U32


@inlined
def entry_of(meaning: int) -> int:
    """The entry that a meaning names, or -1."""
    return (meaning >> ENTRY_SHIFT) - 1


@inlined
def reason_of(meaning: int) -> int:
    return meaning % (1 << ENTRY_SHIFT) >> REASON_SHIFT


@inlined
def with_reason(meaning: int, reason: int) -> int:
    """The meaning's entry alone, reached for another reason."""
    return meaning >> ENTRY_SHIFT << ENTRY_SHIFT | reason << REASON_SHIFT


@inlined
def extend_key(key: np.uint64, text: U8, start: int, end: int) -> np.uint64:
    """Continue a 64-bit FNV-1a hash over `text[start:end]`."""
    for i in range(np.uint64(start), np.uint64(end)):
        key = (key ^ np.uint64(text[i])) * FNV_PRIME
    return key


@inlined
def fingerprint(key: np.uint64) -> np.uint32:
    return np.uint32((key ^ key >> np.uint64(32)) & np.uint64(0xFFFFFFFF))


@inlined
def look_up(lexicon: Any, key: np.uint64) -> int:
    """The meaning of a key in any part that has `keys` and `meanings`, or 0."""
    mask, slot = np.uint64(len(lexicon.keys) - 1), np.uint64(fingerprint(key))
    for _ in range(MAX_PROBES):
        found = lexicon.keys[slot & mask]
        if found == key:
            return as_int(lexicon.meanings[slot & mask])
        if found == 0:
            break
        slot += np.uint64(1)
    return 0


@inlined
def sound_alike(lexicon: Lexicon, key: np.uint64) -> int:
    """The meaning of the entry that a word sounds like, or 0."""
    return look_up(lexicon, (key ^ np.uint64(ALIKE)) * FNV_PRIME)


@inlined
def may_open_name(lexicon: Lexicon, key: np.uint64) -> bool:
    """False if no longer name begins with the text of `key`, by a Bloom filter of one hash."""
    if len(lexicon.openings) == 0:
        return True
    bit = np.uint64(fingerprint(key))
    byte = lexicon.openings[bit >> np.uint64(3) & np.uint64(len(lexicon.openings) - 1)]
    return bool(byte >> (bit & np.uint64(7)) & np.uint64(1))


@kernel
def bisect(values: U32, wanted: np.uint32) -> int:
    """The index of `wanted` in sorted `values`, or -1."""
    low, size = 0, len(values)
    while size > 1:
        half = size // 2
        low += half if values[np.uint64(low + half)] <= wanted else 0
        size -= half
    return low if size == 1 and values[low] == wanted else -1


@kernel
def find_fingerprint(values: U32, wanted: np.uint32) -> int:
    """`bisect` for hashes. They are spread evenly, so two guesses come within a few places."""
    n = len(values)
    if n > 2 * NEAR:
        at = as_int(wanted) * n >> 32
        at += (as_int(wanted) - as_int(values[at])) * n >> 32
        at = min(max(at - NEAR, 0), n - 2 * NEAR)
        if values[at] <= wanted <= values[at + 2 * NEAR - 1]:
            found = bisect(values[at : at + 2 * NEAR], wanted)
            return found + at if found >= 0 else -1
    return bisect(values, wanted)


@inlined
def is_word(dictionary: Dictionary, key: np.uint64) -> bool:
    return find_fingerprint(dictionary.fingerprints, fingerprint(key)) >= 0


@kernel
def valid_starts(starts: U32, n_rows: int, n_items: int, longest: int) -> bool:
    """Whether `starts` cuts `n_items` into `n_rows` rows, none over `longest`."""
    if len(starts) != n_rows + 1 or n_rows < 0 or starts[n_rows] > n_items:
        return False
    for i in range(n_rows):
        if not 0 <= as_int(starts[i + 1]) - as_int(starts[i]) <= longest:
            return False
    return True


@kernel
def valid_meanings(meanings: U32, n_entries: int) -> bool:
    for value in meanings:
        meaning = as_int(value)
        if entry_of(meaning) >= n_entries or reason_of(meaning) >= N_REASONS:
            return False
    return True


@kernel
def valid_lexicon(model: U8, lexicon: Lexicon) -> bool:
    n, slots = count_strings(model, lexicon.names), len(lexicon.keys)
    n_subcategories = count_strings(model, lexicon.subcategory_names)
    if slots == 0 or slots & (slots - 1) or len(lexicon.meanings) != slots:
        return False
    if len(lexicon.same_as) != n or len(lexicon.excluded) != n or n_subcategories < 0:
        return False
    if len(lexicon.colourless) not in (0, n):
        return False
    for subcategory in lexicon.subcategories:
        if subcategory >= n_subcategories:
            return False
    n_links = len(lexicon.subcategories)
    return (
        valid_meanings(lexicon.meanings, n)
        and valid_starts(lexicon.subcategory_starts, n, n_links, MAX_ENTRY_SUBCATEGORIES)
        and valid_starts(lexicon.broader_starts, n, len(lexicon.broader), MAX_BROADER)
    )


@entry
def hash_lines(text: U8, keys: U64, fingerprints: U32) -> None:
    """The key and fingerprint of each line of folded text, for compiling a lexicon."""
    start = line = 0
    for end in range(len(text)):
        if text[end] == 10:
            keys[line] = extend_key(FNV_BASIS, text, start, end)
            fingerprints[line] = fingerprint(keys[line])
            start, line = end + 1, line + 1
