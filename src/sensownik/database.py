"""SQLite files with a format version. Each use has its own connection, so threads can share one."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from sensownik.errors import SensownikError

_PATIENCE = 60  # seconds to wait for another writer


@dataclass(frozen=True)
class Database:
    path: Path
    version: int
    schema: str
    remedy: str
    """What to do if the file is damaged."""

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view. A file that is not there reads as empty, and is not made."""
        return self._transaction(writes=False)

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        """One transaction, which is on the disk when the block ends, or has no effect."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        return self._transaction(writes=True)

    @contextmanager
    def _transaction(self, writes: bool) -> Iterator[sqlite3.Connection]:
        place = self.path if writes or self.path.exists() else ":memory:"
        try:
            with closing(sqlite3.connect(place, _PATIENCE, isolation_level=None)) as connection:
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("BEGIN IMMEDIATE" if writes else "BEGIN")
                self._prepare(connection, writes)
                yield connection
                connection.execute("COMMIT")
        except sqlite3.OperationalError as error:
            raise SensownikError(
                f"{self.path}: {error}. Check its rights, the disk space, and that no other program holds it."
            ) from error
        except sqlite3.DatabaseError as error:
            raise SensownikError(f"{self.path} is damaged ({error}). {self.remedy}") from error

    def _prepare(self, connection: sqlite3.Connection, writes: bool) -> None:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version == 0:  # a reader gets empty tables of its own
            schema = self.schema if writes else self.schema.replace("CREATE TABLE", "CREATE TEMP TABLE")
            for statement in schema.split(";"):
                connection.execute(statement)
            if writes:
                connection.execute(f"PRAGMA user_version = {self.version}")
        elif version != self.version:
            raise SensownikError(
                f"{self.path} has format version {version}, and this release reads version {self.version}. "
                "Upgrade Sensownik."
            )
