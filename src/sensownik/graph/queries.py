"""What a caller asks of personalised PageRank."""

from typing import NamedTuple, Protocol

import numpy as np

from sensownik.arrays import Array
from sensownik.compiled import kernel

WHOLE = 2**24
"""Token weights are integers in units of 1 / WHOLE, so that their sums do not depend on order."""


class Groups(NamedTuple):
    """Sets of nodes. Group `g` is `nodes[pointer[g]:pointer[g + 1]]`, and may be empty."""

    pointer: Array
    nodes: Array
    shares: Array
    """How a group splits its weight between its nodes."""
    cells: Array | None = None
    """For each node, a number that it has in this same group in every call, or -1. It keys a cache."""


class Queries(NamedTuple):
    """A text as a `sequence` of groups, and the positions in it whose groups are to be ranked.

    The start vector at position `i` mixes the groups of `sequence[starts[i]:stops[i]]`. That range holds
    `i`, and neither `starts` nor `stops` ever decreases. All but `targets` have an item for each position.
    """

    sequence: Array
    weights: Array
    starts: Array
    stops: Array
    targets: Array
    repeats: bool = False
    """A group weighs the sum of its tokens' weights, and not their mean."""


class Changes(NamedTuple):
    """Before query `q`, `groups[pointer[q]:pointer[q + 1]]` take on new `weights`. All start from zero."""

    pointer: Array
    groups: Array
    weights: Array


class Ranker(Protocol):
    """PageRank over one graph."""

    def rank(self, groups: Groups, queries: Queries, leave_out: bool) -> Array:
        """The PageRank of each target's nodes, query after query, in one flat array.

        With `leave_out`, the target's own group has no share in the start vector. A query's result
        never depends on the other queries of the call.
        """
        ...


def changes(groups: Groups, queries: Queries) -> Changes:
    """The contexts as differences, which are small where one context overlaps the next."""
    return Changes(*_changes(len(groups.pointer) - 1, *queries))


@kernel()
def _changes(
    size: int, sequence: Array, weights: Array, starts: Array, stops: Array, targets: Array, repeats: bool
) -> tuple[Array, Array, Array]:
    copies, sums, current = np.zeros(size, np.int64), np.zeros(size, np.int64), np.zeros(size, np.int64)
    pointer = np.zeros(len(targets) + 1, np.int64)
    groups, new = np.empty(2 * len(sequence), np.int64), np.empty(2 * len(sequence), np.int64)
    start = stop = filled = 0
    for query, target in enumerate(targets):
        moves = ((max(stop, starts[target]), stops[target], 1), (start, min(stop, starts[target]), -1))
        for first, last, sign in moves:
            for position in range(first, last):
                copies[sequence[position]] += sign
                sums[sequence[position]] += sign * weights[position]
        for first, last, _ in moves:
            for group in sequence[first:last]:
                weight = sums[group] if repeats else sums[group] // max(copies[group], 1)
                if weight != current[group]:
                    groups[filled], new[filled], current[group] = group, weight, weight
                    filled += 1
        start, stop, pointer[query + 1] = starts[target], stops[target], filled
    return pointer, groups[:filled], new[:filled]
