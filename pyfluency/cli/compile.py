"""`pyfluency compile`."""

import logging
from typing import Annotated

import typer

from pyfluency_kernels.cache import cache_folder, writable_folder

from ..api.compiling import fill_cache
from ..core.errors import InputError


def compile(
    task: Annotated[
        str | None, typer.Option(metavar="TASK,...", help="Also compile these tasks' lexicons.")
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE,...", help="Their language.")
    ] = None,
) -> None:
    """Fill the cache of machine code, as for an image or a cluster's workers."""
    if writable_folder() != cache_folder():
        raise InputError(
            f"{cache_folder()} cannot be written. Set PYFLUENCY_CACHE_DIR to a folder that can."
        )
    fill_cache(task, language)
    logging.getLogger("pyfluency").info("The cache in %s is filled.", cache_folder())
