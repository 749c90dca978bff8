"""Work on a few threads, with a bounded number of results waiting."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from .errors import InputError

A = TypeVar("A")
B = TypeVar("B")


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers(ThreadPoolExecutor):
    """By default a thread for each core. With one thread, the caller's does everything."""

    def __init__(self, threads: int | None) -> None:
        if threads is not None and threads < 1:
            raise InputError(f"--threads cannot be {threads}. Give 1 or more.")
        self.threads = threads or all_cores()
        super().__init__(self.threads)

    def in_order(self, work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
        if self.threads == 1:
            yield from map(work, items)
            return
        waiting: deque[Future[B]] = deque()
        try:
            for item in items:
                waiting.append(self.submit(work, item))
                if len(waiting) > self.threads:
                    yield waiting.popleft().result()
            while waiting:
                yield waiting.popleft().result()
        finally:
            for future in waiting:
                future.cancel()


def on_threads(work: Callable[[A], None], jobs: Sequence[A], threads: int | None) -> None:
    with Workers(threads) as workers:
        list(workers.in_order(work, jobs) if len(jobs) > 1 else map(work, jobs))
