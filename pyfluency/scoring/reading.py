"""The reader, lent the built-in lexicons with which it tells responses from other text."""

from collections import Counter
from functools import cache

import numpy as np

from pyfluency_kernels.cautions import OTHER_LANGUAGE
from pyfluency_kernels.declarations import N_CORRECT, N_REPETITIONS, N_RESPONSES

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import ReadOptions, ScoringOptions
from ..io.rejects import Rejects
from ..io.request import Counts, Request
from ..lexicon.language import built_in_languages
from .model import Model, model_file

COUNTED = [N_CORRECT, N_REPETITIONS, N_RESPONSES]


def request_for(options: ReadOptions, rejects: Rejects | None = None) -> Request:
    return Request(options, _count, rejects)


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
