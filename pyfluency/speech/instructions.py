"""Where the examiner's instructions end, and so the test starts."""

import re
from collections.abc import Sequence

from ..io.spoken import Spoken
from .task import SpokenTask

_PAUSE = 0.7  # seconds of silence that end a sentence
# An example that the examiner gives apart, "Dog, say.", is known by the signal that follows it.
_MOST_EXAMPLES = 2


def find_start(words: Sequence[Spoken], task: SpokenTask) -> float | None:
    """The end of the last instruction or signal before the first answer, if there is any.

    Practice on another category is no answer. A reminder after one does not move the start.
    """
    instructions, signals, padding = (
        "|".join(task.cues.get(name, "(?!)").split(", "))
        for name in ("instructions", "signals", "padding")
    )
    signal = re.compile(rf"(({padding}) )*({signals})( ({signals}|{padding}))*")
    sentences = _sentences(words, signal)
    texts = [" ".join(word.text for word in sentence) for sentence in sentences]
    start, signalled, answers = None, False, 0
    for sentence, (fitting, _, _) in zip(sentences, task.judge(texts)):
        plain = _plain(sentence)
        # Under its own letter, "start" is an answer unless an examiner has just been speaking.
        if signal.fullmatch(plain) and not (fitting and (signalled or start is None)):
            start, signalled, answers = sentence[-1].end, True, 0
        elif re.search(rf"\b({instructions})\b", plain) and not answers and fitting <= 6:
            start, signalled = sentence[-1].end, False
        else:
            answers += fitting
        if answers > (0 if signalled or start is None else _MOST_EXAMPLES):
            break
    return start


def _plain(words: Sequence[Spoken]) -> str:
    return " ".join(re.findall(r"\w+", " ".join(word.text for word in words).casefold()))


def _sentences(words: Sequence[Spoken], signal: re.Pattern[str]) -> list[list[Spoken]]:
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
            or any(signal.fullmatch(_plain(each)) for each in (previous, clause))
        ):
            sentences.append([])
        sentences[-1] += clause
    return sentences
