"""Princeton WordNet's database files, as the wndb and senseidx manual pages describe them."""

import re
from collections.abc import Callable
from importlib.resources.abc import Traversable
from typing import NamedTuple

from sensownik.errors import SensownikError
from sensownik.files import decode, limited, lines, read_blocks
from sensownik.progress import Progress
from sensownik.wordnet.draft import Draft, Synset, Unit
from sensownik.wordnet.gwa import offset_id, relation_type
from sensownik.wordnet.store import Notes, split_gloss

MARK = "data.noun"
"""A folder with this file is a Princeton database."""

_FILES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_POINTERS = {
    "!": "antonym", "@": "hypernym", "@i": "instance_hypernym", "~": "hyponym", "~i": "instance_hyponym",
    "#m": "holo_member", "#s": "holo_substance", "#p": "holo_part", "%m": "mero_member",
    "%s": "mero_substance", "%p": "mero_part", "=": "attribute", "+": "derivation", ";c": "domain_topic",
    "-c": "has_domain_topic", ";r": "domain_region", "-r": "has_domain_region", ";u": "exemplifies",
    "-u": "is_exemplified_by", "*": "entails", ">": "causes", "^": "also", "$": "similar", "&": "similar",
    "<": "participle", "\\": "pertainym",
}  # fmt: skip
_POSITION = re.compile(r"\((?:a|p|ip)\)$")  # where an adjective may stand
_VERSION = re.compile(r"WordNet ([0-9.]+) Copyright")


class _Record(NamedTuple):
    """One line of a data file."""

    pos: str
    type: int
    """1 to 4 for the parts of speech, and 5 for a satellite adjective."""
    lexfile: int
    words: list[tuple[str, int]]
    pointers: list[tuple[str, str, int, int]]
    """The relation, its target, and the words at both ends, from 1. Zero stands for the whole synset."""
    notes: Notes


def read_princeton(folder: Traversable, progress: Progress) -> Draft:
    draft = Draft({"language": "en", "title": "Princeton WordNet"})
    records: dict[str, _Record] = {}
    numbers: dict[tuple[str, str], int] = {}
    counts: dict[str, int] = {}
    lexfiles: dict[int, str] = {}

    def each_line(name: str, read: Callable[[str], object]) -> None:
        progress(f"Reading {folder.name}", None)
        with (folder / name).open("rb") as stream:
            where = str(folder / name)
            blocks = limited(read_blocks(stream, name), where, "Check that this is the right file.")
            for number, line in lines(decode(blocks, where), where):
                try:
                    if not line.startswith(" ") and line.strip():
                        read(line)
                    elif version := _VERSION.search(line):
                        draft.info["version"] = version[1]
                except (ValueError, IndexError) as error:
                    raise SensownikError(
                        f"{where}, line {number}: this is no line of a WordNet database. "
                        "The file may be cut short. Download it again."
                    ) from error

    for pos, name in _FILES.items():
        for needed in (f"data.{name}", f"index.{name}"):
            if not (folder / needed).is_file():
                raise SensownikError(f"{folder}: {needed} is missing. Name WordNet's whole dict folder.")
        each_line(f"data.{name}", lambda line: records.update([_record(line)]))
        each_line(f"index.{name}", lambda line, pos=pos: numbers.update(_numbers(line, pos)))  # type: ignore[misc]
    if counted := [name for name in ("index.sense", "cntlist.rev") if (folder / name).is_file()]:
        each_line(counted[0], lambda line: counts.update({line.split()[0]: int(line.split()[-1])}))
    if (folder / "lexnames").is_file():
        each_line("lexnames", lambda line: lexfiles.update({int(line.split()[0]): line.split()[1]}))
    if lost := {synset for _, synset in numbers} - records.keys():
        raise SensownikError(
            f"{folder}: the index files name {len(lost):,} synset(s) that the data files lack, such as "
            f"{min(lost)}. A file is cut short, or from another version. Download them again."
        )

    keys = {id_: _sense_keys(record, records) for id_, record in records.items()}
    for id_, record in records.items():
        draft.synsets[id_] = Synset(notes=record.notes)
        domain = lexfiles.get(record.lexfile, str(record.lexfile))
        for key, (word, _) in zip(keys[id_], record.words, strict=True):
            if key not in draft.units:
                number = numbers.get((word.lower(), id_), 1)
                lemma = word.replace("_", " ")
                draft.units[key] = Unit(lemma, record.pos, number, False, domain, counts.get(key, 0))
                draft.members.append((id_, key))
        for relation, target, here, there in record.pointers:
            if 0 < here <= len(keys[id_]) and 0 < there <= len(keys.get(target, ())):
                draft.unit_relations.append((keys[id_][here - 1], keys[target][there - 1], relation))
            else:
                draft.synset_relations.append((id_, target, relation))
    draft.relation_types = {name: relation_type(name) for name in _POINTERS.values()}
    return draft


def _record(line: str) -> tuple[str, _Record]:
    head, gloss = line.split("|", 1)
    offset, lexfile, type_, count, *rest = head.split()
    end = 2 * int(count, 16)
    words = [(_POSITION.sub("", rest[at]), int(rest[at + 1], 16)) for at in range(0, end, 2)]
    pointers = [
        (
            _POINTERS.get(rest[at], rest[at]),
            offset_id(rest[at + 1], rest[at + 2]),
            *divmod(int(rest[at + 3], 16), 256),
        )
        for at in range(end + 1, end + 1 + 4 * int(rest[end]), 4)
    ]
    id_ = offset_id(offset, type_)
    return id_, _Record(id_[-1], 1 + "nvars".index(type_), int(lexfile), words, pointers, split_gloss(gloss))


def _numbers(line: str, pos: str) -> dict[tuple[str, str], int]:
    """An index line ends with the lemma's synsets, in the order of their sense numbers."""
    lemma, _, count, *rest = line.split()
    return {(lemma, offset_id(offset, pos)): number for number, offset in enumerate(rest[-int(count) :], 1)}


def _sense_keys(record: _Record, records: dict[str, _Record]) -> list[str]:
    """Words of a synset that differ only in letter case are one sense."""
    head = ":"
    if record.type == 5:
        for relation, target, _, _ in record.pointers:
            if relation == "similar" and target in records and records[target].words:
                head = "{}:{:02d}".format(*records[target].words[0]).lower()
    first = {word.lower(): lex_id for word, lex_id in reversed(record.words)}
    words = (word.lower() for word, _ in record.words)
    return [f"{word}%{record.type}:{record.lexfile:02d}:{first[word]:02d}:{head}" for word in words]
