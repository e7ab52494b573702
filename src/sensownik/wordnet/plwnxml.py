"""plWordNet's XML."""

import unicodedata
from collections.abc import Iterable
from typing import Any

from sensownik.errors import SensownikError
from sensownik.wordnet.draft import Draft, Synset, Unit
from sensownik.wordnet.plwn import parse_notes, relation_type
from sensownik.xmlstream import parse_events

_POS = {"rzeczownik": "n", "czasownik": "v", "przymiotnik": "a", "przysłówek": "r"}
_TAGS = ("lexical-unit", "synset", "relationtypes", "lexicalrelations", "synsetrelations")


def read_plwnxml(blocks: Iterable[bytes], name: str) -> Draft:
    draft = Draft()
    draft.info["title"] = "plWordNet"
    for _, element in parse_events(blocks, name, tag=_TAGS, remove_comments=True):
        parent = element.getparent()
        if parent is None or parent.tag != "array-list":
            break
        try:
            _read_element(element, draft)
        except (KeyError, ValueError) as error:
            raise SensownikError(
                f"{name}, line {element.sourceline}: <{element.tag}> has a missing or bad attribute "
                f"({error}). Mend it, or download the file again."
            ) from error
        if "version" not in draft.info:
            draft.info["version"] = parent.get("date", "").split(" ")[0]
        while element.getprevious() is not None:
            del parent[0]
    return draft


def _read_element(element: Any, draft: Draft) -> None:
    get, required = element.get, element.attrib
    match element.tag:
        case "synsetrelations" | "lexicalrelations" as tag:
            if get("valid", "").lower() != "false":
                relations = draft.synset_relations if tag == "synsetrelations" else draft.unit_relations
                relations.append((required["parent"], required["child"], required["relation"]))
        case "lexical-unit":
            pos, _, half = unicodedata.normalize("NFC", required["pos"]).lower().partition(" ")
            if pos in _POS:
                draft.units[required["id"]] = Unit(
                    required["name"],
                    _POS[pos],
                    int(required["variant"]),
                    foreign=half == "pwn",
                    domain=get("domain", ""),
                    frequency=int(get("tagcount") or 0),
                    notes=parse_notes(get("desc", "")),
                )
        case "synset":
            id_ = required["id"]
            notes = parse_notes(get("definition", ""), get("desc", ""))
            draft.synsets[id_] = Synset(get("abstract", "").lower() == "true", notes)
            draft.members.extend((id_, (unit.text or "").strip()) for unit in element)
        case "relationtypes":
            details = (get(name, "") for name in ("name", "shortcut", "parent", "reverse"))
            draft.relation_types[required["id"]] = relation_type(required["id"], *details)
