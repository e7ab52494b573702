"""Methods that score a word's candidate senses. Here: the three of Kędzia, Piasecki and Orlińska (2015)."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

import numpy as np

from sensownik.arrays import Array, ragged_positions
from sensownik.graph import Groups, Index, Queries, Ranker, index
from sensownik.progress import Progress
from sensownik.settings import Settings
from sensownik.wordnet import Wordnet

if TYPE_CHECKING:
    from sensownik.graph.adjacency import Graph
    from sensownik.graph.exact import Solver


class Scorer(Protocol):
    def score(self, queries: Queries) -> Array:
        """A non-negative score for each candidate of each target, in one flat array.

        `queries.sequence` holds entries of the wordnet. A target's scores depend on its own context alone.
        """
        ...


@dataclass(frozen=True)
class StaticPageRank:
    groups: Groups
    ranks: Array

    def score(self, queries: Queries) -> Array:
        return self.ranks[
            self.groups.nodes[ragged_positions(self.groups.pointer, queries.sequence[queries.targets])]
        ]


@dataclass(frozen=True)
class PersonalisedPageRank:
    ranker: Ranker
    word_to_word: bool

    def score(self, queries: Queries) -> Array:
        return self.ranker.rank(queries, self.word_to_word)


def make_scorer(wordnet: Wordnet, settings: Settings, progress: Progress) -> Scorer:
    """Builds the index on its first use with a wordnet and a damping factor."""
    groups = Groups(
        wordnet.arrays["entry.pointer"], wordnet.arrays["unit.synset"][wordnet.arrays["entry.units"]]
    )
    ranker: Ranker
    if settings.indexed:
        key = f"index-{index.VERSION}-{float(settings.damping)}"
        arrays = wordnet.derived(key, lambda: _build_index(wordnet, groups, settings, progress))
        if settings.method == "static":
            return StaticPageRank(groups, arrays["static"])
        ranker = Index(arrays, groups)
    else:
        progress("Preparing the exact solver", None)
        ranker = _solver(graph_of(wordnet), groups, settings)
        if settings.method == "static":
            return StaticPageRank(groups, ranker.static())
    return PersonalisedPageRank(ranker, settings.method == "w2w")


# The functions below import late, because SciPy would add a quarter of a second to every start.


def graph_of(wordnet: Wordnet) -> "Graph":
    """The default graph: every synset of both halves, joined by every relation."""
    from sensownik.graph.adjacency import Graph

    return Graph(wordnet.counts["synsets"], wordnet.edges())


def _solver(graph: "Graph", groups: Groups, settings: Settings) -> "Solver":
    from sensownik.graph.exact import Converged, PowerIteration

    if settings.converged:
        return Converged(graph, groups, settings.damping)
    return PowerIteration(graph, groups, settings.damping, settings.iterations, settings.tolerance)


def _build_index(
    wordnet: Wordnet, groups: Groups, settings: Settings, progress: Progress
) -> dict[str, Array]:
    from sensownik.graph.index_builder import build_index

    graph = graph_of(wordnet)
    candidates = np.bincount(groups.nodes, minlength=graph.size) > 0
    arrays = build_index(graph, settings.damping, candidates, progress)
    progress("Saving the index", None)
    return {**arrays, "static": _solver(graph, groups, settings).static()}
