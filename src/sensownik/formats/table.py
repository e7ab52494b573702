"""A table for people to read. Each sentence has its own column widths, so that it streams."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from sensownik.document import POS_OF_UPOS, Explanation, Sentence
from sensownik.formats.sheet import Sheet
from sensownik.memo import Memo
from sensownik.wordnet import Sense, Wordnet, summarise

_HEADINGS = ("token", "lemma", "pos", "sense", "conf", "by", "meaning")
_MEANING_WIDTH = 70


def printable(text: str) -> str:
    """`text` on one line, with nothing in it that a terminal would obey."""
    return text if text.isprintable() else "".join(filter(str.isprintable, " ".join(text.split())))


def columns(headings: Sequence[str], rows: Sequence[Sequence[str]], texts: int) -> list[str]:
    """The first `texts` columns are set flush left, and the numbers flush right."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    return [
        "  ".join(
            cell.ljust(widths[at]) if at < texts else cell.rjust(widths[at]) for at, cell in enumerate(row)
        ).rstrip()
        for row in ([headings, *rows] if rows else [])
    ]


def _reasons(why: Explanation) -> Iterator[str]:
    yield ", ".join(
        [f"prior {why.prior:.2f}", *(f"{name} {value:+.1f}" for name, value in why.evidence.items())]
    )
    if why.words:
        yield "words: " + ", ".join(f"{lemma} {value:+.1f}" for lemma, value in why.words)
    if why.path:
        yield "path: " + " ".join(f"[{relation}] {label}" for relation, label in why.path)


def _cell(text: str) -> str:
    """Accents are composed, as one that stands apart takes no column."""
    return printable(unicodedata.normalize("NFC", text))


def write_table(
    sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
) -> Iterator[str]:
    @cache
    def meaning(sense: Sense) -> str:
        text = "".join(f"[{concept}] " for concept in sense.concepts[:1]) + summarise(wordnet, sense)
        return printable(text if len(text) <= _MEANING_WIDTH else text[: _MEANING_WIDTH - 1] + "…")

    def rows_of(sentence: Sentence) -> Iterator[tuple[str, ...]]:
        choices = sentence.choices
        best = ([pair] for pair in zip(choices.senses, choices.confidences, strict=True))
        shown = dict(zip(choices.positions, choices.rankings() if ranking else best, strict=True))
        for position, (text, lemma, _, upos) in enumerate(sentence.readings):
            if position not in shown:
                yield cell(text), cell(lemma), POS_OF_UPOS.get(upos, ""), "", "", "", ""
                continue
            word = cell(text), cell(lemma), shown[position][0][0].pos
            by = choices.by[position] if choices.by else ""
            for sense, score in shown[position]:
                yield *word, cell(sense.name), f"{score:.2f}", by, meaning(sense)
                word = "", "", ""
            if why := choices.explanations.get(position):
                yield from (("",) * 6 + (printable(f"  {line}"),) for line in _reasons(why))

    yield sheet.opening(f"# wordnet: {wordnet.name}\n")
    document, cell = sheet.document, Memo(_cell).__getitem__
    for sentence in filter(None, sentences):
        rows = list(rows_of(sentence))
        if sentence.document is not document:
            document = sentence.document
            rows.insert(0, _HEADINGS)
            yield f"# document: {printable(document.name)}\n"
        if sentence.choices.by is None:
            rows = [row[:5] + row[6:] for row in rows]
        line = "  ".join(f"%-{max(map(len, column))}s" for column in zip(*rows, strict=True))
        yield "".join([(line % row).rstrip() + "\n" for row in rows]) + "\n"
