"""The TextGrid of a recording: a recogniser's words, for a person to check against the sound."""

import hashlib
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import NOT_HEARD, SHORT_RECORDING
from pyfluency_kernels.text.onsets import GRACE_SECONDS, USUAL_SECONDS

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice
from ..core.options import ReadOptions
from .names import task_name
from .praat import Tiers, is_silence, read_tiers, textgrid_list
from .request import Request
from .saving import whole_file
from .spoken import Spoken, keys_for, spoken_list, unchecked

WORDS, HEARD, TEST, SOURCE = "words", "pyfluency heard", "pyfluency test", "pyfluency source"
UNHEARD, DROPOUT, ANY_TASK, UNCHECKED = "(no words)", "(no signal)", "test", "unchecked"
# A folder may hold recordings that have all been transcribed with these.
RECOGNISER_OPTIONS = ("speech_model", "speech_language", "transcripts")
_NO_START = Notice(
    "no_start",
    "A recording is longer than its test, and no instructions were heard, so the clock may start"
    " too early. Give --start, or move the test's start in the TextGrid.",
)


@dataclass(frozen=True)
class Transcript:
    """Its tiers, on the recording's clock. docs/speech.md describes them."""

    tiers: Tiers

    @classmethod
    def made(
        cls,
        words: Sequence[Spoken],
        unheard: Sequence[Spoken],
        test: Spoken,
        whole: Spoken,
        source: dict[str, str],
        dropouts: Sequence[Spoken] = (),
    ) -> "Transcript":
        """The `test`, whose text is its task, is part of the `whole` that the recogniser heard."""
        start = min(test.start, test.end - 0.01)
        heard = [
            *(w._replace(text=f"{w.text} {int(100 * w.confidence)}%") for w in words),
            *(stretch._replace(text=UNHEARD) for stretch in unheard),
            *(stretch._replace(text=DROPOUT) for stretch in dropouts),
        ]
        tiers = {
            WORDS: _intervals(words),
            HEARD: _intervals(heard),
            TEST: _intervals([Spoken(test.text or ANY_TASK, start, test.end)]),
        }
        label = " ".join(_new_label(source, tiers))
        return cls(tiers | {SOURCE: _intervals([whole._replace(text=label)])})

    @property
    def words(self) -> list[Spoken]:
        """A word that a person typed, or whose note they cleared, has no confidence."""
        notes = [
            (found[1], float(found[2]) / 100, note)
            for note in self.tiers.get(HEARD, ())
            if (found := re.fullmatch(r"(.+) (\d+)%", note.text))
        ]

        def confidence(word: Spoken) -> float:
            own = (n for text, n, note in notes if text == word.text and _overlap(word, note))
            return next(own, np.nan)

        said = (word for word in self.tiers[WORDS] if not is_silence(word.text))
        return [word._replace(confidence=confidence(word)) for word in said]

    @property
    def unheard(self) -> list[Spoken]:
        """The speech that gave no words, and that no person has written any for."""
        gaps = (note for note in self.tiers.get(HEARD, ()) if note.text == UNHEARD)
        return [gap for gap in gaps if not any(_overlap(gap, word) for word in self.tiers[WORDS])]

    @property
    def test(self) -> Spoken:
        return self.tiers[TEST][0]

    @property
    def _whole(self) -> Spoken:
        """The part of the recording that was transcribed, as far as is known."""
        labels = self.tiers.get(SOURCE)
        return Spoken("", labels[0].start, labels[-1].end) if labels else Spoken("", 0, np.inf)

    def _signal(self, start: float, end: float) -> float:
        """The seconds between the two in which the recorder worked."""
        dropouts = (note for note in self.tiers.get(HEARD, ()) if note.text == DROPOUT)
        return end - start - sum(max(min(d.end, end) - max(d.start, start), 0) for d in dropouts)

    @property
    def _label(self) -> list[str]:
        return " ".join(each.text for each in self.tiers.get(SOURCE, ())).split()

    @property
    def source(self) -> dict[str, str]:
        """What it was made from."""
        facts = (word.partition("=") for word in self._label)
        return {name: value for name, _, value in facts if value and name != "text"}

    @property
    def is_checked(self) -> bool:
        """Only if a person says so: deleting the label or its tier does not."""
        return "checked" in (word.casefold().strip(".,;:") for word in self._label[:1])

    @property
    def is_edited(self) -> bool:
        own = {name: tier for name, tier in self.tiers.items() if name != SOURCE}
        return self._label != _new_label(self.source, own)

    def save(self, path: Path) -> None:
        from praatio import textgrid

        end = self._whole.end
        grid = textgrid.Textgrid(0, end)
        for name, tier in self.tiers.items():
            entries: Any = [(each.start, each.end, each.text) for each in tier]
            grid.addTier(textgrid.IntervalTier(name, entries, 0, end))
        with suppress(OSError):  # Writing says what is wrong.
            path.parent.mkdir(parents=True, exist_ok=True)
        with whole_file(path) as partial:
            grid.save(str(partial), "long_textgrid", includeBlankSpaces=True)

    def lists(self, path: Path, request: Request) -> Lists:
        """The one reading of a transcript, whether it was just made or is read from its file."""
        options, test = request.options, self.test
        start = test.start if options.start is None else options.start_seconds
        end = test.end if options.end is None else options.end_seconds
        whole = self._whole
        if start < whole.start - 0.001:
            raise InputError(
                f"{path}: only what follows {whole.start:g} s was transcribed. Transcribe the"
                " recording again with this --start."
            )
        end = min(end, whole.end)
        # The reader takes a stated start from the times of every list.
        zero, during = start if options.start is None else 0, Spoken("", start, end)
        words = [
            word._replace(start=round(max(word.start, start) - zero, 6), end=word.end - zero)
            for word in self.words
            if _overlap(word, during)
        ]
        task = None if test.text == ANY_TASK else task_name(test.text)
        keys = keys_for(path, task=None if task == request.task else task)
        if (language := self.source.get("language", "en")) != "en":
            keys = keys.append_column("language", pa.array([language]))
        lists = spoken_list(keys, words, path, "a recording's transcript")
        same = [name for name, value in stated(options).items() if self.source.get(name) == value]
        heeded = frozenset(["start", "end", *same, *RECOGNISER_OPTIONS])
        lists = replace(lists, onsets=np.array([word.start for word in words]), heeded=heeded)
        due = options.duration or USUAL_SECONDS
        # A person can vouch for where the test ends, but not for what was never recorded.
        recorded = self._signal(start, min(whole.end if self.is_checked else end, start + due))
        short = SHORT_RECORDING * (recorded < due - 2 * GRACE_SECONDS)
        if self.is_checked:
            return replace(lists.cautioned(short), confidences=None)
        if options.start is None and start == whole.start and end - start > due + 2 * GRACE_SECONDS:
            lists = lists.noting(_NO_START._replace(places=(str(path),)))
        bits = short if words else NOT_HEARD
        unheard = sum(_overlap(gap, during) for gap in self.unheard)
        lists = replace(lists, cautions=None, unheard=np.array([float(unheard)]))
        return unchecked(lists.cautioned(bits), ~np.isnan([word.confidence for word in words]))


def stated(options: ReadOptions) -> dict[str, str]:
    """The options that choose what part of a recording is heard, each in one spelling."""
    given = {
        "channel": options.channel and options.channel_name,
        "start": options.start is not None and f"{options.start_seconds:.3f}",
        "end": options.end is not None and f"{options.end_seconds:.3f}",
    }
    return {name: str(value) for name, value in given.items() if value}


def _intervals(speech: Sequence[Spoken]) -> list[Spoken]:
    """In order and to the millisecond, none empty and none overlapping."""
    intervals, earliest = [], 0.0
    for each in sorted(speech, key=lambda each: each.start):
        start = max(round(each.start, 3), earliest)
        earliest = round(max(each.end, start + 0.001), 3)
        intervals.append(Spoken(" ".join(each.text.split()), start, earliest))
    return intervals


def _overlap(a: Spoken, b: Spoken) -> bool:
    return min(a.end, b.end) - max(a.start, b.start) > 0.0005


def _new_label(source: dict[str, str], tiers: Tiers) -> list[str]:
    facts = source | {"text": _digest(tiers)}
    return [UNCHECKED, *(f"{name}={value}" for name, value in facts.items())]


def _digest(tiers: Tiers) -> str:
    """The same after Praat has saved the file in its own way."""
    rows = [(name, [(s.text, f"{s.start:.4f} {s.end:.4f}") for s in tiers[name]]) for name in tiers]
    return hashlib.sha256(ascii(rows).encode()).hexdigest()[:12]


def _ours(tiers: Tiers, path: Path) -> Transcript | None:
    if not tiers.keys() & {HEARD, TEST, SOURCE}:
        return None
    if WORDS not in tiers or len(tiers.get(TEST, ())) != 1:
        raise InputError(
            f'{path}: a recording\'s TextGrid needs a tier "{WORDS}", and one labelled interval in'
            f' the tier "{TEST}" to say when the test was. Put them back.'
        )
    return Transcript(tiers)


def transcript_at(path: Path) -> Transcript | None:
    """None unless the file is a recording's transcript, and can be read."""
    with suppress(InputError):
        return _ours(read_tiers(path), path)
    return None


def textgrid(path: Path, request: Request) -> Lists:
    tiers = read_tiers(path)
    if (transcript := _ours(tiers, path)) and request.options.speaker in (None, WORDS):
        lists = transcript.lists(path, request)
        return replace(lists, heeded=lists.heeded | {"speaker"})
    return textgrid_list(tiers, path, request)
