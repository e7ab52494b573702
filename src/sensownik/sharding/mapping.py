"""The map over shards, which `tag` and `corpus add` share."""

from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from sensownik.document import Cursor
from sensownik.errors import SensownikError
from sensownik.formats import ReadOptions
from sensownik.sharding.parts import Cutting, Part, Record, parts_of
from sensownik.sharding.raw import RawRecord
from sensownik.text import Language
from sensownik.wordnet import Catalog, Wordnet
from sensownik.workers import Pool

Result = TypeVar("Result")

_FILE = 500  # characters that take as long as beginning a file


@dataclass
class ShardMap:
    """A shard is a part of a large file, or some small files. This process reads, and workers do the rest."""

    pool: Pool
    options: ReadOptions
    cutting: Cutting
    language: Language
    needs_offsets: bool = True

    def __call__(
        self,
        files: Iterable[tuple[int, str]],
        job: Callable[[list[Part]], Result],
        failed: Container[int],
        is_done: Callable[[Part], bool],
    ) -> Iterator[tuple[list[Part], Result]]:
        """Each shard with its result, in order. A file is read no further once its number is in `failed`."""
        parts = self._parts(files, failed)
        wanted = (
            part for part in (self._placed(parts) if self.needs_offsets else parts) if not is_done(part)
        )
        yield from self.pool.map(self._shards(wanted), lambda shard: partial(job, shard))  # type: ignore[misc]

    def _parts(self, files: Iterable[tuple[int, str]], failed: Container[int]) -> Iterator[Part]:
        for number, path in files:
            for part in parts_of(number, path, self.options, self.cutting, self.language):
                yield part
                if number in failed:
                    break

    def _placed(self, parts: Iterable[Part]) -> Iterator[Part]:
        """A tagged file does not say where a sentence starts, so workers first measure what is before it."""
        offset = 0
        for part, length in self.pool.map(parts, _measuring):
            part.offset = offset if part.before else 0
            offset = (length or 0) + (0 if any(record.opens for record in part.own) else part.offset)
            yield part

    def _shards(self, parts: Iterable[Part]) -> Iterator[list[Part]]:
        """A large file's parts each end a shard, so that giving it up early moves no other file."""
        shard: list[Part] = []
        size = 0
        for part in parts:
            shard.append(part)
            size += _FILE + part.size
            if size >= self.cutting.size or part.number or not part.last:
                yield shard
                shard, size = [], 0
        if shard:
            yield shard


def _measuring(part: Part) -> Callable[[], int] | None:
    if not part.after or isinstance(part.own[-1], RawRecord):
        return None
    first = max((at for at, record in enumerate(part.own) if record.opens), default=0)
    return partial(_length, part.own[first:])


def _length(records: Sequence[Record]) -> int:
    cursor = Cursor()
    with suppress(SensownikError):  # the part's own job meets it too
        for record in records:
            deque(record.read(cursor), 0)
    return cursor.offset


def worker_wordnet(home: Path, name: str) -> Wordnet:
    if name not in Catalog(home).names():
        raise SensownikError(
            f"A worker finds no wordnet {name} in {home}. Every machine of a cluster must see SENSOWNIK_HOME "
            "at that path."
        )
    return Catalog(home).open(name)
