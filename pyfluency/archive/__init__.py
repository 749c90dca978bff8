"""Scores files of any size in bounded memory, on one machine or with Dask on many."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..core.keywords import typed
from ..core.notices import tell
from ..core.options import Names, NormOptions, Outputs, ReadOptions
from ..io.saving import PathLike
from ..scoring.model import Model
from ..scoring.reading import request_for
from .cluster import scored_frame
from .run import Summary, score_archive


def score_files(
    scorer: Model,
    inputs: PathLike | Sequence[PathLike],
    output: PathLike | None,
    *,
    progress: Callable[[float], None] | None = None,
    **keywords: Any,
) -> Summary:
    """Score files and folders of any size, in memory that does not grow with their rows.

    Args:
        output: The table of scores, or None for standard output. It appears whole or not at all.
        progress: Called with the share of the input that is done.
        keywords: `Outputs`, `ReadOptions` and `NormOptions`.
    """
    reading, outputs, norms = typed(score_files, keywords, ReadOptions, Outputs, NormOptions)
    given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    summary = score_archive(scorer, [*map(Path, given)], output, reading, outputs, norms, progress)
    tell(summary.notices)
    return summary


def score_dask(
    scorer: Model,
    frame: Any,
    *,
    measures: Names = None,
    keep: Sequence[str] = (),
    shuffle: bool = True,
    **keywords: Any,
) -> Any:
    """A lazy Dask DataFrame with a row of scores for each list in `frame`, in no set order.

    Args:
        keep: Columns of the input to carry into the output.
        shuffle: Gather each participant's rows first. Turn it off only if no participant has rows
            in two partitions.
        keywords: `ReadOptions` and `NormOptions`.
    """
    reading, norms = typed(score_dask, {"task": scorer.tasks} | keywords, ReadOptions, NormOptions)
    return scored_frame(scorer, frame, request_for(reading), measures, norms, keep, shuffle)
