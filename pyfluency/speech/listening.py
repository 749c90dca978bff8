"""From a recording's samples to its timed words, and the speech that gave none."""

from collections.abc import Callable, Sequence

from ..io.spoken import Spoken
from .sound import Sound
from .stretches import Stretch, bare, joined, packed, timed, unpacked
from .task import SpokenTask
from .whisper import Whisper

Heard = dict[Stretch, list[Spoken]]

# A recogniser leaves out a hesitation or two. More than that and it has lost its place.
_MOST_SKIPPED = 2
_SHORTEST_SPEECH = 0.2
_LEAST_VARIETY = 0.6  # different texts for each stretch
# Confidences: from the one, a real word outside the task is never heard again as a member; below
# the other, a word of the prompt must be heard again without it.
_SURE, _ECHO = 0.8, 0.1


def listen(
    sound: Sound, stretches: Sequence[Stretch], whisper: Whisper, task: SpokenTask
) -> tuple[list[Spoken], list[Spoken]]:
    """The words and the stretches without any, on the recording's clock."""
    heard: Heard = {}
    for window in packed(stretches):
        heard |= _hear(sound, window, whisper, task)
    skipped = _wordless(heard)
    for window in packed(skipped) if len(skipped) > _MOST_SKIPPED else ():
        heard |= _hear(sound, window, whisper, task)
    words = [
        word
        for stretch in filter(heard.get, stretches)
        for word in timed(respelled(heard[stretch], task), stretch, sound.samples)
    ]
    unheard = [Spoken("", stretch.start, stretch.end) for stretch in _wordless(heard)]
    return _later(words, sound.start), _later(unheard, sound.start)


def _hear(sound: Sound, window: Sequence[Stretch], whisper: Whisper, task: SpokenTask) -> Heard:
    """No text is carried from another window, where a mistake would breed more."""
    encoded = whisper.encode(joined(sound.samples, window))

    def attempt(examples: Sequence[str]) -> Heard:
        words = whisper.decode(encoded, task.language, task.prompt(examples))
        return dict(zip(window, unpacked(words, window)))

    examples = task.examples()
    first = attempt(examples)
    # It gave up or is caught in a loop, unless the speaker really does repeat so much.
    monotonous = examples and _variety(first) < _LEAST_VARIETY * len(window)
    if monotonous and _variety(other := attempt([])) > _variety(first):
        first, examples = other, []
    return _mended(first, examples, attempt, task) if task.members else first


def _mended(
    first: Heard,
    examples: Sequence[str],
    attempt: Callable[[Sequence[str]], Heard],
    task: SpokenTask,
) -> Heard:
    """If anything is in doubt, listen again with other examples. Nothing else may change.

    The new examples resemble the strange words, and lack any that may only have been echoed.
    """
    words = [word for own in first.values() for word in own]
    echoes = {bare(w.text) for w in words if w.confidence < _ECHO} & {*map(bare, examples)}
    strange = {
        word.text: None
        for word, tally in zip(words, task.judge([word.text for word in words]))
        if tally.unrecognized or (tally.intrusions and word.confidence < _SURE)
    }
    if not (echoes or strange or any(_has_room(*each) for each in first.items())):
        return first
    avoided = [word for word in examples if bare(word) in echoes]
    second = attempt(task.examples([*strange] or task.members[:1], avoided))
    counts = (task.judge([*map(_text, heard.values())]) for heard in (first, second))
    mended = dict(first)
    for (stretch, own), was, now in zip(first.items(), *counts):
        misheard = any(word.text in strange for word in own) and sum(now[1:]) < sum(was[1:])
        missed = _has_room(stretch, own) and not _is_shifted(stretch, first, second)
        echoed = any(bare(word.text) in echoes for word in own)
        if echoed or (misheard or missed) and now.fitting > was.fitting or missed and not own:
            mended[stretch] = second[stretch]
    return mended


def respelled(words: Sequence[Spoken], task: SpokenTask) -> list[Spoken]:
    """Expecting members, the recogniser writes "oh, deer" for a filler said in one breath."""
    words = [*words]
    for heard, meant in task.idioms.items():
        for at in range(len(words)):
            own = words[at : at + len(heard)]
            if tuple(bare(word.text) for word in own) == heard:
                texts = [*meant[:-1], f"{meant[-1]},"]
                words[at : at + len(heard)] = [w._replace(text=t) for w, t in zip(own, texts)]
    return words


def _variety(heard: Heard) -> int:
    return len({bare(_text(words)) for words in heard.values() if words})


def _has_room(stretch: Stretch, words: Sequence[Spoken]) -> bool:
    """Whether the speech lasts longer than its words would, even if they were said slowly."""
    needed = 0.8 + 0.12 * len(bare(_text(words))) if words else _SHORTEST_SPEECH
    return stretch.end - stretch.start >= needed


def _is_shifted(stretch: Stretch, first: Heard, second: Heard) -> bool:
    """Whether the second attempt gains words in a stretch only by taking them from a neighbour."""
    at = [*first].index(stretch)
    near = [*first][max(at - 1, 0) : at + 2]
    return sum(len(second[each]) - len(first[each]) for each in near) <= 0


def _text(words: Sequence[Spoken]) -> str:
    return " ".join(word.text for word in words)


def _wordless(heard: Heard) -> list[Stretch]:
    return [s for s, words in heard.items() if not words and _has_room(s, words)]


def _later(speech: Sequence[Spoken], seconds: float) -> list[Spoken]:
    return [each._replace(start=each.start + seconds, end=each.end + seconds) for each in speech]
