"""A table for people to read. Each sentence has its own column widths, so that it streams."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from sensownik.document import Explanation, Sentence
from sensownik.formats.sheet import Sheet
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


def write_table(
    sentences: Iterable[Sentence], wordnet: Wordnet, ranking: bool, sheet: Sheet
) -> Iterator[str]:
    @cache
    def meaning(sense: Sense) -> str:
        text = "".join(f"[{concept}] " for concept in sense.concepts[:1]) + summarise(wordnet, sense)
        return text if len(text) <= _MEANING_WIDTH else text[: _MEANING_WIDTH - 1] + "…"

    yield sheet.opening(f"# wordnet: {wordnet.name}\n")
    document = sheet.document
    for sentence in filter(None, sentences):
        rows: list[tuple[str, ...]] = []
        decided = sentence.choices.by is not None
        if sentence.document is not document:
            document = sentence.document
            rows.append(_HEADINGS)
            yield f"# document: {printable(document.name)}\n"
        for token in sentence:
            word = (token.text, token.lemma, token.pos or "")
            for sense, score in token.ranking if ranking else token.ranking[:1]:
                rows.append((*word, sense.name, f"{score:.2f}", token.by or "", meaning(sense)))
                word = ("", "", "")
            if token.explanation:
                rows += [("",) * 6 + (f"  {line}",) for line in _reasons(token.explanation)]
            if token.sense is None:
                rows.append((*word, "", "", "", ""))
        rows = [tuple(map(printable, row if decided else row[:5] + row[6:])) for row in rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        yield "".join("  ".join(map(str.ljust, row, widths)).rstrip() + "\n" for row in rows) + "\n"
