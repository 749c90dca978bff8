"""Times the scoring of a large CSV to Parquet against pyarrow only reading it.

    python -m benchmarks.archive [--lists 1000000] [--scattered] [--repeats 2]

Each run is a process of its own, timed after start-up, so that its peak memory is its own too.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

import pyfluency as pf
from pyfluency.archive import score_files
from pyfluency.core.threads import all_cores

from .timing import Cost, cost, in_new_process

GROUPS = ["counts", "clusters", "semantic"]
WORDS_PER_LIST = 20
BLOCK = 50_000
# pyarrow holds the whole table in memory, so above this it reads in batches and drops them.
LARGEST_WHOLE_READ = 2_000_000


def write_archive(path: Path, lists: int, scattered: bool) -> None:
    """Lists in SNAFU's layout, of animals drawn at random from 300."""
    random = np.random.default_rng(0)
    animals = pa.array(random.choice(pf.Scorer("animals").entries("animals"), 300, replace=False))
    with path.open("wb") as file:
        file.write(b"id,listnum,category,item\n")
        for start in range(0, lists, BLOCK):
            rows = np.arange(start * WORDS_PER_LIST, min(start + BLOCK, lists) * WORDS_PER_LIST)
            owners = rows % lists if scattered else rows // WORDS_PER_LIST
            columns = [
                pa.array(1_000_000 + owners // 4),
                pa.array(owners % 4),
                pa.repeat("animals", len(rows)),
                animals.take(random.integers(0, len(animals), len(rows))),
            ]
            options = csv.WriteOptions(include_header=False, quoting_style="none")
            csv.write_csv(pa.table(columns, names=list("abcd")), file, options)


def measure(path: Path, lists: int, threads: int | None) -> Cost:
    """The cost of scoring on some threads, or with None of pyarrow's reading on all."""
    if threads:
        scorer, output = pf.Scorer("animals"), path.with_suffix(".parquet")
        scorer.score([["cat", "dog"]], measures=GROUPS)

        def score() -> None:
            summary = score_files(scorer, path, output, measures=GROUPS, threads=threads)
            assert summary.lists == lists

        return cost(score)
    if lists <= LARGEST_WHOLE_READ:
        return cost(lambda: csv.read_csv(path))
    return cost(lambda: sum(map(len, csv.open_csv(path))))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--lists", type=int, default=1_000_000)
    parser.add_argument("--repeats", type=int, default=2, help="the quickest run counts")
    parser.add_argument("--scattered", action="store_true", help="spread each list over the file")
    options = parser.parse_args()
    cores = all_cores()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "archive.csv")
        in_new_process(write_archive, path, options.lists, options.scattered)
        print(f"{options.lists:,} lists, {path.stat().st_size / 1e6:,.0f} MB, {cores} cores")
        costs = {}
        for threads in dict.fromkeys([None, 1, 2, cores]):
            runs = [
                in_new_process(measure, path, options.lists, threads)
                for _ in range(options.repeats)
            ]
            wall, cpu, peak_mb = costs[threads] = min(runs)
            name = f"score, {threads} thread(s)" if threads else "pyarrow reading"
            print(f"{name:20}{wall:7.2f} s{cpu:7.2f} CPU s{peak_mb:7.0f} MB peak")
    print(f"scoring / reading:   {costs[cores].wall / costs[None].wall:.1f}x")
    print(f"two threads / one:   {costs[1].wall / costs[2].wall:.2f}x as fast")


if __name__ == "__main__":
    main()
