"""Repeated bisection with the e1 criterion.

On rows of length one, e1 is the sum over clusters of n · (C · D) / |C|, where C is the sum of a cluster's
n rows and D the sum of all rows. Smaller is better: it draws each cluster away from the centre of the whole.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array
from sensownik.compiled import kernel

_TRIALS = 4
_SAMPLE = (80, 500)  # the least and the most rows on which splits are tried: an eighth of the cluster
_PASSES = 12
_SETTLED = 0.03  # a pass that moves less than this share of the rows is the last
_TIE = 1e-6  # relative difference in e1 that rounding can make


class _Plan(NamedTuple):
    """A cluster's split, as far as a sample shows it."""

    gain: float
    rows: Array
    labels: Array
    """-1 outside the sample."""


class Rows:
    """A matrix whose rows have length one or zero, ready for the kernel."""

    def __init__(self, matrix: sparse.csr_array | Array) -> None:
        if isinstance(matrix, np.ndarray):  # SciPy's own conversion looks for zeros, which is slow
            size, width = matrix.shape
            columns = np.tile(np.arange(width, dtype=np.int32), size)
            matrix = sparse.csr_array(
                (matrix.ravel(), columns, np.arange(size + 1, dtype=np.int32) * width), matrix.shape
            )
        self.matrix = matrix = sparse.csr_array(matrix, dtype=np.float32)
        pulls = matrix @ (matrix.T @ np.ones(matrix.shape[0])).astype(np.float32)
        indices = matrix.indices.astype(np.int32, copy=False).view(np.uint32)
        self._arrays = matrix.indptr.astype(np.int64), indices, matrix.data, pulls

    def improve(
        self, rows: Array, labels: Array, count: int, passes: int = _PASSES, settled: float = _SETTLED
    ) -> float:
        """Moves each of `rows` in turn to the cluster where e1 is least, in `labels`. Returns their e1.

        A row whose label is -1 is placed on the first pass. No cluster is ever emptied.
        """
        sums = np.zeros((count, self.matrix.shape[1]), np.float32)
        return _improve(*self._arrays, rows, labels, sums, passes, int(settled * len(rows)))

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
        plans = [self._plan(np.arange(len(labels)), random, trials)]
        while len(plans) < len(labels):
            best = max(range(len(plans)), key=lambda number: plans[number].gain)
            _, rows, halves = plans[best]
            self.improve(rows, halves, 2)
            labels[rows[halves == 1]] = len(plans)
            yield labels.copy()
            plans[best] = self._plan(rows[halves == 0], random, trials)
            plans.append(self._plan(rows[halves == 1], random, trials))

    def bisect(self, count: int, random: np.random.Generator, trials: int = _TRIALS) -> Array:
        """Each row's cluster among `count`, or among as many as there are rows."""
        for number, labels in enumerate(self.splits(random, trials), 1):  # noqa: B007 - the last is wanted
            if number == count:
                break
        return labels

    def _plan(self, rows: Array, random: np.random.Generator, trials: int) -> _Plan:
        labels = np.full(len(rows), -1)
        if len(rows) < 2:
            return _Plan(-np.inf, rows, labels)
        places = random.choice(len(rows), min(max(len(rows) // 8, _SAMPLE[0]), _SAMPLE[1], len(rows)), False)
        sample, tried = rows[places], []
        for trial in range(trials):
            own = np.full(len(sample), -1)
            own[[2 * trial % len(own), (2 * trial + 1) % len(own)]] = 0, 1
            tried.append((self.improve(sample, own, 2, 2), own))
        # Trials often find one split with its halves swapped. Rounding must not choose between those.
        least = min(e1 for e1, _ in tried)
        split, labels[places] = next(trial for trial in tried if trial[0] <= least + _TIE * abs(least))
        whole = self.improve(sample, np.zeros(len(sample), np.int64), 1, 0)
        return _Plan((whole - split) * len(rows) / len(sample), rows, labels)


def warm_up() -> None:
    """Compile the kernel now. Numba caches it for later processes."""
    Rows(np.eye(2)).e1(np.arange(2))


@kernel()
def _term(size: float, pull: float, square: float) -> float:
    return size * pull / np.sqrt(square) if square > 1e-6 else 0.0


@kernel(fastmath=True)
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
    count = len(sums)
    sizes, pull, squares, dots = np.zeros(count), np.zeros(count), np.zeros(count), np.zeros(count)
    terms = np.zeros(count)
    for pass_ in range(-1, passes):
        moved = 0
        for place in range(len(rows)):
            row, old = rows[place], labels[place]
            if (pass_ < 0 and old < 0) or (pass_ >= 0 and old >= 0 and sizes[old] == 1):
                continue
            first, stop = np.uint64(indptr[row]), np.uint64(indptr[row + 1])
            own = np.float32(0)
            for cluster in range(0, count, 2):  # two at a time, as a bisection has
                other = min(cluster + 1, count - 1)
                own = dot = other_dot = np.float32(0)
                for cell in range(first, stop):
                    own += data[cell] * data[cell]
                    dot += data[cell] * sums[cluster, indices[cell]]
                    other_dot += data[cell] * sums[other, indices[cell]]
                dots[cluster], dots[other] = dot, other_dot
            new, least = old, 0.0
            if pass_ < 0:
                old = -1
            else:
                for cluster in range(count):
                    sign = -1 if cluster == old else 1
                    square = squares[cluster] + 2 * sign * dots[cluster] + own
                    changed = _term(sizes[cluster] + sign, pull[cluster] + sign * pulls[row], square)
                    cost = sign * (changed - terms[cluster])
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
                        terms[cluster] = _term(sizes[cluster], pull[cluster], squares[cluster])
                        for cell in range(first, stop):
                            sums[cluster, indices[cell]] += np.float32(sign) * data[cell]
        if pass_ >= 0 and moved <= settled:
            break
    return terms.sum()
