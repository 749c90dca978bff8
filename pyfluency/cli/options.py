"""Arguments that commands share, and groups of options as a command's flags."""

from collections.abc import Callable
from dataclasses import Field, is_dataclass
from functools import partial, wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from ..core.errors import InputError
from ..core.keywords import filled, flag, options_of
from ..core.lists import Lists
from ..core.options import Names, ScoringOptions
from ..core.study_options import OVERRIDES
from ..scoring.model import Model, model_for

Inputs = Annotated[
    list[Path], typer.Argument(metavar="INPUT...", help="Files or folders.", show_default=False)
]
Output = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .tsv, .parquet, .xlsx or .jsonl file. Without it, CSV on standard output.",
    ),
]
ModelOutput = Annotated[
    Path, typer.Option("--output", "-o", metavar="M.pfm", help="The model file.")
]
OverridesFile = Annotated[Path | None, typer.Option(metavar="FILE", help=OVERRIDES)]


def expand_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command to Typer as one option per field."""
    groups, parameters = {}, []
    for name, parameter in signature(command).parameters.items():
        if is_dataclass(parameter.annotation):
            groups[name] = parameter.annotation
            shown = (
                pair for pair in options_of(groups[name]) if pair[1].metadata["cli"] is not False
            )
            parameters += [_parameter(*pair) for pair in shown]
        else:
            parameters.append(parameter.replace(kind=Parameter.KEYWORD_ONLY))

    @wraps(command)
    def run(**values: object) -> None:
        own = {name: values.get(name) for name in signature(command).parameters}
        command(**own | {name: filled(group, values) for name, group in groups.items()})

    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(group: type, each: Field) -> Parameter:
    about, panel = each.metadata, str(group.__doc__).partition(".")[0]
    shown = typer.Option(
        *[flag(each.name), "--outcomes"][: 1 + (each.name == "table")],
        help=about["help"],
        metavar=about["metavar"],
        rich_help_panel=panel,
    )
    own = about["cli"] | None if about["cli"] else each.type
    kind: Any = Annotated[own, shown]
    return Parameter(each.name, Parameter.KEYWORD_ONLY, default=each.default, annotation=kind)


def model_maker(
    path: Path | None, task: Names, scoring: ScoringOptions, overrides: Path | None
) -> Model | Callable[[Lists], Model]:
    """The model at `path`, or a function that makes one for some lists."""
    if path and scoring.card():
        raise InputError("A model holds its own scoring rules. Give --model or scoring options.")
    return (
        Model.load(path, overrides)
        if path
        else partial(model_for, task=task, options=scoring, overrides=overrides)
    )
