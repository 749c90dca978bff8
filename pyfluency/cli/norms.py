"""`pyfluency norms`."""

from pathlib import Path
from typing import Annotated

import typer

from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.notices import tell
from ..core.options import NormOptions, ReadOptions, ScoringOptions
from ..io.guarding import check_outputs
from ..learn.norms import normed
from .options import Force, Inputs, ModelOutput, OverridesFile, expand_options, model_or_options


@expand_options
def norms(
    inputs: Inputs,
    output: ModelOutput,
    options: NormOptions,
    scoring: ScoringOptions,
    reading: ReadOptions,
    controls: Annotated[
        str | None,
        typer.Option(metavar="COL=VALUE", help="Which lists are controls'. By default, all."),
    ] = None,
    adjust: Annotated[
        str, typer.Option(metavar="A,B", help="What to adjust for, or none.")
    ] = "age,sex,education",
    model: Annotated[
        Path | None, typer.Option(metavar="M.pfm", help="A model to add the norms to.")
    ] = None,
    overrides: OverridesFile = None,
    force: Force = False,
) -> None:
    """Fit norms and reliable change to your own controls, and store them in a model."""
    check_outputs([], [output], [*inputs, *scoring.files(), model, overrides, options.table], force)
    scoring.refuse_norms()
    base = model_or_options(model, scoring, overrides)
    if controls is not None and "=" not in controls:
        raise InputError(f'--controls is "{controls}". Give a column and a value: group=control.')
    marks = dict([controls.partition("=")[::2]]) if controls else {}
    terms = names_in(adjust.lower())
    fitted, notices = normed(inputs, base, marks, terms, reading, options, overrides)
    tell(notices)
    fitted.save(output)
