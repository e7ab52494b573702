"""Text on its way through: sentences in columns, and the tokens that users see."""

import sys
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import compress, pairwise
from operator import itemgetter
from types import MappingProxyType
from typing import NamedTuple, Protocol

import numpy as np

from sensownik.arrays import Array, pointers, ragged_positions
from sensownik.wordnet import Sense

POS_OF_UPOS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
TOKEN = 6
"""About how many characters of text a token stands for."""

Ranking = list[tuple[Sense, float]]
Span = tuple[int, ...] | None


class Reading(NamedTuple):
    """A word form with one analysis. Tokens that look alike share one object. Empty means unknown."""

    text: str
    lemma: str = ""
    tag: str = ""
    upos: str = ""


class Given(NamedTuple):
    """What the input itself says a token stands for. It overrides the analysis."""

    lemma: str = ""
    """The wordnet's lemma. An underscore may stand for a space."""
    pos: str = ""
    """n, v, a or r. Empty means any."""
    senses: tuple[tuple[str, float], ...] = ()
    """The only candidates, as references that `find_senses` reads, with their weights. One is a pin."""
    weight: float = 1.0
    """How much the token counts in other words' contexts."""


PIN_KEYS = ("sense:pin", "Sense", "Synset")
"""The annotations that pin a sense, the strongest first. They keep their names from format to format."""


def pin_of(annotations: Mapping[str, str]) -> Given | None:
    reference = next(filter(None, (annotations.get(key, "").strip() for key in PIN_KEYS)), None)
    return Given(senses=((reference, 1.0),)) if reference else None


class Mentions(NamedTuple):
    """The tokens of a sentence that stand for entries of the wordnet, in order."""

    positions: list[int]
    entries: list[int]
    spans: dict[int, tuple[int, ...]]
    """The tokens of each multiword, by the position of its main token."""
    weights: list[float] | None = None
    """How much each counts in a context, if the input says."""


class Rankings(NamedTuple):
    """The nth token's candidates are `units[bounds[n]:bounds[n + 1]]`, best first. Shares sum to one."""

    units: Array = np.empty(0, np.int64)
    shares: Array = np.empty(0)
    bounds: Array = np.zeros(1, np.int64)
    senses: Mapping[int, Sense] = MappingProxyType({})
    """By unit. Where a word model has decided, units are only numbers in this table."""

    def __call__(self) -> list[list[tuple[Sense, float]]]:
        own = slice(self.bounds[0], self.bounds[-1])
        senses = map(self.senses.__getitem__, self.units[own].tolist())
        pairs = list(zip(senses, self.shares[own].tolist(), strict=True))
        return [pairs[first:stop] for first, stop in pairwise((self.bounds - self.bounds[0]).tolist())]


class Explanation(NamedTuple):
    """Why a sense was chosen. Support is in natural log odds of the sense against its rivals."""

    prior: float
    """The sense's probability with no context."""
    evidence: Mapping[str, float]
    """The support from each source: graph, vectors, corpus, gold or encoder, or the plain method's name."""
    words: Sequence[tuple[str, float]]
    """The lemmas of the context that support it most, each on its own."""
    path: Sequence[tuple[str, str]]
    """From the sense to a sense of one of those words: each step's relation, and where that leads."""


class Choices(NamedTuple):
    """The senses of a sentence's tokens. The three lists run in parallel."""

    positions: Sequence[int] = ()
    senses: Sequence[Sense] = ()
    confidences: Sequence[float] = ()
    spans: Mapping[int, tuple[int, ...]] = MappingProxyType({})
    rankings: Rankings = Rankings()
    by: Mapping[int, str] | None = None
    """What decided at each position, if the tagger has word models."""
    explanations: Mapping[int, Explanation] = MappingProxyType({})

    def only(self, kept: Sequence[bool]) -> "Choices":
        positions, senses = list(compress(self.positions, kept)), list(compress(self.senses, kept))
        confidences = list(compress(self.confidences, kept))
        units, shares, bounds, table = self.rankings
        rows = np.flatnonzero(kept)
        cells = ragged_positions(bounds, rows)
        rankings = Rankings(units[cells], shares[cells], pointers(np.diff(bounds)[rows]), table)
        spans = {head: span for head, span in self.spans.items() if head in positions}
        reasons = {at: why for at, why in self.explanations.items() if at in positions}
        return Choices(positions, senses, confidences, spans, rankings, self.by, reasons)

    def overruled(self, answers: Mapping[int, tuple[Ranking, Span]]) -> "Choices":
        """With other rankings at some positions. One that comes with a span takes those tokens over."""
        rankings, spans = dict(zip(self.positions, self.rankings(), strict=True)), dict(self.spans)
        for position, (ranking, span) in answers.items():
            for inside in span or ():
                rankings.pop(inside, None)
                spans.pop(inside, None)
            rankings[position] = ranking
            spans |= {position: span} if span else {}
        positions = sorted(rankings)
        ranked = [rankings[position] for position in positions]
        senses, shares = zip(*(pair for ranking in ranked for pair in ranking), strict=True)
        columns = Rankings(
            np.arange(len(senses)), np.array(shares), pointers(map(len, ranked)), dict(enumerate(senses))
        )
        best, confidences = zip(*(each[0] for each in ranked), strict=True)
        reasons = {at: why for at, why in self.explanations.items() if at not in answers}
        return Choices(positions, best, confidences, spans, columns, explanations=reasons)


_NO_CHOICES = Choices()


class Token(NamedTuple):
    """`start` and `end` count characters from the start of the document."""

    text: str
    start: int
    end: int
    lemma: str
    pos: str | None
    """A token with a sense has that sense's part of speech, which completes the sense's name."""
    tag: str
    sense: Sense | None = None
    confidence: float | None = None
    """Under `blend` and `neural`, the chance that the sense is right. Else its share of the scores."""
    ranking: Sequence[tuple[Sense, float]] = ()
    span: tuple[int, ...] | None = None
    """For the main token of a multiword, the positions of all its tokens in the sentence."""
    by: str | None = None
    """What decided, if the tagger has word models: `word-model`, `pin`, or the general method's name."""
    explanation: Explanation | None = None
    """With the setting `explain`, where the general method had a choice to make."""


@dataclass(eq=False)
class Document:
    """Sentences belong together when they hold the same object. No context crosses two."""

    name: str
    given: Sequence[tuple[int, Given]] = ()
    """For text that has no tokens yet: by character offset, in order."""
    only_given: bool = False
    """No other token is to get a sense."""
    metadata: Mapping[str, str] = field(default_factory=dict)
    """The other cells of its row, if it is from a table."""


@dataclass
class Cursor:
    """Where a reader of tagged text stands. With one, it can go on from the middle of a file."""

    document: Document | None = None
    offset: int = 0
    """Where the next sentence starts."""
    documents: int = 0
    """Those that the file has opened so far."""


class Original(Protocol):
    """A sentence as a tagged file had it, kept so that nothing in it is lost."""

    def annotations(self) -> list[dict[str, str]]:
        """For each token, what the file said beyond its text, lemma and tag."""
        ...

    def candidates(self) -> list[list[tuple[str, str]]]:
        """For each token, the (lemma, tag) pairs that the file leaves to choose from, if any."""
        ...


@dataclass(slots=True, eq=False)
class Sentence:
    """A sentence with no tokens carries only markup, from a tagged file to a writer of the same format."""

    document: Document
    readings: list[Reading] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    opens_paragraph: bool = False
    original: Original | None = None
    choices: Choices = _NO_CHOICES
    given: Mapping[int, Given] | None = None
    """By position, in order."""
    closed: bool = False
    """Only the tokens in `given` are words, so the sentence needs no analysis."""
    targets: Container[int] | None = None
    """The positions that are to get a sense, if not all. The others only serve as context."""
    spots: Sequence[tuple[str, int, int]] = ()
    """For an encoder: the passage that each token is read in, and its start and end there."""

    def append(self, reading: Reading, start: int, length: int) -> None:
        self.readings.append(reading)
        self.starts.append(start)
        self.ends.append(start + length)

    def is_joined(self, position: int) -> bool:
        """Whether a token follows the one before it with no space."""
        return 0 < position < len(self.starts) and self.starts[position] <= self.ends[position - 1]

    def is_pinned(self, position: int) -> bool:
        """Whether the input says which senses a token may have."""
        return bool(self.given and position in self.given and self.given[position].senses)

    def __len__(self) -> int:
        return len(self.readings)

    def __iter__(self) -> Iterator[Token]:
        tokens = [
            Token(text, start, end, lemma, POS_OF_UPOS.get(upos), tag)
            for (text, lemma, tag, upos), start, end in zip(
                self.readings, self.starts, self.ends, strict=True
            )
        ]
        for position, ranking in zip(self.choices.positions, self.choices.rankings(), strict=True):
            text, start, end, lemma, _, tag = tokens[position][:6]
            sense, confidence = ranking[0]
            span, by = self.choices.spans.get(position), self.choices.by and self.choices.by[position]
            why = self.choices.explanations.get(position)
            tokens[position] = Token(
                text, start, end, lemma, sense.pos, tag, sense, confidence, ranking, span, by or None, why
            )
        return iter(tokens)


class Use(NamedTuple):
    """A token that stands for a word."""

    sentence: Sentence
    position: int
    span: tuple[int, ...] | None


def anchor(sentence: Sentence) -> Sentence:
    """Moves what the document says by character offset on to the sentence's tokens."""
    document = sentence.document
    if document.given and sentence.readings:
        first, stop = (
            bisect_left(document.given, edge, key=itemgetter(0))
            for edge in (sentence.starts[0], sentence.ends[-1])
        )
        sentence.given = {
            bisect_right(sentence.starts, at) - 1: given for at, given in document.given[first:stop]
        }
        if document.only_given:
            sentence.targets = sentence.given
    return sentence


def in_batches(sentences: Iterable[Sentence], tokens: int = 5000) -> Iterator[list[Sentence]]:
    batch: list[Sentence] = []
    size = 0
    for sentence in sentences:
        batch.append(sentence)
        size += 1 + len(sentence)
        if size >= tokens:
            yield batch
            batch, size = [], 0
    yield batch


class Excerpt(NamedTuple):
    """The sentences that are wanted of some text. The rest only helps to tell where those end."""

    offset: int = 0
    """Where the text starts in its document. `first` and `stop` count from the document's start too."""
    first: int = 0
    stop: int = sys.maxsize
    opens_paragraph: bool = True


class RawText(NamedTuple):
    """A document that has yet to be split and analysed, in pieces of any size."""

    document: Document
    pieces: Iterable[str]
    excerpt: Excerpt = Excerpt()


def spaced(left: str, right: str) -> tuple[str, str]:
    """The text on each side of a word, with the spaces put back that a table trims from its cells."""
    before = left[-1:].isalnum() or left.endswith((".", ",", ";", ":", "?", "!"))
    return left + " " * before, " " * right[:1].isalnum() + right


def around(name: str, left: str, target: str, right: str, word: Given) -> RawText:
    """A document with one target."""
    left, right = spaced(left, right)
    return RawText(Document(name, [(len(left), word)], only_given=True), [left + target.strip() + right])
