"""A process for the jobs that would hold the server's interpreter. It speaks JSON, one message a line."""

import json
import os
import signal
import sys
import time
import warnings
from collections.abc import Callable
from typing import Any

from sensownik import api
from sensownik.errors import SensownikError, explained
from sensownik.processes import work_for
from sensownik.progress import Progress
from sensownik.web.uploads import require_within
from sensownik.wordnet.download import RELEASES


def _add_corpus(name: str, paths: list[str], most: int, **options: Any) -> Any:
    require_within(paths, most, options["progress"])
    added = api.add_corpus(name, *paths, **options)
    return {
        "new": added.new + added.replaced,
        "known": added.known,
        "tokens": added.tokens,
        "failed": added.failed,
    }


def _add_wordnet(source: str, most: int, **options: Any) -> Any:
    if source not in RELEASES:
        require_within([source], most, options["progress"])
    return api.add_wordnet(source, **options).remarks


def _import_labels(path: str, most: int, progress: Progress, **options: Any) -> Any:
    require_within([path], most, progress)
    return api.import_labels(path, **options)


def _study(step: str, arguments: dict[str, Any], **options: Any) -> Any:
    """Returns how many clusters the step made, or how many labels it learnt from."""
    done = getattr(api.study(**options), step)(**arguments)
    return done.labels if step == "train" else len(getattr(done, "clusters", done) or ())


TASKS: dict[str, Callable[..., Any]] = {
    "add_corpus": _add_corpus,
    "add_wordnet": _add_wordnet,
    "import_labels": _import_labels,
    "learn": lambda **options: api.learn(**options).known,
    "study": _study,
}


def main() -> None:
    channel = os.fdopen(os.dup(1), "w", 1)
    os.dup2(2, 1)  # whatever a library prints stays out of the channel
    work_for(int(sys.argv[1]))
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # by an exception, which removes half-written files
    if hasattr(os, "nice"):
        os.nice(5)
    last, told = "", 0.0

    def send(kind: str, value: object) -> None:
        print(json.dumps([kind, value]), file=channel)

    def progress(step: str, done: float | None) -> None:
        nonlocal last, told
        if step != last or time.monotonic() > told + 0.1:
            last, told = step, time.monotonic()
            send("progress", [step, done])

    warnings.showwarning = lambda message, *_, **__: send("warning", str(message))
    for line in sys.stdin:
        task, options = json.loads(line)
        try:
            send("result", TASKS[task](**options, progress=progress))
        except (SensownikError, OSError) as error:
            send("error", explained(error))


if __name__ == "__main__":
    main()
