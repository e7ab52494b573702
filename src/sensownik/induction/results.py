"""What the steps of a `Study` hand back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from sensownik.arrays import Array
from sensownik.contexts import Context, Contexts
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

    def is_open(self, author: str) -> bool:
        return not any(label.author == author and label.verdict != SKIP for label in self.labels)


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
