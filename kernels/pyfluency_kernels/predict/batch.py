"""Many visits in one call. Row i's history is rows `firsts[i]` to i - 1."""

from ..arrays import F64, I32, I64, U8, as_int
from ..jit import entry
from ..parts import Link, carve, open_part
from .doubts import covariate_caution
from .features import History, feature_value, standardize
from .parts import Features, Predictor
from .visit import Scratch, assess, predict_visit, scratch_length


@entry
def derive_features(
    model: U8, index: Link, firsts: I64, scores: F64, cautions: I32, covariates: F64, out: F64
) -> None:
    """Fill `out` [row, feature] with standardized features, NaN where missing."""
    predictor = open_part(model, index, Predictor)
    features = open_part(model, predictor.features, Features)
    for row in range(len(firsts)):
        visits = History(scores, cautions, covariates, firsts[row], row)
        for i in range(len(features.inputs)):
            value = feature_value(predictor, features, i, visits)
            out[row, i] = standardize(features, i, value)


@entry
def predict_visits(
    model: U8,
    index: Link,
    firsts: I64,
    scores: F64,
    cautions: I32,
    covariates: F64,
    known: F64,
    scratch: U8,
    out: F64,
    verdicts: I64,
) -> None:
    """`predict_visit` for each row of `out`, with its status and cautions in `verdicts`.

    A row of `known` holds each member's output, and then perhaps the `falls` of `assess`, where a
    faster batch kernel has already worked them out, and NaN for the rest.
    """
    predictor = open_part(model, index, Predictor)
    carved = carve(scratch, 0, Scratch, scratch_length(model, predictor))
    for row in range(len(firsts)):
        for i in range(len(predictor.members)):
            carved.member_outputs[i] = known[row, i]
        visits = History(scores, cautions, covariates, firsts[row], row)
        falls = known[row][len(predictor.members) :]
        verdicts[row, 0], verdicts[row, 1] = assess(
            model, predictor, visits, carved, falls, out[row]
        )


@entry
def predict_last(
    model: U8,
    index: Link,
    n_visits: int,
    scores: F64,
    cautions: I32,
    covariates: F64,
    scratch: U8,
    out: F64,
) -> tuple[int, int]:
    """`predict_visit` for the last of one person's visits."""
    visits = History(scores, cautions, covariates, as_int(0), n_visits - 1)
    return predict_visit(model, index, visits, scratch, out)


@entry
def covariate_cautions(model: U8, index: Link, covariates: F64, out: I32) -> None:
    """The caution that each of `covariates` [row, covariate] gives."""
    predictor = open_part(model, index, Predictor)
    for at in range(len(out)):
        out[at] = covariate_caution(model, predictor, at % len(predictor.optional), covariates[at])
