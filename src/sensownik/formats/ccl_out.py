"""Writes CCL, with senses in WoSeDon's three props."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from sensownik.document import Sentence
from sensownik.formats.ccl import INSTRUCTION, SENSE_KEYS, CclOriginal, as_markup
from sensownik.formats.sheet import Sheet
from sensownik.wordnet import Wordnet
from sensownik.wordnet.plwn import domain_number
from sensownik.xmlstream import NOT_XML, xml_text

_PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE chunkList SYSTEM "ccl.dtd">\n'


def write_ccl(sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet) -> Iterator[str]:
    """CCL always holds the full ranking."""
    units = cache(partial(_units, wordnet))
    document = sheet.document
    chunk_open = document is not None and not isinstance(sheet.before[-1].original, CclOriginal)
    for sentence in sentences:
        original = sentence.original if isinstance(sentence.original, CclOriginal) else None
        opens = sentence.document is not document
        if chunk_open and (opens or sentence.opens_paragraph):
            chunk_open = False
            yield " </chunk>\n"
        if opens:
            document = sentence.document
            yield sheet.opening(_PROLOGUE + (original.root if original else "<chunkList>") + "\n")
            yield _header(wordnet, document.name)
        if original:
            yield original.markup
            element = original.element
        elif sentence.readings:
            if not chunk_open:
                chunk_open = True
                yield f' <chunk id="ch{sheet.next("chunk")}" type="p">\n'
            element = _new_sentence(sentence, f"s{sheet.next('sentence')}")
        else:
            continue
        if element is not None:
            for token, tok in zip(sentence, element.iterfind("tok"), strict=True):
                for stale in [prop for prop in tok if prop.get("key") in SENSE_KEYS]:
                    tok.remove(stale)
                if best := token.sense:
                    ranks = " ".join(f"{sense.synset}/{score:.9f}" for sense, score in token.ranking)
                    members = "" if best.is_own else units(wordnet.synset_row(best))
                    values = (best.synset, ranks, members, " ".join(best.concepts), token.by)
                    for key, value in zip(SENSE_KEYS, values, strict=True):
                        if value:
                            _add(tok, "prop", value, key=key)
            yield _serialise(element)
    if chunk_open and not sheet.after:
        yield " </chunk>\n"


def end_ccl(wordnet: Wordnet, opened: bool) -> str:
    return ("" if opened else _PROLOGUE + "<chunkList>\n" + _header(wordnet, "")) + "</chunkList>\n"


def _header(wordnet: Wordnet, document: str) -> str:
    return (
        f" <?{INSTRUCTION} wordnet={quoteattr(wordnet.name)} doc={quoteattr(NOT_XML.sub('', document))}?>\n"
    )


def _units(wordnet: Wordnet, synset: int) -> str:
    return " ".join(
        f"{unit.lemma.replace(' ', '_')}.{unit.number}({domain_number(unit.domain)}:{unit.domain})"
        for unit in wordnet.members(synset)
    )


def _add(parent: Any, tag: str, text: str, **attributes: str) -> None:
    etree.SubElement(parent, tag, attributes).text = xml_text(text)


def _new_sentence(sentence: Sentence, id_: str) -> Any:
    element = etree.Element("sentence", id=id_)
    annotations = sentence.original.annotations() if sentence.original else [{}] * len(sentence)
    for position, (reading, extra) in enumerate(zip(sentence.readings, annotations, strict=True)):
        if sentence.is_joined(position):
            etree.SubElement(element, "ns")
        tok = etree.SubElement(element, "tok")
        _add(tok, "orth", reading.text)
        lex = etree.SubElement(tok, "lex", disamb="1")
        _add(lex, "base", reading.lemma)
        _add(lex, "ctag", reading.tag)
        for key, value in extra.items():
            _add(tok, "prop", value, key=xml_text(key))
    return element


def _serialise(element: Any) -> str:
    """Laid out as the Wrocław tools do, with each <lex> on one line."""
    etree.indent(element, " ", level=2)
    for lex in element.iter("lex"):
        lex.text = None
        for part in lex:
            part.tail = None
    return " " + as_markup(element)
