"""Opens a wordnet's files, zipped or not, and hands each to the reader of its format."""

import codecs
import os
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

from sensownik.errors import SensownikError
from sensownik.files import glimpse, limited, past_limit, plain_name, read_blocks
from sensownik.progress import Progress
from sensownik.wordnet import edges, lmf, princeton, sumo
from sensownik.wordnet.base import add_base
from sensownik.wordnet.draft import Draft
from sensownik.wordnet.gwa import language_code
from sensownik.wordnet.omwtab import read_omw_tab
from sensownik.wordnet.plwnsql import read_plwnsql
from sensownik.wordnet.plwnxml import read_plwnxml
from sensownik.wordnet.tomlsource import read_toml
from sensownik.wordnet.ukbdict import read_ukb_dictionary

PACKAGED = {"starter": Path(__file__).with_name("starter.toml")}
MAX_SOURCE = 10_000_000_000  # bytes, unpacked
_TOO_LARGE = "Check that this is the right file."

Reader = Callable[[Iterable[bytes], str], Draft]
_READERS: dict[str, Reader] = {
    ".xml": read_plwnxml,
    ".sql": read_plwnsql,
    ".toml": read_toml,
    ".tab": read_omw_tab,
}
_SIGNS: dict[bytes, Reader] = {
    rb"<array-list": read_plwnxml,
    rb"CREATE TABLE": read_plwnsql,
    rb"\[synsets\.": read_toml,
    rb"(?m)^[0-9]{8}-[nvars]\t(?:\w+:)?lemma\t": read_omw_tab,
    rb"\A\s*\S++(?:[ \t]++\S+(?:-[nvars]|:[0-9.]+))++[ \t]*+(?:[\r\n]|\Z)": read_ukb_dictionary,
}
_FORMATS = (
    "plWordNet's XML or MySQL dump, WN-LMF, a folder of Princeton's database files, an OMW tab file, "
    "a UKB dictionary or a TOML wordnet"
)


class Extras(NamedTuple):
    """What a wordnet is compiled from, besides its source."""

    base: Path | None = None
    edges: Sequence[Path] = ()
    sumo: Sequence[Path] = ()
    sumo_mapping: Sequence[Path] = ()
    language: str | None = None

    def check(self) -> None:
        """Refuses what would otherwise fail only after minutes of downloading and reading."""
        for path in filter(None, (self.base, *self.edges, *self.sumo, *self.sumo_mapping)):
            if not os.path.exists(path):  # noqa: PTH110 - unlike Path's, it accepts a name that is too long
                raise SensownikError(f"{path}: there is no such file. Check the path.")
        if self.sumo and not self.sumo_mapping:
            raise SensownikError(
                "SUMO needs the mapping from this wordnet's synsets. Add --sumo-mapping FILE."
            )
        if self.language is not None:
            language_code(self.language)


def read_wordnet(path: Path, extras: Extras, progress: Progress) -> Draft:
    language = language_code(extras.language) if extras.language else ""
    draft = read_source(path, progress, language)
    draft.info["language"] = language or draft.info["language"]
    if not draft.units:
        raise SensownikError(f"{path}: no synset in it holds a word. Check that it is a whole wordnet.")
    if extras.base:
        own_graph = draft.bare and bool(extras.edges)
        add_base(draft, read_source(extras.base, progress), str(extras.base), relations=not own_graph)
    elif draft.needs_base and not extras.edges:
        raise SensownikError(f"{path} has words and no relations. Name WordNet 3.0's folder with --base.")
    elif draft.bare and not extras.edges:
        raise SensownikError(f"{path} is a UKB dictionary. Name its graph, in text form, with --edges.")
    draft.bare |= draft.needs_base and not extras.base
    for add, paths in (
        (edges.add_edges, extras.edges),
        (sumo.add_ontology, extras.sumo),
        (sumo.add_mapping, extras.sumo_mapping),
    ):
        for each in paths:
            progress(f"Reading {each.name}", None)
            add(draft, each)
    if not (draft.synset_relations or draft.unit_relations):
        draft.remarks.append("It has no relations, so PageRank cannot choose. Add --base or --edges.")
    return draft


def read_source(path: Path, progress: Progress, language: str = "") -> Draft:
    if path.is_dir():
        for folder in (path, path / "dict"):
            if (folder / princeton.MARK).is_file():
                return princeton.read_princeton(folder, progress)
        raise SensownikError(f"{path}: the folder has no {princeton.MARK}. Name the wordnet's file in it.")
    size = path.stat().st_size
    with path.open("rb") as file:

        def read(stream: IO[bytes], name: str) -> Draft:
            def blocks() -> Iterator[bytes]:
                for block in limited(read_blocks(stream, name), name, _TOO_LARGE, MAX_SOURCE):
                    progress(f"Reading {path.name}", file.tell() / size)
                    yield block

            source = blocks()
            head = next(source, b"")
            return _reader(name, head, language)(chain([head], source), name)

        zipped = file.read(4) == b"PK\3\4"
        file.seek(0)
        if not zipped:
            return read(file, str(path))
        try:
            with zipfile.ZipFile(file) as archive:
                if sum(each.file_size for each in archive.infolist()) > MAX_SOURCE:
                    raise past_limit(str(path), MAX_SOURCE, _TOO_LARGE)
                for member in archive.namelist():
                    if Path(member).name == princeton.MARK:
                        inside = zipfile.Path(archive, member.removesuffix(princeton.MARK))
                        return princeton.read_princeton(inside, progress)
                member = _wordnet_member(archive, path)
                return read(archive.open(member), f"{path}/{member}")
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise SensownikError(f"{path}: the zip cannot be read ({error}). Download it again.") from error


def _reader(name: str, head: bytes, language: str) -> Reader:
    if head[257:262] == b"ustar":
        raise SensownikError(f"{name} is a tar archive. Unpack it, and name the wordnet's file or folder.")
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) and "<array-list" not in glimpse(head):
        raise SensownikError(f"{name}: this is UTF-16. Save it as UTF-8.")
    head = glimpse(head).encode()
    if lmf.ROOT in head:
        return partial(lmf.read_lmf, language=language)
    by_content = next((reader for sign, reader in _SIGNS.items() if re.search(sign, head)), None)
    if reader := _READERS.get(plain_name(Path(name)).suffix.lower()):
        return reader
    if any(map(edges.UKB_LINE.match, head.decode().splitlines()[:20])):
        raise SensownikError(f"{name} is a UKB graph. Add its dictionary, and name the graph with --edges.")
    if by_content:
        return by_content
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
