"""A gold corpus in two halves: the text, which a method sees, and the labels, which it never does."""

from dataclasses import dataclass, field
from typing import NamedTuple

from sensownik.disambiguation import Tagger
from sensownik.document import Document, Given, RawText, Sentence, around
from sensownik.wordnet import Sense

Targets = dict[int, tuple[str, Given, tuple[str, ...]]]


class Instance(NamedTuple):
    id: str
    lemma: str
    pos: str
    """Empty if the file does not say."""
    labels: tuple[str, ...]
    """As the file has them. An answer is right if it is any of them."""
    place: tuple[Sentence, int] | tuple[Document, None]
    """A token, or a raw document with one target."""
    guessed: bool
    """The file names no word, so `lemma` is only the token's own."""

    @property
    def document(self) -> Document:
        return self.place[0].document if isinstance(self.place[0], Sentence) else self.place[0]


@dataclass
class Gold:
    """With `own_lemmas`, a method is not told the corpus's lemma and part of speech for its targets."""

    own_lemmas: bool = False
    labelled: bool = True
    """Whether labels are wanted. Without them, a gold corpus only says which contexts are for testing."""
    text: list[RawText | Sentence] = field(default_factory=list)
    instances: list[Instance] = field(default_factory=list)
    unlabelled: int = 0
    """Targets that are left out, as their label is missing or names no sense."""
    counted: bool = False
    """It is SemCor, from which English wordnets have their sense counts."""

    def add_sentence(self, sentence: Sentence, targets: Targets) -> None:
        """`targets` has each one's id, word and labels, by position. Any pins of the sentence are erased."""
        if not sentence.closed:
            sentence.given = {at: self._told(word) for at, (_, word, _) in targets.items()}
        sentence.targets = set(targets)
        self.text.append(sentence)
        for at, (id_, word, labels) in targets.items():
            lemma = word.lemma or sentence.readings[at].lemma or sentence.readings[at].text
            self.instances.append(Instance(id_, lemma, word.pos, labels, (sentence, at), not word.lemma))

    def add_raw(
        self, id_: str, left: str, target: str, right: str, word: Given, labels: tuple[str, ...]
    ) -> None:
        """A context of raw text is a document of its own."""
        raw = around(id_, left, target, right, self._told(word))
        self.text.append(raw)
        lemma = word.lemma or target.strip().lower()
        self.instances.append(Instance(id_, lemma, word.pos, labels, (raw.document, None), not word.lemma))

    def _told(self, word: Given) -> Given:
        return Given() if self.own_lemmas else Given(word.lemma, word.pos)

    def answers(self, tagger: Tagger) -> list[Sense | None]:
        return [each and each[0] for each in self.choices(tagger)]

    def choices(self, tagger: Tagger) -> list[tuple[Sense, float] | None]:
        """Each instance's answer, with its confidence."""
        found: dict[tuple[Sentence | Document, int | None], tuple[Sense, float]] = {}
        for sentence in tagger.tag(self.text):
            for position, sense, confidence in zip(*sentence.choices[:3], strict=True):
                found[sentence, position] = found[sentence.document, None] = sense, confidence
        return [found.get(instance.place) for instance in self.instances]
