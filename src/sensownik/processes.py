"""Worker processes on this machine.

Each has pipes of its own. With the shared queue of an executor, one that is killed while it writes a result
hangs the rest. None imports the user's main module, so a script needs no guard.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import LifoQueue
from typing import Any

from sensownik.errors import SensownikError
from sensownik.memo import LAZY_COLLECTOR

_THREADS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")
_TRIES = 3  # of one job by the last worker
_PIPE = 1 << 20  # bytes. Each read of a pipe waits for the interpreter's lock, so fewer are better

Worker = subprocess.Popen[bytes]


class Processes:
    """The first to be killed is replaced. Then memory is the likely cause, so each death leaves one less."""

    def __init__(self, width: int, threads: int) -> None:
        self.width, self._deaths, self._closed = width, 0, False
        self._environment = dict.fromkeys(_THREADS, str(threads)) | dict(os.environ)
        self._environment["PYTHONPATH"] = os.pathsep.join(str(Path(each).absolute()) for each in sys.path)
        self._threads, self._lock = ThreadPoolExecutor(width), threading.Lock()
        self._started: list[Worker] = []
        self._idle: LifoQueue[Worker | None] = LifoQueue()
        """None stands for one that may be started."""
        for _ in range(width):
            self._idle.put(None)

    def submit(self, job: Callable[[], Any]) -> Future[Any]:
        return self._threads.submit(self._run, pickle.dumps(job, pickle.HIGHEST_PROTOCOL))

    def result(self, future: Future[Any]) -> Any:
        return future.result()

    def _run(self, job: bytes) -> Any:
        tries = 0
        while tries < _TRIES:
            worker = self._idle.get()
            try:
                worker = worker or self._start()
                assert worker.stdin is not None and worker.stdout is not None
                worker.stdin.write(job)
                worker.stdin.flush()
                result, error = pickle.load(worker.stdout)  # our own process wrote it
            except (BrokenPipeError, EOFError, pickle.UnpicklingError):
                tries += self._lose(worker)
                continue
            except BaseException:
                self._idle.put(None)
                raise
            self._idle.put(worker)
            if error:
                raise error
            return result
        raise SensownikError(
            "Workers keep being killed, perhaps for want of memory. Free some, and run the command again."
        )

    def _start(self) -> Worker:
        command = [sys.executable, "-P", "-m", __name__, str(os.getpid())]
        with self._lock:
            if self._closed:
                raise CancelledError
            worker = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=self._environment
            )
            self._started.append(worker)
        return worker

    def _lose(self, worker: Worker | None) -> bool:
        """Returns whether it was the only one."""
        with self._lock:
            if worker:
                worker.kill()
            self._deaths, only = self._deaths + 1, self.width == 1
            if self._deaths == 1 or only or self._closed:
                self._idle.put(None)
            else:
                self.width -= 1
        return only

    def close(self) -> None:
        with self._lock:
            self._closed = True
        for worker in self._started:
            worker.kill()
        self._threads.shutdown(cancel_futures=True)
        for worker in self._started:
            with suppress(BrokenPipeError), worker:  # closes its pipes, and waits for it
                pass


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


def _serve() -> None:
    work_for(int(sys.argv[1]))
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints stays out of the results
    if sys.platform == "linux":
        import fcntl

        with suppress(PermissionError):
            fcntl.fcntl(results, fcntl.F_SETPIPE_SZ, _PIPE)
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):  # the parent has gone
        while True:
            results.write(_outcome(pickle.load(sys.stdin.buffer)))
            results.flush()
    os._exit(1)


def _outcome(job: Callable[[], Any]) -> bytes:
    try:
        return pickle.dumps((job(), None), pickle.HIGHEST_PROTOCOL)
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


if __name__ == "__main__":
    _serve()
