"""Estimated networks and comparisons, as Python returns them."""

import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ..cohort.groups import Groups
from ..core.network_options import NetworkOptions
from ..core.notices import Notice, counted
from ..io.guarding import check_outputs
from ..io.output import write_table
from ..io.saving import PathLike, whole_file, write_text
from ..networks import compare
from ..networks.louvain import louvain
from ..networks.matrix import FACTS, word_matrix
from ..networks.rows import Estimate, edge_table, metric_table
from ..networks.uinvite import likelihood
from ..scoring.sequences import Sequences

if TYPE_CHECKING:
    import networkx as nx
    import pandas as pd


class Run(NamedTuple):
    """What the networks of one call share. No output may replace `inputs`."""

    sequences: Sequences
    groups: Groups | None
    options: NetworkOptions
    notices: list[Notice]
    inputs: list[Any]


class _Results:
    def __init__(self, run: Run, found: list[Estimate], labelled: bool) -> None:
        self._run, self._found = run, found
        self._groups = run.groups if labelled else None

    @cached_property
    def edges(self) -> "pd.DataFrame":
        return edge_table(self._found, self._groups).to_pandas()

    @cached_property
    def matrix(self) -> "pd.DataFrame":
        table = word_matrix(self._run.sequences)
        words = table.select(range(len(FACTS), table.num_columns)).to_pandas()
        return words.set_axis(table[0].to_pandas().rename(FACTS[0]))

    @property
    def notices(self) -> list[Notice]:
        return self._run.notices

    def _report(self, path: PathLike, compared: compare.Compared | None = None) -> None:
        from ..report.network import network_page

        html = network_page(
            self._found, self._run.groups, self._run.options, self.notices, compared
        )
        write_text(html, path, self._run.inputs)


class Network(_Results):
    """One semantic network.

    Attributes:
        edges: A table of `a`, `b`, and `weight` where the method has one.
        words: The nodes, with those that have no edge.
        metrics: A dict of its counts and measures, NaN where undefined, and its `cautions`.
        log_likelihood: Of its lists as censored random walks on it, whatever the method. It is
            minus infinity if they are impossible.
        matrix: Whether each participant of the input said each word, as 0 or 1.
        notices: The caveats about the input.
    """

    def __init__(self, run: Run, found: Estimate) -> None:
        super().__init__(run, [found], labelled=False)
        self.words, self.metrics = found.words, found.row

    def __repr__(self) -> str:
        size = f"{counted(len(self.words), 'word')}, {counted(len(self._found[0].edges.a), 'edge')}"
        cautions = f", cautions={self.metrics['cautions']!r}" * bool(self.metrics["cautions"])
        return f"Network({self.metrics['method']}, {size}{cautions})"

    @cached_property
    def log_likelihood(self) -> float:
        _, _, walks, edges, row = self._found[0]
        if not math.isnan(row["log_likelihood"]) or math.isnan(row["n_edges"]):
            return float(row["log_likelihood"])
        return likelihood(walks, edges, self._run.options.stationary).log_likelihood

    def to_networkx(self) -> "nx.Graph":
        """A graph of words, each with its `count` of responses and its Louvain `community`."""
        import networkx as nx

        _, words, walks, edges, row = self._found[0]
        counts = np.bincount(walks.nodes, minlength=len(words)).tolist()
        communities = louvain(edges, len(words), self._run.options.seed)[0].tolist()
        graph = nx.Graph(method=row["method"], cautions=row["cautions"])
        for word, count, community in zip(words, counts, communities):
            graph.add_node(word, count=count, community=community)
        for edge in edge_table(self._found, None).to_pylist():
            graph.add_edge(edge.pop("a"), edge.pop("b"), **edge)
        return graph

    def save(self, path: PathLike, force: bool = False) -> None:
        """Write the edges as a table, or the graph to a file that ends in .graphml."""
        if not is_graphml(path):
            check_outputs([path], [], self._run.inputs, force)
            return write_table(edge_table(self._found, None), path)
        import networkx as nx

        with whole_file(path, self._run.inputs) as partial, partial.open("wb") as file:
            return nx.write_graphml(self.to_networkx(), file)

    def report(self, path: PathLike) -> None:
        """Write one offline HTML page, with a picture."""
        self._report(path)


class Networks(_Results, Mapping[str, Network]):
    """A `Network` for each label of a column. With several columns, a key may be a tuple.

    Attributes:
        edges: One table of all their edges, with those columns first.
        metrics: A table with a row for each.
        matrix, notices: As for one network.
    """

    def __init__(self, run: Run, found: list[Estimate]) -> None:
        super().__init__(run, found, labelled=True)
        self._each = {str(each.label): Network(run, each) for each in found}

    def __getitem__(self, label: object) -> Network:
        if self._groups is None or (number := self._groups.find(label)) < 0:
            raise KeyError(label)
        return self._each[self._groups.labels[number]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._each)

    def __len__(self) -> int:
        return len(self._each)

    def __repr__(self) -> str:
        return f"Networks({self._run.options.name}, {counted(len(self), 'network')})"

    @cached_property
    def metrics(self) -> "pd.DataFrame":
        return metric_table(self._found, self._groups).to_pandas()

    def report(self, path: PathLike) -> None:
        """Write one offline HTML page, with pictures of the first twelve."""
        self._report(path)


class Comparison:
    """A permutation test of two groups' networks.

    Attributes:
        table: A row for each metric, with its `difference`, `p` and `cautions`.
        networks: The two `Networks` that were compared, after equating.
        notices: The caveats about the input, and what equating kept.
    """

    def __init__(self, run: Run, compared: compare.Compared) -> None:
        self._compared, self.networks = compared, Networks(run, compared.networks)
        self.notices = run.notices

    def __repr__(self) -> str:
        return repr(self.table)

    @cached_property
    def table(self) -> "pd.DataFrame":
        return self._compared.table().to_pandas()

    def to_dict(self) -> dict[str, Any]:
        """What `--json` writes. An undefined value is None."""
        run, found = self.networks._run, self._compared
        rows = metric_table(found.networks, None).to_pylist()
        return {
            "task": run.sequences.task,
            "method": run.options.name,
            "seed": int(run.options.seed),
            "permutations": int(found.permutations),
            "groups": dict(zip(self.networks, rows)),
            "metrics": {
                row["metric"]: {name: row[name] for name in list(row)[1:]} for row in found.tests
            },
            "notices": {each.code: each.words for each in run.notices},
        }

    def report(self, path: PathLike) -> None:
        """Write one offline HTML page, with the tests and a picture of each network."""
        self.networks._report(path, self._compared)


def is_graphml(path: PathLike | None) -> bool:
    return path is not None and Path(path).suffix.lower() == ".graphml"
