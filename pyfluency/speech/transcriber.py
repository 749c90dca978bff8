"""A recording's transcript: the one that is at hand, or else a new one."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from ..core.errors import InputError
from ..core.notices import counted
from ..core.options import ReadOptions
from ..core.threads import all_cores
from ..io.recordings import BadRecording, fingerprint, kept_textgrid
from ..io.spoken import Spoken
from ..io.transcripts import Transcript, stated, transcript_at
from .instructions import find_end, find_start
from .task import SpokenTask

log = logging.getLogger("pyfluency")

_EXTRA = ("av", "faster_whisper", "safetensors")
_REMEMBERED = 10_000
_MOST_THREADS = 8

# One recording at a time has all the threads, and the memory of one model.
_lock = threading.Lock()
# A run may read its input twice. Nothing of this reaches the disk.
_remembered: dict[str, Transcript] = {}


@dataclass(frozen=True)
class Transcriber:
    """`task_for` is lent by the scorer, which this package cannot import."""

    options: ReadOptions
    task_for: Callable[[str | None], SpokenTask]
    threads: int | None = None

    def __call__(self, path: Path, task: str | None) -> Transcript:
        """For scoring, which writes a TextGrid only where --transcripts asks for it."""
        if self.options.transcripts is not None:
            return self.keep(path, task, kept_textgrid(path, Path(self.options.transcripts)))[0]
        beside = transcript_at(path.with_suffix(".TextGrid"))
        if beside and beside.is_edited and beside.source.get("audio") == fingerprint(path):
            log.info("%s: using the corrected TextGrid beside it.", path)
            return beside
        source = self._source(path, task)
        return beside if beside and beside.source == source else self._made(path, task, source)

    def keep(
        self, path: Path, task: str | None, target: Path, force: bool = False
    ) -> tuple[Transcript, str]:
        """The transcript at `target`, written unless it is there, and what became of that file."""
        source, old = self._source(path, task), transcript_at(target)
        if old and old.source == source and not (force and old.is_edited):
            return old, "corrected" if old.is_edited else "unchanged"
        if target.exists() and not force and (old is None or old.is_edited):
            if old and old.source.get("audio", source["audio"]) == source["audio"]:
                log.warning("%s: kept for its corrections, though the options differ.", target)
                return old, "corrected"
            raise BadRecording(
                f"{target}: this holds a person's work, and was not made from {path} as it is now."
                " Move it away, or replace it with transcribe --force."
            )
        before = target.exists() and target.read_bytes()
        new = self._made(path, task, source)
        if before != (target.exists() and target.read_bytes()):
            raise BadRecording(f"{target}: it was saved during this run, and is left as it is.")
        new.save(target)
        return new, "transcribed"

    def _source(self, path: Path, task: str | None) -> dict[str, str]:
        """All that a transcript depends on."""
        if not all(map(find_spec, _EXTRA)):
            raise InputError(
                f"{path}: recordings need a speech recogniser. In pyfluency's folder, run:"
                " pip install '.[audio]'"
            )
        from .models import checked_model, model_label

        return {
            "audio": fingerprint(path),
            "model": model_label(checked_model(self.options.speech_model)),
            "language": self.task_for(task).language,
            "task": "_".join((task or "none").split()),
            **stated(self.options),
        }

    def _made(self, path: Path, task: str | None, source: dict[str, str]) -> Transcript:
        with _lock:
            if (key := str(source)) not in _remembered:
                if len(_remembered) >= _REMEMBERED:
                    del _remembered[next(iter(_remembered))]
                made = _remembered[key] = self._heard(path, self.task_for(task), source)
                words, start, end = counted(len(made.words), "word"), made.test.start, made.test.end
                log.info("%s: heard %s; the test is from %.1f to %.1f s.", path, words, start, end)
            return _remembered[key]

    def _heard(self, path: Path, task: SpokenTask, source: dict[str, str]) -> Transcript:
        from .activity import find_speech
        from .listening import listen
        from .models import checked_model, load
        from .sound import read_sound

        sound = read_sound(path, self.options)
        stretches = find_speech(sound.samples)
        words, unheard = list[Spoken](), list[Spoken]()
        if stretches:
            threads = self.threads or min(all_cores(), _MOST_THREADS)
            whisper = load(checked_model(self.options.speech_model), threads)
            if task.language not in whisper.languages:
                raise InputError(
                    f'The speech model does not know the language "{task.language}". Give'
                    f" --speech-language one of: {', '.join(sorted(whisper.languages))}."
                )
            words, unheard = listen(sound, stretches, whisper, task)
        heard = Spoken("", sound.start, sound.end)
        test = self._test(words, task, heard)
        # A label in brackets is no response, and a person can take them off.
        words = [w._replace(text=f"[{w.text}]") if sound.is_overheard(w) else w for w in words]
        unheard = [gap for gap in unheard if not sound.is_overheard(gap)]
        return Transcript.made(words, unheard, test, heard, source, sound.dropouts)

    def _test(self, words: list[Spoken], task: SpokenTask, heard: Spoken) -> Spoken:
        """The part of what was heard that is the test. A stated start or end stands."""
        start, end = heard.start, heard.end
        if self.options.start is None:
            start = find_start(words, task, end) or start
        if self.options.end is None:
            end = find_end(words, task, start) or end
        return Spoken(task.name or "", start, end)
