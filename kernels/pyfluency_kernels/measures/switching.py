"""Category switching: naming the members of two categories in turn."""

from typing import NamedTuple

from ..arrays import U8, as_int
from ..jit import kernel
from ..parts import part
from ..words import CORRECT, Words

FIRST, SECOND, EITHER = 1, 2, 3


@part("CATS")
class Categories(NamedTuple):
    """For each entry, the category that it is in: FIRST, SECOND or EITHER."""

    sides: U8


@kernel
def switching_accuracy(sides: U8, words: Words, n: int) -> int:
    """Changes of category among the correct words, at the most that they can be read to make.

    A word of both categories, or one that only a reviewer knows, may stand for either.
    """
    changes, wanted = 0, 0
    for i in range(n):
        if words.status[i] == CORRECT:
            entry = words.entry[i]
            side = as_int(sides[entry]) if 0 <= entry < len(sides) else EITHER
            if side & wanted:
                changes, side = changes + 1, side & wanted
            wanted = EITHER if side == EITHER else EITHER - side
    return changes
