"""How far a run has come. It is kept in a hidden folder beside the output, with that output's draft."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from sensownik.batch.plan import Plan
from sensownik.errors import SensownikError
from sensownik.files import naming, replacing
from sensownik.formats.inputs import STANDARD_INPUT

_STATE = "state.json"


@dataclass
class State:
    file: int = 0
    part: int = 0
    """The next to be written."""
    output: dict[str, Any] = field(default_factory=dict)
    """The open draft's own state, if there is one."""
    failed: dict[int, str] = field(default_factory=dict)


class Journal:
    """A state is taken up only if the release, the settings and each input up to its place are the same."""

    def __init__(self, folder: Path, plan: Plan, run: Callable[[], str]) -> None:
        self.folder, self._plan, self._run = folder, plan, run
        self._stamps = [_stamp(file.path) for file in plan.files]

    @cached_property
    def _keys(self) -> list[str]:
        """For each input, one that covers it and all before it. They end at a pipe, as it is read once."""
        digest, keys = hashlib.sha256(self._run().encode()), []
        paths = (target.path for target in self._plan.targets for _ in target.files)
        for file, stamp, target in zip(self._plan.files, self._stamps, paths, strict=True):
            if stamp is None:
                break
            digest.update(repr((file.path, stamp, target and str(target.absolute()))).encode())
            keys.append(digest.hexdigest())
        return keys

    def _key(self, state: State) -> str | None:
        last = state.file - (state.part == 0)
        return self._keys[last] if 0 <= last < len(self._keys) else None

    def load(self) -> State:
        try:
            saved = json.loads((self.folder / _STATE).read_bytes())
            key, state = saved.pop("key"), State(**saved)
            state.failed = {int(number): message for number, message in state.failed.items()}
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return State()
        written = (
            target.path and target.path.exists()
            for target in self._plan.targets
            if target.files.stop <= state.file and not set(target.files) <= state.failed.keys()
        )
        return state if key == self._key(state) and all(written) else State()

    def save(self, state: State) -> None:
        if key := self._key(state):
            with replacing(self.folder / _STATE) as file:
                file.write(json.dumps({"key": key, **asdict(state)}).encode())

    def clear(self) -> None:
        for path in self.folder.iterdir():
            if path.name != "lock":
                path.unlink()


def _stamp(path: str) -> tuple[int, ...] | None:
    """The time of the last change also moves when a file's rights are mended."""
    if path == STANDARD_INPUT:
        return None
    if not os.path.exists(path):  # noqa: PTH110 - a link that leads nowhere
        return ()
    status = Path(path).stat()
    return (status.st_size, status.st_mtime_ns, status.st_ctime_ns) if Path(path).is_file() else None


@contextmanager
def keeping_journal(plan: Plan, run: Callable[[], str]) -> Iterator[Journal]:
    """`run` describes all else that the output depends on. The folder stays if it has work to take up."""
    first = plan.targets[0].path
    assert first is not None
    first.parent.mkdir(parents=True, exist_ok=True)
    place = first.resolve()
    folder = place.with_name(
        f".{place.name[:40]}.{hashlib.sha256(os.fsencode(place.name)).hexdigest()[:6]}.unfinished"
    )
    with naming(first, folder):
        folder.mkdir(0o700, exist_ok=True)
    try:
        lock = FileLock(folder / "lock").acquire(timeout=0)
    except Timeout as error:
        raise SensownikError(f"Another process is writing {first}. Wait for it.") from error
    journal = Journal(folder, plan, run)
    try:
        with lock:
            yield journal
            journal.clear()
    finally:
        if not (folder / _STATE).exists():
            shutil.rmtree(folder, ignore_errors=True)
