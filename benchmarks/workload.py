"""The real lists that are timed, and the floor that they are timed against."""

import runpy
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pyarrow as pa

import pyfluency as pf
from pyfluency.cohort.results import Results
from pyfluency.core.options import Names
from pyfluency.scoring.scored import Wanted

SHARED = Path(__file__).parents[2] / "shared"
UCSD = SHARED / "data/ucsd/animals.csv"
OUTCOME = {"outcome": "group", "positive": "ProbAD", "negative": "NC"}
STUDY = {**OUTCOME, "covariates": "SEX,EDUC"}


def real_lists(count: int) -> pf.Lists:
    """Animal lists of older adults, drawn with replacement so that they come in no cycle."""
    lists = pf.read(UCSD)
    return lists.take(np.random.default_rng(0).integers(0, len(lists), count))


def floor_seconds(lists: list[list[str]]) -> float:
    """The CPU time of the least work that scoring these lists can be."""
    floor = runpy.run_path(str(SHARED / "experiments/scoring_floor.py"))["floor_seconds"]
    with patch("time.perf_counter", time.process_time):
        return floor(lists)


def score_table(scorer: pf.Scorer, lists: pf.Lists, measures: Names) -> pa.Table:
    """Scores on one thread, without the cost of a DataFrame."""
    return Results(scorer, lists, Wanted.of(measures), threads=1).scores()[0]
