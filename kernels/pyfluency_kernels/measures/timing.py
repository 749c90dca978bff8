"""When the words came. Onsets are seconds from the start of the test."""

import math

from .. import declarations as at
from ..arrays import F64
from ..jit import kernel
from ..words import CONTINUES, CORRECT, SWITCHES, Words

BIN_SECONDS, N_BINS = 15.0, 4


@kernel
def correct_by(words: Words, n: int, end: float) -> float:
    """The correct words up to a time. NaN if one of unknown time may be on either side of it."""
    sure = pending = 0
    for i in range(n):
        if words.onset[i] > end:
            break
        pending += words.status[i] == CORRECT
        if words.onset[i] <= end:
            sure, pending = sure + pending, 0
    return math.nan if pending else sure


@kernel
def time_course(words: Words, n: int, time_limit: float, scores: F64) -> None:
    """Latencies, and the correct words in each quarter minute that the test lasted.

    A word on a boundary goes to the earlier bin, as one on the time limit is still in time.
    """
    if n == 0:
        return
    scores[at.FIRST_WORD_LATENCY] = words.onset[0]
    total, correct = 0.0, 0
    for i in range(n):
        if words.status[i] == CORRECT:
            total, correct = total + words.onset[i], correct + 1
    if correct:
        scores[at.AVERAGE_LATENCY] = total / correct
    before = 0.0
    for k in range(N_BINS):
        so_far = correct_by(words, n, BIN_SECONDS * (k + 1))
        if BIN_SECONDS * (k + 1) <= time_limit and (correct or not math.isnan(words.onset[0])):
            scores[at.N_CORRECT_0_15 + k] = so_far - before
        before = so_far


@kernel
def pauses(words: Words, n: int, scores: F64) -> None:
    """Mean seconds from one onset to the next: overall, within clusters and at switches."""
    total = within = between = 0.0
    count = n_within = n_between = 0
    for i in range(1, n):
        pause = words.onset[i] - words.onset[i - 1]
        if pause >= 0:
            total, count = total + pause, count + 1
            if words.switch[i] == CONTINUES:
                within, n_within = within + pause, n_within + 1
            elif words.switch[i] == SWITCHES:
                between, n_between = between + pause, n_between + 1
    if count:
        scores[at.AVERAGE_PAUSE] = total / count
    if n_within:
        scores[at.PAUSE_WITHIN_CLUSTERS] = within / n_within
    if n_between:
        scores[at.PAUSE_BETWEEN_CLUSTERS] = between / n_between
