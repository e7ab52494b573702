"""WN-LMF, the Global WordNet Association's XML, read by the `wn` package."""

import re
import tempfile
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Any

from wn import lmf
from wn.compat import sensekey

from sensownik.errors import SensownikError
from sensownik.files import decode
from sensownik.wordnet.draft import Draft, Synset, Unit
from sensownik.wordnet.gwa import language_code, part_of_speech, relation_type
from sensownik.wordnet.store import PARTS_OF_SPEECH, Notes, RelationType

ROOT = b"<LexicalResource"
_HEADER = (
    b'<?xml version="1.0" encoding="UTF-8"?>\n'
    b'<!DOCTYPE LexicalResource SYSTEM "http://globalwordnet.github.io/schemas/WN-LMF-%b.dtd">\n'
)
_SENSE_KEY = re.compile(r"\S+%[1-5]:\S+")


def read_lmf(blocks: Iterable[bytes], name: str, language: str = "") -> Draft:
    """Lexicons in other languages than `language`, or else the first one's, only serve the graph."""
    lexicons = _load(blocks, name)
    if not lexicons or lexicons[0].get("extends"):
        raise SensownikError(
            f"{name}: the file holds no <Lexicon>. Put an extension in one file with the lexicon it extends."
        )
    first = next((each for each in lexicons if language_code(each["language"]) == language), lexicons[0])
    language = language_code(first["language"])
    draft = Draft({"language": language, "title": first["label"], "version": first["version"]})
    unit_ids: dict[str, str] = {}
    for lexicon in lexicons:
        _read_synsets(lexicon, draft)
    for lexicon in lexicons:
        _read_units(lexicon, language_code(lexicon["language"]) != language, draft, unit_ids)
    synset_of = {unit: synset for synset, unit in draft.members}
    for lexicon in lexicons:
        for sense in (sense for entry in lexicon.get("entries", ()) for sense in entry.get("senses", ())):
            source = unit_ids.get(sense["id"], "")
            for link in sense.get("relations", ()):
                if link["target"] in draft.synsets:
                    draft.synset_relations.append((synset_of.get(source, ""), link["target"], _type(link)))
                else:
                    draft.unit_relations.append((source, unit_ids.get(link["target"], ""), _type(link)))
    names = sorted({type_ for _, _, type_ in draft.synset_relations + draft.unit_relations})
    draft.relation_types = {name: relation_type(name) for name in names}
    by_ili: dict[str, str] = {}
    for id_, synset in draft.synsets.items():
        if synset.ili and by_ili.setdefault(synset.ili, id_) != id_:
            draft.relation_types["ili"] = RelationType("ili", "same concept", "translation")
            draft.synset_relations += [(by_ili[synset.ili], id_, "ili"), (id_, by_ili[synset.ili], "ili")]
    return draft


def _load(blocks: Iterable[bytes], name: str) -> list[Any]:
    """`wn` reads only a plain file whose first two lines are spelt its way, so it gets such a copy."""
    blocks = iter(blocks)
    prologue, root, rest = next(blocks).partition(ROOT)
    version = re.search(rb"WN-LMF-(?:relaxed-)?(1\.[0-9])", prologue)
    header = _HEADER % (version[1] if version else max(lmf.SUPPORTED_VERSIONS).encode())
    declared = re.search(rb"""encoding\s*=\s*["']([\w-]+)""", prologue)
    encoding = declared[1].decode() if declared else "utf-8"
    content = chain([header + b"\n" * (prologue.count(b"\n") - 2) + root + rest], blocks)
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "wordnet.xml")
        try:
            with copy.open("w", encoding="utf-8", newline="") as file:
                file.writelines(decode(content, name, encoding))
            return lmf.load(copy, progress_handler=None)["lexicons"]
        except (lmf.LMFError, AssertionError, LookupError, ValueError) as error:
            cause = str(error.__cause__ or error) or "an element lacks a required attribute"
            raise SensownikError(
                f"{name}: this is not valid WN-LMF ({cause}). Mend it, or download it again."
            ) from error


def _type(link: Any) -> str:
    return ((link.get("meta") or {}).get("type") if link["relType"] == "other" else "") or link["relType"]


def _notes(element: Any) -> Notes:
    definitions, examples = (
        [each["text"] for each in element.get(key, ())] for key in ("definitions", "examples")
    )
    return Notes("; ".join(definitions), tuple(each.strip('"') for each in examples))


def _read_synsets(lexicon: Any, draft: Draft) -> None:
    for synset in lexicon.get("synsets", ()):
        if not synset.get("external"):
            ili = "" if synset["ili"] == "in" else synset["ili"]  # "in" only proposes a new concept
            draft.synsets[synset["id"]] = Synset(notes=_notes(synset), ili=ili)
        draft.synset_relations += [
            (synset["id"], link["target"], _type(link)) for link in synset.get("relations", ())
        ]


def _read_units(lexicon: Any, foreign: bool, draft: Draft, unit_ids: dict[str, str]) -> None:
    """Sense numbers follow the file's order, through all entries of one lemma."""
    synsets = {synset["id"]: synset for synset in lexicon.get("synsets", ())}
    taken: dict[tuple[str, str], int] = {}
    for entry in lexicon.get("entries", ()):
        lemma = entry.get("lemma") or {}
        word, pos = (
            lemma.get("writtenForm", "").replace("_", " "),
            part_of_speech(lemma.get("partOfSpeech", "")),
        )
        if pos not in PARTS_OF_SPEECH:
            continue
        for sense in (each for each in entry.get("senses", ()) if not each.get("external")):
            key = _sense_key(sense, lexicon["id"])
            id_ = unit_ids[sense["id"]] = key if key and key not in draft.units else sense["id"]
            taken[word.lower(), pos] = taken.get((word.lower(), pos), 0) + 1
            synset = synsets.get(sense["synset"], {})
            draft.units[id_] = Unit(
                word,
                pos,
                sense.get("n") or taken[word.lower(), pos],
                foreign,
                domain=synset.get("lexfile") or (synset.get("meta") or {}).get("subject", ""),
                frequency=sum(count["value"] for count in sense.get("counts", ())),
                notes=_notes(sense),
            )
            draft.members.append((sense["synset"], id_))


def _sense_key(sense: Any, lexicon: str) -> str | None:
    """OMW keeps Princeton's key in `dc:identifier`, and Open English Wordnet escapes it into the id."""
    flavor = "oewn" if re.search("-(?:ap|sl|cm|ex|pl|cl)-", sense["id"]) else "oewn-v2"
    escaped = sense["id"].removeprefix(f"{lexicon}-")
    key = (sense.get("meta") or {}).get("identifier") or sensekey.unescape(escaped, flavor)
    return key if _SENSE_KEY.fullmatch(key) else None
