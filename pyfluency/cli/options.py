"""Arguments that commands share, and groups of options as a command's flags."""

from collections.abc import Callable
from dataclasses import Field, is_dataclass
from functools import wraps
from inspect import Parameter, signature
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

import typer

from ..core.errors import InputError
from ..core.keywords import filled, flag, options_of
from ..core.options import FORCE, ScoringOptions
from ..core.study_options import OVERRIDES
from ..scoring.model import Model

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
Force = Annotated[bool, typer.Option("--force", help=FORCE)]
OverridesFile = Annotated[Path | None, typer.Option(metavar="FILE", help=OVERRIDES)]


def expand_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of a command to Typer as one option per field."""
    own = signature(command).parameters
    groups = {name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)}
    shown = [pair for group in groups.values() for pair in options_of(group)]
    shown = [(group, each) for group, each in shown if each.metadata["cli"] is not False]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for name, p in own.items() if name not in groups]
    parameters += [_parameter(*pair) for pair in shown]

    @wraps(command)
    def run(**values: object) -> None:
        given = {each.name: _value(each, values.pop(each.name)) for _, each in shown}
        command(**values, **{name: filled(group, given) for name, group in groups.items()})

    run.__signature__ = signature(command).replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def _parameter(group: type, each: Field) -> Parameter:
    """Each option with a value takes a list, since Typer would keep only the last of several."""
    about, panel = each.metadata, str(group.__doc__).partition(".")[0]
    flags = ["--table", "--outcomes"] if each.name == "table" else [flag(each.name)]
    shown = typer.Option(
        *flags, help=about["help"], metavar=about["metavar"], rich_help_panel=panel
    )
    kind: Any = about["cli"] or (*get_args(each.type), each.type)[0]
    if kind is not bool:
        kind = (kind if get_origin(kind) else list[kind]) | None
    default = False if kind is bool else None
    return Parameter(
        each.name, Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, shown]
    )


def _value(each: Field, given: Any) -> Any:
    if not given or given is True or get_origin(each.metadata["cli"]):
        return given or each.default
    if "," in each.metadata["metavar"]:
        return ",".join(given)
    if len(set(given)) > 1:
        raise InputError(f"{flag(each.name)} is given twice, with different values. Give one.")
    return given[0]


def model_or_options(
    path: Path | None, scoring: ScoringOptions, overrides: Path | None
) -> Model | ScoringOptions:
    if path and scoring.card():
        raise InputError("A model holds its own scoring rules. Give --model or scoring options.")
    return Model.load(path, overrides) if path else scoring
