"""The lists of any number of files as a stream of jobs."""

import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ..core.lists import Lists
from ..core.threads import Workers
from ..io.formats import format_of, is_one_list
from ..io.frames import parquet_chunks
from ..io.plan import Plan
from ..io.reader import assembled, plan_for, read_files, titled
from ..io.request import Request
from ..io.sampling import planned, revised
from ..io.sheet import Chunk, Sheet, stack
from ..io.text import opening
from .batches import Portion, regrouped, stitched

LARGE_FILE = 1 << 21


class StartAgain(Exception):
    """The input proved to be other than its start suggested. The run now knows better."""


class Job(NamedTuple):
    """A function that any thread may call for some lists, and the share of the input then done.

    The jobs of one large file have the same `part`, and so do a few small files read as one.
    """

    load: Callable[[], Lists]
    part: int
    progress: float


@dataclass
class Source:
    """The inputs of a run.

    Attributes:
        scattered: Whether a list's rows may lie far apart, which costs a pass over the disk.
        scratch: Where to keep them meanwhile. None is the system's temporary folder.
        by_person: Whether a job holds all of a person's lists in its file.
        plans: Those that had to be revised, by file and by `scattered`.
    """

    paths: list[Path]
    request: Request
    scattered: bool = False
    scratch: Path | None = None
    by_person: bool = False
    plans: dict[tuple[str, bool], Plan] = field(default_factory=dict)

    def jobs(self, workers: Workers) -> Iterator[Job]:
        parts = self._parts()
        total, done = sum(size for _, size in parts) or 1, 0
        for number, (paths, size) in enumerate(parts):
            for load, share in self._loads(paths, size, workers):
                yield Job(load, number, (done + share * size) / total)
            done += size

    def _parts(self) -> list[tuple[list[Path], int]]:
        """Each large file alone, and runs of small ones, with their size."""
        parts: list[tuple[list[Path], int]] = []
        for path in self.paths:
            with opening(path, "a file"):
                size = path.stat().st_size
            if parts and parts[-1][1] + size < LARGE_FILE and len(parts[-1][0]) < 1000:
                parts[-1] = ([*parts[-1][0], path], parts[-1][1] + size)
            else:
                parts.append(([path], size))
        return parts

    def _loads(
        self, paths: list[Path], size: int, workers: Workers
    ) -> Iterator[tuple[Callable[[], Lists], float]]:
        # A small compressed file can hold a great many rows.
        request, read = self.request, format_of(paths[0]).chunks
        packed = read is parquet_chunks or paths[0].suffix == ".gz"
        large = len(paths) == 1 and size * (20 if packed else 1) >= LARGE_FILE
        if large and read and not is_one_list(paths[0], request.options):
            chunks = read(paths[0], request.rejects)
            first = next(chunks)
            head, plan, grid = plan_for(first.load(), request)
            if plan.participant and not grid:
                plan = self._best(head, plan)
                rest = workers.in_order(partial(_load, head.take(slice(0))), chunks)
                batches = stitched(chain([(head, first.progress)], rest), plan, self.by_person)
                yield from self._streamed(batches, plan)
                return
            if request.rejects is not None:
                request.rejects.forget(head.source)
        several = len(self.paths) > 1
        yield partial(read_files, paths, request, several), 1.0

    def _streamed(
        self, batches: Iterator[Portion], plan: Plan
    ) -> Iterator[tuple[Callable[[], Lists], float]]:
        with tempfile.TemporaryDirectory(prefix=".pyfluency-", dir=self.scratch) as folder:
            if self.scattered:
                batches = regrouped(batches, plan, self.by_person, Path(folder))
            settled = not self.scattered
            for sheet, progress in batches:
                if not len(sheet):
                    yield Lists.none, progress
                    continue
                if not settled:
                    plan, settled = self._best(sheet, planned(sheet, self.request)), True
                load = partial(self._assemble, sheet, plan)
                if plan.times and plan.clock is None:
                    # The first times settle how all are read, whichever thread is quickest.
                    load = partial(Lists.concat, [load()])
                yield load, progress

    def _best(self, sheet: Sheet, plan: Plan) -> Plan:
        return replace(self.plans.get((sheet.source, self.scattered), plan), request=self.request)

    def _assemble(self, sheet: Sheet, plan: Plan) -> Lists:
        if (other := revised(plan, sheet)) is not plan:
            self.plans[sheet.source, self.scattered] = other
            raise StartAgain("later rows show what a column is for")
        return titled(assembled(sheet, plan, self.request.rejects), self.request, sheet.title)


def _load(like: Sheet, chunk: Chunk) -> Portion:
    """A chunk with at least the columns of its file's first, as records may leave fields out."""
    sheet = chunk.load()
    complete = sheet.columns.keys() >= like.columns.keys()
    return sheet if complete else stack([like, sheet]), chunk.progress
