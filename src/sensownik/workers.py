"""The one map: jobs go to this machine's cores or to a Dask cluster, and their results come back in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from itertools import chain, islice
from typing import Any, TypeVar

from sensownik.errors import SensownikError
from sensownik.processes import Processes

Item = TypeVar("Item")
Result = TypeVar("Result")

_MEMORY = 1_300_000_000  # bytes of the machine's, for each worker that starts by default


def core_count() -> int:
    """The cores that this process may use, in a container or a SLURM job too."""
    from joblib import cpu_count

    return int(cpu_count())


def _default_workers() -> int:
    with suppress(AttributeError, ValueError):  # Windows has no sysconf
        return max(min(core_count(), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _MEMORY), 1)
    return core_count()


class Pool:
    """Workers start when a map has more than one job for them, and stop when the pool is closed."""

    def __init__(self, workers: int | None = None, scheduler: str | None = None) -> None:
        if workers is not None and workers < 1:
            raise SensownikError(f"workers is {workers}. Give 1 or more.")
        if workers and scheduler:
            raise SensownikError("Give either --workers or --scheduler. A cluster has its own workers.")
        self._wanted = workers
        self._workers: Any = None
        if scheduler:
            from sensownik.cluster import Cluster

            self._workers = Cluster(scheduler)

    def map(
        self, items: Iterable[Item], job_of: Callable[[Item], Callable[[], Result] | None]
    ) -> Iterator[tuple[Item, Result | None]]:
        """Each item with the result of its job, if it has one. Only a few items are taken ahead."""
        items = iter(items)
        first = deque(islice(items, 2))
        several = len(first) > 1
        waiting: deque[tuple[Item, Any]] = deque()

        def finished(kept: int) -> Iterator[tuple[Item, Result | None]]:
            while waiting and (len(waiting) > kept or waiting[0][1] is None):
                item, task = waiting.popleft()
                yield item, None if task is None else self._workers.result(task)

        for item in chain((first.popleft() for _ in range(len(first))), items):
            job = job_of(item)
            if job and several and not self._workers:
                self._wanted = self._wanted or _default_workers()
                if self._wanted > 1:
                    self._workers = Processes(self._wanted, max(core_count() // self._wanted, 1))
            if self._workers:
                waiting.append((item, job and self._workers.submit(job)))
                yield from finished(2 * self._workers.width)
            else:
                yield item, job() if job else None
        yield from finished(0)

    def close(self) -> None:
        if self._workers:
            self._workers.close()


def in_parallel(jobs: Iterable[Callable[[], Result]]) -> Iterator[Result]:
    """The jobs' results in order, from a pool of their own."""
    with closing(Pool()) as pool:
        yield from (result for _, result in pool.map(jobs, lambda job: job))  # type: ignore[misc]
