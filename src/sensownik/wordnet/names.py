"""Words and senses as labels and word models store them, so that they outlive a compiled wordnet."""

from typing import NamedTuple

from sensownik.wordnet.description import summarise
from sensownik.wordnet.store import POS_NAMES, Sense, Wordnet

OWN = "(own)"
"""In place of a wordnet's name, for a sense that the user named. No wordnet can be called this."""


class Word(NamedTuple):
    lemma: str
    pos: str
    language: str

    def __str__(self) -> str:
        return f"{self.lemma} ({POS_NAMES[self.pos]})"


class SenseName(NamedTuple):
    """With its `Word`, it names a sense. The name and the gloss are as they were when it was stored."""

    wordnet: str
    unit: str
    synset: str
    name: str
    gloss: str = ""

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.wordnet, self.unit, self.synset

    @property
    def is_own(self) -> bool:
        return self.wordnet == OWN

    def __str__(self) -> str:
        return self.name if self.is_own else f"{self.name} of {self.wordnet}"

    @staticmethod
    def of(sense: Sense, wordnet: Wordnet) -> "SenseName":
        return SenseName(sense.wordnet, sense.id, sense.synset, sense.name, summarise(wordnet, sense))

    @staticmethod
    def own(name: str, definition: str = "") -> "SenseName":
        return SenseName(OWN, name, "own:" + "_".join(name.split()), name, definition)

    def as_own(self, word: Word) -> Sense:
        return Sense(self.name, word.lemma, word.pos, 0, self.unit, self.synset, "", OWN, -1, (), self.gloss)

    def resolve(self, word: Word, wordnet: Wordnet) -> Sense | None:
        """The same sense, under its present number. None if `wordnet` is another, or no longer has it."""
        if self.is_own:
            return self.as_own(word)
        return self.twin(word, wordnet) if self.wordnet == wordnet.name else None

    def twin(self, word: Word, wordnet: Wordnet) -> Sense | None:
        """The sense of the word with the same unit id and synset id, in a wordnet of any name."""
        senses = wordnet.senses(word.lemma, word.pos)
        return next((each for each in senses if (each.id, each.synset) == (self.unit, self.synset)), None)
