"""The `Language` of any wordnet that has no analyser: it takes text that is already tagged."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from sensownik.document import RawText, Sentence, in_batches
from sensownik.errors import SensownikError
from sensownik.progress import Progress
from sensownik.text.lexicon import LexiconMatcher
from sensownik.wordnet import Wordnet


class Generic:
    reads_raw_text = False

    def __init__(self, wordnet: Wordnet) -> None:
        self._name, self._code = wordnet.name, wordnet.info["language"]

    def lemmas(self, word: str) -> list[str]:
        from simplemma import lemmatize

        forms = [word, word.lower()]
        with suppress(ValueError):  # simplemma lacks the language
            forms.append(lemmatize(word, self._code))
        return list(dict.fromkeys(forms))

    def dot_ends(self, text: str, start: int, dot: int, dash: str, following: str) -> bool:
        return True

    def matcher(self, wordnet: Wordnet, progress: Progress) -> LexiconMatcher:
        return LexiconMatcher(wordnet)

    def analyse(self, items: Iterable[RawText | Sentence]) -> Iterator[list[Sentence]]:
        return in_batches(map(self._tagged, items))

    def _tagged(self, item: RawText | Sentence) -> Sentence:
        if isinstance(item, RawText):
            raise SensownikError(f"{item.document.name} is raw text, but {self._obstacle()}")
        if item.readings and not item.closed and not any(reading.upos for reading in item.readings):
            raise SensownikError(f"{item.document.name} has a sentence with no UPOS, but {self._obstacle()}")
        return item

    def _obstacle(self) -> str:
        if self._code == "und":
            return (
                f"the wordnet {self._name!r} does not say what language it is in. Add it again with "
                f"--language: sensownik wordnet add SOURCE --name {self._name} --language CODE --replace"
            )
        return (
            f"the wordnet {self._name!r} is in {self._code!r}, and Sensownik analyses only Polish and "
            "English. Tag the text into CoNLL-U first, with lemmas and UPOS, and pass that file."
        )
