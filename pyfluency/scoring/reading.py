"""The reader, lent the built-in lexicons with which it tells responses from other text."""

from functools import cache

import numpy as np

from pyfluency_kernels.declarations import N_CORRECT, N_RESPONSES

from ..core.lists import Lists
from ..core.options import ReadOptions, ScoringOptions
from ..io.rejects import Rejects
from ..io.request import Request
from .model import Model, model_file


def request_for(options: ReadOptions, rejects: Rejects | None = None) -> Request:
    return Request(options, _share_correct, rejects)


@cache
def built_in(task: str) -> Model:
    return Model(model_file(task, ScoringOptions(), []))


def _share_correct(lists: Lists) -> float:
    engine = built_in(lists.table["task"][0].as_py()).engine(None)
    correct, responses = engine.scores(lists, [N_CORRECT, N_RESPONSES], 1)[0]
    return np.nansum(correct) / max(np.nansum(responses), 1)
