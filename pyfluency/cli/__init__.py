"""The command line. Each command is the function of the same name in the module of that name."""

import atexit
import gc
import logging
import sys
from importlib import import_module

import typer

from pyfluency_kernels import __version__

from ..core.errors import InputError

COMMANDS = (
    "score train predict evaluate validity norms network forage export build info factors demo"
)


def _overview(version: bool = typer.Option(False, "--version", help="Show the version.")) -> None:
    """Score verbal fluency lists and run trained models of cognitive decline. For research use."""
    if version:
        print(f"pyfluency {__version__}")


def make_app(arguments: list[str]) -> typer.Typer:
    """Only the command that is asked for is imported, so that scoring starts fast."""
    app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback(invoke_without_command=True)(_overview)
    for name in [name for name in arguments[:1] if name in COMMANDS.split()] or COMMANDS.split():
        app.command(name)(getattr(import_module(f".{name}", __name__), name))
    return app


def main(arguments: list[str] | None = None) -> None:
    if arguments is None:
        arguments = sys.argv[1:]
        # Imports make objects that last, and searching them for garbage slows a short run.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    log, handler = logging.getLogger("pyfluency"), logging.StreamHandler()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        make_app(arguments)(arguments, prog_name="pyfluency")
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        log.removeHandler(handler)
