"""Morfeusz 2, asked about word forms out of context."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import morfeusz2

from sensownik.memo import Memo
from sensownik.text.polish.tags import universal_pos
from sensownik.text.spelling import LONGEST_WORD, bare_lemma, normalise

_WORDS_A_CALL = 200
_CLITICS = ("aglt", "part", "ppron3")


def may_take_dot(word: str) -> bool:
    """Abbreviations are short and end in a consonant. This spares most words a second analysis."""
    return word[:1].isalpha() and (
        len(word) <= 3 or "." in word or (len(word) <= 8 and word[-1] not in "aąeęiouy")
    )


Edge = tuple[int, int, tuple[str, str, str, str, str]]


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
    upos: str = ""
    """For an abbreviation, the part of speech of the word that it stands for."""


class WordFacts(NamedTuple):
    """What the dictionary allows a word to be, whatever the context."""

    abbreviation: bool
    """It may be an abbreviation that takes a dot."""
    full_word: bool
    common: bool
    """With a capital, it is still more likely an ordinary word than a name."""
    names: frozenset[str]
    person: bool
    """It may be a masculine personal common noun."""


class _Morfeusz(morfeusz2.Morfeusz):  # type: ignore[misc]
    """Looks each tag, name and label up once. Upstream does so for every analysis, at a third of its time."""

    def __init__(self) -> None:
        super().__init__(generate=False)
        self._known: dict[tuple[int, int, int], tuple[str, str, str]] = {}

    def _interp2tuple(self, interp: Any) -> tuple[Any, ...]:
        key = (interp.tagId, interp.nameId, interp.labelsId)
        if (known := self._known.get(key)) is None:
            _, _, tag, names, labels = super()._interp2tuple(interp)
            known = self._known[key] = (tag, "|".join(names), ",".join(labels))
        return interp.orth, interp.lemma, *known


class Morphology:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._morfeusz = _Morfeusz()
        self._lock = threading.Lock()
        self.facts = Memo(self._facts, 100_000)

    @property
    def dictionary(self) -> str:
        return str(self._morfeusz.dict_id())

    def analyse(self, word: str, dotted: bool = False) -> list[Analysis]:
        """Never empty. `word` is normalised. `dotted` says that a dot follows, which abbreviations need."""
        if not 0 < len(word) <= LONGEST_WORD or not word.isprintable() or " " in word or "\ufffd" in word:
            return [Analysis(word, "ign")]
        with self._lock:
            edges = self._morfeusz.analyse(word + "." * dotted)
        end = edges[-1][1]
        if dotted:
            end = max((edge[0] for edge in edges if edge[1] == end and edge[2][0] == "."), default=0)
        return self._analyses(word, edges, end) or (self.analyse(word) if dotted else [Analysis(word, "ign")])

    def analyse_all(self, words: Sequence[str]) -> Iterator[list[Analysis]]:
        """What `analyse` gives for each of `words`, which are plain, at two thirds of the cost."""
        for first in range(0, len(words), _WORDS_A_CALL):
            group = words[first : first + _WORDS_A_CALL]
            with self._lock:
                edges = self._morfeusz.analyse(" ".join(group))
            place = 0
            for word in group:
                start, reached, end = place, {edges[place][0]: 0}, None
                while place < len(edges) and (edge := edges[place])[0] != end:
                    length = reached[edge[1]] = reached[edge[0]] + len(edge[2][0])
                    end = edge[1] if length == len(word) else end
                    place += 1
                yield self._analyses(word, edges[start:place], edges[place - 1][1])

    def _analyses(self, word: str, edges: list[Edge], end: int) -> list[Analysis]:
        analyses = []
        for start, stop, (_, lemma, tag, names, labels) in edges:
            if start == edges[0][0] and (tail := () if stop == end else _tail(edges, stop, end)) is not None:
                lemma = word if tag == "ign" and not tail else bare_lemma(lemma)
                upos = self.expansion_pos(lemma) if tag.startswith("brev") and lemma != word else ""
                analyses.append(Analysis(lemma, tag, names, labels, tail, upos))
        return analyses if len(analyses) < 2 else list(dict.fromkeys(analyses))  # homonyms often coincide

    def expansion_pos(self, lemma: str) -> str:
        """The universal part of speech of what an abbreviation stands for."""
        with self._lock:
            edges = self._morfeusz.analyse(lemma) if lemma.isalpha() and len(lemma) <= LONGEST_WORD else []
        tags = [tag for _, _, (_, found, tag, _, _) in edges if bare_lemma(found) == lemma]
        if lemma.endswith(("y", "i")) and any(edge[2][2].startswith(("adj", "ppas")) for edge in edges):
            return "ADJ"  # "urodzony" and "święty" are nouns too
        return universal_pos(lemma, min(tags, key=lambda tag: not tag.startswith("subst"), default="brev"))

    def _facts(self, word: str) -> WordFacts:
        analyses = self.analyse(normalise(word), dotted=True)
        full = [analysis for analysis in analyses if analysis.tag not in ("brev:pun", "ign")]
        names = frozenset(name for analysis in full for name in analysis.names.split("|") if name)
        lower = [analysis.tag for analysis in full if analysis.lemma[:1].islower()]
        nominal = all(tag.startswith(("subst", "adj", "depr")) for tag in lower)
        return WordFacts(
            abbreviation=any(analysis.tag == "brev:pun" for analysis in analyses),
            full_word=bool(full),
            common=bool(lower) and not (nominal and names & {"imię", "nazwisko"}),
            names=names,
            person=any(tag.endswith(":m1") for tag in lower),
        )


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
