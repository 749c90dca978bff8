from typing import Annotated

import typer

from ..core.notices import tell
from ..core.study_options import CohortOptions, FitOptions, OutcomeOptions
from ..io.output import check_output
from ..learn.methods import TRAINABLE
from ..learn.training import trained
from .options import Inputs, ModelOutput, expand_options


@expand_options
def train(
    inputs: Inputs,
    output: ModelOutput,
    design: OutcomeOptions,
    fitting: FitOptions,
    cohort: CohortOptions,
    method: Annotated[str, typer.Option(metavar="NAME", help=", ".join(TRAINABLE))] = "auto",
) -> None:
    """Train a model of an outcome on word lists, on a table of test results, or on both."""
    check_output(output, [*inputs, *cohort.files()])
    model, notices = trained(inputs, method, cohort, design, fitting)
    tell(notices)
    model.save(output)
