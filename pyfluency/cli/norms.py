from pathlib import Path
from typing import Annotated

import typer

from ..cohort.demographics import with_demographics
from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.notices import tell
from ..core.options import NormOptions, ReadOptions, ScoringOptions
from ..io.guarding import check_outputs
from ..io.reader import read_lists
from ..learn.norms import controls_of, with_norms
from ..scoring.model import Model, check_timed, model_to_fit
from ..scoring.reading import request_for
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
    request = request_for(reading, scoring=base)
    lists = with_demographics(read_lists(inputs, request), options, reading, [*marks])
    if not isinstance(base, Model):
        check_timed(lists.onsets is not None, scoring, lists.source)
        base = model_to_fit(controls_of(lists, marks), reading.task, scoring, overrides)
    root = with_norms(base, lists, marks, names_in(adjust.lower()), options)
    tell([*lists.notices, *base.closing_notices()])
    Model.from_parts(root).save(output)
