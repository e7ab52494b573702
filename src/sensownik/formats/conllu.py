"""CoNLL-U. Input lines are kept as text, so that they come out as they went in, with senses in MISC."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from sensownik import files
from sensownik.document import PIN_KEYS, TOKEN, Cursor, Document, Given, Reading, Sentence, pin_of
from sensownik.errors import SensownikError
from sensownik.formats.sheet import Sheet
from sensownik.wordnet import Wordnet

MAX_SENTENCE = 10_000_000  # characters, all its lines together

_ID, _FORM, _LEMMA, _UPOS, _XPOS, _MISC = 0, 1, 2, 3, 4, 9
_EXTRA_COLUMNS = {"upos": _UPOS, "feats": 5, "head": 6, "deprel": 7, "deps": 8}
_OURS = ("Sense=", "Synset=", "SenseConf=", "SenseSpan=", "SenseRank=", "SenseConcepts=", "SenseBy=")
_MAY_PIN = re.compile("|".join(PIN_KEYS))
_WORDNET = "# wordnet = "
_ANY_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")
_WORD_LINE = re.compile(r"[0-9]+\t")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s*id\s*=\s*(.*))?")
_NEW_PARAGRAPH = re.compile(r"#\s*new(?:par|doc)\b")


@dataclass
class ConlluOriginal:
    comments: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    """Words, multiword ranges and empty nodes, in ten columns each."""

    def words(self) -> list[list[str]]:
        return [row for row in self.rows if row[_ID].isdecimal()]

    def annotations(self) -> list[dict[str, str]]:
        return [
            {name: row[column] for name, column in _EXTRA_COLUMNS.items() if row[column] != "_"}
            | dict(item.partition("=")[::2] for item in _users_misc(row) if item != "SpaceAfter=No")
            for row in self.words()
        ]

    def candidates(self) -> list[list[tuple[str, str]]]:
        return [[] for _ in self.words()]


def read_conllu(
    pieces: Iterable[str], name: str, cursor: Cursor | None = None, line: int = 1
) -> Iterator[Sentence]:
    cursor = cursor or Cursor()
    cursor.document = cursor.document or Document(name)
    for original in _blocks(files.lines(pieces, name, line), name):
        for comment in original.comments:
            _follow(comment, name, cursor)
        sentence = Sentence(cursor.document, original=original)
        sentence.opens_paragraph = any(map(_NEW_PARAGRAPH.match, original.comments))
        cursor.offset = _read_words(original, sentence, cursor.offset)
        sentence.given = {at: pin for at, row in enumerate(original.words()) if (pin := _pin(row))}
        yield sentence


def _follow(comment: str, name: str, cursor: Cursor) -> None:
    if opened := _NEW_DOCUMENT.match(comment):
        cursor.documents += 1
        cursor.document, cursor.offset = Document((opened[1] or f"{name}#{cursor.documents}").strip()), 0


class ConlluRecord(NamedTuple):
    """The lines up to an empty one, yet to be parsed, and the file's state before them."""

    size: int
    opens: bool
    name: str
    text: str
    line: int
    document: str
    documents: int

    def read(self, cursor: Cursor) -> Iterator[Sentence]:
        cursor.document, cursor.documents = cursor.document or Document(self.document), self.documents
        return read_conllu([self.text], self.name, cursor, self.line)


def conllu_records(pieces: Iterable[str], name: str) -> Iterator[ConlluRecord]:
    """A sentence also ends where the next begins with no empty line."""
    cursor, before, documents, first = Cursor(Document(name)), name, 0, 1
    held: list[str] = []
    size = 0

    def record() -> ConlluRecord:
        opens = first == 1 or cursor.documents > documents
        return ConlluRecord(TOKEN * len(held), opens, name, "\n".join(held), first, before, documents)

    for number, line in files.lines(pieces, name):
        if (not line.strip() or line.startswith(("#", "1\t", "1-"))) and held and _WORD_LINE.match(held[-1]):
            yield record()
            assert cursor.document is not None
            held, size, first, before, documents = [], 0, number, cursor.document.name, cursor.documents
        if line.startswith("#"):
            _follow(line, name, cursor)
        held.append(line)
        size += len(line) + 1
        if size > MAX_SENTENCE:
            raise _too_long(name, number)
    yield record()


def _too_long(name: str, line: int) -> SensownikError:
    return SensownikError(
        f"{name}, line {line}: a sentence is past the limit of {MAX_SENTENCE:,} characters. "
        "End each sentence with an empty line."
    )


def _pin(row: list[str]) -> Given | None:
    if not _MAY_PIN.search(row[_MISC]):
        return None
    return pin_of(dict(item.replace("\\p", "|").partition("=")[::2] for item in _users_misc(row)))


def _blocks(lines: Iterable[tuple[int, str]], name: str) -> Iterator[ConlluOriginal]:
    block, size = ConlluOriginal(), 0
    for number, line in lines:
        size += len(line)
        if size > MAX_SENTENCE:
            raise _too_long(name, number)
        row = line.rstrip().split("\t")
        if block.rows and (not line.strip() or line.startswith("#") or _starts_again(block, row)):
            yield block
            block, size = ConlluOriginal(), 0
        if line.startswith("#"):
            block.comments.append(line)
        elif len(row) == 10 and _ANY_ID.fullmatch(row[_ID]):
            block.rows.append(row)
        elif line.strip():
            found = f"{len(row)} columns" if len(row) != 10 else f"the id {row[_ID][:20]!r}"
            raise SensownikError(
                f"{name}, line {number}: found {found}, but a CoNLL-U line is a word number and nine more "
                "columns, separated by tabs, with _ for an empty one. Mend it, or pass --input-format text."
            )
    if block.comments:
        yield block


def _starts_again(block: ConlluOriginal, row: list[str]) -> bool:
    """A new sentence that lacks its empty line."""
    return row[_ID].partition("-")[0] == "1" and block.rows[-1][_ID].isdecimal()


def _read_words(original: ConlluOriginal, sentence: Sentence, offset: int) -> int:
    """Offsets follow the forms and SpaceAfter. Returns where the next sentence starts."""
    surface, surface_start, last_covered, used = "", 0, 0, 0
    for row in original.rows:
        number, _, last = row[_ID].partition("-")
        if "." in number:
            continue
        if last or int(number) > last_covered:
            surface, surface_start, last_covered, used = row[_FORM], offset, int(last or number), 0
            offset += len(surface) + ("SpaceAfter=No" not in row[_MISC].split("|"))
        if not last:
            text = row[_FORM]
            lemma, tag, upos = (
                "" if row[column] == "_" else row[column] for column in (_LEMMA, _XPOS, _UPOS)
            )
            reading = Reading(text, lemma, tag, upos.upper())
            if surface.startswith(text, used):
                sentence.append(reading, surface_start + used, len(text))
                used += len(text)
            else:  # a contraction that its words do not spell out
                sentence.append(reading, surface_start, len(surface))
    return offset


def write_conllu(
    sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
) -> Iterator[str]:
    """A CoNLL-U file that opens the output keeps its own first lines."""
    document = sheet.document
    for sentence in sentences:
        block = sentence.original
        if not isinstance(block, ConlluOriginal):
            if not sentence.readings:
                continue
            block = _new_block(sentence, sheet.next("sentence"))
        if sentence.document is not document:
            document = sentence.document
            named = any(map(_NEW_DOCUMENT.match, block.comments))
            naming = "" if named else f"# newdoc id = {_field(document.name)}\n"
            yield sheet.opening("" if block is sentence.original else naming, naming)
        lines = [comment for comment in block.comments if not comment.startswith(_WORDNET)]
        if block.rows:
            lines.append(_WORDNET + wordnet.name)
        ids = [row[_ID] for row in block.words()]
        senses = _sense_items(sentence, ids, ranking)
        for row in block.rows:
            misc = _users_misc(row)
            if (items := senses.get(row[_ID])) and not any(item.startswith(_OURS) for item in misc):
                misc += items
            lines.append("\t".join([*row[:_MISC], "|".join(misc) or "_"]))
        yield "\n".join(lines) + "\n\n"


def _users_misc(row: list[str]) -> list[str]:
    """MISC, less what an earlier run wrote. A sense with no confidence is the user's own, and stays."""
    items = [] if row[_MISC] == "_" else row[_MISC].split("|")
    return [item for item in items if not item.startswith(_OURS)] if "SenseConf=" in row[_MISC] else items


def _sense_items(sentence: Sentence, ids: list[str], ranking: bool) -> dict[str, list[str]]:
    """What MISC gains, by word id."""
    positions, senses, confidences, spans, rankings, by, _ = sentence.choices
    found, ranked = {}, iter(rankings() if ranking else ())
    for position, sense, confidence in zip(positions, senses, confidences, strict=True):
        items = [_item("Sense", sense.name), _item("Synset", sense.synset), f"SenseConf={confidence:.4f}"]
        if sense.concepts:
            items.append(_item("SenseConcepts", ",".join(sense.concepts)))
        if by:
            items.append(_item("SenseBy", by[position]))
        if position in spans:
            items.append(_item("SenseSpan", ",".join(ids[inside] for inside in spans[position])))
        if ranking:
            items.append(
                _item("SenseRank", ",".join(f"{each.synset}/{score:.9f}" for each, score in next(ranked)))
            )
        found[ids[position]] = items
    return found


def _item(key: str, value: str) -> str:
    return _field(f"{key}={value}").replace("|", "\\p")  # the escape of UD's SpacesAfter


def _field(text: str) -> str:
    return " ".join(text.split()) or "_"


def _new_block(sentence: Sentence, number: str) -> ConlluOriginal:
    forms = [_field(reading.text) for reading in sentence.readings]
    joined = [sentence.is_joined(position) for position in range(len(forms) + 1)]
    text = "".join(form if joined[position] else f" {form}" for position, form in enumerate(forms))
    block = ConlluOriginal(
        ["# newpar"] * sentence.opens_paragraph + [f"# sent_id = {number}", f"# text ={text}"]
    )
    annotations = sentence.original.annotations() if sentence.original else [{}] * len(forms)
    stop = 0
    for position, reading in enumerate(sentence.readings):
        misc = [_item(key, value) for key, value in annotations[position].items()]
        if position == stop:
            stop += 1
            while joined[stop] and forms[stop][0].isalpha() and forms[stop - 1][0].isalpha():
                stop += 1  # an agglutinate, which UD writes as a range
            space = ["SpaceAfter=No"] * joined[stop]
            if stop > position + 1:
                surface = "".join(forms[position:stop])
                block.rows.append([f"{position + 1}-{stop}", surface, *"_______", "".join(space) or "_"])
            else:
                misc += space
        analysis = map(_field, (reading.lemma, reading.upos, reading.tag))
        block.rows.append([str(position + 1), forms[position], *analysis, *"____", "|".join(misc) or "_"])
    return block
