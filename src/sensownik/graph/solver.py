"""What the exact solvers share: turning queries into start vectors, and solving those side by side."""

from abc import ABC, abstractmethod

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array, owners, pointers, ragged_positions
from sensownik.graph.adjacency import Graph
from sensownik.graph.lanes import LANES
from sensownik.graph.queries import Groups, Queries, changes

_ROUND = 1024 * LANES  # start vectors made at once, unless they pass the next limit
_ROUND_ENTRIES = 4_000_000


class Solver(ABC):
    """Solves p = c M p + (1 - c) v once for each distinct start vector v."""

    def __init__(self, graph: Graph, damping: float, renormalise: bool) -> None:
        """Without `renormalise`, the share of a group that is left out goes to no other, as in UKB."""
        self._size, self._damping, self._renormalise = graph.size, damping, renormalise
        self._everywhere = np.ones(graph.size) if renormalise else graph.linked.astype(np.float64)

    @abstractmethod
    def solve(self, starts: sparse.csr_array, nodes: Array, lanes: Array) -> Array:
        """The rank of each of `nodes`, from the row of `starts` that `lanes` names. There are up to LANES."""

    def static(self) -> Array:
        """The rank of every node when all start equal."""
        uniform = sparse.csr_array(self._everywhere[None] / max(self._everywhere.sum(), 1))
        return self.solve(uniform, np.arange(self._size), np.zeros(self._size, np.int64))

    def rank(self, groups: Groups, queries: Queries, leave_out: bool) -> Array:
        """See `Ranker.rank`."""
        ranked = queries.sequence[queries.targets]
        bounds = pointers(np.diff(groups.pointer)[ranked])
        nodes = groups.nodes[ragged_positions(groups.pointer, ranked)]
        spread = sparse.csr_array(
            (groups.shares, groups.nodes, groups.pointer), (len(groups.pointer) - 1, self._size)
        )
        scores = np.zeros(len(nodes))
        pointer, changed, weights = changes(groups, queries)
        current = np.zeros(spread.shape[0])
        members = np.empty(0, np.int64)
        mixtures: list[tuple[Array, Array, list[int]]] = []
        askers: dict[int, list[int]] = {}  # by the group left out, for the present context
        entries = 0
        for query, group in enumerate(ranked.tolist()):
            if pointer[query] < pointer[query + 1]:
                news = slice(pointer[query], pointer[query + 1])
                current[changed[news]] = weights[news]
                members = np.union1d(members, changed[news])
                members, askers = members[current[members] > 0], {}
            without = group if leave_out else -1
            if without not in askers:
                kept = members[members != without]
                total = current[kept if self._renormalise else members].sum()
                mixtures.append((kept, current[kept] / max(total, 1), askers.setdefault(without, [])))
                entries += len(kept)
            askers[without].append(query)
            if len(mixtures) >= _ROUND or entries >= _ROUND_ENTRIES or query == len(ranked) - 1:
                self._solve_all(mixtures, spread, nodes, bounds, scores)
                mixtures, askers, entries = [], {}, 0
        return scores

    def _solve_all(
        self,
        mixtures: list[tuple[Array, Array, list[int]]],
        spread: sparse.csr_array,
        nodes: Array,
        bounds: Array,
        scores: Array,
    ) -> None:
        # An empty context is no evidence. Vectors of like mass take a like number of rounds.
        mixtures = sorted((each for each in mixtures if len(each[0])), key=lambda each: each[1].sum())
        for first in range(0, len(mixtures), LANES):
            members, weights, askers = zip(*mixtures[first : first + LANES], strict=True)
            mixed = sparse.csr_array(
                (np.concatenate(weights), np.concatenate(members), pointers(map(len, members))),
                shape=(len(members), spread.shape[0]),
            )
            asked = np.concatenate(askers)
            lanes = owners(np.array(list(map(len, askers))))
            cells = ragged_positions(bounds, asked)
            sizes = bounds[asked + 1] - bounds[asked]
            scores[cells] = self.solve(mixed @ spread, nodes[cells], np.repeat(lanes, sizes))
