"""From a recording's samples to its timed words, and the speech that gave none."""

from collections.abc import Sequence

from ..io.spoken import SURE, Spoken
from .sound import Sound
from .stretches import Stretch, joined, packed, timed, unpacked
from .task import SpokenTask
from .whisper import Whisper

Heard = dict[Stretch, list[Spoken]]

# A recogniser leaves out a hesitation or two. More than that and it has lost its place.
_MOST_SKIPPED = 2
_SHORTEST_SPEECH = 0.2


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
    words = [word for s in stretches if heard[s] for word in timed(heard[s], s, sound.samples)]
    unheard = [Spoken("", stretch.start, stretch.end) for stretch in _wordless(heard)]
    return _later(words, sound.start), _later(unheard, sound.start)


def _hear(sound: Sound, window: Sequence[Stretch], whisper: Whisper, task: SpokenTask) -> Heard:
    """No text is carried from another window, where a mistake would breed more."""
    encoded = whisper.encode(joined(sound.samples, window))

    def attempt(prompt: str) -> list[list[Spoken]]:
        return unpacked(whisper.decode(encoded, task.language, prompt), window)

    first = attempt(task.prompt())
    heard, before = dict(zip(window, first)), task.judge([*map(_text, first)])
    misheard = {
        stretch: doubts
        for (stretch, words), (_, others) in zip(heard.items(), before)
        if others and (doubts := [word.text for word in words if word.confidence < SURE])
    }
    if not task.members or not (misheard or _wordless(heard)):
        return heard
    # Once more, with the members that the strange words resemble. Only what was in doubt changes.
    doubts = [*dict.fromkeys(text for texts in misheard.values() for text in texts)]
    strange = [text for text, (_, others) in zip(doubts, task.judge(doubts)) if others]
    second = attempt(task.prompt(strange or task.members[:1]))
    for stretch, words, was, now in zip(window, second, before, task.judge([*map(_text, second)])):
        mended = stretch in misheard and now[0] > was[0] and now[1] < was[1]
        if mended or not heard[stretch] and not _shifted(stretch, words, heard):
            heard[stretch] = words
    return heard


def _shifted(stretch: Stretch, words: Sequence[Spoken], heard: Heard) -> bool:
    """Whether words that one attempt puts in a stretch are those that the other put beside it."""
    at = [*heard].index(stretch)
    beside = [*heard.values()][max(at - 1, 0) : at + 2]
    return bool({word.text for word in words} & {word.text for own in beside for word in own})


def _text(words: Sequence[Spoken]) -> str:
    return " ".join(word.text for word in words)


def _wordless(heard: Heard) -> list[Stretch]:
    return [s for s, words in heard.items() if not words and s.end - s.start >= _SHORTEST_SPEECH]


def _later(speech: Sequence[Spoken], seconds: float) -> list[Spoken]:
    return [each._replace(start=each.start + seconds, end=each.end + seconds) for each in speech]
