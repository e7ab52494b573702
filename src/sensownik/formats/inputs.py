"""Finds the files that a user names, and reads each in its format."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sensownik.document import Document, RawText, Sentence
from sensownik.errors import SensownikError
from sensownik.files import decode, plain_name, read_blocks
from sensownik.formats.ccl import read_ccl
from sensownik.formats.conllu import read_conllu
from sensownik.formats.ukb import read_ukb

INPUT_FORMATS = ("text", "ccl", "conllu", "ukb")
STANDARD_INPUT = "-"

_SUFFIXES = {".xml": "ccl", ".ccl": "ccl", ".conllu": "conllu", ".conll": "conllu", ".ctx": "ukb"}
_IN_FOLDERS = {*_SUFFIXES, ".txt", ".text", ".md", ""}
_CCL = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml|!DOCTYPE chunkList|chunkList)")
_CONLLU = re.compile(rb"(?:\xef\xbb\xbf)?(?:\s*+#[^\n]*+\n)*+\s*+[01][-.0-9]*(?:\t[^\t\n]*+){9}")
_UKB = re.compile(rb"(?:\xef\xbb\xbf)?\s*+[^\r\n]++\s++[^\s#]++#[^\s#]*+#[^\s#]*+#[0-4](?:[\s#]|\Z)")
ENCODING_REMEDY = "Name its encoding, as in --encoding cp1250, iso-8859-2 or utf-16, or save it as UTF-8."


class InputFile(NamedTuple):
    path: str
    """A path, or `-` for standard input."""
    relative: Path
    """Its place under the folder that the user named, or else its bare name."""


def find_inputs(
    paths: Iterable[str | os.PathLike[str]], remedy: str = "To tag a phrase, use --text."
) -> tuple[list[InputFile], list[Path]]:
    """The files to read, in order, and the files in folders that were passed over for their suffix."""
    found, skipped = [], []
    for path in (os.fspath(each) for each in paths):
        if path == STANDARD_INPUT:
            found.append(InputFile(path, Path("stdin")))
        elif Path(path).is_dir():
            files = walk(Path(path))
            usable = [file for file in files if _is_document(plain_name(file))]
            if not usable:
                raise SensownikError(
                    f"{path}: the folder has no .txt, .xml, .ccl or .conllu file. Name its files."
                )
            found += [InputFile(str(file), file.relative_to(path)) for file in usable]
            skipped += sorted(set(files) - set(usable))
        elif os.path.exists(path):  # noqa: PTH110 - unlike Path's, it accepts a name that is too long
            found.append(InputFile(path, Path(Path(path).name)))
        else:
            raise SensownikError(f"{path}: there is no such file or folder. {remedy}")
    return found, skipped


def _is_document(path: Path) -> bool:
    """KPWr keeps each document's relations beside it, in a .rel.xml file."""
    return path.suffix.lower() in _IN_FOLDERS and not path.name.endswith(".rel.xml")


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


def check_options(input_format: str | None, encoding: str) -> None:
    if input_format not in (None, *INPUT_FORMATS):
        raise SensownikError(f"There is no input format {input_format!r}. Use {', '.join(INPUT_FORMATS)}.")
    try:
        b"text".decode(encoding, "ignore")
    except LookupError as error:
        raise SensownikError(
            f"There is no encoding {encoding!r}. Try cp1250, iso-8859-2 or utf-16."
        ) from error


def read(
    path: str, input_format: str | None = None, encoding: str = "utf-8", pin_labels: bool = False
) -> Iterator[RawText | Sentence]:
    """One file: its raw text, or its sentences if it is tagged. Read each item before asking for the next.

    Without `input_format`, the content decides, and then the suffix. CCL declares its own encoding.
    With `pin_labels`, the senses of a gold CCL corpus count as pins.
    """
    check_options(input_format, encoding)
    name = "stdin" if path == STANDARD_INPUT else display_name(path)
    with nullcontext(sys.stdin.buffer) if path == STANDARD_INPUT else Path(path).open("rb") as stream:
        yield from read_content(read_blocks(stream, name), name, input_format, encoding, pin_labels)


def read_content(
    rest: Iterator[bytes], name: str, input_format: str | None, encoding: str, pin_labels: bool = False
) -> Iterator[RawText | Sentence]:
    """The same, from the blocks of a file's content."""
    head = next(rest, b"")
    blocks = chain([head], rest)
    input_format = input_format or guess_format(name, head)
    if input_format == "ccl" and head:
        yield from read_ccl(blocks, name, pin_labels)
    elif reader := {"conllu": read_conllu, "ukb": read_ukb}.get(input_format):
        yield from reader(decode(blocks, name, encoding, ENCODING_REMEDY), name)
    else:
        yield RawText(Document(name), decode(blocks, name, encoding, ENCODING_REMEDY))


def guess_format(name: str, head: bytes) -> str:
    if _CCL.match(head):
        return "ccl"
    if _CONLLU.match(head):
        return "conllu"
    if _UKB.match(head):
        return "ukb"
    return _SUFFIXES.get(plain_name(Path(name)).suffix.lower(), "text")
