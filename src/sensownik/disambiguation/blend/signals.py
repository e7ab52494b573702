"""Measures every signal that a wordnet, and what was learnt for it, can give."""

from collections.abc import Container, Mapping
from typing import TYPE_CHECKING

import numpy as np

from sensownik.arrays import Array, owners, shares_of
from sensownik.disambiguation.blend import clues
from sensownik.disambiguation.blend.kernels import SCALE, context_vectors, likeness
from sensownik.disambiguation.blend.lessons import Observed, count_signal
from sensownik.disambiguation.network import Network
from sensownik.disambiguation.pagerank import PageRank
from sensownik.disambiguation.ranking import target_cells
from sensownik.disambiguation.words import Words
from sensownik.graph import Queries
from sensownik.progress import Progress
from sensownik.settings import Settings
from sensownik.wordnet.learnt import CORPUS, VECTORS, Learnt, Stored

if TYPE_CHECKING:
    from sensownik.neural.senses import SenseReader

VERSION = 1
GRAPH, NARROW_GRAPH, ENCODER = "graph", "narrow graph", "encoder"
_NARROW = 2  # words on each side
_LEAST_SHARE, _LEAST_RANK = 0.02, 1e-7  # of PageRank, below which differences are noise


class Signals:
    def __init__(self, network: Network, settings: Settings, progress: Progress) -> None:
        def build() -> dict[str, Array]:
            from sensownik.disambiguation.blend.priors import structure  # SciPy would slow every start

            progress("Weighing the senses", None)
            return structure(wordnet)

        self.wordnet = wordnet = network.wordnet
        self.reader: SenseReader | None = None
        if settings.method == "neural":
            from sensownik.neural import senses

            self.reader = senses.SenseReader(wordnet, settings.encoder, settings.device, progress)
        self._graph, self._clues = PageRank("w2w", network, settings, progress), clues.Clues()
        self.priors = dict(sorted(wordnet.derived(f"priors-{VERSION}", build).items()))
        """The signals that need no context, with a value for each unit."""
        self.spaces: dict[str, Stored] = {}
        for kind in (VECTORS, CORPUS):
            if kind in settings.stored_kinds and (space := Learnt(wordnet).load(kind)):
                self.spaces[kind] = space
                self.priors |= {f"{kind}: {name}": space.arrays[name] for name in space.header["priors"]}

    def __call__(self, words: Words, queries: Queries, wanted: Container[str] | None = None) -> Observed:
        """A slow signal is left out unless it is `wanted`. The encoder and the clues need `words.text`."""
        cells, sizes = target_cells(words.pointer, queries), words.sizes[queries.sequence[queries.targets]]
        units, owner = words.units[cells], owners(sizes)
        signals = {
            name: values[words.units].astype(np.float64)[cells] for name, values in self.priors.items()
        }
        signals["count"] = count_signal(self.wordnet.arrays["unit.frequency"][words.units])[cells]
        signals[GRAPH] = np.log(self._graph.score(words, queries) / words.priors[cells] + _LEAST_RANK)
        if wanted is None or NARROW_GRAPH in wanted:
            ranks = self._graph.score(words, _narrowed(queries)) / words.priors[cells]
            signals[NARROW_GRAPH] = np.log(shares_of(ranks + 1e-12, sizes) + _LEAST_SHARE)
        contexts = np.empty((len(sizes), 0), np.float32)
        for kind, (_, space) in self.spaces.items():
            around = context_vectors(_vectors(space, words), queries)
            signals[f"{kind}: like the context"] = likeness(space["senses"], units, around, owner) / SCALE
            contexts = around if kind == VECTORS else contexts
        if self.reader and words.text and len(sizes):
            read = self.reader.uses(words.text.uses(queries.targets))
            distinct, rows = np.unique(units, return_inverse=True)
            signals[ENCODER] = likeness(self.reader.senses(distinct), rows, read, owner)
            contexts = np.hstack([contexts, read])
        found = np.zeros((len(sizes), clues.WIDTH), np.int64)
        if words.text and len(sizes) and (wanted is None or "neighbours" in wanted):
            found = self._clues(words.text, queries.targets)
        return Observed(sizes, units, signals, contexts, found)


def _narrowed(queries: Queries) -> Queries:
    places = np.arange(len(queries.sequence))
    return queries._replace(
        starts=np.maximum(queries.starts, places - _NARROW),
        stops=np.minimum(queries.stops, places + _NARROW + 1),
    )


def _vectors(space: Mapping[str, Array], words: Words) -> Array:
    """Each word has the vector of its first candidate's entry, and a pinned one that of its sense."""
    known, firsts = np.flatnonzero(words.sizes), words.pointer[:-1][words.sizes > 0]
    pinned = (words.sizes[known] == 1) & (words.cells[firsts] < 0)
    vectors = np.zeros((len(words.sizes), space["words"].shape[1]), np.int8)
    vectors[known] = space["words"][space["word of unit"][words.units[firsts]]]
    vectors[known[pinned]] = space["senses"][words.units[firsts[pinned]]]
    return vectors
