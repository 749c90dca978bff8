"""`pyfluency factors`: exploratory factor analysis of a table of test scores."""

import logging
from pathlib import Path
from typing import Annotated

import pandas as pd
import typer

from ..cohort.columns import find_column, labels
from ..core.errors import InputError
from ..core.notices import Notice, tell
from ..io.cells import as_numbers
from ..io.guarding import check_outputs
from ..io.output import write_table
from ..io.reader import read_table
from ..stats.factors import CUTOFF, factor_analysis
from .options import Force, Output

log = logging.getLogger("pyfluency")


def factors(
    table: Annotated[Path, typer.Argument(help="A table with a row per person.")],
    columns: Annotated[str, typer.Option(metavar="A,B,C", help="The scores to factor.")],
    by: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="Factor each of its groups apart.")
    ] = None,
    n_factors: Annotated[
        int | None, typer.Option("--factors", min=1, help="By default, read from the scree.")
    ] = None,
    cutoff: Annotated[
        float, typer.Option(min=0, max=1, help="The loading that ties a score to a factor.")
    ] = CUTOFF,
    sheet: Annotated[str | None, typer.Option(help="The sheet of a workbook.")] = None,
    output: Output = None,
    force: Force = False,
) -> None:
    """Factor a table of test scores: principal axes with varimax."""
    check_outputs([output], [], [table], force)
    cells, scores = read_table(table, sheet).to_pandas(), pd.DataFrame()
    for typed in columns.split(","):
        name = find_column(typed.strip(), cells, str(table))
        scores[name] = as_numbers(cells[name], f'{table}, column "{name}"')
    groups = labels(cells[find_column(by, cells, str(table))]) if by else pd.Series("", cells.index)
    if groups.isna().all():
        raise InputError(f"{table}: there is no row to factor. Check the file, and --by.")
    if groups.isna().any():
        tell([Notice("no_group", f'Left out {groups.isna().sum()} rows with no "{by}".')])

    results = []
    for group, rows in scores.groupby(groups):
        place = f"{table}, {by} {group}" if by else str(table)
        log.info("%s: %d rows.", place, len(rows))
        try:
            found = factor_analysis(rows, n_factors)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        log.info("Scree: %s.", ", ".join(f"{value:.2f}" for value in found.scree[:12]))
        log.info("Standardized alpha of the scores that load: %.3f.", found.alpha(cutoff))
        results.append(found.table(cutoff).assign(group=group))
    widest = max(results, key=lambda result: result.shape[1]).columns.drop("group")
    write_table(pd.concat(results)[["group", *widest] if by else widest], output)
