"""Time scoring and prediction through each host, beside the JIT.

python -m benchmarks.hosts [--lists N]. Each figure is the least CPU time of nine rounds, with
the lists already in memory. A prediction includes scoring its list with every measure.
"""

import argparse
import math
import re
import shutil
import tempfile
import time
import timeit
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

import pyfluency as pf
from pyfluency.core.lists import Lists
from pyfluency.scoring.engine import batch_of
from pyfluency_bindings.build import build

from .programs import c_program, dotnet_command, java_command, r_command, run
from .workload import OUTCOME, drawn_lists, score_table, study_file

NEEDS = {"c": ["cc"], "java": ["cc", "cmake", "javac"], "wasm": ["node"]}
NEEDS |= {"r": ["cc", "Rscript"], "dotnet": ["cc", "dotnet"]}
HOSTS = tuple(NEEDS)
MEASURES = "counts,clusters,semantic"
MOST_PREDICTED = 1_000
TIMERS = Path(__file__).parent / "timers"


class Timing(NamedTuple):
    seconds: float
    peak_megabytes: float


@cache
def _scratch() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory()


@cache
def _command(host: str) -> list[object]:
    folder = Path(_scratch().name, host)
    build(folder / "library", "wasm32-wasi" if host == "wasm" else None)
    if host == "c":
        return [c_program(TIMERS / "timer.c", folder / "library", folder)]
    if host == "java":
        return [*java_command([TIMERS / "Timer.java"], folder / "library", folder), "Timer"]
    if host == "r":
        return [*r_command(folder / "library", folder), TIMERS / "timer.R"]
    if host == "dotnet":
        return [*dotnet_command(TIMERS / "Timer.cs", folder / "library", folder)]
    return ["node", TIMERS / "timer.mjs", folder / "library/lib/pyfluency.js"]


def timing(host: str, action: str, scorer: pf.Scorer, lists: Lists, measures: str) -> Timing:
    """One pass over untimed lists of the scorer's first task."""
    batch, folder = batch_of(lists, scorer.parts.tasks[0].folding), Path(_scratch().name)
    files = {"text": batch.text, "strings": batch.string_starts, "lists": batch.list_starts}
    for name, values in {"model.pfm": scorer.file, **files}.items():
        values.tofile(folder / name)
    output = run(*_command(host), action, measures, cwd=folder)
    peak = re.search(r"VmHWM:\s*(\d+)", output)
    return Timing(float(output.split()[0]), int(peak[1]) / 1024 if peak else math.nan)


def predict_seconds(host: str, scorer: pf.Scorer, lists: Lists) -> float:
    """Each list is one visit, for a model that was trained without covariates."""
    return timing(host, "predict", scorer, lists, "all").seconds


def first_score_seconds(scorer: pf.Scorer) -> float:
    """For a new C process to read and validate the model and score a list: the median of five."""
    lists = pf.read([["tiger", "lion", "cat", "dog", "wolf"]], scorer.tasks[0])
    return float(np.median([timing("c", "first", scorer, lists, "all").seconds for _ in range(5)]))


def jit_seconds(scorer: pf.Scorer, lists: Lists) -> float:
    score = partial(score_table, scorer, lists, MEASURES)
    if len(lists) == 1:
        score = partial(scorer.score_list, lists.responses[0].as_py(), measures=MEASURES)
    timer = timeit.Timer(score, timer=time.process_time)
    calls = math.ceil(0.15 / min(timer.repeat(2, 1)))
    return min(timer.repeat(3, calls)) / calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=int, default=100_000, help="the largest batch")
    largest = parser.parse_args().lists
    model = pf.train(study_file(), method="clark", **OUTCOME)
    hosts = [host for host in HOSTS if all(map(shutil.which, NEEDS[host]))]

    print("| host | lists | µs to score a list | ÷ Python | ÷ C | peak MB | µs to predict |")
    print("|---" + "|--:" * 6 + "|")
    for n in sorted({1, min(1_000, largest), largest}):
        lists = drawn_lists(n)
        # Hosts take turns, so that a slow spell of the machine does not fall on one.
        turns = [
            (jit_seconds(model, lists), [timing(h, "score", model, lists, MEASURES) for h in hosts])
            for _ in range(3)
        ]
        jit, times = min(own for own, _ in turns), {}
        print(f"| Python | {n:,} | {1e6 * jit / n:.2f} | | | | |")
        for host, *found in zip(hosts, *(each for _, each in turns)):
            times[host], peak = min(found)
            ratios = (f"{times[host] / other:.2f}x" for other in (jit, times.get("c", math.nan)))
            cells = [host, f"{n:,}", f"{1e6 * times[host] / n:.2f}", *ratios, f"{peak:.0f}", ""]
            if n <= MOST_PREDICTED:
                cells[-1] = f"{1e6 * predict_seconds(host, model, lists) / n:.0f}"
            print(f"| {' | '.join(cells)} |", flush=True)
    if "c" in hosts:
        size, first = len(model.file) / 1e6, 1e3 * first_score_seconds(model)
        print(
            f"\nC opens this {size:.1f} MB forest model and has its first score in {first:.1f} ms."
        )


if __name__ == "__main__":
    main()
