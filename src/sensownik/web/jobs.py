"""Work in the background: changes that the user started, and views that take a while to compute."""

import json
import logging
import os
import secrets
import subprocess
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from sensownik.errors import SensownikError, explained
from sensownik.web import limits
from sensownik.web.limits import Refusal
from sensownik.web.uploads import Uploads

Value = TypeVar("Value")

LONG, QUICK = "long", "quick"
"""The lanes. Each does one job at a time, so a corpus being added does not hold up the work on a word."""
CRASH = "Something went wrong inside Sensownik. The terminal that runs it has the details."
_STOPPED = "Stopped before it was done."
_KEPT_JOBS, _KEPT_VIEWS = 100, 24
_log = logging.getLogger("uvicorn.error")


class Job:
    def __init__(self, title: str) -> None:
        self.id, self.title = secrets.token_hex(6), title
        self.step = "Waiting for another job"
        self.done: float | None = None
        self.notes: list[str] = []
        self.problems: list[str] = []
        self.future: Future[Any] = Future()
        self.stopped = self.seen = False
        self.process: subprocess.Popen[str] | None = None

    @property
    def active(self) -> bool:
        return not self.future.done()

    @property
    def result(self) -> Any:
        return None if self.active or self.future.cancelled() else self.future.result()

    def progress(self, step: str, done: float | None) -> None:
        if self.stopped:
            raise SensownikError(_STOPPED)
        self.step, self.done = step, done

    def stop(self) -> None:
        self.stopped = True
        if self.active and self.future.cancel():
            self.problems.append(_STOPPED)
        if process := self.process:
            process.terminate()


class Pending(Exception):
    """The view is not ready yet."""

    def __init__(self, job: Job) -> None:
        self.job = job


class Lane:
    """One thread, and the worker process that it keeps."""

    def __init__(self, keeps: bool) -> None:
        self.pool, self._keeps = ThreadPoolExecutor(1), keeps
        self._process: subprocess.Popen[str] | None = None

    def call(self, job: Job, task: str, **options: Any) -> Any:
        """One of `worker.TASKS`."""
        if self._process is None or self._process.poll() is not None:
            command = [sys.executable, "-P", "-m", "sensownik.web.worker", str(os.getpid())]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, text=True, start_new_session=True
            )
        job.process, sound = self._process, False
        assert self._process.stdin and self._process.stdout
        try:
            job.progress("Starting", None)
            print(json.dumps([task, options]), file=self._process.stdin, flush=True)
            for kind, value in map(json.loads, self._process.stdout):
                if kind == "progress":
                    job.progress(*value)
                elif kind == "warning":
                    job.notes.append(value)
                else:
                    sound = True
                    if kind == "error":
                        raise SensownikError(value)
                    return value
            raise SensownikError(_STOPPED if job.stopped else CRASH)
        finally:
            job.process = None
            if job.stopped or not (sound and self._keeps):
                self.release()

    def release(self) -> None:
        if process := self._process:
            self._process = None
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            process.kill()
            with suppress(BrokenPipeError), process:
                pass


class Jobs:
    def __init__(self) -> None:
        # A long job's worker ends with it, which gives its memory back.
        self._lanes = {LONG: Lane(keeps=False), QUICK: Lane(keeps=True)}
        self._viewers, self._lock = ThreadPoolExecutor(4), threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._views: OrderedDict[Hashable, Job] = OrderedDict()

    def all(self) -> list[Job]:
        with self._lock:
            return list(self._jobs.values())

    def get(self, id_: str | None) -> Job | None:
        return self._jobs.get(id_ or "")

    def start(
        self, lane: str, title: str, work: Callable[[Job, Lane], Any], uploads: Uploads | None = None
    ) -> Job:
        """What goes wrong is left in the job's `problems`. The uploads are deleted when it ends."""
        job, own = Job(title), self._lanes[lane]

        def run() -> Any:
            try:
                job.progress("Starting", None)
                return work(job, own)
            except (SensownikError, OSError) as error:
                job.problems.append(explained(error))
            except Exception:
                _log.exception(title)
                job.problems.append(CRASH)
            finally:
                if uploads:
                    job.notes, job.problems = (
                        list(map(uploads.unplaced, each)) for each in (job.notes, job.problems)
                    )

        with self._lock:
            _require_room(self._jobs.values())
            job.future = own.pool.submit(run)
            if uploads:
                job.future.add_done_callback(lambda _: uploads.remove())
            ended = [id_ for id_, each in self._jobs.items() if not each.active]
            for id_ in ended[:-_KEPT_JOBS]:
                del self._jobs[id_]
            self._jobs[job.id] = job
        return job

    def view(self, key: Hashable, title: str, work: Callable[[Job], Value], patience: float | None) -> Value:
        """What `work` gives, computed once for each key. After `patience` seconds, this raises `Pending`."""
        with self._lock:
            if (job := self._views.get(key)) is None:
                _require_room(self._views.values())
                job = self._views[key] = Job(title)
                job.future = self._viewers.submit(work, job)
            self._views.move_to_end(key)
            for old in [old for old, each in self._views.items() if not each.active][:-_KEPT_VIEWS]:
                del self._views[old]
        try:
            failed = job.future.exception(patience)
        except TimeoutError:
            raise Pending(job) from None
        if failed:  # the next request tries again
            with self._lock:
                self._views.pop(key, None)
        return job.future.result()

    def close(self) -> None:
        with self._lock:
            for job in (*self._jobs.values(), *self._views.values()):
                job.stop()
        self._viewers.shutdown(cancel_futures=True)
        for lane in self._lanes.values():
            lane.pool.shutdown()
            lane.release()


def _require_room(jobs: Iterable[Job]) -> None:
    if sum(each.active for each in jobs) >= limits.JOBS:
        raise Refusal("Too many jobs are waiting. Try again when some have ended.", 429)
