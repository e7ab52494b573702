"""CCL, the XML of the Wrocław tools, with senses in WoSeDon's three props."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import Any
from xml.sax.saxutils import quoteattr

from lxml import etree

from sensownik.document import PIN_KEYS, Document, Given, Reading, Sentence, pin_of
from sensownik.errors import SensownikError
from sensownik.wordnet import Wordnet
from sensownik.wordnet.plwn import domain_number
from sensownik.xmlstream import NOT_XML, parse_events, xml_text

_SENSE_KEYS = ("sense:ukb:syns_id", "sense:ukb:syns_rank", "sense:ukb:unitsstr", "sense:sumo", "sense:by")
_LABEL = re.compile(r"sense:wsd_(.+?)(?:_([nvar]))?|wsd:synset")
_PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE chunkList SYSTEM "ccl.dtd">\n'
_STRUCTURE = ("chunkList", "chunk", "sentence")
_INSTRUCTION = "sensownik"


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
        return [dict(_annotations(tok)) for tok in self.tokens()]

    def candidates(self) -> list[list[tuple[str, str]]]:
        return [_read_tok(tok)[1] for tok in self.tokens()]


def _annotations(tok: Any) -> Iterator[tuple[str, str]]:
    for child in tok:
        if (tag := child.tag) == "ann":
            yield f"ann:{child.get('chan')}", child.text or ""
            if head := child.get("head"):
                yield f"head:{child.get('chan')}", head
        elif tag == "prop" and (key := child.get("key", "")) not in _SENSE_KEYS:
            yield key, child.text or ""


def gold_label(key: str, value: str) -> Given | None:
    """What a prop of a gold corpus says, if it is one. A label such as AUX names no sense."""
    if not (found := _LABEL.fullmatch(key)):
        return None
    senses = ((value.strip(), 1.0),) if value.strip() and not re.fullmatch(r"\s*[A-Z_]+\s*", value) else ()
    return Given(found[1] or "", found[2] or "", senses)


def _pins(element: Any, pin_labels: bool) -> dict[int, Given]:
    if not pin_labels and not any(prop.get("key") in PIN_KEYS for prop in element.iter("prop")):
        return {}
    pins = {}
    for at, tok in enumerate(element.iterfind("tok")):
        props = dict(_annotations(tok))
        labels = (gold_label(key, value) for key, value in props.items() if pin_labels)
        if pin := pin_of(props) or next((label for label in labels if label and label.senses), None):
            pins[at] = pin
    return pins


def read_ccl(blocks: Iterable[bytes], name: str, pin_labels: bool = False) -> Iterator[Sentence]:
    blocks = iter(blocks)
    head = next(blocks, b"")
    sips = (head[start : start + 256] for start in range(0, len(head), 256))  # only the root is wanted
    _, first = next(parse_events(sips, name, events=("start",)))
    if first.tag != "chunkList":
        raise SensownikError(
            f"{name}: the root is <{first.tag}>, and CCL's is <chunkList>. "
            "To tag the file as raw text, pass --input-format text."
        )
    document, root = Document(name), _opening_tag(first)
    comments = reversed(list(first.itersiblings(etree.Comment, preceding=True)))
    markup, offset, opens_paragraph = "".join(map(_as_markup, comments)), -1, True
    for event, element in parse_events(
        chain([head], blocks), name, events=("start", "end"), tag=_STRUCTURE, remove_blank_text=True
    ):
        if event == "start":
            if element.tag != "chunkList":
                markup += _drain(reversed(list(element.itersiblings(preceding=True))), name)
            if element.tag == "chunk":
                markup, opens_paragraph = f"{markup} {_opening_tag(element)}\n", True
        elif element.tag == "sentence":
            original = CclOriginal(root, markup, deepcopy(element))
            sentence = Sentence(document, opens_paragraph=opens_paragraph, original=original)
            offset = _read_tokens(element, sentence, offset + 1, name)
            sentence.given = _pins(element, pin_labels)
            markup, opens_paragraph = "", False
            yield sentence
        else:
            markup += _drain(list(element), name) + " </chunk>\n" * (element.tag == "chunk")
    yield Sentence(document, original=CclOriginal(root, markup))


def _drain(elements: Iterable[Any], name: str) -> str:
    """Take finished elements out of the tree. Returns the markup of those that have not been read yet."""
    markup = ""
    for element in elements:
        if element.tag not in _STRUCTURE and getattr(element, "target", "") != _INSTRUCTION:
            if next(element.iter("tok"), None) is not None:
                raise SensownikError(
                    f"{name}, line {element.sourceline}: in CCL a <tok> is in a <sentence>, and that is in a "
                    f"<chunk>. Move this <{element.tag}>."
                )
            markup += _as_markup(element)
        element.getparent().remove(element)
    return markup


def _as_markup(element: Any) -> str:
    return f" {etree.tostring(element, encoding='unicode', with_tail=False)}\n"


def _opening_tag(element: Any) -> str:
    bare = etree.Element(element.tag, element.attrib, element.nsmap)
    return str(etree.tostring(bare, encoding="unicode").removesuffix("/>") + ">")


def _read_tokens(element: Any, sentence: Sentence, offset: int, name: str) -> int:
    """Returns where the sentence ends."""
    gap = 0
    for child in element:
        if (tag := child.tag) == "ns":
            gap = 0
        elif tag == "tok":
            text, candidates = _read_tok(child)
            if text is None:
                raise SensownikError(
                    f"{name}, line {child.sourceline}: a <tok> with no <orth>. Add its text."
                )
            reading = Reading(text, *candidates[0]) if len(candidates) == 1 else Reading(text)
            sentence.append(reading, offset + gap, len(text))
            offset, gap = offset + gap + len(text), 1
        elif tag == "sentence":
            raise SensownikError(
                f"{name}, line {child.sourceline}: a <sentence> inside another. Close the first."
            )
    return offset


def _read_tok(tok: Any) -> tuple[str | None, list[tuple[str, str]]]:
    """Its text, and the (lemma, tag) of each chosen <lex> or, if none is chosen, of them all."""
    text = None
    chosen: list[tuple[str, str]] = []
    others: list[tuple[str, str]] = []
    for child in tok:
        if (tag := child.tag) == "orth":
            text = child.text or ""
        elif tag == "lex":
            parts = {part.tag: (part.text or "").strip() for part in child}
            (chosen if child.get("disamb") == "1" else others).append(
                (parts.get("base", ""), parts.get("ctag", ""))
            )
    return text, chosen or others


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
                for stale in [prop for prop in tok if prop.get("key") in _SENSE_KEYS]:
                    tok.remove(stale)
                if best := token.sense:
                    ranks = " ".join(f"{sense.synset}/{score:.9f}" for sense, score in token.ranking)
                    members = "" if best.is_own else units(wordnet.synset_row(best))
                    values = (best.synset, ranks, members, " ".join(best.concepts), token.by)
                    for key, value in zip(_SENSE_KEYS, values, strict=True):
                        if value:
                            _add(tok, "prop", value, key=key)
            yield _serialise(element)
    if document is None:
        yield _PROLOGUE + "<chunkList>\n" + _header(wordnet, "")
    yield " </chunk>\n" * chunk_open + "</chunkList>\n"


def _header(wordnet: Wordnet, document: str) -> str:
    return (
        f" <?{_INSTRUCTION} wordnet={quoteattr(wordnet.name)} doc={quoteattr(NOT_XML.sub('', document))}?>\n"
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
    return " " + _as_markup(element)
