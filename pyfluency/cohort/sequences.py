"""From any input to the sequences of one task."""

from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow.compute as pc

from pyfluency_kernels.measures.clusters import CLUSTERINGS

from ..core.errors import InputError
from ..core.network_options import SequenceOptions
from ..core.notices import Notice, listed
from ..core.options import Names, NormOptions, ScoringOptions
from ..io.names import task_in
from ..io.reader import named_task, read_lists
from ..lexicon.scheme import SPELLING, read_pairs
from ..scoring.model import Model, check_timed, model_to_fit
from ..scoring.reading import built_in, request_for
from ..scoring.sequences import Sequences, clean
from .groups import Groups, columns_in, groups_of


def given_model(model: Any, overrides: Any = None) -> Model:
    """From a file, or a scorer."""
    if not isinstance(model, Model):
        return Model.load(model, overrides)
    return model if overrides is None else Model(model.file, overrides)


class Read(NamedTuple):
    sequences: Sequences
    groups: Groups | None
    notices: list[Notice]


def read_sequences(
    data: Any,
    options: SequenceOptions,
    repetitions: str,
    by: Names = None,
    clusters: str | None = None,
) -> Read:
    """`repetitions` is the default. `by` groups the lists. `clusters` finds switches."""
    reading = options.reading
    options.scoring.refuse_norms()
    model = None if options.model is None else given_model(options.model, options.overrides)
    if model and reading.task is None and len(model.tasks) == 1:
        reading = replace(reading, task=model.tasks)
    lists = read_lists(data, request_for(reading, None, model or options.scoring))
    if not len(lists):
        raise InputError(f"{lists.source}: there are no lists. Check the input.")
    task, *others = pc.unique(lists.table["task"]).to_pylist()
    if others:
        tasks = listed(name or "(blank)" for name in (task, *others))
        raise InputError(
            f"{lists.source}: there are several tasks: {tasks}. Choose one with --task."
        )
    columns = columns_in(by, lists)
    if options.table is not None:
        from .demographics import with_demographics

        if not columns:
            raise InputError("--table has nothing to act on without a column of groups to read.")
        lists = with_demographics(lists, NormOptions(options.table), reading, columns)
    check_timed(lists.onsets is not None, options.scoring, lists.source)
    known, literal = task and task_in(task) == task, options.scoring.checked().preset is not None
    if options.responses == "typed":
        model = built_in(task) if known else None
    elif known or clusters or not _is_preset_alone(options):
        model = model or model_to_fit(lists, reading.task, options.scoring, options.overrides)
        engine = model.engine(task, f"{lists.source}: ")
        lists, literal = named_task(lists, (engine.name,)), bool(engine.part.literal)
        if clusters and CLUSTERINGS.index(clusters) != engine.part.clustering:
            model = model.with_tasks([engine.part._replace(clustering=CLUSTERINGS.index(clusters))])
    keeps = (options.repetitions or repetitions) == "keep"
    spelling = options.scoring.spelling
    corrections = read_pairs(Path(spelling), SPELLING, []) if literal and spelling else []
    sequences = clean(lists, model, options.responses, keeps, literal, corrections)
    groups = groups_of(lists, columns) if columns else None
    return Read(sequences, groups, [*sequences.notices(), *(groups.notices if groups else ())])


def _is_preset_alone(options: SequenceOptions) -> bool:
    """SNAFU's nodes need no lexicon, unless another option does."""
    preset, others = options.scoring.preset, replace(options.scoring, preset=None)
    needs = options.responses == "members" or options.overrides is not None
    return preset is not None and others == ScoringOptions() and not needs
