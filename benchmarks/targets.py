"""The project's targets for speed, each against its yardstick in the same run.

python -m benchmarks.targets [--lists 50000]
"""

import argparse
import re
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import pyfluency as pf

from .floor import floor_of
from .pipeline import Pipeline, plain_lists
from .talk import MARK, SETS, unmarked
from .timing import CLI, command_cost, cpu_seconds, duration, table
from .workload import OUTCOME, drawn_lists, study_file

USUAL = "counts,clusters,semantic"


class Target(NamedTuple):
    """Our seconds may be `limit` times the yardstick's. Below a half, it shows as a speed-up."""

    what: str
    ours: float
    yardstick: str
    theirs: float
    limit: float | None

    def row(self) -> list[str]:
        ratio, limit = self.ours / self.theirs, self.limit
        faster = limit is None or limit < 0.5
        measured = f"{1 / ratio:.1f}x as fast" if faster else f"{ratio:.2f}x"
        verdict = ["", ""]
        if limit:
            wanted = f"at least {1 / limit:g}x" if faster else f"at most {limit:g}x"
            verdict = [wanted, "met" if ratio <= limit else "**missed**"]
        ours, theirs = duration(self.ours), duration(self.theirs)
        return [self.what, ours, f"{self.yardstick}: {theirs}", measured, *verdict]


def scoring(count: int) -> Iterator[Target]:
    scorer, lists = pf.Scorer("animals"), drawn_lists(count).responses
    words = lists.to_pylist()
    floor, usual, everything, singly, usual_singly = np.divide(
        cpu_seconds(
            floor_of(lists),
            lambda: scorer.score(lists, USUAL, threads=1),
            lambda: scorer.score(lists, "all", threads=1),
            lambda: [scorer.score_list(said).n_correct for said in words],
            lambda: [scorer.score_list(said, measures=USUAL).n_correct for said in words],
        ),
        count,
    )
    yield Target("`score`: counts, clusters, semantic", usual, "the floor", floor, 0.85)
    yield Target("`score`: all measures", everything, "the floor", floor, 4)
    yield Target("`score_list`: counts, clusters, semantic", usual_singly, "`score`", usual, 10)
    yield Target("`score_list`: all measures", singly, "`score`", everything, 10)


def prediction(count: int, n_trees: int = 500) -> Iterator[Target]:
    model = pf.train(study_file(), method="clark", method_options={"n_trees": n_trees}, **OUTCOME)
    lists = plain_lists(model, drawn_lists(count)).responses
    rival = Pipeline(model, lists.flatten().unique())

    def scores() -> pd.DataFrame:
        return model.score(lists, "counts,clusters,ica", threads=1)

    def risks() -> pd.DataFrame:
        return model.predict(lists, contributors=0, threads=1)

    same = scores()[rival.names].to_numpy(float, na_value=np.nan)
    np.testing.assert_allclose(rival.scores(lists), same, rtol=1e-9, atol=1e-9)
    np.testing.assert_allclose(rival.risks(lists), risks().risk, atol=1e-6)
    seconds = cpu_seconds(scores, lambda: rival.scores(lists), risks, lambda: rival.risks(lists))
    a, b, c, d = np.divide(seconds, len(lists))
    yield Target("text to the scores that `clark` reads", a, "NumPy and SciPy", b, None)
    yield Target("text to `clark`'s risk", c, "those and ONNX Runtime", d, 1 / 7)


def one_visit(count: int) -> Iterator[Target]:
    words, facts = drawn_lists(count // 10).responses.to_pylist(), {"EDUC": 12}
    for method in ("auto", "clark"):
        model = pf.train(study_file(), method=method, covariates="EDUC", **OUTCOME)
        seconds = cpu_seconds(
            lambda own=model: [own.predict_visit({"animals": said}, facts).risk for said in words],
            lambda own=model: [own.score_list(said).n_correct for said in words],
        )
        risk, score = np.divide(seconds, len(words))
        yield Target(f"`predict_visit`: `{method}`", risk, "`score_list`", score, 3)


def talking(count: int) -> Iterator[Target]:
    """The practice transcripts, against their responses alone in cells."""
    rows = unmarked(SETS / "practice.csv")
    for task in ("animals", "letter_s"):
        own = rows[rows["task"] == task]
        clean = [[word for _, word in re.findall(MARK, text)] for text in own["marked"]]
        score = partial(pf.Scorer(task).score, measures=USUAL, threads=1)
        drawn = np.arange(count) % len(own)
        both = (pf.read(data, task).take(drawn) for data in (own[["id", "transcript"]], clean))
        spoken, typed = np.divide(cpu_seconds(*(partial(score, lists) for lists in both)), count)
        yield Target(f"`score`: a transcript of `{task}`", spoken, "its clean list", typed, 3)


def starting() -> Iterator[Target]:
    with tempfile.TemporaryDirectory() as folder:
        small = Path(folder, "small.csv")
        small.write_text("".join(study_file().read_text().splitlines(keepends=True)[:200]))
        score, bare = (*CLI, "score", small), (sys.executable, "-c", "import numba, pandas")
        run = partial(command_cost, PYFLUENCY_CACHE_DIR=folder)
        first = run(*score).wall
        rounds = [[run(*command).wall for command in (score, bare)] for _ in range(7)]
    ours, theirs = np.min(rounds, axis=0)
    yield Target("`pyfluency score`, a small file", ours, "`import numba, pandas`", theirs, 1.5)
    yield Target("the same, with an empty cache", first, "the limit", 20, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lists", type=int, default=50_000)
    count = parser.parse_args().lists
    with threadpool_limits(1):
        targets = [
            *scoring(count),
            *talking(count),
            *prediction(count),
            *one_visit(count),
            *starting(),
        ]
    print(table(["what", "time", "against", "ratio", "target", ""], map(Target.row, targets)))


if __name__ == "__main__":
    main()
