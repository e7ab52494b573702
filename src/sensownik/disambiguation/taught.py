"""Lets the user's word models overrule the general method where they are confident."""

import warnings
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, pointers
from sensownik.contexts import REACH
from sensownik.document import Document, Ranking, Reading, Sentence, Span
from sensownik.errors import SensownikWarning
from sensownik.memo import Memo
from sensownik.settings import Settings
from sensownik.tape import Tape
from sensownik.text import Language
from sensownik.wordmodels.classes import Classes
from sensownik.wordmodels.features import Extractor, Features
from sensownik.wordmodels.model import WordModel
from sensownik.wordmodels.store import MODEL, WordStore
from sensownik.wordmodels.uses import phrase_matcher, words_of
from sensownik.wordnet import Sense, Wordnet
from sensownik.wordnet.names import Word

BY_MODEL, BY_PIN = "word-model", "pin"
BATCH = 100_000  # tokens: each model runs once a batch


class _Use(NamedTuple):
    sentence: int
    position: int
    word: Word
    span: Span = None
    """The tokens of a multiword that the wordnet lacks."""


class _Loaded(NamedTuple):
    model: WordModel
    senses: list[Sense]
    """The model's senses, and then the word's others."""


class Taught:
    """The word models of one wordnet. Each is read when its word is first met."""

    def __init__(
        self,
        store: WordStore,
        words: Iterable[Word],
        wordnet: Wordnet,
        language: Language,
        settings: Settings,
    ) -> None:
        self._store, self._wordnet, self._settings = store, wordnet, settings
        self._classes, self._loaded = Classes(wordnet), Memo(self._load)
        senses = {word: wordnet.senses(word.lemma, word.pos) for word in words}
        self._by_unit = {sense.row: word for word, own in senses.items() for sense in own}
        self._unlisted = {word for word, own in senses.items() if not own}
        self._phrases = sorted(word for word in self._unlisted if " " in word.lemma)
        self._match_phrases = phrase_matcher(self._phrases, language)
        self._word_of = Memo(self._unlisted_word)

    def __call__(self, sentences: Iterable[Sentence]) -> Iterator[Sentence]:
        """A sentence is held back until its right context has arrived, so batches never change a result."""
        held: list[Sentence] = []
        done = size = 0
        for sentence in sentences:
            held.append(sentence)
            size += 1 + len(sentence)
            if size >= BATCH:
                bounds = pointers(map(len, held))
                ready = max(int(np.searchsorted(bounds, bounds[-1] - REACH, "right")) - 1, done)
                yield from self._revised(held, range(done, ready))
                first = max(int(np.searchsorted(bounds, bounds[ready] - REACH, "right")) - 1, 0)
                held, done, size = held[first:], ready - first, 0
        yield from self._revised(held, range(done, len(held)))

    def warm_up(self) -> None:
        """Read the models of the wordnet's words now, and run the code that they share."""
        loaded = (self._loaded[word] for word in set(self._by_unit.values()))
        tape = Tape()
        tape.add(Sentence(Document(""), [Reading("a")], [0], [1]))
        extractor = Extractor(tape.contexts([0]), self._classes, self._settings.device)
        for each in filter(None, loaded):
            if isinstance(each.model.features, Features):  # an encoder is loaded only when its word is met
                each.model(extractor, np.zeros(1, int))

    def _revised(self, sentences: list[Sentence], wanted: range) -> Iterator[Sentence]:
        uses = [use for number in wanted for use in self._uses(number, sentences[number])]
        answers: dict[int, dict[int, tuple[Ranking, Span]]] = {}
        for use, ranking in self._answers(sentences, uses) if uses else ():
            answers.setdefault(use.sentence, {})[use.position] = ranking, use.span
        for number in wanted:
            sentence = sentences[number]
            by = dict.fromkeys(sentence.choices.positions, self._settings.method)
            by |= {at: BY_PIN for at, given in (sentence.given or {}).items() if len(given.senses) == 1}
            if number in answers:
                sentence.choices = sentence.choices.overruled(answers[number])
                by |= dict.fromkeys(answers[number], BY_MODEL)
            sentence.choices = sentence.choices._replace(by=by)
            yield sentence

    def _uses(self, number: int, sentence: Sentence) -> Iterator[_Use]:
        if sentence.closed:  # it has lemmas, but no running text
            return
        choices = sentence.choices
        found = {
            position: _Use(number, position, self._by_unit[sense.row])
            for position, sense in zip(choices.positions, choices.senses, strict=True)
            if sense.row in self._by_unit
        }
        if self._unlisted:
            taken = {position for span in choices.spans.values() for position in span}
            for position, word in enumerate(map(self._word_of.__getitem__, sentence.readings)):
                if word and position not in taken:
                    found[position] = _Use(number, position, word)
            if self._phrases:
                positions, entries, spans, _ = self._match_phrases([sentence])[0]
                for position, entry in zip(positions, entries, strict=True):
                    if all(
                        set(span) <= set(spans[position]) or set(span).isdisjoint(spans[position])
                        for span in choices.spans.values()
                    ):
                        found = {at: use for at, use in found.items() if at not in spans[position]}
                        found[position] = _Use(number, position, self._phrases[entry], spans[position])
        for position, use in found.items():
            if not sentence.is_pinned(position) and (
                sentence.targets is None or position in sentence.targets
            ):
                yield use

    def _unlisted_word(self, reading: Reading) -> Word | None:
        words = words_of(reading, self._wordnet.info["language"])
        return next((word for word in words if word in self._unlisted), None)

    def _answers(self, sentences: list[Sentence], uses: list[_Use]) -> Iterator[tuple[_Use, Ranking]]:
        contexts = Tape.around(sentences, [(use.sentence, use.position) for use in uses])
        extractor = Extractor(contexts, self._classes, self._settings.device)
        by_word: dict[Word, list[int]] = {}
        for row, use in enumerate(uses):
            by_word.setdefault(use.word, []).append(row)
        for word, rows in by_word.items():
            if loaded := self._loaded[word]:
                verdicts = loaded.model(extractor, np.array(rows))
                for place in np.flatnonzero(verdicts.confident(self._settings.word_confidence)).tolist():
                    yield uses[rows[place]], _ranking(verdicts.shares[place], loaded.senses)

    def _load(self, word: Word) -> _Loaded | None:
        if not (packed := self._store.load(MODEL, word, self._wordnet.name)):
            return None
        model = WordModel.unpack(packed)
        senses = [sense for name in model.senses if (sense := name.resolve(word, self._wordnet))]
        if len(senses) < len(model.senses):
            warnings.warn(
                f"The word model of {word} has senses that {self._wordnet.name} no longer has, so it is not "
                f"used. Run: sensownik labels map, and then: sensownik train {word.lemma}",
                SensownikWarning,
                stacklevel=1,
            )
            return None
        return _Loaded(model, list(dict.fromkeys(senses + self._wordnet.senses(word.lemma, word.pos))))


def _ranking(shares: Array, senses: Sequence[Sense]) -> Ranking:
    """The outlier class's share goes to the senses that the model was never shown."""
    taught, others = shares[:-1] + 1e-12, len(senses) - len(shares) + 1
    scores = np.append(taught, np.full(others, min(shares[-1] / max(others, 1), taught.max())))
    scores = np.round(scores / scores.sum(), 6)
    return [(senses[place], float(scores[place])) for place in np.argsort(-scores, kind="stable").tolist()]
