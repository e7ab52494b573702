"""Text on its way through: sentences in columns, and the tokens that users see."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from sensownik.wordnet import Sense

POS_OF_UPOS = {"NOUN": "n", "PROPN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}


class Reading(NamedTuple):
    """A word form with one analysis. Tokens that look alike share one object. Empty means unknown."""

    text: str
    lemma: str = ""
    tag: str = ""
    upos: str = ""


class Mention(NamedTuple):
    """A token, or the main token of several, that stands for an entry of the wordnet."""

    position: int
    entry: int
    span: tuple[int, ...] | None = None


class Choice(NamedTuple):
    """The candidates for a mention, lowest number first, with scores that sum to one."""

    senses: tuple[Sense, ...]
    scores: Sequence[float]
    best: int
    span: tuple[int, ...] | None

    def ranking(self) -> list[tuple[Sense, float]]:
        return sorted(zip(self.senses, self.scores, strict=True), key=lambda pair: -pair[1])


class Token(NamedTuple):
    """`start` and `end` count characters from the start of the document."""

    text: str
    start: int
    end: int
    lemma: str
    pos: str | None
    tag: str
    sense: Sense | None = None
    confidence: float | None = None
    """The sense's share of the candidates' scores. It is not a calibrated probability."""
    ranking: Sequence[tuple[Sense, float]] = ()
    span: tuple[int, ...] | None = None
    """For the main token of a multiword, the positions of all its tokens in the sentence."""


@dataclass(eq=False)
class Document:
    """Sentences belong together when they hold the same object. No context crosses two."""

    name: str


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
    choices: dict[int, Choice] = field(default_factory=dict)

    def append(self, reading: Reading, start: int, length: int) -> None:
        self.readings.append(reading)
        self.starts.append(start)
        self.ends.append(start + length)

    def is_joined(self, position: int) -> bool:
        """Whether a token follows the one before it with no space."""
        return 0 < position < len(self.starts) and self.starts[position] <= self.ends[position - 1]

    def pos(self, position: int) -> str | None:
        """A token with a sense has that sense's part of speech, which completes the sense's name."""
        choice = self.choices.get(position)
        return choice.senses[0].pos if choice else POS_OF_UPOS.get(self.readings[position].upos)

    def __len__(self) -> int:
        return len(self.readings)

    def __iter__(self) -> Iterator[Token]:
        for position, (text, lemma, tag, _) in enumerate(self.readings):
            basics = (text, self.starts[position], self.ends[position], lemma, self.pos(position), tag)
            if choice := self.choices.get(position):
                ranking = choice.ranking()
                yield Token(*basics, *ranking[0], ranking, choice.span)
            else:
                yield Token(*basics)


class RawText(NamedTuple):
    """A document that has yet to be split and analysed, in pieces of any size."""

    document: Document
    pieces: Iterable[str]


@dataclass
class TaggedText(Sequence[Token]):
    """What a tagger makes of a string: the sequence of its tokens."""

    text: str
    wordnet: str
    sentences: list[Sentence] = field(repr=False)

    @cached_property
    def _tokens(self) -> list[Token]:
        return [token for sentence in self.sentences for token in sentence]

    def __getitem__(self, index: Any) -> Any:
        return self._tokens[index]

    def __len__(self) -> int:
        return len(self._tokens)
