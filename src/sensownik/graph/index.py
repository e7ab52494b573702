"""Personalised PageRank from precomputed rows, at a few microseconds a query.

With K = (I - cN)^-1 = Y Y^T, the rank of node s is

    p[s] = (1 - c) · sqrt(d[s]) · Y[s] · sum over t of v[t] · Y[t] / sqrt(d[t])

The sum is kept up to date as the context slides. It is held in integers, so taking a group out restores
it to the last bit, and a result cannot depend on the queries before it. `index_builder` makes the rows.
"""

from collections.abc import Mapping

import numpy as np

from sensownik.arrays import Array
from sensownik.compiled import kernel
from sensownik.graph.queries import WHOLE, Groups, Queries, changes

VERSION = 1
"""Raise it when the arrays change in layout or meaning: cached indexes are then rebuilt."""

ONE = 2**24
"""The fixed-point unit of row values."""

_START = 2**20  # and that of a node's start weight
_HEAVIEST = 2**14 * WHOLE  # no group weighs more, so that the sums fit in 64 bits
_NOISE = 1e-12  # of a float, after the target's own part is subtracted


class Index:
    """The arrays that `build_index` returns, which must cover the nodes asked of it. Thread-safe.

    `cells` is one more than the highest of `Groups.cells`.
    """

    def __init__(self, arrays: Mapping[str, Array], cells: int = 0) -> None:
        self._rows = (
            arrays["pointer"],
            arrays["entries"],
            arrays["levels"],
            arrays["root_degree"],
            arrays["tails"],
        )
        self._restart = 1 - float(arrays["damping"][0])
        # What each node gets from its own group. Threads may fill in a cell twice, with the same value.
        self._own = np.full(cells, np.nan)

    def rank(self, groups: Groups, queries: Queries, leave_out: bool) -> Array:
        """See `Ranker.rank`."""
        cells = np.full(len(groups.nodes), -1) if groups.cells is None else groups.cells
        known = cells >= 0
        own = np.full(len(cells), np.nan)
        own[known] = self._own[cells[known]]
        ranked = queries.sequence[queries.targets]
        scores = _rank(*self._rows, *groups[:3], own, ranked, *changes(groups, queries), leave_out)
        known &= ~np.isnan(own)
        self._own[cells[known]] = own[known]
        return self._restart * scores


@kernel()
def level_bits(levels: Array) -> np.uint32:
    """An entry is one uint32: its column, then this many bits that pick its value from `levels`."""
    return np.uint32(round(np.log2(len(levels))))


@kernel()
def _add_row(row: Array, levels: Array, tail: Array, weight: int, total: Array) -> None:
    bits, mask = level_bits(levels), np.uint32(len(levels) - 1)
    for entry in row:
        total[entry >> bits] += weight * levels[entry & mask]
    total[-2] += weight * tail[0]
    total[-1] += weight * tail[1]


@kernel()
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


@kernel()
def _rank(
    pointer: Array,
    entries: Array,
    levels: Array,
    root: Array,
    tails: Array,
    group_pointer: Array,
    group_nodes: Array,
    shares: Array,
    own: Array,
    ranked: Array,
    change_pointer: Array,
    changed: Array,
    new_weights: Array,
    leave_out: bool,
) -> Array:
    total = np.zeros(len(root) + 2, np.int64)  # the last two cells sum the tails
    alone = np.zeros_like(total)
    weights = np.zeros(len(group_pointer) - 1, np.int64)

    def reweigh(group: int, old: int, new: int, sums: Array) -> None:
        for cell in range(group_pointer[group], group_pointer[group + 1]):
            node = group_nodes[cell]
            unit = round(_START * shares[cell] / root[node]) / WHOLE
            step = round(new * unit) - round(old * unit)
            if step:
                _add_row(entries[pointer[node] : pointer[node + 1]], levels, tails[node], step, sums)

    def dot(node: int, with_: Array) -> float:
        return _dot(entries[pointer[node] : pointer[node + 1]], levels, tails[node], with_)

    scores = np.empty((group_pointer[ranked + 1] - group_pointer[ranked]).sum())
    mass = filled = 0
    for query, group in enumerate(ranked):
        for change in range(change_pointer[query], change_pointer[query + 1]):
            other, new = changed[change], min(new_weights[change], _HEAVIEST)
            reweigh(other, weights[other], new, total)
            mass += new - weights[other]
            weights[other] = new

        cells = range(group_pointer[group], group_pointer[group + 1])
        left_out = weights[group] * leave_out
        # A whole weight added an exact multiple of the group's rows. Any other was rounded.
        copies = 0 if left_out % WHOLE else left_out // WHOLE
        if not copies:
            reweigh(group, left_out, 0, total)
        elif np.isnan(own[cells.start : cells.stop].sum()):
            reweigh(group, 0, WHOLE, alone)
            for cell in cells:
                own[cell] = dot(group_nodes[cell], alone)
            reweigh(group, WHOLE, 0, alone)
        scale = WHOLE / (float(ONE) ** 2 * _START * max(mass - left_out, 1))
        for cell in cells:
            node = group_nodes[cell]
            self_made = copies * own[cell] if copies else 0.0
            score = dot(node, total) - self_made
            scores[filled] = score * root[node] * scale if score > _NOISE * self_made else 0.0
            filled += 1
        if not copies:
            reweigh(group, 0, left_out, total)
    return scores
