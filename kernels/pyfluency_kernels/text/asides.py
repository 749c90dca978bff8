"""Asides are kept out of a list while it is measured, and put back among its words after."""

from ..arrays import U8
from ..jit import inlined, kernel
from ..parts import carve
from ..status import MAX_RESPONSES
from ..words import NO_LANGUAGE, UNDECIDED, Words
from .clues import FIRST_PERSON, NOTE, Evidence, response_marks
from .scratch import ASIDES_AT, Reading
from .tagger import NOTED

LONGEST_NOTE = 60  # bytes


@inlined
def open_asides(scratch: U8) -> Words:
    return carve(scratch, ASIDES_AT, Words, MAX_RESPONSES)


@kernel
def move_word(source: Words, i: int, target: Words, to: int) -> None:
    """Copy what reading has found of a word."""
    target.entry[to], target.status[to] = source.entry[i], source.status[i]
    target.reason[to], target.identity[to] = source.reason[i], source.identity[i]
    target.start[to], target.end[to] = source.start[i], source.end[i]
    target.token[to], target.item[to] = source.token[i], source.item[i]
    target.onset[to] = source.onset[i]


@kernel
def holds_note(evidence: Evidence, reading: Reading, asides: Words, i: int, n: int) -> bool:
    """Whether an aside has a note's word: in anyone's voice if there are no responses (`n`).

    Beside responses it must be short, and not in the first person.
    """
    if n and not 2 < asides.end[i] - asides.start[i] <= LONGEST_NOTE:
        return False
    t, noted = asides.token[i], False
    while t < evidence.n_tokens and reading.tokens.end[t] <= asides.end[i]:
        noted, t = noted or reading.tags.word[t] & NOTED != 0, t + 1
    return noted and response_marks(evidence, asides, i) & (NOTE | FIRST_PERSON * (n > 0)) == NOTE


@kernel
def put_back(words: Words, n: int, asides: Words, n_asides: int) -> None:
    """Merge asides into `n` measured words, in spoken order."""
    places, k = asides.first, 0
    for i in range(n):
        while k < n_asides and asides.start[k] < words.start[i]:
            k += 1
        places[i] = i + k
    i = n - 1
    for to in range(n + n_asides - 1, -1, -1):
        if i >= 0 and places[i] == to:
            move_word(words, i, words, to)
            words.language[to] = words.language[i]
            first, opening = places[words.first[i]], words.cluster_start[i]
            words.first[to], words.cluster_start[to] = (
                first,
                places[opening] if opening >= 0 else -1,
            )
            words.switch[to], words.slope_switch[to] = words.switch[i], words.slope_switch[i]
            words.drop_switch[to], words.delta_switch[to] = (
                words.drop_switch[i],
                words.delta_switch[i],
            )
            i -= 1
        else:
            move_word(asides, to - i - 1, words, to)
            words.first[to], words.cluster_start[to], words.language[to] = to, -1, NO_LANGUAGE
            words.switch[to] = words.slope_switch[to] = UNDECIDED
            words.drop_switch[to] = words.delta_switch[to] = UNDECIDED
