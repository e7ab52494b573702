"""The one map: jobs go to this machine's cores or to a Dask cluster, and their results come back in order."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, TypeVar

from sensownik.errors import SensownikError
from sensownik.memo import LAZY_COLLECTOR

Item = TypeVar("Item")
Result = TypeVar("Result")

_MEMORY = 1_300_000_000  # bytes of the machine's, for each worker that starts by default
_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


def core_count() -> int:
    """The cores that this process may use, in a container or a SLURM job too."""
    from joblib import cpu_count

    return int(cpu_count())


def _default_workers() -> int:
    with suppress(AttributeError, ValueError):  # Windows has no sysconf
        return max(min(core_count(), os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // _MEMORY), 1)
    return core_count()


@dataclass(eq=False)
class _Task:
    job: Callable[[], Any]
    future: Any


class _Processes:
    """If one is killed, they all start again. If that recurs, memory is the likely cause, and half do."""

    def __init__(self, width: int) -> None:
        self.width, self._deaths = width, 0
        self._open: dict[_Task, None] = {}
        self._start()

    def _start(self) -> None:
        from joblib.externals.loky import ProcessPoolExecutor

        threads = str(max(core_count() // self.width, 1))
        self._executor = ProcessPoolExecutor(
            self.width,
            initializer=work_for,
            initargs=(os.getpid(),),
            env={name: os.environ.get(name, threads) for name in _THREADS},
        )

    def submit(self, job: Callable[[], Any]) -> _Task:
        task = _Task(job, None)
        self._open[task] = None
        try:
            task.future = self._executor.submit(job)
        except BrokenExecutor:
            self._recover()
        return task

    def result(self, task: _Task) -> Any:
        while isinstance(task.future.exception(), BrokenExecutor):
            self._recover()
        del self._open[task]
        return task.future.result()

    def _recover(self) -> None:
        self._deaths += 1
        if self._deaths > 2 and self.width == 1:
            raise SensownikError(
                "Workers keep being killed, perhaps for want of memory. Free some, and run the command again."
            )
        self.close()
        self.width = max(self.width // min(self._deaths, 2), 1)
        self._start()
        try:
            for task in self._open:
                if task.future is None or task.future.exception():
                    task.future = self._executor.submit(task.job)
        except BrokenExecutor:
            self._recover()

    def close(self) -> None:
        self._executor.shutdown(kill_workers=True)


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
                self._workers = _Processes(self._wanted) if self._wanted > 1 else None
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


def work_for(parent: int) -> None:
    """Sets up a process that is to live no longer than its parent, which alone heeds Ctrl-C."""

    def watch() -> None:
        """A parent that is killed cannot tell its workers to stop."""
        while os.name != "posix" or os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*LAZY_COLLECTOR)
    threading.Thread(target=watch, daemon=True).start()
