"""Texts that each hold a whole list."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import F64

from ..core.lists import KEYS, Lists
from .cells import Indices, Mask, blanks, lengths_of, list_array, matches, offsets_of, owners_of

# The words of one name, such as "polar bear", follow each other more closely than this.
PAUSE = 0.4
# An interval longer than this holds a pause as well as its word.
LONGEST_WORD = 1.5
_SEPARATOR = r"\s*[,;\r\n][\s,;]*"
_PHRASE = r"\pL\S*\s+\S*\pL"
# Too long for one name, or with a word or a mark inside that stands between two.
_SENTENCE = (
    r"(\pL\S*\s+){3}\S*\pL|\pL\s+(?i:and|&|then|um+|uh+)\s+\pL|\pL\s*[|/\t]\s*\pL|\pL{3}[.?!]\s+\pL"
)


def split_texts(texts: pa.Array, offsets: Indices) -> tuple[pa.Array, Indices, Mask]:
    """Split texts at commas, semicolons and line breaks.

    Returns the pieces, the first piece of each text, and which of the lists that `offsets` makes of
    the texts are running text, whose pieces are not plainly one response each.
    """
    split = pc.split_pattern_regex(pc.utf8_trim_whitespace(texts).fill_null(""), _SEPARATOR)
    pieces, firsts = split.flatten(), offsets_of(lengths_of(split))

    def count(pattern: str) -> Indices:
        found = matches(pieces, pattern)
        return np.diff(offsets_of(found)[firsts[offsets]])

    several = count(r"\pL")
    running = (count(_SENTENCE) > 0) | (2 * count(_PHRASE) > several + (several > 1))
    undelimited = (np.diff(firsts) == 1) & matches(texts, _PHRASE)
    running |= np.diff(offsets_of(undelimited)[offsets]) > 0
    if running.any():
        ended = pc.binary_join_element_wise(pieces, ",", "")
        pieces = pc.if_else(running[owners_of(firsts[offsets])] & ~blanks(pieces), ended, pieces)
    return pieces, firsts, running


def punctuated(texts: pa.Array, starts: F64, ends: F64, closed: Mask) -> pa.Array:
    """Timed stretches of speech, each with a comma after it unless a name may run on."""
    drawn_out = (ends - starts > LONGEST_WORD) & ~matches(texts, r"\S\s+\S")
    paused = (np.append(starts[1:], np.nan) - ends > PAUSE) | drawn_out
    return pc.binary_join_element_wise(texts, pc.if_else(closed | paused, ",", " "), "")


def lists_of_texts(texts: pa.Array) -> Lists:
    """A list for each text."""
    pieces, firsts, running = split_texts(texts, np.arange(len(texts) + 1))
    kept = ~blanks(pieces, letter_n=True)
    responses = list_array(offsets_of(kept)[firsts], pieces.filter(kept))
    return Lists(numbered(len(texts), None), responses, running=running)


def numbered(count: int, task: str | None) -> pa.Table:
    """The keys of lists that have none: participants 1, 2, 3."""
    nothing = pa.nulls(count, pa.string())
    ids = pa.array(np.arange(1, count + 1)).cast(pa.string())
    return pa.table([ids, nothing, nothing.fill_null(task) if task else nothing], names=KEYS)
