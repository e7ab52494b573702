"""Which tokens are uses of a word, without a wordnet's say."""

from collections.abc import Iterable
from itertools import islice, product

from sensownik.document import POS_OF_UPOS, Reading
from sensownik.text import Language
from sensownik.text.lexicon import LexiconMatcher
from sensownik.text.spelling import headword
from sensownik.wordnet.names import Word
from sensownik.wordnet.store import entry_key, fold

_SPELLINGS = 64


def words_of(reading: Reading, language: str) -> list[Word]:
    """The single words that a token is a use of. In Polish, a name is no use of the common noun."""
    if (pos := POS_OF_UPOS.get(reading.upos)) is None:
        return []
    lemma = fold(headword(reading), language)
    return [
        Word(each, pos, language) for each in ([lemma] if reading.upos == "PROPN" else [lemma, lemma.lower()])
    ]


def spellings(phrase: str, language: Language) -> list[list[str]]:
    """For each word of a phrase, the forms and lemmas that a token in its place may have."""
    return [list(dict.fromkeys([part, *language.lemmas(part)])) for part in phrase.split()]


class _Phrases:
    def __init__(self, entries: dict[str, int]) -> None:
        self.entries = entries

    def entry(self, lemma: str, pos: str) -> None:
        """It has no single words."""


def phrase_matcher(phrases: Iterable[Word], language: Language) -> LexiconMatcher:
    """Finds multiword units that the wordnet lacks. A mention's entry is the unit's place in `phrases`."""
    return LexiconMatcher(
        _Phrases({
            entry_key(" ".join(parts), word.pos): number
            for number, word in enumerate(phrases)
            for parts in islice(product(*spellings(word.lemma, language)), _SPELLINGS)
        })
    )  # fmt: skip
