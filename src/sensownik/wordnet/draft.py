"""What every source reader fills in, and its compilation into a store."""

import json
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, Strings, pointers, save_arrays
from sensownik.errors import SensownikError
from sensownik.files import replacing
from sensownik.wordnet.gwa import offset_in
from sensownik.wordnet.store import (
    FORMAT_VERSION,
    METADATA,
    PARTS_OF_SPEECH,
    Notes,
    RelationType,
    entry_key,
    fold,
)

MAX_COUNT = 2**31 - 1


class Unit(NamedTuple):
    lemma: str
    pos: str
    number: int
    foreign: bool = False
    """True for the English half: a graph node, but no candidate for a word of the text."""
    domain: str = ""
    frequency: int = 0
    notes: Notes = Notes()


class Synset(NamedTuple):
    artificial: bool = False
    notes: Notes = Notes()
    ili: str = ""
    """Its id in the interlingual index, by which it finds its like in another wordnet."""


@dataclass
class Draft:
    """A wordnet in the ids of its source. Ids may dangle: compiling drops and counts those."""

    info: dict[str, str] = field(default_factory=lambda: {"language": "pl"})
    units: dict[str, Unit] = field(default_factory=dict)
    synsets: dict[str, Synset] = field(default_factory=dict)
    members: list[tuple[str, str]] = field(default_factory=list)
    """(synset, unit), in each synset's own order."""
    relation_types: dict[str, RelationType] = field(default_factory=dict)
    synset_relations: list[tuple[str, str, str]] = field(default_factory=list)
    """(source, target, type), as are `unit_relations`."""
    unit_relations: list[tuple[str, str, str]] = field(default_factory=list)
    weights: dict[tuple[str, str, str], float] = field(default_factory=dict)
    """Of the synset relations that have one."""
    concept_links: list[tuple[str, str]] = field(default_factory=list)
    mapping: list[tuple[str, int, str]] = field(default_factory=list)
    """(synset, how loose the fit is, concept)"""
    needs_base: bool = False
    """Its relations are those of another wordnet."""
    bare: bool = False
    """Edge files are its graph, and may add synsets."""
    remarks: list[str] = field(default_factory=list)
    """What the user should know of how the files were read."""

    def synset_aliases(self) -> dict[str, str]:
        """The synset for each name that another file may use: an id, a Princeton offset or a sense."""
        aliases: dict[str, str] = {}
        for synset, id_ in self.members:
            if (unit := self.units.get(id_)) and synset in self.synsets and not unit.foreign:
                name = f"{unit.lemma}-{unit.number}"
                aliases[name] = (
                    synset if aliases.get(name, synset) == synset else ""
                )  # in two parts of speech
                aliases[id_] = "" if id_.isdecimal() else synset  # plWordNet's two kinds of id overlap
        for id_ in self.synsets:
            if offset := offset_in(id_):
                aliases[offset] = aliases[offset.replace("-a", "-s")] = id_
        return {alias: id_ for alias, id_ in aliases.items() if id_} | {id_: id_ for id_ in self.synsets}


def write_store(draft: Draft, folder: Path, source: str) -> None:
    """Compile `draft` into `folder`. Units are stored synset by synset."""
    # Rows follow the ids, so that a wordnet gives the same store in whatever order its source lists it.
    synset_ids = sorted(draft.synsets, key=lambda id_: (len(id_), id_))
    synset_row = {id_: row for row, id_ in enumerate(synset_ids)}
    owner: dict[str, int] = {}
    for synset_id, unit_id in draft.members:
        if synset_id in synset_row and unit_id in draft.units:
            owner.setdefault(unit_id, synset_row[synset_id])
    unit_ids = sorted(owner, key=owner.__getitem__)
    unit_synsets = np.array([owner[id_] for id_ in unit_ids], np.int32)
    units = [draft.units[id_] for id_ in unit_ids]
    synsets = [draft.synsets[id_] for id_ in synset_ids]
    lemmas = [" ".join(unicodedata.normalize("NFC", unit.lemma).split()) for unit in units]

    entries: dict[str, dict[int, int]] = defaultdict(dict)  # key -> synset -> its lowest-numbered unit
    for row in sorted(range(len(units)), key=lambda row: units[row].number):
        synset = owner[unit_ids[row]]
        if lemmas[row] and not units[row].foreign and not synsets[synset].artificial:
            entries[entry_key(fold(lemmas[row], draft.info["language"]), units[row].pos)].setdefault(
                synset, row
            )
    if not entries:
        raise SensownikError(f"{source}: no synset in it holds a word. Check that it is a whole wordnet.")
    keys = sorted(entries)

    types = dict(draft.relation_types)
    for _, _, type_id in draft.synset_relations + draft.unit_relations:
        if type_id not in types:
            types[type_id] = RelationType(type_id, type_id)
    type_row = {id_: row for row, id_ in enumerate(types)}
    synset_links = _links(draft.synset_relations, synset_row, type_row)
    unit_links = _links(draft.unit_relations, {id_: row for row, id_ in enumerate(unit_ids)}, type_row)

    save_arrays(
        folder,
        {
            **Strings.pack("synset.id", synset_ids),
            **_notes("synset", [synset.notes for synset in synsets]),
            "synset.artificial": np.array([synset.artificial for synset in synsets], bool),
            "synset.units": pointers(np.bincount(unit_synsets, minlength=len(synsets))),
            "synset.links": synset_links,
            **Strings.pack("unit.id", unit_ids),
            **Strings.pack("unit.lemma", lemmas),
            **Strings.pack("unit.domain", (unit.domain for unit in units)),
            **_notes("unit", [unit.notes for unit in units]),
            "unit.pos": np.array([PARTS_OF_SPEECH.index(unit.pos) for unit in units], np.uint8),
            "unit.number": np.array([unit.number for unit in units], np.int32),
            "unit.frequency": np.array([unit.frequency for unit in units], np.int32),
            "unit.foreign": np.array([unit.foreign for unit in units], bool),
            "unit.synset": unit_synsets,
            "unit.links": unit_links,
            **Strings.pack("entry.key", keys),
            "entry.pointer": pointers(len(entries[key]) for key in keys),
            "entry.units": np.array([row for key in keys for row in entries[key].values()], np.int32),
            **_weights(draft, synset_links, synset_ids, list(types)),
            **_concepts(draft, synset_row),
        },
    )
    relations = synset_links.shape[1] + unit_links.shape[1]
    metadata = {
        "format_version": FORMAT_VERSION,
        "info": {**draft.info, "source": source},
        "counts": {
            "synsets": len(synsets),
            "units": len(units),
            "foreign_units": sum(unit.foreign for unit in units),
            "relations": relations,
            "dropped_units": len(draft.units) - len(units),
            "dropped_relations": len(draft.synset_relations) + len(draft.unit_relations) - relations,
        },
        "remarks": draft.remarks,
        "relation_types": [type_._asdict() for type_ in types.values()],
    }
    with replacing(folder / METADATA) as file:
        file.write(json.dumps(metadata, indent=1).encode())


def _notes(table: str, notes: list[Notes]) -> dict[str, Array]:
    return {
        **Strings.pack(f"{table}.gloss", (note.gloss for note in notes)),
        **Strings.pack(f"{table}.examples", ("\n".join(note.examples) for note in notes)),
        **Strings.pack(f"{table}.register", (note.register for note in notes)),
        **Strings.pack(f"{table}.url", (note.url for note in notes)),
    }


def _weights(draft: Draft, links: Array, synset_ids: list[str], type_ids: list[str]) -> dict[str, Array]:
    if not draft.weights:
        return {}
    edges = ((synset_ids[a], synset_ids[b], type_ids[type_]) for a, b, type_ in links.T.tolist())
    return {"synset.weights": np.array([draft.weights.get(edge, 1) for edge in edges], np.float32)}


def _concepts(draft: Draft, synset_row: dict[str, int]) -> dict[str, Array]:
    if not draft.mapping:
        return {}
    names = sorted(
        {name for link in draft.concept_links for name in link} | {row[2] for row in draft.mapping}
    )
    number = {name: row for row, name in enumerate(names)}
    links = sorted({(number[a], number[b]) for a, b in draft.concept_links})
    closest_first = sorted((synset_row[id_], fit, number[name]) for id_, fit, name in draft.mapping)
    mapping = list(dict.fromkeys((synset, concept) for synset, _, concept in closest_first))
    return {
        **Strings.pack("concept.name", names),
        "concept.links": np.array(links, np.int32).reshape(-1, 2).T.copy(),
        "concept.mapping": np.array(mapping, np.int32).T.copy(),
    }


def _links(relations: list[tuple[str, str, str]], row: dict[str, int], type_row: dict[str, int]) -> Array:
    """Shape (3, n): source, target and type, sorted, without repeats or dangling ids."""
    links = [(row[a], row[b], type_row[type_]) for a, b, type_ in relations if a in row and b in row]
    return np.ascontiguousarray(np.unique(np.array(links, np.int32).reshape(-1, 3), axis=0).T)
