"""A file as parts of about one size. Each has the text on either side of it, for context."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, Protocol

from sensownik.document import Cursor, RawText, Sentence
from sensownik.errors import SensownikError, explained
from sensownik.formats.ccl import ccl_records
from sensownik.formats.conllu import conllu_records
from sensownik.formats.inputs import STANDARD_INPUT, Content, ReadOptions, opening
from sensownik.formats.ukb import ukb_records
from sensownik.sharding import raw
from sensownik.text import Language

MARGIN = 12_000
"""The least characters of context on each side of a cut."""
_BYTES = {"ccl": 16, "conllu": 8, "ukb": 3}  # of a tagged file, at the least, for a character of its text
_DOCUMENT = 30  # characters that take as long as beginning a document


class Record(Protocol):
    """The least of a file that can be read alone."""

    @property
    def size(self) -> int:
        """In characters of text."""
        ...

    @property
    def opens(self) -> bool:
        """It begins a document."""
        ...

    def read(self, cursor: Cursor) -> Iterator[RawText | Sentence]: ...


class _WholeFile(NamedTuple):
    """A small tagged file, which only its worker parses."""

    size: int
    content: tuple[str, str, list[bytes], ReadOptions]
    opens: bool = True

    def read(self, cursor: Cursor) -> Iterator[RawText | Sentence]:
        name, format_, blocks, options = self.content
        return Content(name, format_, iter(blocks), options).items()


class BadInputError(SensownikError):
    """The fault is one file's, so that the others can be done."""


class Cutting(NamedTuple):
    """Nothing else decides where a file is cut, and so no output depends on the number of workers."""

    size: int
    margin: int | None = MARGIN
    """None keeps each document whole."""


@dataclass
class Part:
    file: int
    number: int
    before: Sequence[Record] = ()
    own: Sequence[Record] = ()
    after: Sequence[Record] = ()
    last: bool = True
    share: float = 1
    """How much of the file has been read."""
    error: str = ""
    """Why the file could not be read further."""
    offset: int = 0
    """Where it starts in its document, if that is tagged text and began in another part."""

    @property
    def size(self) -> int:
        return sum(map(_size, self.own))

    def analysed(self, language: Language) -> tuple[list[Sentence], Iterator[list[Sentence]], list[Sentence]]:
        """The sentences before it, its own in batches, and a list that gets the rest once those are read."""
        cursor = Cursor()
        after: list[Sentence] = []

        def analyse(records: Iterable[Record]) -> Iterator[list[Sentence]]:
            try:
                yield from language.analyse(item for record in records for item in record.read(cursor))
            except SensownikError as error:
                raise BadInputError(str(error)) from error

        def own() -> Iterator[list[Sentence]]:
            cursor.offset = self.offset
            yield from analyse(self.own)
            if self.after:
                after.extend(chain.from_iterable(analyse(self.after)))

        return list(chain.from_iterable(analyse(self.before))) if self.before else [], own(), after


def _size(record: Record) -> int:
    return record.size + _DOCUMENT * record.opens


def parts_of(
    file: int, path: str, options: ReadOptions, cutting: Cutting, language: Language
) -> Iterator[Part]:
    """At least one. The last has an `error` if the file cannot be read to its end."""
    number = 0
    try:
        with opening(path, options) as content:
            length = os.path.getsize(path) if content.file and path != STANDARD_INPUT else 0  # noqa: PTH202
            records = _records(content, cutting, language)
            for before, own, after, last in _runs(records, cutting, content.name):
                share = content.file.tell() / length if content.file and length else 0
                yield Part(file, number, before, own, after, last, 1 if last else share)
                number += 1
    except (SensownikError, OSError) as error:
        yield Part(file, number, error=explained(error))


def _records(content: Content, cutting: Cutting, language: Language) -> Iterator[Record]:
    if content.format not in _BYTES:
        for item in content.items():
            assert isinstance(item, RawText)
            whole = None if cutting.margin is None else cutting.size
            yield from raw.raw_records(item, language.dot_ends, whole, min(MARGIN, cutting.size))
        return
    held, size = [], 0
    for block in content.blocks:
        held.append(block)
        size += len(block) // _BYTES[content.format]
        if size > cutting.size:
            break
    else:
        yield _WholeFile(size, (content.name, content.format, held, content.options))
        return
    content = content._replace(blocks=chain(held, content.blocks))
    if content.format == "ccl":
        records = ccl_records(content.blocks, content.name, content.options.pin_labels)
        yield from (record.packed() for record in records)
    else:
        yield from (conllu_records if content.format == "conllu" else ukb_records)(
            content.text(), content.name
        )


def _runs(
    records: Iterable[Record], cutting: Cutting, name: str
) -> Iterator[tuple[list[Record], list[Record], list[Record], bool]]:
    """A part ends with a document, unless that runs on for a margin after the part is full."""
    before: list[Record] = []
    own: list[Record] = []
    after: list[Record] = []
    size = beyond = 0
    for record in records:
        if size >= cutting.size and record.opens:
            yield before, own + after, [], False
            before, own, after, size, beyond = [], [], [], 0, 0
        elif cutting.margin is not None and beyond >= cutting.margin:
            yield before, own, after, False
            before, own, after, size, beyond = _ending(before + own, cutting.margin), [*after], [], beyond, 0
        if size < cutting.size:
            own.append(record)
            size += _size(record)
        else:
            after.append(record)
            beyond += record.size
            if cutting.margin is None and beyond > raw.MAX_HELD:
                raise raw.too_long(name)
    yield before, own + after, [], True


def _ending(records: list[Record], margin: int) -> list[Record]:
    first, size = len(records), 0
    while first and size < margin and not (first < len(records) and records[first].opens):
        first -= 1
        size += records[first].size
    return records[first:]
