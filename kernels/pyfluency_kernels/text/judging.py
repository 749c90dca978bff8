"""Judging a whole list: which responses repeat, which earn credit, which share subcategories."""

import numpy as np

from ..arrays import U8, U64, as_int
from ..container import MULTIPLIER
from ..jit import as_index, inlined, kernel
from ..lexicon import Lexicon
from ..words import CORRECT, KIND_OF, REPETITION, SUPERORDINATE, UNRECOGNIZED, Correct, Words

MAX_SUBCATEGORIES = 1 << 16
UNSEEN, SEEN = 64, 65  # a subcategory's state until it is given a bit
Seen = tuple[np.uint64, np.uint64]
NONE_SEEN = np.uint64(0), np.uint64(0)


@inlined
def sight(seen: Seen, key: np.uint64) -> tuple[Seen, bool]:
    """A Bloom filter with `key` added, and whether it may have been there. It spares searches."""
    one = np.uint64(1)
    low, high = one << (key & np.uint64(63)), one << (key * MULTIPLIER >> np.uint64(58))
    return (seen[0] | low, seen[1] | high), (seen[0] & low != 0) & (seen[1] & high != 0)


@kernel
def mark_repetitions(words: Words, n: int, merged: int) -> None:
    """`merged` is the reason to give when two different entries count as one."""
    seen = NONE_SEEN
    for i in range(n):
        seen, again = sight(seen, words.identity[i])
        first = 0 if again else i
        while again and words.identity[first] != words.identity[i]:
            first += 1
        words.first[i] = first
        # An unknown word can repeat one that was ruled correct.
        if first < i and words.status[i] in (CORRECT, UNRECOGNIZED):
            for earlier in range(first, i):
                if (
                    words.identity[earlier] == words.identity[i]
                    and words.status[earlier] == CORRECT
                ):
                    words.status[i] = REPETITION
                    if words.entry[i] != words.entry[earlier]:
                        words.reason[i] = merged
                    break


@kernel
def drop_superordinates(lexicon: Lexicon, words: Words, n: int) -> None:
    """Take the credit from "bird" in a list that also names a bird, where the rules ask it."""
    for i in range(n):
        entry = words.entry[i]
        if entry >= 0 and words.status[i] <= REPETITION:
            # The heron beside a pink heron, which a model of format 1 credits.
            plain = np.uint64(np.uint32(lexicon.same_as[entry]))
            for j in range(n if words.identity[i] != plain and words.reason[i] == KIND_OF else 0):
                if (
                    words.identity[j] == plain
                    and words.status[j] == CORRECT
                    and len(lexicon.openings)
                ):
                    words.status[j], words.reason[j] = REPETITION, SUPERORDINATE
            for k in range(lexicon.broader_starts[entry], lexicon.broader_starts[entry + 1]):
                for j in range(n):
                    if words.entry[j] == lexicon.broader[k] and words.status[j] == CORRECT:
                        words.status[j], words.reason[j] = REPETITION, SUPERORDINATE


@kernel
def any_fits(words: Words, n: int) -> bool:
    for i in range(n):
        if words.status[i] <= REPETITION:
            return True
    return False


@kernel
def collect_correct(words: Words, n: int, correct: Correct) -> int:
    """Fill `correct` and return its length."""
    m, seen = 0, NONE_SEEN
    for i in range(n):
        entry = words.entry[i]
        if words.status[i] == CORRECT and entry >= 0:
            seen, again = sight(seen, np.uint64(entry))
            correct.entries[m], correct.positions[m] = entry, i
            correct.subcategories[m] = words.subcategories[i]
            k = 0 if again else m
            while again and correct.entries[k] != entry:
                k += 1
            m = as_index(m + (k == m))
    return m


@kernel
def assign_bits(lexicon: Lexicon, words: Words, n: int, bits: U8) -> int:
    """Number the subcategories that two responses share, and return how many there are."""
    starts, n_bits = lexicon.subcategory_starts, 0
    for counting in range(2):
        for entry in words.entry[:n]:
            if entry < 0:
                continue
            for k in range(starts[entry], starts[entry + 1]):
                subcategory = lexicon.subcategories[k]
                if not counting:
                    bits[subcategory] = UNSEEN
                elif bits[subcategory] == UNSEEN:
                    bits[subcategory] = SEEN
                elif bits[subcategory] == SEEN:
                    bits[subcategory], n_bits = n_bits % 64, n_bits + 1
    return n_bits


@kernel
def look_up_masks(masks: U64, words: Words, n: int) -> None:
    for i in range(n):
        entry = words.entry[i]
        words.subcategories[i] = masks[np.uint32(entry)] if entry >= 0 else np.uint64(0)


@kernel
def mask_subcategories(lexicon: Lexicon, words: Words, n: int, bits: U8) -> bool:
    """Give each word a mask, in bits assigned for this list. False if its words share over 64."""
    fits = assign_bits(lexicon, words, n, bits) <= 64
    for i in range(n):
        entry, mask = as_int(words.entry[i]), np.uint64(0)
        if entry >= 0:
            starts = lexicon.subcategory_starts
            for k in range(np.uint64(starts[entry]), np.uint64(starts[entry + 1])):
                bit = np.uint64(bits[lexicon.subcategories[k]])
                mask |= np.uint64(bit < 64) << (bit & np.uint64(63))
        words.subcategories[i] = mask
    return fits
