"""A compiled wordnet: immutable, memory-mapped columns. docs/wordnets.md describes the layout."""

import json
import re
import shutil
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from filelock import FileLock

from sensownik.arrays import Array, ArrayFolder, Strings, pointers, save_arrays
from sensownik.errors import SensownikError

FORMAT_VERSION = 1
METADATA = "wordnet.json"
POS_NAMES = {"n": "noun", "v": "verb", "a": "adjective", "r": "adverb"}
PARTS_OF_SPEECH = tuple(POS_NAMES)


def entry_key(lemma: str, pos: str) -> str:
    """An entry is a lemma in one part of speech, with its candidate senses."""
    return f"{lemma}\t{pos}"


def fold(lemma: str, language: str) -> str:
    """English wordnets number the senses of *English* and *english* together."""
    return lemma.lower() if language == "en" else lemma


class Notes(NamedTuple):
    """What a wordnet says in words about a unit or a synset."""

    gloss: str = ""
    examples: tuple[str, ...] = ()
    register: str = ""
    url: str = ""


def split_gloss(text: str) -> Notes:
    """A Princeton gloss is a definition, then its examples in quotes."""
    definition, *rest = re.split(r'[;:]\s*(?=")', text.strip(), maxsplit=1)
    return Notes(definition, tuple(each.strip() for each in re.findall(r'"([^"]+)"?', "".join(rest))))


class RelationType(NamedTuple):
    id: str
    name: str
    role: str = ""
    """What the target is to the source: hypernym, hyponym, translation, broader translation, or nothing."""
    shortcut: str = ""
    parent: str = ""
    reverse: str = ""


@dataclass(frozen=True, slots=True, repr=False)
class Sense:
    """A lexical unit. It prints as its name, which is unique only with `pos` and `wordnet`."""

    name: str
    """The lemma and the sense number, such as `zamek-2`."""
    lemma: str
    pos: str
    number: int
    id: str
    synset: str
    domain: str
    wordnet: str
    row: int = field(compare=False)
    """Its place in this store's unit columns."""
    concepts: tuple[str, ...] = field(default=(), compare=False)
    """The SUMO concepts that its synset is mapped to, the closest first."""
    definition: str = field(default="", compare=False)
    """What the user wrote of a sense of their own."""

    @property
    def is_own(self) -> bool:
        """The user named it, and no wordnet has it."""
        return self.row < 0

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Sense({self.name!r})"


class Wordnet:
    """The store in `folder`, known to users as `name`."""

    def __init__(self, folder: Path, name: str) -> None:
        self.folder, self.name = folder, name
        remedy = f"Rebuild it with: sensownik wordnet add SOURCE --name {name} --replace"
        try:
            metadata = json.loads((folder / METADATA).read_bytes())
            if (version := metadata["format_version"]) != FORMAT_VERSION:
                raise SensownikError(
                    f"The wordnet {name!r} has format version {version}, and this release reads version "
                    f"{FORMAT_VERSION}. Upgrade Sensownik."
                )
            self.info: dict[str, str] = metadata["info"]
            self.counts: dict[str, int] = metadata["counts"]
            self.remarks: list[str] = metadata.get("remarks", [])
            self.relation_types = [RelationType(**type_) for type_ in metadata["relation_types"]]
        except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
            raise SensownikError(f"{folder / METADATA} is missing or damaged. {remedy}") from error
        self.arrays = ArrayFolder(folder, remedy)
        self._synset_ids, self._unit_ids, self._lemmas, self._domains, self.entry_keys = (
            Strings(self.arrays, column)
            for column in ("synset.id", "unit.id", "unit.lemma", "unit.domain", "entry.key")
        )
        self._pos, self._numbers, self._unit_synsets, self._entry_pointer, self._entry_units = (
            self.arrays[column].data
            for column in ("unit.pos", "unit.number", "unit.synset", "entry.pointer", "entry.units")
        )

    def __repr__(self) -> str:
        return f"Wordnet({self.name!r})"

    def __reduce__(self) -> tuple[type, tuple[Path, str]]:
        """A worker process maps the store for itself."""
        return Wordnet, (self.folder, self.name)

    @cached_property
    def entries(self) -> dict[str, int]:
        """The number of each entry, by its `entry_key`."""
        return dict(zip(self.entry_keys.tolist(), range(len(self.entry_keys)), strict=True))

    @cached_property
    def synset_ids(self) -> list[str]:
        return self._synset_ids.tolist()

    @cached_property
    def synset_rows(self) -> dict[str, int]:
        """The row of each synset, by its id."""
        return dict(zip(self.synset_ids, range(len(self._synset_ids)), strict=True))

    @cached_property
    def unit_rows(self) -> dict[str, int]:
        """The row of each unit, by its id."""
        return dict(zip(self._unit_ids.tolist(), range(len(self._unit_ids)), strict=True))

    @cached_property
    def concepts(self) -> list[str]:
        """The names of SUMO's concepts. Empty if the wordnet was added without a mapping."""
        return Strings(self.arrays, "concept.name").tolist() if "concept.mapping" in self.arrays else []

    @cached_property
    def concept_mapping(self) -> tuple[Array, Array]:
        """Where each synset's concepts begin, and the concepts."""
        synsets, concepts = self.arrays["concept.mapping"]
        return pointers(np.bincount(synsets, minlength=len(self._synset_ids))), concepts

    def _concepts_of(self, synset: int) -> tuple[str, ...]:
        pointer, concepts = self.concept_mapping
        return tuple(self.concepts[row] for row in concepts[pointer[synset] : pointer[synset + 1]].tolist())

    def entry(self, lemma: str, pos: str) -> int | None:
        """The number of an entry. An underscore may stand for a space, and English ignores letter case."""
        lemma = fold(" ".join(unicodedata.normalize("NFC", lemma).split()), self.info["language"])
        found = self.entries.get(entry_key(lemma, pos))
        return self.entries.get(entry_key(lemma.replace("_", " "), pos)) if found is None else found

    def senses(self, lemma: str, pos: str | None = None) -> list[Sense]:
        """The senses of `lemma`, by part of speech and number. Empty if it has none."""
        if pos is not None and pos not in PARTS_OF_SPEECH:
            raise SensownikError(f"There is no part of speech {pos!r}. Use n, v, a or r.")
        found = (self.entry(lemma, each) for each in ([pos] if pos else PARTS_OF_SPEECH))
        return [sense for entry in found if entry is not None for sense in self._entry_senses(entry)]

    def _entry_senses(self, entry: int) -> tuple[Sense, ...]:
        """An entry's candidates, lowest sense number first."""
        rows = self._entry_units[self._entry_pointer[entry] : self._entry_pointer[entry + 1]]
        return tuple(map(self.sense_at, rows))

    def sense_at(self, row: int) -> Sense:
        lemma, number = self._lemmas[row], self._numbers[row]
        pos, synset = PARTS_OF_SPEECH[self._pos[row]], self._synset_ids[self._unit_synsets[row]]
        return Sense(
            f"{lemma}-{number}",
            lemma,
            pos,
            number,
            self._unit_ids[row],
            synset,
            self._domains[row],
            self.name,
            row,
            self._concepts_of(self._unit_synsets[row]) if self.concepts else (),
        )

    def synset_row(self, sense: Sense) -> int:
        return self._unit_synsets[sense.row]

    def members(self, synset_row: int) -> list[Sense]:
        """The units of a synset, in the wordnet's order."""
        return [
            self.sense_at(row) for row in range(*self.arrays["synset.units"][synset_row : synset_row + 2])
        ]

    def notes(self, table: str, row: int) -> Notes:
        """The notes on a row of the `unit` or the `synset` table."""
        gloss, examples, register, url = (
            Strings(self.arrays, f"{table}.{name}")[row] for name in Notes._fields
        )
        return Notes(gloss, tuple(examples.splitlines()), register, url)

    def links(self, table: str, row: int, incoming: bool = False) -> list[tuple[RelationType, int]]:
        """The relations from, or to, a row of the `unit` or the `synset` table, with the other end's row."""
        sources, targets, types = self.arrays[f"{table}.links"]
        if incoming:
            keys = self._by_target[table]
            others, found = sources, keys[slice(*keys.searchsorted([row << 32, row + 1 << 32]))] % 2**32
        else:
            others, found = targets, np.arange(*sources.searchsorted(np.array([row, row + 1], sources.dtype)))
        return [(self.relation_types[types[link]], int(others[link])) for link in found]

    @cached_property
    def _by_target(self) -> dict[str, Array]:
        """For each table, its links in the order of their targets: the target's row, and then the link's."""
        targets = {table: self.arrays[f"{table}.links"][1].astype(np.int64) for table in ("unit", "synset")}
        return {table: np.sort(own << 32 | np.arange(len(own))) for table, own in targets.items()}

    def edges(self) -> Array:
        """Every relation as a pair of synset rows, shape (n, 2). A unit stands for its synset."""
        lexical = self.arrays["unit.synset"][self.arrays["unit.links"][:2]]
        return np.hstack([self.arrays["synset.links"][:2], lexical]).T

    def derived(self, key: str, build: Callable[[], Mapping[str, Array]]) -> ArrayFolder:
        """Arrays computed from this wordnet, built on first use and then kept under `key`."""
        cache = self.folder / "cache"
        if not (cache / key).is_dir():
            cache.mkdir(exist_ok=True)
            with FileLock(cache / f".{key}.lock"):
                if not (cache / key).is_dir():
                    draft = cache / f".{key}.part"
                    draft.mkdir(exist_ok=True)
                    try:
                        save_arrays(draft, build())
                        draft.rename(cache / key)
                    finally:
                        shutil.rmtree(draft, ignore_errors=True)
        return ArrayFolder(cache / key, f"Delete the folder {cache / key}, and it will be rebuilt.")
