"""Fitted classifiers as plain arrays. Each gives every row a share for each class, which sum to one."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.wordmodels.lean import Lean, kernels

_CELLS = 4_000_000  # of a dense matrix


class Predictor(NamedTuple):
    kind: str
    arrays: Mapping[str, Array]

    def __call__(self, matrix: sparse.csr_array) -> Array:
        return _KINDS[self.kind](matrix, **self.arrays)


def average(predictors: Sequence[Predictor], matrix: sparse.csr_array) -> Array:
    return np.mean([predictor(matrix) for predictor in predictors], axis=0)


def softmax(scores: Array) -> Array:
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


def _in_parts(matrix: sparse.csr_array, width: int, job: Callable[[sparse.csr_array], Array]) -> Array:
    step = max(_CELLS // max(width, 1), 1)
    return np.vstack([job(matrix[first : first + step]) for first in range(0, matrix.shape[0], step)])


def _linear(matrix: sparse.csr_array, weights: Array, bias: Array) -> Array:
    return softmax(matrix @ weights + bias)


def _trees(
    matrix: sparse.csr_array, roots: Array, children: Array, features: Array, thresholds: Array, votes: Array
) -> Array:
    """The nodes of all the trees are numbered together. A leaf's children are -1."""
    rows = Lean.from_scipy(matrix)
    leaves = kernels().leaves(rows[:3], rows.width, roots, children, features, thresholds)
    return sum((votes[own] for own in leaves.T[1:]), votes[leaves[:, 0]])


def _nearest(matrix: sparse.csr_array, data: Array, indices: Array, indptr: Array, votes: Array) -> Array:
    """By Euclidean distance."""
    known = sparse.csr_array((data, indices, indptr), (len(votes), matrix.shape[1]))
    squares, columns = known.power(2).sum(axis=1), known.T.tocsr()
    return _in_parts(
        matrix, len(votes), lambda part: votes[(squares - 2 * (part @ columns).toarray()).argmin(axis=1)]
    )


def cells_of(matrix: sparse.csr_array, features: Array) -> Array:
    """A number for each row that says which of at most 62 features it has."""
    return (matrix[:, features] > 0).astype(np.int64) @ (1 << np.arange(len(features), dtype=np.int64))


def _table(matrix: sparse.csr_array, features: Array, cells: Array, votes: Array) -> Array:
    """`votes` has a row for each of `cells`, and last one for any other cell."""
    own = cells_of(matrix, features)
    return votes[np.where(np.isin(own, cells), np.searchsorted(cells, own), -1)]


_KINDS: dict[str, Callable[..., Array]] = {
    "linear": _linear,
    "trees": _trees,
    "nearest": _nearest,
    "table": _table,
}
