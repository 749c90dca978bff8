"""Recordings as an input format. The request lends the recogniser."""

import glob
import hashlib
import logging
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from pyfluency_kernels.cautions import NOT_HEARD

from ..core.errors import InputError
from ..core.lists import Lists
from ..core.notices import Notice, counted
from .request import Request
from .spoken import keys_for, spoken_list
from .text import kind_of, opening, title_of
from .transcripts import RECOGNISER_OPTIONS, transcript_at

log = logging.getLogger("pyfluency")

ENDINGS = ".wav .flac .mp3 .m4a .ogg .oga .opus .aac .aif .aiff .wma .webm .mp4 .mov"
_OPTIONS = frozenset(["start", "end", "channel", *RECOGNISER_OPTIONS])


class BadRecording(InputError):
    """A fault of one recording, which need not stop a batch."""


def is_recording(path: Path) -> bool:
    return kind_of(path) in ENDINGS.split()


def recording(path: Path, request: Request) -> Lists:
    if request.transcriber is None:
        raise InputError(f"{path}: this is a recording. Give a table with named columns.")
    lists = request.transcriber(path, task_of(path, request)).lists(path, request)
    return replace(lists, layout="a recording", heeded=_OPTIONS)


def task_of(path: Path, request: Request) -> str | None:
    """The task that is asked for, or else the one that the file's name holds.

    A lone letter there may be a group's, and no words have been heard yet to show it.
    """
    title = title_of(path)
    letters = re.findall(r"letter[\W_]+(\w)", title, re.IGNORECASE)
    return request.task or request.task_named(title, letters.__contains__)


def not_heard(path: Path, request: Request, error: BadRecording) -> Lists:
    """The row of a recording that could not be used."""
    task = task_of(path, request) or next(iter(request.tasks), None)
    lists = spoken_list(keys_for(path, task=task), [], path, "a recording")
    notice = Notice("bad_recording", "A recording has no scores.", (str(error).rstrip("."),))
    return replace(
        lists,
        onsets=np.empty(0),
        cautions=np.array([NOT_HEARD], np.int32),
        unheard=np.array([np.nan]),
        heeded=_OPTIONS,
        notices=(notice,),
    )


def fingerprint(path: Path) -> str:
    """Of the content, since copying a file changes its date."""
    with opening(path, "a recording", BadRecording), path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def kept_textgrid(path: Path, folder: Path) -> Path:
    """Where a recording's TextGrid belongs in a folder, in whose subfolders it may be already."""
    plain = folder / f"{title_of(path)}.TextGrid"
    for found in () if plain.exists() else sorted(folder.rglob(glob.escape(plain.name))):
        if (made := transcript_at(found)) and made.source.get("audio") == fingerprint(path):
            return found
    return plain


def each_test_once(files: Sequence[Path]) -> list[Path]:
    """A recording gives way to a transcript of its name, unless that is of other audio."""
    recordings = [*filter(is_recording, files)]
    if not recordings:
        return [*files]
    named, counts = defaultdict[str, list[Path]](list), Counter(map(title_of, recordings))
    for file in files:
        named[title_of(file)] += [file] * (not is_recording(file))
    left_out, heard, replaced = set[Path](), dict[str, Path](), dict[Path, Path]()
    for path in recordings:
        title = title_of(path)
        own = [file for file in named[title] if counts[title] == 1 or file.parent == path.parent]
        stale = [file for file in own if counts[title] == 1 and _is_of_other_audio(file, path)]
        if len(stale) < len(own):
            left_out.add(path)
            replaced.update((path, file) for file in own if kind_of(file) != ".textgrid")
        elif heard.setdefault(title, path) != path:
            raise InputError(
                f"{heard[title]} and {path}: a recording's name is its participant's ID, and these"
                " have the same. Give each its own, or score one at a time."
            )
        left_out.update(stale)
    if replaced:  # Such a file may only be a note.
        path, file = next(iter(replaced.items()))
        log.warning(
            "Left out %s for a file of the same name, as %s for %s. If that is no transcript,"
            " rename it.",
            counted(len(replaced), "recording"),
            path,
            file,
        )
    return [file for file in files if file not in left_out]


def _is_of_other_audio(file: Path, path: Path) -> bool:
    """A corrected transcript stands: its recording may only have been converted for Praat."""
    made = transcript_at(file) if kind_of(file) == ".textgrid" else None
    return bool(made and not made.is_edited and made.source.get("audio") != fingerprint(path))
