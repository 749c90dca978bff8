"""The figures of docs/networks.md.

python -m benchmarks.networks [PART...] [--halvings N] [--data FOLDER]

`recovery`, `power` and `speed` need no data. The other parts are skipped without the public data.
"""

import argparse
import logging
import runpy
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
from numba import njit

import pyfluency as pf
from pyfluency.networks.metrics import measure
from pyfluency.networks.uinvite import Problem

from .timing import CLI, command_cost, cpu_seconds, duration, table
from .workload import study_file

PUBLIC = Path(__file__).parents[2] / "shared/data"
REFERENCE, SAMPLE, UCSD = "networks", "snafu/sample.csv", "ucsd/animals.csv"
PROTOTYPE = "../experiments/uinvite_prototype.py"
FILES = ("person.csv", "lists.csv", "simulated.csv")
SNAFU_NAMES = {"naive_walk": "naive_random_walk"}
SIMPLE = ("first_edge", "naive_walk", "pathfinder", "conceptual")
TESTED = ("aspl", "clustering", "modularity")
TIMES = ("work", "time", "against", "its time", "ratio")
SEEDS = 20
Said = list[list[str]]


class Run(NamedTuple):
    data: Path
    halvings: int


def lacking(run: Run, needed: tuple[str, ...]) -> list[str]:
    return [str(run.data / name) for name in needed if not (run.data / name).exists()]


def typed(data: Any, **keywords: Any) -> Any:
    return pf.network(data, responses="typed", **keywords)


def pairs(edges: Any) -> set[frozenset[str]]:
    return set(map(frozenset, zip(edges["a"], edges["b"])))


def censored_walk(graph: nx.Graph, length: int, random: np.random.Generator) -> list[str]:
    """The first visits of a walk that starts in its stationary distribution."""
    edges = list(graph.edges)
    node = edges[random.integers(len(edges))][random.integers(2)]
    said = {node: None}
    while len(said) < length:
        neighbours = list(graph[node])
        said[node := neighbours[random.integers(len(neighbours))]] = None
    return [f"word{node}" for node in said]


def two_groups(first: Said, second: Said) -> pf.Lists:
    """One list for each person."""
    n, groups = len(first) + len(second), ["a"] * len(first) + ["b"] * len(second)
    keys = {"participant": [*map(str, range(n))], "visit": pa.nulls(n, pa.string())}
    return pf.Lists(
        pa.table(keys | {"task": keys["visit"], "group": groups}), pa.array([*first, *second])
    )


def rejections(draws: Iterator[pf.Lists], **keywords: Any) -> list[str]:
    """How often each metric has p <= 0.05, and how often any has an adjusted p that low.

    With 39 permutations, that level is exactly 2 in 40.
    """
    found = []
    for seed, lists in enumerate(draws):
        tests = pf.compare_networks(
            lists, "group", responses="typed", permutations=39, seed=seed, threads=1, **keywords
        ).to_dict()["metrics"]
        low = [[(tests[name][p] or 1) <= 0.05 for name in TESTED] for p in ("p", "p_adjusted")]
        found.append([*low[0], any(low[1])])
    shares = [f"{share:.1%}" for share in np.mean(found, axis=0)]
    print(
        f"{len(found):,} comparisons, {keywords}: {', '.join(shares)}", file=sys.stderr, flush=True
    )
    return shares


def first_lists(run: Run) -> pd.DataFrame:
    """Each of the 82 people's first animal list in SNAFU's sample."""
    words = pf.sequences(run.data / SAMPLE, "animals", repetitions="drop")
    return words[words["visit"] == words.groupby("participant")["visit"].transform("first")]


def agreement(run: Run) -> str:
    """With SNAFU's edges and likelihoods, through the public interface."""
    edges, expected = (
        pd.read_csv(run.data / REFERENCE / f"{name}.csv") for name in ("edges", "likelihoods")
    )
    rows = []
    for name in FILES:
        own = dict(list(edges[edges["file"] == name].groupby("method")))
        unlike = [
            len(
                pairs(typed(run.data / REFERENCE / name, method=m).edges)
                ^ pairs(own[SNAFU_NAMES.get(m, m)])
            )
            for m in SIMPLE
        ]
        theirs, gap = expected[expected["file"] == name], 0.0
        for row in theirs.itertuples():
            net = typed(
                run.data / REFERENCE / name, given=own[row.method], start_node=row.start_node
            )
            gap = max(
                gap, 0 if net.log_likelihood == row.loglik else abs(net.log_likelihood - row.loglik)
            )
        fits = theirs[theirs["method"].isin(["uinvite", "uinvite_unfinished"])]
        snafu = fits[fits["start_node"] == "stationary"]["loglik"].item()
        worst = min(
            typed(run.data / REFERENCE / name, method="uinvite", seed=s).log_likelihood
            for s in range(50)
        )
        rows.append(
            [name, " / ".join(map(str, unlike)), f"{gap:.1e}", f"{snafu:.4f}", f"{worst:.4f}"]
        )
    header = ["file", f"unlike edges: {' / '.join(SIMPLE)}", "largest gap in log-likelihood"]
    return table([*header, "SNAFU's U-INVITE", "ours, worst of 50 seeds"], rows)


def recovery(_: Run) -> str:
    """Hits / false edges of 300, as a mean of ten small-world networks."""
    methods, rows = (*SIMPLE, "uinvite"), []
    for n_lists in (3, 10, 30, 100):
        found = []
        for seed in range(10):
            graph = nx.connected_watts_strogatz_graph(100, 6, 0.1, seed=seed)
            true = {frozenset((f"word{a}", f"word{b}")) for a, b in graph.edges}
            random = np.random.default_rng(seed)
            lists = [censored_walk(graph, 30, random) for _ in range(n_lists)]
            fitted = [pairs(typed(lists, method=method).edges) for method in methods]
            found.append([(len(each & true), len(each - true)) for each in fitted])
        rows.append([n_lists, *(f"{a:.1f} / {b:.1f}" for a, b in np.mean(found, axis=0))])
    return table(["lists", *methods], rows)


def likeness(run: Run) -> str:
    """How much U-INVITE's networks of real lists share with the naive walk's."""
    group = [
        pairs(typed(run.data / REFERENCE / "lists.csv", method=m).edges)
        for m in ("uinvite", "naive_walk")
    ]
    fitted, naive = (
        pf.network(run.data / UCSD, by="participant", method=m) for m in ("uinvite", "naive_walk")
    )
    each = [(pairs(fitted[who].edges), pairs(naive[who].edges)) for who in fitted]
    jaccard = np.median([len(a & b) / len(a | b) for a, b in each if a | b])
    rows = [
        [
            "lists.csv: the naive walk's edges kept",
            f"{len(group[0] & group[1])} of {len(group[1])}",
        ],
        [f"UCSD, {len(each)} people: median Jaccard index", f"{jaccard:.2f}"],
    ]
    return table(["U-INVITE and the naive walk", ""], rows)


def _held_out(features: pd.DataFrame, cases: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Ridge logistic regression's scores, as the mean of 20 times 5 folds split by person."""
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    model = make_pipeline(SimpleImputer(), StandardScaler(), LogisticRegression())
    folds = (StratifiedGroupKFold(5, shuffle=True, random_state=seed) for seed in range(20))
    settings = {"groups": people, "method": "decision_function"}
    return np.mean(
        [
            cross_val_predict(model, features.to_numpy(float), cases, cv=cv, **settings)
            for cv in folds
        ],
        axis=0,
    )


def diagnosis(run: Run) -> str:
    """Whether a person's U-INVITE network adds to their counts in telling Alzheimer's disease."""
    from sklearn.metrics import roc_auc_score

    lists, rows, random = pf.read(run.data / UCSD), [], np.random.default_rng(0)
    scores = pf.score(lists).assign(group=lists.table["group"].to_numpy())
    scores["series"] = scores["participant"] + " " + scores["group"]
    lists = replace(lists, table=lists.table.append_column("series", pa.array(scores["series"])))
    scores = scores[scores["group"].isin(["NC", "ProbAD"]) & (scores["unreadable"] == 0)]
    series = scores.groupby("series").filter(lambda own: len(own) >= 3).groupby("series")
    metrics = ["n_nodes", "n_edges", "density", "mean_degree", "clustering", "aspl", "diameter"]
    for name, used in {
        "all": series.head(99),
        "first three": series.head(3),
        "last three": series.tail(3),
    }.items():
        counts = used.groupby("series")[["n_correct", "n_repetitions"]].mean()
        networks = pf.network(lists.take(used.index), by="series", method="uinvite").metrics
        both = counts.join(networks.set_index("series")[[*metrics, "small_world"]])
        people, groups = np.array(counts.index.str.split().tolist()).T
        cases = groups == "ProbAD"
        held = [_held_out(features, cases, people) for features in (counts, both)]
        own = [np.flatnonzero(people == person) for person in np.unique(people)]
        samples = [
            np.concatenate([own[k] for k in draw])
            for draw in random.integers(len(own), size=(500, len(own)))
        ]
        aucs = np.array(
            [[roc_auc_score(cases[s], each[s]) for each in held] for s in [slice(None), *samples]]
        )
        gains = aucs[:, 1] - aucs[:, 0]
        gain = "{:+.3f} ({:+.3f} to {:+.3f})".format(
            gains[0], *np.percentile(gains[1:], [2.5, 97.5])
        )
        rows.append(
            [name, f"{(~cases).sum()} / {cases.sum()}", *(f"{a:.3f}" for a in aucs[0]), gain]
        )
    return table(
        [
            "lists used",
            "controls / cases",
            "AUC of counts",
            "with the network",
            "gain (95% interval)",
        ],
        rows,
    )


def _one_search(name: str, network: Any, prototype: Any) -> list[str]:
    _, words, walks, edges, _ = network._found[0]
    lists, start = np.split(walks.nodes, walks.starts[1:-1]), edges.matrix(len(words))
    ours, theirs = cpu_seconds(
        lambda: [Problem(walks, True).search(edges, 0.0, seed) for seed in range(SEEDS)],
        lambda: [prototype(lists, len(words), start, seed=seed) for seed in range(SEEDS)],
    )
    row = [f"One U-INVITE search, {name}", duration(ours / SEEDS), "the prototype"]
    return [*row, duration(theirs / SEEDS), f"{ours / theirs:.2f}x"]


def searches(run: Run) -> str:
    """One U-INVITE search, against a minimal Numba program for the same."""
    # Without its cache, which it would write beside itself.
    with patch("numba.njit", lambda cache, **options: njit(**options)):
        prototype = runpy.run_path(str(run.data / PROTOTYPE))["fit"]
    networks = {name: typed(run.data / REFERENCE / name) for name in FILES}
    networks["UCSD 2011"] = pf.network(run.data / UCSD, by="participant")["2011"]
    return table(TIMES, [_one_search(*each, prototype) for each in networks.items()])


def speed(run: Run) -> str:
    """CPU time against a rival in the same run."""
    if lacking(run, (REFERENCE, SAMPLE, UCSD)):
        source, study = "Simulated lists", study_file()
        words = pf.sequences(pf.simulate_cohort(82, seed=0, n_visits=1), repetitions="drop")
        network = pf.network(words[["participant", "task", "response"]])
    else:
        source, study, words = "Public lists", run.data / UCSD, first_lists(run)
        network = typed(run.data / REFERENCE / "lists.csv")
    graph, edges = network.to_networkx(), network._found[0].edges
    ours, theirs = cpu_seconds(
        lambda: [measure(edges, len(graph), seed) for seed in range(100)],
        lambda: (
            nx.average_shortest_path_length(graph),
            nx.average_clustering(graph),
            nx.community.louvain_communities(graph, seed=0),
        ),
    )
    row = [f"Metrics of {len(graph)} words", duration(ours / 100), "NetworkX", duration(theirs)]
    rows = [[*row, f"{ours / 100 / theirs:.3f}x"]]
    with tempfile.TemporaryDirectory() as folder:
        tiny, halves, out = (Path(folder, name) for name in ("tiny.csv", "halves.csv", "out.csv"))
        tiny.write_text("participant,task,response\n1,animals,cat\n1,animals,dog\n")
        words = words[["participant", "task", "response"]]
        words.assign(half=words["participant"].factorize()[0] % 2).to_csv(halves, index=False)
        each, test = (
            ["network", study, "--by", "participant"],
            ["network", halves, "--compare", "half"],
        )
        commands = {
            "start": ["score", tiny],
            "U-INVITE for each participant": [*each, "--method", "uinvite"],
            "The same, hierarchical": [*each, "--method", "hierarchical"],
            "1,000 permutations of 82 lists": test,
            "The same, by TMFG": [*test, "--method", "tmfg"],
        }
        times = {
            name: min(command_cost(*CLI, *words, "-o", out, "--force").cpu for _ in range(3))
            for name, words in commands.items()
        }
    start = times.pop("start")
    for name, seconds in times.items():
        rows.append(
            [
                name,
                duration(seconds),
                "`score` of two words",
                duration(start),
                f"{seconds / start:.1f}x",
            ]
        )
    return f"{source}:\n\n{table(TIMES, rows)}"


CUTS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "whole": lambda words: words,
    "cut to 60%": lambda words: words[: round(0.6 * len(words))],
    "cut at 30 seconds": lambda words: words[words["onset"] <= 30],
}


def errors(run: Run) -> str:
    """False differences between random halves of one group."""
    people, rows = [words for _, words in first_lists(run).groupby("participant")], []
    whole = [words["word"].tolist() for words in people]

    def draws(cut: str) -> Iterator[pf.Lists]:
        random, short = np.random.default_rng(0), [CUTS[cut](w)["word"].tolist() for w in people]
        for _ in range(run.halvings):
            first, second = np.split(random.permutation(len(whole)), 2)
            yield two_groups([whole[k] for k in first], [short[k] for k in second])

    for method in ("naive_walk", "tmfg"):
        rows += [[method, cut, *rejections(draws(cut), method=method)] for cut in CUTS]
    unequated = rejections(draws("cut to 60%"), whole_lists=True)
    rows.append(["naive_walk, `--whole-lists`", "cut to 60%", *unequated])
    return table(["method", "one half's lists", *TESTED, "any, adjusted"], rows)


def unequal(run: Run) -> str:
    """False differences when 27 people give two lists cut to 60%, and 55 give all theirs whole."""
    words = pf.sequences(run.data / SAMPLE, "animals", repetitions="drop")
    said = words.groupby(["participant", "visit"], sort=False)["word"].agg(list)
    people = said.index.get_level_values(0)
    early = said.groupby(level=0).cumcount() < 2

    def draws() -> Iterator[pf.Lists]:
        random = np.random.default_rng(0)
        for _ in range(run.halvings):
            second = people.isin(random.choice(people.unique(), 27, replace=False))
            short = [CUTS["cut to 60%"](each) for each in said[second & early]]
            lists = two_groups(said[~second].tolist(), short)
            ids = pa.array([*people[~second], *people[second & early]])
            yield replace(lists, table=lists.table.set_column(0, "participant", ids))

    return table(["method", *TESTED, "any, adjusted"], [["naive_walk", *rejections(draws())]])


def power(_: Run) -> str:
    """Differences found in 100 studies, whose second group walks on a network rewired more."""

    def draws(rewiring: float) -> Iterator[pf.Lists]:
        for seed in range(100):
            random = np.random.default_rng(seed)
            graphs = [
                nx.connected_watts_strogatz_graph(100, 6, p, seed=seed) for p in (0.1, rewiring)
            ]
            yield two_groups(
                *(
                    [censored_walk(g, random.integers(15, 31), random) for _ in range(41)]
                    for g in graphs
                )
            )

    rows = [
        [method, f"10% and {rewiring:.0%}", *rejections(draws(rewiring), method=method)]
        for method in ("naive_walk", "tmfg")
        for rewiring in (0.2, 0.5)
    ]
    return table(["method", "edges rewired", *TESTED, "any, adjusted"], rows)


# Each part, and what it needs in the folder of public data.
NEEDS = {
    agreement: (REFERENCE,),
    recovery: (),
    likeness: (REFERENCE, UCSD),
    diagnosis: (UCSD,),
    searches: (REFERENCE, UCSD, PROTOTYPE),
    speed: (),
    errors: (SAMPLE,),
    unequal: (SAMPLE,),
    power: (),
}
PARTS = {part.__name__: part for part in NEEDS}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.networks", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--halvings", type=int, default=1_000)
    parser.add_argument("--data", type=Path, default=PUBLIC, metavar="FOLDER")
    options = parser.parse_args()
    if unknown := [name for name in options.parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}. Use any of: {', '.join(PARTS)}.")
    logging.disable(logging.WARNING)
    run = Run(options.data, options.halvings)
    for name in options.parts or PARTS:
        part = PARTS[name]
        absent = lacking(run, NEEDS[part])
        text = f"Skipped: this needs {', '.join(absent)}." if absent else part(run)
        print(f"{name}: {part.__doc__}\n\n{text}\n", flush=True)


if __name__ == "__main__":
    main()
