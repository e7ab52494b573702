"""A wordnet written by hand in TOML, such as the starter. docs/wordnets.md describes the format."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from typing import Any

from sensownik.errors import SensownikError
from sensownik.files import decode, limited
from sensownik.wordnet.draft import Draft, Synset, Unit
from sensownik.wordnet.store import PARTS_OF_SPEECH, Notes, RelationType

MAX_SIZE = 100_000_000  # bytes
_TEXTS = ("pos", "domain", "gloss")
_LISTS = ("units", "examples")
_ROLES = ("hypernym", "hyponym")


def read_toml(blocks: Iterable[bytes], name: str) -> Draft:
    try:
        document = tomllib.loads(
            unicodedata.normalize(
                "NFC", "".join(decode(limited(blocks, name, "Use WN-LMF.", MAX_SIZE), name))
            )
        )
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise SensownikError(f"{name}: this is not valid TOML: {error}. Mend it there.") from error
    info, synsets = document.pop("wordnet", {}), document.pop("synsets", {})
    if document or not isinstance(info, dict) or not isinstance(synsets, dict):
        found = f"Found [{next(iter(document))}]. " if document else ""
        raise SensownikError(f"{name}: {found}A wordnet has the tables [wordnet] and [synsets.ID] only.")
    draft = Draft()
    draft.info.update({key: str(value) for key, value in info.items()})
    for id_, table in synsets.items():
        try:
            _read_synset(id_, table, synsets, draft)
        except ValueError as error:
            raise SensownikError(f"{name}, [synsets.{id_}]: {error}.") from error
    return draft


def _read_synset(id_: str, table: Any, synsets: dict[str, Any], draft: Draft) -> None:
    if not re.fullmatch(r"[\w.-]+", id_):
        raise ValueError("write the id in letters, digits, dots and hyphens")
    if not isinstance(table, dict) or table.get("pos") not in PARTS_OF_SPEECH:
        raise ValueError('give it pos = "n", "v", "a" or "r"')
    for key, value in table.items():
        if key in _TEXTS:
            if not isinstance(value, str):
                raise ValueError(f"write {key} in quotes")
        elif not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            raise ValueError(f'write {key} as a list, such as ["a", "b"]')
        elif key not in _LISTS:
            draft.relation_types[key] = RelationType(key, key.replace("_", " "), key if key in _ROLES else "")
            for target in value:
                if target not in synsets:
                    raise ValueError(f"{key} names {target!r}, which is no synset. Add it or mend the id")
                draft.synset_relations.append((id_, target, key))
    examples = tuple(" ".join(example.split()) for example in table.get("examples", ()))
    draft.synsets[id_] = Synset(notes=Notes(table.get("gloss", ""), examples))
    for unit in table.get("units", ()):
        if not (parts := re.fullmatch(r"(.+)-([0-9]{1,4})", unit.strip())):
            raise ValueError(f"write the unit {unit!r} as LEMMA-NUMBER, such as zamek-1")
        unit_id = f"{parts[1]}-{int(parts[2])}-{table['pos']}"
        if unit_id in draft.units:
            raise ValueError(f"the unit {unit!r} is in the file twice. Give one of them another number")
        draft.units[unit_id] = Unit(parts[1], table["pos"], int(parts[2]), domain=table.get("domain", ""))
        draft.members.append((id_, unit_id))
