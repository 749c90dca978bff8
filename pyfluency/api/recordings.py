"""Transcribing recordings."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import InputError
from ..core.keywords import refuse_any
from ..core.options import ReadOptions, ScoringOptions
from ..io.formats import files_under, paths_in
from ..io.recordings import ENDINGS, BadRecording, is_recording, task_of
from ..io.saving import PathLike
from ..io.text import title_of
from ..scoring.reading import request_for, transcriber_for

if TYPE_CHECKING:
    import pandas as pd

log = logging.getLogger("pyfluency")
COLUMNS = ["recording", "textgrid", "status", "n_words", "n_unheard", "start", "error"]


def transcribe(
    recordings: Any,
    output: PathLike,
    task: str | None = None,
    *,
    language: str | None = None,
    speech_model: str | Path | None = None,
    channel: str | int | None = None,
    start: float | str | None = None,
    end: float | str | None = None,
    threads: int | None = None,
    force: bool = False,
) -> "pd.DataFrame":
    """Write a TextGrid of each recording, which a person can check in Praat and `score` reads.

    Returns a row for each. Its `status` is transcribed, unchanged (it had been already), corrected
    (a person's edits were kept) or failed (see `error`).

    Args:
        recordings: A file or folder, or several.
        output: The folder for the TextGrids, which gets the same subfolders.
        task: Tells the recogniser what words to expect. By default, the one in each file's name.
        language: By default, English.
        speech_model: As in `ReadOptions`, and so are `channel`, `start` and `end`.
        threads: By default, all cores up to eight.
        force: Replace TextGrids that a person has made or corrected.
    """
    import pandas as pd

    options = ReadOptions(task, speech_model=speech_model, channel=channel, start=start, end=end)
    targets, request = _targets(recordings, Path(output)), request_for(options)
    problems = {
        f"{output}: this is a file. Name a folder for the TextGrids.": Path(output).is_file(),
        f"--threads cannot be {threads}. Give 1 or more.": threads is not None and threads < 1,
    }
    refuse_any(problems)
    transcriber = transcriber_for(
        replace(options, speech_language=language), ScoringOptions(), threads
    )
    tasks = {path: task_of(path, request) for path in targets}
    if not all(transcriber.task_for(each).members for each in set(tasks.values())):
        log.warning("Without a built-in --task, the recogniser expects no words and misses more.")
    rows: list[dict[str, Any]] = []
    for number, (path, target) in enumerate(targets.items(), 1):
        row: dict[str, Any] = {"recording": str(path)}
        try:
            made, status = transcriber.keep(path, tasks[path], target, force)
        except BadRecording as error:
            if len(targets) == 1:
                raise
            row |= {"status": "failed", "error": str(error)}
            log.warning("[%d/%d] %s", number, len(targets), error)
        else:
            row |= {"textgrid": str(target), "status": status, "start": made.test.start}
            row |= {"n_words": len(made.words), "n_unheard": len(made.unheard)}
            log.info("[%d/%d] %s: %s.", number, len(targets), target, status)
        rows.append(row)
    return pd.DataFrame(rows, columns=COLUMNS).astype({"n_words": "Int64", "n_unheard": "Int64"})


def _targets(recordings: Any, output: Path) -> dict[Path, Path]:
    """Each recording, and where its TextGrid goes."""
    targets = {}
    for given in paths_in(recordings) or ():
        if not given.exists():
            raise InputError(f"{given}: there is no such file or folder. Check the path.")
        found = [*filter(is_recording, files_under(given) if given.is_dir() else [given])]
        if not found:
            raise InputError(f"{given}: there is no recording here. Use: {ENDINGS}.")
        for path in found:
            folder = path.parent.relative_to(given) if given.is_dir() else ""
            targets[path] = output / folder / f"{title_of(path)}.TextGrid"
    if not targets:
        raise InputError("There is nothing to transcribe. Give recordings, or folders of them.")
    # Some file systems do not tell letter cases apart.
    counts = Counter(str(target).casefold() for target in targets.values())
    if alike := [str(path) for path, to in targets.items() if counts[str(to).casefold()] > 1]:
        raise InputError(
            f"{' and '.join(alike[:2])}: recordings of one name would share a TextGrid. Give each"
            " its own, or transcribe them into different folders."
        )
    return targets
