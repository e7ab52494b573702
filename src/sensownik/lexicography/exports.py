"""An entry as JSON, CSV or TEI Lex-0. docs/entries.md describes the three."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

import orjson
from lxml import etree

from sensownik.errors import SensownikError
from sensownik.lexicography.article import Article, Section
from sensownik.tables import for_spreadsheet
from sensownik.wordnet import describe
from sensownik.wordnet.store import POS_NAMES
from sensownik.xmlstream import xml_text

_UNPICKED = 3  # examples of a sense for which none has been picked
_TEI, _XML = "http://www.tei-c.org/ns/1.0", "{http://www.w3.org/XML/1998/namespace}"
_UPOS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}


def record(article: Article) -> dict[str, Any]:
    """What all the formats are made from."""
    return {
        **article.word._asdict(),
        "wordnet": article.wordnet.name,
        "corpus": article.corpus,
        "uses": article.uses,
        "looked_at": article.looked_at,
        "other_uses": article.other,
        "senses": [_sense(article, section) for section in article.sections],
    }


def _sense(article: Article, section: Section) -> dict[str, Any]:
    own = describe(article.wordnet, section.sense)
    definitions = (section.definition, *(note.definition for note in section.merged))
    return {
        "sense": section.sense.name,
        "synset": section.sense.synset,
        "definition": next(filter(None, definitions), ""),
        "gloss": "" if section.sense.is_own else own.gloss,
        "synonyms": own.synonyms,
        "hypernyms": own.hypernyms[:1],
        "merged": [
            {
                "sense": note.sense.name,
                "synset": note.sense.synset,
                "wordnet": note.sense.wordnet,
                "definition": note.definition,
            }
            for note in section.merged
        ],
        "uses": section.uses,
        "share": round(section.share, 4),
        "collocates": section.collocates,
        "examples": [
            {
                "left": each.left,
                "word": each.word,
                "right": each.right,
                "source": each.source.name,
                "start": each.start,
                "metadata": each.source.metadata,
                "picked": bool(section.picked),
            }
            for each in section.picked or section.candidates[:_UNPICKED]
        ],
    }


def as_json(article: Article) -> bytes:
    return orjson.dumps(record(article), option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def as_csv(article: Article) -> bytes:
    """A row for each example, and one for a sense that has none."""
    entry = record(article)
    columns = (
        ("lemma", "pos", "wordnet", "corpus"),
        ("sense", "synset", "definition", "gloss", "merged", "uses", "share", "collocates"),
        ("left", "word", "right", "source", "start", "metadata", "picked"),
    )

    def text(value: Any) -> str:
        if isinstance(value, dict):
            value = [f"{key}={each}" for key, each in value.items()]
        return "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)

    rows = [[name for own in columns for name in own]]
    for sense in entry["senses"]:
        for example in sense["examples"] or [{}]:
            parts = entry, sense | {"merged": [each["sense"] for each in sense["merged"]]}, example
            rows.append(
                [text(part.get(name)) for part, own in zip(parts, columns, strict=True) for name in own]
            )
    return for_spreadsheet(rows, ",").encode("utf-8-sig")


def _add(parent: Any, path: str, text: str = "", **attributes: str) -> Any:
    """Appends a chain of elements, and returns the last. `id` and `lang` are XML's own."""
    for tag in path.split("/"):
        parent = etree.SubElement(parent, f"{{{_TEI}}}{tag}")
    for name, value in attributes.items():
        parent.set(_XML * (name in ("id", "lang")) + name, xml_text(value))
    parent.text = xml_text(text) or None
    return parent


def as_tei(article: Article) -> bytes:
    entry = record(article)
    root = etree.Element(f"{{{_TEI}}}TEI", type="lex-0", nsmap={None: _TEI})
    _tei_header(_add(root, "teiHeader"), entry)
    id_ = f"{entry['language']}.{re.sub(r'[^a-zA-ZÀ-ÖØ-öø-ž0-9-]', '_', entry['lemma'])}.{entry['pos']}"
    element = _add(root, "text/body/entry", id=id_, lang=entry["language"], type="mainEntry")
    _add(_add(element, "form", type="lemma"), "orth", entry["lemma"])
    _add(element, "gramGrp/gram", POS_NAMES[entry["pos"]], type="pos", norm=_UPOS[entry["pos"]])
    for number, sense in enumerate(entry["senses"], 1):
        _tei_sense(_add(element, "sense", id=f"{id_}.{number}", n=str(number)), sense, entry)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def _tei_header(header: Any, entry: dict[str, Any]) -> None:
    about = _add(header, "fileDesc")
    _add(about, "titleStmt/title", entry["lemma"])
    publication = _add(about, "publicationStmt")
    _add(publication, "publisher")
    _add(_add(publication, "availability", status="unknown"), "p")
    sources = _add(about, "sourceDesc")
    for kind, id_ in (("dictionaries", "wordnet"), ("corpora", "corpus")):
        if entry[id_]:
            _add(_add(_add(sources, "listBibl", type=kind), "bibl", id=id_), "title", entry[id_])
    _add(header, "profileDesc/langUsage/language", ident=entry["language"], role="objectLanguage")


def _tei_sense(element: Any, sense: dict[str, Any], entry: dict[str, Any]) -> None:
    if sense["definition"]:
        _add(element, "def", sense["definition"])
    elif sense["gloss"]:
        _add(element, "def", sense["gloss"], source="#wordnet")
    if entry["uses"]:
        _add(
            element,
            "usg",
            f"{sense['share']:.1%}",
            type="frequency",
            norm=str(sense["uses"]),
            source="#corpus",
        )
    if sense["collocates"]:
        group = _add(element, "gramGrp")
        for word in sense["collocates"]:
            _add(group, "gram", word, type="collocate")
    for example in sense["examples"]:
        citation = _add(
            element, "cit", type="example", subtype="picked" if example["picked"] else "automatic"
        )
        quote = _add(citation, "quote")
        quote.text = xml_text(example["left"])  # even if empty, or the sentence would be indented
        _add(quote, "seg", example["word"], type="headword").tail = xml_text(example["right"])
        source = _add(citation, "bibl")
        for name, value in ({"title": example["source"]} | example["metadata"]).items():
            if name in ("title", "author", "date"):
                _add(source, name, value)
        _add(source, "idno", f"{example['source']}:{example['start']}")
    for kind, words in (("synonymy", sense["synonyms"]), ("hypernymy", sense["hypernyms"])):
        for word in words:
            _add(_add(element, "xr", type=kind), "ref", word, type="entry")
    for each in (sense, *sense["merged"]):
        _add(element, "note", each["sense"], type="sense" if each is sense else "merged", n=each["synset"])


class Exporter(NamedTuple):
    write: Callable[[Article], bytes]
    suffix: str


EXPORTERS = {
    "json": Exporter(as_json, "json"),
    "csv": Exporter(as_csv, "csv"),
    "tei": Exporter(as_tei, "xml"),
}


def exporter(name: str) -> Exporter:
    """By its name or its suffix."""
    for key, each in EXPORTERS.items():
        if name.lower() in (key, each.suffix):
            return each
    raise SensownikError(f"An entry has no format {name!r}. Use {', '.join(EXPORTERS)}.")
