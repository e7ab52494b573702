"""An undirected graph, and the matrices that PageRank needs of it."""

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array

_RANGE = 1e6  # weights stay within this factor of their median, which the index's integers can hold


class Graph:
    """Nodes `0 .. size - 1`, joined by `edges`, shape (n, 2).

    Directions, loops and edges of weight zero are dropped. Of repeated edges, the heaviest counts.
    """

    def __init__(self, size: int, edges: Array, weights: Array | None = None) -> None:
        weights = np.ones(len(edges)) if weights is None else weights
        kept = (edges[:, 0] != edges[:, 1]) & (weights > 0)
        edges, weights = edges[kept].astype(np.int64), weights[kept]
        pairs, which = np.unique(edges.min(axis=1) * size + edges.max(axis=1), return_inverse=True)
        heaviest = np.zeros(len(pairs))
        np.maximum.at(heaviest, which, weights)
        if len(pairs):
            heaviest = np.clip(heaviest / np.median(heaviest), 1 / _RANGE, _RANGE)
        ends = np.array(np.divmod(pairs, size), np.int32)
        upper = sparse.coo_array((heaviest, tuple(ends)), shape=(size, size))
        self.size = size
        self.adjacency = (upper + upper.T).tocsr()
        self.linked: Array = np.diff(self.adjacency.indptr) > 0
        # A node with no edge counts as degree 1: it keeps its own start mass and passes none on.
        self.degree: Array = np.where(self.linked, self.adjacency.sum(axis=1), 1.0)

    def transitions(self) -> sparse.csr_array:
        """M = A D^-1, in which mass leaves a node in proportion to its edges' weights."""
        return (self.adjacency @ sparse.diags_array(1 / self.degree)).tocsr()

    def normalised(self) -> sparse.csr_array:
        """N = D^-1/2 A D^-1/2, the symmetric matrix that is similar to M."""
        scale = sparse.diags_array(self.degree**-0.5)
        return (scale @ self.adjacency @ scale).tocsr()
