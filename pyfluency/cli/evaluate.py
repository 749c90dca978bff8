"""`pyfluency evaluate`."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.notices import tell
from ..core.study_options import CohortOptions, FitOptions, OutcomeOptions, Testing
from ..evaluation.study import evaluated
from ..io.guarding import check_outputs
from ..io.output import write_table
from ..io.saving import write_text
from ..learn.methods import TRAINABLE
from .options import Force, Inputs, Output, expand_options


def _file(flag: str, text: str) -> Any:
    return typer.Option(flag, metavar="FILE", help=text)


@expand_options
def evaluate(
    inputs: Inputs,
    design: OutcomeOptions,
    fitting: FitOptions,
    testing: Testing,
    cohort: CohortOptions,
    method: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help=f"{', '.join(TRAINABLE)}. May repeat.")
    ] = None,
    output: Output = None,
    json: Annotated[Path | None, _file("--json", "Write every result as JSON.")] = None,
    report: Annotated[Path | None, _file("--report", "Write an HTML page with figures.")] = None,
    risks: Annotated[Path | None, _file("--risks", "Write each visit's held-out risks.")] = None,
    force: Force = False,
) -> None:
    """Test models on participants that they were not fitted to, beside the plain word count."""
    sources = [*inputs, *(testing.validation or ()), *cohort.files()]
    check_outputs([output, risks], [json, report], sources, force)
    result = evaluated(inputs, ",".join(method or ()), cohort, design, fitting, testing)
    tell(result.notices)
    print(f"\n{result}", file=sys.stderr)
    if json:
        write_text(result.to_json(), json)
    if risks:
        write_table(result.risks, risks)
    if report:
        result.save_report(report)
    if output or not sys.stdout.isatty():  # A terminal already shows these figures.
        write_table(result.table(), output)
