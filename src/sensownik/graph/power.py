"""The power iteration, as Kędzia, Piasecki and Orlińska (2015) and as UKB run it."""

import math

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.compiled import kernel
from sensownik.graph.adjacency import Graph
from sensownik.graph.lanes import LANES, add, load, magnitude, prefetch, store, table, times, zeros
from sensownik.graph.solver import Solver

_STRETCH = 512  # rows whose changes are summed in the table's own precision
_AHEAD = 40  # edges between asking for a row and using it


class PowerIteration(Solver):
    """A vector stops after `iterations` rounds, or once a round changes it by less than `tolerance` in L1.

    The paper starts from p = v. UKB starts with all linked nodes equal, and works in single precision.

    It is the change in p that is iterated: each round's is cM times the last, whatever v is. So a round
    updates one table in place, and p is summed only for the nodes that were asked for.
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

        nodes, links, self._leaves = _visiting_order(graph)
        slots = np.arange(len(nodes) + 1)
        slots += np.maximum(slots - self._leaves, 0)
        self._spare = int(slots[-1])  # stands for the unlinked nodes, whose change is zero after one round
        self._slot = np.full(graph.size, self._spare)
        self._slot[nodes] = slots[:-1]
        columns = np.append(slots[links.indices], np.zeros(_AHEAD)).astype(np.uint32)
        weights = None if np.all(links.data == 1) else links.data.astype(self._dtype)
        self._links = (links.indptr.astype(np.uint32), columns, weights)
        # The table holds each change times this, ready to be passed along an edge.
        self._outflow = np.ones(self._spare + 1, self._dtype)
        self._outflow[slots[:-1]] = damping / graph.degree[nodes]

        self._first = self._everywhere / max(len(nodes), 1) * like_ukb
        self._shared = self._first @ self._step - self._first  # the first change, less what v adds
        self._shared_size = np.abs(self._shared).sum()
        self._shared_rows = np.zeros_like(self._outflow)
        self._shared_rows[self._slot] = self._shared * self._outflow[self._slot]
        self._tables: list[Array] = []  # kept for reuse, as fresh memory is slow to touch

    def solve(self, starts: sparse.csr_array, nodes: Array, lanes: Array) -> Array:
        own = starts * (1 - self._damping) if self._like_ukb else starts @ self._step - starts * self._damping
        rest = own if self._like_ukb else own + starts
        rest.sum_duplicates()  # sorted rows are searched, and others scanned
        ranks = self._first[nodes] + self._shared[nodes] + rest[lanes, nodes]
        own = own.tocoo()
        shared = self._shared[own.col]
        size = self._shared_size + np.bincount(own.row, np.abs(shared + own.data) - np.abs(shared), LANES)
        running = (np.arange(LANES) < starts.shape[0]) & (size >= self._tolerance)

        try:
            change = self._tables.pop()
        except IndexError:
            change = table(len(self._outflow), self._dtype)
        _fill(change, self._shared_rows)
        slots = self._slot[own.col]
        change[slots, own.row] += own.data * self._outflow[slots]
        change[self._spare] = 0
        slots = self._slot[nodes]
        for _ in range(self._rounds - 1):
            if not running.any():
                break
            size = _round(*self._links, self._leaves, self._outflow, change)
            ranks += change[slots, lanes] / self._outflow[slots] * running[lanes]
            running &= size >= self._tolerance
        self._tables.append(change)
        return np.maximum(ranks, 0)


def _visiting_order(graph: Graph) -> tuple[Array, sparse.csr_array, int]:
    """The linked nodes, each one's edges to later nodes, and how many come first that no edge leads to.

    The least linked come first, so most edges lead to hubs, which stay in the cache. Among equals, rows of
    one length follow each other, which the processor can predict, and then rows with a neighbour in common.
    """
    degree = np.diff(graph.adjacency.indptr)
    nodes = np.argsort(degree, kind="stable")[graph.size - graph.linked.sum() :]

    def onward() -> sparse.csr_array:
        return sparse.triu(graph.adjacency[nodes][:, nodes], format="csr").sorted_indices()

    links = onward()
    degree[nodes[np.bincount(links.indices, minlength=len(nodes)) == 0]] = 0
    for _ in range(2):
        nearest = np.append(links.indices, 0)[links.indptr[:-1]]
        nodes = nodes[np.lexsort((nearest, np.diff(links.indptr), degree[nodes]))]
        links = onward()
    return nodes, links, int((degree[nodes] == 0).sum()) // 2 * 2  # so that pairs of slots are aligned


@kernel()
def _fill(change: Array, values: Array) -> None:
    ones = load(np.ones((1, LANES), change.dtype), 0)
    for slot in range(len(values)):
        store(change, slot, times(ones, values[slot]))


@kernel()
def _round(
    pointer: Array, columns: Array, weights: Array | None, leaves: int, outflow: Array, change: Array
) -> Array:
    """Replaces `change` with the next one, and returns its L1 size in each lane.

    An edge is visited once, from its earlier end, and carries mass both ways. So after the first `leaves`,
    each node has a second slot, in which earlier nodes leave what they send it.
    """
    size, part = np.zeros(LANES), np.zeros((1, LANES), change.dtype)
    rows, slot = len(pointer) - 1, np.uint64(0)
    one, ahead = np.uint64(1), np.uint64(_AHEAD)
    for first in range(0, rows, _STRETCH):
        moved = zeros(change)
        for row in range(np.uint64(first), np.uint64(min(first + _STRETCH, rows))):
            sent, total = load(change, slot), zeros(change)
            if row >= np.uint64(leaves):
                total = load(change, slot + one)
                store(change, slot + one, zeros(change))
            for entry in range(np.uint64(pointer[row]), np.uint64(pointer[row + one])):
                soon, other = np.uint64(columns[entry + ahead]), np.uint64(columns[entry])
                prefetch(change, soon)
                prefetch(change, soon + one)
                inward, outward = load(change, other), sent
                if weights is not None:
                    inward, outward = times(inward, weights[entry]), times(outward, weights[entry])
                total = add(total, inward)
                store(change, other + one, add(load(change, other + one), outward))
            moved = add(moved, magnitude(total))
            store(change, slot, times(total, outflow[slot]))
            slot += one + np.uint64(row >= np.uint64(leaves))
        store(part, 0, moved)
        size += part[0]
    return size
