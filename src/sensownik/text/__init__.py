"""Raw text to tokens, lemmas, parts of speech and the wordnet entries that they stand for."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

from sensownik.document import Mentions, RawText, Sentence
from sensownik.progress import Progress
from sensownik.text.generic import Generic
from sensownik.wordnet import Wordnet

__all__ = ["Language", "Matcher", "language_for"]


class Matcher(Protocol):
    def __call__(self, sentences: Sequence[Sentence]) -> list[Mentions]:
        """Each sentence's words that the wordnet has an entry for, in order. A closed one has none."""
        ...


class Language(Protocol):
    reads_raw_text: bool

    def analyse(self, items: Iterable[RawText | Sentence]) -> Iterator[list[Sentence]]:
        """Split and analyse raw text, in batches. In tagged sentences, fill in only what is missing.

        A closed sentence passes through untouched.
        """
        ...

    def dot_ends(self, text: str, start: int, dot: int, dash: str, following: str) -> bool:
        """See `sentences.DotEnds`."""
        ...

    def lemmas(self, word: str) -> list[str]:
        """Every lemma that a word form may have."""
        ...

    def matcher(self, wordnet: Wordnet, progress: Progress) -> Matcher: ...


def language_for(wordnet: Wordnet) -> Language:
    if wordnet.info["language"] == "pl":
        from sensownik.text.polish import Polish

        return Polish()
    if wordnet.info["language"] == "en":
        from sensownik.text.english import English

        return English(wordnet)
    return Generic(wordnet)
