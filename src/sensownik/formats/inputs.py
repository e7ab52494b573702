"""Finds the files that a user names, and reads each in its format."""

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from sensownik.document import Document, RawText, Sentence
from sensownik.errors import SensownikError
from sensownik.files import decode, glimpse, limited, plain_name, read_blocks
from sensownik.formats.ccl import read_ccl
from sensownik.formats.conllu import read_conllu
from sensownik.formats.rows import (
    PARQUET_MAGIC,
    Columns,
    is_own_output,
    read_jsonl,
    read_parquet,
)
from sensownik.formats.ukb import read_ukb

INPUT_FORMATS = ("text", "ccl", "conllu", "jsonl", "parquet", "ukb")
STANDARD_INPUT = "-"

_ROWS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".parquet": "parquet", ".pq": "parquet"}
_SUFFIXES = {".xml": "ccl", ".ccl": "ccl", ".conllu": "conllu", ".conll": "conllu", ".ctx": "ukb", **_ROWS}
_IN_FOLDERS = {*_SUFFIXES, ".txt", ".text", ".md", ""}
_CCL = re.compile(r"\s*<(?:\?xml|!DOCTYPE chunkList|chunkList)", re.ASCII)
_CONLLU = re.compile(r"(?:\s*+#[^\n]*+\n)*+\s*+[01][-.0-9]*(?:\t[^\t\n]*+){9}", re.ASCII)
_JSONL = re.compile(r'\s*+\{\s*+"[^"\n]*+"\s*+:')
_UKB = re.compile(r"\s*+[^\r\n]++\s++[^\s#]++#[^\s#]*+#[^\s#]*+#[0-4](?:[\s#]|\Z)", re.ASCII)
ENCODING_REMEDY = "Name its encoding, as in --encoding cp1250, iso-8859-2 or utf-16, or save it as UTF-8."


class InputFile(NamedTuple):
    path: str
    """A path, or `-` for standard input."""
    relative: Path
    """Its place under the folder that the user named, or else its bare name."""


def find_inputs(
    paths: Iterable[str | os.PathLike[str]], remedy: str = "To tag a phrase, use --text."
) -> tuple[list[InputFile], list[Path]]:
    """The files to read, in order, and the files in folders that were passed over."""
    found, skipped = [], []
    for path in (os.fspath(each) for each in paths):
        if path == STANDARD_INPUT:
            found.append(InputFile(path, Path("stdin")))
        elif os.path.isdir(path):  # noqa: PTH112 - unlike Path's, it accepts a name that is too long
            files = walk(Path(path))
            usable = list(filter(_is_document, files))
            if not usable:
                raise SensownikError(
                    f"{path}: the folder has no .txt, .xml, .ccl, .conllu, .jsonl or .parquet file to read. "
                    "Name its files."
                )
            found += [InputFile(str(file), file.relative_to(path)) for file in usable]
            skipped += sorted(set(files) - set(usable))
        elif os.path.exists(path):  # noqa: PTH110
            found.append(InputFile(path, Path(Path(path).name)))
        else:
            raise SensownikError(f"{path}: there is no such file or folder. {remedy}")
    return found, skipped


def _is_document(path: Path) -> bool:
    """KPWr keeps each document's relations beside it, in a .rel.xml file."""
    plain = plain_name(path)
    if plain.suffix.lower() in _ROWS:
        return not is_own_output(path)
    return plain.suffix.lower() in _IN_FOLDERS and not plain.name.endswith(".rel.xml")


def walk(folder: Path) -> list[Path]:
    files = []
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir() and not path.is_symlink():
            files += walk(path)
        elif not path.is_dir():
            files.append(path)
    return files


def display_name(path: str) -> str:
    """A path as text that can be stored and printed, whatever bytes it has."""
    return os.fsencode(path).decode(errors="replace")


@dataclass(frozen=True)
class ReadOptions:
    """Without `input_format`, the content decides, and then the suffix. CCL declares its own encoding.

    With `pin_labels`, the senses of a gold CCL corpus count as pins.
    """

    input_format: str | None = None
    encoding: str = "utf-8"
    pin_labels: bool = False
    columns: Columns = Columns()  # noqa: RUF009

    def __post_init__(self) -> None:
        if self.input_format not in (None, *INPUT_FORMATS):
            raise SensownikError(
                f"There is no input format {self.input_format!r}. Use {', '.join(INPUT_FORMATS)}."
            )
        check_encoding(self.encoding)


def check_encoding(encoding: str) -> None:
    try:
        b"text".decode(encoding, "ignore")
    except (LookupError, ValueError) as error:
        raise SensownikError(
            f"There is no encoding {encoding!r}. Try cp1250, iso-8859-2 or utf-16."
        ) from error


class Content(NamedTuple):
    """An open input. `file` is the file itself, if that can be read in any order."""

    name: str
    format: str
    blocks: Iterator[bytes]
    options: ReadOptions
    file: IO[bytes] | None = None

    @staticmethod
    def of(
        rest: Iterator[bytes], name: str, options: ReadOptions, file: IO[bytes] | None = None
    ) -> "Content":
        head = next(rest, b"")
        format_ = (options.input_format or guess_format(name, head, options.encoding)) if head else "text"
        return Content(name, format_, chain([head], rest), options, file)

    def text(self) -> Iterator[str]:
        return decode(self.blocks, self.name, self.options.encoding, ENCODING_REMEDY)

    def items(self) -> Iterator[RawText | Sentence]:
        """Raw documents, or sentences if it is tagged. Read each item before asking for the next."""
        if self.format == "ccl":
            yield from read_ccl(self.blocks, self.name, self.options.pin_labels)
        elif self.format == "parquet":
            seekable = self.file if self.file and plain_name(Path(self.name)) == Path(self.name) else None
            file = seekable or io.BytesIO(b"".join(limited(self.blocks, self.name, "Unpack it into a file.")))
            yield from read_parquet(file, self.name, self.options.columns)
        elif self.format == "jsonl":
            yield from read_jsonl(self.text(), self.name, self.options.columns)
        elif self.format == "text":
            yield RawText(Document(self.name), self.text())
        else:
            yield from (read_conllu if self.format == "conllu" else read_ukb)(self.text(), self.name)


@contextmanager
def opening(path: str, options: ReadOptions) -> Iterator[Content]:
    name = "stdin" if path == STANDARD_INPUT else display_name(path)
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb") as stream:
        yield Content.of(read_blocks(stream, name), name, options, stream if stream.seekable() else None)


def read(path: str, options: ReadOptions | None = None) -> Iterator[RawText | Sentence]:
    with opening(path, options or ReadOptions()) as content:
        yield from content.items()


def guess_format(name: str, head: bytes, encoding: str) -> str:
    if head.startswith(PARQUET_MAGIC) and not head[4:5].decode("latin-1").isprintable():
        return "parquet"
    start = glimpse(head, encoding)
    for format_, sign in (("ccl", _CCL), ("conllu", _CONLLU), ("jsonl", _JSONL), ("ukb", _UKB)):
        if sign.match(start):
            return format_
    return (_SUFFIXES | {".json": "jsonl"}).get(plain_name(Path(name)).suffix.lower(), "text")
