"""What the benchmarks share. Import it first: it confines the process and its children to one core."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

CORES = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else set()
if CORES:
    os.sched_setaffinity(0, {max(CORES)})
os.environ["OPENBLAS_NUM_THREADS"] = "1"

Result = TypeVar("Result")
HOME_HELP = "a folder in which to keep the wordnets and indexes, for the next run"


def data() -> Path:
    if "SENSOWNIK_DATA" not in os.environ:
        sys.exit("Skipped: set SENSOWNIK_DATA to the folder that docs/performance.md describes.")
    return Path(os.environ["SENSOWNIK_DATA"]).resolve()


def polish_data() -> Path:
    return data() / "pl"


@contextmanager
def scratch_home(kept: str | None) -> Iterator[Path]:
    """Where a benchmark adds its own wordnets, so that the user's stay as they are."""
    with TemporaryDirectory() as folder:
        os.environ["SENSOWNIK_HOME"] = kept or folder
        yield Path(folder)


def add_plwordnet_with_sumo() -> str:
    import sensownik

    name, sumo = "plwordnet-sumo", data() / "sumo"
    if name not in sensownik.Catalog().names():
        print("Adding plWordNet with SUMO", file=sys.stderr)
        sensownik.add_wordnet(
            polish_data() / "plwordnet.xml.gz",
            name=name,
            sumo=sorted(sumo.glob("*.kif")),
            sumo_mapping=sumo / "plwordnet-to-sumo.csv.gz",
        )
    return name


def scipy_seconds(tagger: Any) -> float:
    """The median time of one solve of 30 rounds on a tagger's graph, each a CSR matrix-vector product."""
    import numpy as np

    from sensownik.disambiguation.network import Network

    step = Network(tagger.wordnet, tagger.settings).graph().transitions() * tagger.settings.damping
    restart = np.zeros(step.shape[0])
    restart[np.random.default_rng(0).integers(len(restart), size=100)] = (1 - tagger.settings.damping) / 100

    def solve() -> None:
        ranks = restart
        for _ in range(30):
            ranks = step @ ranks
            ranks += restart

    return statistics.median(timed(solve)[1] for _ in range(30))


def timed(job: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return job(), time.perf_counter() - start


def run(*arguments: object) -> tuple[float, float]:
    """A process's seconds and peak resident megabytes."""

    def wait() -> int:
        process = subprocess.Popen(
            list(map(str, arguments)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = status
        if status:
            sys.exit(f"Failed: {arguments}")
        return usage.ru_maxrss

    kilobytes, seconds = timed(wait)
    return seconds, kilobytes / 1000


@contextmanager
def every_core() -> Iterator[None]:
    if CORES:
        os.sched_setaffinity(0, CORES)
    yield
    if CORES:
        os.sched_setaffinity(0, {max(CORES)})
