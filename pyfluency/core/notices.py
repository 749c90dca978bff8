"""What a run has to say about its input besides its results."""

import logging
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyfluency_kernels.cautions import CAUTIONS, cautions_in


class Notice(NamedTuple):
    """A caveat about the input. Functions return these, and the API logs them.

    Attributes:
        code: Its kind.
        words: What happened. They name no participant or file, so that results can be shared.
        places: Where the lists concerned are, or the first of them.
    """

    code: str
    words: str
    places: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.words} See {self.places[0]}." if self.places else self.words


def tell(notices: Iterable[Notice], each: int = 3) -> None:
    """Log the first few of each kind, since every batch of an archive may give the same."""
    log, counts = logging.getLogger("pyfluency"), Counter[str]()
    for notice in dict.fromkeys(notices):
        counts[notice.code] += 1
        if counts[notice.code] <= each:
            log.warning("%s", notice)
    if hidden := sum(max(count - each, 0) for count in counts.values()):
        log.warning("Not shown: %s like those above.", counted(hidden, "more warning"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Iterable[str], most: int = 12) -> str:
    """Names for a message."""
    names = list(names)
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def tallied(bits: NDArray) -> Counter[int]:
    """How many rows have each caution."""
    bits = bits[bits != 0]
    return Counter(
        {
            c.bit: int(np.count_nonzero(bits & c.bit))
            for c in cautions_in(np.bitwise_or.reduce(bits, initial=0))
        }
    )


def caution_notices(tally: Counter[int], noun: str, verb: str = "Flagged") -> list[Notice]:
    return [
        Notice(each.code, f"{verb} {counted(tally[each.bit], noun)} as {each.code}: {each.words}.")
        for each in CAUTIONS
        if tally[each.bit]
    ]
