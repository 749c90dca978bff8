"""What weighed most in each risk."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from pyfluency_kernels.arrays import F64, I64
from pyfluency_kernels.declarations import Measure
from pyfluency_kernels.predict.parts import CURRENT
from pyfluency_kernels.strings import read_strings

from ..cohort.cohort import Cohort
from ..scoring.model import Model
from ..scoring.norms import is_sex

LEAST_LOG_ODDS = 0.05


class Contributor(NamedTuple):
    """An input of a model, how one visit stands in it, and what that adds to the log-odds.

    Attributes:
        task: That of a measure; None for a covariate.
        standing: A label or a code, or else a number in standard deviations from the training mean.
    """

    measure: Measure
    task: str | None
    span: int
    standing: float | str | None
    log_odds: float


def _weightiest(sizes: F64, most: int) -> tuple[I64, F64]:
    """The columns and values of each row's largest sizes, to the hundredth."""
    order = np.argsort(-abs(sizes), axis=1, kind="stable")[:, :most]
    return order, np.rint(100 * np.take_along_axis(sizes, order, axis=1))


def as_texts(model: Model, contributions: F64, most: int) -> tuple[list[str], I64]:
    """Texts such as `n_correct +1.92`, and for each visit which are its own, or -1."""
    names = read_strings(model.parts.predictor.features.names)
    order, hundredths = _weightiest(contributions, most)
    keys = np.where(abs(hundredths) > 0, hundredths * len(names) + order, np.nan)
    chosen, distinct = pd.factorize(keys.ravel())
    sizes, features = np.divmod(distinct, len(names))
    texts = [f"{names[int(i)]} {size / 100:+.2f}" for size, i in zip(sizes, features)]
    return texts, chosen.reshape(order.shape)


def by_input(
    model: Model, cohort: Cohort, contributions: F64, features: F64, most: int
) -> Iterator[list[Contributor]]:
    """Each visit's weightiest inputs. The labels of one covariate are one thing to a reader."""
    predictor = model.parts.predictor
    keys = list(zip(predictor.features.inputs.tolist(), predictor.features.spans.tolist()))
    things, width = list(dict.fromkeys(keys)), predictor.n_tasks * predictor.n_scores
    belongs = np.array([[key == thing for thing in things] for key in keys], float)
    coded = {*model.card.get("two_valued", ()), *filter(is_sex, cohort.covariate_names)}

    def contributor(row: int, thing: int, hundredths: float) -> Contributor:
        (place, span), standing = things[thing], features[row, keys.index(things[thing])]
        if place < width:
            task = model.tasks[place // predictor.n_scores]
            measure = model.engine(task).measures[place % predictor.n_scores]
            return Contributor(measure, task, span, standing, hundredths / 100)
        name, levels = cohort.covariate_names[place - width], cohort.levels[place - width]
        value = cohort.covariates[row, place - width]
        if (levels or name in coded) and not np.isnan(standing):
            known = span == CURRENT and not np.isnan(value)
            standing = (levels[int(value)] if levels else f"{value:g}") if known else None
        return Contributor(
            Measure(name, 0, "", "", False, name), None, span, standing, hundredths / 100
        )

    for row, pairs in enumerate(zip(*_weightiest(np.nan_to_num(contributions) @ belongs, most))):
        yield [
            contributor(row, *pair) for pair in zip(*pairs) if abs(pair[1]) >= 100 * LEAST_LOG_ODDS
        ]
