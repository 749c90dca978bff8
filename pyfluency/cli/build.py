"""`pyfluency build`."""

import logging
from pathlib import Path
from typing import Annotated

import typer

from pyfluency_bindings import build as native
from pyfluency_bindings.targets import TARGETS

from ..core.errors import InputError


def build(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="The folder.")],
    target: Annotated[
        str | None,
        typer.Option(metavar="TRIPLE", help=f"By default this machine. Or: {', '.join(TARGETS)}."),
    ] = None,
    cpu: Annotated[
        str | None, typer.Option(help="native, or a level such as x86-64-v3, to tune the code.")
    ] = None,
) -> None:
    """Build the C library, which needs no Python: DIR/include and DIR/lib."""
    try:
        paths = native.build(output, target, cpu)
    except native.BuildError as error:
        raise InputError(str(error)) from None
    made = (path.relative_to(output).parts for path in paths)
    shown = dict.fromkeys(Path(output, *parts[: 2 if parts[0] == "lib" else 1]) for parts in made)
    logging.getLogger("pyfluency").info("Wrote %s", "\n      ".join(map(str, shown)))
