"""Oracles other than a person. Each picks a row of a cluster, and says what sense it has."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from sensownik.arrays import Array
from sensownik.contexts import Contexts
from sensownik.disambiguation import Tagger
from sensownik.document import Given
from sensownik.induction.gold import Sample, twins
from sensownik.wordnet.names import SenseName, Word

VOTERS = 15


class Oracle(NamedTuple):
    author: str
    automatic: bool
    answer: Callable[[Array], tuple[int, SenseName] | None]
    """From a cluster's rows, in the order in which they are shown."""


def gold_oracle(name: str, contexts: Contexts, sample: Sample) -> Oracle:
    """Labels the first example that the gold has."""
    found = twins(contexts, sample.contexts)

    def answer(rows: Array) -> tuple[int, SenseName] | None:
        known = rows[found[rows] >= 0]
        return (int(known[0]), sample.senses[found[known[0]]][0]) if len(known) else None

    return Oracle(f"gold:{name}", False, answer)


def tagger_oracle(word: Word, contexts: Contexts, tagger: Tagger) -> Oracle:
    """Tags the first few examples, and labels the first that has their commonest sense."""

    def answer(rows: Array) -> tuple[int, SenseName]:
        sentences = []
        for row in rows[:VOTERS].tolist():
            sentence, place = contexts.sentence(row)
            sentence.given, sentence.targets = {place: Given(word.lemma, word.pos)}, {place}
            sentences.append(sentence)
        senses = [sentence.choices.senses[0] for sentence in tagger.tag(sentences)]
        winner = Counter(senses).most_common(1)[0][0]
        return int(rows[senses.index(winner)]), SenseName.of(winner, tagger.wordnet)

    return Oracle(f"tagger:{tagger.settings.method}", True, answer)
