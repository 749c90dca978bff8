"""A network that the user brings, with its words read as responses are."""

import os
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels.arrays import I64

from ..cohort.groups import Groups
from ..core.errors import InputError
from ..core.notices import Notice, counted
from ..io.cells import FORMULA_GUARD, as_text, matches
from ..io.reader import read_table
from ..io.text import opening
from ..scoring.sequences import Sequences, plain_words, read_words

_ZERO = r"^\s*-?0([.,]0*)?\s*$"


def read_given(
    given: Any, sequences: Sequences, groups: Groups | None, notices: list[Notice]
) -> tuple[list[str], list[tuple[I64, I64, I64]]]:
    """The words of the lists and then the network's others. For each group, its nodes and ends."""
    source = str(given) if isinstance(given, str | os.PathLike) else "The given network"
    table, lone = _edges(given, source)
    columns = {name.casefold(): table[name] for name in table.column_names}
    if not {"a", "b"} <= columns.keys() or columns["a"].null_count or columns["b"].null_count:
        raise InputError(f"{source}: give each edge a row, with its words in the columns a and b.")
    keys = [name.casefold() for name in groups.columns] if groups else []
    owners = [columns.pop(key).to_pylist() for key in keys] if columns.keys() >= {*keys} else []
    for name in columns.keys() - {"a", "b", "weight"}:
        if len(pc.unique(columns[name])) > 1:
            raise InputError(
                f'{source}: the column "{name}" varies, as if there were several networks. Keep'
                " the rows of one, give --by that column, or remove it."
            )
    typed = [*columns["a"].to_pylist(), *columns["b"].to_pylist(), *lone]
    names = sequences.spelled(typed)
    numbers = {word: number for number, word in enumerate(sequences.words)}
    if sequences.model and not sequences.as_typed:
        entries = read_words(sequences.model, sequences.task, typed)
        names = [name if name in numbers else entry or name for name, entry in zip(names, entries)]
    nodes = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.int64)
    a, b = nodes[: len(table)], nodes[len(table) : 2 * len(table)]
    doubts = {
        "given_merged": (
            len({*plain_words(typed)}) - len({*names}),
            "Merged {} of the given network with others, as responses are. To keep them apart, give"
            " --responses typed.",
            "word",
        ),
        "given_unsaid": (
            len(numbers) - len(sequences.words),
            "The given network has {} that no list has.",
            "word",
        ),
        "given_weightless": (
            int(matches(columns["weight"], _ZERO).sum()) if "weight" in columns else 0,
            "The given network has {} of weight 0. Remove any that is not meant as an edge.",
            "edge",
        ),
    }
    notices += [
        Notice(code, text.format(counted(n, noun))) for code, (n, text, noun) in doubts.items() if n
    ]
    if groups is None or not owners:
        return list(numbers), [(nodes, a, b)] * (len(groups.labels) if groups else 1)
    places = np.array([*map(cache(groups.find), zip(*owners))], np.int64)
    if strays := int((places < 0).sum()):
        words = f"Left out {counted(strays, 'given edge')} of groups that have no list."
        notices.append(Notice("given_strays", words))
    rows = replace(groups, numbers=places).rows()
    return list(numbers), [(np.union1d(a[own], b[own]), a[own], b[own]) for own in rows]


def _edges(given: Any, source: str) -> tuple[pa.Table, list[str]]:
    """A table of edges, and any further nodes."""
    if isinstance(given, str | os.PathLike) and Path(given).suffix.lower() == ".graphml":
        import networkx as nx

        try:
            with opening(Path(given), "a network"):
                given = nx.read_graphml(given)
        except (SyntaxError, nx.NetworkXError) as error:
            raise InputError(f"{source}: this is not GraphML ({error}). Export it again.") from None
    given = given.to_networkx() if hasattr(given, "to_networkx") else given
    lone = []
    if hasattr(given, "is_directed"):
        if given.is_directed():
            raise InputError(f"{source}: its edges have a direction. Give an undirected network.")
        lone, given = [*map(str, given.nodes)], list(given.edges())
    if not isinstance(given, list | tuple | set):
        table = read_table(given)
        cells = [
            pc.replace_substring_regex(as_text(own), FORMULA_GUARD, r"\1") for own in table.columns
        ]
        return pa.table(cells, names=table.column_names), lone
    if any(isinstance(pair, str) or len(pair) != 2 for pair in given):
        raise InputError(f"{source}: give each edge as a pair of words.")
    ends = [pa.array([str(pair[k]) for pair in given], pa.string()) for k in (0, 1)]
    return pa.table(ends, names=["a", "b"]), lone
