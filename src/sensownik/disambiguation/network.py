"""The graph that the settings make of a wordnet."""

import difflib
import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sensownik.arrays import Array, owners, pointers, ragged_positions
from sensownik.disambiguation.layers import Layer, make_layer, sumo_layer
from sensownik.errors import SensownikError
from sensownik.progress import Progress, silent
from sensownik.settings import Settings
from sensownik.wordnet import Wordnet

if TYPE_CHECKING:
    from sensownik.graph.adjacency import Graph

_MADE_HERE = ("gloss", "sumo", "mapping", "synonymy")  # the edges that are no relation of the wordnet
_CONVERSE = {"hypernym": "hyponym", "hyponym": "hypernym"}

Edges = tuple[Array, Array | float]
"""Pairs of nodes, shape (n, 2), and their weights."""


class Network:
    """The nodes are the synsets or the units, and then the concepts. Making one builds nothing yet."""

    def __init__(self, wordnet: Wordnet, settings: Settings, progress: Progress = silent) -> None:
        self.wordnet, self._settings, self._progress = wordnet, settings, progress
        self.layer: Layer | None = None
        if settings.merges_concepts:
            self.layer = make_layer(wordnet, settings, "sumo")
        elif settings.concepts is None and wordnet.concepts and not settings.blends:
            self.layer = sumo_layer(wordnet)
        self._type_weights, self._made_weights = _relation_weights(wordnet, settings)

        members = np.diff(wordnet.arrays["synset.units"])
        self._by_unit = settings.nodes == "units"
        # Where each synset's nodes begin. A synset with no unit still gets one.
        self._nodes = pointers(np.maximum(members, 1) if self._by_unit else np.ones_like(members))
        self.first_concept = int(self._nodes[-1])
        self.node_of_unit: Array = wordnet.arrays["unit.synset"].astype(np.int64)
        if self._by_unit:
            shift = self._nodes - wordnet.arrays["synset.units"]
            self.node_of_unit = np.arange(len(self.node_of_unit)) + shift[self.node_of_unit]

    @cached_property
    def key(self) -> str:
        """Differs between graphs of one wordnet, and is empty for that of its relations alone."""
        settings = self._settings
        present = {"own": True, "english": self.wordnet.counts["foreign_units"], "concepts": self.layer}
        parts = {
            "layer": self.layer and self.layer.key,
            "units": self._by_unit,
            "gloss": settings.gloss_links,
            "relations": {
                row: weight for row, weight in enumerate(self._type_weights.tolist()) if weight != 1
            },
            "made": {name: weight for name, weight in self._made_weights.items() if weight != 1},
            "nodes": sorted(
                pair for pair in settings.node_weights.items() if pair[1] != 1 and present[pair[0]]
            ),
            "unweighted": "synset.weights" in self.wordnet.arrays and not settings.edge_weights,
        }
        changed = {name: value for name, value in parts.items() if value}
        return f"-{hashlib.sha256(repr(changed).encode()).hexdigest()[:16]}" if changed else ""

    @property
    def _size(self) -> int:
        return self.first_concept + (self.layer.size if self.layer else 0)

    def graph(self) -> "Graph":
        from sensownik.graph.adjacency import Graph  # SciPy would add a quarter of a second to every start

        edges, weights = self._all_edges()
        return Graph(self._size, edges, weights)

    def starting_nodes(self) -> Array:
        """Which nodes a word can put in a start vector."""
        wanted = np.bincount(
            self.node_of_unit[self.wordnet.arrays["entry.units"]], minlength=self.first_concept
        )
        if self._by_unit:  # a pin may name a unit that its entry has twice
            wanted[self.node_of_unit[~self.wordnet.arrays["unit.foreign"]]] = 1
        return np.append(wanted > 0, np.ones(self._size - self.first_concept, bool))

    def linked_units(self) -> Array:
        linked = self.wordnet.derived(f"linked{self.key}", lambda: {"nodes": self.graph().linked})
        return linked["nodes"][self.node_of_unit]

    def coarse_graph(self, layer: Layer) -> "Graph":
        """SUMO's own. Two domains are joined by the weight of the edges between their senses."""
        import scipy.sparse as sparse

        from sensownik.graph.adjacency import Graph

        if layer.links is not None:
            return Graph(layer.size, layer.links)
        fine = self.graph()
        nodes, concepts = np.unique(
            np.column_stack([self.node_of_unit[layer.mapping[:, 0]], layer.mapping[:, 1]]), axis=0
        ).T
        within = sparse.csr_array((np.ones(len(nodes)), (nodes, concepts)), (fine.size, layer.size))
        between = (within.T @ fine.adjacency @ within).tocoo()
        return Graph(layer.size, np.column_stack([between.row, between.col]), between.data)

    def _all_edges(self) -> tuple[Array, Array]:
        parts = list(self._edges())
        edges = np.vstack([pairs for pairs, _ in parts])
        weights = np.concatenate([np.broadcast_to(weight, len(pairs)) for pairs, weight in parts])
        chosen, foreign = self._settings.node_weights, self.wordnet.arrays["unit.foreign"]
        nodes = np.full(self._size, chosen.get("own", 1.0))
        nodes[self.node_of_unit[foreign]] = chosen.get("english", 1.0)
        nodes[self.node_of_unit[~foreign]] = chosen.get("own", 1.0)
        nodes[self.first_concept :] = chosen.get("concepts", 1.0)
        return edges, weights * nodes[edges[:, 0]] * nodes[edges[:, 1]]

    def _edges(self) -> Iterator[Edges]:
        arrays, made = self.wordnet.arrays, self._made_weights
        links, lexical = arrays["synset.links"], arrays["unit.links"]
        given = arrays.get("synset.weights", 1.0) if self._settings.edge_weights else 1.0
        yield self._between(links[:2].T, self._type_weights[links[2]] * given)
        yield self.node_of_unit[lexical[:2].T], self._type_weights[lexical[2]]
        if self._by_unit:
            yield self._between(
                np.repeat(np.arange(len(self._nodes) - 1), 2).reshape(-1, 2), made["synonymy"]
            )
        if self._settings.gloss_links:
            from sensownik.disambiguation.glosses import gloss_links

            yield self._between(gloss_links(self.wordnet, self._progress), made["gloss"])
        if self.layer:
            units, concepts = self.layer.mapping.T
            yield np.column_stack([self.node_of_unit[units], self.first_concept + concepts]), made["mapping"]
            if self.layer.links is not None:
                yield self.first_concept + self.layer.links, made["sumo"]

    def _between(self, synsets: Array, weights: Array | float) -> Edges:
        """A relation of synsets holds between all their nodes."""
        pairs, weights = synsets.astype(np.int64), np.broadcast_to(weights, len(synsets))
        for end in (0, 1) if self._by_unit else ():
            copies = owners(np.diff(self._nodes)[pairs[:, end]])
            nodes = ragged_positions(self._nodes, pairs[:, end])
            pairs, weights = pairs[copies], weights[copies]
            pairs[:, end] = nodes
        return pairs, weights


def _relation_weights(wordnet: Wordnet, settings: Settings) -> tuple[Array, dict[str, float]]:
    """The weight of each relation type, and of each kind of edge in `_MADE_HERE`.

    The graph has no directions, so a weight holds for the reverse relation too.
    """
    chosen = {_spelt(name): weight for name, weight in settings.relation_weights.items()}
    types = {type_.id: type_ for type_ in wordnet.relation_types}

    def names(id_: str) -> list[str]:
        """The most exact first."""
        own, parent = types[id_], types.get(types[id_].parent)
        family = (parent.id, parent.name, parent.shortcut) if parent else ()
        exact = (own.id, own.name, own.shortcut, own.role, _CONVERSE.get(own.role, ""))
        return [_spelt(name) for name in (*exact, *family) if name]

    def weight(id_: str) -> float:
        pair = names(id_), names(types[id_].reverse) if types[id_].reverse in types else []
        found = [
            (place, side, name) for side in (0, 1) for place, name in enumerate(pair[side]) if name in chosen
        ]
        return chosen[min(found)[2]] if found else 1.0

    known = {name for id_ in types for name in names(id_)} | set(_MADE_HERE)
    for name in chosen.keys() - known:
        near = difflib.get_close_matches(name, sorted(known), 5, 0.4) or list(_MADE_HERE)
        raise SensownikError(
            f"The wordnet {wordnet.name} has no relation {name!r}. The nearest are {', '.join(near)}. "
            "To list them all: sensownik wordnet relations"
        )
    return np.array([weight(id_) for id_ in types], float), {
        name: chosen.get(name, 1.0) for name in _MADE_HERE
    }


def _spelt(name: str) -> str:
    return " ".join(name.lower().replace("_", " ").split())
