"""A reviewer's rulings. Each byte of text has one, so any word of a transcript can."""

from .arrays import U8, as_int
from .jit import inlined

# 0 is no verdict, and the first three are 1 + a status. A distinct response repeats nothing.
DISTINCT, IGNORED, IS_ASIDE, NO_ASIDE = 5, 6, 7, 8
# A recogniser's doubt, which is no ruling: it only turns an intrusion into an unrecognized word.
DOUBTED = 4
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
    verdict = as_int(verdicts[byte]) if 0 <= byte < len(verdicts) else 0
    return 0 if verdict == DOUBTED else verdict


@inlined
def is_doubted(verdicts: U8, start: int, end: int) -> bool:
    for byte in range(start, min(end, len(verdicts))):
        if verdicts[byte] == DOUBTED:
            return True
    return False
