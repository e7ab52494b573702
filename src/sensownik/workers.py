"""Work on every core."""

import gc
import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from typing import TypeVar

from joblib import Parallel, cpu_count, delayed

from sensownik.errors import SensownikError
from sensownik.memo import LAZY_COLLECTOR

Result = TypeVar("Result")


def worker_count(wanted: int | None) -> int:
    if wanted is not None and wanted < 1:
        raise SensownikError(f"workers is {wanted}. Give 1 or more.")
    return wanted or cpu_count()


def in_parallel(jobs: Sequence[Callable[[], Result]], workers: int | None = None) -> Iterator[Result]:
    """The jobs' results in order, as they come. One job, or one worker, runs in this process."""
    count = min(worker_count(workers), len(jobs) or 1)
    options = {"return_as": "generator", "batch_size": 1, "max_nbytes": None}
    try:
        yield from Parallel(count, initializer=work_for, initargs=(os.getpid(),), **options)(
            delayed(job)() for job in jobs
        )
    except BrokenExecutor as error:
        raise SensownikError(
            "A worker was killed, perhaps for want of memory. Run the command again."
        ) from error


def work_for(parent: int) -> None:
    """Sets up a process that is to live no longer than its parent."""

    def watch() -> None:
        """A parent that is killed cannot tell its workers to stop."""
        while os.name != "posix" or os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    gc.set_threshold(*LAZY_COLLECTOR)
    threading.Thread(target=watch, daemon=True).start()
