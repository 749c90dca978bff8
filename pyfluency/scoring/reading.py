"""The reader, lent the built-in lexicons with which it tells responses from other text."""

from functools import cache

import numpy as np

from pyfluency_kernels.declarations import N_CORRECT, N_REPETITIONS, N_RESPONSES

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.options import ReadOptions, ScoringOptions
from ..io.rejects import Rejects
from ..io.request import Counts, Request
from .model import Model, model_file


def request_for(options: ReadOptions, rejects: Rejects | None = None) -> Request:
    return Request(options, _count, rejects)


@cache
def built_in(task: str) -> Model:
    return Model(model_file(task, ScoringOptions(), []))


def _count(lists: Lists, task: str) -> Counts:
    """A list that cannot be scored counts nothing here, and is refused in its turn."""
    try:
        scores, _ = (
            built_in(task).engine(None).scores(lists, [N_CORRECT, N_REPETITIONS, N_RESPONSES], 1)
        )
    except InputError:
        scores = np.zeros((3, len(lists)))
    return Counts(*np.nan_to_num(scores))
