"""Repeated bisection with the e1 criterion.

On rows of length one, e1 is the sum over clusters of n · (C · D) / |C|, where C is the sum of a cluster's
n rows and D the sum of all rows. Smaller is better: it draws each cluster away from the centre of the whole.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse
from numba import njit

from sensownik.arrays import Array

_TRIALS = 5
_SAMPLE = 600  # rows on which a split's trials are compared
_PASSES = 12
_SETTLED = 0.005  # a pass that moves less than this share of the rows is the last


class _Split(NamedTuple):
    gain: float
    halves: tuple[Array, ...]


class Rows:
    """A matrix whose rows have length one or zero, ready for the kernel."""

    def __init__(self, matrix: sparse.csr_array | Array) -> None:
        self.matrix = matrix = sparse.csr_array(matrix, dtype=np.float32)
        pulls = (matrix @ matrix.sum(axis=0, dtype=np.float64)).astype(np.float64)
        self._arrays = matrix.indptr.astype(np.int64), matrix.indices.astype(np.uint32), matrix.data, pulls

    def improve(self, rows: Array, labels: Array, count: int, passes: int = _PASSES) -> float:
        """Moves each of `rows` in turn to the cluster where e1 is least, in `labels`. Returns their e1.

        A row whose label is -1 is placed on the first pass. No cluster is ever emptied.
        """
        sums = np.zeros((self.matrix.shape[1], count), np.float32)
        return _improve(*self._arrays, rows, labels, sums, passes, int(_SETTLED * len(rows)))

    def e1(self, labels: Array) -> float:
        return self.improve(np.arange(len(labels)), labels.astype(np.int64), int(labels.max()) + 1, 0)

    def typicality(self, labels: Array) -> Array:
        """The cosine of each row and its cluster's centre."""
        members = sparse.csr_array((np.ones(len(labels), np.float32), (labels, np.arange(len(labels)))))
        centres = (members @ self.matrix).toarray()
        centres /= np.maximum(np.linalg.norm(centres, axis=1, keepdims=True), 1e-12)
        return (self.matrix @ centres.T)[np.arange(len(labels)), labels]

    def splits(self, random: np.random.Generator, trials: int = _TRIALS) -> Iterator[Array]:
        """Each row's cluster among 1, 2, 3... The cluster that gains the most is always the next to split."""
        labels = np.zeros(self.matrix.shape[0], np.int64)
        yield labels.copy()
        waiting = [self._split(random.permutation(len(labels)), random, trials)]
        while len(waiting) < len(labels):
            best = max(range(len(waiting)), key=lambda number: waiting[number].gain)
            kept, moved = waiting[best].halves
            labels[moved] = len(waiting)
            yield labels.copy()
            waiting[best] = self._split(kept, random, trials)
            waiting.append(self._split(moved, random, trials))

    def bisect(self, count: int, random: np.random.Generator, trials: int = _TRIALS) -> Array:
        """Each row's cluster among `count`, or among as many as there are rows."""
        for number, labels in enumerate(self.splits(random, trials), 1):  # noqa: B007 - the last is wanted
            if number == count:
                break
        return labels

    def _split(self, rows: Array, random: np.random.Generator, trials: int) -> _Split:
        """`rows` are in random order, so their first few are a sample."""
        if len(rows) < 2:
            return _Split(-np.inf, ())
        sample, tried = rows[:_SAMPLE], []
        for _ in range(trials):
            labels = np.full(len(sample), -1)
            labels[random.choice(len(sample), 2, replace=False)] = 0, 1
            tried.append((self.improve(sample, labels, 2, 3), labels))
        labels = np.full(len(rows), -1)
        labels[: len(sample)] = min(tried, key=lambda trial: trial[0])[1]
        gain = self.improve(rows, np.zeros(len(rows), np.int64), 1, 0) - self.improve(rows, labels, 2)
        return _Split(gain, (rows[labels == 0], rows[labels == 1]))


def warm_up() -> None:
    """Compile the kernel now. Numba caches it for later processes."""
    Rows(np.eye(2)).e1(np.arange(2))


@njit(cache=True, nogil=True)
def _term(size: float, pull: float, square: float) -> float:
    return size * pull / np.sqrt(square) if square > 1e-6 else 0.0


@njit(cache=True, nogil=True, fastmath=True)
def _improve(
    indptr: Array,
    indices: Array,
    data: Array,
    pulls: Array,
    rows: Array,
    labels: Array,
    sums: Array,
    passes: int,
    settled: int,
) -> float:
    """`pulls` holds each row's product with D. Pass -1 only adds up the rows that have a label."""
    count = sums.shape[1]
    sizes, pull, squares, dots = np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count)
    for pass_ in range(-1, passes):
        moved = 0
        for place in range(len(rows)):
            row, old = rows[place], labels[place]
            if (pass_ < 0 and old < 0) or (pass_ >= 0 and old >= 0 and sizes[old] == 1):
                continue
            cells, values = indices[indptr[row] : indptr[row + 1]], data[indptr[row] : indptr[row + 1]]
            own = np.float32(0)
            for cell in range(len(cells)):
                own += values[cell] * values[cell]
            for cluster in range(count):
                dot = np.float32(0)
                if pass_ >= 0 or cluster == old:
                    for cell in range(len(cells)):
                        dot += values[cell] * sums[cells[cell], cluster]
                dots[cluster] = dot
            new, least = old, 0.0
            if pass_ < 0:
                old = -1
            else:
                for cluster in range(count):
                    sign = -1 if cluster == old else 1
                    square = squares[cluster] + 2 * sign * dots[cluster] + own
                    changed = _term(sizes[cluster] + sign, pull[cluster] + sign * pulls[row], square)
                    cost = sign * (changed - _term(sizes[cluster], pull[cluster], squares[cluster]))
                    if cluster == 0 or cost < least:
                        new, least = cluster, cost
            if new != old:
                moved += 1
                labels[place] = new
                for cluster, sign in ((old, -1), (new, 1)):
                    if cluster >= 0:
                        sizes[cluster] += sign
                        pull[cluster] += sign * pulls[row]
                        squares[cluster] += 2 * sign * dots[cluster] + own
                        for cell in range(len(cells)):
                            sums[cells[cell], cluster] += sign * values[cell]
        if pass_ >= 0 and moved <= settled:
            break
    total = 0.0
    for cluster in range(count):
        total += _term(sizes[cluster], pull[cluster], squares[cluster])
    return total
