"""What words tell of the list that they are in."""

from typing import NamedTuple

import numpy as np

from ..arrays import U8, U32, as_int
from ..jit import inlined, kernel
from ..lexicon import FNV_BASIS, extend_key, find_fingerprint, fingerprint
from ..parts import part
from ..words import (
    OVERRIDE,
    REPETITION,
    SPELLING,
    Words,
)
from .tokens import Tokens

# What a word tells: that there was no test, surely or perhaps; nothing, where it is in a note;
# that the participant is speaking; that it is foreign. Each higher bit is a task that it fits,
# or from FIRST_LANGUAGE on a language that has it.
NOTE, HINT, NEUTRAL, FIRST_PERSON, FOREIGN, FIRST_TASK = (1 << bit for bit in range(6))
N_TASK_BITS, MAX_LANGUAGES = 11, 16
FIRST_LANGUAGE = FIRST_TASK << N_TASK_BITS
LANGUAGES = FIRST_LANGUAGE * ((1 << MAX_LANGUAGES) - 1)


@part("CLUE", shared=True)
class Clues(NamedTuple):
    """Sorted fingerprints of words and phrases, and what each tells."""

    fingerprints: U32
    marks: U32


class Evidence(NamedTuple):
    """A list's `n_tokens` tokens and their `folded` text."""

    clues: Clues
    tokens: Tokens
    n_tokens: int
    folded: U8


@inlined
def marks_of(clues: Clues, key: np.uint64) -> int:
    row = find_fingerprint(clues.fingerprints, fingerprint(key))
    return as_int(clues.marks[row]) if row >= 0 else 0


@kernel
def phrase_marks(evidence: Evidence, first: int, end: int) -> int:
    bounds = evidence.tokens.bounds
    return marks_of(
        evidence.clues, extend_key(FNV_BASIS, evidence.folded, bounds[first], bounds[end])
    )


@kernel
def response_marks(evidence: Evidence, words: Words, i: int) -> int:
    """Those of a whole response, which is foreign if any of its words is, and in its languages."""
    first = end = as_int(words.token[i])
    marks = own = 0
    while end < evidence.n_tokens and evidence.tokens.end[end] <= words.end[i]:
        own = marks_of(evidence.clues, evidence.tokens.key[end])
        marks |= own & (FOREIGN | NOTE | FIRST_PERSON | LANGUAGES * (own & FOREIGN != 0))
        marks |= phrase_marks(evidence, end - 1, end + 1) & NOTE if end > first else 0
        end += 1
    return marks | (own if end == first + 1 else phrase_marks(evidence, first, end))


@inlined
def is_plain(words: Words, i: int) -> bool:
    """Whether a response is a member as it was typed, or has been ruled on."""
    reason = words.reason[i]
    return (words.status[i] <= REPETITION and reason != SPELLING) or reason == OVERRIDE
