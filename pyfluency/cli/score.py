"""`pyfluency score`."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any

import typer

from ..archive.run import Summary, score_archive
from ..core.notices import counted, tell
from ..core.options import NormOptions, Outputs, ReadOptions, ScoringOptions
from .options import Inputs, Output, OverridesFile, expand_options, model_or_options

log = logging.getLogger("pyfluency")


@expand_options
def score(
    inputs: Inputs,
    reading: ReadOptions,
    scoring: ScoringOptions,
    norms: NormOptions,
    outputs: Outputs,
    model: Annotated[
        Path | None, typer.Option(metavar="M.pfm", help="Score as this model does.")
    ] = None,
    output: Output = None,
    overrides: OverridesFile = None,
) -> None:
    """Score word lists: a row for each list."""
    base = model_or_options(model, scoring, overrides)
    protect = [*scoring.files(), model, overrides]
    with _progress_bar() as progress:
        summary = score_archive(
            base, inputs, output, reading, outputs, norms, progress, protect, overrides
        )
    tell(summary.notices)
    _tell(summary, outputs.rejects)


@contextmanager
def _progress_bar() -> Iterator[Callable[[float], None]]:
    """A bar on a terminal, for input that takes more than one batch."""
    with ExitStack() as stack:

        @cache
        def bar() -> Any:
            from rich.console import Console
            from rich.progress import Progress

            shown = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            return partial(stack.enter_context(shown).update, shown.add_task("Scoring", total=1))

        def show(share: float) -> None:
            if share >= 1:
                stack.close()
            elif sys.stderr.isatty():
                bar()(completed=share)

        yield show


def _tell(summary: Summary, rejects: Path | None) -> None:
    if summary.left_out:
        lists, tasks = counted(summary.left_out.total(), "list"), list(summary.left_out)[:10]
        log.info("Left out %s of other tasks: %s.", lists, ", ".join(tasks))
    if summary.rejected:
        rows = counted(summary.rejected, "row")
        log.warning(
            "Rejected %s: see %s. Their lists are missing or have no scores.", rows, rejects
        )
    log.info(
        "Scored %s%s with model %s, pyfluency %s.",
        counted(summary.lists, "list"),
        f" ({summary.empty:,} empty)" if summary.empty else "",
        summary.provenance["model_checksum"],
        summary.provenance["pyfluency_version"],
    )
