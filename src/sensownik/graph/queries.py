"""What a caller asks of personalised PageRank."""

from typing import NamedTuple, Protocol

from sensownik.arrays import Array


class Groups(NamedTuple):
    """Sets of nodes. Group `g` is `nodes[pointer[g]:pointer[g + 1]]`, and is never empty."""

    pointer: Array
    nodes: Array


class Queries(NamedTuple):
    """Requests for the ranks of one group's nodes, each with its own start vector.

    Query `q` ranks the group `sequence[targets[q]]`. Its start vector gives every distinct group of
    `sequence[starts[q]:stops[q]]` an equal share, split equally between the group's nodes. That range
    holds the target, and neither `starts` nor `stops` ever decreases.
    """

    sequence: Array
    targets: Array
    starts: Array
    stops: Array


class Ranker(Protocol):
    """PageRank over one graph, for one set of `Groups`."""

    def rank(self, queries: Queries, leave_out: bool) -> Array:
        """The PageRank of each target's nodes, query after query, in one flat array.

        With `leave_out`, the target's own group has no share in the start vector. A query's result
        never depends on the other queries of the call.
        """
        ...
