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
_MOST_IN_AN_INSTRUCTION = 6  # words that fit the task
_MOST_TO_A_SIGNAL = 3  # sentences from an instruction
_WHOLE_TEST = USUAL_SECONDS - GRACE_SECONDS
_SHORTEST_TEST = USUAL_SECONDS / 2 - GRACE_SECONDS


class Sentence(NamedTuple):
    """`fitting` counts its responses that fit the task, `misfits` its others, and `instructions`
    its examiner's phrases."""

    text: str
    start: float
    end: float
    length: int
    fitting: int
    misfits: int
    instructions: int
    names_task: bool
    is_signal: bool
    is_restart: bool
    is_stop: bool
    is_time_up: bool

    @property
    def listed(self) -> int:
        """Its answers, unless they are only mentioned in talk."""
        return self.fitting * (self.length <= _MOST_WORDS_AN_ANSWER * self.fitting)


def find_start(words: Sequence[Spoken], task: SpokenTask, end: float) -> float | None:
    """The end of the last instruction or signal before the first answer, if there is any.

    Practice on another category is no answer. A reminder after one does not move the start.
    """
    sentences = _after_false_starts(_after_other_tests(_judged(words, task)), end)
    start, signalled, answers = None, False, 0
    for each in _after_chat(sentences, task, end):
        # Under its own letter, "start" is an answer unless an examiner has just been speaking.
        if each.is_signal and not (each.fitting and (signalled or start is None)):
            start, signalled, answers = each.end, True, 0
        elif each.instructions and not answers and each.fitting <= _MOST_IN_AN_INSTRUCTION:
            start, signalled = each.end, False
        else:
            answers += each.fitting
        if answers > (0 if signalled or start is None else _MOST_EXAMPLES):
            break
    return start


def _after_other_tests(sentences: list[Sentence]) -> list[Sentence]:
    """A "chicken" among the vegetables does not start the animals, if those are asked for later."""
    named = next((at for at, s in enumerate(sentences) if s.instructions and s.names_task), 0)
    before = sentences[:named]
    is_other = any(_opens_other_test(before[at:]) for at in range(named))
    return sentences[named:] if is_other else sentences


def _opens_other_test(sentences: list[Sentence]) -> bool:
    """Whether they begin with instructions for something else, to judge by the answers."""
    opening = [*takewhile(lambda each: each.instructions or each.is_signal, sentences)]
    answers = [*takewhile(lambda each: not each.instructions, sentences[len(opening) :])]
    return (
        bool(sentences[0].instructions)
        and sum(each.instructions + each.is_signal for each in opening) > 1
        and not any(each.names_task for each in opening + answers)
        and sum(each.misfits for each in answers) > 2 * max(sum(a.fitting for a in answers), 1)
    )


def _after_false_starts(sentences: list[Sentence], end: float) -> list[Sentence]:
    """A call to start again holds if a signal comes before any answer, and a whole test follows."""
    first = 0
    for at, each in enumerate(sentences):
        if each.is_restart and each.start - sentences[first].start < USUAL_SECONDS:
            wait = takewhile(lambda later: not later.listed, sentences[at + 1 :])
            if any(later.is_signal and end - later.end >= _WHOLE_TEST for later in wait):
                first = at + 1
    return sentences[first:]


def _after_chat(sentences: list[Sentence], task: SpokenTask, end: float) -> list[Sentence]:
    """A pet that comes up before the instructions is no answer, if a whole test follows them or
    the chat, read as a whole, offers none."""
    for at, each in enumerate(sentences):
        if each.instructions > 1:
            (chat,) = task.judge([" ".join(said.text for said in sentences[: at + 1])])
            return (
                sentences[at:] if end - each.end >= _WHOLE_TEST or not chat.fitting else sentences
            )
        if each.listed or each.is_signal:
            break
    return sentences


def find_end(words: Sequence[Spoken], task: SpokenTask, start: float) -> float | None:
    """When the examiner sets another test, calls time, or says to stop and the list does stop.

    One that goes on shows that the word was misheard, or was the participant's. Once the usual time
    is up, one more answer may slip out.
    """
    sentences = _judged([word for word in words if word.start >= start], task)
    for at, each in enumerate(sentences):
        elapsed, rest = each.start - start, sentences[at + 1 :]
        if elapsed < _SHORTEST_TEST:
            continue
        is_due, is_near = elapsed >= USUAL_SECONDS, elapsed >= _WHOLE_TEST
        if each.is_time_up and is_near:
            return each.start
        # Before its time, a reminder that is followed by intrusions is part of the test.
        is_signalled = any(later.is_signal for later in rest[:_MOST_TO_A_SIGNAL])
        if (is_near or is_signalled) and _opens_other_test(sentences[at:]):
            return each.start
        if each.is_stop and (is_due or not _may_be_answer(each, sentences[:at], task)):
            after = takewhile(lambda later: not later.instructions, rest)
            if sum(later.listed for later in after) <= is_due:
                return each.start
    return None


def _may_be_answer(stop: Sentence, before: list[Sentence], task: SpokenTask) -> bool:
    """Under its own letter, "stop" is one. With no known task, the list shows the letter."""
    if task.members or not stop.fitting:
        return bool(stop.fitting)
    initials = [word[0] for each in before if each.listed for word in _tokens(each.text)]
    return 2 * initials.count(_tokens(stop.text)[0][0]) >= len(initials)


def _judged(words: Sequence[Spoken], task: SpokenTask) -> list[Sentence]:
    instructions, restarts, signals, stops, time_up, padding = (
        task.cues.get(name, "(?!)").casefold().replace(", ", "|")
        for name in ("instructions", "restarts", "signals", "stops", "time_up", "padding")
    )
    signal, stop = (
        re.compile(rf"(({padding}) )*({cues})( ({cues}|{padding}))*")
        for cues in (signals, f"{stops}|{time_up}")
    )
    name = re.escape(" ".join(_tokens(task.name or ""))) or "(?!)"
    name = name.replace(r"letter\ ", "(letter|letter is|with) ")
    sentences = _sentences(words, [signal, stop])
    texts = [" ".join(word.text for word in said) for said in sentences]
    return [
        Sentence(
            text,
            said[0].start,
            said[-1].end,
            length=len(said),
            fitting=tally.fitting,
            misfits=tally.intrusions + tally.unrecognized,
            instructions=len(re.findall(rf"\b({instructions})\b", plain)),
            names_task=bool(re.search(rf"\b{name}\b", plain)),
            is_signal=bool(signal.fullmatch(plain)),
            is_restart=bool(re.search(rf"\b({restarts})\b", plain)),
            is_stop=(is_stop := bool(stop.fullmatch(plain))),
            is_time_up=is_stop and not text.endswith("?") and bool(re.search(time_up, plain)),
        )
        for said, text, plain, tally in zip(
            sentences, texts, map(_plain, sentences), task.judge(texts)
        )
    ]


def _tokens(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _plain(words: Sequence[Spoken]) -> str:
    return " ".join(token for word in words for token in _tokens(word.text))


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
