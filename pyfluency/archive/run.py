"""Scores files into files, a batch at a time."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pyfluency_kernels import __version__
from pyfluency_kernels.cautions import NO_SCORES, codes_of

from ..cohort.results import Results
from ..core.errors import InputError
from ..core.keywords import names_in
from ..core.lists import KEYS, Lists
from ..core.notices import Notice, caution_notices
from ..core.options import NormOptions, Outputs, ReadOptions, ScoringOptions
from ..core.threads import Workers
from ..io.cells import as_array
from ..io.formats import files_among
from ..io.guarding import check_outputs
from ..io.keys import identity
from ..io.output import Write, table_writer
from ..io.reader import (
    as_stated,
    check_heeded,
    in_both,
    left_out_notice,
    named_task,
    no_such_task,
    select,
)
from ..io.rejects import Rejects
from ..io.saving import PathLike, is_stream, unwinding, whole_file
from ..scoring.languages import language_notices, tally_languages
from ..scoring.model import Model, check_timed, model_for
from ..scoring.reading import request_for
from ..scoring.scored import Wanted
from .seen import Hashes, Seen, fingerprints
from .stream import Job, Source, StartAgain
from .tables import conformed

log = logging.getLogger("pyfluency")


@dataclass
class Summary:
    """What a run did.

    Attributes:
        empty: How many of the lists that were scored had no response.
        unreadable: How many of them were in another language, of another task or no words.
        cautions: How many of them had each caution.
        left_out: How many lists of each other task there were.
        rejected: How many rows and files could not be read.
        notices: The caveats, of which a run keeps the first thousand.
    """

    lists: int = 0
    empty: int = 0
    unreadable: int = 0
    cautions: Counter[str] = field(default_factory=Counter)
    left_out: Counter[str] = field(default_factory=Counter)
    rejected: int = 0
    provenance: dict[str, str] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)


def score_archive(
    model: Model | ScoringOptions,
    inputs: Sequence[Path],
    output: PathLike | None,
    reading: ReadOptions,
    outputs: Outputs,
    norms: NormOptions,
    progress: Callable[[float], None] | None = None,
    protect: Sequence[Any] = (),
    overrides: Any = None,
) -> Summary:
    """Given options, makes a model of the tasks found. No output replaces `protect`."""
    paths = files_among(inputs)
    targets = {"scores": output, "words": outputs.words, "rejects": outputs.rejects}
    targets = {name: path for name, path in targets.items() if path or name == "scores"}
    protect, reviewed = (
        [*paths, *protect, norms.table],
        bool(model.overrides if isinstance(model, Model) else overrides),
    )
    check_outputs([*targets.values()], [outputs.report], protect, outputs.force, reviewed)
    if reading.task is None and isinstance(model, Model) and len(model.tasks) == 1:
        reading = replace(reading, task=model.tasks)
    source = Source(paths, request_for(reading))
    if output and not is_stream(output):
        source.scratch = Path(output).parent
    run = _Run(model, overrides, source, outputs, norms, progress)
    if not outputs.report:
        run.wanted.check(norms, outputs.keep)
    while True:
        summary = Summary()
        source.request = request_for(
            reading, Rejects() if outputs.rejects else None, model, outputs.threads
        )
        try:
            with unwinding(), ExitStack() as stack:
                page = outputs.report and stack.enter_context(whole_file(outputs.report))
                writers = {
                    name: stack.enter_context(
                        table_writer(
                            path, protect, None if name == "rejects" else summary.provenance
                        )
                    )
                    for name, path in targets.items()
                }
                run.write(stack.enter_context(Workers(outputs.threads)), writers, summary)
                if page:
                    page.write_text(run.page, encoding="utf-8")
            return summary
        except StartAgain as reason:
            log.info("Starting again, because %s.", reason)


def _empty(lists: Lists) -> int:
    given = True if lists.cautions is None else lists.cautions & NO_SCORES == 0
    return int(((np.diff(lists.responses.offsets) == 0) & given).sum())


class _Scored(NamedTuple):
    job: Job
    lists: Lists
    hashes: Hashes
    left_out: dict[str, int]
    tables: dict[str, pa.Table]
    tally: Counter[int]


class _Run:
    def __init__(
        self,
        model: Model | ScoringOptions,
        overrides: Any,
        source: Source,
        outputs: Outputs,
        norms: NormOptions,
        progress: Callable[[float], None] | None,
    ) -> None:
        self.source, self.outputs, self.norms, self.progress = source, outputs, norms, progress
        self.keep, self.tasks = names_in(outputs.keep), source.request.tasks
        self.model = model if isinstance(model, Model) else None
        self.scoring, self.overrides = None if isinstance(model, Model) else model, overrides
        self.examples: dict[str | None, Lists] = {}
        self.schemas: dict[str, pa.Schema] = {}
        self.lock = threading.Lock()
        self.wanted = Wanted.of(
            outputs.measures, outputs.totals, self.scoring and self.scoring.norms
        )
        # A report, a total and a change each need other lists, so they wait for the last one.
        self.at_once, self.page = bool(outputs.report or self.wanted.joins_lists), ""
        self.demographics = None
        if norms.table is not None:
            from ..cohort.demographics import Demographics

            self.demographics = Demographics(norms, source.request.options, self.keep)

    def write(self, workers: Workers, writers: dict[str, Write], summary: Summary) -> None:
        seen, layouts, heeded, timed, tally = Seen(), set[str](), set[str](), False, Counter[int]()
        parts: dict[int, tuple[int, str]] = {}
        languages, held = Counter[str](), list[Lists]()

        def put(tables: dict[str, pa.Table]) -> None:
            for name, table in tables.items():
                writers[name](self._widened(name, table))
            if "scores" in tables:
                scores = tables["scores"]
                languages.update(tally_languages(scores))
                if self.wanted.totals:
                    scores = scores.filter(scores["letters"].is_null())
                summary.unreadable += pc.sum(scores["unreadable"]).as_py() or 0

        with closing(self.source.jobs(workers)) as jobs:  # type: ignore[type-var]
            for done in workers.in_order(self._score, jobs):
                lists = done.lists
                if len(lists):
                    parts.setdefault(done.job.part, (seen.count, lists.source))
                    self._check_new(done, seen, parts)
                    if self.outputs.report:
                        from ..report.scores import check_size

                        check_size(summary.lists + len(lists), lists.source)
                    held += [lists] * self.at_once
                if lists.layout and lists.layout not in layouts and len(layouts) < 3:
                    layouts.add(lists.layout)
                    log.info("%s: %s.", lists.source, lists.layout)
                if self.source.request.rejects is not None:
                    done.tables["rejects"] = self.source.request.rejects.drain()
                    summary.rejected += len(done.tables["rejects"])
                if len(lists) and self.model:
                    summary.provenance.update(
                        pyfluency_version=__version__, model_checksum=self.model.checksum
                    )
                put(done.tables)
                summary.notices += lists.notices[: max(1000 - len(summary.notices), 0)]
                summary.lists += len(lists)
                heeded, timed = heeded | lists.heeded, timed or lists.onsets is not None
                tally += done.tally
                summary.empty += _empty(lists)
                summary.left_out.update(done.left_out)
                if self.progress:
                    self.progress(done.job.progress)
        first = str(self.source.paths[0])
        if not summary.lists and summary.left_out:
            raise no_such_task(first, self.tasks, summary.left_out)
        if not summary.lists or self.model is None:
            raise InputError(f"{first}: no list could be read. Leave out --rejects to see why.")
        check_heeded(self.source.request.options, heeded, first)
        if self.demographics:
            self.demographics.check()
        check_timed(timed, self.scoring or ScoringOptions(), first)
        if held:
            every = Lists.concat(held)
            if summary.left_out:
                every = every.noting(
                    left_out_notice(summary.left_out.total(), every.source, summary.left_out)
                )
            results = self._results(self.model, every, self.outputs.threads)
            tables, tally = self._tables(results)
            put(tables)
            if self.outputs.report:
                from ..report.scores import scores_page

                self.page, notices = scores_page(results, self.keep)
                summary.notices += notices
        summary.cautions.update({codes_of(bit): count for bit, count in tally.items()})
        summary.notices += [
            *caution_notices(tally, "list"),
            *language_notices(languages),
            *self.model.closing_notices(),
        ]

    def _results(self, model: Model, lists: Lists, threads: int | None) -> Results:
        words, report = bool(self.outputs.words), bool(self.outputs.report)
        return Results(model, lists, self.wanted, self.norms, threads, words, report)

    def _tables(self, results: Results) -> tuple[dict[str, pa.Table], Counter[int]]:
        scores, tally = results.scores(self.keep)
        return {"scores": scores} | (
            {"words": results.words()} if self.outputs.words else {}
        ), tally

    def _score(self, job: Job) -> _Scored:
        every = named_task(as_stated(job.load(), self.source.request.options), self.tasks)
        lists, left_out, tally = select(every, self.tasks), {}, Counter[int]()
        tables: dict[str, pa.Table] = {}
        if len(lists) < len(every):
            counts = Counter(every.table["task"].to_pylist())
            left_out = {t: n for t, n in counts.items() if t and t not in self.tasks}
        if len(lists):
            lists = self.demographics.added_to(lists) if self.demographics else lists
            model = self._model(lists)
            if not self.at_once:
                tables, tally = self._tables(self._results(model, lists, 1))
        hashes = fingerprints(identity(lists.table.select(KEYS).columns))
        return _Scored(job._replace(load=Lists.none), lists, hashes, left_out, tables, tally)

    def _model(self, lists: Lists) -> Model:
        """One model for the whole run, so that one checksum stands for all of it."""
        tasks = as_array(lists.table["task"])
        with self.lock:
            new = set(pc.unique(tasks).to_pylist()) - self.examples.keys()
            if self.scoring and new:
                labels = tasks.to_pylist()
                self.examples |= {task: lists.take([labels.index(task)]) for task in new}
                examples = [self.examples[task] for task in sorted(self.examples, key=str)]
                earlier, task = self.model, self.tasks or None
                self.model = model_for(Lists.concat(examples), task, self.scoring, self.overrides)
                if earlier is not None:
                    raise StartAgain("the input holds more tasks than its start")
            assert self.model is not None
            return self.model

    def _widened(self, name: str, table: pa.Table) -> pa.Table:
        """Lists with times, or of another task, may have columns that the first ones lacked."""
        schema = self.schemas.setdefault(name, table.schema)
        if not set(table.column_names) <= set(schema.names):
            self.schemas[name] = pa.unify_schemas([schema, table.schema])
            raise StartAgain("later lists have more measures than the first")
        return conformed(table, schema)

    def _check_new(self, done: _Scored, seen: Seen, parts: dict[int, tuple[int, str]]) -> None:
        """Stop at a list that has been scored already."""
        count = seen.count
        numbers = seen.numbers(done.hashes)
        if seen.count - count == len(numbers):
            return
        at = int((numbers != count + np.arange(len(numbers))).argmax())
        part = max(part for part, (first, _) in parts.items() if first <= numbers[at])
        if part == done.job.part and not self.source.scattered:
            self.source.scattered = True
            raise StartAgain("the rows of some lists lie apart and must be gathered first")
        raise in_both(parts[part][1], done.lists.source, done.lists.table["participant"][at])
