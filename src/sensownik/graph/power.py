"""The power iteration, as Kędzia, Piasecki and Orlińska (2015) and as UKB run it."""

import math

import numpy as np
import scipy.sparse as sparse
from numba import njit

from sensownik.arrays import Array
from sensownik.graph.adjacency import Graph
from sensownik.graph.lanes import LANES, add, load, magnitude, store, table, times, zeros
from sensownik.graph.solver import Solver

_STRETCH = 512  # rows whose changes are summed in the table's own precision


class PowerIteration(Solver):
    """A vector stops after `iterations` rounds, or once a round changes it by less than `tolerance` in L1.

    The paper starts from p = v. UKB starts with all linked nodes equal, and works in single precision.

    It is the change in p that is iterated: each round's is cM times the last, whatever v is. So a round
    reads one table and writes another, and p is summed only for the nodes that were asked for.
    """

    def __init__(
        self,
        graph: Graph,
        damping: float,
        iterations: int | None,
        tolerance: float | None,
        like_ukb: bool = False,
    ) -> None:
        super().__init__(graph, damping, renormalise=not like_ukb)
        self._like_ukb, self._tolerance = like_ukb, tolerance or 0.0
        self._dtype = np.float32 if like_ukb else np.float64
        # The change shrinks by the damping factor each round, so rounding cannot keep a vector going.
        self._rounds = iterations or 1 + math.ceil(math.log(max(self._tolerance, 1e-18) / 2, damping))
        self._step = (graph.transitions() * damping).T.tocsr()

        # Hubs come first, so they share the cache, and rows of one length follow each other.
        linked = int(graph.linked.sum())
        nodes = np.argsort(-np.diff(graph.adjacency.indptr), kind="stable")[:linked]
        self._place = np.full(graph.size, linked)  # the tables have one spare row, for unlinked nodes
        self._place[nodes] = np.arange(linked)
        links = graph.adjacency[nodes][:, nodes].sorted_indices()
        weights = None if np.all(links.data == 1) else links.data.astype(self._dtype)
        self._links = (links.indptr.astype(np.uint32), links.indices.astype(np.uint32), weights)
        # The tables hold each change times this, ready to be passed along an edge.
        self._outflow = np.append(damping / graph.degree[nodes], 1).astype(self._dtype)

        self._first = self._everywhere / max(linked, 1) * like_ukb
        self._shared = self._first @ self._step - self._first  # the first change, less what v adds
        self._shared_size = np.abs(self._shared).sum()
        self._shared_rows = (np.append(self._shared[nodes], 0) * self._outflow).astype(self._dtype)
        self._tables: list[tuple[Array, Array]] = []  # kept for reuse, as fresh memory is slow to touch

    def solve(self, starts: sparse.csr_array, nodes: Array, lanes: Array) -> Array:
        if self._like_ukb:
            own, ranks = starts * (1 - self._damping), self._first[nodes]
        else:
            own, ranks = starts @ self._step - starts * self._damping, starts[lanes, nodes]
        ranks = ranks + self._shared[nodes] + own[lanes, nodes]
        own = own.tocoo()
        shared = self._shared[own.col]
        size = self._shared_size + np.bincount(own.row, np.abs(shared + own.data) - np.abs(shared), LANES)
        running = (np.arange(LANES) < starts.shape[0]) & (size >= self._tolerance)

        try:
            change, following = self._tables.pop()
        except IndexError:
            change, following = (table(len(self._outflow), self._dtype) for _ in range(2))
        change[:] = self._shared_rows[:, None]
        rows = self._place[own.col]
        change[rows, own.row] += own.data * self._outflow[rows]
        change[-1] = 0
        rows = self._place[nodes]
        for _ in range(self._rounds - 1):
            if not running.any():
                break
            size = _round(*self._links, self._outflow, change, following)
            change, following = following, change
            ranks += change[rows, lanes] / self._outflow[rows] * running[lanes]
            running &= size >= self._tolerance
        self._tables.append((change, following))
        return np.maximum(ranks, 0)


@njit(cache=True, nogil=True)
def _round(
    pointer: Array, columns: Array, weights: Array | None, outflow: Array, change: Array, out: Array
) -> Array:
    """Fills `out` with the next change, and returns its L1 size in each lane."""
    size, part = np.zeros(LANES), np.zeros((1, LANES), change.dtype)
    rows = len(pointer) - 1
    for first in range(0, rows, _STRETCH):
        moved = zeros(change)
        for row in range(np.uint64(first), np.uint64(min(first + _STRETCH, rows))):
            total = zeros(change)
            for entry in range(pointer[row], pointer[row + np.uint64(1)]):
                term = load(change, columns[entry])
                total = add(total, term if weights is None else times(term, weights[entry]))
            moved = add(moved, magnitude(total))
            store(out, row, times(total, outflow[row]))
        store(part, 0, moved)
        size += part[0]
    return size
