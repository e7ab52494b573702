"""The Polish `Language`: sentences, tokens, and a lemma and tag for each in context."""

import threading
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from sensownik.arrays import pointers
from sensownik.document import RawText, Reading, Sentence
from sensownik.memo import Memo, collector_paused
from sensownik.progress import Progress
from sensownik.text.polish.chooser import Chooser
from sensownik.text.polish.features import is_whole_name, name_twins
from sensownik.text.polish.matcher import PolishMatcher
from sensownik.text.polish.morphology import Morphology
from sensownik.text.polish.stops import dot_ends
from sensownik.text.polish.tags import TITLES, UPOS_OF_CLASS, universal_pos, word_class
from sensownik.text.polish.tokens import Tokeniser, Tokens
from sensownik.text.polish.vocabulary import Vocabulary
from sensownik.text.sentences import Span, split_sentences
from sensownik.text.spelling import bare_lemma, normalise
from sensownik.wordnet import Wordnet

_BATCH = 100_000  # characters
_MAX_FORMS = 300_000  # then the vocabulary starts again, which keeps memory flat

Pending = tuple[Sentence, Span | None]
"""A sentence, with its text if that has yet to be tokenised."""


class Polish:
    reads_raw_text = True

    def __init__(self) -> None:
        self._morphology = Morphology()
        self._idle: Tokeniser | None = None
        self._lock = threading.Lock()
        self._classified = Memo(self._classify)

    @cached_property
    def _chooser(self) -> Chooser:
        return Chooser.shipped()

    def dot_ends(self, text: str, start: int, dot: int, dash: str, following: str) -> bool:
        return dot_ends(self._morphology, text, start, dot, dash, following)

    def lemmas(self, word: str) -> list[str]:
        return list(dict.fromkeys(analysis.lemma for analysis in self._morphology.analyse(normalise(word))))

    def matcher(self, wordnet: Wordnet, progress: Progress) -> PolishMatcher:
        return PolishMatcher(wordnet, self._morphology, progress)

    def analyse(self, items: Iterable[RawText | Sentence]) -> Iterator[list[Sentence]]:
        batch: list[Pending] = []
        size = 0
        for sentence, span in self._split(items):
            batch.append((sentence, span))
            size += len(span.text) if span else 20 * (1 + len(sentence))
            if size >= _BATCH:
                yield self._resolve(batch)
                batch, size = [], 0
        yield self._resolve(batch)

    def _split(self, items: Iterable[RawText | Sentence]) -> Iterator[Pending]:
        for item in items:
            if isinstance(item, RawText):
                for span in split_sentences(item.pieces, self.dot_ends, item.excerpt):
                    yield Sentence(item.document, opens_paragraph=span.opens_paragraph), span
            else:
                yield item, None

    @collector_paused()
    def _resolve(self, batch: list[Pending]) -> list[Sentence]:
        if all(sentence.closed for sentence, _ in batch):
            return [sentence for sentence, _ in batch]
        tagged = [sentence for sentence, span in batch if span is None and not sentence.closed]
        with self._lock:
            # It is put back only on success: an interrupt may leave its columns half filled.
            tokeniser = self._idle or Tokeniser(self._morphology, Vocabulary(self._chooser.score))
            self._idle = None
            if raw := [(sentence, span) for sentence, span in batch if span]:
                self._read_raw(raw, tokeniser)
            if open_ := [
                each for each in tagged if not all(lemma and tag for _, lemma, tag, _ in each.readings)
            ]:
                self._fill_gaps(open_, tokeniser)
            if len(tokeniser.vocabulary) <= _MAX_FORMS:
                self._idle = tokeniser
        for sentence in tagged:
            inside = [False, *(before.text.isalpha() or before.text == "," for before in sentence.readings)]
            sentence.readings = [
                self._classified[key] for key in zip(sentence.readings, inside, strict=False)
            ]
        return [sentence for sentence, span in batch if sentence.readings or span is None]

    def _read_raw(self, batch: list[tuple[Sentence, Span]], tokeniser: Tokeniser) -> None:
        vocabulary = tokeniser.vocabulary
        forms, starts, bounds = tokeniser.tokenise(
            [span.text for _, span in batch], [span.offset for _, span in batch]
        )
        readings, lengths, glued = vocabulary.read(
            forms, self._chooser.choose(vocabulary.lattice(forms), bounds)
        )
        pieces = {}
        for place, tokens in glued.items():
            sizes = [len(token.text) for token in tokens]
            pieces[place] = [(len(readings) + index, sum(sizes[:index])) for index in range(len(tokens))]
            readings += tokens
        lengths = np.append(lengths, [len(token.text) for token in readings[len(forms) :]]).astype(np.int64)
        order, starts, bounds = Tokens(np.arange(len(forms)), starts, bounds).split(pieces)
        readings = list(map(readings.__getitem__, order.tolist()))
        all_starts, all_ends = starts.tolist(), (starts + lengths[order]).tolist()
        for (sentence, _), (first, stop) in zip(batch, pairwise(bounds.tolist()), strict=True):
            sentence.readings = readings[first:stop]
            sentence.starts, sentence.ends = all_starts[first:stop], all_ends[first:stop]

    def _fill_gaps(self, sentences: list[Sentence], tokeniser: Tokeniser) -> None:
        vocabulary, bounds = tokeniser.vocabulary, pointers(map(len, sentences))
        forms = tokeniser.forms_of([reading.text for each in sentences for reading in each.readings], bounds)
        ours, _, _ = vocabulary.read(forms, self._chooser.choose(vocabulary.lattice(forms), bounds))
        for sentence, (first, stop) in zip(sentences, pairwise(bounds.tolist()), strict=True):
            offered = sentence.original.candidates() if sentence.original else [[]] * len(sentence)
            sentence.readings = list(map(_complete, sentence.readings, offered, ours[first:stop]))

    def _classify(self, key: tuple[Reading, bool]) -> Reading:
        """Add the universal part of speech where a tagged file has none."""
        reading, inside_sentence = key
        if reading.upos:
            return reading
        lemma = normalise(bare_lemma(reading.lemma))
        if reading.tag.startswith("brev"):
            return reading._replace(upos=self._morphology.expansion_pos(lemma))
        if (
            inside_sentence
            and reading.text.istitle()
            and lemma not in TITLES
            and reading.tag.startswith("subst")
        ):
            # Taggers often give "w Łodzi" the lemma "łódź".
            twins = name_twins(self._morphology.analyse(normalise(reading.text)))
            lemma = lemma.title() if is_whole_name(twins.get(lemma, [])) else lemma
        return reading._replace(upos=universal_pos(lemma, reading.tag))


def _complete(given: Reading, offered: list[tuple[str, str]], ours: Reading) -> Reading:
    """`given`, with its gaps filled. Where the file offers analyses, the one closest to `ours` is taken."""

    def likeness(candidate: tuple[str, str]) -> tuple[bool, bool, bool]:
        lemma, tag = candidate
        return bare_lemma(lemma) == ours.lemma, word_class(tag) == word_class(ours.tag), tag == ours.tag

    lemma, tag = max(offered, key=likeness, default=(given.lemma, given.tag))
    upos = given.upos or ("" if word_class(tag) in UPOS_OF_CLASS else ours.upos)
    return Reading(given.text, lemma or ours.lemma, tag or ours.tag, upos)
