"""The fixed point of PageRank itself: exact elimination of the outskirts, and Chebyshev steps on the core."""

import math

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.compiled import kernel
from sensownik.graph.adjacency import Graph
from sensownik.graph.elimination import eliminate
from sensownik.graph.lanes import add, load, store, table, times
from sensownik.graph.solver import Solver

_PRECISION = 1e-13


class Converged(Solver):
    def __init__(self, graph: Graph, damping: float) -> None:
        super().__init__(graph, damping, renormalise=True)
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

    def solve(self, starts: sparse.csr_array, nodes: Array, lanes: Array) -> Array:
        x, given = table(self._size, np.float64), starts.tocoo()
        x[self._place[given.col], given.row] = given.data * (1 - self._damping) / self._root[given.col]
        _substitute(*_columns(self._children), x, True)
        x *= self._inverse_pivots
        x[: self._core] = self._solve_core(x[: self._core])
        _substitute(*_columns(self._parents), x, False)
        return np.maximum(x[self._place[nodes], lanes] * self._root[nodes], 0)

    def _solve_core(self, constant: Array) -> Array:
        previous, current, weight = table(self._core, np.float64), table(self._core, np.float64), 2.0
        current[:] = constant
        for _ in range(self._steps):
            weight = 1 / (1 - self._radius**2 * weight / 4)
            _chebyshev_step(*_columns(self._jacobi), constant, weight, current, previous)
            previous, current = current, previous
        return current


def _columns(matrix: sparse.csr_array) -> tuple[Array, Array, Array]:
    return matrix.indptr, matrix.indices, matrix.data


@kernel()
def _substitute(pointer: Array, columns: Array, values: Array, x: Array, backwards: bool) -> None:
    """x += matrix @ x, row by row, which is a triangular solve."""
    for step in range(len(x)):
        row = len(x) - 1 - step if backwards else step
        total = load(x, row)
        for entry in range(pointer[row], pointer[row + 1]):
            total = add(total, times(load(x, columns[entry]), values[entry]))
        store(x, row, total)


@kernel()
def _chebyshev_step(
    pointer: Array,
    columns: Array,
    values: Array,
    constant: Array,
    weight: float,
    current: Array,
    other: Array,
) -> None:
    """`other` holds the iterate before `current`, and receives the one after."""
    for row in range(len(current)):
        total = load(constant, row)
        for entry in range(pointer[row], pointer[row + 1]):
            total = add(total, times(load(current, columns[entry]), values[entry]))
        store(other, row, add(times(total, weight), times(load(other, row), 1 - weight)))
