"""The study whose lists are timed: a simulated one, unless `BENCHMARK_STUDY` names a file."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import pyarrow as pa

import pyfluency as pf
from pyfluency.cohort.results import Results
from pyfluency.core.options import Names
from pyfluency.io.output import write_table
from pyfluency.scoring.scored import Wanted

OUTCOME = {"outcome": "group", "positive": "ProbAD", "negative": "NC"}
STUDY = {**OUTCOME, "covariates": "SEX,EDUC"}
SIMULATED = Path(__file__).parents[1] / "build/simulated-study.csv"


@cache
def study_file() -> Path:
    """Animal lists of about a hundred people over eight visits, with the columns of UCSD's."""
    if given := os.environ.get("BENCHMARK_STUDY"):
        return Path(given)
    words = pf.simulate_cohort(120, seed=0, n_visits=8).drop(columns="onset")
    words["group"] = words["group"].map({"control": "NC", "impaired": "ProbAD"})
    SIMULATED.parent.mkdir(exist_ok=True)
    write_table(words.rename(columns={"sex": "SEX", "education": "EDUC"}), SIMULATED)
    return SIMULATED


def drawn_lists(count: int) -> pf.Lists:
    """The study's lists, drawn with replacement so that they come in no cycle."""
    lists = pf.read(study_file())
    return lists.take(np.random.default_rng(0).integers(0, len(lists), count))


def score_table(scorer: pf.Scorer, lists: pf.Lists, measures: Names) -> pa.Table:
    """Scores on one thread, without the cost of a DataFrame."""
    return Results(scorer, lists, Wanted.of(measures), threads=1).scores()[0]
