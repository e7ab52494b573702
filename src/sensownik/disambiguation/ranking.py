"""From the scores of each target's candidates, in one flat array, to their order."""

import numpy as np

from sensownik.arrays import Array, owners, pointers, ragged_positions, shares_of
from sensownik.graph import Queries

_SCALE = 10**9  # shares that agree to nine places are a tie: the rest is rounding noise


def target_cells(pointer: Array, queries: Queries) -> Array:
    """Where the candidate behind each score is in the arrays of the words or groups."""
    return ragged_positions(pointer, queries.sequence[queries.targets])


def or_priors(scores: Array, pointer: Array, priors: Array, queries: Queries) -> Array:
    """A target with no evidence for any candidate is scored by the priors."""
    owner = owners(np.diff(pointer)[queries.sequence[queries.targets]])
    return np.where(np.bincount(owner, scores)[owner] > 0, scores, priors[target_cells(pointer, queries)])


def best_of(scores: Array, sizes: Array) -> Array:
    """Beside each score, the best of its target's."""
    return np.repeat(np.maximum.reduceat(scores, pointers(sizes)[:-1]), sizes)


def order_by_score(scores: Array, sizes: Array, rerank: float = 0) -> tuple[Array, Array]:
    """The places of each target's candidates, best first, and their shares in that order.

    A tie keeps the given order. Candidates within `rerank` of the best pool their scores, and so tie.
    """
    owner = owners(sizes)
    if rerank:
        close = (scores >= (1 - rerank) * best_of(scores, sizes)) & (scores > 0)
        scores = np.where(
            close, (np.bincount(owner, scores * close) / np.bincount(owner, close))[owner], scores
        )
    shares = np.rint(shares_of(scores, sizes) * _SCALE).astype(np.int64)
    order = np.argsort(owner * 2 * _SCALE - shares, kind="stable")
    return order, shares[order] / _SCALE
