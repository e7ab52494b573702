"""The finished parts of the large files that are still being added, so that a run can resume inside one."""

import json
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from sensownik.files import make_durable, naming, replacing


class Row(NamedTuple):
    """A document's tokens in one shard."""

    name: str
    metadata: str | None
    """None repeats that of the row before."""
    shard: str
    first: int
    stop: int


def read_pending(path: Path) -> dict[str, list[list[Row]]]:
    """The rows of each part, by the key of its file. A last line that was cut short does not count."""
    parts: dict[str, list[list[Row]]] = {}
    with suppress(FileNotFoundError, ValueError), path.open("rb") as file:
        for key, rows in map(json.loads, file):
            parts.setdefault(key, []).append(list(map(Row._make, rows)))
    return parts


class Pending:
    """Kept in the file `path`, a line a part. Of what an earlier run left, only the files of `keys` stay."""

    def __init__(self, path: Path, keys: Collection[str]) -> None:
        self._path, wanted = path, set(keys)
        self._parts = {key: parts for key, parts in read_pending(path).items() if key in wanted}
        if path.exists():
            self._rewrite()

    def parts(self, key: str) -> list[list[Row]]:
        return self._parts.get(key, [])

    def add(self, key: str, rows: list[Row]) -> None:
        self._parts.setdefault(key, []).append(rows)
        with naming(self._path), self._path.open("ab") as file:
            file.write(_line(key, rows))
            make_durable(file)

    def forget(self, key: str) -> None:
        if self._parts.pop(key, None):
            self._rewrite()

    def _rewrite(self) -> None:
        with replacing(self._path) as file:
            file.writelines(_line(key, rows) for key, parts in self._parts.items() for rows in parts)


def _line(key: str, rows: list[Row]) -> bytes:
    return json.dumps([key, rows]).encode() + b"\n"
