"""A reviewer's rulings. Each byte of text has one, so any word of a transcript can."""

from .arrays import U8, as_int
from .jit import inlined

# 0 is no verdict, and the first three are 1 + a status. A distinct response repeats nothing.
DISTINCT, IGNORED, IS_ASIDE, NO_ASIDE = 5, 6, 7, 8
VERDICTS = {
    "correct": 1,
    "repetition": 2,
    "intrusion": 3,
    "distinct": DISTINCT,
    "ignored": IGNORED,
    "aside": IS_ASIDE,
    "no_aside": NO_ASIDE,
}


@inlined
def verdict_on(verdicts: U8, byte: int) -> int:
    return as_int(verdicts[byte]) if 0 <= byte < len(verdicts) else 0
