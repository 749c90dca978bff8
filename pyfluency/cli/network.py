"""`pyfluency network`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from ..api.network_results import Comparison, Network, Networks, is_graphml
from ..api.networks import compared, estimated
from ..core.keywords import refuse_any
from ..core.network_options import ComparisonOptions, NetworkOptions, SequenceOptions
from ..io.guarding import check_outputs
from ..io.output import write_table
from ..io.saving import write_text
from ..networks.matrix import word_matrix
from ..networks.rows import edge_table, metric_table
from .options import Force, Inputs, expand_options


def _file(text: str, *flags: str, metavar: str = "FILE") -> typer.models.OptionInfo:
    return typer.Option(*flags, metavar=metavar, help=text)


EDGES = "The edges, as a table or .graphml; with --compare, the tests. Default: standard output."


@expand_options
def network(
    inputs: Inputs,
    asked: NetworkOptions,
    testing: ComparisonOptions,
    options: SequenceOptions,
    by: Annotated[
        str | None, typer.Option(metavar="COL", help="A network for each value: participant.")
    ] = None,
    compare: Annotated[
        str | None, typer.Option(metavar="COL", help="Test whether its two groups differ.")
    ] = None,
    output: Annotated[Path | None, _file(EDGES, "--output", "-o")] = None,
    metrics: Annotated[Path | None, _file("Also write a row for each network.")] = None,
    matrix: Annotated[Path | None, _file("Also write who said which word.")] = None,
    report: Annotated[
        Path | None, _file("Also write a page with pictures.", metavar="R.html")
    ] = None,
    as_json: Annotated[Path | None, _file("Also write the comparison as JSON.", "--json")] = None,
    force: Force = False,
) -> None:
    """Estimate semantic networks from word lists, or compare two groups' networks."""
    graphml = is_graphml(output)
    problems = {
        "Give --by to describe groups, or --compare to test them.": by and compare,
        "--json, --between, --permutations and --whole-lists are for --compare.": (
            not compare and (as_json or testing != ComparisonOptions())
        ),
        "A .graphml file holds one network. For several, write a table such as .csv.": (
            graphml and (by or compare)
        ),
    }
    refuse_any(problems)
    tables = [None if graphml else output, metrics, matrix]
    protected = [*inputs, *options.files(), asked.given]
    check_outputs(tables, [output if graphml else None, report, as_json], protected, force)

    result: Comparison | Network | Networks
    if compare:
        run, tests = compared(inputs, compare, options, asked, testing)
        found, result, table = tests.networks, Comparison(run, tests), tests.table()
        if as_json:
            write_text(json.dumps(result.to_dict(), indent=2, ensure_ascii=False) + "\n", as_json)
    else:
        run, found = estimated(inputs, by, options, asked)
        result = Networks(run, found) if run.groups else Network(run, found[0])
        table = edge_table(found, run.groups)
    if matrix:
        write_table(word_matrix(run.sequences), matrix)
    if metrics:
        write_table(metric_table(found, run.groups), metrics)
    if report:
        result.report(report)
    if output and graphml and isinstance(result, Network):
        result.save(output)
    else:
        write_table(table, output)
