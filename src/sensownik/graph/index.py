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
    """The arrays that `build_index` returns, which must cover the nodes of `groups`. Thread-safe."""

    def __init__(self, arrays: Mapping[str, Array], groups: Groups) -> None:
        self._rows = (arrays["pointer"], arrays["entries"], arrays["levels"])
        self._root, self._tails = arrays["root_degree"], arrays["tails"]
        self._restart = 1 - float(arrays["damping"][0])
        self._groups = groups
        # What each node gets from its own group. Threads may fill in a cell twice, with the same value.
        self._own = np.full(len(groups.nodes), np.nan)

    def rank(self, queries: Queries, leave_out: bool) -> Array:
        """See `Ranker.rank`."""
        scores = _rank(*self._rows, self._root, self._tails, *self._groups, self._own, *queries, leave_out)
        return self._restart * scores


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
def _dot(row: Array, levels: Array, tail: Array, total: Array) -> float:
    bits, mask = level_bits(levels), np.uint32(len(levels) - 1)

    def term(place: int) -> float:
        entry = row[np.uint64(place)]
        return float(total[entry >> bits]) * float(levels[entry & mask])

    even = odd = 0.0  # two sums, so that an addition need not wait for the one before
    for place in range(0, len(row) - 1, 2):
        even += term(place)
        odd += term(place + 1)
    if len(row) % 2:
        even += term(len(row) - 1)
    return even + odd + (float(total[-2]) * tail[0] - float(total[-1]) * tail[1])


@njit(cache=True, nogil=True)
def _rank(
    pointer: Array,
    entries: Array,
    levels: Array,
    root: Array,
    tails: Array,
    group_pointer: Array,
    group_nodes: Array,
    own: Array,
    sequence: Array,
    targets: Array,
    starts: Array,
    stops: Array,
    leave_out: bool,
) -> Array:
    total = np.zeros(len(root) + 2, np.int64)  # the last two cells sum the tails
    alone = np.zeros_like(total)
    copies = np.zeros(len(group_pointer) - 1, np.int32)

    def nodes_of(group: int) -> Array:
        return group_nodes[group_pointer[group] : group_pointer[group + 1]]

    def add(group: int, sign: int, to: Array) -> None:
        _add_group(pointer, entries, levels, root, tails, nodes_of(group), sign, to)

    def dot(node: int, with_: Array) -> float:
        return _dot(entries[pointer[node] : pointer[node + 1]], levels, tails[node], with_)

    size = 0
    for target in targets:
        size += len(nodes_of(sequence[target]))
    scores = np.empty(size)
    start = stop = distinct = filled = 0
    for query in range(len(targets)):
        for position in range(max(stop, starts[query]), stops[query]):
            copies[sequence[position]] += 1
            if copies[sequence[position]] == 1:
                add(sequence[position], 1, total)
                distinct += 1
        for position in range(start, min(stop, starts[query])):
            copies[sequence[position]] -= 1
            if copies[sequence[position]] == 0:
                add(sequence[position], -1, total)
                distinct -= 1
        start, stop = starts[query], stops[query]

        group = sequence[targets[query]]
        cells = range(group_pointer[group], group_pointer[group + 1])
        if leave_out and np.isnan(own[cells.start : cells.stop].sum()):
            add(group, 1, alone)
            for cell in cells:
                own[cell] = dot(group_nodes[cell], alone)
            add(group, -1, alone)
        scale = 1 / (float(ONE) ** 3 * max(distinct - leave_out, 1))
        for cell in cells:
            node = group_nodes[cell]
            score = dot(node, total) - (own[cell] if leave_out else 0.0)
            scores[filled] = max(score, 0.0) * root[node] * scale
            filled += 1
    return scores
