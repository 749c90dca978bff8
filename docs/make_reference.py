"""Writes the reference pages from the code: `python -m docs.make_reference`."""

import inspect
import re
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from itertools import chain
from pathlib import Path
from textwrap import fill
from typing import Any

import typer

import pyfluency as pf
from pyfluency import archive
from pyfluency.api.networks import Comparison, Network, Networks
from pyfluency.cli import make_app
from pyfluency.core import network_options, options, study_options
from pyfluency.evaluation.result import Evaluation
from pyfluency.predict.visit import VisitRisk
from pyfluency.scoring.task import ListScore
from pyfluency_kernels.cautions import CAUTIONS, EFFECTS
from pyfluency_kernels.declarations import GROUP_NOTES, GROUPS, MEASURES

WRITTEN = "<!-- Written by `python -m docs.make_reference`. Edit the code. -->\n"
INTRODUCTION = """\
# Measures

This page defines each column that `pyfluency score` can write. The [glossary](glossary.md) explains
terms such as member, subcategory and onset. Measures come in groups. Ask for groups by name, or for
`all`:

```sh
pyfluency score cohort.csv --measures counts,timing,graph -o scores.csv
```

A value that is undefined for a list is missing, never 0. Most measures change with the length of a
list, so adjust for `n_correct` before you conclude that one shows anything more than the count
does. The groups [`norms`](norms.md) and [`change`](change.md) have pages of their own, and are not
part of `all`.

[Benchmarks](benchmarks.md#measures) says how long each group takes to compute.
"""
PYTHON_INTRODUCTION = """\
# Python reference

This page lists the public functions and classes. `pf` stands for `import pyfluency as pf`, and
`archive` for `from pyfluency import archive`. A class with neither prefix is a result that a call
returns. Many calls take further [keywords](#keywords), which are listed in groups at the end. The
[glossary](glossary.md) explains the terms.
"""
COMMANDS_INTRODUCTION = """\
# Command reference

This page lists every command with its options. Options that several commands share are listed once,
in groups at the end, and each command links to its groups after "Also". For a worked example see
[A first analysis](first-analysis.md), and for the terms the [glossary](glossary.md).
"""


def measures_page() -> str:
    sections = [WRITTEN + INTRODUCTION]
    for name, group in GROUPS.items():
        rows = [
            f"| `{measure.name}` | {measure.definition} | {measure.source} |\n"
            for measure in MEASURES
            if measure.group == group
        ]
        header = ["\n| column | definition | source |\n|---|---|---|\n"] if rows else []
        sections.append(
            "".join([f"## `{name}`\n\n{fill(GROUP_NOTES[name], 100)}\n", *header, *rows])
        )
    return "\n".join(sections)


def cautions_table() -> str:
    rows = [
        f"| `{each.code}` | {each.words[0].upper()}{each.words[1:]}. | {EFFECTS[each.withholds]} |"
        for each in CAUTIONS
    ]
    return "\n".join(["| code | meaning | leaves |", "|---|---|---|", *rows, ""])


def cautions_page() -> str:
    """Only its first table is written here."""
    text = Path(__file__).with_name("cautions.md").read_text(encoding="utf-8")
    return re.sub(r"(?m)^\| code \|.*\n(\|.*\n)*", lambda _: cautions_table(), text, count=1)


def _table(heading: str, rows: list[tuple[str, str]]) -> str:
    lines = [
        "| " + " | ".join(c.replace("|", r"\|") for c in (f"`{a}`", b)) + " |" for a, b in rows
    ]
    return "\n".join([f"| {heading} | meaning |", "|---|---|", *lines, ""])


def _described(name: str, thing: Any, level: int) -> Iterator[str]:
    """A call, its docstring, and for a class its own methods."""
    made_for_you = thing in (pf.InputError, Comparison, Network, Networks, VisitRisk)
    call = inspect.Signature() if made_for_you else inspect.signature(thing)
    shown = [p.replace(annotation=p.empty) for p in call.parameters.values() if p.name != "self"]
    call = re.sub(r"=\w+Options\(.*?\)", "=...", str(inspect.Signature(shown)))
    text = re.sub(
        r"(?m)^(Args|Attributes|Raises):\n|^Parameters\n-+\n", "", inspect.getdoc(thing) or ""
    )
    text = re.sub(r"(?m)^(?:    ([\w, ]+):|([\w, ]+) :) ", lambda m: f"- `{m[1] or m[2]}`: ", text)
    text = re.sub(r"(?m)^ {4,}", "  ", text)
    yield f"{'#' * level} `{name}`\n\n`{name.rpartition('.')[2]}{call}`\n\n{text}\n"
    for method, function in vars(thing).items() if inspect.isclass(thing) else ():
        if inspect.isfunction(function) and function.__doc__ and method[0] != "_":
            yield from _described(f"{name}.{method}", function, level + 1)


def python_page() -> str:
    names = {f"pf.{name}": getattr(pf, name) for name in pf.__all__ if name[0] != "_"}
    in_bulk = archive.score_files, archive.score_dask, archive.predict_files, archive.predict_dask
    names |= {f"archive.{f.__name__}": f for f in in_bulk}
    names |= {"pf.Scorer.save": pf.Scorer.save, "Evaluation": Evaluation, "ListScore": ListScore}
    names |= {kind.__name__: kind for kind in (Comparison, Network, Networks, VisitRisk)}
    sections = [WRITTEN + PYTHON_INTRODUCTION]
    for name in sorted(names, key=lambda name: (name[:2] != "pf", name.lower())):
        sections += _described(name, names[name], 2)
    sections.append("## Keywords\n")
    modules = options, study_options, network_options
    for group in dict.fromkeys(filter(is_dataclass, chain(*(vars(m).values() for m in modules)))):
        own = [
            each for each in fields(group) if each.metadata and each.name in group.__annotations__
        ]
        if own:
            rows = [(each.name, each.metadata["help"]) for each in own]
            sections.append(f"### `{group.__name__}`\n\n{_table('keyword', rows)}")
    return "\n".join(sections)


def commands_page() -> str:
    """A group of options that several commands share is given once."""
    sections, shared = [WRITTEN + COMMANDS_INTRODUCTION], {}
    for name, command in typer.main.get_command(make_app([])).commands.items():
        panels: dict[str | None, list[tuple[str, str]]] = {}
        for each in command.params:
            value = "" if getattr(each, "is_flag", False) else each.metavar or each.name.upper()
            shown = f"{', '.join(each.opts)} {value}" if each.opts[0][0] == "-" else value
            panels.setdefault(each.rich_help_panel, []).append((shown.strip(), each.help or ""))
        own = _table("argument", panels.pop(None))
        also = ", ".join(f"[{panel}](#{panel.lower().replace(' ', '-')})" for panel in panels)
        sections.append(
            f"## `pyfluency {name}`\n\n{command.help}\n\n{own}" + f"\nAlso: {also}.\n" * bool(also)
        )
        shared |= panels
    return "\n".join(
        [*sections, *(f"## {panel}\n\n{_table('option', rows)}" for panel, rows in shared.items())]
    )


PAGES = {
    "measures.md": measures_page,
    "python.md": python_page,
    "commands.md": commands_page,
    "cautions.md": cautions_page,
}

if __name__ == "__main__":
    for name, page in PAGES.items():
        Path(__file__).with_name(name).write_text(page(), encoding="utf-8")
