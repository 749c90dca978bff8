"""Stretches of one person's speech, with their times, as a list."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from pyfluency_kernels.cautions import MACHINE_TRANSCRIBED, NOT_GIVEN
from pyfluency_kernels.verdicts import DOUBTED

from ..core.errors import InputError
from ..core.lists import KEYS, Lists
from .cells import Mask, list_array, trimmed
from .text import title_of
from .texts import punctuated


class Spoken(NamedTuple):
    """A stretch of speech. `closed` says that no name runs on from it into the next."""

    text: str
    start: float = np.nan
    end: float = np.nan
    confidence: float = np.nan
    closed: bool = False


def spoken_list(keys: pa.Table, speech: Sequence[Spoken], path: Path, layout: str) -> Lists:
    times = np.array([spoken[1:] for spoken in speech], np.float64).reshape(-1, 4).T.copy()
    onsets, ends, confidences = (None if np.isnan(row).all() else row for row in times[:3])
    texts = pa.array([spoken.text.strip() for spoken in speech], pa.string())
    return Lists(
        keys,
        list_array(np.array([0, len(texts)]), punctuated(texts, times[0], times[1], times[3] > 0)),
        onsets,
        np.ones(1, bool),
        str(path),
        layout,
        cautions=np.array([0 if speech else NOT_GIVEN], np.int32),
        heeded=frozenset(["speaker"]),
        ends=ends,
        confidences=confidences,
    )


def unchecked(lists: Lists, doubtful: Mask | bool = True) -> Lists:
    """As a recogniser's lists, in which no `doubtful` string is an intrusion.

    Confidence is no guide: a misheard word may have as much as a true intrusion.
    """
    size = len(lists.responses.flatten())
    ruled = np.zeros(size, np.uint8) if lists.rulings is None else lists.rulings
    rulings = np.where(ruled, ruled, DOUBTED * doubtful).astype(np.uint8)
    return replace(lists.cautioned(MACHINE_TRANSCRIBED), rulings=rulings)


def keys_for(path: Path, visit: str | None = None, task: str | None = None) -> pa.Table:
    keys = (title_of(path), visit, task)
    return pa.table([trimmed(pa.array([key], pa.string())) for key in keys], names=KEYS)


def one_of(path: Path, kind: str, names: Sequence[str], wanted: str | None) -> str:
    """The tier or speaker that is wanted, or else the only one."""
    if wanted is None and len(names) > 1:
        raise InputError(
            f"{path}: the {kind}s {' and '.join(names)} could each hold the participant's"
            " responses. Say which with --speaker."
        )
    for name in names:
        if wanted is None or name.casefold() == wanted.lstrip("*").casefold():
            return name
    raise InputError(
        f'{path}: there is no {kind} "{wanted}". Give --speaker one of: {", ".join(names)}.'
    )
