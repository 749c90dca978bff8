"""Predicts from files into a file, a batch of participants at a time."""

import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..cohort.visits import usual_readings
from ..core.keywords import names_in
from ..core.lists import Lists
from ..core.notices import Notice
from ..core.options import ReadOptions
from ..core.study_options import VisitOptions
from ..core.threads import Workers
from ..io.cells import as_array
from ..io.output import as_table, table_writer, write_table
from ..io.reader import as_stated, check_heeded, left_out_notice, named_task, no_such_task
from ..io.saving import PathLike, is_stream
from ..predict.risks import Risks, risk_notices, risks_of
from ..predict.running import reads_history
from ..scoring.model import Model
from ..scoring.reading import request_for
from .seen import Hashes, Seen, fingerprints
from .stream import LARGE_FILE, Job, Source, StartAgain

log = logging.getLogger("pyfluency")


class Predicting(NamedTuple):
    """A model, and how it is to be run."""

    model: Model
    options: VisitOptions
    contributors: int

    @property
    def reading(self) -> ReadOptions:
        own = self.options.reading
        return replace(own, task=names_in(own.task) or self.model.tasks)

    def risks(self, lists: Lists) -> Risks:
        """For some participants' lists, to which the reading options have been applied."""
        options = replace(self.options, reading=ReadOptions(task=self.reading.task))
        risks = risks_of(self.model, replace(lists, partial=True), options, self.contributors, 1)
        return risks._replace(table=as_table(risks.table))

    def table(self, lists: Lists) -> pa.Table:
        return self.risks(lists).table


class _NeedsWhole(Exception):
    """Only all the file's dates together show whether the day or the month comes first."""


class _Judged(NamedTuple):
    lists: Lists
    people: Hashes
    left_out: Counter[str]
    risks: Risks


def predict_archive(
    work: Predicting, inputs: Sequence[Path], output: PathLike | None, threads: int | None
) -> list[Notice]:
    """One large file of lists is streamed. Several inputs must be joined, and are read whole."""
    alone = len(inputs) == 1 and work.options.table is None and inputs[0].is_file()
    if alone and work.model.tasks and inputs[0].stat().st_size >= LARGE_FILE:
        source = Source(
            [*inputs], request_for(work.reading, None, work.model, threads), by_person=True
        )
        source.scratch = Path(output).parent if output and not is_stream(output) else None
        while True:
            try:
                return _streamed(work, source, output, threads)
            except StartAgain as reason:
                log.info("Starting again, because %s.", reason)
            except _NeedsWhole:
                log.info("Reading the whole file, to tell how its dates are written.")
                break
    risks = risks_of(work.model, inputs, work.options, work.contributors, threads)
    write_table(risks.table, output)
    return risk_notices(work.model, risks, len(risks.table))


def _judged(work: Predicting, source: Source, job: Job) -> _Judged | None:
    tasks = source.request.tasks
    if not len(lists := named_task(as_stated(job.load(), work.reading), tasks)):
        return None
    people = fingerprints([pc.unique(as_array(lists.table["participant"]))])
    counts = pc.value_counts(lists.table["task"].drop_null()).to_pylist()
    left_out = Counter({c["values"]: c["counts"] for c in counts if c["values"] not in tasks})
    risks = work.risks(lists)
    own = [notice for notice in risks.notices if notice.code != "other_tasks"]
    return _Judged(lists, people, left_out, risks._replace(notices=[*lists.notices, *own]))


def _streamed(
    work: Predicting, source: Source, output: PathLike | None, threads: int | None
) -> list[Notice]:
    seen, n_visits, n_lists, left_out = Seen(), 0, 0, Counter[str]()
    heeded, readings = set[str](), set[tuple[str, ...]]()
    every, name = Risks(None, [], Counter(), 0, ()), str(source.paths[0])
    with (
        table_writer(output) as write,
        Workers(threads) as workers,
        closing(source.jobs(workers)) as jobs,  # type: ignore[type-var]
    ):
        judged = workers.in_order(lambda job: _judged(work, source, job), jobs)
        for lists, people, others, risks in filter(None, judged):
            if not seen.count:
                log.info("%s: %s.", name, lists.layout)
            if seen.count > seen.numbers(people).min():
                source.scattered = True
                raise StartAgain("the rows of some participants lie apart")
            if reads_history(work.model.parts.predictor):
                visits = pc.unique(lists.table["visit"]).drop_null().to_pylist()
                readings.add(usual_readings(visits))
                if len(readings) > 1:
                    raise _NeedsWhole
            write(risks.table)
            n_visits, n_lists = n_visits + len(risks.table), n_lists + len(lists)
            left_out, heeded = left_out + others, heeded | lists.heeded
            every = Risks(
                None,
                [*every.notices, *risks.notices][:1000],
                every.tally + risks.tally,
                every.n_refused + risks.n_refused,
                every.first_refused or risks.first_refused,
            )
        if left_out.total() == n_lists:
            raise no_such_task(name, source.request.tasks, left_out)
        check_heeded(work.reading, heeded, name)
        notices = [left_out_notice(left_out.total(), name, left_out)] if left_out else []
        return notices + risk_notices(work.model, every, n_visits)
