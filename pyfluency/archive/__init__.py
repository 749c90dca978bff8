"""Scores and risks for files of any size in bounded memory, on one machine or with Dask."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from ..cohort.results import Results
from ..core.keywords import refuse_any, typed
from ..core.lists import Lists
from ..core.notices import tell
from ..core.options import Names, NormOptions, Outputs, ReadOptions
from ..core.study_options import VisitOptions
from ..io.guarding import check_outputs
from ..io.saving import PathLike
from ..scoring.model import Model
from ..scoring.reading import request_for
from ..scoring.scored import Wanted
from .cluster import mapped_frame
from .run import Summary, score_archive

_NO_TABLE = "table is not for Dask. Merge its columns into the frame."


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
    summary = score_archive(scorer, _paths(inputs), output, reading, outputs, norms, progress)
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
    wanted = Wanted.of(measures)
    refuse_any(
        {
            "change is not for Dask. Use score_files.": wanted.change,
            _NO_TABLE: norms.table is not None,
        }
    )
    wanted.check(norms)

    def scores(lists: Lists) -> Any:
        return Results(scorer, lists, wanted, norms, 1).scores(keep)[0]

    return mapped_frame(frame, request_for(reading), shuffle, scores, False)


def predict_files(
    scorer: Model,
    inputs: PathLike | Sequence[PathLike],
    output: PathLike | None,
    *,
    contributors: int = 3,
    threads: int | None = None,
    force: bool = False,
    **keywords: Any,
) -> None:
    """Write what `Scorer.predict` returns. One file of lists and covariates may be of any size.

    The keywords are `VisitOptions` and `ReadOptions`.
    """
    from .risks import Predicting, predict_archive

    (options,), paths = typed(predict_files, keywords, VisitOptions), _paths(inputs)
    check_outputs([output], [], [*paths, options.table, options.overrides], force)
    model = scorer if options.overrides is None else Model(scorer.file, options.overrides)
    tell(predict_archive(Predicting(model, options, contributors), paths, output, threads))


def predict_dask(
    scorer: Model, frame: Any, *, contributors: int = 3, shuffle: bool = True, **keywords: Any
) -> Any:
    """A lazy Dask DataFrame with a row for each visit in `frame`, which also has the covariates.

    `shuffle` is as for `score_dask`. The keywords are `VisitOptions` and `ReadOptions`.
    """
    from .risks import Predicting

    (options,) = typed(predict_dask, keywords, VisitOptions)
    refuse_any({_NO_TABLE: options.table is not None})
    model = scorer if options.overrides is None else Model(scorer.file, options.overrides)
    work = Predicting(model, options, contributors)
    return mapped_frame(frame, request_for(work.reading), shuffle, work.table, True)


def _paths(inputs: PathLike | Sequence[PathLike]) -> list[Path]:
    return [*map(Path, [inputs] if isinstance(inputs, str | os.PathLike) else inputs)]
