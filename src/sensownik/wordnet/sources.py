"""Opens a wordnet file, zipped or not, and hands it to the reader of its format."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

from sensownik.errors import SensownikError
from sensownik.files import plain_name, read_blocks
from sensownik.progress import Progress
from sensownik.wordnet.draft import Draft
from sensownik.wordnet.plwnsql import read_plwnsql
from sensownik.wordnet.plwnxml import read_plwnxml
from sensownik.wordnet.tomlsource import read_toml

PACKAGED = {"starter": Path(__file__).with_name("starter.toml")}

Reader = Callable[[Iterable[bytes], str], Draft]
_READERS: dict[str, Reader] = {".xml": read_plwnxml, ".sql": read_plwnsql, ".toml": read_toml}
_SIGNS = {b"<array-list": read_plwnxml, b"CREATE TABLE": read_plwnsql, b"[synsets.": read_toml}
_FORMATS = "plWordNet's XML (.xml), its MySQL dump (.sql) or a TOML wordnet, plain, compressed or zipped"


def read_source(path: Path, progress: Progress) -> Draft:
    size = path.stat().st_size
    with path.open("rb") as file:

        def read(stream: IO[bytes], name: str) -> Draft:
            def blocks() -> Iterator[bytes]:
                for block in read_blocks(stream, name):
                    progress(f"Reading {path.name}", file.tell() / size)
                    yield block

            source = blocks()
            head = next(source, b"")
            return _reader(name, head)(chain([head], source), name)

        zipped = file.read(4) == b"PK\3\4"
        file.seek(0)
        if not zipped:
            return read(file, str(path))
        try:
            with zipfile.ZipFile(file) as archive:
                member = _wordnet_member(archive, path)
                return read(archive.open(member), f"{path}/{member}")
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise SensownikError(f"{path}: the zip cannot be read ({error}). Download it again.") from error


def _reader(name: str, head: bytes) -> Reader:
    by_content = next((reader for sign, reader in _SIGNS.items() if sign in head), None)
    if reader := _READERS.get(plain_name(Path(name)).suffix.lower(), by_content):
        return reader
    raise SensownikError(f"{name}: this is no wordnet format that Sensownik reads. Use {_FORMATS}.")


def _wordnet_member(archive: zipfile.ZipFile, path: Path) -> str:
    """The largest file that may be the wordnet. XML releases also carry it in VisDic's format."""
    members = [
        member
        for member in archive.infolist()
        if not member.is_dir()
        and "visdi" not in member.filename.lower()
        and "__MACOSX" not in member.filename
    ]
    if not members:
        raise SensownikError(f"{path}: the zip holds no wordnet. It should hold {_FORMATS}.")
    return max(
        members,
        key=lambda member: (plain_name(Path(member.filename)).suffix.lower() in _READERS, member.file_size),
    ).filename
