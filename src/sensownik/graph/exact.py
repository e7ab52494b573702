"""Exact PageRank: p = c M p + (1 - c) v, solved for each start vector v."""

import math
from abc import ABC, abstractmethod

import numpy as np
import scipy.sparse as sparse
from numba import njit

from sensownik.arrays import Array, ragged_positions
from sensownik.graph.adjacency import Graph
from sensownik.graph.elimination import eliminate
from sensownik.graph.queries import Groups, Queries

_LANES = 16  # vectors solved together, so that one pass over the edges serves them all
_PRECISION = 1e-13


class Solver(ABC):
    """Answers queries with one solve for each distinct start vector."""

    def __init__(self, graph: Graph, groups: Groups, damping: float) -> None:
        self._size, self._groups, self._damping = graph.size, groups, damping
        self._sizes = np.diff(groups.pointer)
        self._shares = sparse.csr_array(
            (np.repeat(1 / self._sizes, self._sizes), groups.nodes, groups.pointer),
            shape=(len(self._sizes), graph.size),
        )

    @abstractmethod
    def solve(self, starts: sparse.csr_array, nodes: Array) -> Array:
        """The ranks of `nodes`, a column for each of the up to 16 rows of `starts`."""

    def static(self) -> Array:
        """The rank of every node when all start equal."""
        uniform = sparse.csr_array(np.full((1, self._size), 1 / self._size))
        return self.solve(uniform, np.arange(self._size))[:, 0]

    def rank(self, queries: Queries, leave_out: bool) -> Array:
        """See `Ranker.rank`."""
        groups, sizes = self._groups, self._sizes
        ranked = queries.sequence[queries.targets]
        left_out = ranked if leave_out else np.full(len(ranked), -1)
        contexts, context_of = np.unique(
            np.column_stack([queries.starts, queries.stops, left_out]), axis=0, return_inverse=True
        )
        nodes = groups.nodes[ragged_positions(groups.pointer, ranked)]
        context_of = np.repeat(context_of.ravel(), sizes[ranked])
        by_context = np.argsort(context_of, kind="stable")
        bounds = np.searchsorted(context_of[by_context], np.arange(0, len(contexts) + _LANES, _LANES))
        scores = np.zeros(len(nodes))
        for block, first in enumerate(range(0, len(contexts), _LANES)):
            members = [
                np.setdiff1d(queries.sequence[start:stop], without)
                for start, stop, without in contexts[first : first + _LANES]
            ]
            counts = np.array([len(group) for group in members])
            lanes = np.repeat(np.arange(len(members)), counts)
            mixtures = sparse.csr_array(
                (1 / counts[lanes], (lanes, np.concatenate(members))), shape=(len(members), len(sizes))
            )
            wanted = by_context[bounds[block] : bounds[block + 1]]
            ranks = self.solve(mixtures @ self._shares, nodes[wanted])
            scores[wanted] = ranks[np.arange(len(wanted)), context_of[wanted] - first]
        return scores


class PowerIteration(Solver):
    """Equation 2 of Kędzia, Piasecki and Orlińska (2015), repeated from p = v.

    A vector stops after `iterations` rounds, or once a round changes it by less than `tolerance` in L1.
    """

    def __init__(
        self, graph: Graph, groups: Groups, damping: float, iterations: int | None, tolerance: float | None
    ) -> None:
        super().__init__(graph, groups, damping)
        self._step = graph.transitions() * damping
        self._tolerance = tolerance or 0.0
        # The change shrinks by the damping factor each round, so rounding cannot keep a vector going.
        self._rounds = iterations or 1 + math.ceil(math.log(max(self._tolerance, 1e-18) / 2, damping))

    def solve(self, starts: sparse.csr_array, nodes: Array) -> Array:
        ranks = _lanes(starts, np.arange(self._size), 1.0)
        restart = (1 - self._damping) * ranks
        result = ranks[nodes]
        running = np.arange(_LANES) < starts.shape[0]
        for _ in range(self._rounds):
            following = restart.copy()
            _add_product(self._step, ranks, following)
            result[:, running] = following[nodes][:, running]
            if self._tolerance:
                running &= np.abs(following - ranks).sum(axis=0) >= self._tolerance
                if not running.any():
                    break
            ranks = following
        return result[:, : starts.shape[0]]


class Converged(Solver):
    """The fixed point itself: exact elimination of the outskirts, and Chebyshev steps on the core."""

    def __init__(self, graph: Graph, groups: Groups, damping: float) -> None:
        super().__init__(graph, groups, damping)
        factor = eliminate(graph, damping, core_size=0, max_degree=6, drop=0)
        self._place = np.argsort(factor.nodes)
        self._root = np.sqrt(graph.degree)
        self._parents = factor.parents
        self._children = factor.parents.T.tocsr()
        self._inverse_pivots = 1 / factor.pivots[:, None]
        self._core = factor.core_size
        self._jacobi = factor.core.multiply(self._inverse_pivots[: self._core]).tocsr()
        # Any positive vector bounds the spectral radius of a non-negative matrix (Collatz and Wielandt).
        probe = self._root[factor.nodes[: self._core]]
        self._radius = float(np.max(self._jacobi @ probe / probe, initial=1e-3))
        rate = self._radius / (1 + math.sqrt(1 - self._radius**2))
        self._steps = math.ceil(math.log(_PRECISION, rate))

    def solve(self, starts: sparse.csr_array, nodes: Array) -> Array:
        x = _lanes(starts, self._place, (1 - self._damping) / self._root[starts.indices])
        _add_product(self._children, x, x, backwards=True)
        x *= self._inverse_pivots
        x[: self._core] = self._solve_core(x[: self._core])
        _add_product(self._parents, x, x)
        return np.maximum(x[self._place[nodes], : starts.shape[0]] * self._root[nodes, None], 0)

    def _solve_core(self, constant: Array) -> Array:
        previous, current, weight = np.zeros_like(constant), constant, 2.0
        for _ in range(self._steps):
            weight = 1 / (1 - self._radius**2 * weight / 4)
            following = constant - previous
            _add_product(self._jacobi, current, following)
            following *= weight
            following += previous
            previous, current = current, following
        return current


def _lanes(starts: sparse.csr_array, place: Array, scale: Array | float) -> Array:
    """`starts` as dense columns, with node i in row `place[i]` and each stored value times `scale`."""
    dense = np.zeros((len(place), _LANES))
    lanes = np.repeat(np.arange(starts.shape[0]), np.diff(starts.indptr))
    dense[place[starts.indices], lanes] = starts.data * scale
    return dense


def _add_product(matrix: sparse.csr_array, x: Array, out: Array, backwards: bool = False) -> None:
    """out += matrix @ x, row by row. Where `out` is `x`, that is a triangular solve."""
    _add_rows(matrix.indptr, matrix.indices, matrix.data, x, out, backwards)


@njit(cache=True, nogil=True)
def _add_rows(pointer: Array, columns: Array, values: Array, x: Array, out: Array, backwards: bool) -> None:
    rows, lanes = out.shape  # were `lanes` a constant, the loops would be unrolled and not vectorised
    total = np.empty(lanes)
    for step in range(rows):
        row = rows - 1 - step if backwards else step
        if pointer[row] == pointer[row + 1]:
            continue
        total[:] = 0
        for entry in range(pointer[row], pointer[row + 1]):
            column, value = np.uint64(columns[entry]), values[entry]
            for lane in range(lanes):
                total[lane] += value * x[column, lane]
        for lane in range(lanes):
            out[row, lane] += total[lane]
