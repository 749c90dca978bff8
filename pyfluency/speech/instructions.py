"""Where in a recording the test is, by what the examiner says before and after it."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import NamedTuple

from pyfluency_kernels.text.onsets import GRACE_SECONDS, USUAL_SECONDS

from ..io.spoken import Spoken
from .task import SpokenTask

_PAUSE = 0.7  # seconds of silence that end a sentence
# An example that the examiner gives apart, "Dog, say.", is known by the signal that follows it.
_MOST_EXAMPLES = 2
_MOST_WORDS_AN_ANSWER = 3
_SHORTEST_TEST = USUAL_SECONDS / 2 - GRACE_SECONDS


class Sentence(NamedTuple):
    """`fitting` counts its words that fit the task, and `instructions` its examiner's phrases."""

    start: float
    end: float
    length: int
    fitting: int
    instructions: int
    is_signal: bool
    is_stop: bool

    @property
    def listed(self) -> int:
        """Its answers, unless they are only mentioned in talk."""
        return self.fitting * (self.length <= _MOST_WORDS_AN_ANSWER * self.fitting)


def find_start(words: Sequence[Spoken], task: SpokenTask, end: float) -> float | None:
    """The end of the last instruction or signal before the first answer, if there is any.

    Practice on another category is no answer. A reminder after one does not move the start.
    """
    start, signalled, answers = None, False, 0
    for each in _after_chat(_judged(words, task), end):
        # Under its own letter, "start" is an answer unless an examiner has just been speaking.
        if each.is_signal and not (each.fitting and (signalled or start is None)):
            start, signalled, answers = each.end, True, 0
        elif each.instructions and not answers and each.fitting <= 6:
            start, signalled = each.end, False
        else:
            answers += each.fitting
        if answers > (0 if signalled or start is None else _MOST_EXAMPLES):
            break
    return start


def _after_chat(sentences: list[Sentence], end: float) -> list[Sentence]:
    """A pet that comes up before the instructions is no answer, if a whole test follows them."""
    for at, each in enumerate(sentences):
        if each.instructions > 1 and end - each.end >= USUAL_SECONDS - GRACE_SECONDS:
            return sentences[at:]
        if each.listed or each.is_signal or each.instructions > 1:
            break
    return sentences


def find_end(words: Sequence[Spoken], task: SpokenTask, start: float) -> float | None:
    """When the examiner says to stop, if the list does stop there.

    One that goes on shows that the word was misheard, or was the participant's. Once the usual time
    is up, one more answer may slip out.
    """
    sentences = _judged([word for word in words if word.start >= start], task)
    for at, each in enumerate(sentences):
        is_due = each.start - start >= USUAL_SECONDS
        # Under its own letter, "stop" is an answer.
        if each.is_stop and each.start - start >= _SHORTEST_TEST and (is_due or not each.fitting):
            rest = takewhile(lambda later: not later.instructions, sentences[at + 1 :])
            if sum(later.listed for later in rest) <= is_due:
                return each.start
    return None


def _judged(words: Sequence[Spoken], task: SpokenTask) -> list[Sentence]:
    instructions, signals, stops, padding = (
        "|".join(task.cues.get(name, "(?!)").split(", "))
        for name in ("instructions", "signals", "stops", "padding")
    )
    signal, stop = (
        re.compile(rf"(({padding}) )*({cues})( ({cues}|{padding}))*") for cues in (signals, stops)
    )
    sentences = _sentences(words, [signal, stop])
    tallies = task.judge([" ".join(word.text for word in said) for said in sentences])
    return [
        Sentence(
            said[0].start,
            said[-1].end,
            len(said),
            tally.fitting,
            len(re.findall(rf"\b({instructions})\b", plain)),
            bool(signal.fullmatch(plain)),
            bool(stop.fullmatch(plain)),
        )
        for said, plain, tally in zip(sentences, map(_plain, sentences), tallies)
    ]


def _plain(words: Sequence[Spoken]) -> str:
    return " ".join(re.findall(r"\w+", " ".join(word.text for word in words).casefold()))


def _sentences(words: Sequence[Spoken], signals: Sequence[re.Pattern[str]]) -> list[list[Spoken]]:
    """The recogniser may write a list with commas throughout, so a signal stands apart too."""
    clauses: list[list[Spoken]] = []
    for before, word in zip([None, *words], words):
        if before is None or not before.text[-1].isalnum() or word.start - before.end > _PAUSE:
            clauses.append([])
        clauses[-1].append(word)
    sentences: list[list[Spoken]] = []
    for previous, clause in zip([None, *clauses], clauses):
        if (
            previous is None
            or previous[-1].text[-1] in ".?!;"
            or clause[0].start - previous[-1].end > _PAUSE
            or any(s.fullmatch(_plain(each)) for s in signals for each in (previous, clause))
        ):
            sentences.append([])
        sentences[-1] += clause
    return sentences
