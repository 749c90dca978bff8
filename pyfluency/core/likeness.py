"""Which of a task's words a misheard one may have been."""

import heapq
import math
from collections.abc import Sequence
from difflib import SequenceMatcher

_SEARCHED = 3000


def most_alike(heard: str, members: Sequence[str], count: int) -> list[str]:
    """By their share of letters in common, with a lead for `members` that come early."""
    matcher = SequenceMatcher(None, "", "".join(filter(str.isalpha, heard.casefold())))

    def likeness(rank: int) -> float:
        matcher.set_seq1(members[rank].replace(" ", ""))
        return matcher.ratio() - 0.06 * math.log(rank + 30)

    return [members[i] for i in heapq.nlargest(count, range(len(members[:_SEARCHED])), likeness)]
