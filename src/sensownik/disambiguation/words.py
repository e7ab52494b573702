"""The words of a batch with their candidate senses: the wordnet's entries, and what the input pins."""

import warnings
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, owners, pointers, ragged_positions, shares_of
from sensownik.document import POS_OF_UPOS, Given, Mentions, Sentence, Use
from sensownik.errors import SensownikWarning
from sensownik.graph import Groups
from sensownik.memo import Memo
from sensownik.wordnet import Sense, Wordnet, find_senses

_MAX_WARNINGS = 10


class Text(NamedTuple):
    """The sentences of a batch. Their mentions are the queries' sequence from the place `first` on."""

    sentences: Sequence[tuple[Sentence, Mentions]]
    first: int

    def places(self, targets: Array) -> tuple[Array, Array]:
        """The number of each target's sentence, and its position there."""
        own = [mentions.positions for _, mentions in self.sentences]
        numbers, positions = (
            owners(np.array(list(map(len, own)))),
            np.fromiter(chain.from_iterable(own), np.int64),
        )
        return numbers[targets - self.first], positions[targets - self.first]

    def uses(self, targets: Array) -> list[Use]:
        numbers, positions = self.places(targets)
        own = zip(map(self.sentences.__getitem__, numbers.tolist()), positions.tolist(), strict=True)
        return [
            Use(sentence, position, mentions.spans.get(position)) for (sentence, mentions), position in own
        ]


class Words(NamedTuple):
    """Word `w` has the candidates `units[pointer[w]:pointer[w + 1]]`, lowest sense number first."""

    pointer: Array
    units: Array
    priors: Array
    """They sum to one for each word."""
    cells: Array
    """Each candidate's place in the wordnet's `entry.units`, or -1 if the word is no whole entry."""
    text: Text | None = None

    @staticmethod
    def weighed(sizes: Array, units: Array, weights: Array, cells: Array) -> "Words":
        return Words(pointers(sizes), units, shares_of(weights, sizes), cells)

    @property
    def sizes(self) -> Array:
        return np.diff(self.pointer)

    def groups(self, node_of_unit: Array) -> Groups:
        return Groups(self.pointer, node_of_unit[self.units], self.priors, self.cells)


class Candidates:
    """Numbers the words of one stream. Up to the wordnet's last entry, a word's number is its entry's.

    `usable` says which units may be candidates, if not all.
    """

    def __init__(self, wordnet: Wordnet, by_counts: bool, usable: Array | None) -> None:
        self._wordnet, self._by_counts, self._usable = wordnet, by_counts, usable
        self._entries = len(wordnet.entry_keys)
        self._numbers: dict[tuple[tuple[int, float], ...], int] = {}
        self._others: list[tuple[tuple[int, float], ...]] = []
        self._named = Memo(self._resolve)
        self._warned: set[str] = set()
        self._document = ""

    def apply(self, sentence: Sentence, mentions: Mentions) -> Mentions:
        """The matcher's `mentions`, overridden by what the input gives."""
        if not sentence.given:
            return mentions
        self._document = sentence.document.name
        if sentence.closed:
            givens = sentence.given.values()
            words = [self._named[given, "", "", None] for given in givens]
            return Mentions(list(sentence.given), words, {}, [given.weight for given in givens])
        found, spans = dict(zip(mentions.positions, mentions.entries, strict=True)), dict(mentions.spans)
        for position, given in sentence.given.items():
            if given.lemma or given.senses:
                reading, matched = sentence.readings[position], found.get(position)
                found[position] = self._named[
                    given, reading.lemma, POS_OF_UPOS.get(reading.upos, ""), matched
                ]
                if position in spans and not self._is_within(found[position], matched):
                    del spans[position]
        positions = sorted(found)
        weights = [sentence.given[at].weight if at in sentence.given else 1.0 for at in positions]
        return Mentions(positions, [found[at] for at in positions], spans, weights)

    def words(self, numbers: Array) -> Words:
        """`numbers` are in rising order."""
        arrays = self._wordnet.arrays
        entries = numbers[: np.searchsorted(numbers, self._entries)]
        cells = ragged_positions(arrays["entry.pointer"], entries)
        sizes = arrays["entry.pointer"][entries + 1] - arrays["entry.pointer"][entries]
        if self._usable is not None:
            kept = self._usable[arrays["entry.units"][cells]]
            cells, sizes = cells[kept], np.bincount(owners(sizes)[kept], minlength=len(sizes))
        units = arrays["entry.units"][cells]
        weights = self._weights(units)
        if others := [self._others[number - self._entries] for number in numbers[len(entries) :].tolist()]:
            pairs = np.array([pair for other in others for pair in other]).reshape(-1, 2)
            sizes = np.append(sizes, list(map(len, others)))
            units, weights = (
                np.append(units, pairs[:, 0].astype(units.dtype)),
                np.append(weights, pairs[:, 1]),
            )
            cells = np.append(cells, np.full(len(pairs), -1))
        return Words.weighed(sizes, units, weights, cells)

    def _weights(self, units: Array) -> Array:
        return 1.0 + np.maximum(self._wordnet.arrays["unit.frequency"][units], 0) * self._by_counts

    def _resolve(self, key: tuple[Given, str, str, int | None]) -> int:
        """The key is what was given, then the token's own lemma, part of speech and entry."""
        given, lemma, pos, matched = key
        if matched is not None:
            lemma, _, pos = self._wordnet.entry_keys[matched].rpartition("\t")
        if given.senses:
            named = (
                (self._sense(reference, given.lemma or lemma, given.pos or pos), weight)
                for reference, weight in given.senses
            )
            return self._number({sense.row: weight for sense, weight in named if sense and weight > 0})
        for spelling in (given.lemma, given.lemma.lower()):
            if (entry := self._wordnet.entry(spelling, given.pos or pos)) is not None:
                return entry
            if not given.pos and (senses := self._wordnet.senses(spelling)):
                units = np.array([sense.row for sense in senses])
                units = units if self._usable is None else units[self._usable[units]]
                return self._number(dict(zip(units.tolist(), self._weights(units).tolist(), strict=True)))
        return self._number({})

    def _sense(self, reference: str, lemma: str, pos: str) -> Sense | None:
        if found := own_senses(self._wordnet, reference, lemma, pos):
            return found[0]
        if reference not in self._warned and len(self._warned) < _MAX_WARNINGS:
            self._warned.add(reference)
            warnings.warn(
                f"{self._document}: the input pins {reference!r}, which the wordnet {self._wordnet.name} "
                "lacks. The token gets no sense from Sensownik, and informs no other."
                + " Further such pins are not listed."
                * (len(self._warned) == _MAX_WARNINGS),
                SensownikWarning,
                stacklevel=1,
            )
        return None

    def _number(self, weights: dict[int, float]) -> int:
        candidates = tuple(weights.items())
        if candidates not in self._numbers:
            self._numbers[candidates] = self._entries + len(self._others)
            self._others.append(candidates)
        return self._numbers[candidates]

    def _is_within(self, word: int, entry: int | None) -> bool:
        """Whether all of a word's candidates are an entry's."""
        inner, outer = (set(self.words(np.array([each])).units.tolist()) for each in (word, entry))
        return bool(inner) and inner <= outer


def own_senses(wordnet: Wordnet, reference: str, lemma: str = "", pos: str = "") -> list[Sense]:
    """What a pin may stand for: not a unit of the English half."""
    found = find_senses(wordnet, reference, lemma, pos)
    return [sense for sense in found if not wordnet.arrays["unit.foreign"][sense.row]]
