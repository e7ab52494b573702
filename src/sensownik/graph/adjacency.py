"""An undirected, unweighted graph, and the matrices that PageRank needs of it."""

import numpy as np
import scipy.sparse as sparse

from sensownik.arrays import Array


class Graph:
    """Nodes `0 .. size - 1`, joined by `edges`, shape (n, 2). Directions, repeats and loops are dropped."""

    def __init__(self, size: int, edges: Array) -> None:
        edges = edges[edges[:, 0] != edges[:, 1]].astype(np.int32)
        arcs = sparse.coo_array((np.ones(len(edges)), (edges[:, 0], edges[:, 1])), shape=(size, size))
        self.size = size
        self.adjacency = (arcs + arcs.T).tocsr()
        self.adjacency.data[:] = 1
        # A node with no edge counts as degree 1: it keeps its own start mass and passes none on.
        self.degree: Array = np.maximum(np.diff(self.adjacency.indptr), 1).astype(np.float64)

    def transitions(self) -> sparse.csr_array:
        """M = A D^-1, in which mass leaves node i in shares of 1 / degree(i)."""
        return (self.adjacency @ sparse.diags_array(1 / self.degree)).tocsr()

    def normalised(self) -> sparse.csr_array:
        """N = D^-1/2 A D^-1/2, the symmetric matrix that is similar to M."""
        scale = sparse.diags_array(self.degree**-0.5)
        return (scale @ self.adjacency @ scale).tocsr()
