"""`evaluate` in units of one plain 500-tree forest on the same lists.

python -m benchmarks.evaluate
"""

from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier

import pyfluency as pf
from pyfluency.cohort.loading import load_cohort
from pyfluency.core.keywords import typed
from pyfluency.core.study_options import CohortOptions, OutcomeOptions

from .timing import cpu_seconds, duration, table
from .workload import STUDY, study_file

COUNTS = ("n_correct", "n_repetitions", "n_intrusions")
# Each run's options, and the most forests that it may cost.
RUNS = {
    "the default: 5 repeats of 10 folds": ({}, 40),
    "`--method clark`: 10 folds": ({"method": "clark", "repeats": 1}, 12),
}


def main() -> None:
    cohort = load_cohort(study_file(), *typed(main, STUDY, CohortOptions, OutcomeOptions))
    cohort = cohort.take(cohort.labelled)
    columns = [cohort.model.score_names().index(name) for name in COUNTS]
    features = np.column_stack([cohort.scores["animals"][:, columns], cohort.covariates])
    plain = partial(RandomForestClassifier(500, random_state=0).fit, features, cohort.outcome)
    runs = (
        partial(pf.evaluate, study_file(), threads=1, **STUDY, **own) for own, _ in RUNS.values()
    )
    forest, *ours = cpu_seconds(plain, *runs, rounds=3)
    rows = [
        [name, duration(seconds), f"{seconds / forest:.1f}", most]
        for (name, (_, most)), seconds in zip(RUNS.items(), ours)
    ]
    print(table(["`evaluate`", "CPU time", f"forests of {duration(forest)}", "target"], rows))


if __name__ == "__main__":
    main()
