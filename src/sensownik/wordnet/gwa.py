"""The conventions that Princeton WordNet and the wordnets built on it share."""

import re

from wn.constants import REVERSE_RELATIONS

from sensownik.errors import SensownikError
from sensownik.wordnet.store import RelationType

_OFFSET = re.compile(r"(?<![0-9])([0-9]{8})-([nvars])$")
_LANGUAGES = {"pol": "pl", "polish": "pl", "polski": "pl", "eng": "en", "english": "en"}


def part_of_speech(letter: str) -> str:
    """A satellite is an adjective."""
    return "a" if letter == "s" else letter


def offset_id(offset: str, pos: str) -> str:
    return f"{offset}-{part_of_speech(pos)}"


def offset_in(id_: str) -> str | None:
    """The Princeton id that an id ends with: `00001740-n` for `omw-en-00001740-n`."""
    found = _OFFSET.search(id_.lower())
    return offset_id(*found.groups()) if found else None


def relation_type(name: str) -> RelationType:
    role = name.removeprefix("instance_")
    role = role if role in ("hypernym", "hyponym") else ""
    return RelationType(name, name, role, reverse=REVERSE_RELATIONS.get(name, ""))


def language_code(tag: str) -> str:
    """`en` for `en-GB` or `eng`. Only the languages that Sensownik analyses need one spelling."""
    code = re.split("[-_]", tag.strip().lower())[0]
    code = _LANGUAGES.get(code, code)
    if not re.fullmatch("[a-z]{2,3}", code):
        raise SensownikError(f"{tag!r} is no language code. Use one such as pl, en or spa.")
    return code
