"""`pyfluency transcribe`."""

import logging
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from ..api import recordings
from ..core.errors import InputError
from ..core.notices import counted
from ..core.options import ReadOptions

log = logging.getLogger("pyfluency")


def _as_in_reading(name: str) -> Any:
    (about,) = (each.metadata for each in fields(ReadOptions) if each.name == name)
    return typer.Option(metavar=about["metavar"], help=about["help"])


def transcribe(
    inputs: Annotated[
        list[Path],
        typer.Argument(metavar="AUDIO...", help="Recordings or folders.", show_default=False),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The folder for the TextGrids.")
    ],
    task: Annotated[
        str | None,
        typer.Option(
            "--task", metavar="TASK", help="What words to expect. By default, as a file is named."
        ),
    ] = None,
    language: Annotated[
        str | None, typer.Option(metavar="CODE", help="The language spoken. By default, English.")
    ] = None,
    speech_model: Annotated[str | None, _as_in_reading("speech_model")] = None,
    channel: Annotated[str | None, _as_in_reading("channel")] = None,
    start: Annotated[str | None, _as_in_reading("start")] = None,
    end: Annotated[str | None, _as_in_reading("end")] = None,
    threads: Annotated[int | None, typer.Option(metavar="N", help="By default, up to 8.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace TextGrids that a person has corrected.")
    ] = False,
) -> None:
    """Transcribe recordings: a TextGrid for each, to check in Praat and then score."""
    done = recordings.transcribe(
        inputs,
        output,
        task,
        language=language,
        speech_model=speech_model,
        channel=channel,
        start=start,
        end=end,
        threads=threads,
        force=force,
    )
    counts = done["status"].value_counts()
    tally = ", ".join(f"{count:,} {status}" for status, count in counts.items())
    log.info("%s: %s.", counted(len(done), "recording"), tally)
    if "failed" in counts:
        failed = counted(counts["failed"], "recording")
        raise InputError(f"{failed} could not be transcribed. Mend that, and run this again.")
