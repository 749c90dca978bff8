"""The table of methods. A new one is a function or a battery classifier, and a line here."""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from ..core.errors import InputError
from . import experts
from .battery.base import BatteryClassifier
from .battery.knn import NeighboursClassifier
from .battery.pmkl import PMKLClassifier
from .battery.svm import SVMClassifier
from .experts import Expert, Problem
from .fitted import VISIT_BASELINE


class Method(NamedTuple):
    """`fit` makes one task's model. `settings` are those that it reads from `Problem.settings`."""

    fit: Callable[[Problem], Expert]
    description: str
    settings: Collection[str] = ()


def _battery(kind: type[BatteryClassifier], description: str) -> Method:
    settings = kind().get_params().keys() - {"random_state"}
    return Method(partial(experts.battery, kind), description, settings)


METHODS = {
    "auto": Method(
        experts.auto,
        "a linear model, with more added only as far as inner folds showed that it helps",
    ),
    "count": Method(experts.count, "logistic regression on the number of correct words"),
    "linear": Method(experts.linear, "penalised logistic regression on any counts and covariates"),
    "raw": Method(
        experts.raw, "random forests on the counts and covariates (Clark 2014)", ["n_trees"]
    ),
    "clark": Method(
        experts.clark,
        "random forests on counts, clusters and word-order components (Clark 2014)",
        ["n_trees", "n_components"],
    ),
    "knn": _battery(
        NeighboursClassifier,
        "nearest neighbours on principal components of selected features (Joshi 2019)",
    ),
    "svm": _battery(
        SVMClassifier,
        "a support vector machine on a battery chosen by factor analysis (Orimaye 2020)",
    ),
    "pmkl": _battery(
        PMKLClassifier, "probabilistic multiple kernel learning on selected features (Korolev 2016)"
    ),
    VISIT_BASELINE: Method(experts.linear, "the linear model told the number of earlier visits"),
}
TRAINABLE = tuple(name for name in METHODS if name != VISIT_BASELINE)


def method_named(method: str, known: Collection[str] = METHODS) -> Method:
    """`method` may end in :DESIGN where the method has designs."""
    name, colon, _ = method.partition(":")
    if name not in known or colon and "design" not in METHODS[name].settings:
        raise InputError(f'The method "{method}" is not known. Use one of: {", ".join(known)}.')
    return METHODS[name]
