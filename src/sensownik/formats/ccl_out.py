"""Writes CCL, with senses in WoSeDon's three props."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from lxml import etree

from sensownik.document import Reading, Sentence
from sensownik.formats.ccl import INSTRUCTION, SENSE_KEYS, CclOriginal, as_markup
from sensownik.formats.sheet import Sheet
from sensownik.memo import Memo
from sensownik.wordnet import Wordnet
from sensownik.wordnet.plwn import domain_number
from sensownik.xmlstream import NOT_XML, xml_text

_PROLOGUE = '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE chunkList SYSTEM "ccl.dtd">\n'
_IN_QUOTES = str.maketrans({'"': "&quot;", "\n": "&#10;", "\t": "&#9;"})
_STALE = "tok/*[" + " or ".join(f"@key='{key}'" for key in SENSE_KEYS) + "]"

Props = dict[int, list[tuple[str, str]]]
"""The keys and values that each token with a sense gets."""


def write_ccl(sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet) -> Iterator[str]:
    """CCL always holds the full ranking."""
    props = partial(_props, cache(partial(_units, wordnet)), wordnet)
    analyses = Memo(_analysis)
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
            if original.element is not None:
                yield _with_props(original.element, props(sentence))
        elif sentence.readings:
            if not chunk_open:
                chunk_open = True
                yield f' <chunk id="ch{sheet.next("chunk")}" type="p">\n'
            yield _new_sentence(sentence, f"s{sheet.next('sentence')}", props(sentence), analyses)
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


def _props(units: Callable[[int], str], wordnet: Wordnet, sentence: Sentence) -> Props:
    choices, props = sentence.choices, {}
    for position, best, ranking in zip(choices.positions, choices.senses, choices.rankings(), strict=True):
        ranks = " ".join([f"{sense.synset}/{score:.9f}" for sense, score in ranking])
        members = "" if best.is_own else units(wordnet.synset_row(best))
        by = choices.by[position] if choices.by else ""
        values = (best.synset, ranks, members, " ".join(best.concepts), by)
        props[position] = [(key, value) for key, value in zip(SENSE_KEYS, values, strict=True) if value]
    return props


def _with_props(element: Any, props: Props) -> str:
    """Laid out as the Wrocław tools do, with each <lex> on one line."""
    for stale in element.xpath(_STALE):
        stale.getparent().remove(stale)
    toks = element.findall("tok")
    for position, own in props.items():
        for key, value in own:
            etree.SubElement(toks[position], "prop", key=key).text = xml_text(value)
    etree.indent(element, " ", level=2)
    for lex in element.iter("lex"):
        lex.text = None
        for part in lex:
            part.tail = None
    return " " + as_markup(element)


def _new_sentence(sentence: Sentence, id_: str, props: Props, analyses: Memo[Reading, str]) -> str:
    """In the same layout. Building elements for it would take longer than tagging."""
    annotations = sentence.original.annotations() if sentence.original else None
    lines = [f'  <sentence id="{id_}">\n']
    for position, reading in enumerate(sentence.readings):
        lines += "   <ns/>\n" * sentence.is_joined(position), analyses[reading]
        for key, value in annotations[position].items() if annotations else ():
            lines.append(f'    <prop key="{_escaped(key).translate(_IN_QUOTES)}">{_escaped(value)}</prop>\n')
        lines += [
            f'    <prop key="{key}">{_escaped(value)}</prop>\n' for key, value in props.get(position, ())
        ]
        lines.append("   </tok>\n")
    return "".join(lines) + "  </sentence>\n"


def _analysis(reading: Reading) -> str:
    text, lemma, tag = map(_escaped, reading[:3])
    lex = f'<lex disamb="1"><base>{lemma}</base><ctag>{tag}</ctag></lex>'
    return f"   <tok>\n    <orth>{text}</orth>\n    {lex}\n"


def _escaped(text: str) -> str:
    return escape(text) if text.isprintable() else escape(xml_text(text), {"\r": "&#13;"})
