"""Adds files to a corpus through the map over shards. A file is committed whole, and a run can resume."""

import codecs
import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from sensownik import formats
from sensownik.corpus.analysing import Analysed, Stretch, analyse, language_of
from sensownik.corpus.metadata import checked, read_table
from sensownik.corpus.pending import Pending, Row
from sensownik.corpus.store import Corpus
from sensownik.errors import SensownikError
from sensownik.files import COMPRESSORS, replacing, sha256_of
from sensownik.formats.inputs import STANDARD_INPUT, ReadOptions, display_name
from sensownik.progress import Progress
from sensownik.sharding.mapping import ShardMap
from sensownik.sharding.parts import Cutting, Part
from sensownik.wordnet import Catalog, Wordnet
from sensownik.workers import Pool

SHARD = (500_000, 6_000_000)
"""The least and the most characters. A search opens every shard, so a large corpus has large ones."""
_SHARDS = 32  # that the files of one run are to make, so that many cores have work
_PACKING = 3  # about how much compressed text grows


@dataclass
class Added:
    """What became of the files. `failed` has a message for each one that could not be read."""

    new: int = 0
    replaced: int = 0
    known: int = 0
    tokens: int = 0
    failed: list[str] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)


class _File(NamedTuple):
    path: str
    name: str
    digest: str
    size: int
    metadata: dict[str, str]


def add_files(
    corpus: Corpus,
    paths: Sequence[Path],
    wordnet: Wordnet,
    catalog: Catalog,
    options: ReadOptions,
    *,
    metadata: Mapping[str, object],
    metadata_file: Path | None,
    pool: Pool,
    progress: Progress,
) -> Added:
    corpus.require_language(wordnet)
    added, reading, begins = Added(), _reading(options), not corpus.catalogue.path.exists()
    found = _find(paths, checked(metadata), metadata_file, added, progress)
    cutting = Cutting(min(max(sum(file.size for file in found) // _SHARDS, SHARD[0]), SHARD[1]))
    files = _unknown(corpus, found, reading, added)
    starts = list(accumulate((file.size for file in files), initial=0))
    keys = [f"{file.digest} {file.name} {reading} {cutting.size}" for file in files]
    source = catalog.home, wordnet.name, catalog.stamp(wordnet.name)
    pending, failed = Pending(corpus.unfinished, keys), dict[int, str]()

    def is_done(part: Part) -> bool:
        return part.number < len(pending.parts(keys[part.file]))

    progress("Analysing", 0)
    shards = ShardMap(pool, options, cutting, language_of(*source))
    for shard, done in shards(
        enumerate(file.path for file in files), partial(analyse, source), failed, is_done
    ):
        name, ended = _store(corpus, done, [(keys[part.file], part.number) for part in shard]), {}
        for part, stretches in zip(shard, done.parts, strict=True):
            if part.file in failed:
                continue
            if isinstance(stretches, str):
                failed[part.file] = stretches
                continue
            rows = _rows(files[part.file], name, stretches)
            if part.last:
                ended[part.file] = [row for own in pending.parts(keys[part.file]) for row in own] + rows
            else:
                if not corpus.language:  # so that the corpus is listed, and can be removed
                    _commit(corpus, wordnet.info["language"], reading, [], added)
                pending.add(keys[part.file], rows)
        if ended:
            corpus.unfinished.touch()
            _commit(
                corpus, wordnet.info["language"], reading, [(files[at], ended[at]) for at in ended], added
            )
        for number in (*ended, *failed):
            pending.forget(keys[number])
        progress("Analysing", (starts[part.file] + part.share * files[part.file].size) / (starts[-1] or 1))
    added.failed += failed.values()
    corpus.unfinished.unlink(missing_ok=True)
    if begins and not (added.new or added.known):
        corpus.catalogue.path.unlink(missing_ok=True)
    return added


def _reading(options: ReadOptions) -> str:
    """A file that is added again with another is read again."""
    columns = "".join(
        f":{role}={quote(name)}" for role in ("text", "id") if (name := getattr(options.columns, role))
    )
    return f"{options.input_format or 'any'}{columns} {codecs.lookup(options.encoding).name}"


def _find(
    paths: Sequence[Path], metadata: dict[str, str], table: Path | None, added: Added, progress: Progress
) -> list[_File]:
    """A file in a folder is named by its path from that folder, whose own name leads."""
    found = []
    for path in paths:
        if str(path) == STANDARD_INPUT or (os.path.exists(path) and not (path.is_file() or path.is_dir())):  # noqa: PTH110
            raise SensownikError(
                f"{path}: a corpus is made from files, not from a pipe. Save the text first."
            )
        inputs, passed_over = formats.find_inputs([path], "Check the path.")
        added.passed_over += passed_over
        folder = Path(path.resolve().name if path.is_dir() else "")
        found += [(each.path, display_name((folder / each.relative).as_posix())) for each in inputs]
    if not found:
        raise SensownikError("There is nothing to add. Name files or folders.")
    rows = read_table(table, [str(Path(path).resolve()) for path, _ in found]) if table else [{}] * len(found)
    files = []
    for number, ((file, name), row) in enumerate(zip(found, rows, strict=True)):
        progress("Reading the files", number / len(found))
        try:
            size = Path(file).stat().st_size * (_PACKING if Path(file).suffix.lower() in COMPRESSORS else 1)
            files.append(_File(file, name, sha256_of(Path(file)), size, metadata | row))
        except OSError as error:
            added.failed.append(_message(file, error))
    return files


def _message(path: str, error: OSError) -> str:
    return f"{path}: {error.strerror}. Check its rights."


def _place(file: _File) -> bytes:
    return os.fsencode(Path(file.path).resolve())


def _unknown(corpus: Corpus, files: list[_File], reading: str, added: Added) -> list[_File]:
    """The files whose content is not in the corpus yet. The others only have their metadata updated."""
    with corpus.catalogue.reading() as db:
        # A file that was valid UTF-8 is not read again when a folder's other files need an encoding.
        query = "SELECT digest, metadata FROM files WHERE reading IN (?, ?)"
        rows = db.execute(query, [reading, f"{reading.split()[0]} utf-8"])
        stored = {digest: json.loads(metadata) for digest, metadata in rows}
    new: dict[str, _File] = {}
    updates = []
    for file in files:
        if file.digest not in stored:
            new.setdefault(file.digest, file)
        elif file.metadata:
            updates.append((json.dumps(stored[file.digest] | file.metadata), file.digest))
    added.known = len(files) - len(new)
    if updates:
        with corpus.catalogue.writing() as db:
            db.executemany("UPDATE files SET metadata = ? WHERE digest = ?", updates)
    return list(new.values())


def _store(corpus: Corpus, done: Analysed, parts: list[tuple[str, int]]) -> str:
    """Writes the shard. It is named by its parts and its content, so the same files give the same store."""
    name = hashlib.sha256(b"".join([repr(parts).encode(), *done.files.values()])).hexdigest()[:16]
    for ending, content in done.files.items():
        with replacing(corpus.folder / f"{name}.{ending}") as file:
            file.write(content)
    return name


def _rows(file: _File, shard: str, stretches: list[Stretch]) -> list[Row]:
    rows = []
    for name, metadata, first, stop in stretches:
        own = name.removeprefix(display_name(file.path)).removeprefix("#")
        rows.append(Row(f"{file.name}#{own}" if own else file.name, metadata, shard, first, stop))
    return rows


def _commit(
    corpus: Corpus, language: str, reading: str, files: list[tuple[_File, list[Row]]], added: Added
) -> None:
    """A file takes the place of an earlier one at its path, and keeps that one's metadata."""
    with corpus.catalogue.writing() as db:
        db.execute("INSERT INTO corpus SELECT ? WHERE NOT EXISTS (SELECT * FROM corpus)", [language])
        for file, rows in files:
            query = "DELETE FROM files WHERE path = ? OR digest = ? RETURNING id, metadata"
            earlier = db.execute(query, [_place(file), file.digest]).fetchall()
            db.executemany("DELETE FROM documents WHERE file = ?", [row[:1] for row in earlier])
            metadata = (json.loads(earlier[0][1]) if earlier else {}) | file.metadata
            values = [_place(file), file.digest, reading, json.dumps(metadata)]
            id_ = db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", values).lastrowid
            own, documents = "{}", []
            for row in rows:
                own = row.metadata or own
                documents.append((id_, row.name, own, row.shard, row.first, row.stop))
            db.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", documents)
            added.replaced += bool(earlier)
            added.new += not earlier
            added.tokens += sum(row.stop - row.first for row in rows)
