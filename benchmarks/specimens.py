"""Small trained models of every method, for the hosts' tests and the fuzzer."""

from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import pyfluency as pf
from pyfluency.api.simulate import simulate_cohort

COVARIATES = ["age", "sex", "education", "mmse"]
FEW_TREES = {"n_trees": 30}
# The tasks of each, and its options.
SPECIMENS: dict[str, tuple[tuple[str, ...], dict[str, Any]]] = {
    "count": (("vegetables",), {}),
    "linear": (("vegetables",), {"history": True, "covariates": COVARIATES, "reject": 0.3}),
    "auto": (("vegetables", "clothing"), {"covariates": ["age", "sex"]}),
    "raw": (("vegetables", "clothing"), {"baseline": True, "method_options": FEW_TREES}),
    "clark": (("vegetables",), {"method_options": {"n_components": 4, **FEW_TREES}}),
    "knn": ((), {"covariates": COVARIATES}),
    "svm": ((), {"covariates": COVARIATES}),
    "pmkl": (("vegetables",), {"covariates": COVARIATES}),
}


@cache
def cohort(tasks: tuple[str, ...], seed: int = 0) -> pd.DataFrame:
    """A word per row. Without tasks, a row per visit with some cells blank."""
    if tasks:
        return simulate_cohort(40, tasks, seed, n_visits=2, missing=0.2)
    visits = cohort(("vegetables",), seed).drop_duplicates(["participant", "visit"])
    visits = visits[["participant", "visit", "group", *COVARIATES]]
    return visits.assign(age=visits["age"].mask(np.arange(len(visits)) % 7 == 3))


@cache
def trained(method: str) -> pf.Scorer:
    tasks, options = SPECIMENS[method]
    return pf.train(cohort(tasks), outcome="group", positive="impaired", method=method, **options)
