"""Every feature through the command line and through Python, with default options.

python -m benchmarks.interfaces [--lists 1000000]
"""

import argparse
import tempfile
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

import pyfluency as pf

from .timing import CLI, Cost, command_cost, cost, duration, in_new_process, table
from .workload import OUTCOME, drawn_lists, study_file

IN_MEMORY = ("lists", "pandas", "Arrow")
VISITS = 4
# A call that is quicker than this is repeated, since it may have been the one to load a kernel.
REPEAT_UNDER = 1.5


def word_rows(responses: pa.ListArray) -> pa.Table:
    owners = pc.list_parent_indices(responses).to_numpy()
    keys = {"participant": owners // VISITS, "visit": owners % VISITS}
    return pa.table({**keys, "response": responses.flatten()})


def lists_as(form: str, count: int, folder: Path) -> Any:
    if form == "CSV file":
        return folder / f"{count}.csv"
    responses = drawn_lists(count).responses
    if form == "pandas":
        return word_rows(responses).to_pandas()
    if form == "lists":
        encoded = responses.flatten().dictionary_encode()
        words = np.array(encoded.dictionary.to_pylist(), object)[encoded.indices].tolist()
        offsets = responses.offsets.to_pylist()
        return [words[start:end] for start, end in zip(offsets, offsets[1:])]
    return responses


def study_as(form: str) -> Any:
    if form == "pandas":
        return csv.read_csv(study_file()).to_pandas()
    lists = pf.read(study_file())
    rows = lists.table.append_column("responses", lists.responses)
    return rows.to_pylist() if form == "lists" else rows


def prepare(folder: Path, sizes: list[int]) -> None:
    """Write the inputs of the commands, and leave every kernel in the cache."""
    pf.train(study_file(), **OUTCOME).save(folder / "model.pfm")
    pf.load(folder / "model.pfm").predict([["cat"]])
    for count in sizes:
        options = csv.WriteOptions(quoting_style="none")
        csv.write_csv(word_rows(drawn_lists(count).responses), folder / f"{count}.csv", options)


def quickest(run: Callable[[], Cost]) -> Cost:
    first = run()
    return min(first, run(), run()) if first.wall < REPEAT_UNDER else first


def python_costs(feature: str, form: str, sizes: list[int], folder: Path) -> list[Cost]:
    if feature in ("train", "evaluate"):
        options = OUTCOME | ({"repeats": 1} if feature == "evaluate" else {})
        call = partial(getattr(pf, feature), study_as(form), **options)
        return [min(cost(call), cost(call))]
    calls = {
        "read": partial(pf.read, task="animals"),
        "score": pf.Scorer("animals").score,
        "predict": pf.load(folder / "model.pfm").predict,
    }
    works = (partial(calls[feature], lists_as(form, count, folder)) for count in sizes)
    return [quickest(partial(cost, work)) for work in works]


def command_costs(feature: str, sizes: list[int], folder: Path) -> list[Cost]:
    output, report = ["-o", folder / "out.csv"], ["--report", folder / "report.html"]
    study = [study_file(), *chain(*((f"--{name}", value) for name, value in OUTCOME.items()))]
    files = [[folder / f"{count}.csv", "--task", "animals", *output] for count in sizes]
    commands = {
        "score": [["score", *file] for file in files],
        "predict": [["predict", *file, "--model", folder / "model.pfm"] for file in files],
        "score with a report": [["score", *file, *report] for file in files[:2]],
        "train": [["train", *study, "-o", folder / "out.pfm"]],
        "evaluate": [["evaluate", *study, "--repeats", 1]],
        "evaluate with a report": [["evaluate", *study, "--repeats", 1, *report]],
    }
    return [quickest(partial(command_cost, *CLI, *words)) for words in commands[feature]]


def row(feature: str, form: str, sizes: list[int], folder: Path) -> list[str]:
    if form == "CLI":
        costs = command_costs(feature, sizes, folder)
    else:
        costs = in_new_process(python_costs, feature, form, sizes, folder)
    times = [duration(each.wall) for each in costs]
    blanks = [""] * (len(sizes) - len(times))
    return [feature, form, *times, *blanks, f"{costs[-1].peak_mb:,.0f} MB"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lists", type=int, default=1_000_000, help="the largest size")
    largest = parser.parse_args().lists
    sizes, every = sorted({1, min(1000, largest), largest}), ("CLI", *IN_MEMORY)
    by_size = {
        "read": ("CSV file", *IN_MEMORY),
        "score": every,
        "predict": every,
        "score with a report": ["CLI"],
    }
    on_study = {"train": every, "evaluate": every, "evaluate with a report": ["CLI"]}
    with tempfile.TemporaryDirectory() as name:
        in_new_process(prepare, folder := Path(name), sizes)
        for features, counts, columns in [
            (by_size, sizes, [f"{count:,} list{'s' * (count > 1)}" for count in sizes]),
            (on_study, [], ["the whole study"]),
        ]:
            rows = [row(f, form, counts, folder) for f in features for form in features[f]]
            print(table(["feature", "through", *columns, "peak memory"], rows), end="\n\n")


if __name__ == "__main__":
    main()
