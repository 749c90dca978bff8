"""Stretches of speech, the windows that they are packed into, and where their words begin."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..io.spoken import Spoken
from .sound import RATE, Samples, decibels

WINDOW_SECONDS = 30.0  # what Whisper hears at once
MARGIN = 0.15  # seconds that are kept on either side of a stretch, whose edges are soft
_FRAME = RATE // 100
_RISE_DB = 8
_SHORTEST_WORD = 0.05
_SHORTEST_REPETITION = 0.15


class Stretch(NamedTuple):
    """Unbroken speech from second `start` to `end`, within margins from `first` to `last`."""

    start: float
    end: float
    first: float
    last: float


def with_margins(spans: Sequence[tuple[float, float]], seconds: float) -> list[Stretch]:
    """Neighbours share the pause between them, so that no sound is heard twice."""
    middles = [0.0, *((a[1] + b[0]) / 2 for a, b in zip(spans, spans[1:])), seconds]
    return [
        Stretch(start, end, max(start - MARGIN, before), min(end + MARGIN, after))
        for (start, end), before, after in zip(spans, middles, middles[1:])
    ]


def packed(stretches: Sequence[Stretch]) -> list[list[Stretch]]:
    """As few windows as will hold them, evenly filled: the recogniser invents on a scrap."""
    lengths = [stretch.last - stretch.first for stretch in stretches]

    def filled(room: float) -> list[list[Stretch]]:
        windows, used = list[list[Stretch]](), np.inf
        for stretch, length in zip(stretches, lengths):
            if used + length > room:
                windows.append([])
                used = 0
            windows[-1].append(stretch)
            used += length
        return windows

    fewest = len(filled(WINDOW_SECONDS))
    return next(
        w for w in map(filled, np.linspace(0.5, 1, 16) * WINDOW_SECONDS) if len(w) == fewest
    )


def joined(samples: Samples, window: Sequence[Stretch]) -> Samples:
    return np.concatenate([samples[round(s.first * RATE) : round(s.last * RATE)] for s in window])


def unpacked(words: Sequence[Spoken], window: Sequence[Stretch]) -> list[list[Spoken]]:
    """The words of each stretch, from the window's clock to the recording's."""
    starts, ends, firsts, lasts = np.array(window).T
    shifts = lasts - np.cumsum(lasts - firsts)
    found: list[list[Spoken]] = [[] for _ in window]
    for word in words:
        shared = np.minimum(word.end + shifts, ends) - np.maximum(word.start + shifts, starts)
        # A word's span also takes in what was skipped before it, so it belongs where it ends.
        held = np.flatnonzero(shared >= min(0.12, (word.end - word.start) / 2))
        at = held[-1] if len(held) else shared.argmax()
        start, end = np.clip(np.array(word[1:3]) + shifts[at], starts[at], ends[at]).tolist()
        # A decoder that is caught in a loop writes a word again with no sound to go with it.
        again = found[at] and bare(found[at][-1].text) == bare(word.text)
        if not (again and end - start < _SHORTEST_REPETITION):
            found[at].append(word._replace(start=start, end=end))
    return found


def bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def timed(words: Sequence[Spoken], stretch: Stretch, samples: Samples) -> list[Spoken]:
    """A stretch's words, each from its rise in energy until the next or the stretch's end."""
    levels = decibels(joined(samples, [stretch]), _FRAME)
    levels = np.convolve(np.pad(levels, 1, "edge"), np.ones(3) / 3, "valid")
    step = min(_SHORTEST_WORD, (stretch.end - stretch.start) / (len(words) + 1))
    onsets, earliest = list[float](), stretch.first
    for number, word in enumerate(words):
        latest = stretch.end - step * (len(words) - number)
        low, high = (word.start - 0.1, word.start + 0.2) if number else (earliest, stretch.start)
        high = min(high, word.end - step) if number else high
        span = np.clip([low, high], earliest, latest) - stretch.first
        onsets.append(min(max(stretch.first + _rise(levels, *span), earliest), latest))
        earliest = onsets[-1] + step
    ends = [*onsets[1:], stretch.end]
    return [word._replace(start=start, end=end) for word, start, end in zip(words, onsets, ends)]


def _rise(levels: np.ndarray, low: float, high: float) -> float:
    """The second at which the level first climbs from its dip between `low` and `high`."""
    first, last = (min(round(time * RATE / _FRAME), len(levels) - 1) for time in (low, high))
    dip = first + int(levels[first : max(first, last) + 1].argmin())
    above = levels[dip : last + 10] > levels[dip] + _RISE_DB
    return (dip + int(above.argmax())) * _FRAME / RATE
