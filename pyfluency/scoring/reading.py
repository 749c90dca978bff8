"""The reader, lent the built-in lexicons with which it tells responses from other text.

It is also lent the recogniser of recordings, and that in turn the lexicon of each task.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import OTHER_LANGUAGE
from pyfluency_kernels.declarations import (
    N_CORRECT,
    N_INTRUSIONS,
    N_REPETITIONS,
    N_RESPONSES,
    N_UNRECOGNIZED,
)
from pyfluency_kernels.words import REASONS, SOUND_ALIKE

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import ReadOptions, ScoringOptions
from ..io.rejects import Rejects
from ..io.request import Counts, Request
from ..io.texts import numbered
from ..lexicon.language import built_in_languages, languages_in
from ..speech.task import SpokenTask, Tally
from ..speech.transcriber import Transcriber
from .model import Model, model_file

COUNTED = [N_CORRECT, N_REPETITIONS, N_RESPONSES]


def request_for(
    options: ReadOptions,
    rejects: Rejects | None = None,
    scoring: Model | ScoringOptions | None = None,
    threads: int | None = None,
) -> Request:
    """Recordings are heard in the language of `scoring`, on that many `threads`."""
    return Request(options, _count, rejects, transcriber=transcriber_for(options, scoring, threads))


def transcriber_for(
    options: ReadOptions, scoring: Model | ScoringOptions | None, threads: int | None
) -> Transcriber:
    def task_for(task: str | None) -> SpokenTask:
        if isinstance(scoring, Model):
            scored = scoring.engine(scoring.tasks[0]).language
        else:
            scored = scoring and scoring.checked().language or ""
        label = (options.speech_language or scored).partition(",")[0]
        return spoken_task(task, next((each.code for each in languages_in(label)), label))

    return Transcriber(options, task_for, threads)


@cache
def spoken_task(task: str | None, language: str) -> SpokenTask:
    """Only the built-in lexicon is used, so that no scoring option changes what is heard."""
    try:
        model, known = built_in(task or "animals", language), task is not None
    except InputError:
        model, known = built_in("animals"), False

    def judge(texts: Sequence[str]) -> list[Tally]:
        places = [N_CORRECT, N_REPETITIONS, N_INTRUSIONS, N_UNRECOGNIZED]
        counts = np.nan_to_num(model.engine(None).scores(_each(texts, True), places, 1)[0])
        return [
            Tally(a + b, c, d) if known else Tally(a + b + c + d, 0, 0)
            for a, b, c, d in counts.astype(int).T.tolist()
        ]

    if not known:
        return SpokenTask(task, language, [], judge, {})
    return SpokenTask(task, language, model.entries(), judge, _idioms(model, language))


def _idioms(model: Model, language: str) -> dict[tuple[str, ...], tuple[str, ...]]:
    fillers = [tuple(f.split()) for f in languages_in(language)[0].fillers if " " in f]
    said = _each(sorted({word for filler in fillers for word in filler}), False)
    words = model.engine(None).words(said)[1].to_pylist()
    alike = {w["response"]: w["word"] for w in words if w["reason"] == REASONS[SOUND_ALIKE]}
    heard = {tuple(alike.get(word) or word for word in filler): filler for filler in fillers}
    return {spelling: filler for spelling, filler in heard.items() if spelling != filler}


def _each(texts: Sequence[str], running: bool) -> Lists:
    """A list for each text."""
    said = pa.array([[text] for text in texts], pa.list_(pa.string()))
    return Lists(numbered(len(texts), None), said, running=np.full(len(texts) or 1, running))


@cache
def built_in(task: str, language: str | None = None) -> Model:
    return Model(model_file(task, ScoringOptions(language=language), []))


def _count(lists: Lists, task: str) -> Counts:
    """In the language of most lists. One that cannot be scored is refused in its turn, not here."""
    try:
        engine = built_in(task).engine(None)
        scores, found = engine.scores(lists, COUNTED, 1)
        if 2 * np.count_nonzero(found & OTHER_LANGUAGE) > len(lists) and scores[-1].sum() > 2:
            for code, _ in Counter(
                engine.reads_as(lists, found).drop_null().to_pylist()
            ).most_common(1):
                if built_in_languages()[code].has_task(task):
                    scores, _ = built_in(task, code).engine(None).scores(lists, COUNTED, 1)
    except InputError:
        scores = np.zeros((3, len(lists)))
    return Counts(*np.nan_to_num(scores))
