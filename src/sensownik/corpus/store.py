"""The user's corpora. Each is a folder of shards, and a catalogue that says which of their tokens count."""

import json
import shutil
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from filelock import FileLock, Timeout

from sensownik.contexts import Source
from sensownik.corpus.metadata import Wanted, source_filter
from sensownik.corpus.pending import read_pending
from sensownik.database import Database
from sensownik.errors import SensownikError, SensownikWarning
from sensownik.files import stamp_of
from sensownik.home import NAME, Home, home_folder
from sensownik.memo import Memo
from sensownik.wordnet import Wordnet

if TYPE_CHECKING:
    from sensownik.corpus.search import Concordance, Part

FORMAT_VERSION = 1
_SAMPLED = 4
_CATALOGUE = "corpus.sqlite"
_SCHEMA = """
CREATE TABLE corpus (language TEXT NOT NULL);
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path BLOB NOT NULL, digest TEXT NOT NULL UNIQUE, reading TEXT NOT NULL,
    metadata TEXT NOT NULL
);
CREATE INDEX files_by_path ON files (path);
CREATE TABLE documents (
    file INTEGER NOT NULL REFERENCES files, name TEXT NOT NULL, metadata TEXT NOT NULL,
    shard TEXT NOT NULL, first INTEGER NOT NULL, stop INTEGER NOT NULL
);
CREATE INDEX documents_by_file ON documents (file)
"""


class Counts(NamedTuple):
    files: int
    documents: int
    tokens: int


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self.remedy = f"Remove the corpus and add it again: sensownik corpus remove {self.name}"
        self.catalogue = Database(folder / _CATALOGUE, FORMAT_VERSION, _SCHEMA, self.remedy)
        self.unfinished = folder / "unfinished"
        """A file that is there while files are being added, and stays if that is cut short. See `Pending`."""

    def __repr__(self) -> str:
        return f"Corpus({self.name!r})"

    @property
    def language(self) -> str:
        """Empty until a file has been added."""
        with self.catalogue.reading() as db:
            return next(db.execute("SELECT language FROM corpus"), [""])[0]

    @property
    def stamp(self) -> tuple[int, ...]:
        """It changes when the corpus does."""
        return stamp_of(self.catalogue.path)

    def require_language(self, wordnet: Wordnet) -> None:
        if self.language not in ("", wordnet.info["language"]):
            raise SensownikError(
                f"The corpus {self.name} is in {self.language!r}, and the wordnet {wordnet.name} in "
                f"{wordnet.info['language']!r}. Choose another with --wordnet."
            )

    @property
    def counts(self) -> Counts:
        with self.catalogue.reading() as db:
            query = (
                "SELECT count(DISTINCT file), count(DISTINCT file || ' ' || name), total(stop - first) "
                "FROM documents"
            )
            return Counts(*map(int, db.execute(query).fetchone()))

    def sources(self) -> list[Source]:
        """Its documents, in the order in which they were added."""
        return list({id(source): source for source, *_ in self._documents()}.values())

    def common_forms(self, most: int) -> list[str]:
        """Judged by a few of its shards."""
        counts: Counter[str] = Counter()
        parts = list(self.parts())
        for part in parts[:: 1 + len(parts) // _SAMPLED]:
            readings, ids, *_ = part.shard.whole()
            for reading, count in zip(readings, np.bincount(ids).tolist(), strict=True):
                counts[reading.text] += count
        return [form for form, _ in counts.most_common(most)]

    def search(
        self,
        query: str,
        *,
        by: str | None = None,
        source: Wanted = (),
        where: Mapping[str, Wanted] | None = None,
        limit: int | None = None,
    ) -> "Concordance":
        """The uses of a word or phrase. docs/corpora.md explains queries and filters."""
        from sensownik.corpus.search import concordance

        return concordance(self.parts(source, where), query, by, limit)

    def parts(self, source: Wanted = (), where: Mapping[str, Wanted] | None = None) -> Iterator["Part"]:
        """Each shard that has documents which pass the filters, with those documents."""
        from sensownik.corpus.search import Part
        from sensownik.corpus.shards import Shard

        if self.unfinished.exists():
            warnings.warn(
                f"The corpus {self.name} is not complete. Run its corpus add again, or wait for that to end.",
                SensownikWarning,
                stacklevel=1,
            )
        documents = self._documents()
        passes: Callable[[Source], bool] = source_filter([row[0] for row in documents], source, where or {})
        shards: dict[str, list[tuple[int, int, Source]]] = {}
        for own, shard, first, stop in documents:
            if passes(own):
                shards.setdefault(shard, []).append((first, stop, own))
        for shard, rows in shards.items():
            firsts, stops, sources = zip(*rows, strict=True)
            yield Part(Shard(self.folder / shard, self.remedy), np.array(firsts), np.array(stops), sources)

    def _documents(self) -> list[tuple[Source, str, int, int]]:
        """A document that is too long for one shard has a row for each."""
        query = (
            "SELECT file, name, documents.metadata, files.metadata, shard, first, stop "
            "FROM documents JOIN files ON files.id = file ORDER BY documents.rowid"
        )
        sources: dict[tuple[int, str], Source] = {}
        with self.catalogue.reading() as db:
            rows = db.execute(query).fetchall()
        metadata = Memo[tuple[str, str], dict[str, str]](
            lambda both: json.loads(both[0]) | json.loads(both[1])
        )
        for file, name, own, given, _, _, _ in rows:
            sources[file, name] = Source(name, metadata[own, given])
        return [(sources[file, name], shard, first, stop) for file, name, _, _, shard, first, stop in rows]


class Corpora:
    def __init__(self, home: Home = None) -> None:
        self._root = home_folder(home) / "corpora"

    def names(self) -> list[str]:
        return sorted(
            filter(NAME.fullmatch, (path.parent.name for path in self._root.glob(f"*/{_CATALOGUE}")))
        )

    def all(self) -> list[Corpus]:
        return [Corpus(self._root / name) for name in self.names()]

    def open(self, name: str | None = None) -> Corpus:
        """The named corpus, or the only one."""
        names = self.names()
        if name is None and len(names) == 1:
            return Corpus(self._root / names[0])
        if name is None or name not in names:
            trouble = f"There is no corpus named {name!r}" if name else "Name a corpus with --corpus"
            raise SensownikError(
                f"{trouble}. Stored: {', '.join(names) or 'none'}. "
                "Add one with: sensownik corpus add NAME FILE..."
            )
        return Corpus(self._root / name)

    def remove(self, name: str) -> None:
        """Labels and word models stay."""
        with self.changing(self.open(name).name) as corpus:
            corpus.unfinished.unlink(missing_ok=True)
            corpus.catalogue.path.unlink()

    @contextmanager
    def changing(self, name: str) -> Iterator[Corpus]:
        """The corpus, new or not, with no other process changing it."""
        if not NAME.fullmatch(name):
            raise SensownikError(
                f"{name!r} cannot name a corpus. Give a name of up to 64 letters, digits, dots and hyphens, "
                "and then the files."
            )
        corpus = Corpus(self._root / name)
        self._root.mkdir(parents=True, exist_ok=True)
        try:
            lock = FileLock(self._root / f".{name}.lock").acquire(timeout=0)
        except Timeout as error:
            raise SensownikError(f"Another process is changing the corpus {name}. Wait for it.") from error
        with lock:
            corpus.folder.mkdir(exist_ok=True)
            try:
                yield corpus
            finally:
                _tidy(corpus)


def _tidy(corpus: Corpus) -> None:
    """Delete the shards that no document is in: those of a killed run, or of files that were replaced."""
    used = {row.shard for parts in read_pending(corpus.unfinished).values() for rows in parts for row in rows}
    if not corpus.catalogue.path.exists():
        shutil.rmtree(corpus.folder, ignore_errors=True)
        return
    with corpus.catalogue.reading() as db:
        used |= {shard for (shard,) in db.execute("SELECT DISTINCT shard FROM documents")}
    for path in corpus.folder.glob("*.parquet*"):
        if path.name.partition(".")[0] not in used:
            path.unlink(missing_ok=True)
