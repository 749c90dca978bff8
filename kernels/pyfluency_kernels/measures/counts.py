"""Counts of responses by status."""

from .. import declarations as at
from ..arrays import F64, U8
from ..jit import kernel
from ..words import CORRECT, INTRUSION, REPETITION, Words


@kernel
def count_responses(words: Words, n: int, literal: bool, scores: F64) -> None:
    """The four counts add up to `n`, except that SNAFU counts a repeated intrusion as both."""
    correct = repetitions = intrusions = strings_repeated = 0
    for i in range(n):
        correct += words.status[i] == CORRECT
        repetitions += words.status[i] == REPETITION
        intrusions += words.status[i] == INTRUSION
        strings_repeated += words.first[i] < i
    outside = n - correct - repetitions
    unrecognized = outside - intrusions
    scores[at.N_RESPONSES] = n
    scores[at.N_CORRECT] = correct
    scores[at.N_REPETITIONS] = strings_repeated if literal else repetitions
    scores[at.N_INTRUSIONS] = intrusions
    scores[at.N_UNRECOGNIZED] = unrecognized


@kernel
def language_switches(languages: U8, n: int) -> int:
    changes = 0
    for i in range(1, n):
        changes += languages[i] != languages[i - 1]
    return changes
