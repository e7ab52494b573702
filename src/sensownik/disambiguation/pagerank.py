"""The methods of Kędzia, Piasecki and Orlińska (2015): three kinds of PageRank, in one step or in two."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from sensownik.arrays import Array, owners, pointers, ragged_positions, shares_of
from sensownik.disambiguation.layers import Layer
from sensownik.disambiguation.network import Network
from sensownik.disambiguation.ranking import or_priors, order_by_score, target_cells
from sensownik.disambiguation.words import Words
from sensownik.graph import Groups, Index, Queries, Ranker, index
from sensownik.progress import Progress
from sensownik.settings import Settings
from sensownik.wordnet import Wordnet

if TYPE_CHECKING:
    from sensownik.graph.adjacency import Graph
    from sensownik.graph.solver import Solver


class Walk:
    """One kind of PageRank on one graph. What it precomputes is cached under the graph's `key`."""

    def __init__(
        self,
        kind: str,
        wordnet: Wordnet,
        key: str,
        make: Callable[[], tuple["Graph", Array]],
        settings: Settings,
        progress: Progress,
    ) -> None:
        """`make` gives the graph, and which of its nodes an index must cover."""

        def solver() -> "Solver":
            from sensownik.graph.converged import Converged  # SciPy would slow every start
            from sensownik.graph.power import PowerIteration

            progress("Preparing the exact solver", None)
            if settings.converged:
                return Converged(make()[0], settings.damping)
            stop = settings.iterations, settings.tolerance
            return PowerIteration(make()[0], settings.damping, *stop, settings.scheme == "ukb")

        def build() -> dict[str, Array]:
            from sensownik.graph.index_builder import build_index

            graph, wanted = make()
            arrays = build_index(graph, settings.damping, wanted, progress)
            progress("Saving the index", None)
            return arrays

        self._kind, key = kind, f"{settings.damping}{key}"
        self._ranker: Ranker
        if kind == "static" and settings.indexed:
            self._static = wordnet.derived(f"static-{key}", lambda: {"ranks": solver().static()})["ranks"]
        elif kind == "static":
            self._static = solver().static()
        elif settings.indexed:
            arrays = wordnet.derived(f"index-{index.VERSION}-{key}", build)
            self._ranker = Index(arrays, len(wordnet.arrays["entry.units"]))
        else:
            self._ranker = solver()

    def rank(self, groups: Groups, queries: Queries) -> Array:
        cells = target_cells(groups.pointer, queries)
        if self._kind == "static":
            return self._static[groups.nodes[cells]]
        if self._kind == "ppr":
            return self._ranker.rank(groups, queries, False)
        # Left out of the start vector, the target's own sense weights would otherwise count for nothing.
        return self._ranker.rank(groups, queries, True) * groups.shares[cells]


class PageRank:
    def __init__(self, kind: str, network: Network, settings: Settings, progress: Progress) -> None:
        self._network, self._layer = network, network.layer if settings.concepts == "start" else None
        self._walk = Walk(
            kind,
            network.wordnet,
            network.key,
            lambda: (network.graph(), network.starting_nodes()),
            settings,
            progress,
        )

    def score(self, words: Words, queries: Queries) -> Array:
        groups = words.groups(self._network.node_of_unit)
        if not self._layer:
            return self._walk.rank(groups, queries)
        concepts = self._layer.groups(words)
        owner = np.append(owners(words.sizes), owners(np.diff(concepts.pointer)))
        order = np.argsort(owner, kind="stable")
        nodes = np.append(groups.nodes, self._network.first_concept + concepts.nodes)[order]
        both = _normalised(
            groups.pointer + concepts.pointer, nodes, np.append(groups.shares, concepts.shares)[order]
        )
        is_sense = nodes[target_cells(both.pointer, queries)] < self._network.first_concept
        return self._walk.rank(both, queries)[is_sense]


class TwoStep:
    """Each word of the context gets a concept, and keeps only the senses that are mapped to it.

    A word with no mapped sense sits out the first step, and keeps all its senses for the second.
    """

    def __init__(self, layer: Layer, network: Network, settings: Settings, progress: Progress) -> None:
        def coarse() -> tuple["Graph", Array]:
            return network.coarse_graph(layer), np.ones(layer.size, bool)

        key = f"-{layer.key}{network.key if layer.links is None else ''}"
        self._layer = layer
        self._coarse = Walk(settings.variant, network.wordnet, key, coarse, settings, progress)
        self._fine = PageRank(settings.variant, network, settings, progress)

    def score(self, words: Words, queries: Queries) -> Array:
        span = self._layer.size + 1
        pairs, sequence = np.unique(
            queries.sequence * span + self._concepts(words, queries) + 1, return_inverse=True
        )
        word, concept = pairs // span, pairs % span - 1
        cells, sizes = ragged_positions(words.pointer, word), words.sizes[word]
        wanted = np.repeat(concept, sizes)
        places, concepts = self._layer.pairs(words.units[cells])
        kept = wanted < 0
        kept[places[concepts == wanted[places]]] = True
        narrowed = Words.weighed(
            np.bincount(owners(sizes)[kept], minlength=len(sizes)),
            words.units[cells[kept]],
            words.priors[cells[kept]],
            np.full(kept.sum(), -1),
        )
        queries = queries._replace(sequence=sequence)
        survived = kept[target_cells(pointers(sizes), queries)]
        scores = survived.astype(np.float64)
        open_ = narrowed.sizes[sequence[queries.targets]] > 1
        asked = queries._replace(targets=queries.targets[open_])
        survived &= np.repeat(open_, sizes[sequence[queries.targets]])
        scores[survived] = or_priors(
            self._fine.score(narrowed, asked), narrowed.pointer, narrowed.priors, asked
        )
        return scores

    def _concepts(self, words: Words, queries: Queries) -> Array:
        """The concept of the word at each position, or -1."""
        groups = _normalised(*self._layer.groups(words)[:3])
        sizes = np.diff(groups.pointer)[queries.sequence]
        asked = queries._replace(weights=queries.weights * (sizes > 0), targets=np.flatnonzero(sizes > 1))
        chosen = np.where(sizes > 0, np.append(groups.nodes, -1)[groups.pointer[queries.sequence]], -1)
        scores = or_priors(self._coarse.rank(groups, asked), groups.pointer, groups.shares, asked)
        order, _ = order_by_score(scores, sizes[asked.targets])
        best = order[pointers(sizes[asked.targets])[:-1]]
        chosen[asked.targets] = groups.nodes[target_cells(groups.pointer, asked)[best]]
        return chosen


def _normalised(pointer: Array, nodes: Array, weights: Array) -> Groups:
    return Groups(pointer, nodes, shares_of(weights, np.diff(pointer)))
