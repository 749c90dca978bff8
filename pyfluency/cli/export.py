"""`pyfluency export`."""

from typing import Annotated

import typer

from ..core.keywords import names_in
from ..core.notices import Notice, tell
from ..core.options import ScoringOptions
from ..io.guarding import check_outputs
from ..scoring.model import Model, model_file
from .options import Force, ModelOutput, expand_options


@expand_options
def export(
    task: Annotated[list[str], typer.Option(metavar="TASK", help="May repeat, or be A,B.")],
    output: ModelOutput,
    scoring: ScoringOptions,
    force: Force = False,
) -> None:
    """Write a scoring-only model for a host, such as a tablet app."""
    check_outputs([], [output], scoring.files(), force)
    notices = list[Notice]()
    file = model_file(names_in(",".join(task)), scoring, notices)
    tell(notices)
    Model(file).save(output)
