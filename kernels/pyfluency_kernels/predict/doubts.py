"""The cautions of a visit, and whether it gets a risk."""

import math

from .. import cautions, status
from ..arrays import U8
from ..jit import kernel
from ..parts import open_part
from ..strings import count_strings
from .features import History, is_possible, known_value, list_cautions
from .parts import CURRENT, Features, Predictor


@kernel
def covariate_caution(model: U8, predictor: Predictor, covariate: int, value: float) -> int:
    """The caution, or 0, that this value of a covariate gives its visit."""
    value = known_value(predictor, covariate, value)
    if math.isnan(value):
        return cautions.IMPUTED if predictor.optional[covariate] else cautions.BAD_COVARIATE
    n_levels = count_strings(model, predictor.levels[covariate])
    if n_levels >= 0:
        return 0 if 0 <= value < n_levels and value == int(value) else cautions.BAD_COVARIATE
    if not is_possible(predictor, covariate, value):
        return cautions.BAD_COVARIATE
    features = open_part(model, predictor.features, Features)
    for i in range(len(features.inputs)):
        reads = features.inputs[i] == predictor.n_tasks * predictor.n_scores + covariate
        if (
            reads
            and features.spans[i] == CURRENT
            and not features.lows[i] <= value <= features.highs[i]
        ):
            return cautions.CAPPED
    return 0


@kernel
def row_cautions(
    model: U8, predictor: Predictor, visits: History, row: int
) -> tuple[int, int, int]:
    """A visit's cautions, and the numbers of its lists and covariates that can be used."""
    found = n_lists = n_known = 0
    for task in range(predictor.n_tasks):
        own = list_cautions(predictor, visits, row, task)
        found, n_lists = found | own, n_lists + (not own & cautions.NO_RISK)
    for i in range(len(predictor.optional)):
        value = visits.covariates[row * len(predictor.optional) + i]
        own = covariate_caution(model, predictor, i, value)
        found, n_known = found | own, n_known + (own != cautions.IMPUTED)
    return found, n_lists, n_known


@kernel
def reads_history(model: U8, predictor: Predictor) -> bool:
    for span in open_part(model, predictor.features, Features).spans:
        if span != CURRENT:
            return True
    return False


@kernel
def check_visit(model: U8, predictor: Predictor, visits: History) -> tuple[int, int]:
    """Why the current visit gets no risk, or OK; and its cautions."""
    found, n_lists, n_known = row_cautions(model, predictor, visits, visits.current)
    if predictor.n_tasks and not n_lists:
        if found & cautions.NO_STANDING & ~cautions.NO_SCORES:
            return status.UNREADABLE_LIST, found
        doubtful = found & (cautions.INCOMPLETE | cautions.NOT_VALID | cautions.OTHER_LENGTH)
        return status.DOUBTFUL_TEST if doubtful else status.NO_LIST, found
    if found & cautions.BAD_COVARIATE or not (n_lists or n_known):
        return status.BAD_COVARIATE, found & ~cautions.IMPUTED | cautions.BAD_COVARIATE
    looks_back = reads_history(model, predictor)
    for row in range(visits.first if looks_back else visits.current, visits.current):
        if row_cautions(model, predictor, visits, row)[0] & ~cautions.UNREVIEWED:
            return status.OK, found | cautions.DOUBTFUL_HISTORY
    return status.OK, found
