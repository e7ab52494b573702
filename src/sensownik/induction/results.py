"""What the steps of a `Study` hand back."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from sensownik.arrays import Array
from sensownik.contexts import Context, Contexts
from sensownik.induction.clustering import Clustering
from sensownik.labels import SKIP, Label


@dataclass(frozen=True)
class Cluster:
    number: int
    """From 1. It changes with each `induce`, and no label depends on it."""
    size: int
    collocates: list[str]
    note: str
    """Why a later round asks about it."""
    labels: list[Label]
    """Those that stand on its contexts, by anyone."""
    _contexts: Contexts = field(repr=False)
    _rows: Array = field(repr=False)

    def examples(self) -> Iterator[Context]:
        """All its contexts, the best example first."""
        return map(self._contexts.__getitem__, self._rows.tolist())

    @property
    def example(self) -> Context:
        return next(self.examples())

    def questions(self, author: str) -> Iterator[Context]:
        """The examples to ask `author` about: first any with a label, and none that they have skipped."""
        skipped = {each.context.key for each in self.labels if (each.author, each.verdict) == (author, SKIP)}
        labelled = {each.context.key for each in self.labels if each.verdict != SKIP and not each.automatic}
        keys = self._contexts.keys
        rows = sorted(self._rows.tolist(), key=lambda row: keys[row] not in labelled)
        return (self._contexts[row] for row in rows if keys[row] not in skipped)

    def label_of(self, author: str, context: Context) -> Label | None:
        """What a new label by `author` would take the place of."""
        return next((each for each in self.labels if each.slot[1:] == (context.key, author, False)), None)

    def is_open(self, author: str) -> bool:
        return not any(label.author == author and label.verdict != SKIP for label in self.labels)


def clusters_of(clustering: Clustering, labels: Iterable[Label]) -> list[Cluster]:
    own: dict[int, list[Label]] = {}
    for label in labels:
        if (row := clustering.rows.get(label.context.key)) is not None:
            own.setdefault(int(clustering.clusters[row]), []).append(label)
    return [
        Cluster(
            at + 1,
            len(rows),
            clustering.collocates[at],
            clustering.notes[at],
            own.get(at, []),
            clustering.contexts,
            rows,
        )
        for at, rows in enumerate(clustering.members)
    ]


@dataclass(frozen=True)
class Induced:
    clusters: list[Cluster]
    found: int
    dropped: Mapping[str, int]
    """How many of the uses found were left out, by the reason."""


@dataclass(frozen=True)
class Trained:
    classifier: str
    labels: int
    examples: dict[str, int]
    """How many contexts it learnt each sense from, and the outlier class."""
    disputed: int
    """Contexts that were left out, as their authors disagree."""
