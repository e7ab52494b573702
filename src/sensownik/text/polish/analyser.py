"""The Polish `Language`: sentences, tokens, and a lemma and tag for each in context."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from sensownik.document import RawText, Reading, Sentence
from sensownik.progress import Progress
from sensownik.text.memo import Memo
from sensownik.text.polish.chooser import Chooser
from sensownik.text.polish.forms import Form
from sensownik.text.polish.matcher import PolishMatcher
from sensownik.text.polish.morphology import Morphology, bare_lemma, normalise
from sensownik.text.polish.sentences import Span, split_sentences
from sensownik.text.polish.tags import UPOS_OF_CLASS, universal_pos, word_class
from sensownik.text.polish.tokens import Tokeniser
from sensownik.wordnet import Wordnet

_BATCH = 200_000  # characters

Pending = tuple[Sentence, Span | None]
"""A sentence, with its text if that has yet to be tokenised."""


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
        for sentence, span in self._split(items):
            batch.append((sentence, span))
            size += len(span.text) if span else 20 * (1 + len(sentence))
            if size >= _BATCH:
                yield from self._resolve(batch)
                batch, size = [], 0
        yield from self._resolve(batch)

    def _split(self, items: Iterable[RawText | Sentence]) -> Iterator[Pending]:
        for item in items:
            if isinstance(item, RawText):
                for span in split_sentences(item.pieces, self._morphology):
                    yield Sentence(item.document, opens_paragraph=span.opens_paragraph), span
            else:
                yield item, None

    def _forms_of(self, sentence: Sentence) -> list[Form]:
        """Nothing, for a sentence that came with all its lemmas and tags."""
        if all(reading.lemma and reading.tag for reading in sentence.readings):
            return []
        return self._tokeniser.forms_of([reading.text for reading in sentence.readings])

    def _resolve(self, batch: list[Pending]) -> Iterator[Sentence]:
        raw = iter(self._tokeniser.tokenise([(span.text, span.offset) for _, span in batch if span]))
        tokenised = [next(raw) if span else (self._forms_of(sentence), []) for sentence, span in batch]
        chosen = self._chooser.choose([forms for forms, _ in tokenised])
        for (sentence, span), (forms, starts), states in zip(batch, tokenised, chosen, strict=True):
            if span and not forms:
                continue
            ours = [form.heads[state] or form.readings(state)[0] for form, state in zip(forms, states, strict=True)]
            if span:
                for place in reversed([place for place, form in enumerate(forms) if form.glued]):
                    ours[place : place + 1] = tokens = forms[place].readings(states[place])
                    lengths = (len(token.text) for token in tokens[:-1])
                    starts[place : place + 1] = accumulate(lengths, initial=starts[place])
                sentence.readings, sentence.starts = ours, starts
                sentence.ends = [start + len(reading[0]) for start, reading in zip(starts, ours, strict=True)]
            else:
                if forms:
                    offered = sentence.original.candidates() if sentence.original else [[]] * len(ours)
                    sentence.readings = list(map(_complete, sentence.readings, offered, ours))
                sentence.readings = list(map(self._classified.__getitem__, sentence.readings))
            yield sentence

    def _classify(self, reading: Reading) -> Reading:
        """Add the universal part of speech where a tagged file has none."""
        if reading.upos:
            return reading
        lemma = normalise(bare_lemma(reading.lemma))
        if reading.tag.startswith("brev"):
            return reading._replace(upos=self._morphology.expansion_pos(lemma))
        return reading._replace(upos=universal_pos(lemma, reading.tag))


def _complete(given: Reading, offered: list[tuple[str, str]], ours: Reading) -> Reading:
    """`given`, with its gaps filled. Where the file offers analyses, the one closest to `ours` is taken."""

    def likeness(candidate: tuple[str, str]) -> tuple[bool, bool, bool]:
        lemma, tag = candidate
        return bare_lemma(lemma) == ours.lemma, word_class(tag) == word_class(ours.tag), tag == ours.tag

    lemma, tag = max(offered, key=likeness, default=(given.lemma, given.tag))
    upos = given.upos or ("" if word_class(tag) in UPOS_OF_CLASS else ours.upos)
    return Reading(given.text, lemma or ours.lemma, tag or ours.tag, upos)
