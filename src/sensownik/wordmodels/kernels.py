"""The compiled loops of the word models. Each sparse matrix is its row pointers, columns and values.

The order of a row's cells decides how its sums round, and so which clusters a seed gives. It is SciPy's:
the column that was met last comes first.
"""

import numpy as np

from sensownik.arrays import Array
from sensownik.compiled import kernel

Rows = tuple[Array, Array, Array]


@kernel()
def product(left: Rows, right: Rows, width: int) -> Rows:
    (pointer, middles, weights), (bounds, columns, values) = left, right
    most = 0
    for middle in middles:
        most += bounds[middle + 1] - bounds[middle]
    ends, found, sums = np.zeros_like(pointer), np.empty(most, np.int32), np.empty(most, weights.dtype)
    places, size = np.zeros(width, np.int64), 0  # where each column last was in `found`, counting from 1
    for row in range(len(pointer) - 1):
        for cell in range(pointer[row], pointer[row + 1]):
            for other in range(bounds[middles[cell]], bounds[middles[cell] + 1]):
                column, value = columns[other], weights[cell] * values[other]
                if places[column] > ends[row]:
                    sums[places[column] - 1] += value
                else:
                    found[size], sums[size], places[column] = column, value, size + 1
                    size += 1
        ends[row + 1] = size
        for first in range(ends[row], (ends[row] + size) // 2):
            last = ends[row] + size - 1 - first
            found[first], found[last], sums[first], sums[last] = (
                found[last],
                found[first],
                sums[last],
                sums[first],
            )
    return ends, found[:size].copy(), sums[:size].astype(np.float32)


@kernel()
def matches(used: Array, keys: Array, ordered: Array) -> tuple[Array, Array]:
    """As ragged lists, the place in `ordered` of each key that is there and whose number is among `used`."""
    pointer, places = np.zeros(len(keys) + 1, np.int64), np.empty(len(keys), np.int32)
    for number in used:
        pointer[number + 1] = 1
    for number, key in enumerate(keys):
        place = np.searchsorted(ordered, key) if pointer[number + 1] else len(ordered)
        places[pointer[number]] = place
        pointer[number + 1] = pointer[number] + (place < len(ordered) and ordered[place] == key)
    return pointer, places[: pointer[-1]]


@kernel()
def beside(left: Rows, right: Rows, shift: int) -> Rows:
    pointer = left[0] + right[0]
    columns, values = np.empty(pointer[-1], np.int32), np.empty(pointer[-1], np.float32)
    for row in range(len(pointer) - 1):
        for cell in range(left[0][row], left[0][row + 1]):
            columns[cell + right[0][row]], values[cell + right[0][row]] = left[1][cell], left[2][cell]
        for cell in range(right[0][row], right[0][row + 1]):
            at = cell + left[0][row + 1]
            columns[at], values[at] = right[1][cell] + shift, right[2][cell]
    return pointer, columns, values


@kernel()
def within_reach(starts: Array, pointer: Array, targets: Array, steps: int) -> tuple[Array, Array]:
    """For each start, itself and the nodes that at most `steps` links lead to, as ragged lists."""
    ends, found, size = np.zeros(len(starts) + 1, np.int64), np.empty(16 * len(starts), np.int64), 0
    depths = np.empty_like(found)
    for row in range(len(starts)):
        at, above, depth = size, starts[row : row + 1], 0
        while True:
            for node in above:
                if node not in found[ends[row] : size]:
                    if size == len(found):
                        found, depths = np.concatenate((found, found)), np.concatenate((depths, depths))
                    found[size], depths[size] = node, depth
                    size += 1
            if at == size or depths[at] == steps:
                break
            above, depth = targets[pointer[found[at]] : pointer[found[at] + 1]], depths[at] + 1
            at += 1
        ends[row + 1] = size
    return ends, found[:size]


@kernel()
def leaves(
    rows: Rows, width: int, roots: Array, children: Array, features: Array, thresholds: Array
) -> Array:
    """The leaf of each tree that each row ends in."""
    pointer, columns, values = rows
    found, dense = np.empty((len(pointer) - 1, len(roots)), np.int64), np.zeros(width, np.float32)
    for row in range(len(pointer) - 1):
        for cell in range(pointer[row], pointer[row + 1]):
            dense[columns[cell]] += values[cell]
        for tree, node in enumerate(roots):
            while children[node, 0] >= 0:
                node = children[node, int(dense[features[node]] > thresholds[node])]
            found[row, tree] = node
        for cell in range(pointer[row], pointer[row + 1]):
            dense[columns[cell]] = 0
    return found
