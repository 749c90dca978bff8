"""The default `evaluate` against forty plain 500-tree forests on the same lists.

python -m benchmarks.evaluate ../shared/data/ucsd/animals.csv
"""

import sys
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import pyfluency as pf
from pyfluency.cohort.loading import load_cohort
from pyfluency.core.keywords import typed
from pyfluency.core.study_options import CohortOptions, OutcomeOptions

from .timing import cost
from .workload import STUDY

COUNTS = ("n_correct", "n_repetitions", "n_intrusions")


def main(path: str) -> None:
    pf.evaluate(path, folds=2, repeats=1, threads=1, **STUDY)  # Compiles the kernels, if need be.
    ours = cost(lambda: pf.evaluate(path, threads=1, **STUDY)).cpu

    cohort = load_cohort(path, *typed(main, STUDY, CohortOptions, OutcomeOptions))
    cohort = cohort.take(cohort.labelled)
    columns = [cohort.model.score_names().index(name) for name in COUNTS]
    features = np.column_stack([cohort.scores["animals"][:, columns], cohort.covariates])
    plain = (RandomForestClassifier(500, random_state=seed) for seed in range(40))
    forests = sum(cost(partial(forest.fit, features, cohort.outcome)).cpu for forest in plain)
    print(f"evaluate, 5 x 10 folds, one thread: {ours:.1f} CPU seconds")
    print(f"forty scikit-learn forests:         {forests:.1f} CPU seconds")
    print(f"ratio: {ours / forests:.2f} (target: at most 1)")


if __name__ == "__main__":
    main(*sys.argv[1:])
