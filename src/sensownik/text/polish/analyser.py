"""The Polish `Language`: sentences, tokens, and a lemma and tag for each in context."""

from collections.abc import Iterable, Iterator

from sensownik.document import RawText, Reading, Sentence
from sensownik.progress import Progress
from sensownik.text.memo import Memo
from sensownik.text.polish.chooser import Chooser
from sensownik.text.polish.forms import Form, Tokeniser
from sensownik.text.polish.matcher import PolishMatcher
from sensownik.text.polish.morphology import Morphology, bare_lemma, normalise
from sensownik.text.polish.sentences import split_sentences
from sensownik.text.polish.tags import UPOS_OF_CLASS, universal_pos, word_class
from sensownik.wordnet import Wordnet

_BATCH = 4096  # tokens

Pending = tuple[Sentence, list[Form], list[int]]
"""A sentence, the forms to choose states for, and where they start if it is raw text."""


class Polish:
    def __init__(self) -> None:
        self._morphology = Morphology()
        self._chooser = Chooser.shipped()
        self._tokeniser = Tokeniser(self._morphology, self._chooser.score)
        self._classified = Memo(self._classify)

    def lemmas(self, word: str) -> list[str]:
        return list(dict.fromkeys(analysis.lemma for analysis in self._morphology.analyse(normalise(word))))

    def matcher(self, wordnet: Wordnet, progress: Progress) -> PolishMatcher:
        return PolishMatcher(wordnet, self._morphology, progress)

    def analyse(self, items: Iterable[RawText | Sentence]) -> Iterator[Sentence]:
        batch: list[Pending] = []
        size = 0
        for pending in self._tokenise(items):
            batch.append(pending)
            size += 1 + len(pending[1]) + len(pending[0])
            if size >= _BATCH:
                yield from self._resolve(batch)
                batch, size = [], 0
        yield from self._resolve(batch)

    def _tokenise(self, items: Iterable[RawText | Sentence]) -> Iterator[Pending]:
        for item in items:
            if isinstance(item, RawText):
                for offset, text, opens_paragraph in split_sentences(item.pieces, self._morphology):
                    forms, starts = self._tokeniser.tokenise(text, offset)
                    if forms:
                        yield Sentence(item.document, opens_paragraph=opens_paragraph), forms, starts
            elif all(reading.lemma and reading.tag for reading in item.readings):
                yield item, [], []
            else:
                yield item, self._tokeniser.forms_of([reading.text for reading in item.readings]), []

    def _resolve(self, batch: list[Pending]) -> Iterator[Sentence]:
        states = iter(self._chooser.choose([forms for _, forms, _ in batch]))
        for sentence, forms, starts in batch:
            if starts:
                for form, start, state in zip(forms, starts, states, strict=False):
                    for reading in form.readings(state):
                        sentence.readings.append(reading)
                        sentence.starts.append(start)
                        start += len(reading.text)
                        sentence.ends.append(start)
            elif forms:
                ours = [form.readings(state)[0] for form, state in zip(forms, states, strict=False)]
                offered = sentence.original.candidates() if sentence.original else [[]] * len(ours)
                sentence.readings = list(map(_complete, sentence.readings, offered, ours))
            sentence.readings = list(map(self._classified.__getitem__, sentence.readings))
            yield sentence

    def _classify(self, reading: Reading) -> Reading:
        """Add the universal part of speech. An abbreviation has that of the word it stands for."""
        if reading.upos not in ("", "X") or (reading.upos and not reading.tag.startswith("brev")):
            return reading
        lemma, tag = bare_lemma(reading.lemma), reading.tag
        if tag.startswith("brev"):
            tags = [analysis.tag for analysis in self._morphology.analyse(lemma) if analysis.lemma == lemma]
            tag = min(tags, key=lambda each: not each.startswith("subst"), default=tag)
        return reading._replace(upos=universal_pos(lemma, tag))


def _complete(given: Reading, offered: list[tuple[str, str]], ours: Reading) -> Reading:
    """`given`, with its gaps filled. Where the file offers analyses, the one closest to `ours` is taken."""

    def likeness(candidate: tuple[str, str]) -> tuple[bool, bool, bool]:
        lemma, tag = candidate
        return bare_lemma(lemma) == ours.lemma, word_class(tag) == word_class(ours.tag), tag == ours.tag

    lemma, tag = max(offered, key=likeness, default=(given.lemma, given.tag))
    upos = given.upos or ("" if word_class(tag) in UPOS_OF_CLASS else ours.upos)
    return Reading(given.text, lemma or ours.lemma, tag or ours.tag, upos)
