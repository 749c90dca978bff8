"""How many of UCSD's visits are flagged as reliable decline, in people left out of the fit.

python -m benchmarks.change animals.csv
"""

import logging
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import pyfluency as pf


def held_out_shares(path: Path, repeats: int = 5, folds: int = 10) -> pd.Series:
    """The share of each group's later visits that are flagged."""
    lists, found = pf.read(path), []
    person = pd.factorize(lists.table["participant"].to_numpy())[0]
    for seed in range(repeats):
        fold = np.random.default_rng(seed).permutation(person.max() + 1)[person] % folds
        for k in range(folds):
            fitted, tested = (lists.take(np.flatnonzero(own)) for own in (fold != k, fold == k))
            scorer = pf.fit_norms(fitted, controls={"group": "NC"}, adjust="none")
            found.append(
                scorer.score(tested, "change").assign(group=tested.table["group"].to_pandas())
            )
    return pd.concat(found).groupby("group")["reliable_decline"].mean()


if __name__ == "__main__":
    logging.disable()
    print(held_out_shares(Path(sys.argv[1]))[["NC", "ProbAD"]].map("{:.1%}".format).to_string())
