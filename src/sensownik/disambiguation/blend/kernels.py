"""The blend's inner loops. Each sums in a fixed order, so that no result depends on its batch."""

import numpy as np

from sensownik.arrays import Array
from sensownik.compiled import kernel
from sensownik.graph import WHOLE, Queries

SCALE = 320
"""A stored vector of length one is this long, in bytes that are whole numbers."""

_REACH = 100  # words on each side, however wide the context is
_NEARNESS = (np.maximum(np.arange(_REACH + 1), 1) ** -0.7).astype(np.float32)
_SHORT = 0.2 * SCALE  # a context of a word or two is not stretched to length one


def context_vectors(vectors: Array, queries: Queries) -> Array:
    """For each target, the sum of the other words' `vectors`, the near ones counting for more."""
    return _context_vectors(vectors, _NEARNESS, *queries[:5])


@kernel()
def _context_vectors(
    vectors: Array,
    nearness: Array,
    sequence: Array,
    weights: Array,
    starts: Array,
    stops: Array,
    targets: Array,
) -> Array:
    result = np.zeros((len(targets), vectors.shape[1]), np.float32)
    for number, target in enumerate(targets):
        total = result[number]
        for place in range(max(starts[target], target - _REACH), min(stops[target], target + _REACH + 1)):
            if sequence[place] != sequence[target]:
                weight = nearness[abs(place - target)] * np.float32(weights[place] / WHOLE)
                row = vectors[sequence[place]]
                for column in range(len(row)):
                    total[column] += weight * np.float32(row[column])
        total *= np.float32(1 / np.sqrt(_dot(total, total) + _SHORT**2))
    return result


@kernel(fastmath={"reassoc"})
def _dot(a: Array, b: Array) -> float:
    total = np.float32(0)
    for column in range(len(a)):
        total += np.float32(a[column]) * b[column]
    return float(total)


@kernel()
def likeness(table: Array, rows: Array, contexts: Array, owners: Array) -> Array:
    """The dot product of each of the `rows` of `table` with its owner's context."""
    result = np.empty(len(rows))
    for cell in range(len(rows)):
        result[cell] = _dot(table[rows[cell]], contexts[owners[cell]])
    return result
