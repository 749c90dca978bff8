"""The figures of docs/foraging.md.

python -m benchmarks.foraging [--data FOLDER]

The speed needs no data. The agreement with forager reads its results in the public data.
"""

import argparse
import logging
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pyfluency as pf

from .networks import PUBLIC
from .timing import cpu_seconds, duration, table

CUES = ("frequency", "semantic", "phonological")
BETAS = [f"beta_{cue}" for cue in CUES]
# Whether meaning and sound act within a cluster, and at a switch.
MODELS = {
    "static": ((1, 0), (1, 0)),
    "dynamic": ((1, 0), (0, 0)),
    "pstatic": ((1, 1), (1, 1)),
    "pdynamic_local": ((1, 1), (0, 0)),
    "pdynamic_global": ((1, 1), (0, 1)),
    "pdynamic_switch": ((1, 0), (0, 1)),
}


def gaps(folder: Path) -> dict[str, float]:
    """The largest difference from forager's results, of each kind."""

    def beside(expected: pd.DataFrame, **keywords: Any) -> pd.DataFrame:
        files = {cue: folder / f"{cue}.csv" for cue in CUES}
        ours = pf.forage(folder / "lists.csv", "animals", **files, **keywords)
        return expected.merge(ours, "left", ["participant", "model"], suffixes=("_theirs", ""))

    expected = pd.read_csv(folder / "expected.csv")
    fixed = expected[expected["kind"] == "fixed"]
    fixed = pd.concat(
        beside(fixed[(fixed[BETAS[:2]] == betas[:2]).all(axis=1)], betas=betas)
        for betas in fixed[BETAS].dropna().drop_duplicates().to_numpy().tolist()
    )
    fitted = beside(expected[expected["kind"] == "fitted"])
    assert len(fixed) + len(fitted) == len(expected)
    theirs = fitted[[f"{name}_theirs" for name in BETAS]].to_numpy()
    return {
        "log-likelihood at fixed weights": np.abs(
            (fixed["nll"] + fixed["log_likelihood"]).values
        ).max(),
        "log-likelihood when fitted": np.abs(
            (fitted["nll"] + fitted["log_likelihood"]).values
        ).max(),
        "fitted weights": np.nanmax(np.abs(fitted[BETAS].to_numpy() - theirs)),
    }


def plain_newton(cues: np.ndarray, chosen: np.ndarray) -> float:
    """The least negative log-likelihood, from the logs of the active cues: [cue, step, word]."""
    own = cues[:, np.arange(len(chosen)), chosen].sum(axis=1)
    flat, betas, step, best = cues.reshape(len(cues), -1), np.zeros(len(cues)), 0.0, np.inf
    while True:
        utilities = ((betas - step) @ flat).reshape(cues.shape[1:])
        top = utilities.max(axis=1, keepdims=True)
        weights = np.exp(utilities - top)
        totals = weights.sum(axis=1, keepdims=True)
        value = (np.log(totals) + top).sum() - (betas - step) @ own
        if value > best + 1e-10:
            step /= 2
            continue
        weighted = cues * (weights / totals)
        means, betas, best = weighted.sum(axis=2), betas - step, value
        hessian = weighted.reshape(len(cues), -1) @ flat.T - means @ means.T
        step = np.linalg.solve(hessian, means.sum(axis=1) - own)
        if (np.abs(step) < 1e-6 * (1 + np.abs(betas))).all():
            return value


def plain_models(logs: list[np.ndarray], similarity: np.ndarray, chosen: np.ndarray) -> list[float]:
    previous, found = np.roll(chosen, 1), []
    near, switch = similarity[previous, chosen], np.zeros(len(chosen), int)
    switch[2:-1] = (near[1:-2] > near[2:-1]) & (near[2:-1] < near[3:])
    for model in MODELS.values():
        active = np.array(model)[switch] * (np.arange(len(chosen)) > 0)[:, None]
        cues = [np.broadcast_to(logs[0], (len(chosen), len(logs[0])))]
        cues += [logs[k + 1][previous] * active[:, [k]] for k in (0, 1) if active[:, k].any()]
        found.append(plain_newton(np.array(cues), chosen))
    return found


def speed(n_words: int = 2_082, n_lists: int = 300) -> list[float]:
    """CPU seconds a list: ours, with its reading of the lists and matrices, and NumPy's without."""
    random, words = np.random.default_rng(0), [f"word{k}" for k in range(n_words)]
    frequency, matrices = (
        random.uniform(1, 6, n_words),
        random.uniform(0.01, 1, (2, n_words, n_words)),
    )
    lists = [random.choice(n_words, 35, replace=False) for _ in range(n_lists)]
    said, logs = (
        [[words[k] for k in each] for each in lists],
        [np.log(frequency), *np.log(matrices)],
    )
    tables = [pd.Series(frequency, words), *(pd.DataFrame(m, words, words) for m in matrices)]

    def ours() -> pd.DataFrame:
        return pf.forage(said, responses="typed", threads=1, **dict(zip(CUES, tables)))

    def theirs() -> list[list[float]]:
        return [plain_models(logs, matrices[0], each) for each in lists]

    np.testing.assert_allclose(-ours()["log_likelihood"], np.ravel(theirs()), atol=1e-7, rtol=0)
    return [seconds / n_lists for seconds in cpu_seconds(ours, theirs, rounds=2)]


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.foraging", description=__doc__)
    parser.add_argument("--data", type=Path, default=PUBLIC, metavar="FOLDER")
    folder = parser.parse_args().data / "foraging"
    logging.disable(logging.WARNING)
    if folder.is_dir():
        rows = [[name, f"{gap:.1e}"] for name, gap in gaps(folder).items()]
        print(table(["against forager", "largest gap"], rows), end="\n\n")
    else:
        print(f"Skipped the agreement with forager: it needs the public data in {folder}.\n")
    ours, theirs = speed()
    row = [
        "2,082 words, 35 a list",
        duration(ours),
        duration(theirs),
        f"{theirs / ours:.1f}x as fast",
    ]
    print(table(["six models", "a list", "Newton's method in NumPy", "ratio"], [row]))


if __name__ == "__main__":
    main()
