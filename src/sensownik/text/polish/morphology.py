"""Morfeusz 2, asked about one word form at a time."""

import re
import sys
import threading
import unicodedata
from typing import NamedTuple

import morfeusz2

from sensownik.text.memo import Memo

_LONGEST_WORD = 60
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
_SPELLING = str.maketrans("’ʼ\u2010\u2011", "''--", INVISIBLE) | {
    ligature: unicodedata.normalize("NFKC", chr(ligature)) for ligature in range(0xFB00, 0xFB05)
}
_PLAIN = re.compile("[0-9A-Za-zĄĆĘŁŃÓŚŹŻąćęłńóśźż]*")
_HOMONYM = re.compile(r"(?<=.):[A-Za-z][\w~.]*$")
_CLITICS = ("aglt", "part", "ppron3")


def normalise(text: str) -> str:
    """A word as the dictionary spells it: composed accents, and no soft hyphens or ligatures."""
    return text if _PLAIN.fullmatch(text) else unicodedata.normalize("NFC", text.translate(_SPELLING))


def bare_lemma(lemma: str) -> str:
    """`kot` for Morfeusz's `kot:Sm2`."""
    return _HOMONYM.sub("", lemma) if ":" in lemma else lemma


class Segment(NamedTuple):
    length: int
    lemma: str
    tag: str


class Analysis(NamedTuple):
    """One way to read a form. Its tag may list alternatives, as in `subst:sg:nom.acc:m3`."""

    lemma: str
    tag: str
    names: str = ""
    """Morfeusz's classes, such as `nazwisko`, joined by `|`."""
    labels: str = ""
    """Usage labels, such as `daw.`, joined by commas."""
    tail: tuple[Segment, ...] = ()
    """The segments glued on after the first, such as the *m* of *zawiodłam*."""


class WordFacts(NamedTuple):
    """What the dictionary allows a word to be, whatever the context."""

    abbreviation: bool
    """It may be an abbreviation that takes a dot."""
    full_word: bool
    common: bool
    """It has a lemma in lower case."""
    names: frozenset[str]
    person: bool
    """It may be a masculine personal common noun."""


class Morphology:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._morfeusz = morfeusz2.Morfeusz(generate=False)
        self._lock = threading.Lock()
        self.facts = Memo(self._facts, 100_000)

    @property
    def dictionary(self) -> str:
        return str(self._morfeusz.dict_id())

    def analyse(self, word: str, dotted: bool = False) -> list[Analysis]:
        """Never empty. `word` is normalised. `dotted` says that a dot follows, which abbreviations need."""
        if not 0 < len(word) <= _LONGEST_WORD or not word.isprintable() or " " in word or "\ufffd" in word:
            return [Analysis(word, "ign")]
        with self._lock:
            edges = self._morfeusz.analyse(word + "." * dotted)
        end = max(edge[1] for edge in edges)
        if dotted:
            end = max((edge[0] for edge in edges if edge[1] == end and edge[2][0] == "."), default=0)
        analyses = []
        for start, stop, (_, lemma, tag, names, labels) in edges:
            if start == 0 and (tail := () if stop == end else _tail(edges, stop, end)) is not None:
                lemma = word if tag == "ign" and not tail else bare_lemma(lemma)
                analyses.append(Analysis(lemma, *map(sys.intern, (tag, "|".join(names), ",".join(labels))), tail))
        return analyses or (self.analyse(word) if dotted else [Analysis(word, "ign")])

    def _facts(self, word: str) -> WordFacts:
        analyses = self.analyse(normalise(word), dotted=True)
        full = [analysis for analysis in analyses if analysis.tag not in ("brev:pun", "ign")]
        return WordFacts(
            abbreviation=any(analysis.tag == "brev:pun" for analysis in analyses),
            full_word=bool(full),
            common=any(analysis.lemma[:1].islower() for analysis in full),
            names=frozenset(name for analysis in full for name in analysis.names.split("|") if name),
            person=any(analysis.tag.endswith(":m1") and analysis.lemma[:1].islower() for analysis in full),
        )


Edge = tuple[int, int, tuple[str, str, str, list[str], list[str]]]


def _tail(edges: list[Edge], node: int, end: int) -> tuple[Segment, ...] | None:
    """The segments from `node` to `end`, read as clitics where they can be."""
    segments = []
    while node != end:
        onward = [edge for edge in edges if edge[0] == node and edge[1] <= end]
        if not onward:
            return None
        _, node, (text, lemma, tag, _, _) = min(onward, key=lambda edge: not edge[2][2].startswith(_CLITICS))
        segments.append(Segment(len(text), bare_lemma(lemma), tag))
    return tuple(segments)
