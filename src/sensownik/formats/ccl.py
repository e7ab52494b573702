"""Reads CCL, the XML of the Wrocław tools."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

from lxml import etree

from sensownik.document import PIN_KEYS, TOKEN, Cursor, Document, Given, Reading, Sentence, pin_of
from sensownik.errors import SensownikError
from sensownik.xmlstream import parse_events

MAX_SENTENCE = 30_000_000  # bytes from the end of one sentence to the end of the next
SENSE_KEYS = ("sense:ukb:syns_id", "sense:ukb:syns_rank", "sense:ukb:unitsstr", "sense:sumo", "sense:by")
_LABEL = re.compile(r"sense:wsd_(.+?)(?:_([nvar]))?|wsd:synset")
_STRUCTURE = ("chunkList", "chunk", "sentence")
INSTRUCTION = "sensownik"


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
        elif tag == "prop" and (key := child.get("key", "")) not in SENSE_KEYS:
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


class CclRecord(NamedTuple):
    """A <sentence> whose tokens are yet to be read, or with none the markup that ends the file."""

    size: int
    opens: bool
    name: str
    pin_labels: bool
    root: str
    markup: str
    opens_paragraph: bool
    xml: Any
    """The element, or once it is `packed`, its bytes."""
    line: int = 0
    """What to add to the line numbers of the packed element."""

    def packed(self) -> "CclRecord":
        if self.xml is None:
            return self
        alone = (
            deepcopy(self.xml) if self.xml.nsmap else self.xml
        )  # a copy drops the namespaces it has no use for
        return self._replace(
            xml=etree.tostring(alone, encoding="utf-8", with_tail=False), line=self.xml.sourceline - 1
        )

    def read(self, cursor: Cursor) -> Iterator[Sentence]:
        cursor.document = cursor.document or Document(self.name)
        element = etree.fromstring(self.xml) if isinstance(self.xml, bytes) else deepcopy(self.xml)
        original = CclOriginal(self.root, self.markup, element)
        sentence = Sentence(cursor.document, opens_paragraph=self.opens_paragraph, original=original)
        if element is not None:
            cursor.offset = _read_tokens(element, sentence, cursor.offset, self.name, self.line) + 1
            sentence.given = _pins(element, self.pin_labels)
        yield sentence


def read_ccl(blocks: Iterable[bytes], name: str, pin_labels: bool = False) -> Iterator[Sentence]:
    cursor = Cursor()
    for record in ccl_records(blocks, name, pin_labels):
        yield from record.read(cursor)


def ccl_records(blocks: Iterable[bytes], name: str, pin_labels: bool) -> Iterator[CclRecord]:
    """Read or pack each before asking for the next."""
    unread, line = 0, 1

    def counted(blocks: Iterable[bytes]) -> Iterator[bytes]:
        nonlocal unread
        for block in blocks:
            unread += len(block)
            if unread > MAX_SENTENCE:
                raise SensownikError(
                    f"{name}, after line {line}: a sentence is past the limit of {MAX_SENTENCE // 10**6} MB. "
                    "Split it into several."
                )
            yield block

    blocks = counted(blocks)
    head = next(blocks, b"")
    sips = (head[start : start + 256] for start in range(0, len(head), 256))  # only the root is wanted
    _, first = next(parse_events(sips, name, events=("start",)))
    if first.tag != "chunkList":
        raise SensownikError(
            f"{name}: the root is <{first.tag}>, and CCL's is <chunkList>. "
            "To tag the file as raw text, pass --input-format text."
        )
    record = partial(CclRecord, name=name, pin_labels=pin_labels, root=_opening_tag(first, name))
    comments = reversed(list(first.itersiblings(etree.Comment, preceding=True)))
    markup, opens, opens_paragraph = "".join(map(as_markup, comments)), True, True
    for event, element in parse_events(
        chain([head], blocks), name, events=("start", "end"), tag=_STRUCTURE, remove_blank_text=True
    ):
        if event == "start":
            if element.tag == "sentence" and next(element.iterancestors("sentence"), None) is not None:
                raise SensownikError(
                    f"{name}, line {element.sourceline}: a <sentence> inside another. Close the first."
                )
            if element.tag != "chunkList":
                markup += _drain(reversed(list(element.itersiblings(preceding=True))), name)
            if element.tag == "chunk":
                markup, opens_paragraph = f"{markup} {_opening_tag(element, name)}\n", True
        elif element.tag == "sentence":
            yield record(
                TOKEN * len(element), opens, markup=markup, opens_paragraph=opens_paragraph, xml=element
            )
            markup, opens, opens_paragraph, unread, line = "", False, False, 0, element.sourceline
        else:
            markup += _drain(list(element), name) + " </chunk>\n" * (element.tag == "chunk")
    yield record(0, opens, markup=markup, opens_paragraph=False, xml=None)


def _drain(elements: Iterable[Any], name: str) -> str:
    """Take finished elements out of the tree. Returns the markup of those that have not been read yet."""
    markup = ""
    for element in elements:
        if element.tag not in _STRUCTURE and getattr(element, "target", "") != INSTRUCTION:
            if next(element.iter("tok"), None) is not None:
                raise SensownikError(
                    f"{name}, line {element.sourceline}: in CCL a <tok> is in a <sentence>, and that is in a "
                    f"<chunk>. Move this <{element.tag}>."
                )
            markup += as_markup(element)
        element.getparent().remove(element)
    return markup


def as_markup(element: Any) -> str:
    return f" {etree.tostring(element, encoding='unicode', with_tail=False)}\n"


def _opening_tag(element: Any, name: str) -> str:
    try:
        bare = etree.Element(element.tag, element.attrib, element.nsmap)
    except ValueError as error:  # the parser reports a bad namespace only at the end
        raise SensownikError(f"{name}, line {element.sourceline}: {error}. Mend it there.") from error
    return str(etree.tostring(bare, encoding="unicode").removesuffix("/>") + ">")


def _read_tokens(element: Any, sentence: Sentence, offset: int, name: str, line: int) -> int:
    """Returns where the sentence ends."""
    gap = 0
    for child in element:
        if (tag := child.tag) == "ns":
            gap = 0
        elif tag == "tok":
            text, candidates = _read_tok(child)
            if text is None:
                raise SensownikError(
                    f"{name}, line {line + child.sourceline}: a <tok> with no <orth>. Add its text."
                )
            reading = Reading(text, *candidates[0]) if len(candidates) == 1 else Reading(text)
            sentence.append(reading, offset + gap, len(text))
            offset, gap = offset + gap + len(text), 1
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
