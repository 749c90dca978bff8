"""`pyfluency train`."""

from typing import Annotated

import typer

from ..core.notices import tell
from ..core.study_options import CohortOptions, FitOptions, OutcomeOptions
from ..io.guarding import check_outputs
from ..learn.methods import TRAINABLE
from ..learn.training import trained
from .options import Force, Inputs, ModelOutput, expand_options


@expand_options
def train(
    inputs: Inputs,
    output: ModelOutput,
    design: OutcomeOptions,
    fitting: FitOptions,
    cohort: CohortOptions,
    method: Annotated[str, typer.Option(metavar="NAME", help=", ".join(TRAINABLE))] = "auto",
    force: Force = False,
) -> None:
    """Train a model of an outcome on word lists, on a table of test results, or on both."""
    check_outputs([], [output], [*inputs, *cohort.files()], force)
    model, notices = trained(inputs, method, cohort, design, fitting)
    tell(notices)
    model.save(output)
