"""`pyfluency forage`."""

from pathlib import Path
from typing import Annotated

import typer

from ..api.foraging import model_table, read, time_table
from ..core.network_options import ForagingOptions, SequenceOptions, SwitchOptions
from ..foraging.models import models_of
from ..io.guarding import check_outputs
from ..io.output import write_table
from .options import Force, Inputs, Output, expand_options


@expand_options
def forage(
    inputs: Inputs,
    asked: ForagingOptions,
    switching: SwitchOptions,
    options: SequenceOptions,
    by: Annotated[
        str | None,
        typer.Option(metavar="COL", help="Fit each value's lists together: participant."),
    ] = None,
    output: Output = None,
    marginal_value: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the times around switches.")
    ] = None,
    force: Force = False,
) -> None:
    """Fit foraging models of how each next word is chosen: a row for each list and model."""
    cues = [switching.semantic, asked.phonological, asked.frequency]
    check_outputs([output, marginal_value], [], [*inputs, *options.files(), *cues], force)
    models_of(asked)
    found = read(inputs, by, options, switching)
    times = time_table(*found, switching) if marginal_value else None
    write_table(model_table(*found, switching, asked), output)
    if times is not None:
        write_table(times, marginal_value)
