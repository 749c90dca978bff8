from pathlib import Path
from typing import Annotated

import typer

from ..archive.risks import Predicting, predict_archive
from ..core.notices import tell
from ..core.study_options import VisitOptions
from ..io.guarding import check_outputs
from ..scoring.model import Model
from .options import Force, Inputs, Output, expand_options


@expand_options
def predict(
    inputs: Inputs,
    model: Annotated[Path, typer.Option(metavar="M.pfm", help="A model that train wrote.")],
    options: VisitOptions,
    output: Output = None,
    contributors: Annotated[
        int, typer.Option(metavar="N", help="How many features to name for each risk.")
    ] = 3,
    threads: Annotated[int | None, typer.Option(metavar="N", help="By default, all cores.")] = None,
    force: Force = False,
) -> None:
    """Predict with a trained model: a row for each participant and visit."""
    check_outputs([output], [], [*inputs, model, options.table, options.overrides], force)
    work = Predicting(Model.load(model, options.overrides), options, contributors)
    tell(predict_archive(work, inputs, output, threads))
