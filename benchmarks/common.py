"""What the benchmarks share. Import it first: it confines the process and its children to one core."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

if hasattr(os, "sched_setaffinity"):
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
os.environ["OPENBLAS_NUM_THREADS"] = "1"

Result = TypeVar("Result")


def polish_data() -> Path:
    if "SENSOWNIK_DATA" not in os.environ:
        sys.exit("Skipped: set SENSOWNIK_DATA to the folder that docs/performance.md describes.")
    return Path(os.environ["SENSOWNIK_DATA"]) / "pl"


def timed(job: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return job(), time.perf_counter() - start
