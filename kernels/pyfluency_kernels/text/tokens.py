"""Folding UTF-8 text and cutting it into tokens."""

from typing import NamedTuple

import numpy as np

from ..arrays import I32, U8, U32, U64, as_int
from ..jit import as_index, inlined, kernel
from ..lexicon import FNV_BASIS, FNV_PRIME, bisect, extend_key, valid_starts
from ..parts import NO_ITEMS, part

# Folding turns a character into letters, or into one of these.
IGNORED, SPACE, HYPHEN, FULL_STOP, COMMA, OPENS, CLOSES, BANG, AMPERSAND, LETTERS = range(10)
LONGEST_FOLD = 6  # bytes, from a character of two or more

# A token's flags: no name spans the gap before it; it counts only if it names an entry.
APART, OPTIONAL = 1, 2


@part("FOLD", shared=True)
class Folding(NamedTuple):
    ascii: U8
    points: U32
    starts: U32
    text: U8
    narrow: U8 = NO_ITEMS


class Tokens(NamedTuple):
    """Token `t` is `folded[bounds[t] : bounds[t + 1]]`, typed as `text[start[t] : end[t]]`."""

    bounds: I32
    key: U64
    start: I32
    end: I32
    item: I32
    flags: U8


@kernel
def valid_folding(model: U8, folding: Folding) -> bool:
    n = len(folding.points)
    return len(folding.ascii) == 128 and valid_starts(
        folding.starts, n, len(folding.text), LONGEST_FOLD
    )


@kernel
def fold_wide(
    folding: Folding, text: U8, at: int, end: int, folded: U8, size: int
) -> tuple[int, int]:
    """Write the fold of the non-ASCII character at `at`. Returns bytes read and bytes written.

    Invalid UTF-8 is kept a byte at a time, so that its word is unrecognized and not lost.
    """
    lead = as_int(text[at])
    width = 1 if lead < 0xC2 else 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
    point = lead & (0x7F >> width)
    for i in range(at + 1, at + width):
        if i >= end or text[i] & 0xC0 != 0x80:
            width = 1
            break
        point = point << 6 | as_int(text[i]) & 0x3F
    row = bisect(folding.points, np.uint32(point)) if width > 1 else -1
    source, start, length = text, at, width
    if row >= 0:
        start = as_int(folding.starts[row])
        source, length = folding.text, as_int(folding.starts[row + 1]) - start
    for i in range(length):
        folded[size + i] = source[start + i]
    return width, length


@inlined
def narrow_fold(folding: Folding, text: U8, at: int, end: int) -> np.uint8:
    """The one letter that the two bytes at `at` fold to, as do é and, in Russian, ж. Else 0."""
    if text[at] >> 5 != 6 or at + 1 >= end or text[at + 1] >> 6 != 2:
        return np.uint8(0)
    point = as_int(text[at] & 31) << 6 | as_int(text[at + 1] & 63)
    return np.uint8(folding.narrow[point] if point < len(folding.narrow) else 0)


@kernel
def tokenise(
    folding: Folding, text: U8, starts: I32, running: bool, tokens: Tokens, folded: U8
) -> int:
    """Cut one list's strings into tokens. Returns their number, or -1 if they do not fit.

    `folded` needs three times the bytes of the strings. Numbers, bracketed words and broken-off
    ones ("ele-") are optional. Transcribers' codes ("&-um", "!SIL") give no token.
    """
    n = size = 0
    flags = APART
    tokens.bounds[0] = 0
    for item in range(len(starts) - 1):
        at, end = as_index(starts[item]), as_index(starts[item + 1])
        flags |= 0 if running else APART
        bracketed = code = False
        opened, numeric, key = -1, True, FNV_BASIS
        while at <= end:
            width, length, fold = 1, 1, SPACE
            if at < end:
                byte = text[np.uint64(at)]
                if byte < 128:
                    fold = as_int(folding.ascii[byte])
                    folded[np.uint64(size)] = fold
                else:
                    width, length = fold_wide(folding, text, at, end, folded, size)
                    fold = as_int(folded[size]) if length else IGNORED
            if fold >= LETTERS:
                if not code:
                    opened = at if opened < 0 else opened
                    numeric &= 48 <= fold <= 57
                    key = (key ^ np.uint64(fold)) * FNV_PRIME
                    if length > 1:
                        key = extend_key(key, folded, size + 1, size + length)
                    size += length
            elif fold != IGNORED:
                last = at + width >= end or text[at + width] <= 32
                if opened >= 0:
                    n = as_index(n)
                    if n + 1 >= len(tokens.bounds):
                        return -1
                    optional = numeric or bracketed or (fold == HYPHEN and last)
                    tokens.flags[n] = flags | (OPTIONAL if optional else 0)
                    tokens.start[n], tokens.end[n], tokens.item[n] = opened, at, item
                    tokens.bounds[n + 1], tokens.key[n] = size, key
                    # "St. Bernard" is one name, but "Tiger. Shark." is two.
                    stop = fold == FULL_STOP and (numeric or size - tokens.bounds[n] > 2)
                    flags = APART if stop else 0
                    n, opened, numeric, key = n + 1, -1, True, FNV_BASIS
                elif fold == FULL_STOP:
                    flags = APART
                elif fold >= BANG and not last and (at == starts[item] or text[at - 1] <= 32):
                    code = True
                if COMMA <= fold <= BANG:
                    flags = APART
                bracketed = fold == OPENS or (bracketed and fold != CLOSES)
                code &= not last and fold != COMMA and (fold != SPACE or text[at] > 32)
            at += width
            # Most text is runs of plain letters, which need none of the tests above.
            while opened >= 0 and at < end:
                byte = text[np.uint64(at)]
                letter = folding.ascii[byte & 127]
                if byte > 127 or letter <= 57:
                    letter = narrow_fold(folding, text, at, end) if byte > 127 else letter
                    if letter <= 57:
                        break
                    at += 1
                folded[np.uint64(size)], key = letter, (key ^ np.uint64(letter)) * FNV_PRIME
                at, size, numeric = at + 1, size + 1, False
    return n
