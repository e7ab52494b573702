"""Analyses files into shards on every core. Each batch of files is committed whole, so a run can resume."""

import codecs
import json
import os
import secrets
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from sensownik import formats
from sensownik.corpus.metadata import checked, own_metadata, read_table
from sensownik.corpus.shards import write_shard
from sensownik.corpus.store import Corpus
from sensownik.document import Sentence
from sensownik.errors import SensownikError
from sensownik.files import COMPRESSORS, sha256_of
from sensownik.formats.inputs import STANDARD_INPUT, check_options, display_name
from sensownik.progress import Progress
from sensownik.tape import Tape
from sensownik.text import Language, language_for
from sensownik.wordnet import Wordnet
from sensownik.workers import in_parallel, worker_count

MAX_SHARD = 4_000_000  # tokens
_BATCH = (500_000, 6_000_000)  # the least and the most bytes of text that a worker takes at once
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


class _Document(NamedTuple):
    file: int
    name: str
    metadata: str
    shard: str
    first: int
    stop: int


class Reader(NamedTuple):
    """How files are read. It travels to the workers."""

    wordnet: tuple[Path, str]
    input_format: str | None
    encoding: str


def add_files(
    corpus: Corpus,
    paths: Sequence[Path],
    wordnet: Wordnet,
    *,
    metadata: Mapping[str, object],
    metadata_file: Path | None,
    input_format: str | None,
    encoding: str,
    workers: int | None,
    progress: Progress,
) -> Added:
    check_options(input_format, encoding)
    language = wordnet.info["language"]
    corpus.require_language(wordnet)
    workers = worker_count(workers)
    added, reader = Added(), Reader((wordnet.folder, wordnet.name), input_format, encoding)
    reading = f"{input_format or 'any'} {codecs.lookup(encoding).name}"
    files = _unknown(corpus, _find(paths, checked(metadata), metadata_file, added, progress), reading, added)
    batches = list(_batches(files, workers))
    total, done = sum(file.size for file in files) or 1, 0
    progress("Analysing", 0)
    corpus.unfinished.touch()
    results = in_parallel([partial(_analyse, batch, reader, corpus.folder) for batch in batches], workers)
    for batch, (documents, failures) in zip(batches, results, strict=True):
        added.failed += failures.values()
        if good := {number: file for number, file in enumerate(batch) if number not in failures}:
            _commit(corpus, language, reading, good, documents, added)
        done += sum(file.size for file in batch)
        progress("Analysing", done / total)
    corpus.unfinished.unlink()
    return added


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


def _batches(files: list[_File], workers: int) -> Iterator[list[_File]]:
    wanted = min(max(sum(file.size for file in files) // (4 * workers), _BATCH[0]), _BATCH[1])
    batch: list[_File] = []
    size = 0
    for file in files:
        if batch and size + file.size > wanted:
            yield batch
            batch, size = [], 0
        batch.append(file)
        size += file.size
    if batch:
        yield batch


@lru_cache(1)
def _language(folder: Path, name: str, version: int) -> Language:
    """A worker keeps its analyser, and what that has learnt of word forms, from batch to batch."""
    return language_for(Wordnet(folder, name))


def _analyse(batch: list[_File], reader: Reader, folder: Path) -> tuple[list[_Document], dict[int, str]]:
    """The documents that it wrote, and a message for each file that failed, by its place in `batch`."""
    language = _language(*reader.wordnet, reader.wordnet[0].stat().st_ino)
    documents: list[_Document] = []
    failures = {}
    owners: list[int] = []
    tape = Tape()
    for number, file in enumerate(batch):
        try:
            for sentence in _sentences(file, reader, language):
                tape.add(sentence)
                owners += [number] * (len(tape.documents) - len(owners))
                if len(tape) >= MAX_SHARD:
                    documents += _flush(tape, owners, batch, folder)
                    tape, owners = Tape(), []
        except SensownikError as error:
            failures[number] = str(error)
    return documents + _flush(tape, owners, batch, folder), failures


def _sentences(file: _File, reader: Reader, language: Language) -> Iterator[Sentence]:
    try:
        for sentences in language.analyse(formats.read(file.path, reader.input_format, reader.encoding)):
            yield from sentences
    except OSError as error:
        raise SensownikError(_message(file.path, error)) from error


def _flush(tape: Tape, owners: list[int], batch: list[_File], folder: Path) -> list[_Document]:
    if not tape:
        return []
    shard = secrets.token_hex(8)
    write_shard(folder / shard, tape)
    documents = []
    for (sentence, first), stop, number in zip(tape.documents, tape.bounds[1:], owners, strict=True):
        own = sentence.document.name.removeprefix(display_name(batch[number].path)).removeprefix("#")
        name = f"{batch[number].name}#{own}" if own else batch[number].name
        documents.append(_Document(number, name, json.dumps(own_metadata(sentence)), shard, first, stop))
    return documents


def _commit(
    corpus: Corpus,
    language: str,
    reading: str,
    files: Mapping[int, _File],
    documents: list[_Document],
    added: Added,
) -> None:
    """A file takes the place of an earlier one at its path, and keeps that one's metadata."""
    with corpus.catalogue.writing() as db:
        db.execute("INSERT INTO corpus SELECT ? WHERE NOT EXISTS (SELECT * FROM corpus)", [language])
        ids = {}
        for number, file in files.items():
            query = "DELETE FROM files WHERE path = ? OR digest = ? RETURNING id, metadata"
            earlier = db.execute(query, [_place(file), file.digest]).fetchall()
            db.executemany("DELETE FROM documents WHERE file = ?", [row[:1] for row in earlier])
            metadata = (json.loads(earlier[0][1]) if earlier else {}) | file.metadata
            row = [_place(file), file.digest, reading, json.dumps(metadata)]
            ids[number] = db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?)", row).lastrowid
            added.replaced += bool(earlier)
            added.new += not earlier
        documents = [document for document in documents if document.file in ids]
        rows = [(ids[file], *rest) for file, *rest in documents]
        db.executemany("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?)", rows)
    added.tokens += sum(document.stop - document.first for document in documents)
