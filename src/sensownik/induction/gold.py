"""Gold files as contexts, and those same contexts in a corpus."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array
from sensownik.contexts import REACH, Contexts
from sensownik.document import POS_OF_UPOS, Document, Sentence, anchor
from sensownik.errors import SensownikError
from sensownik.evaluation import Gold, Instance, read_gold
from sensownik.labels.label import tidy, wordnet_sense
from sensownik.tape import Tape
from sensownik.text import language_for
from sensownik.text.spelling import headword
from sensownik.wordnet import Wordnet, find_senses
from sensownik.wordnet.names import SenseName, Word
from sensownik.wordnet.store import fold

_CORE = 12  # letters on each side, by which contexts are indexed
_COMPARED = 60
_LEAST = 25  # letters that two contexts must share, unless both are whole


class Sample(NamedTuple):
    """The gold instances of one word."""

    contexts: Contexts
    ids: list[str]
    senses: list[list[SenseName]]
    """Any of an instance's is right. A label that the wordnet lacks is a sense of the user's own."""

    def take(self, rows: Array) -> "Sample":
        own = rows.tolist()
        return Sample(self.contexts.take(rows), [self.ids[at] for at in own], [self.senses[at] for at in own])


def gold_contexts(gold: Gold, wordnet: Wordnet) -> Contexts:
    """A row for each instance."""
    tape = Tape()
    places: dict[tuple[Sentence | Document, int | None], int] = {}
    for sentence in (anchor(each) for batch in language_for(wordnet).analyse(gold.text) for each in batch):
        first = tape.add(sentence)
        for position in sentence.given or ():
            places[sentence, position] = places[sentence.document, None] = first + position
    if lost := [instance.id for instance in gold.instances if instance.place not in places]:
        raise SensownikError(f"The word of the instance {lost[0]} is no token. Mend it.")
    return tape.contexts([places[instance.place] for instance in gold.instances])


def excluded_contexts(paths: Iterable[Path], wordnet: Wordnet) -> Contexts:
    """The instances of gold files, which need have no labels."""
    return gold_contexts(read_gold(paths, wordnet, labelled=False), wordnet)


def samples(gold: Gold, wordnet: Wordnet) -> dict[Word, Sample]:
    contexts = gold_contexts(gold, wordnet)
    rows: dict[Word, list[int]] = {}
    for row, instance in enumerate(gold.instances):
        rows.setdefault(_word(instance, contexts, row, wordnet), []).append(row)
    found = {}
    for word, own in rows.items():
        instances = [gold.instances[row] for row in own]
        names = {
            label: _sense(label, word, wordnet)
            for label in {label for each in instances for label in each.labels}
        }
        senses = [[names[label] for label in each.labels] for each in instances]
        found[word] = Sample(contexts.take(own), [each.id for each in instances], senses)
    return found


def _word(instance: Instance, contexts: Contexts, row: int, wordnet: Wordnet) -> Word:
    reading, language = contexts.readings[contexts.ids[row, REACH]], wordnet.info["language"]
    lemma = headword(reading) if instance.guessed else tidy(instance.lemma.replace("_", " "))
    pos = instance.pos or POS_OF_UPOS.get(reading.upos, "n")
    if senses := find_senses(wordnet, instance.labels[0], lemma, pos):
        pos = instance.pos or senses[0].pos
        if instance.guessed and not wordnet_sense(instance.labels[0], Word(lemma, pos, language), wordnet):
            lemma = senses[0].lemma
    return Word(fold(lemma, language), pos, language)


def _sense(label: str, word: Word, wordnet: Wordnet) -> SenseName:
    sense = wordnet_sense(label, word, wordnet)
    return SenseName.of(sense, wordnet) if sense else SenseName.own(tidy(label))


def twins(contexts: Contexts, others: Contexts) -> Array:
    """For each context, the row of `others` that is the same use, or -1. That one may show less text."""
    index: dict[tuple[str, str, str], list[tuple[int, str, str]]] = {}
    for row, (left, word, right) in enumerate(others.sides()):
        index.setdefault((left[-_CORE:], word, right[:_CORE]), []).append(
            (row, left[-_COMPARED:], right[:_COMPARED])
        )
    sizes = sorted({(len(left), len(right)) for left, _, right in index}, reverse=True)

    def matches(left: str, word: str, right: str) -> Iterator[int]:
        for before, after in sizes:
            for row, own_left, own_right in index.get((left[len(left) - before :], word, right[:after]), ()):
                telling = len(own_left + own_right) >= _LEAST or (left, right) == (own_left, own_right)
                if telling and _agree(left[::-1], own_left[::-1]) and _agree(right, own_right):
                    yield row

    return np.array([next(matches(*sides), -1) for sides in contexts.sides()], np.int64)


def _agree(a: str, b: str) -> bool:
    return a.startswith(b) or b.startswith(a)


def within_any(contexts: Contexts, tests: Contexts) -> Array:
    """Whether each context is one of `tests`, or has its word inside the text of one."""
    found = twins(contexts, tests)
    inside = found >= 0
    sources = np.unique([source.name for source in contexts.sources], return_inverse=True)[1]
    for row in np.flatnonzero(inside).tolist():
        test, distances = tests[found[row]], contexts.starts - contexts.starts[row]
        reached = (distances >= -len(test.left)) & (distances < len(test.word) + len(test.right))
        inside |= reached & (sources == sources[row])
    return inside
