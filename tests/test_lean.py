"""The light sparse matrix against SciPy's, cell for cell, as their order decides how sums round."""

import numpy as np
import scipy.sparse as sparse
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse.csgraph import shortest_path

from sensownik.arrays import among
from sensownik.wordmodels.lean import Lean, kernels, side_by_side

seeds, sizes = st.integers(0, 1000), st.integers(1, 9)


def made(seed, *shape):
    return sparse.random_array(shape, density=0.3, format="csr", dtype=np.float32, rng=seed)


def cells(matrix):
    return matrix.indptr.tolist(), matrix.indices.tolist()


@given(seeds, sizes, sizes, sizes)
def test_its_operations_are_scipys(seed, height, middle, width):
    left, right = made(seed, height, middle), made(seed + 1, middle, width)
    ours, its = Lean.from_scipy(left) @ Lean.from_scipy(right), left @ right
    rows = np.random.default_rng(seed).integers(height, size=width)
    pairs = [
        (ours, its),
        (ours.take(rows), its[rows]),
        (ours.sorted(), its.sorted_indices()),
        (side_by_side([ours, Lean.from_scipy(left), ours]), sparse.hstack([its, left, its], "csr")),
    ]
    for own, other in pairs:
        assert (cells(own), own.scipy().shape) == (cells(other), other.shape)
        np.testing.assert_allclose(own.data, other.data, rtol=1e-6)
    lengths = np.linalg.norm(ours.unit_rows(2).scipy().toarray(), axis=1)
    np.testing.assert_allclose(lengths, 2 * (np.diff(its.indptr) > 0), rtol=1e-5)


@given(seeds, st.integers(1, 40), st.integers(0, 4))
def test_what_is_within_reach_even_around_a_cycle(seed, size, steps):
    graph = made(seed, size, size)
    bounds, found = kernels().within_reach(
        np.arange(size), graph.indptr.astype(int), graph.indices.astype(int), steps
    )
    expected = [np.flatnonzero(row <= steps).tolist() for row in shortest_path(graph, unweighted=True)]
    assert [sorted(own) for own in np.split(found, bounds[1:-1])] == expected


@given(st.sets(st.integers(0, 20)), st.lists(st.integers(-1, 21)))
def test_keys_are_found(ordered, keys):
    ordered, keys = np.array(sorted(ordered), int), np.array(keys, int)
    assert among(keys, ordered).tolist() == np.isin(keys, ordered).tolist()
    pointer, places = kernels().matches(np.arange(0, len(keys), 2, np.int32), keys, ordered)
    wanted = np.isin(keys, ordered) & (np.arange(len(keys)) % 2 == 0)
    assert (np.diff(pointer).tolist(), ordered[places].tolist()) == (wanted.tolist(), keys[wanted].tolist())
