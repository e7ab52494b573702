"""Personalised PageRank from precomputed rows, at a few microseconds a query.

With K = (I - cN)^-1 = Y Y^T, the rank of node s is

    p[s] = (1 - c) · sqrt(d[s]) · Y[s] · sum over t of v[t] · Y[t] / sqrt(d[t])

The sum is kept up to date as the context slides. It is held in integers, so taking a group out restores
it to the last bit, and a result cannot depend on the queries before it. `index_builder` makes the rows.
"""

from collections.abc import Mapping

import numpy as np
from numba import njit

from sensownik.arrays import Array
from sensownik.graph.queries import Groups, Queries

VERSION = 1
"""Raise it when the arrays change in layout or meaning: cached indexes are then rebuilt."""

ONE = 2**24
"""The fixed-point unit of row values and of start weights."""


class Index:
    """The arrays that `build_index` returns, ready to be queried. Safe to share between threads."""

    def __init__(self, arrays: Mapping[str, Array]) -> None:
        self._rows = (arrays["pointer"], arrays["entries"], arrays["levels"])
        self._root, self._tails = arrays["root_degree"], arrays["tails"]
        self._restart = 1 - float(arrays["damping"][0])

    def rank(self, groups: Groups, queries: Queries, leave_out: bool) -> Array:
        """See `Ranker.rank`. Every node of `groups` must be one that the index was built for."""
        return self._restart * _rank(*self._rows, self._root, self._tails, *groups, *queries, leave_out)


@njit(cache=True, nogil=True)
def level_bits(levels: Array) -> np.uint32:
    """An entry is one uint32: its column, then this many bits that pick its value from `levels`."""
    return np.uint32(round(np.log2(len(levels))))


@njit(cache=True, nogil=True)
def _add_group(
    pointer: Array,
    entries: Array,
    levels: Array,
    root: Array,
    tails: Array,
    nodes: Array,
    sign: int,
    total: Array,
) -> None:
    bits, mask = level_bits(levels), np.uint32(len(levels) - 1)
    for node in nodes:
        weight = sign * round(ONE / (len(nodes) * root[node]))
        for entry in entries[pointer[node] : pointer[node + 1]]:
            total[entry >> bits] += weight * levels[entry & mask]
        total[-2] += weight * tails[node, 0]
        total[-1] += weight * tails[node, 1]


@njit(cache=True, nogil=True)
def _dot(row: Array, levels: Array, total: Array) -> float:
    bits, mask = level_bits(levels), np.uint32(len(levels) - 1)
    result = 0.0
    for entry in row:
        result += float(total[entry >> bits]) * float(levels[entry & mask])
    return result


@njit(cache=True, nogil=True)
def _rank(
    pointer: Array,
    entries: Array,
    levels: Array,
    root: Array,
    tails: Array,
    group_pointer: Array,
    group_nodes: Array,
    sequence: Array,
    targets: Array,
    starts: Array,
    stops: Array,
    leave_out: bool,
) -> Array:
    total = np.zeros(len(root) + 2, np.int64)  # the last two cells sum the tails
    copies = np.zeros(len(group_pointer) - 1, np.int32)

    def nodes_of(group: int) -> Array:
        return group_nodes[group_pointer[group] : group_pointer[group + 1]]

    def add(group: int, sign: int) -> None:
        _add_group(pointer, entries, levels, root, tails, nodes_of(group), sign, total)

    size = 0
    for target in targets:
        size += len(nodes_of(sequence[target]))
    scores = np.empty(size)
    start = stop = distinct = filled = 0
    for query in range(len(targets)):
        for position in range(max(stop, starts[query]), stops[query]):
            copies[sequence[position]] += 1
            if copies[sequence[position]] == 1:
                add(sequence[position], 1)
                distinct += 1
        for position in range(start, min(stop, starts[query])):
            copies[sequence[position]] -= 1
            if copies[sequence[position]] == 0:
                add(sequence[position], -1)
                distinct -= 1
        start, stop = starts[query], stops[query]

        group = sequence[targets[query]]
        if leave_out:
            add(group, -1)
        scale = 1 / (float(ONE) ** 3 * max(distinct - leave_out, 1))
        for node in nodes_of(group):
            kept = _dot(entries[pointer[node] : pointer[node + 1]], levels, total)
            cut = float(total[-2]) * tails[node, 0] - float(total[-1]) * tails[node, 1]
            scores[filled] = max(kept + cut, 0.0) * root[node] * scale
            filled += 1
        if leave_out:
            add(group, 1)
    return scores
