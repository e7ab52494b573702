"""Where the work on each word stands."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from sensownik.home import Home
from sensownik.labels import Label, Labels
from sensownik.labels.agreement import outcome
from sensownik.wordmodels.store import CLUSTERS, MODEL, WordStore
from sensownik.wordnet import Wordnet
from sensownik.wordnet.names import Word


class Status(NamedTuple):
    word: Word
    contexts: int
    clusters: int
    labels: int
    disputed: int
    foreign: int
    """Labels that need mapping to this wordnet."""
    classifier: str
    """Empty if the word has no model for this wordnet."""
    outdated: bool
    """The labels have changed since the model was trained."""

    @property
    def next_step(self) -> str:
        """The command that the word needs next, if any."""
        needs = {"labels map": self.foreign, "labels settle": self.disputed, "label": not self.labels}
        needs["train"] = self.outdated or not self.classifier
        return next((name for name, needed in needs.items() if needed), "")


def digest(decided: Iterable[Label]) -> str:
    lines = sorted(" ".join([label.context.key, *label.meaning]) for label in decided)
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]


def overview(wordnet: Wordnet, home: Home = None) -> list[Status]:
    store, labels = WordStore(home), Labels(home)
    words = sorted({*store.headers(CLUSTERS), *store.headers(MODEL, wordnet.name), *labels.words()})
    language = wordnet.info["language"]
    return [status_of(word, labels.of(word), wordnet, store) for word in words if word.language == language]


def status_of(word: Word, labels: Iterable[Label], wordnet: Wordnet, store: WordStore) -> Status:
    decided, disputed = outcome(labels)
    own, about = store.header(CLUSTERS, word), store.header(MODEL, word, wordnet.name).get("about", {})
    senses = Counter(label.sense for label in decided if label.sense)
    foreign = sum(count for sense, count in senses.items() if sense.resolve(word, wordnet) is None)
    counts = own.get("contexts", 0), len(own.get("notes", ())), len(decided), len(disputed), foreign
    outdated = bool(about) and about["digest"] != digest(decided)
    return Status(word, *counts, about.get("classifier", ""), outdated)
