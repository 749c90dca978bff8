"""How well talk is told from responses: python -m benchmarks.talk [MARKED.csv...]"""

import logging
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd

import pyfluency as pf

SETS = Path(__file__).parents[1] / "tests" / "talk"
MARK = r"\{([cri]):([^}]*)\}"


def unmarked(path: Path) -> pd.DataFrame:
    """A row for each transcript, with its true counts c, r and i."""
    rows = pd.read_csv(path)
    counts = {kind: rows["marked"].str.count(rf"\{{{kind}:") for kind in "cri"}
    return rows.assign(transcript=rows["marked"].str.replace(MARK, r"\2", regex=True), **counts)


def _ruled(scorer: pf.Scorer, transcript: str, marked: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Scores and words. Asked who the participant is, it names the speaker of the first mark."""
    data = pd.DataFrame({"id": [1], "transcript": [transcript]})
    try:
        return scorer.score(data), scorer.words(data)
    except pf.InputError:
        speaker = re.findall(r"(?m)^([^:{\n]+):", marked.partition("{")[0])[-1]
        return scorer.score(data, speaker=speaker), scorer.words(data, speaker=speaker)


def _intrusions_kept(words: pd.DataFrame, marked: str) -> int:
    found = set(words.query("status == 'intrusion'")["response"].str.lower().str.strip(" .,?!"))
    return sum(word.lower() in found for kind, word in re.findall(MARK, marked) if kind == "i")


def accuracy(rows: pd.DataFrame) -> pd.DataFrame:
    """The figures for category lists and for letter lists."""
    scorers = {task: pf.Scorer(task) for task in rows["task"].unique()}
    ruled = [_ruled(scorers[row.task], row.transcript, row.marked) for row in rows.itertuples()]
    scores = pd.concat([scores for scores, _ in ruled]).set_index(rows.index)
    kept = [_intrusions_kept(words, marked) for (_, words), marked in zip(ruled, rows["marked"])]
    counts = scores[["n_correct", "n_repetitions", "n_intrusions", "unreadable"]]
    c, r, i, unreadable = counts.to_numpy(float, na_value=0).T
    errors = pd.DataFrame(
        {
            "exact count": c == rows["c"],
            "error in the count": abs(c - rows["c"]),
            "in repetitions": abs(r - rows["r"]),
            "in intrusions": abs(i - rows["i"]),
            "intrusions kept": kept,
            "true": rows["i"],
            "unreadable": unreadable + scores["n_correct"].isna(),
        }
    )
    means = errors.groupby(
        np.where(rows["task"].str.startswith("letter"), "letters", "categories")
    ).mean()
    means["intrusions kept"] /= means.pop("true")
    return means


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    for path in map(Path, sys.argv[1:] or sorted(SETS.glob("*.csv"))):
        print(f"{path.stem}\n{accuracy(unmarked(path)).round(2).to_string()}\n")
