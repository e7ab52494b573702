"""Gold instances as the blend sees them."""

from typing import NamedTuple

import numpy as np

from sensownik.arrays import Array, numbered, owners
from sensownik.disambiguation import Tagger
from sensownik.disambiguation.blend.lessons import Observed
from sensownik.disambiguation.blend.signals import Signals
from sensownik.disambiguation.words import Words
from sensownik.evaluation import Gold, Key
from sensownik.graph import Queries
from sensownik.progress import Progress
from sensownik.settings import Settings


class Cases(NamedTuple):
    """The ambiguous instances."""

    observed: Observed
    right: Array
    """Whether each cell is a gold sense."""
    documents: Array
    """The number of each target's."""

    def take(self, chosen: Array) -> "Cases":
        """The targets of a mask."""
        sizes, units, signals, contexts, clues = self.observed
        cells = np.repeat(chosen, sizes)
        own = {name: values[cells] for name, values in signals.items()}
        observed = Observed(sizes[chosen], units[cells], own, contexts[chosen], clues[chosen])
        return Cases(observed, self.right[cells], self.documents[chosen])

    def answerable(self) -> "Cases":
        sizes = self.observed.sizes
        return self.take(np.bincount(owners(sizes), self.right, len(sizes)) > 0)


def _joined(parts: list[Observed]) -> Observed:
    sizes, units, signals, contexts, clues = zip(*parts, strict=True)
    columns = {name: np.concatenate([own[name] for own in signals]) for name in signals[0]}
    return Observed(
        np.concatenate(sizes), np.concatenate(units), columns, np.vstack(contexts), np.vstack(clues)
    )


def pooled(parts: list[Cases]) -> Cases:
    observed, right, documents = zip(*parts, strict=True)
    return Cases(_joined(list(observed)), np.concatenate(right), np.concatenate(documents))


class _Recorder:
    """A scorer that keeps what it sees."""

    def __init__(self, signals: Signals, gold: Gold, progress: Progress) -> None:
        self._signals, self._progress = signals, progress
        self._numbers = {instance.place: number for number, instance in enumerate(gold.instances)}
        self.parts: list[Observed] = []
        self.instances: list[int] = []

    def score(self, words: Words, queries: Queries) -> Array:
        self.parts.append(self._signals(words, queries))
        for sentence, position, _ in words.text.uses(queries.targets) if words.text else ():
            whole = self._numbers.get((sentence.document, None), -1)
            self.instances.append(self._numbers.get((sentence, position), whole))
        self._progress("Reading the gold's contexts", max(self.instances[-1], 0) / len(self._numbers))
        return np.ones(len(self.parts[-1].units))


def cases_of(gold: Gold, signals: Signals, settings: Settings, progress: Progress) -> Cases | None:
    wordnet, recorder = signals.wordnet, _Recorder(signals, gold, progress)
    labels = [{wordnet.synset_row(sense) for sense in senses} for senses in Key(gold, wordnet).senses]
    gold.answers(Tagger(wordnet, settings, progress, scorer=recorder))
    if not recorder.parts:
        return None
    observed, instances = _joined(recorder.parts), np.array(recorder.instances)
    synsets = wordnet.arrays["unit.synset"][observed.units].tolist()
    owner = np.repeat(instances, observed.sizes).tolist()
    right = np.array([synset in labels[number] for synset, number in zip(synsets, owner, strict=True)])
    documents = numbered(instance.document for instance in gold.instances)[instances]
    return Cases(observed, right, documents).take(instances >= 0)
