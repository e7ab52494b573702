"""Gaussian elimination of a graph's sparse outskirts, which leaves a small, dense core.

PageRank solves a system in I - cN. Wordnets are close to trees, so most nodes can be eliminated with
little fill. With the nodes renumbered from the core outwards,

    (I - cN)^-1 = (I - W)^-1 · blockdiag(core^-1, 1 / pivots) · (I - W)^-T

where W is strictly lower triangular and nothing in it is negative.
"""

from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.graph.adjacency import Graph

_ROUND_SHARE = 0.25  # each round picks among this share of the nodes, the least linked
# These two bound time and memory on a densely linked graph.
_MAX_LINKS = 6_000_000
_MAX_ROUND_PRODUCTS = 100_000_000


class Elimination(NamedTuple):
    nodes: Array
    """The node at each place in the new numbering: the core, then the last eliminated, and so on."""
    parents: sparse.csr_array
    """W. Row i links the node at place i to the nodes that outlasted it. Core rows are empty."""
    pivots: Array
    """The diagonal at each place."""
    core: sparse.csr_array
    """The core's Schur complement is diag(pivots) - core."""

    @property
    def core_size(self) -> int:
        return int(self.core.shape[0])


def eliminate(graph: Graph, damping: float, *, core_size: int, max_degree: float, drop: float) -> Elimination:
    """Eliminate until `core_size` nodes remain or none has as few as `max_degree` links.

    Fill below `drop` is discarded, and more where the graph is too dense to hold. Zero keeps everything,
    so that the result is exact.
    """
    links = graph.normalised() * damping
    pivots = np.ones(graph.size)
    alive = np.arange(graph.size, dtype=np.int32)
    tie_break = np.random.RandomState(0).random_sample(graph.size)  # this generator's stream is frozen
    empty = np.empty(0, np.int32)
    rounds, arcs = [], [(empty, empty, np.empty(0))]
    while len(alive) > core_size:
        chosen = _independent_set(links, tie_break[alive], max_degree)
        if not len(chosen):
            break
        rest = np.setdiff1d(np.arange(len(alive)), chosen, assume_unique=True)
        outgoing = links[chosen][:, rest]
        weights = (sparse.diags_array(1 / pivots[alive[chosen]]) @ outgoing).tocoo()
        rounds.append(alive[chosen])
        arcs.append((alive[chosen][weights.row], alive[rest][weights.col], weights.data))
        fill = (outgoing.T @ weights).tocsr()
        alive = alive[rest]
        pivots[alive] -= fill.diagonal()
        links = links[rest][:, rest] + (fill - sparse.diags_array(fill.diagonal()))
        if drop:
            excess = links.nnz - _MAX_LINKS
            floor = max(drop, np.partition(links.data, excess)[excess]) if excess > 0 else drop
            links.data[links.data < floor] = 0
        links.eliminate_zeros()

    root = np.sqrt(graph.degree[alive])
    central_first = np.argsort(-(links @ root) * root, kind="stable")
    nodes = np.concatenate([alive[central_first], *reversed(rounds)])
    place = np.argsort(nodes).astype(np.int32)
    children, parents, values = (np.concatenate(column) for column in zip(*arcs, strict=True))
    return Elimination(
        nodes,
        sparse.csr_array((values, (place[children], place[parents])), shape=(graph.size, graph.size)),
        pivots[nodes],
        links[central_first][:, central_first],
    )


def _independent_set(links: sparse.csr_array, tie_break: Array, max_degree: float) -> Array:
    """Little-linked nodes, no two of them neighbours, which can be eliminated together."""
    degree = np.diff(links.indptr)
    priority = degree + tie_break
    cheap = priority <= max(np.quantile(priority, _ROUND_SHARE), 3)
    candidates = np.flatnonzero(cheap & (degree <= max_degree))
    among = links[candidates][:, candidates]
    priority = priority[candidates]
    linked = np.diff(among.indptr) > 0
    taken = np.zeros(len(candidates), bool)
    for _ in range(4):
        best_neighbour = np.full(len(candidates), np.inf)
        best_neighbour[linked] = np.minimum.reduceat(priority[among.indices], among.indptr[:-1][linked])
        winners = priority < best_neighbour
        taken |= winners
        priority[winners | (among @ winners > 0)] = np.inf
    chosen = candidates[taken]
    fill = np.cumsum(degree[chosen].astype(np.int64) ** 2)
    return chosen[: np.searchsorted(fill, _MAX_ROUND_PRODUCTS) + 1]
