"""Reading files as blocks or lines, and replacing them only on success."""

import bz2
import codecs
import gzip
import hashlib
import io
import lzma
import os
import re
import secrets
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, cast

from sensownik.errors import SensownikError
from sensownik.misreading import misread_letter

File = str | os.PathLike[str]
Files = File | Iterable[File]

BLOCK = 1 << 16
MAX_LINE = 10_000_000  # characters
MAX_WHOLE = 500_000_000  # bytes, unpacked, of a file whose content is all held in memory
LINE_END = re.compile(r"\r*\n|\r+")
COMPRESSORS = {".gz": gzip, ".bz2": bz2, ".xz": lzma}


def as_paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, str | os.PathLike) else list(map(Path, files))


def plain_name(path: Path) -> Path:
    """`path` less its compression suffix."""
    return path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def stamp_of(path: Path) -> tuple[int, ...]:
    """What changes when a file is written or replaced, or a folder's entries are. Empty if it is absent."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return ()
    return status.st_ino, status.st_mtime_ns, status.st_size


def read_blocks(stream: IO[bytes], name: str) -> Iterator[bytes]:
    """The content of `stream`, decompressed if `name` ends in .gz, .bz2 or .xz."""
    if module := COMPRESSORS.get(Path(name).suffix.lower()):
        stream = module.open(stream)
    try:
        while block := stream.read(BLOCK):
            yield block
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise SensownikError(
            f"{name}: the file is damaged or cut short ({error}). Copy or download it again."
        ) from error


def limited(blocks: Iterable[bytes], name: str, remedy: str, limit: int | None = None) -> Iterator[bytes]:
    size, limit = 0, limit or MAX_WHOLE
    for block in blocks:
        size += len(block)
        if size > limit:
            raise past_limit(name, limit, remedy)
        yield block


def past_limit(name: str, limit: int, remedy: str) -> SensownikError:
    return SensownikError(f"{name}: unpacked, it is past the limit of {limit // 10**6:,} MB. {remedy}")


def decode(blocks: Iterable[bytes], name: str, encoding: str = "utf-8", remedy: str = "") -> Iterator[str]:
    """`blocks` as text, with line ends as they are and without a leading byte order mark."""
    remedy = remedy or "Save it as UTF-8."
    line = 1
    try:
        for number, text in enumerate(codecs.iterdecode(blocks, encoding)):
            if "\0" in text:
                line += text.count("\n", 0, text.index("\0"))
                raise SensownikError(f"{name}, line {line}: a NUL byte, so it is binary or UTF-16. {remedy}")
            if misread := misread_letter(text, encoding):
                line += text.count("\n", 0, misread.start)
                raise SensownikError(
                    f"{name}, line {line}: this is not {encoding} text. "
                    f"It looks like {misread.encoding}. {remedy}"
                )
            line += text.count("\n")
            yield text if number else text.removeprefix("\ufeff")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            line += error.object.count(b"\n", 0, error.start)
        raise SensownikError(f"{name}, line {line}: this is not {encoding} text. {remedy}") from error


def glimpse(head: bytes, encoding: str = "utf-8") -> str:
    """The start of a file as text that shows its format, even if `encoding` is not its own."""
    return head.decode(encoding, "ignore").replace("\0", "").removeprefix("\ufeff")


def lines(pieces: Iterable[str], name: str, number: int = 1) -> Iterator[tuple[int, str]]:
    """The lines of what `decode` gives, counted from `number`, and last an empty one."""
    rest = ""
    for piece in chain(pieces, ["\n\n"]):
        text = rest + piece
        whole = text.rstrip("\r")  # the next piece may begin with the \n of this line end
        *found, rest = LINE_END.split(whole) if "\r" in whole else whole.split("\n")
        if "\ufeff" in whole:  # files joined with cat
            found = [line.removeprefix("\ufeff") for line in found]
        yield from enumerate(found, number)
        rest, number = rest + text[len(whole) :], number + len(found)
        if len(rest) > MAX_LINE:
            raise SensownikError(
                f"{name}, line {number}: a line is past the limit of {MAX_LINE:,} characters. "
                "Check that this is the right file."
            )


def file_blocks(path: Path, limit: int | None = None) -> Iterator[bytes]:
    with path.open("rb") as stream:
        yield from limited(read_blocks(stream, str(path)), str(path), "Split it into several.", limit)


def file_lines(path: Path) -> Iterator[tuple[int, str]]:
    return lines(decode(file_blocks(path), str(path)), str(path))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A stream that becomes `path` if the block ends without an error, compressed as its suffix says."""
    if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
        with path.open("wb") as device:
            yield device
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:40]}.{secrets.token_hex(4)}.part")
    try:
        with naming(path, draft):
            with draft.open("xb", BLOCK) as file:
                if target.exists():
                    shutil.copymode(target, draft)
                with _compressing(file, path.suffix.lower()) as stream:
                    yield stream
                make_durable(file)
            draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming(path: Path, draft: Path | None = None) -> Iterator[None]:
    """An error that names no file, as that of a full disk, or names `draft`, comes to name `path`."""
    try:
        yield
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise


def make_durable(file: IO[bytes]) -> None:
    file.flush()
    os.fsync(file.fileno())


def compressed(content: bytes, suffix: str) -> bytes:
    """As `suffix` says. Compressed pieces that are laid end to end read as one."""
    if suffix not in COMPRESSORS:
        return content
    file = io.BytesIO()
    with _compressing(file, suffix) as stream:
        stream.write(content)
    return file.getvalue()


@contextmanager
def _compressing(file: IO[bytes], suffix: str) -> Iterator[IO[bytes]]:
    if suffix == ".gz":  # no name or time in the header: the same input gives the same bytes
        with gzip.GzipFile("", "wb", 4, file, mtime=0) as stream:
            yield cast(IO[bytes], stream)
    elif suffix in COMPRESSORS:
        with COMPRESSORS[suffix].open(file, "wb") as stream:
            yield cast(IO[bytes], stream)
    else:
        yield file
