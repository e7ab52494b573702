"""CCL, the XML of the Wrocław tools, with senses in WoSeDon's three props."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, partial
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from sensownik.document import Document, Reading, Sentence
from sensownik.errors import SensownikError
from sensownik.wordnet import Wordnet
from sensownik.wordnet.plwn import domain_number
from sensownik.xmlstream import parse_events

_SENSE_KEYS = ("sense:ukb:syns_id", "sense:ukb:syns_rank", "sense:ukb:unitsstr")
_PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE chunkList SYSTEM "ccl.dtd">\n'
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")
_CONTAINERS = ("chunkList", "chunk")


@dataclass
class CclOriginal:
    root: str
    """The file's opening tag."""
    markup: str
    """All that stood between the sentence before and this one."""
    element: Any = None

    def tokens(self) -> list[Any]:
        return [] if self.element is None else self.element.findall("tok")

    def annotations(self) -> list[dict[str, str]]:
        return [
            {f"ann:{ann.get('chan')}": ann.text or "" for ann in tok.iterfind("ann")}
            | {f"head:{ann.get('chan')}": ann.get("head") for ann in tok.iterfind("ann[@head]")}
            | {
                key: prop.text or ""
                for prop in tok.iterfind("prop")
                if (key := prop.get("key", "")) not in _SENSE_KEYS
            }
            for tok in self.tokens()
        ]

    def candidates(self) -> list[list[tuple[str, str]]]:
        return [_candidates(tok) for tok in self.tokens()]


def read_ccl(blocks: Iterable[bytes], name: str) -> Iterator[Sentence]:
    document, root, markup = Document(name), "", ""
    offset, opens_paragraph = -1, True
    events = parse_events(blocks, name, events=("start", "end", "comment"), remove_blank_text=True)
    for event, element in events:
        parent = element.getparent()
        if parent is None and event == "start":
            if element.tag != "chunkList":
                raise SensownikError(
                    f"{name}: the root is <{element.tag}>, and CCL's is <chunkList>. "
                    "To tag the file as raw text, pass --input-format text."
                )
            root = _opening_tag(element)
        elif parent is None and event == "end":
            continue
        elif parent is not None and parent.tag not in _CONTAINERS:
            continue  # it is read with the element that holds it
        elif element.tag == "chunk":
            markup += f" {_opening_tag(element)}\n" if event == "start" else " </chunk>\n"
            opens_paragraph = True
        elif element.tag == "sentence" and event == "end":
            sentence = Sentence(document, opens_paragraph=opens_paragraph)
            sentence.original = CclOriginal(root, markup, deepcopy(element))
            offset = _read_tokens(element, sentence, offset + 1, name)
            markup, opens_paragraph = "", False
            yield sentence
        elif element.tag == "tok":
            raise SensownikError(
                f"{name}, line {element.sourceline}: a <tok> outside a <sentence>. Put it in one."
            )
        elif event != "start":
            markup += f" {etree.tostring(element, encoding='unicode', with_tail=False)}\n"
        if event == "end" and parent is not None:
            while element.getprevious() is not None:
                del parent[0]
    yield Sentence(document, original=CclOriginal(root, markup))


def _opening_tag(element: Any) -> str:
    bare = etree.Element(element.tag, element.attrib, element.nsmap)
    return str(etree.tostring(bare, encoding="unicode").removesuffix("/>") + ">")


def _read_tokens(element: Any, sentence: Sentence, offset: int, name: str) -> int:
    """Returns where the sentence ends."""
    gap = 0
    for child in element:
        if child.tag == "ns":
            gap = 0
        elif child.tag == "tok":
            if (text := child.findtext("orth")) is None:
                raise SensownikError(
                    f"{name}, line {child.sourceline}: a <tok> with no <orth>. Add its text."
                )
            candidates = _candidates(child)
            reading = Reading(text, *candidates[0]) if len(candidates) == 1 else Reading(text)
            sentence.append(reading, offset + gap, len(text))
            offset, gap = sentence.ends[-1], 1
    return offset


def _candidates(tok: Any) -> list[tuple[str, str]]:
    every = tok.findall("lex")
    chosen = [lex for lex in every if lex.get("disamb") == "1"]
    return [(lex.findtext("base", "").strip(), lex.findtext("ctag", "").strip()) for lex in chosen or every]


def write_ccl(sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool) -> Iterator[str]:
    """CCL always holds the full ranking."""
    units = cache(partial(_units, wordnet))
    document, chunk_open = None, False
    made: Counter[str] = Counter()
    for sentence in sentences:
        original = sentence.original if isinstance(sentence.original, CclOriginal) else None
        if document is None:
            yield _PROLOGUE + (original.root if original else "<chunkList>") + "\n"
        opens = sentence.document is not document
        if chunk_open and (opens or sentence.opens_paragraph):
            chunk_open = False
            yield " </chunk>\n"
        if opens:
            document = sentence.document
            yield _header(wordnet, document.name)
        if original:
            yield original.markup
            element = original.element
        elif sentence.readings:
            if not chunk_open:
                chunk_open = True
                made["chunk"] += 1
                yield f' <chunk id="ch{made["chunk"]}" type="p">\n'
            made["sentence"] += 1
            element = _new_sentence(sentence, f"s{made['sentence']}")
        else:
            continue
        if element is not None:
            for token, tok in zip(sentence, element.iterfind("tok"), strict=True):
                for stale in [prop for prop in tok.iterfind("prop") if prop.get("key") in _SENSE_KEYS]:
                    tok.remove(stale)
                if best := token.sense:
                    ranks = " ".join(f"{sense.synset}/{score:.9f}" for sense, score in token.ranking)
                    for key, value in zip(
                        _SENSE_KEYS, (best.synset, ranks, units(wordnet.synset_row(best))), strict=True
                    ):
                        _add(tok, "prop", value, key=key)
            yield _serialise(element)
    if document is None:
        yield _PROLOGUE + "<chunkList>\n" + _header(wordnet, "")
    yield " </chunk>\n" * chunk_open + "</chunkList>\n"


def _header(wordnet: Wordnet, document: str) -> str:
    return f" <?sensownik wordnet={quoteattr(wordnet.name)} doc={quoteattr(_NOT_XML.sub('', document))}?>\n"


def _units(wordnet: Wordnet, synset: int) -> str:
    return " ".join(
        f"{unit.lemma.replace(' ', '_')}.{unit.number}({domain_number(unit.domain)}:{unit.domain})"
        for unit in wordnet.members(synset)
    )


def _add(parent: Any, tag: str, text: str, **attributes: str) -> None:
    etree.SubElement(parent, tag, attributes).text = _NOT_XML.sub("\ufffd", text)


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
            _add(tok, "prop", value, key=_NOT_XML.sub("\ufffd", key))
    return element


def _serialise(element: Any) -> str:
    """Laid out as the Wrocław tools do, with each <lex> on one line."""
    etree.indent(element, " ", level=2)
    for lex in element.iter("lex"):
        lex.text = None
        for part in lex:
            part.tail = None
    return f"  {etree.tostring(element, encoding='unicode', with_tail=False)}\n"
