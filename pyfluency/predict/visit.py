"""One visit's risk, by the kernel that hosts call and without the cost of a table."""

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from math import isfinite, nan
from typing import Any

import numpy as np

from pyfluency_kernels import status
from pyfluency_kernels.arrays import F64
from pyfluency_kernels.cautions import cautions_in, codes_of
from pyfluency_kernels.container import root_index
from pyfluency_kernels.model import Root
from pyfluency_kernels.parts import open_part
from pyfluency_kernels.predict.batch import predict_last
from pyfluency_kernels.predict.visit import (
    DECISION,
    DECISIONS,
    RISK,
    TASK_RISKS,
    predict_scratch_bytes,
)
from pyfluency_kernels.strings import read_strings

from ..core.errors import InputError
from ..core.keywords import nearest
from ..scoring.model import Model

Visit = Sequence[Mapping[str, Any] | None]  # its lists, its covariates and perhaps its onsets
_SHAPE = (
    'Give a visit\'s lists, covariates and onsets by name, as in {"animals": ["dog", "cat"]},'
    ' {"age": 74}. `earlier` is a list with a tuple of them for each visit.'
)


def _parts(visit: Visit) -> list[dict[str, Any]]:
    try:
        lists, covariates, onsets = visit if len(visit) == 3 else (*visit, None)
        parts: Any = lists, covariates, onsets
        return [{} if p is None else p if type(p) is dict else dict(p.items()) for p in parts]
    except (AttributeError, TypeError, ValueError):
        raise InputError(_SHAPE) from None


class VisitRisk:
    """One visit's risk, or the reason that it has none.

    Attributes:
        risk: NaN if there is none.
        decision: "negative", "positive" or "uncertain"; None without a risk.
        cautions: Their codes, joined by semicolons. Empty if there are none.
        reason: The cautions, or why there is no risk, in words. None if there is nothing to say.
        task_risks: The risk from each task alone.
        contributions: What each feature adds to the log-odds. They are worked out when asked for.
    """

    def __init__(self, predictor: "VisitPredictor", tables: tuple[Any, ...]) -> None:
        self._predictor, self._tables = predictor, tables
        self._status, self._bits, self._out = predictor.run(tables, 0)
        self.risk: float = self._out.item(RISK)

    @property
    def decision(self) -> str | None:
        return None if self._status else DECISIONS[int(self._out[DECISION])]

    @property
    def cautions(self) -> str:
        return codes_of(self._bits)

    @property
    def reason(self) -> str | None:
        words = "; ".join(each.words for each in cautions_in(self._bits))
        return words or (status.MESSAGES[self._status] if self._status else None)

    @property
    def task_risks(self) -> dict[str, float]:
        return dict(zip(self._predictor.tasks, self._out[TASK_RISKS:].tolist()))

    @cached_property
    def contributions(self) -> dict[str, float]:
        names = self._predictor.features
        return dict(
            zip(names, self._predictor.run(self._tables, len(names))[2][len(self._out) :].tolist())
        )

    def __repr__(self) -> str:
        return f"VisitRisk({self.risk:.3g}, {self.decision!r}, cautions={self.cautions!r})"


class VisitPredictor:
    """What is worked out once for a model. Threads may share it."""

    def __init__(self, model: Model) -> None:
        if (part := model.parts.predictor) is None:
            raise InputError(
                f"Cannot predict: {status.MESSAGES[status.NO_PREDICTOR]}. Use train first."
            )
        self._model, self._width, self.tasks = model, part.n_scores, model.tasks
        self._link = open_part(model.file, root_index(model.file), Root).predictor
        self._scratch_bytes = predict_scratch_bytes(model.file, self._link)
        self.features, self._covariates = (
            read_strings(part.features.names),
            read_strings(part.covariates),
        )
        self._levels = [None if own is None else tuple(read_strings(own)) for own in part.levels]
        self._numbers = {
            name: i for i, name in enumerate(self._covariates) if self._levels[i] is None
        }
        self._encoded = lru_cache(4096)(self._encode)
        self._groups = []
        for t, task in enumerate(model.tasks):
            read = [i % part.n_scores for i in part.features.inputs if i // part.n_scores == t]
            measures = model.engine(task).measures
            self._groups.append(sum({measures[i].group for i in [part.responses_score, *read]}))

    def predict(self, visits: Sequence[Visit]) -> VisitRisk:
        """The risk at the last of a person's visits."""
        n_tasks, n = len(self.tasks), len(visits)
        scores, found = np.empty(n * n_tasks * self._width), np.zeros(n * n_tasks, np.int32)
        scores.fill(nan)
        values: list[float] = []
        for row, visit in enumerate(visits):
            lists, covariates, onsets = _parts(visit)
            if onsets and (unlisted := onsets.keys() - lists.keys()):
                raise InputError(f'There are onsets for "{min(unlisted)}", and no list so named.')
            for task, responses in lists.items():
                engine = self._model.engine(task)
                t = self.tasks.index(engine.name)
                at = row * n_tasks + t
                if responses is not None:
                    own, times = scores[at * self._width :], onsets.get(task)
                    found[at] = engine.score_into(own, responses, times, self._groups[t])[1]
            values += self._values(covariates)
        return VisitRisk(self, (n, scores, found, np.array(values, float)))

    def _values(self, covariates: dict[str, Any]) -> list[float]:
        values, given = [nan] * len(self._covariates), set()
        for name, value in covariates.items():
            if name in self._numbers and type(value) in (int, float) and isfinite(value):
                i = self._numbers[name]
            else:
                i, value = self._encoded(name, None if value is None else str(value))
            if i in given:
                raise InputError(f'The covariate "{self._covariates[i]}" is given twice.')
            values[i] = value
            given.add(i)
        return values

    def run(self, tables: tuple[Any, ...], n_contributions: int) -> tuple[int, int, F64]:
        out = np.empty(TASK_RISKS + len(self.tasks) + n_contributions)
        scratch = np.empty(self._scratch_bytes, np.uint8)
        n, scores, found, values = tables
        return *predict_last(
            self._model.file, self._link, n, scores, found, values, scratch, out
        ), out

    def _encode(self, name: str, text: str | None) -> tuple[int, float]:
        """A covariate's place and value, read as a table's cell is."""
        import pandas as pd

        from ..cohort.columns import encode, same_label

        alike = [own for own in self._covariates if same_label(own) == same_label(name)]
        if name not in alike and len(alike) != 1:
            raise InputError(
                f'The model has no covariate "{name}". {nearest(name, self._covariates)}'
            )
        name = name if name in alike else alike[0]
        i, rare = self._covariates.index(name), self._model.card.get("rare_labels", ())
        cell = pd.DataFrame({"participant": None, "visit": None, name: [text]}, dtype="string")
        return i, encode(cell, [name], [self._levels[i]], "The visit", rare).item()
