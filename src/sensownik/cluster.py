"""A Dask cluster, as the workers of a `Pool`."""

import gc
import os
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from importlib.metadata import version
from typing import Any

from sensownik.errors import SensownikError, SensownikWarning, missing_extra
from sensownik.memo import LAZY_COLLECTOR

try:
    import distributed
    from distributed.comm.core import CommClosedError
except ImportError as missing:
    raise missing_extra("--scheduler", "dask", missing) from missing

_PATIENCE = 15  # seconds, for the scheduler to answer and before a warning that it has no worker
_RECOUNT = 2  # seconds for which the number of its threads is trusted


class Cluster:
    """`address` is the scheduler's, or the path of its scheduler file. Dask redoes a lost worker's jobs."""

    def __init__(self, address: str) -> None:
        self._address, self._version = address, version("sensownik")
        self._threads, self._counted = 0, -float("inf")
        place: dict[str, Any] = {"scheduler_file" if os.path.isfile(address) else "address": address}  # noqa: PTH113
        try:
            self._client = distributed.Client(**place, timeout=_PATIENCE, set_as_default=False)
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise SensownikError(
                f"No Dask scheduler answers at {address} ({error}). Give its address, such as "
                "tcp://node1:8786, or its scheduler file."
            ) from error

    @property
    def width(self) -> int:
        """Workers may come and go."""
        if time.monotonic() > self._counted + _RECOUNT:
            self._threads, self._counted = sum(self._asking(self._client.nthreads).values()), time.monotonic()
        return max(self._threads, 1)

    def submit(self, job: Callable[[], Any]) -> Any:
        return self._asking(lambda: self._client.submit(_run, _Sealed(job), self._version, pure=False))

    def result(self, future: Any) -> Any:
        def wait() -> Any:
            while True:
                try:
                    return future.result(_PATIENCE)
                except TimeoutError:
                    if not self._client.nthreads():
                        message = f"The Dask scheduler at {self._address} has no worker. Waiting for one."
                        warnings.warn(message, SensownikWarning, stacklevel=1)

        return self._asking(wait)

    def _asking(self, question: Callable[[], Any]) -> Any:
        try:
            return question()
        except distributed.KilledWorker as error:
            raise SensownikError(
                "One shard has outlived several Dask workers. Check their logs, that each has Sensownik and "
                "2 GB of memory, and run the command again."
            ) from error
        except (
            CommClosedError,
            distributed.client.ClosedClientError,
            CancelledError,
        ) as error:
            raise SensownikError(
                f"The Dask scheduler at {self._address} was lost. Start it, and run the command again."
            ) from error

    def close(self) -> None:
        self._client.close()


class _Sealed:
    """Dask would search a job's arguments for tasks and keys."""

    def __init__(self, job: Callable[[], Any]) -> None:
        self.job = job


def _run(sealed: _Sealed, wanted: str) -> Any:
    if (own := version("sensownik")) != wanted:
        raise SensownikError(f"A Dask worker has Sensownik {own}, and this is {wanted}. Install the same.")
    gc.set_threshold(*LAZY_COLLECTOR)
    return sealed.job()
