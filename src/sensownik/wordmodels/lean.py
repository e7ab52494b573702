"""A sparse matrix with just what features need.

A context's features take a hundred operations. SciPy spends 50 µs on checking each, which for the few uses
in a paragraph is many times the work itself.
"""

from collections.abc import Iterable
from functools import cache, reduce
from importlib import import_module
from types import ModuleType
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array, owners, pointers, ragged_positions


@cache
def kernels() -> ModuleType:
    """Numba is slow to import, and labelling needs none."""
    return import_module("sensownik.wordmodels.kernels")


class Lean(NamedTuple):
    """In compressed rows. `of` gives the arrays the types that the kernels are compiled for."""

    indptr: Array
    indices: Array
    data: Array
    width: int

    @staticmethod
    def of(indptr: Array, indices: Array, data: Array, width: int) -> "Lean":
        return Lean(
            np.asarray(indptr, np.int64), np.asarray(indices, np.int32), np.asarray(data, np.float32), width
        )

    @staticmethod
    def one_hot(columns: Array, width: int) -> "Lean":
        return Lean.of(np.arange(len(columns) + 1), columns, np.ones(len(columns)), width)

    @staticmethod
    def from_scipy(matrix: sparse.csr_array) -> "Lean":
        return Lean.of(matrix.indptr, matrix.indices, matrix.data, matrix.shape[1])

    @property
    def height(self) -> int:
        return len(self.indptr) - 1

    def scipy(self) -> sparse.csr_array:
        indptr = self.indptr.astype(np.int32) if len(self.data) < 2**31 else self.indptr
        return sparse.csr_array((self.data, self.indices, indptr), (self.height, self.width))

    def __matmul__(self, other: "Lean") -> "Lean":
        return Lean._make((*kernels().product(self[:3], other[:3], other.width), other.width))

    def take(self, rows: Array) -> "Lean":
        if len(rows) == self.height and (rows[1:] > rows[:-1]).all():
            return self
        cells = ragged_positions(self.indptr, rows)
        return Lean(pointers(np.diff(self.indptr)[rows]), self.indices[cells], self.data[cells], self.width)

    def sorted(self) -> "Lean":
        order = np.argsort(owners(np.diff(self.indptr)) * self.width + self.indices)
        return Lean(self.indptr, self.indices[order], self.data[order], self.width)

    def unit_rows(self, times: float = 1) -> "Lean":
        """Each row scaled to length one, and then by `times`. An empty row stays empty."""
        sizes = self.indptr[1:] - self.indptr[:-1]
        filled = sizes > 0
        squares = np.add.reduceat(np.square(self.data), self.indptr[:-1][filled])
        data = self.data * (np.maximum(squares, 1e-24) ** -0.5).repeat(sizes[filled]) * times
        return Lean(self.indptr, self.indices, data, self.width)


def side_by_side(parts: Iterable[Lean]) -> Lean:
    def join(left: Lean, right: Lean) -> Lean:
        return Lean._make((*kernels().beside(left[:3], right[:3], left.width), left.width + right.width))

    return reduce(join, parts)
